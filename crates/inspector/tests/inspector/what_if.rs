//! Branching a demo.

use egui::Event;
use egui_kittest::kittest::Queryable;
use fsm_demos::WhatIf;
use fsm_inspector::model::{Command, Session};

use crate::villager;
use crate::widgets::{App, click, paused_at};

fn path_at(session: &Session, tick: u64) -> String {
    session.agent().at(tick).unwrap().state_path()
}

#[test]
fn an_unchanged_branch_repeats_the_original() {
    let mut session = villager();
    session.apply(Command::GoTo(700));
    session.branch(WhatIf::after(700));
    session.advance(0.0);
    assert!(session.playback().is_playing() && session.playback().cursor() == 700);
    session.apply(Command::GoTo(4000));
    let (original, _) = session.original().unwrap();
    assert_eq!(session.history().transitions(), original.history().transitions());
    assert_eq!(session.moment().unwrap().position(), original.moment().unwrap().position());
}

pub fn type_into(app: &mut App, field: &str, text: &str) {
    click(app, field);
    app.event(Event::Text(text.to_owned()));
    app.run_steps(2);
}

#[test]
fn a_constant_is_changed_at_the_cursor_and_the_original_stays() {
    let mut app = paused_at(300);
    click(&mut app, "Side panel");
    click(&mut app, "What if");
    type_into(&mut app, "New MIN_SLEEP", "500");
    click(&mut app, "Branch after tick 300");
    while app.state().session().unwrap().playback().now() < 600 {
        app.step();
    }
    let session = app.state().session().unwrap();
    assert_eq!(
        [path_at(session, 600), path_at(session.original().unwrap().0, 600)],
        ["Sleep", "Hang"]
    );
    app.get_by_label("Lane Original");
    assert_eq!(session.history().lane(fsm_chart::StateId::ROOT)[0].from, 0);

    click(&mut app, "Back to the original");
    let session = app.state().session().unwrap();
    assert_eq!((session.playback().cursor(), path_at(session, 600)), (300, "Hang".to_owned()));
}

#[test]
fn a_value_that_does_not_fit_says_why_and_changes_nothing() {
    let mut app = paused_at(300);
    click(&mut app, "Side panel");
    click(&mut app, "What if");
    type_into(&mut app, "New hunger", "lots");
    click(&mut app, "Branch after tick 300");
    app.get_by_label_contains("for hunger, expected a whole number");
    assert!(app.state().session().unwrap().original().is_none());
}
