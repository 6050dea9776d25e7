//! A running machine by name, so that it outlives edits to its chart, and its migration to the edited
//! one. Hot reload and replay go through this too.

mod counters;
mod loss;
mod migration;
mod outline;
mod schema;
#[cfg(feature = "serde")]
mod serialization;
mod states;
mod take;
mod vars;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fsm_types::Diff;
pub use loss::{Loss, LossKind, SaveError};
pub use migration::Migration;
use outline::SavedOutline;
pub(crate) use schema::Schema;

use crate::{
    ChartEvent, Deferred, Id, Machine, Part, Signal, Snapshot, StateId, Status, Table, VarKind,
};

const VERSION: u32 = 2;

/// All that a machine remembers, by name. Any form of the machine can be restored from it, also
/// after its chart has been edited.
///
/// A machine serializes as its `Save`. Go through this type to [remap ids](Self::remap_ids), or to
/// restore a machine that is not compiled.
// This is the stored form, and a binary format has only the order of its fields to go by. States are
// dotted paths. Values are text, which keeps an infinity or a 64-bit id whole in any format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    version: u32,
    machine: String,
    /// A hash of the chart's names, which tells an edited chart from an impossible save.
    shape: u32,
    /// The leaves. Empty before the start and after `stop`.
    active: Vec<String>,
    vars: BTreeMap<String, String>,
    elapsed: BTreeMap<String, i32>,
    /// For each active state, the guard and the count of each of its `for` transitions.
    held: BTreeMap<String, Vec<(String, i32)>>,
    /// For each active state, the delay of each of its timers. One that is not waiting is spent.
    timers: BTreeMap<String, Vec<String>>,
    /// For each state with a history, the deepest states that it remembers.
    history: BTreeMap<String, Vec<String>>,
    /// With the ticks left, in the order they will fire.
    waiting: Vec<(i32, Waiting)>,
    enclosed: Vec<SavedEvent>,
    /// The active states that are final. This and what follows are not in version 1.
    finals: Vec<String>,
    /// The chart's other states that have or had the name of one above. With them, a state that has
    /// moved is told from one that was deleted.
    namesakes: Vec<String>,
    /// A timer that is still to be armed is left out of `timers` instead.
    deferred: Vec<(Work, String)>,
}

