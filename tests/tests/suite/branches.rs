//! Changing a run under way: a machine carried over to an edited chart, and a demo's branches.

use fsm_core::interpreter::{Interpreter, Snapshot, load};
use fsm_core::{EventId, FnId, Value};
use fsm_demos::{DEMOS, Run, Setup, WhatIf};
use fsm_tests::Dice;

fn idle(_: FnId, _: &[Value]) -> Option<Value> {
    None
}

fn carried(machine: &Interpreter, source: &str) -> Interpreter {
    let new = load(source).unwrap();
    Interpreter::resume(new.clone(), &Snapshot::of(machine).carried(machine.chart(), &new)).unwrap()
}

fn story(machine: &mut Interpreter, ticks: usize) -> Vec<String> {
    let leaves = (0..ticks).map(|_| {
        machine.tick(&mut idle, &mut ());
        machine.leaves().map(|leaf| machine.chart().path(leaf)).collect::<Vec<_>>().join("+")
    });
    leaves.collect()
}

#[test]
fn a_machine_keeps_its_place_and_its_timers_through_edits() {
    let old = "machine M { state P { state A { after 5 -> B; } state B; } }";
    let mut machine = Interpreter::start(load(old).unwrap(), &[], &mut idle, &mut ());
    story(&mut machine, 3);
    for (edited, expected) in [
        (
            "machine M { state New; state P { state B; state A { after 5 -> B; } } }",
            ["P.A", "P.B", "P.B"],
        ),
        ("machine M { state P { state A { after 6 -> B; } state B; } }", ["P.A", "P.A", "P.B"]),
        (
            "machine M { state P { state B; #[was(A)] state Z { after 5 -> B; } } }",
            ["P.Z", "P.B", "P.B"],
        ),
        (
            "machine M { state Q; state P { initial C; state B; state C { after 3 -> B; } } }",
            ["P.C", "P.C", "P.B"],
        ),
        ("machine M { parallel P { state A; state B; } }", ["P.A+P.B"; 3]),
    ] {
        assert_eq!(story(&mut carried(&machine, edited), 3), expected, "{edited}");
    }
}

#[test]
fn any_machine_fits_any_chart_and_on_its_own_goes_on_unchanged() {
    for seed in 0..40 {
        let (source, mut dice) = (fsm_tests::random::chart(seed), Dice::new(seed));
        let mut machine = Interpreter::start(load(&source).unwrap(), &[], &mut idle, &mut ());
        for _ in 0..12 {
            machine.send(EventId::at(dice.below(3)), &[], &mut idle, &mut ());
            story(&mut machine, dice.below(3));
        }
        story(&mut carried(&machine, &fsm_tests::random::chart(seed + 1)), 5);
        assert_eq!(story(&mut carried(&machine, &source), 20), story(&mut machine, 20), "{source}");
    }
}

/// Each agent's state and values on each tick.
fn trace(mut run: Run, ticks: u64) -> Vec<Vec<String>> {
    run.advance_to(ticks);
    let recording = run.recorder().recording();
    let crowds = (0..=ticks).map(|tick| {
        let moments = recording.crowd(tick).into_iter();
        moments
            .map(|it| format!("{} {:?} {:?}", it.state_path(), it.position(), it.value("sleep")))
            .collect()
    });
    crowds.collect()
}

fn first_difference(change: impl FnOnce(&mut WhatIf)) -> [Option<usize>; 2] {
    let (setup, mut what_if) = (Setup { agents: 2, ..Setup::new(&DEMOS[0]) }, WhatIf::after(500));
    change(&mut what_if);
    let (original, branch) = (trace(setup.start(), 1400), trace(setup.branch(what_if), 1400));
    [0, 1].map(|agent| original.iter().zip(&branch).position(|(a, b)| a[agent] != b[agent]))
}

#[test]
fn a_branch_differs_only_by_what_was_changed() {
    let demo = &DEMOS[0];
    assert_eq!(first_difference(|_| ()), [None, None]);
    let commented = format!("// The same.\n{}", demo.source());
    assert_eq!(first_difference(|it| it.use_chart(demo, &commented).unwrap()), [None, None]);
    assert_eq!(first_difference(|it| it.set(demo, "MIN_SLEEP", "300").unwrap()), [Some(702); 2]);
    assert_eq!(first_difference(|it| it.set(demo, "speed", "7").unwrap()), [Some(501); 2]);
    let one_tires = |it: &mut WhatIf| {
        it.agent = Some(1);
        it.set(demo, "sleep", "3").unwrap();
    };
    assert_eq!(first_difference(one_tires), [None, Some(501)]);
}

#[test]
fn a_change_that_cannot_be_made_says_why() {
    let (demo, mut what_if) = (&DEMOS[0], WhatIf::after(0));
    let needy = demo.source().replace("wander", "dance");
    assert!(what_if.use_chart(demo, &needy).unwrap_err().to_string().contains("`dance`"));
    assert!(what_if.set(demo, "sleep", "lots").unwrap_err().to_string().contains("whole number"));
    assert_eq!(what_if, WhatIf::after(0));
    assert!(WhatIf::read(demo, "speed=2").unwrap_err().to_string().contains("expected a tick"));
    assert_eq!(
        WhatIf::read(demo, "9:speed=2, sleep=3").unwrap().to_string(),
        "after tick 9: speed=2, sleep=3"
    );
}
