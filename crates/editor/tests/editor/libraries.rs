//! Charts with behaviours, and libraries.

use std::fs;

use fsm_chart::model::Symbol;
use fsm_editor::Start;
use fsm_editor::model::Session;
use fsm_ide::edit::{Edit, Field};

use crate::driver::App;
use crate::{apply, changed_lines, state};

const LIBRARY: &str = include_str!("../../../../tests/roster/fighter.fsm");
const GRUNT: &str = include_str!("../../../../tests/roster/grunt.fsm");

#[test]
fn a_use_is_one_box_that_opens_into_its_behaviour_and_only_its_own_file_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [library, grunt] = ["fighter.fsm", "grunt.fsm"].map(|name| folder.path().join(name));
    fs::write(&library, LIBRARY).unwrap();
    fs::write(&grunt, GRUNT).unwrap();
    let mut app = App::start(Start::at(&grunt).unwrap(), None);
    assert!(app.shows("No problems") && !app.shows("State Alive.Idle"));

    app.double_click(app.rect("State Alive").center_bottom() - egui::vec2(0.0, 14.0));
    app.click(app.title("Hunt.Idle"));
    app.key(egui::Key::Delete);
    assert_eq!(app.text(), GRUNT);

    app.press("Back to Alive");
    app.click(app.title("Dead"));
    app.key(egui::Key::F2);
    app.enter("Gone");
    app.command(egui::Key::S);
    assert_eq!(fs::read_to_string(&grunt).unwrap(), GRUNT.replace("Dead", "Gone"));
    assert_eq!(fs::read_to_string(&library).unwrap(), LIBRARY);
}

#[test]
fn a_librarys_behaviours_are_edited_as_states_are() {
    let mut session = Session::new(LIBRARY);
    apply(&mut session, |it| {
        Edit::Set(Field::Name(Symbol::State(state(it, "Attack"))), "Blow".into())
    });
    assert_eq!(session.text(), LIBRARY.replace("Attack", "Blow"));

    let before = session.text().to_owned();
    apply(&mut session, |it| {
        Edit::Set(Field::Run(state(it, "Hunt.Idle")), "go(Goal::Away, 1.0)".into())
    });
    assert_eq!(changed_lines(&before, session.text()), ["+        run go(Goal::Away, 1.0);"]);

    apply(&mut session, |it| Edit::Place(vec![(state(it, "Blow.Over"), [300.0, 0.0].into())]));
    assert!(session.text().contains("Blow.Over: 300, 0;"), "{}", session.text());
    assert!(!fsm_chart::analyze(session.text()).has_errors());
}

#[test]
fn renaming_a_state_of_a_behaviour_reaches_the_paths_through_its_uses() {
    let text = "behaviour Nap { state Doze; }\nmachine M {\n    state A = Nap { when in(A.Doze) -> B; }\n    state B;\n}\n";
    let mut session = Session::new(text);
    session.open_use(state(&session, "A"));
    apply(&mut session, |it| {
        Edit::Set(Field::Name(Symbol::State(state(it, "Nap.Doze"))), "Snore".into())
    });
    assert_eq!(session.text(), text.replace("Doze", "Snore"));
}

#[test]
fn choices_buffers_and_priority_are_fields() {
    use fsm_ide::edit::Rule;

    let text = "machine M {\n    event go;\n    state A {\n        when true -> A;\n        state B;\n    }\n}\n";
    let mut session = Session::new(text);
    for (path, rule, typed) in [
        ("A", Rule::Choose, "best every 1s"),
        ("A.B", Rule::Score, "0.5"),
        ("A.B", Rule::Buffer, "go for 9"),
    ] {
        apply(&mut session, |it| Edit::Set(Field::Rule(state(it, path), rule), typed.into()));
    }
    apply(&mut session, |it| {
        Edit::Set(Field::Trigger(crate::row(it, "A", 0)), "priority when".into())
    });
    apply(&mut session, |it| {
        Edit::Set(Field::Guard(crate::row(it, "A", 0)), "since(B) < 2".into())
    });
    apply(&mut session, |it| Edit::Set(Field::Name(crate::symbol(it, "go")), "jump".into()));
    let words = Vec::from_iter(session.text().split_whitespace()).join(" ");
    assert_eq!(
        words,
        "machine M { event jump; state A { choose best every 1s; priority when since(B) < 2 -> A; state B { score 0.5; buffer jump for 9; } } }"
    );
}
