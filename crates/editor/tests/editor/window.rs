//! The program itself.

use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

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

/// One window at a time, so that none covers another.
static SCREEN: Mutex<()> = Mutex::new(());

/// Ends the program even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn xdotool(script: &str) -> String {
    let output = Command::new("xdotool").args(script.split(' ')).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Does `attempt` until it succeeds, since a window that has just opened may not take input yet.
#[track_caller]
fn retry(mut attempt: impl FnMut() -> bool) {
    let start = Instant::now();
    while !attempt() {
        assert!(start.elapsed() < Duration::from_secs(60), "the window did not answer");
        thread::sleep(Duration::from_millis(500));
    }
}

#[test]
#[ignore = "needs xdotool and an X display with OpenGL; run it under xvfb-run"]
fn a_state_that_is_drawn_in_the_real_window_is_saved() {
    let _screen = SCREEN.lock();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lamp.fsm");
    fs::write(&path, "// Ours.\nmachine Lamp {\n    state Off;\n}\n").unwrap();
    let mut command = editor();
    command.arg(&path).envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|it| (it, folder.path())));
    let _editor = Running(command.spawn().unwrap());

    let window = xdotool("search --sync --onlyvisible --name lamp.fsm");
    let is_unsaved = || xdotool(&format!("getwindowname {window}")).contains("unsaved");
    xdotool(&format!("windowfocus --sync {window}"));
    retry(|| {
        xdotool(&format!(
            "mousemove --window {window} 800 600 sleep 0.5 click --repeat 2 --delay 20 1 sleep 2"
        ));
        is_unsaved()
    });
    xdotool("key O n Return sleep 1");
    retry(|| {
        xdotool("key ctrl+s sleep 1");
        !is_unsaved()
    });

    let saved = fs::read_to_string(&path).unwrap();
    assert!(
        saved.starts_with("// Ours.\nmachine Lamp {\n    state Off;\n    state On;\n}\n"),
        "{saved}"
    );
}

#[test]
#[ignore = "needs a display with OpenGL; run it under xvfb-run"]
fn a_screenshot_depends_on_its_selection_alone() {
    let _screen = SCREEN.lock();
    let folder = tempfile::tempdir().unwrap();
    let [first, again, other] = ["Hungry", "Hungry", "Sleep"].map(|state| {
        let path = folder.path().join("window.png");
        let mut command = editor();
        assert!(
            command
                .args(["--select", state, "--screenshot"])
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        image::open(path).unwrap()
    });
    assert!(first == again && first != other);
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
