//! The dots on the canvas show where the chart really starts.

use egui::Pos2;
use fsm_chart::{StateId, StateKind};
use fsm_core::interpreter::Interpreter;
use fsm_core::{FnId, Value};
use fsm_editor::model::Session;
use fsm_ide::edit::Edit;

use crate::{apply, state};

/// The leaves that a machine starts in.
fn started(session: &Session) -> Vec<String> {
    let chart = &session.document().chart;
    let mut host = |_: FnId, _: &[Value]| None;
    let machine = Interpreter::start(chart.clone(), &[], &mut host, &mut ());
    machine.leaves().map(|leaf| chart.path(leaf)).collect()
}

/// The leaves that the solid dots lead to from `from`.
fn dotted(session: &Session, from: StateId) -> Vec<String> {
    let chart = session.drawing().chart();
    if chart[from].children.is_empty() {
        return vec![chart.path(from)];
    }
    let is_entered = |&child: &StateId| {
        chart[from].kind == StateKind::Parallel || session.drawing().node(child).is_initial
    };
    let children = chart[from].children.iter().copied().filter(is_entered);
    children.flat_map(|child| dotted(session, child)).collect()
}

fn assert_starts_in(session: &Session, leaves: &[&str]) {
    assert!(session.document().first_error().is_none(), "{}", session.text());
    assert_eq!(started(session), leaves, "{}", session.text());
    assert_eq!(dotted(session, StateId::ROOT), leaves, "{}", session.text());
}

fn drop_on(session: &mut Session, paths: &[&str], parent: &str) {
    apply(session, |it| Edit::Nest {
        states: paths.iter().map(|path| (state(it, path), Pos2::ZERO)).collect(),
        parent: state(it, parent),
    });
}

#[test]
fn a_state_that_is_made_initial_after_a_drop_is_where_the_chart_starts() {
    let orders: [&[&[&str]]; 3] =
        [&[&["Idle", "Fire"]], &[&["Idle"], &["Fire"]], &[&["Fire"], &["Idle"]]];
    for drops in orders {
        let mut session = Session::new("machine M { state Idle; state Fire; state Alive; }");
        drops.iter().for_each(|states| drop_on(&mut session, states, "Alive"));
        assert_starts_in(&session, &["Alive.Idle"]);
        assert_eq!(session.text().contains("initial Idle"), drops[0] == ["Fire"]);
        apply(&mut session, |it| Edit::MakeInitial(state(it, "Alive.Fire")));
        assert_starts_in(&session, &["Alive.Fire"]);
    }
}

#[test]
fn deep_and_several_targets_are_shown_and_give_way() {
    let mut session = Session::new(
        "machine M { initial Run, Aim; state Dead;
            parallel Alive {
                initial Arms.Rest;
                state Legs { state Stand; state Move { state Walk; state Run; } }
                state Arms { state Rest; state Aim; }
            } }",
    );
    assert_starts_in(&session, &["Alive.Legs.Move.Run", "Alive.Arms.Aim"]);
    let overridden = session.drawing().node(state(&session, "Alive.Legs.Stand"));
    assert!(overridden.is_default && !overridden.is_initial);
    apply(&mut session, |it| Edit::MakeInitial(state(it, "Alive.Legs.Move.Walk")));
    assert_starts_in(&session, &["Alive.Legs.Move.Walk", "Alive.Arms.Aim"]);
    apply(&mut session, |it| Edit::MakeInitial(state(it, "Alive.Arms.Rest")));
    assert_starts_in(&session, &["Alive.Legs.Move.Walk", "Alive.Arms.Rest"]);
    apply(&mut session, |it| Edit::MakeInitial(state(it, "Alive.Arms.Aim")));
    assert_starts_in(&session, &["Alive.Legs.Move.Walk", "Alive.Arms.Aim"]);
}

#[test]
fn a_start_through_a_history_state_is_followed() {
    let mut session =
        Session::new("machine M { initial H; history H -> Y; state A { state X; state Y; } }");
    assert_eq!(dotted(&session, state(&session, "A")), started(&session));
    apply(&mut session, |it| Edit::MakeInitial(state(it, "A.X")));
    assert_eq!(dotted(&session, state(&session, "A")), ["A.X"]);
    assert_eq!(started(&session), ["A.X"]);
}

#[test]
fn an_imported_chart_shows_its_deep_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.scxml");
    let scxml = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" initial="Y">
        <state id="A"><state id="X"/><state id="Y"/></state></scxml>"#;
    std::fs::write(&path, scxml).unwrap();
    let app = crate::driver::App::start(fsm_editor::Start::at(&path).unwrap(), None);
    assert_starts_in(app.session(), &["A.Y"]);
}

#[test]
fn any_state_that_is_made_initial_gets_the_dot() {
    for seed in 0..12 {
        let mut session = Session::new(&fsm_tests::random::chart(seed));
        for state in session.document().chart.state_ids().rev() {
            if session.edit(&Edit::MakeInitial(state), None).is_ok() {
                let node = session.drawing().node(state);
                assert!(node.is_initial && node.is_default, "{state:?} in {}", session.text());
            }
        }
    }
}
