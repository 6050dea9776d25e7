//! Edits, as commands on a chart's text.
//!
//! Each is a few splices, found through the syntax tree, so all other bytes stay as they were. One
//! that would change what some other line means either respells that line or is refused.

mod clipboard;
mod declarations;
mod definition;
mod document;
mod edges;
mod entries;
mod fields;
mod fragment;
mod infer;
mod item;
mod layout;
mod libraries;
mod lines;
mod meaning;
mod old_name;
mod paths;
mod presets;
mod quick_fixes;
mod refactor;
mod references;
mod rewrite;
mod rows;
mod selection;
mod setting;
mod states;
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

pub use clipboard::copy;
pub use declarations::Declaration;
pub(crate) use declarations::require_name;
pub use definition::{Definition, Literal, Signature, ValueType};
pub use document::{Document, Page};
use emath::Pos2;
pub use fields::{Field, Rule};
use fsm_chart::model::{Appearance, ArrowId, Route, Symbol};
use fsm_chart::syntax::ast::StateKeyword;
use fsm_chart::{EnumId, Lint, RowId, Span, StateId};
pub use item::Item;
pub use libraries::{Extracted, Rename};
pub use old_name::OldName;
pub use presets::PresetEdit;
pub use quick_fixes::QuickFix;
use rewrite::{Mapping, Rewrite};
pub use selection::Selection;
pub use tests::NewTest;

/// A change to a chart. A position is measured from the origin of the state's parent.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Adds a last child to `parent`, and a transition to it if it is drawn `from` a state.
    AddState {
        parent: StateId,
        kind: StateKeyword,
        at: Pos2,
        from: Option<StateId>,
    },
    /// Gives states new positions.
    Place(Vec<(StateId, Pos2)>),
    /// The same, and forgets where arrows were put by hand.
    Arrange(Vec<(StateId, Pos2)>),
    /// Puts arrows and their labels somewhere by hand, or with a default route no longer.
    PlaceArrows(Vec<(ArrowId, Route)>),
    SetAppearances(Vec<(StateId, Appearance)>),
    /// Makes `states` the last children of `parent`, at these positions.
    Nest {
        states: Vec<(StateId, Pos2)>,
        parent: StateId,
    },
    /// Makes a state plain, parallel, final or a history.
    SetKind(StateId, StateKeyword),
    /// Has a state's parent start in it.
    MakeInitial(StateId),
    /// Adds a last transition to `source`. For a history state it sets the default.
    AddRow {
        source: StateId,
        target: Option<StateId>,
    },
    /// Swaps one of a transition's targets for another.
    Retarget {
        row: RowId,
        from: StateId,
        to: StateId,
    },
    /// Moves a transition to `state`, before another of its transitions or else last.
    MoveRow {
        row: RowId,
        state: StateId,
        before: Option<RowId>,
    },
    /// Removes states and transitions, with the transitions that led to those states.
    Delete(Selection),
    /// Adds the states in `text`, as [`copy`] writes them, with their top-left corner `at`.
    Paste {
        text: String,
        parent: StateId,
        at: Pos2,
    },
    /// Declares something in `owner`, under `name` or else a made-up one.
    Declare {
        owner: StateId,
        what: Declaration,
        name: Option<String>,
    },
    /// Declares something in the machine, as a [`QuickFix`] has worked it out.
    DeclareAs {
        what: Declaration,
        name: String,
        definition: Definition,
    },
    /// Gives a declaration other types, or another value.
    Define(Symbol, Definition),
    Preset(PresetEdit),
    AddNamedState {
        parent: StateId,
        name: String,
    },
    /// Adds a state that uses a behaviour.
    AddUse {
        parent: StateId,
        at: Pos2,
        behaviour: String,
    },
    /// Puts siblings, which stand at these positions, into a new parent.
    Group(Vec<(StateId, Pos2)>),
    /// Makes a behaviour of such siblings, or of the inside of one parent.
    Extract(Vec<(StateId, Pos2)>),
    Replace(Span, String),
    /// Allows a lint on the item around this place.
    Allow(Span, Lint),
    AddVariant(EnumId),
    /// Removes a declaration other than a state. What used it becomes an error.
    Undeclare(Symbol),
    /// Writes what was typed into a field.
    Set(Field, String),
    /// Writes a `#[was]` for each.
    MarkOldNames(Vec<OldName>),
    AddTest(NewTest),
    /// By its place among the chart's.
    RemoveTest(usize),
}

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(String);

type Result<T> = std::result::Result<T, EditError>;

pub(crate) fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(EditError(why.into()))
}

/// The chart after an edit.
#[derive(Clone, Debug)]
pub struct Edited {
    pub document: Arc<Document>,
    /// What the edit made, if that should now be selected.
    pub selection: Option<Selection>,
    /// What else had to change, for the user to be told.
    pub notes: Vec<String>,
    /// From each text to the next, on the way here.
    mappings: Vec<Mapping>,
}

