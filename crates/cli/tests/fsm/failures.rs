//! Wrong usage, bad files and readers that go away.

use std::{fs, io};

use crate::sandbox::{DOOR, Sandbox};

#[track_caller]
fn assert_fails(sandbox: &Sandbox, line: &str, status: i32, mention: &str) {
    let printed = sandbox.fsm(line, status);
    assert_eq!(printed.out, "", "fsm {line}");
    assert!(printed.err.contains(mention), "fsm {line}\n{}", printed.err);
}

fn with_recording() -> Sandbox {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    sandbox.fsm("demo villager --ticks 2000 -o run.fsmrec", 0);
    sandbox
}

#[test]
fn wrong_usage_is_status_2() {
    for (line, mention) in [
        ("", "Usage"),
        ("chekc m.fsm", "check"),
        ("check", "<FILE>"),
        ("fmt m.fsm --check --write", "--write"),
        ("demo vilager -o out", "villager"),
        ("demo villager --agents 0 -o out", "--agents"),
        ("demo villager --set nothing=1 -o out", "nothing"),
        ("demo villager --ticks 99999999999999999 -o out", "--ticks"),
    ] {
        assert_fails(&Sandbox::new(), line, 2, mention);
    }
}

#[test]
fn a_file_that_cannot_be_read_or_written_is_named() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder")).unwrap();
    for command in ["check", "run", "fmt", "import", "trace"] {
        for file in ["absent", "folder"] {
            assert_fails(&sandbox, &format!("{command} {file}"), 1, file);
        }
    }
    assert_fails(&sandbox, "demo villager --ticks 1 -o absent/out", 1, "cannot write absent/out");
}

#[test]
fn a_file_of_the_wrong_kind_is_refused() {
    let sandbox = with_recording();
    sandbox.write("latin.fsm", b"machine Caf\xe9 {}");
    sandbox.write("huge.fsm", vec![b' '; fsm_chart::limits::TEXT_BYTES + 1]);
    assert_fails(&sandbox, "check latin.fsm", 1, "line 1 is not UTF-8");
    assert_fails(&sandbox, "check huge.fsm", 1, "limit of 16 MB");
    assert_fails(&sandbox, "check run.fsmrec", 1, "is a recording");
    assert_fails(&sandbox, "trace door.fsm", 1, "cannot open door.fsm");
    assert_fails(&sandbox, "trace run.fsmrec --agent 1", 1, "no agent 1");
}

#[test]
fn a_damaged_recording_is_traced_with_a_warning_if_any_of_it_is_left() {
    let sandbox = with_recording();
    let whole = fs::read(sandbox.path("run.fsmrec")).unwrap();
    for useless in [&[][..], &whole[..12]] {
        sandbox.write("damaged", useless);
        assert_fails(&sandbox, "trace damaged", 1, "cannot open damaged");
    }
    let mut flipped = whole.clone();
    let middle = whole.len() / 2;
    flipped[middle] ^= 0xff;
    let all = sandbox.fsm("trace run.fsmrec", 0).out;
    let all: std::collections::HashSet<_> = all.lines().collect();
    for (damaged, warning) in [(&flipped[..], "a gap in ticks"), (&whole[..middle], "cut short")] {
        sandbox.write("damaged", damaged);
        let traced = sandbox.fsm("trace damaged", 0);
        assert!(traced.err.contains(warning), "{}", traced.err);
        assert!((256..all.len()).contains(&traced.out.lines().count()));
        assert!(traced.out.lines().all(|line| all.contains(line)));
    }
    sandbox.write("damaged", flipped);
    let report = sandbox.fsm("doctor damaged", 0).out;
    assert!(report.ends_with(" ticks with gaps could not be examined in full\n"), "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_a_demo_at_once() {
    let line = "demo villager --ticks 4000000000 -o /dev/full";
    assert_fails(&Sandbox::new(), line, 1, "cannot write /dev/full: No space left");
}

#[test]
fn a_closed_pipe_is_quiet_and_hides_no_failure() {
    let sandbox = with_recording();
    let states: String = (0..1000).map(|at| format!("state S{at};")).collect();
    sandbox.write("wrong.fsm", format!("machine M {{ on tick -> Nowhere; {states} }}"));
    sandbox.write("faulty.fsm", "machine M { var v = 0; update { v /= v; } state A; }");
    for (line, status) in [
        ("trace run.fsmrec", 0),
        ("run door.fsm open", 0),
        ("fmt wrong.fsm", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("--version", 0),
        ("check wrong.fsm --json", 1),
        ("run faulty.fsm tick --record kept.fsmrec", 1),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "fsm {line}");
        assert!(status != 0 || output.stderr.is_empty(), "fsm {line}");
    }
    assert!(sandbox.path("kept.fsmrec").exists());
}
