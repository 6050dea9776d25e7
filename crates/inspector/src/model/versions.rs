//! The same state or row in another version of a machine, as after a reload or a what-if.

use fsm_chart::{Chart, RowId, StateId};
use fsm_record::Entry;
use fsm_ui::Part;

/// Takes the ids of `old` to those of `new`.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    old: &'a Chart,
    new: &'a Chart,
}

impl<'a> Versions<'a> {
    /// `None` if they are not of one machine.
    pub fn of(old: &'a Chart, new: &'a Chart) -> Option<Self> {
        (old.name() == new.name()).then_some(Self { old, new })
    }

    /// The state with the same path.
    pub fn state(self, state: StateId) -> Option<StateId> {
        match state {
            StateId::ROOT => Some(state),
            _ => self.new.state_at(&self.old.path(state)),
        }
    }

    /// The row of that state that reads the same. Among twins, it goes by their order.
    pub fn row(self, row: RowId) -> Option<RowId> {
        let (source, text) = (self.old[row].source, self.old.show_row(row));
        let twins = |chart: &'a Chart, state: StateId| {
            let text = &text;
            chart[state].rows.iter().copied().filter(move |&it| chart.show_row(it) == *text)
        };
        let place = twins(self.old, source).position(|it| it == row)?;
        twins(self.new, self.state(source)?).nth(place)
    }

    pub fn part(self, part: Part) -> Option<Part> {
        match part {
            Part::State(state) => self.state(state).map(Part::State),
            Part::Row(row) => self.row(row).map(Part::Row),
        }
    }

    /// A transition or a fault. A dropped event is left, as its payload may have other types.
    pub fn entry(self, entry: &Entry) -> Option<Entry> {
        match *entry {
            Entry::Transition(row) => self.row(row).map(Entry::Transition),
            Entry::Fault(mut fault) => {
                (fault.state, fault.row) =
                    (self.state(fault.state)?, fault.row.and_then(|it| self.row(it)));
                Some(Entry::Fault(fault))
            }
            _ => None,
        }
    }
}
