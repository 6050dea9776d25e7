//! A running machine by name, so that it outlives edits to its chart. Hot reload goes through this too.

mod counters;
mod fit;
mod lookup;
mod outline;
mod states;
mod take;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use fit::Fit;
pub(crate) use lookup::Lookup;
#[cfg(feature = "hot-reload")]
pub(crate) use lookup::Loss;
#[cfg(feature = "interpreter")]
pub(crate) use outline::{Names, Node, Outline};

use crate::{ChartEvent, Id, Machine, Part, Snapshot};

const VERSION: u32 = 1;

/// All that a machine remembers, by name. Any form of the machine can be restored from it, also
/// after its chart has been edited.
///
/// A machine serializes as its `Save`. Go through this type to [remap ids](Self::remap_ids), or to
/// restore a machine that is not compiled.
// This is the stored form, and a binary format has only the order of its fields to go by. States are
// dotted paths. Values are text, which keeps an infinity or a 64-bit id whole in any format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Save {
    version: u32,
    machine: String,
    /// A hash of the chart's names, which tells an edited chart from an impossible save.
    shape: u32,
    /// The leaves. Empty after `stop`.
    active: Vec<String>,
    vars: BTreeMap<String, String>,
    elapsed: BTreeMap<String, i32>,
    /// For each active state, the guard and the count of each of its `for` rows.
    held: BTreeMap<String, Vec<(String, i32)>>,
    /// For each active state, the delay of each of its timers. One that is not waiting is spent.
    timers: BTreeMap<String, Vec<String>>,
    /// For each state with a history, the deepest states that it remembers.
    history: BTreeMap<String, Vec<String>>,
    /// With the ticks left, in the order they will fire.
    waiting: Vec<(i32, Waiting)>,
    enclosed: Vec<Posted>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Waiting {
    /// A state, and the delay of one of its timers.
    Timer(String, String),
    Event(Posted),
}

/// An event's name and payload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Posted(String, Vec<String>);

impl Save {
    /// Replaces each `id` but `none`, wherever it is held: for a world whose entities are numbered
    /// anew when it is loaded.
    pub fn remap_ids(&mut self, mut new: impl FnMut(Id) -> Id) {
        let delayed = self.waiting.iter_mut().filter_map(|(_, waiting)| match waiting {
            Waiting::Event(event) => Some(event),
            Waiting::Timer(..) => None,
        });
        let payloads = delayed.chain(&mut self.enclosed).flat_map(|event| &mut event.1);
        for text in self.vars.values_mut().chain(payloads) {
            if let Some(id) = outline::read_id(text).filter(|&id| id != Id::NONE) {
                *text = outline::show_id(new(id));
            }
        }
    }

    /// Leaves out the variable, the events or the remembered state called `name`, once the chart
    /// has dropped it on purpose. Otherwise restoring refuses to lose it.
    pub fn forget(&mut self, name: &str) {
        self.vars.remove(name);
        self.history.retain(|_, remembered| !remembered.iter().any(|it| is_within(it, name)));
        self.waiting.retain(|(_, waiting)| !matches!(waiting, Waiting::Event(it) if it.0 == name));
        self.enclosed.retain(|event| event.0 != name);
    }

    /// Keeps with the machine an event that the game has yet to send it.
    pub fn enclose<M: Machine>(&mut self, event: M::Event) {
        self.enclosed.push(event.with_parts(|id, payload| take::posted(M::TABLE, id, payload)));
    }

    /// The events that were [enclosed](Self::enclose), in order.
    pub fn enclosed<M: Machine>(&self) -> Result<Vec<M::Event>, SaveError> {
        let lookup = Lookup::new(M::TABLE, self);
        let events = self.enclosed.iter().map(|posted| {
            let (event, payload) = lookup.event(posted)?;
            Ok(M::Event::from_parts(event, &payload).expect("the payload has the event's types"))
        });
        events.collect::<Result<_, _>>().map_err(|cause| SaveError::new(M::TABLE.name, cause))
    }

    pub(crate) fn of<M: Machine>(machine: &M) -> Self {
        Self::take(M::TABLE, &Snapshot::of(machine))
    }

    pub(crate) fn restore<M: Machine>(&self) -> Result<M, SaveError> {
        let snapshot = Fit::new(M::TABLE, self).exact()?;
        let mut machine = M::blank();
        // It has no room for a clock or a history that its chart never reads.
        snapshot.each_part(|part| {
            let is_put = machine.put(part);
            match part {
                Part::Waiting(_, crate::Signal::Event(event), _) if !is_put => {
                    let name = M::TABLE.events[event.index()].name;
                    let cause = alloc::format!("the chart never delays `{name}`");
                    Err(SaveError::new(M::TABLE.name, cause))
                }
                _ => Ok(()),
            }
        })?;
        Ok(machine)
    }
}

/// Whether `path` is that of the state `outer`, or of something in it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A save cannot be matched to the chart, or describes what no machine of it could be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError {
    machine: String,
    cause: String,
}

impl SaveError {
    pub(crate) fn new(machine: &str, cause: String) -> Self {
        Self { machine: machine.into(), cause }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this save does not fit `{}`: {}", self.machine, self.cause)
    }
}

impl core::error::Error for SaveError {}
