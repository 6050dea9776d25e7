//! What is being typed into the side panel's fields.
//!
//! Text that parses reaches the chart at once. Text that is left in a field and does not parse is
//! held here, with the reason, and the chart goes back to what it was before that typing began.
//! Only the user drops held text: it follows its field through every change, and outlasts it.

use std::sync::Arc;

use super::identity::Key;
use super::{FieldText, Session, UndoGroup};
use fsm_ide::edit::{Document, Edit, EditError, Field};

/// The field being typed into, and those whose text the chart has refused.
#[derive(Debug, Default)]
pub struct Typing {
    current: Option<ActiveField>,
    held: Vec<RejectedText>,
    bursts: u64,
}

#[derive(Debug)]
struct ActiveField {
    field: Field,
    text: String,
    is_unwritten: bool,
    refusal: Option<EditError>,
    /// The chart before this typing.
    before: Arc<Document>,
    undo_group: UndoGroup,
}

#[derive(Debug)]
struct RejectedText {
    typed: FieldText,
    /// `None` for text from a draft.
    origin: Option<FieldKey>,
}

#[derive(Debug)]
struct FieldKey {
    /// In the ids of the chart at the time.
    field: Field,
    item: Key,
    refusal: EditError,
}

impl RejectedText {
    /// Its field, if the chart still has that.
    fn field(&self, session: &Session) -> Option<Field> {
        let origin = self.origin.as_ref()?;
        origin.field.of(session.keys().item(origin.item)?)
    }
}

impl Typing {
    /// What `field` holds in place of the chart's own text, and why the chart has not taken it.
    pub fn get(&self, session: &Session, field: Field) -> Option<(&str, Option<&EditError>)> {
        let current = self.current.as_ref().filter(|current| current.field == field);
        current.map(|it| (&*it.text, it.refusal.as_ref())).or_else(|| {
            let held = self.held.iter().find(|it| it.field(session) == Some(field))?;
            Some((&held.typed.text, held.origin.as_ref().map(|origin| &origin.refusal)))
        })
    }

    /// The oldest text that the chart has refused, with its field if that is still there.
    pub fn first_refused(&self, session: &Session) -> Option<(&FieldText, Option<Field>)> {
        self.held.first().map(|held| (&held.typed, held.field(session)))
    }

    /// Drops the [`first_refused`](Self::first_refused).
    pub fn discard_first(&mut self) {
        self.held.drain(..self.held.len().min(1));
    }

    /// All that is typed and not in the chart, for a draft.
    pub fn unwritten(&self) -> Vec<FieldText> {
        let current = self.current.iter().filter(|it| it.is_unwritten || it.refusal.is_some());
        self.held
            .iter()
            .map(|held| held.typed.clone())
            .chain(current.map(ActiveField::typed))
            .collect()
    }

    /// Holds what a draft had as [`unwritten`](Self::unwritten).
    pub fn restore(&mut self, texts: &[FieldText]) {
        self.held
            .extend(texts.iter().map(|typed| RejectedText { typed: typed.clone(), origin: None }));
    }

    /// Whether `field` has been typed into, and not left since.
    pub fn is_in(&self, field: Field) -> bool {
        self.current.as_ref().is_some_and(|current| current.field == field)
    }

    /// Notes that `field` now holds `text`. Typing in any other field must have been finished.
    pub fn note(&mut self, session: &Session, field: Field, text: String) {
        self.held.retain(|held| held.field(session) != Some(field));
        self.current = Some(match self.current.take().filter(|current| current.field == field) {
            Some(current) => ActiveField { text, is_unwritten: true, ..current },
            None => {
                // The text pane counts its bursts up from zero.
                self.bursts += 1;
                let before = session.document().clone();
                let undo_group = UndoGroup(u64::MAX - self.bursts);
                ActiveField { field, text, is_unwritten: true, refusal: None, before, undo_group }
            }
        });
    }

    /// Writes what was typed into the chart, unless it is of a kind that waits until it is whole.
    pub fn write(&mut self, session: &mut Session) {
        // Half a name would rename, and half a declaration would break all that uses it.
        let waits = |field| {
            matches!(
                field,
                Field::Name(_) | Field::Definition(_) | Field::Attributes(_) | Field::Entry(_)
            )
        };
        if let Some(current) = self.current.as_mut().filter(|current| !waits(current.field)) {
            current.write(session);
        }
    }

    /// Ends the typing, and says why if the chart does not take it.
    pub fn finish(&mut self, session: &mut Session) -> Option<EditError> {
        let mut current = self.current.take()?;
        current.write(session);
        let refusal = current.refusal.clone()?;
        session.set_text(current.before.text(), Some(current.undo_group));
        let item = session.keys().of(current.field.item());
        let origin = FieldKey { field: current.field, item, refusal: refusal.clone() };
        self.held.push(RejectedText { typed: current.typed(), origin: Some(origin) });
        Some(refusal)
    }

    /// Takes back all that was typed into `field`.
    pub fn cancel(&mut self, session: &mut Session, field: Field) {
        self.held.retain(|held| held.field(session) != Some(field));
        if let Some(current) = self.current.take_if(|current| current.field == field) {
            session.set_text(current.before.text(), Some(current.undo_group));
        }
    }
}

impl ActiveField {
    fn typed(&self) -> FieldText {
        let state = self.before.chart[self.before.owner(self.field)].decl.name.clone();
        FieldText { state, text: self.text.clone() }
    }

    fn write(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.is_unwritten) {
            self.refusal = session
                .edit(&Edit::Set(self.field, self.text.clone()), Some(self.undo_group))
                .err();
        }
    }
}