impl Edit {
    /// Makes the edit on `document`, whose ids it uses.
    pub fn apply(&self, document: &Arc<Document>) -> Result<Edited> {
        if document.is_broken() {
            return refuse("the text has a syntax error: mend it, or undo");
        }
        self.require_within_edges(document)?;
        let mut work = Edited::of(document);
        match self {
            &Self::AddState { parent, kind, at, from } => work.add_state(parent, kind, at, from),
            Self::Place(states) => work.place(states),
            Self::Arrange(states) => work.arrange(states),
            Self::PlaceArrows(arrows) => work.place_arrows(arrows),
            Self::SetAppearances(states) => work.set_appearances(states),
            Self::Nest { states, parent } => work.nest(states, *parent),
            &Self::SetKind(state, kind) => work.set_kind(state, kind),
            &Self::MakeInitial(state) => work.make_initial(state),
            &Self::AddRow { source, target } => work.add_row(source, target),
            &Self::Retarget { row, from, to } => work.retarget(row, from, to),
            &Self::MoveRow { row, state, before } => work.move_row(row, state, before),
            Self::Delete(selection) => work.delete(selection),
            Self::Paste { text, parent, at } => work.paste(text, *parent, *at),
            Self::Declare { owner, what, name } => {
                work.declare(*owner, *what, name.as_deref(), None)
            }
            Self::DeclareAs { what, name, definition } => {
                work.declare(StateId::ROOT, *what, Some(name), Some(definition))
            }
            Self::Define(symbol, definition) => {
                work.set(Field::Definition(*symbol), &definition.to_string())
            }
            Self::Preset(edit) => work.edit_preset(edit),
            Self::AddNamedState { parent, name } => work.add_named_state(*parent, name),
            Self::AddUse { parent, at, behaviour } => work.add_use(*parent, *at, behaviour),
            Self::Group(states) => work.group(states),
            Self::Extract(states) => work.extract(states),
            Self::Replace(span, text) => work.replace(*span, text),
            &Self::Allow(span, lint) => work.allow(span, lint),
            &Self::AddVariant(of) => work.add_variant(of),
            &Self::Undeclare(symbol) => work.undeclare(symbol),
            Self::Set(field, typed) => work.set(*field, typed),
            Self::AddTest(test) => work.add_test(test),
            &Self::RemoveTest(test) => work.remove_test(test),
            Self::MarkOldNames(old_names) => work.mark_old_names(old_names),
        }?;
        if !self.is_of_layout() {
            work.keep_routes(document)?;
        }
        Ok(work)
    }

    /// Whether it changes only how the chart is drawn.
    pub fn is_of_layout(&self) -> bool {
        matches!(
            self,
            Self::Place(_) | Self::Arrange(_) | Self::PlaceArrows(_) | Self::SetAppearances(_)
        )
    }
}

impl Edited {
    fn of(document: &Arc<Document>) -> Self {
        Self {
            document: document.clone(),
            selection: None,
            notes: Vec::new(),
            mappings: Vec::new(),
        }
    }

    /// Each item of `old`, the text that was edited, with the one that it has become.
    pub fn survivors(&self, old: &Document) -> impl Iterator<Item = (Item, Item)> {
        let new = &self.document.chart;
        let starting_at: HashMap<usize, Item> =
            Item::all(new).map(|item| (item.span(new).start, item)).collect();
        Item::all(&old.chart).filter_map(move |item| {
            let start = item.span(&old.chart).start;
            let start = self.mappings.iter().try_fold(start, |at, mapping| mapping.get(at))?;
            Some((item, *starting_at.get(&start)?))
        })
    }

    /// The text as it stands, to find the next splices in.
    fn current(&self) -> Arc<Document> {
        self.document.clone()
    }

    /// Takes the text that `rewrite` gives, as long as it parses.
    fn commit(&mut self, rewrite: Rewrite<'_>) -> Result<Mapping> {
        let (text, mapping) = rewrite.finish();
        if text != self.document.chart.source {
            let Some(document) = self.document.with_source(&text) else {
                return refuse("that would change a library: open its file");
            };
            if let Some(error) = document.syntax_error() {
                return Err(error.into());
            }
            self.document = Arc::new(document);
            self.mappings.push(mapping.clone());
        }
        Ok(mapping)
    }
}

impl From<&fsm_chart::Diagnostic> for EditError {
    fn from(problem: &fsm_chart::Diagnostic) -> Self {
        Self(match &problem.help {
            Some(help) => format!("{}: {help}", problem.message),
            None => problem.message.clone(),
        })
    }
}

/// `stem`, or else `stem` with the lowest number that makes a name not yet taken.
fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let bare = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut name = stem.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{bare}{number}");
    }
    name
}
