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
