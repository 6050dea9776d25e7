//! `fsm lsp` with a client that is not ours.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const EDITORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../editors");

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_checks_mends_renames_and_tests_a_chart() {
    let folder = tempfile::tempdir().unwrap();
    let beside = Path::new(env!("CARGO_BIN_EXE_fsm")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let output = Command::new("nvim")
        .args(["--clean", "--headless", "-l", &format!("{EDITORS}/neovim/test.lua")])
        .arg(folder.path())
        .env("PATH", env::join_paths([beside].into_iter().chain(env::split_paths(&path))).unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("utf-8 works"), "{said}");
}

#[test]
fn the_manual_has_the_lines_that_set_up_each_editor() {
    let manual = fs::read_to_string(format!("{EDITORS}/../docs/text-editors.md")).unwrap();
    for file in ["neovim/fsm.lua", "helix/languages.toml"] {
        assert!(
            manual.contains(&fs::read_to_string(format!("{EDITORS}/{file}")).unwrap()),
            "{file}"
        );
    }
}
