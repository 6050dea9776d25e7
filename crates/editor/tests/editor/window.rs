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
