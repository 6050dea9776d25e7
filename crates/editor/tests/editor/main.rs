//! The editor's tests. Edits and the model are tested with no drawing.

mod any_edits;
mod completion;
mod dependents;
mod designer;
mod driver;
mod edits;
mod files;
mod former_names;
mod gestures;
mod initial;
mod layout;
mod libraries;
mod live;
mod panels;
mod picture;
mod quick_fixes;
mod refactoring;
mod refused_text;
mod settings;
mod tests;
mod trial;
mod window;

use fsm_chart::model::Symbol;
use fsm_chart::{RowId, StateId};
use fsm_editor::model::Session;
use fsm_ide::edit::Edit;

const VILLAGER: &str = fsm_demos::villager::Villager::TABLE.source;
const GUARD: &str = include_str!("../../../../tests/charts/guard.fsm");

/// The state at `path`, or the machine for an empty one.
fn state(session: &Session, path: &str) -> StateId {
    let found = session.drawing().chart().state_at(path);
    found.or(path.is_empty().then_some(StateId::ROOT)).unwrap_or_else(|| panic!("no state {path}"))
}

fn row(session: &Session, path: &str, rank: usize) -> RowId {
    session.drawing().chart()[state(session, path)].rows[rank]
}

/// The first thing other than a state that is used under `name`.
fn symbol(session: &Session, name: &str) -> Symbol {
    let chart = session.drawing().chart();
    let mut used = chart.references.iter().map(|&(_, symbol)| symbol);
    used.find(|&symbol| chart.decl(symbol).name == name).unwrap()
}

fn apply(session: &mut Session, edit: impl FnOnce(&Session) -> Edit) {
    session.edit(&edit(session), None).unwrap();
}

/// The lines that went and came, marked `-` and `+`.
fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let diff = similar::TextDiff::from_lines(old, new);
    let changes = diff.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal);
    changes.map(|it| format!("{}{}", it.tag(), it.value().trim_end_matches('\n'))).collect()
}
