//! Tests in charts: what passes, what fails, and what a failure says.

use std::ops::ControlFlow;
use std::sync::Arc;

use fsm_chart::{Chart, Code, Renderer};
use fsm_core::interpreter::load;
use fsm_core::{Id, Status, Step};
use fsm_explain::doctor::{Kind, examine};
use fsm_record::{Recorder, Recording};
use fsm_test::Coverage;

fsm_core::library!("tests/tests/parts.fsm");
fsm_core::machine!("tests/tests/turret.fsm");
fsm_test::tests!("tests/tests/turret.fsm");

const DOOR: &str = "\
machine Door {
    var uses: i32 = 0;
    event push;
    event kick(force: i32);
    fn locked() -> bool;
    fn creak();
    state Shut {
        on push if !locked() -> Open { creak(); uses += 1; }
        on kick(force) { uses /= force; }
    }
    state Open {
        always uses < 3;
        after 10 -> Shut;
        on kick -> Broken;
    }
    final Broken;
}
";

fn door(steps: &str) -> Arc<Chart> {
    load(&format!("{DOOR}test \"it\" {{\n{steps}\n}}\n")).unwrap()
}

fn recorded(chart: &Arc<Chart>) -> Recording {
    let recorder = Recorder::options().lossless().in_memory();
    fsm_test::record(chart, &chart.tests[0], &recorder);
    recorder.recording()
}

#[test]
fn the_interpreter_passes_what_the_compiled_machine_does() {
    let chart = load(Turret::TABLE.source).unwrap();
    for test in &chart.tests {
        fsm_test::run(&chart, test, &mut ()).unwrap();
    }
}

#[test]
fn a_failure_has_its_line_its_values_and_its_reason() {
    let reports = [
        "set locked() = true;\nsend push;\nwait 3;\nexpect in(Open) && calls(creak) == 1;",
        "send push;\nexpect in(Open);\nwait 10;\nexpect in(Open);",
        "send push;\nwait 9;\nexpect !in(Open) || uses == 0;",
        "send kick(0);",
        "set uses = 2;\nsend push;",
        "start Open;\nsend kick(1);\nsend push;\nexpect in(Shut);",
        "wait uses - 1;",
        "wait 2147483647;",
        "expect 1 / uses == 0;",
    ]
    .map(|steps| {
        let chart = door(steps);
        let failure = fsm_test::run(&chart, &chart.tests[0], &mut ()).unwrap_err();
        Renderer::new("door.fsm", &chart.source).render(&failure.diagnostic)
    });
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_test_that_cannot_run_is_an_error_at_its_place() {
    for (steps, code, place) in [
        ("wait 1; start Open;", Code::Misplaced, "start Open;"),
        ("start Opne;", Code::Unknown, "Opne"),
        ("expect locked();", Code::Misplaced, "locked()"),
        ("expect elapsed() > 1;", Code::Misplaced, "elapsed()"),
        ("expect calls(creek) == 0;", Code::Unknown, "creek"),
        ("expect uses;", Code::Type, "uses"),
        ("set creak() = 1;", Code::Type, "creak"),
        ("set locked(1) = true;", Code::Type, "locked"),
        ("send kick;", Code::Type, "kick"),
        ("expcet true;", Code::Syntax, "expcet"),
        ("} test \"it\" {", Code::Duplicate, "\"it\""),
        ("} test \"other\" as Slow {", Code::Unknown, "Slow"),
    ] {
        let source = format!("{DOOR}test \"it\" {{ {steps} }}");
        let found = fsm_chart::analyze(&source).diagnostics;
        let found = Vec::from_iter(found.iter().map(|it| (it.code, &source[it.span.range()])));
        assert_eq!(found, [(code, place)], "{steps}");
    }
    for source in [
        "event a; test \"t\" {}",
        "machine M { fn f() -> bool; fn g() -> bool { f() } always g(); final A; }",
    ] {
        assert_eq!(fsm_chart::analyze(source).diagnostics[0].code, Code::Misplaced, "{source}");
    }
}

#[test]
fn what_only_a_test_names_is_still_unused() {
    let found = fsm_chart::analyze(
        "machine M { const N = 2; event e; final A; } test \"t\" { wait N; send e; }",
    )
    .diagnostics;
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &*it.message)),
        ["the event `e` is never used"]
    );
}

