//! The offer of `#[was]` after a rename or a move.

use egui::{Key, Pos2};
use fsm_chart::model::Symbol;
use fsm_chart::{StateId, VarId};
use fsm_editor::edit::{Edit, Field};
use fsm_editor::model::Session;

use crate::driver::App;
use crate::{VILLAGER, changed_lines};

const CHART: &str =
    "machine M {\n    var n = 0;\n    state A { state B; state C; }\n    state D;\n}\n";

fn rename(symbol: Symbol, name: &str) -> Edit {
    Edit::Set(Field::Name(symbol), name.to_owned())
}

/// The text after `edits`, with their offer taken.
fn accepted(edits: &[Edit]) -> String {
    let mut session = Session::new(CHART);
    edits.iter().for_each(|edit| _ = session.edit(edit, None).unwrap());
    session.edit(&Edit::MarkFormers(session.formers().to_vec()), None).unwrap();
    assert!(session.formers().is_empty() && session.reading().first_error().is_none());
    session.text().to_owned()
}

#[test]
fn the_name_that_is_kept_is_the_one_in_the_file() {
    let (b, n) = (Symbol::State(StateId(2)), Symbol::Var(VarId(0)));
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
