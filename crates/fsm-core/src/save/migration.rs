//! The one migration of a machine to an edited chart. It keeps what fits, and lists what does not.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fsm_types::Diff;
use fsm_types::outline::Outline;

use super::states::States;
use super::{Loss, Save, SavedEvent, Schema, Work};
use crate::{Deferred, EventId, Snapshot, StateId, Value};

/// A machine, carried over to an edited chart.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Migration {
    /// One that a machine of the new chart can resume from. It defers what entering states takes.
    pub snapshot: Snapshot,
    /// What has no place in the new chart.
    pub losses: Vec<Loss>,
    /// The states of the old chart that the machine leaves, in written order.
    pub left: Vec<StateId>,
    /// The states of the new chart that it enters, in written order.
    pub entered: Vec<StateId>,
}

impl Migration {
    /// `diff` is from `old`, which has every name in `save`, to `new`.
    pub(crate) fn new(save: &Save, old: &impl Outline, new: &impl Schema, diff: &Diff) -> Self {
        let mut migrator = Migrator::new(save, old, new, diff);
        migrator.states();
        migrator.vars();
        migrator.histories();
        migrator.counters();
        migrator.unset_vars();
        let mut migration = migrator.out;
        migration.defer([]);
        migration
    }

    /// Adds to what is deferred, which stays sorted.
    pub(crate) fn defer(&mut self, work: impl IntoIterator<Item = Deferred>) {
        self.snapshot.deferred.extend(work);
        self.snapshot.deferred.sort_unstable();
        self.snapshot.deferred.dedup();
    }
}

pub(super) fn enclosed(
    save: &Save,
    old: &impl Outline,
    new: &impl Schema,
    diff: &Diff,
) -> (Vec<(EventId, Vec<Value>)>, Vec<Loss>) {
    let mut migrator = Migrator::new(save, old, new, diff);
    let events = save.enclosed.iter().filter_map(|posted| migrator.event(posted));
    (events.collect(), migrator.out.losses)
}

pub(super) struct Migrator<'a, O, N> {
    pub save: &'a Save,
    pub old: &'a O,
    pub new: &'a N,
    pub diff: &'a Diff,
    /// If not, a name means what it means now whatever `#[was]` says, and nothing may be missing.
    pub is_edited: bool,
    /// By the ids of the old chart.
    pub was_active: States,
    pub active: States,
    /// What each state that the machine stays in has become.
    pub stays: BTreeMap<StateId, StateId>,
    /// Whether it has ended, or been stopped, and remains so.
    pub is_over: bool,
    pub out: Migration,
}

impl<'a, O: Outline, N: Schema> Migrator<'a, O, N> {
    fn new(save: &'a Save, old: &'a O, new: &'a N, diff: &'a Diff) -> Self {
        Self {
            save,
            old,
            new,
            diff,
            is_edited: save.shape != new.shape(),
            was_active: States::new(),
            active: States::new(),
            stays: BTreeMap::new(),
            is_over: false,
            out: Migration::default(),
        }
    }

    pub fn lose(&mut self, loss: Loss) {
        if !self.out.losses.contains(&loss) {
            self.out.losses.push(loss);
        }
    }

    /// The value, or else its loss is noted.
    pub fn keep<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|cause| self.lose(Loss::mismatch(cause))).ok()
    }

    pub fn defer(&mut self, work: Deferred) {
        self.out.snapshot.deferred.push(work);
    }

    pub fn is_deferred(&self, work: Work, path: &str) -> bool {
        self.save.deferred.iter().any(|it| (it.0, it.1.as_str()) == (work, path))
    }

    /// Notes that what was at `path` is taken to be `found`, though it could be `rival`.
    pub fn doubt(&mut self, kind: &str, path: &str, found: &str, rival: Option<&str>) {
        if let Some(rival) = rival.filter(|_| self.is_edited) {
            let cause = format!("by `#[was]`, the {kind} `{path}` could be `{found}` or `{rival}`");
            self.lose(Loss::mismatch(cause));
        }
    }

    pub fn event(&mut self, SavedEvent(name, texts): &SavedEvent) -> Option<(EventId, Vec<Value>)> {
        let new = self.new;
        let old = self.old.events().position(|names| names.now == name).map(EventId::at);
        let Some((old, event)) = old.zip(old.and_then(|old| self.diff.event(old))) else {
            self.lose(Loss::removed(missing("event", name)));
            return None;
        };
        let (found, types) = new.event(event);
        self.doubt("event", name, found, self.diff.rival_event(old).map(|it| new.event(it).0));
        let saved = texts.len();
        let needed = types.len();
        let payload = match saved == needed {
            true => types
                .into_iter()
                .zip(texts)
                .map(|(ty, text)| new.parse_value(ty, text, name))
                .collect(),
            false => Err(format!("`{name}` has a payload of {saved}, and needs one of {needed}")),
        };
        Some((event, self.keep(payload)?))
    }
}

pub(super) fn missing(kind: &str, path: &str) -> String {
    format!("there is no {kind} `{path}`, and none is marked `#[was({path})]`")
}