/// What is [`Deferred`] for the state or variable at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Work {
    Exit,
    Enter,
    Initial,
    Var,
    /// So many ticks are owed to the machine, whose path is empty.
    Ticks(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Waiting {
    /// A state, and the delay of one of its timers.
    Timer(String, String),
    Event(SavedEvent),
}

/// An event's name and payload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedEvent(String, Vec<String>);

impl Save {
    /// That of a compiled machine.
    pub fn of<M: Machine>(machine: &M) -> Self {
        Self::take(M::TABLE, &Snapshot::of(machine))
    }

    /// The name of the machine that made it.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// The name of the one of `tables` that made it, now or by `#[was]`. They are those of `family`.
    #[doc(hidden)]
    pub fn machine_among(
        &self,
        family: &str,
        tables: &[&Table],
    ) -> Result<&'static str, SaveError> {
        let renamed = || tables.iter().find(|table| table.states[0].was.contains(&self.machine()));
        match tables.iter().find(|table| table.name == self.machine).or_else(renamed) {
            Some(table) => Ok(table.name),
            None => SaveError::if_lossy(family, ("", [self.of_another_machine()].into())),
        }
    }

    fn of_another_machine(&self) -> Loss {
        Loss::mismatch(format!("it is of the machine `{}`", self.machine))
    }

    /// Replaces each `id` but `none`, wherever it is held: for a world whose entities are numbered
    /// anew when it is loaded.
    pub fn remap_ids(&mut self, mut new: impl FnMut(Id) -> Id) {
        let delayed = self.waiting.iter_mut().filter_map(|(_, waiting)| match waiting {
            Waiting::Event(event) => Some(event),
            Waiting::Timer(..) => None,
        });
        let payloads = delayed.chain(&mut self.enclosed).flat_map(|event| &mut event.1);
        for text in self.vars.values_mut().chain(payloads) {
            if let Some(id) = schema::read_id(text).filter(|&id| id != Id::NONE) {
                *text = schema::show_id(new(id));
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

    /// Keeps with the machine some ticks that the game has yet to give it, as between two long steps.
    pub fn enclose_ticks(&mut self, ticks: u32) {
        self.deferred.extend((ticks > 0).then(|| (Work::Ticks(ticks), String::new())));
    }

    /// All the ticks that were [enclosed](Self::enclose_ticks).
    pub fn enclosed_ticks(&self) -> u32 {
        let ticks = self
            .deferred
            .iter()
            .map(|(work, _)| if let Work::Ticks(ticks) = work { *ticks } else { 0 });
        ticks.fold(0, u32::saturating_add)
    }

    /// The events that were [enclosed](Self::enclose), in order.
    pub fn enclosed<M: Machine>(&self) -> Result<Vec<M::Event>, SaveError> {
        SaveError::if_lossy(M::TABLE.name, self.enclosed_lossy::<M>())
    }

    /// Those of the [enclosed](Self::enclose) events that the chart still has, and what did not fit.
    pub fn enclosed_lossy<M: Machine>(&self) -> (Vec<M::Event>, Vec<Loss>) {
        let outline = SavedOutline::new(self);
        let diff = Diff::new(&outline, M::TABLE);
        let (events, losses) = migration::enclosed(self, &outline, M::TABLE, &diff);
        let events = events.iter().filter_map(|(id, payload)| M::Event::from_parts(*id, payload));
        (events.collect(), losses)
    }

    /// That of a machine which has yet to start: with `vars`, or else with the start values of the chart
    /// that it is restored to.
    pub fn unstarted<M: Machine>(vars: Option<&M::Vars>) -> Self {
        let mut snapshot = vars.map_or_else(Snapshot::default, |vars| Snapshot::of(vars));
        snapshot.deferred.push(Deferred::Enter(StateId::ROOT));
        Self::take(M::TABLE, &snapshot)
    }

    /// Whether the machine had started. If not, a restored one enters its initial states at its first call.
    pub fn is_started(&self) -> bool {
        !self.active.is_empty() || !self.deferred.contains(&(Work::Enter, String::new()))
    }

    pub(crate) fn migrate(&self, chart: &impl Schema) -> Migration {
        let outline = SavedOutline::new(self);
        let diff = Diff::new(&outline, chart);
        let mut migration = Migration::new(self, &outline, chart, &diff);
        let Self { version, machine, .. } = self;
        if !chart.names(StateId::ROOT).include(machine) {
            migration.losses.insert(0, self.of_another_machine());
        }
        let mut refuse = |cause| migration.losses.insert(0, Loss::mismatch(cause));
        if !(1..=VERSION).contains(version) {
            refuse(format!(
                "it has format version {version}, and this release reads up to {VERSION}"
            ));
        }
        // The old chart is not at hand, so the states that are left run the new one's blocks.
        let left = migration.left.iter().filter_map(|&state| diff.state(state));
        let mut work = Vec::from_iter(left.map(Deferred::Exit));
        // The game that loads a save knows nothing of the tasks that were running.
        let Snapshot { vars, active, deferred, .. } = &migration.snapshot;
        if active.last().is_some_and(|&last| !chart.ends_machine(last) || !deferred.is_empty()) {
            let running = vars.iter().filter(|&&(var, value)| {
                chart.var_kind(var) == VarKind::TaskStatus
                    && value.to_bits() == Status::Running as u64
            });
            work.extend(
                running
                    .map(|&(var, _)| chart.var(var).1)
                    .filter(|it| active.contains(it))
                    .map(Deferred::Task),
            );
        }
        migration.defer(work);
        migration
    }

    pub(crate) fn restore<M: Machine>(&self) -> (M, Vec<Loss>) {
        let Migration { snapshot, mut losses, .. } = self.migrate(M::TABLE);
        let mut machine = M::blank();
        // It has no room for a clock or a history that its chart never reads.
        snapshot.each_part(|part| {
            if !machine.put(part)
                && let Part::Waiting(_, Signal::Event(event), _) = part
            {
                let name = M::TABLE.events[event.index()].name;
                losses.push(Loss::removed(format!("the chart never delays `{name}`")));
            }
        });
        (machine, losses)
    }
}

/// The path of a variable's state, and its name.
fn split_var_path(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

/// Whether `path` is that of the state `outer`, or of something in it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
