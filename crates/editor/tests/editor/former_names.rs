//! The offer of `#[was]` after a rename or a move.

use egui::{Key, Pos2};
use fsm_chart::model::Symbol;
use fsm_chart::{StateId, VarId};
use fsm_editor::model::Session;
use fsm_ide::edit::{Edit, Field};

use crate::driver::App;
use crate::{VILLAGER, apply, changed_lines, state};

const CHART: &str =
    "machine M {\n    var n = 0;\n    state A { state B; state C; }\n    state D;\n}\n";

fn rename(symbol: Symbol, name: &str) -> Edit {
    Edit::Set(Field::Name(symbol), name.to_owned())
}

/// The text after `edits`, with their offer taken.
fn accepted(edits: &[Edit]) -> String {
    let mut session = Session::new(CHART);
    edits.iter().for_each(|edit| _ = session.edit(edit, None).unwrap());
    session.edit(&Edit::MarkOldNames(session.old_names().to_vec()), None).unwrap();
    assert!(session.old_names().is_empty() && session.document().first_error().is_none());
    session.text().to_owned()
}

#[test]
fn the_name_that_is_kept_is_the_one_in_the_file() {
    let b = Symbol::State(StateId(2));
    let n = Symbol::Var(VarId(0));
    let text = accepted(&[rename(b, "X"), rename(n, "count"), rename(b, "Y")]);
    assert!(text.contains("{ #[was(B)] state Y;") && text.contains("#[was(n)]\n    var count"));
    assert_eq!(accepted(&[rename(b, "X"), rename(b, "B")]), CHART);
}

#[test]
fn a_state_that_moves_keeps_its_path() {
    let nest = Edit::Nest { states: vec![(StateId(3), Pos2::ZERO)], parent: StateId::ROOT };
    assert!(accepted(&[nest]).contains("#[was(A.C)]\n    state C;"));
}

#[test]
fn it_is_offered_for_an_old_state_and_not_for_a_new_one() {
    let mut app = App::on(VILLAGER);
    app.click(app.title("Hungry"));
    app.key(Key::F2);
    app.enter("Peckish");
    let renamed = app.text().to_owned();
    app.press("Add #[was]");
    assert_eq!(changed_lines(&renamed, app.text()), ["+    #[was(Hungry)]"]);

    app.double_click(app.canvas(0.5, 0.93));
    app.enter("Fresh");
    assert!(app.text().contains("state Fresh") && !app.shows("Add #[was]"));
}

fn offered(session: &Session) -> Vec<&str> {
    session.old_names().iter().map(|old_name| &*old_name.name).collect()
}

fn nest(session: &mut Session, path: &str, parent: &str) {
    apply(session, |it| Edit::Nest {
        states: vec![(state(it, path), Pos2::ZERO)],
        parent: state(it, parent),
    });
}

#[test]
fn every_name_that_is_lost_stays_on_offer() {
    let mut session = Session::new(CHART);
    apply(&mut session, |it| rename(Symbol::State(state(it, "A")), "X"));
    nest(&mut session, "X.B", "D");
    assert_eq!(offered(&session), ["A", "A.B"]);
    apply(&mut session, |it| rename(Symbol::State(state(it, "D.B")), "Y"));
    apply(&mut session, |it| Edit::AddRow { source: state(it, "X"), target: None });
    session.set_text(&session.text().replace("var n", "var count"), None);
    assert_eq!(offered(&session), ["A", "A.B", "n"]);
    (0..4).for_each(|_| session.undo());
    assert_eq!(offered(&session), ["A"]);
    session.redo();
    apply(&mut session, |it| Edit::MarkOldNames(it.old_names().to_vec()));
    let was = |path| &session.document().chart[state(&session, path)].decl.was;
    assert_eq!([&was("X")[..], was("D.B")].concat(), ["A", "A.B"]);
    assert!(offered(&session).is_empty());
}

#[test]
fn a_name_that_is_in_use_again_is_not_offered() {
    let d = Symbol::State(StateId(4));
    let text = accepted(&[rename(Symbol::State(StateId(1)), "X"), rename(d, "A")]);
    assert!(text.contains("#[was(D)]") && !text.contains("#[was(A)]"), "{text}");
}

#[test]
fn the_offer_can_be_ignored() {
    let mut app = App::on(VILLAGER);
    app.double_click(app.title("Hungry"));
    app.enter("Peckish");
    app.press("Ignore");
    app.double_click(app.title("Sleep"));
    app.enter("Nap");
    assert_eq!(offered(app.session()), ["Sleep"]);
}
