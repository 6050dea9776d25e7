//! Uses of behaviours, tasks and presets, on the skirmish.

use egui_kittest::kittest::Queryable;
use fsm_demos::{DEMOS, Demo, Setup};
use fsm_inspector::model::{Command, Session};

use crate::widgets::{App, click, open, painted, settle};

fn skirmish_at(tick: u64) -> App {
    let mut session =
        Session::of_demo(&Setup::new(Demo::find(DEMOS, "skirmish").unwrap()).with_one_group());
    session.apply(Command::GoTo(tick));
    let mut app = open(session);
    settle(&mut app);
    app
}

#[test]
fn a_use_is_one_box_until_it_is_opened() {
    let mut app = skirmish_at(1);
    let shows_inside = |app: &App| painted(app).contains(&"Cower");
    assert!(!shows_inside(&app));
    click(&mut app, "Open Alive.Able.Flee");
    assert!(shows_inside(&app));
    click(&mut app, "Close Alive.Able.Flee");
    assert!(!shows_inside(&app));
}

#[test]
fn a_task_is_a_bar_and_has_no_plots_of_its_own() {
    let app = skirmish_at(150);
    app.get_by_label_contains("Lane Task: go(Target, 1.1), running");
    assert_eq!(
        painted(&app).into_iter().find(|it| it.contains("go(speed)") || it.contains("go()")),
        None
    );
}

#[test]
fn why_shows_a_choice_as_bars() {
    let chart = "machine M { var hunger = 0.5; state Live { choose best every 3;
        state Work { score 0.25; } state Eat { score hunger * 2.0; } state Hide { score 9.0 if hunger > 1.0; } } }";
    let mut session = crate::widgets::recorded(chart, 5);
    session.apply(Command::GoTo(3));
    let mut app = open(session);
    click(&mut app, "Side panel");
    click(&mut app, "Why");
    for label in [
        "Score of Work: 0.25",
        "Score of Eat: 1.00",
        "Score of Hide: left out",
        "Eat is still the best.",
    ] {
        app.get_by_label(label);
    }
}
