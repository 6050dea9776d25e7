use crate::sandbox::{DOOR, SCXML, Sandbox};

#[test]
fn fmt_prints_checks_and_rewrites() {
    let untidy = DOOR.replace("knocks += times", "knocks+=times");
    let sandbox = Sandbox::with("door.fsm", &untidy);
    assert_eq!(sandbox.fsm("fmt door.fsm", 0).out, DOOR);
    assert!(sandbox.fsm("fmt door.fsm --check", 1).err.contains("door.fsm:9:"));
    assert_eq!(sandbox.read("door.fsm"), untidy);

    sandbox.fsm("fmt door.fsm --write", 0);
    assert_eq!(sandbox.read("door.fsm"), DOOR);
    assert_eq!(sandbox.fsm("fmt door.fsm --check", 0).out, "");
}

#[test]
fn fmt_leaves_alone_what_it_cannot_rewrite() {
    for contents in ["machine M { state }", SCXML] {
        let sandbox = Sandbox::with("chart", contents);
        sandbox.fsm("fmt chart --write", 1);
        assert_eq!(sandbox.read("chart"), contents);
    }
}

#[test]
fn an_import_is_formatted_and_sound() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.fsm("import lamp.scxml -o lamp.fsm", 0);
    assert_eq!(sandbox.fsm("import lamp.scxml", 0).out, sandbox.read("lamp.fsm"));
    sandbox.fsm("fmt lamp.fsm --check", 0);
    assert_eq!(
        sandbox.fsm("check lamp.fsm", 0).out,
        "lamp.fsm: 2 states, 2 transitions, no problems\n"
    );
}

#[test]
fn a_failed_import_keeps_the_old_output() {
    let sandbox = Sandbox::with("lamp.scxml", &SCXML[..100]);
    sandbox.write("lamp.fsm", DOOR);
    assert!(sandbox.fsm("import lamp.scxml -o lamp.fsm", 1).err.contains("lamp.scxml:"));
    assert_eq!(sandbox.read("lamp.fsm"), DOOR);
}

#[test]
fn an_output_never_replaces_its_input() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.fsm("import lamp.scxml -o ./lamp.scxml", 2);
    sandbox.fsm("export lamp.scxml --to scxml -o lamp.scxml", 2);
    sandbox.fsm("run lamp.scxml --record lamp.scxml", 2);
    assert_eq!(sandbox.read("lamp.scxml"), SCXML);
}

#[test]
fn every_format_goes_to_a_file_or_a_pipe() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    for format in fsm_formats::Format::ALL.iter().map(|format| format.name()) {
        assert_eq!(sandbox.fsm(&format!("export door.fsm --to {format} -o out"), 0).out, "");
        let piped = sandbox.command(&format!("export door.fsm --to {format}")).output().unwrap();
        assert!(piped.stdout.len() > 100, "{format}");
        assert!(piped.stdout == std::fs::read(sandbox.path("out")).unwrap(), "{format}");
    }
}

#[test]
fn what_an_export_loses_is_told_apart_from_it() {
    let printed = Sandbox::with("door.fsm", DOOR).fsm("export door.fsm --to XState", 0);
    assert!(printed.err.contains("warning[export]") && printed.err.contains("door.fsm:8:20"));
    assert_eq!(printed.out.parse::<serde_json::Value>().unwrap()["initial"], "Shut");
}

#[test]
fn a_failed_export_keeps_the_old_output() {
    let sandbox = Sandbox::with("door.fsm", DOOR.replace("-> Shut", "-> Shot"));
    sandbox.write("door.dot", "old");
    assert!(sandbox.fsm("export door.fsm --to dot -o door.dot", 1).err.contains("door.fsm:12:"));
    assert!(sandbox.fsm("export door.fsm --to pdf -o door.dot", 2).err.contains("mermaid, dot"));
    assert_eq!(sandbox.read("door.dot"), "old");
}

#[test]
fn exported_json_and_scxml_are_charts_to_every_command() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    let run = |file: &str| sandbox.fsm(&format!("run {file} --json open 'wait 1s'"), 0).out;
    for format in ["json", "scxml"] {
        sandbox.fsm(&format!("export door.fsm --to {format} -o copy"), 0);
        sandbox.fsm("import copy -o back.fsm", 0);
        assert_eq!([run("copy"), run("back.fsm")], [run("door.fsm"), run("door.fsm")]);
    }
}
