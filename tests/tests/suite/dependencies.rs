//! What each crate must not link.

use std::process::Command;

/// The packages that go into a program which uses `package` with these flags.
fn linked(package: &str, flags: &[&str]) -> Vec<String> {
    let mut command = Command::new(env!("CARGO"));
    command.args([
        "tree",
        "--offline",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "-p",
        package,
    ]);
    let output = command.args(flags).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

#[test]
fn each_crate_keeps_to_its_job() {
    let bare = &["--no-default-features"][..];
    for (package, flags, unwanted) in [
        ("fsm-record", bare, "fsm-chart"),
        ("fsm-record", &[], "csv-core"),
        ("fsm-bevy", &[], "fsm-chart"),
        ("fsm-formats", &["--no-default-features", "--features=mermaid"], "roxmltree"),
        ("fsm-ide", &[], "egui"),
        ("fsm-cli", &[], "egui"),
        ("fsm-inspector", bare, "fsm-demos"),
    ] {
        let linked = linked(package, flags);
        assert!(
            linked.len() > 2 && !linked.contains(&unwanted.into()),
            "{package} links {unwanted}"
        );
    }
}
