//! The host's answers over time, what changed a value, and what another chart would have done.

use std::ops::ControlFlow;

use fsm_core::interpreter::load;
use fsm_explain::changes::{causes, changes_until};
use fsm_explain::replay::branch;
use fsm_explain::search::{Query, Search};
use fsm_record::Recording;

use crate::game::record;

const HUNTER: &str = "machine Hunter { const PATIENCE = 30; var threat = 10; event hit;
    fn sees() -> bool; fn home() -> bool;
    on hit { threat += 5; }
    state Hunt { on tick if !sees() for PATIENCE -> Return; }
    state Return { on tick if home() -> Rest; }
    state Rest; }";

/// It loses sight at tick 1500, gives up at 1529, and is home at 2000.
fn hunt() -> Recording {
    let answer =
        |tick, name: &str| if name == "sees" { tick < 1500 } else { tick >= 2000 }.to_string();
    record(HUNTER, 1, 3000, answer, |tick, _| (tick % 1200 == 0).then_some(("hit", None)))
}

#[test]
fn an_answer_holds_from_when_it_was_last_asked() {
    let recording = hunt();
    let mut search = Search::new(Query::condition(&recording, "!sees()").unwrap(), None);
    search.run(&recording, &mut |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(
        Vec::from_iter(search.matches(0..=3000).map(|it| (it.from, it.until))),
        [(1500, 3001)]
    );
    let agent = recording.agents().next().unwrap();
    assert_eq!(agent.at(2900).unwrap().asked_at("sees()"), Some(1529));
    assert_eq!(agent.at(1000).unwrap().value("home()"), None);
}

#[test]
fn a_change_is_traced_to_its_action() {
    let recording = hunt();
    let agent = recording.agents().next().unwrap();
    let changes =
        changes_until(&recording, agent, "threat", 2999).map(|it| format!("{}: {it}", it.tick));
    assert_eq!(Vec::from_iter(changes), ["2400: 15 → 20", "1200: 10 → 15", "0: 10"]);
    let [cause] = &causes(&recording, agent, "threat", 1200)[..] else { panic!() };
    assert!(cause.starts_with("`threat += 5` in `on hit` of Hunter"), "{cause}");
}

#[test]
fn a_branch_goes_on_for_as_long_as_the_answers_do() {
    let recording = hunt();
    let agent = recording.agents().next().unwrap();
    let with = |old, new| {
        let edited = load(&HUNTER.replace(old, new)).unwrap();
        branch(&recording, agent, 1000, &edited, &[], &mut |_| ControlFlow::Continue(())).unwrap()
    };
    let end = with("= 30", "= 90").end.unwrap();
    assert_eq!(
        (end.tick, &*end.reason),
        (1530, "it asks `sees()`, which the game was not asked then")
    );

    let lazy = with("-> Return", "-> Rest");
    let moment = lazy.recording.agents().next().unwrap().at(2500).unwrap();
    assert!(lazy.end.is_none() && moment.stays().any(|stay| stay.from == 1529));
    assert_eq!(
        (moment.state_path(), moment.value("threat").unwrap().to_f64()),
        ("Rest".to_owned(), 20.0)
    );
}
