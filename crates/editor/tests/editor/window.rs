//! The program itself.

use std::process::Command;

fn editor() -> Command {
    Command::new(env!("CARGO_BIN_EXE_fsm-editor"))
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_the_command_line() {
    let mut command = editor();
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("fsm export"));
}

#[test]
#[ignore = "needs a display with OpenGL; run it under xvfb-run"]
fn it_opens_on_the_villager() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, selected] = [&[][..], &["--select", "Hungry"]].map(|args| {
        let path = folder.path().join("window.png");
        assert!(editor().args(args).arg("--screenshot").arg(&path).status().unwrap().success());
        image::open(path).unwrap()
    });
    assert_ne!(plain, selected);
}

#[test]
fn it_tells_of_itself_and_survives_a_closed_pipe() {
    let told = |flag| String::from_utf8(editor().arg(flag).output().unwrap().stdout).unwrap();
    assert!(told("--help").contains("Examples:"));
    assert_eq!(told("--version").trim(), concat!("fsm-editor ", env!("CARGO_PKG_VERSION")));
    for (argument, code) in [("--help", 0), ("--version", 0), ("no such file.txt", 1)] {
        let (reader, pipe) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = editor();
        command.args([argument, "--screenshot=never.png"]);
        let status = command.stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap();
        assert_eq!(status.code(), Some(code), "{argument}");
    }
}
