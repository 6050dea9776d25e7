//! A demo's branches.

use fsm_demos::villager::Villager;
use fsm_demos::{DEMOS, Run, Setup, WhatIf};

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
    let setup = Setup { agents: 2, ..Setup::new(&DEMOS[0]) };
    let mut what_if = WhatIf::after(500);
    change(&mut what_if);
    let original = trace(setup.start(), 1400);
    let branch = trace(setup.branch(what_if), 1400);
    [0, 1].map(|agent| original.iter().zip(&branch).position(|(a, b)| a[agent] != b[agent]))
}

#[test]
fn a_branch_differs_only_by_what_was_changed() {
    let demo = &Setup::new(&DEMOS[0]);
    assert_eq!(first_difference(|_| ()), [None, None]);
    let commented = format!("// The same.\n{}", Villager::TABLE.source);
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
    let demo = &Setup::new(&DEMOS[0]);
    let mut what_if = WhatIf::after(0);
    let needy = Villager::TABLE.source.replace("wander", "dance");
    assert!(what_if.use_chart(demo, &needy).unwrap_err().to_string().contains("`dance`"));
    assert!(what_if.set(demo, "sleep", "lots").unwrap_err().to_string().contains("whole number"));
    assert_eq!(what_if, WhatIf::after(0));
    assert!(WhatIf::read(demo, "speed=2").unwrap_err().to_string().contains("expected a tick"));
    assert_eq!(
        WhatIf::read(demo, "9:speed=2, sleep=3").unwrap().to_string(),
        "after tick 9: speed=2, sleep=3"
    );
}
