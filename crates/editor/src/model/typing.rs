//! What is being typed into the side panel's fields.
//!
//! Text that parses reaches the chart at once. Text that is left in a field and does not parse is
//! held here, with the reason, and the chart goes back to what it was before that typing began.

use std::sync::Arc;

use fsm_chart::model::Symbol;

use super::{Burst, Session};
use crate::edit::{Declaration, Edit, Field, Reading, Refusal};

/// The field being typed into, and those whose text the chart has refused.
#[derive(Debug, Default)]
pub struct Typing {
    current: Option<Current>,
    held: Vec<Held>,
    bursts: u64,
}

#[derive(Debug)]
struct Current {
    field: Field,
    text: String,
    is_unwritten: bool,
    refusal: Option<Refusal>,
    /// The chart before this typing.
    before: Arc<Reading>,
    burst: Burst,
}

#[derive(Debug)]
struct Held {
    address: Address,
    text: String,
    refusal: Refusal,
}

impl Typing {
    /// What `field` holds in place of the chart's own text, and why the chart has not taken it.
    pub fn get(&self, reading: &Reading, field: Field) -> Option<(&str, Option<&Refusal>)> {
        let current = self.current.as_ref().filter(|current| current.field == field);
        current.map(|it| (&*it.text, it.refusal.as_ref())).or_else(|| {
            let held = self.held.iter().find(|it| it.address.find(reading) == Some(field))?;
            Some((&held.text, Some(&held.refusal)))
        })
    }

    /// Each field whose text is not in the chart, with the reason.
    pub fn refused<'a>(
        &'a self,
        reading: &'a Reading,
    ) -> impl Iterator<Item = (Field, &'a Refusal)> {
        self.held.iter().filter_map(|it| Some((it.address.find(reading)?, &it.refusal)))
    }

    /// Whether `field` has been typed into, and not left since.
    pub fn is_in(&self, field: Field) -> bool {
        self.current.as_ref().is_some_and(|current| current.field == field)
    }

    /// Notes that `field` now holds `text`. Typing in any other field must have been finished.
    pub fn note(&mut self, session: &Session, field: Field, text: String) {
        self.held.retain(|held| held.address.find(session.drawing().reading()) != Some(field));
        self.current = Some(match self.current.take().filter(|current| current.field == field) {
            Some(current) => Current { text, is_unwritten: true, ..current },
            None => {
                // The text pane counts its bursts up from zero.
                self.bursts += 1;
                let (before, burst) = (session.reading().clone(), Burst(u64::MAX - self.bursts));
                Current { field, text, is_unwritten: true, refusal: None, before, burst }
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
    pub fn finish(&mut self, session: &mut Session) -> Option<Refusal> {
        let mut current = self.current.take()?;
        current.write(session);
        let Current { field, text, refusal, before, burst, .. } = current;
        let refusal = refusal?;
        session.set_text(before.text(), Some(burst));
        let address = Address::of(&before, field);
        self.held.extend(address.map(|address| Held { address, text, refusal: refusal.clone() }));
        Some(refusal)
    }

    /// Takes back all that was typed into `field`.
    pub fn cancel(&mut self, session: &mut Session, field: Field) {
        self.held.retain(|held| held.address.find(session.drawing().reading()) != Some(field));
        if let Some(current) = self.current.take_if(|current| current.field == field) {
            session.set_text(current.before.text(), Some(current.burst));
        }
    }
}

impl Current {
    fn write(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.is_unwritten) {
            self.refusal =
                session.edit(&Edit::Set(self.field, self.text.clone()), Some(self.burst)).err();
        }
    }
}

/// Where a field is, in terms that outlast edits elsewhere.
#[derive(Debug)]
struct Address {
    field: Field,
    state: String,
    /// A row's rank, or a declaration's name.
    part: String,
    /// What the chart has there.
    written: String,
}

impl Address {
    /// A name that was refused is short, and is not kept.
    fn of(reading: &Reading, field: Field) -> Option<Self> {
        let chart = &reading.chart;
        let part = match field {
            Field::Name(_) => return None,
            Field::Definition(symbol) => chart.decl(symbol).name.clone(),
            _ => field.row().map(|row| rank(reading, row)).unwrap_or_default(),
        };
        Some(Self {
            field,
            state: chart.path(reading.owner(field)),
            part,
            written: reading.get(field),
        })
    }

    /// The field, if it is still there and the chart has not changed it.
    fn find(&self, reading: &Reading) -> Option<Field> {
        let chart = &reading.chart;
        let state = reading.state_at(&self.state)?;
        let row = || chart[state].rows.iter().copied().find(|&row| rank(reading, row) == self.part);
        let declared = || {
            let kinds =
                [Declaration::Const, Declaration::Var, Declaration::Event, Declaration::Function];
            let mut all = kinds.into_iter().flat_map(|kind| kind.all_in(chart, state));
            all.find(|&symbol: &Symbol| chart.decl(symbol).name == self.part)
        };
        let field = match self.field {
            _ if reading.is_broken() => return None,
            Field::Name(_) | Field::Rate => self.field,
            Field::Definition(_) => Field::Definition(declared()?),
            Field::Label(_) => Field::Label(state),
            Field::Notes(_) => Field::Notes(state),
            Field::Attributes(_) => Field::Attributes(state),
            Field::Entry(_) => Field::Entry(state),
            Field::Hook(_, hook) => Field::Hook(state, hook),
            Field::Trigger(_) => Field::Trigger(row()?),
            Field::Guard(_) => Field::Guard(row()?),
            Field::Targets(_) => Field::Targets(row()?),
            Field::Actions(_) => Field::Actions(row()?),
        };
        (reading.get(field) == self.written).then_some(field)
    }
}

fn rank(reading: &Reading, row: fsm_chart::RowId) -> String {
    let rows = &reading.chart[reading.chart[row].source].rows;
    rows.partition_point(|&earlier| earlier < row).to_string()
}
