use serde_json::json;

use crate::sandbox::{DOOR, SCXML, Sandbox};

#[test]
fn the_story_reads_well() {
    let steps = "'knock(2)' 'set locked()=true' open 'set locked()=false' 'open up' 'wait 1.5s' \
                 'set knocks=0' tick opne";
    let printed = Sandbox::with("door.fsm", DOOR).fsm(&format!("run door.fsm {steps}"), 0);
    insta::assert_snapshot!(format!("{}\n{}", printed.out, printed.err));
}

#[test]
fn each_fault_is_explained_and_the_steps_go_on() {
    let chart = "#[capacity(1)]
machine M {
    var zero = 0;
    event split;
    event flood;
    event echo;
    state A {
        on split { zero = 1 / zero; }
        on flood { send split after 9; send split after 9; }
        on echo { raise echo; }
    }
}";
    let printed = Sandbox::with("m.fsm", chart).fsm("run m.fsm --json split flood echo tick", 1);
    assert_eq!(printed.json_lines().len(), 5);
    insta::assert_snapshot!(printed.err);
}

#[test]
fn a_guard_above_a_parallel_is_asked_once_per_leaf() {
    let chart =
        "machine M { fn sees() -> bool; parallel P { on tick if sees(); state A; state B; } }";
    let printed = Sandbox::with("m.fsm", chart).fsm("run m.fsm tick", 0);
    assert_eq!(printed.out.matches("sees() = false").count(), 2, "{}", printed.out);
}

#[test]
fn json_shows_values_of_every_type() {
    let chart = r#"machine M { enum Clip { Idle, Walk } var clip = Clip::Idle; var who = none;
        var part = 0.1; var far = 1.0 / 0.0; state A { state B "b"; } }"#;
    let line = "run m.fsm --json 'set clip=Walk' 'set who=7' 'wait 100ms'";
    let lines = Sandbox::with("m.fsm", chart).fsm(line, 0).json_lines();
    assert_eq!(lines[0]["vars"], json!({ "clip": "Idle", "who": null, "part": 0.1, "far": null }));
    let vars = json!({ "clip": "Walk", "who": 7, "part": 0.1, "far": null });
    let last =
        json!({ "tick": 6, "active": ["A.B"], "labels": ["b"], "vars": vars, "ended": false });
    assert_eq!(lines[3], last);
}

#[test]
fn an_undeclared_event_counts_as_its_longest_prefix() {
    let printed = Sandbox::with("lamp.scxml", SCXML).fsm("run lamp.scxml --json switch.on.hard", 0);
    assert_eq!(printed.json_lines()[1]["labels"], json!(["lit-up"]));
    assert!(printed.err.contains("it counts as `switch.on`"), "{}", printed.err);
}

#[test]
fn a_bad_step_is_wrong_usage_and_nothing_runs() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    let steps = [
        "knock",
        "knock(x)",
        "open(1)",
        "wait -1",
        "wait soon",
        "set knocks",
        "set knoks=1",
        "set knocks=1.5",
        "set locked=true",
        "set creak()=1",
        "set locked()=1",
    ];
    let messages = steps.map(|step| {
        let printed = sandbox.fsm(&format!("run door.fsm open '{step}'"), 2);
        assert_eq!(printed.out, "");
        printed.err
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn a_chart_with_errors_does_not_run() {
    let printed =
        Sandbox::with("m.fsm", "machine M { state A { on tick -> B; } }").fsm("run m.fsm", 1);
    assert_eq!(printed.out, "");
    assert!(printed.err.contains("there is no state `B`"), "{}", printed.err);
}

#[test]
fn a_long_wait_tells_of_what_the_updates_called() {
    let chart = "machine M { fn strike(); fn walk(step: i32); fn roll() -> i32; fn sees() -> bool;
        state A {
            update { if elapsed() == 30 { strike(); } if elapsed() > 87 { walk(elapsed() + roll()); } }
            on tick if sees() -> B;
        }
        final B; }";
    let printed = Sandbox::with("m.fsm", chart).fsm("run m.fsm 'wait 90'", 0);
    let told = "  ticks 1 to 90
    called   strike() (1 time)
    called   walk(…) (3 times)
    asked    roll() = 0 (3 times)
  now in   A
";
    assert!(printed.out.ends_with(told), "{}", printed.out);
}

#[test]
fn an_answer_is_set_for_some_arguments_and_the_last_that_fits_holds() {
    let chart = "machine M { enum Status { Running, Done, Failed } enum Hand { Left, Right }
        fn status(job: id) -> Status; fn reach(hand: Hand, far: f32) -> i32;
        var job = none; var seen = Status::Running; var n = 0;
        state A { update { seen = status(job); n = reach(Hand::Left, 1.0) + reach(Hand::Right, 2.5); } } }";
    let sandbox = Sandbox::with("m.fsm", chart);
    let after = |steps: &str, var: &str| {
        let lines = sandbox.fsm(&format!("run m.fsm --json {steps} tick"), 0).json_lines();
        lines.last().unwrap()["vars"][var].clone()
    };
    assert_eq!(after("'set status(1)=Failed' 'set job=1'", "seen"), "Failed");
    assert_eq!(after("'set status(1)=Failed' 'set job=2'", "seen"), "Running");
    assert_eq!(after("'set status(none) = Status::Failed' 'set status()=Done'", "seen"), "Done");
    assert_eq!(after("'set reach()=1' 'set reach(Right, _)=10'", "n"), 11);
    assert_eq!(after("'set reach(_, 1)=5'", "n"), 5);
    let refusal = sandbox.fsm("run m.fsm 'set reach(Left)=1'", 2).err;
    assert!(refusal.contains("declared `reach(hand: Hand, far: f32)`"), "{refusal}");
}
