//! The examples in the reference pages.
//!
//! A block fenced as `fsm NAME` is the file NAME, which must have no problems unless the page shows
//! `fsm check NAME`. In a `console` block, each `$ fsm` line must print what follows it. A block
//! fenced as `csv NAME` or `jsonl NAME` is a log.

use std::fs::File;

use crate::sandbox::Sandbox;

fn check_transcript(sandbox: &Sandbox, transcript: &str) {
    assert!(transcript.starts_with("$ fsm "), "{transcript}");
    for example in transcript.split("$ fsm ").skip(1) {
        let (line, shown) = example.split_once('\n').unwrap();
        let screen = File::create(sandbox.path("screen")).unwrap();
        sandbox.command(line).stderr(screen.try_clone().unwrap()).stdout(screen).status().unwrap();
        assert_eq!(sandbox.read("screen"), shown, "fsm {line}");
    }
}

fn check_page(page: &str) {
    let page = page.replace("\r\n", "\n");
    let sandbox = Sandbox::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (fence, text) = block.split_once('\n').unwrap();
        if let Some(name) =
            ["csv ", "jsonl ", "ts "].iter().find_map(|kind| fence.strip_prefix(kind))
        {
            sandbox.write(name, text);
            continue;
        }
        // Rust runs as doctests, and `tests/install` does what the next two show. No game engine is at hand for the rest.
        if ["rust", "toml", "sh", "csharp", "gdscript"].contains(&fence) {
            continue;
        }
        let Some(name) = fence.strip_prefix("fsm ") else {
            assert_eq!(fence, "console", "this block is not tested:\n{text}");
            check_transcript(&sandbox, text);
            continue;
        };
        sandbox.write(name, text);
        assert_eq!(sandbox.fsm(&format!("fmt {name}"), 0).out, text);
        if !page.contains(&format!("$ fsm check {name}")) {
            assert_eq!(sandbox.fsm(&format!("check {name}"), 0).err, "");
        }
    }
}

#[test]
fn the_first_machine() {
    let page = include_str!("../../../../docs/first-machine.md");
    check_page(page);
    assert!(
        page.contains(include_str!("../../../../tests/charts/cat.fsm")),
        "its doctest reads this"
    );
}

#[test]
fn the_roster() {
    let page = include_str!("../../../../docs/roster.md");
    check_page(page);
    for file in std::fs::read_dir("../../tests/roster").unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(page.contains(&text), "its doctest reads this:\n{text}");
    }
}

#[test]
fn the_language() {
    check_page(include_str!("../../../../docs/language.md"));
}

#[test]
fn testing_a_chart() {
    check_page(include_str!("../../../../docs/testing-charts.md"));
}

#[test]
fn importing() {
    check_page(include_str!("../../../../docs/importing.md"));
}

#[test]
fn the_command_line() {
    check_page(include_str!("../../../../docs/cli.md"));
}

#[test]
fn logs() {
    check_page(include_str!("../../../../docs/logs.md"));
}

#[test]
fn exporting() {
    check_page(include_str!("../../../../docs/exporting.md"));
}

#[test]
fn debugging() {
    check_page(include_str!("../../../../docs/debugging.md"));
}

#[test]
fn each_shell_is_given_completions_of_commands_flags_and_formats() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().fsm(&format!("completions {shell}"), 0).out;
        assert!(script.contains("doctor") && script.contains("agents"), "{shell}");
    }
    assert!(Sandbox::new().fsm("completions bash", 0).out.contains("plantuml"));
}
