//! Text that does not parse yet stays until the user drops it.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use fsm_editor::Start;

use crate::driver::App;

const CHART: &str = "machine M {
    var hp = 9;
    state Idle {
        on tick if hp > 5 -> Fire;
        on tick if hp < 2 -> Hide;
    }
    state Fire { after 1 -> Idle; }
    state Hide { after 2 -> Idle; }
}
layout { Idle: 0, 0; Fire: 300, 0; Hide: 0, 200; }
";
const TYPED: &str = "hp < 2 && (";

fn with_a_refused_guard() -> App {
    let mut app = App::on(CHART);
    app.click(app.title("Idle"));
    app.press("Transition on tick if hp < 2 -> Hide");
    app.fill("Guard", TYPED);
    app.click(app.canvas(0.9, 0.95));
    app
}

fn value(app: &App, label: &str) -> String {
    app.0.get_all_by_label(label).next_back().unwrap().value().unwrap()
}

/// The text is in the guard of the transition to `Hide`, which `state` has.
fn assert_kept(app: &mut App, state: &str) {
    app.press(&format!("A field of {state} is not in the chart"));
    assert_eq!((&*value(app, "Guard"), &*value(app, "Target")), (TYPED, "Hide"));
    app.click(app.canvas(0.9, 0.95));
}

#[test]
fn it_follows_its_state_through_a_rename_a_move_and_undo() {
    let mut app = with_a_refused_guard();
    app.click(app.title("Idle"));
    app.key(Key::F2);
    app.enter("Rest");
    assert_kept(&mut app, "Rest");
    app.drag(app.title("Rest"), app.title("Fire"));
    assert!(app.shows("State Fire.Rest"));
    assert_kept(&mut app, "Rest");
    app.command(Key::Z);
    app.command(Key::Z);
    assert_eq!(app.text(), CHART);
    assert_kept(&mut app, "Idle");
}

#[test]
fn it_follows_its_transition_when_that_or_its_neighbours_change() {
    let mut app = with_a_refused_guard();
    app.press("Declarations");
    app.press("Name of hp");
    app.enter("life");
    assert_kept(&mut app, "Idle");
    app.click(app.title("Idle"));
    let first = app.rect("Transition on tick if life > 5 -> Fire");
    app.drag(app.rect("Transition on tick if life < 2 -> Hide").center(), first.center_top());
    assert_kept(&mut app, "Idle");
    app.click(app.title("Fire"));
    app.key(Key::Delete);
    assert_kept(&mut app, "Idle");
    app.click(app.rect("Chart text").left_top() + vec2(300.0, 41.0));
    app.type_text(" after 7 -> Idle;");
    assert_eq!(app.session().document().chart.rows.len(), 3);
    assert_kept(&mut app, "Idle");
}

#[test]
fn it_outlasts_its_field_until_it_is_discarded() {
    let mut app = with_a_refused_guard();
    app.click(app.title("Idle"));
    app.key(Key::Delete);
    let link = "Copy what was typed for Idle";
    assert_eq!(app.copied(|it| it.get_by_label(link).click_accesskit()), TYPED);
    app.command(Key::Z);
    assert_kept(&mut app, "Idle");
    app.press("Delete what was typed");
    assert!(!app.shows("is not in the chart"));
}

#[test]
fn a_name_a_definition_and_actions_are_kept_too() {
    let mut app = App::on(&CHART.replace("var hp", "fn roar(); var hp"));
    app.press("Declarations");
    app.press("Type of hp");
    app.press("formula…");
    app.fill("Definition of hp", ": i32 = (");
    app.fill("Name of roar", "roar loud");
    app.press("Name of hp");
    app.enter("life");
    assert_eq!(value(&app, "Definition of life"), ": i32 = (");
    assert_eq!(value(&app, "Name of roar"), "roar loud");

    app.click(app.title("Idle"));
    app.fill("Enter", "life = (");
    app.press("Pick for Enter");
    app.0.get_all_by_label_contains("roar()").next_back().unwrap().click();
    app.settle();
    assert!(value(&app, "Enter").starts_with("life = (\nroar()"));
}

#[test]
fn it_is_in_the_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chart.fsm");
    std::fs::write(&path, CHART).unwrap();
    let open = || App::start(Start::at(&path).unwrap(), Some(&folder.path().join("drafts")));
    let mut app = open();
    app.fill("Enter", "(hp");
    app.pause();
    drop(app);
    let mut app = open();
    app.key(Key::Enter);
    let link = "Copy what was typed for M";
    assert_eq!(app.copied(|it| it.get_by_label(link).click_accesskit()), "(hp");
}
