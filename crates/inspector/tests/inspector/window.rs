//! The program itself.

use std::process::Command;

fn inspector() -> Command {
    Command::new(env!("CARGO_BIN_EXE_fsm-inspector"))
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_fsm_demo() {
    let output = inspector()
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("there is no display") && message.contains("fsm demo villager"),
        "{message}"
    );
}

#[test]
fn a_file_that_cannot_be_opened_is_named() {
    let output =
        inspector().args(["no such run.fsmrec", "--screenshot=never.png"]).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .starts_with("error: cannot open no such run.fsmrec: ")
    );
}

#[test]
#[ignore = "needs a display with OpenGL; run it under xvfb-run"]
fn a_screenshot_depends_on_its_tick_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [first, again, other] = ["3100", "3100", "500"].map(|tick| {
        let path = folder.path().join("window.png");
        assert!(
            inspector()
                .args(["--theme=dark", "--tick", tick, "--screenshot"])
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        image::open(path).unwrap()
    });
    assert_eq!(first.width() * 720, first.height() * 1280);
    assert!(first == again && first != other);
}

#[test]
fn an_unknown_tab_is_answered_with_those_that_there_are() {
    let output = inspector().args(["--tab", "wherefore"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("the tabs are Agents, Values, Why"));
}

#[test]
fn it_tells_of_itself_and_survives_a_closed_pipe() {
    let told = |flag| String::from_utf8(inspector().arg(flag).output().unwrap().stdout).unwrap();
    assert!(told("--help").contains("Examples:"));
    assert_eq!(told("--version").trim(), concat!("fsm-inspector ", env!("CARGO_PKG_VERSION")));
    for (argument, code) in [("--help", 0), ("--version", 0), ("no such file.txt", 1)] {
        let (reader, pipe) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = inspector();
        command.args([argument, "--screenshot=never.png"]);
        let status = command.stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap();
        assert_eq!(status.code(), Some(code), "{argument}");
    }
}
