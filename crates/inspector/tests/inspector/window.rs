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
    assert!(String::from_utf8_lossy(&output.stderr).contains("the tabs are Agents, Why, Search"));
}
