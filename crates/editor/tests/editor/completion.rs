use fsm_editor::model::Session;
use fsm_ide::edit::Field;
use fsm_ide::{choices, complete};

use crate::{GUARD, row};

/// What is offered at the end of `typed`, in a field of the guard's transition for `hit(damage)`.
fn offered(field: fn(fsm_chart::RowId) -> Field, typed: &str) -> Vec<String> {
    let session = Session::new(GUARD);
    let (earlier, word) = typed.split_at(typed.trim_end_matches(char::is_alphanumeric).len());
    let found = complete(session.document(), field(row(&session, "Alive", 0)), earlier, word);
    found.into_iter().map(|it| it.text).collect()
}

#[test]
fn what_is_offered_depends_on_what_came_before() {
    assert_eq!(offered(Field::Guard, "dam"), ["damage"]);
    assert_eq!(offered(Field::Guard, "health > su"), ["suspicion", "SURE"]);
    assert_eq!(offered(Field::Guard, "!in(Stu"), ["Stunned"]);
    assert_eq!(offered(Field::Guard, "clip == Clip::"), ["Idle", "Walk", "Run", "Swing"]);
    assert_eq!(offered(Field::Actions, "health = 0; stri"), ["strike()"]);
    assert_eq!(offered(Field::Actions, "let left = 1; health = le"), ["left", "Clip::Idle"]);
    assert_eq!(offered(Field::Actions, "raise h"), ["hit(damage)"]);
    assert_eq!(offered(Field::Trigger, "on noise | sp"), ["spotted"]);
    assert_eq!(offered(Field::Targets, "Fight.s"), ["Swing", "Chase"]);
}

#[test]
fn nothing_is_offered_where_it_would_be_in_the_way() {
    for typed in ["", "health", "health > 1", "health // he", "stri"] {
        assert_eq!(offered(Field::Guard, typed), [""; 0], "{typed}");
    }
}

#[test]
fn the_mouse_can_pick_any_trigger_or_question() {
    let session = Session::new(GUARD);
    let row = row(&session, "Alive", 0);
    let texts = |field| {
        choices(session.document(), field).into_iter().map(|it| it.text).collect::<Vec<_>>()
    };
    assert!(texts(Field::Trigger(row)).contains(&"on hit(damage)".to_owned()));
    assert_eq!(texts(Field::Guard(row)), ["sees()", "in_reach()"]);
}

#[test]
fn the_text_completes_by_where_the_cursor_is() {
    let head = "machine M {\n event alarm; var alertness = 0; fn aim(); task amble();\n state Alert { var aimed = 0;\n";
    let document = fsm_ide::edit::Document::new(&format!("{head}}} state Asleep; }}"));
    for (typed, word, expected) in [
        ("on ", "ala", &["alarm"][..]),
        ("on alarm if ", "aler", &["alertness"]),
        ("priority on alarm -> ", "Asl", &["Asleep"]),
        ("enter { if aimed > 0 { ", "ai", &["aimed", "aim()", "raise "]),
        ("enter { aim(); } run ", "am", &["amble()"]),
        ("state ", "Al", &[]),
        ("// on ", "ala", &[]),
        ("var count: ", "bo", &["bool"]),
    ] {
        let found = fsm_ide::complete_in_text(&document, &format!("{head}{typed}"), word);
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it.text)), expected, "{typed}{word}");
    }
}

#[test]
fn a_name_in_the_text_is_accepted_with_tab_or_a_click() {
    let mut app =
        crate::driver::App::on("machine M {\n    state Asleep;\n    state Awake;\n    on tick -> ");
    app.press("Chart text");
    app.command(egui::Key::End);
    app.type_text("Asl");
    app.key(egui::Key::Tab);
    assert!(app.text().ends_with("-> Asleep"), "{}", app.text());
    app.type_text("; after 1 -> Aw");
    app.press_containing("Awake state");
    app.type_text(";");
    assert!(app.text().ends_with("-> Awake;"), "{}", app.text());
}