#[test]
fn coverage_lists_what_no_test_reached() {
    let chart = door("start Open; wait 10;");
    let mut coverage = Coverage::default();
    fsm_test::run(&chart, &chart.tests[0], &mut coverage).unwrap();
    assert_eq!(coverage.missed_states(&chart), [chart.state_at("Broken").unwrap()]);
    let rows = coverage.missed_rows(&chart).into_iter().map(|it| chart.show_row(it));
    assert_eq!(
        Vec::from_iter(rows),
        ["on push if !locked() -> Open", "on kick(force)", "on kick -> Broken"]
    );
}

#[test]
fn a_recorded_test_can_be_explained_wherever_it_starts() {
    for steps in ["send push; wait 10;", "start Open; wait 4; advance 6;"] {
        let recording = recorded(&door(steps));
        let why =
            fsm_explain::why::why(&recording, recording.agents().next().unwrap(), 10).unwrap();
        assert!(why.to_string().contains("after 10 -> Shut"), "{why}");
    }
}

#[test]
fn the_doctor_finds_the_first_tick_on_which_an_always_breaks_even_between_two_calls() {
    let source = "machine M { var ammo = 1; event fire; event load; on fire { ammo -= 1; } on load { ammo = 1; }
        state Idle { after 5 -> Aim; } state Aim { always ammo >= 0; } }";
    let found = |source: &str| {
        let chart = load(source).unwrap();
        let recorder = Recorder::options().lossless().in_memory();
        let (host, track) = (&mut fsm_test::MockHost::default(), &mut recorder.track(source));
        let mut machine = fsm_core::interpreter::Interpreter::start(chart, &[], host, track);
        for tick in 1..3000 {
            recorder.tick();
            machine.tick(host, track);
            for event in [0, 0, 1].into_iter().filter(|_| [2, 1500, 2500].contains(&tick)) {
                machine.send(fsm_core::EventId(event), &[], host, track);
            }
        }
        let report = examine(&recorder.recording(), &mut |_| ControlFlow::Continue(())).unwrap();
        Vec::from_iter(
            report.findings.into_iter().filter(|it| it.kind == Kind::Always).map(|it| it.message),
        )
    };
    assert_eq!(
        found(source),
        [
            "agent 0, ticks 1500 to 2500: breaks `always ammo >= 0` in `Aim` 2 times, first with ammo -1 >= 0"
        ]
    );
    assert_eq!(found(&source.replace("always", "#[allow(always)] always")), [""; 0]);
}

#[derive(Default)]
struct Game(Vec<Id>);

impl parts::Host for Game {
    fn cover(&mut self, _: parts::Part) -> f32 {
        0.0
    }

    fn weakest(&mut self) -> parts::Part {
        parts::Part::Base
    }

    fn turn(&mut self, _: Id) -> Status {
        Status::Running
    }
}

impl turret::Host for Game {
    fn fire(&mut self, at: Id) {
        self.0.push(at);
    }
}

#[test]
fn a_rust_test_starts_a_compiled_machine_in_a_state() {
    let game = &mut Game::default();
    let mut turret: Turret =
        fsm_test::start_in("Fight(4).Fire", &turret::Preset::Heavy.vars(), game);
    assert_eq!((&game.0[..], Step::vars(&turret).armour), (&[Id(4)][..], 30));
    turret.advance(60, game);
    assert!(turret.is_in::<turret::state::Idle>());
}

#[test]
#[should_panic(expected = "did you mean `Idle`?")]
fn starting_in_no_state_says_so() {
    let _: Turret = fsm_test::start_in("Idel", &Default::default(), &mut Game::default());
}
