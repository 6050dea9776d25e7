//! Files as people save them, and outputs that must be whole or absent.

use std::fs;

use crate::sandbox::{DOOR, Sandbox};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn as_people_save(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace("    ", "\t").replace('\n', "\r\n");
    [
        format!("\u{feff}{windows}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        text.replace('\n', "\r").into(),
    ]
}

#[test]
fn a_chart_in_any_format_reads_the_same_however_it_is_saved() {
    let chart = format!("/// Two lines\n/// of notes.\n{DOOR}");
    let sandbox = Sandbox::with("door.fsm", &chart);
    fs::create_dir(sandbox.path("我的 图")).unwrap();
    let formats = [("mmd", "mermaid"), ("scxml", "scxml"), ("json", "xstate"), ("json", "json")];
    let exports = formats.map(|(extension, format)| {
        (extension, sandbox.fsm(&format!("export door.fsm --to {format}"), 0).out)
    });
    for (extension, text) in exports.into_iter().chain([("fsm", chart)]) {
        sandbox.write(&format!("door.{extension}"), &text);
        let clean = sandbox.fsm(&format!("export door.{extension} --to json"), 0).out;
        let name = format!("我的 图/door.{}", extension.to_uppercase());
        for bytes in as_people_save(&text) {
            sandbox.write(&name, bytes);
            assert_eq!(sandbox.fsm(&format!("export '{name}' --to json"), 0).out, clean, "{name}");
        }
    }
}

#[test]
fn formatting_in_place_keeps_the_encoding() {
    let sandbox = Sandbox::with("m.fsm", utf16("machine M {state A;}", u16::to_le_bytes));
    sandbox.fsm("fmt m.fsm --write", 0);
    let tidy = utf16("machine M {\n    state A;\n}\n", u16::to_le_bytes);
    assert_eq!(fs::read(sandbox.path("m.fsm")).unwrap(), tidy);
}

#[test]
fn replay_says_what_a_log_lacks() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    sandbox.write("game.csv", "tick,state\n0,Shut\n5,Open\n");
    let error = sandbox.fsm("replay game.csv --with door.fsm", 1).err;
    assert!(error.contains("cannot replay game.csv: it is a log"), "{error}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    const WRITERS: [&str; 3] =
        ["export door.fsm --to svg -o", "import door.fsm -o", "run door.fsm --record"];

    fn names(sandbox: &Sandbox) -> Vec<std::ffi::OsString> {
        let entries = fs::read_dir(sandbox.path("")).unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
        names.sort();
        names
    }

    #[test]
    fn no_output_replaces_its_input_under_any_name() {
        let sandbox = Sandbox::with("door.fsm", DOOR);
        symlink("door.fsm", sandbox.path("link")).unwrap();
        symlink(".", sandbox.path("here")).unwrap();
        for command in WRITERS {
            for output in ["door.fsm", "./door.fsm", "link", "here/here/door.fsm"] {
                assert!(
                    sandbox.fsm(&format!("{command} {output}"), 2).err.contains("is the input")
                );
            }
            fs::hard_link(sandbox.path("door.fsm"), sandbox.path("twin")).unwrap();
            sandbox.fsm(&format!("{command} twin"), 0);
            fs::remove_file(sandbox.path("twin")).unwrap();
            assert_eq!(sandbox.read("door.fsm"), DOOR);
        }
    }

    #[test]
    fn a_link_to_nothing_yet_is_written_through() {
        let sandbox = Sandbox::with("door.fsm", DOOR);
        symlink("real.fsm", sandbox.path("link")).unwrap();
        sandbox.fsm("import door.fsm -o link", 0);
        assert!(sandbox.path("link").is_symlink() && sandbox.read("real.fsm").contains("Door"));
    }

    #[test]
    fn a_target_that_cannot_be_written_is_named_and_kept() {
        let sandbox = Sandbox::with("door.fsm", DOOR);
        fs::create_dir(sandbox.path("folder")).unwrap();
        sandbox.write("locked", "kept");
        fs::set_permissions(
            sandbox.path("locked"),
            std::os::unix::fs::PermissionsExt::from_mode(0o444),
        )
        .unwrap();
        for command in WRITERS.into_iter().chain(["demo villager --ticks 9 -o"]) {
            for (output, cause) in
                [("folder", "Is a dir"), ("locked", "the file is read-only"), ("no/out", "No such")]
            {
                let error = sandbox.fsm(&format!("{command} {output}"), 1).err;
                assert!(error.contains(&format!("cannot write {output}: {cause}")), "{error}");
            }
        }
        assert_eq!(sandbox.read("locked"), "kept");
    }

    /// A limit of no bytes on a file's size stands in for a full disk.
    #[test]
    fn a_write_that_fails_midway_leaves_the_folder_as_it_was() {
        let sandbox = Sandbox::with("door.fsm", format!("  {DOOR}"));
        sandbox.write("old", "kept");
        let commands = WRITERS.into_iter().chain(["demo villager --ticks 9 -o"]);
        let lines = commands.flat_map(|command| [(command, "old"), (command, "new")]);
        for (command, output) in lines.chain([("fmt --write", "door.fsm")]) {
            let script = format!("trap '' XFSZ; ulimit -f 0; \"$0\" {command} {output}");
            let mut shell = Command::new("sh");
            shell.current_dir(sandbox.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_fsm")]);
            let error = String::from_utf8(shell.output().unwrap().stderr).unwrap();
            assert!(error.contains(&format!("cannot write {output}: File too large")), "{error}");
            assert_eq!(names(&sandbox), ["door.fsm", "old"]);
        }
        assert_eq!(
            [sandbox.read("old"), sandbox.read("door.fsm")],
            ["kept".into(), format!("  {DOOR}")]
        );
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_standard_output_is_named() {
        let sandbox = Sandbox::with("door.fsm", DOOR);
        let full = fs::File::create("/dev/full").unwrap();
        let output = sandbox.command("fmt door.fsm").stdout(full).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains("cannot write standard output: No space left"), "{error}");
    }
}
