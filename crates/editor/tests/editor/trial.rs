use fsm_chart::{EventId, FnId, Value, VarId};
use fsm_editor::model::{Session, Step};
use fsm_ide::edit::Edit;

use crate::{VILLAGER, apply, state};

fn take(session: &mut Session, step: &Step) -> (u64, String) {
    let trial = session.trial_mut();
    trial.take(step);
    let machine = trial.machine().unwrap();
    (trial.tick(), machine.leaves().map(|leaf| machine.chart().path(leaf)).collect())
}

#[test]
fn the_user_plays_the_part_of_the_game() {
    let mut session = Session::new(VILLAGER);
    assert_eq!(take(&mut session, &Step::UntilTransition), (992, "Sleep".to_owned()));
    take(&mut session, &Step::Ticks(1));
    assert_eq!(session.trial_mut().calls().collect::<Vec<_>>(), ["at_house()", "walk_to_house()"]);
    take(&mut session, &Step::Answer(FnId(3), Value::Bool(true)));
    take(&mut session, &Step::Set(VarId(1), Value::I32(999)));
    assert_eq!(take(&mut session, &Step::Ticks(1)), (994, "Hang".to_owned()));
}

#[test]
fn it_runs_on_when_a_box_moves_and_starts_over_when_a_row_changes() {
    let mut session = Session::new(VILLAGER);
    take(&mut session, &Step::Answer(FnId(3), Value::Bool(true)));
    take(&mut session, &Step::Play(true));
    session.trial_mut().advance(0.5);
    apply(&mut session, |it| Edit::Place(vec![(state(it, "Hang"), egui::Pos2::ZERO)]));
    assert_eq!(session.trial_mut().tick(), 30);
    session.set_text(&VILLAGER.replace("-> Sleep", "-> Slep"), None);
    assert!(session.trial_mut().machine().is_none());
    session.undo();
    assert_eq!(
        (session.trial_mut().tick(), session.trial_mut().answer(FnId(3))),
        (0, Some(Value::Bool(true)))
    );
}

#[test]
fn dropped_events_and_faults_are_told_and_a_fault_stops_the_clock() {
    let mut session =
        Session::new("machine M { var n: i32 = 0; event e; state A { after 2 { n = 1 / n; } } }");
    take(&mut session, &Step::Send(EventId(0), Vec::new()));
    assert_eq!(take(&mut session, &Step::Ticks(100)).0, 2);
    let troubles = session.trial_mut().log().iter().filter(|it| it.is_trouble).map(|it| &*it.text);
    assert_eq!(
        troubles.collect::<Vec<_>>(),
        ["dropped e: no transition took it", "fault: division by zero in A, at `after 2`"]
    );
}

#[test]
fn the_log_has_every_call_and_change_with_repeats_folded() {
    let mut session = Session::new(VILLAGER);
    take(&mut session, &Step::Ticks(100));
    take(&mut session, &Step::Ticks(50));
    assert_eq!(take(&mut session, &Step::Back).0, 100);
    let lines = Vec::from_iter(session.trial_mut().log().iter().map(|it| (&*it.text, it.times)));
    assert_eq!(
        lines,
        [("called wander()", 100), ("hunger 2000 → 1900", 100), ("sleep 1000 → 900", 100)]
    );
}
