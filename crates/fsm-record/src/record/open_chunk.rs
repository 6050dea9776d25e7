//! Keeps an agent's lanes and values up to date as its machine is heard from.

use std::sync::Arc;

use fsm_core::{StateId, Value, VarId};

use crate::format::chunk::{Key, OpenChunk, OpenSeries};
use crate::format::journal::Journal;
use crate::format::tree::StateTree;
use crate::{Entry, Kind, Tick};

/// Only the end of a tick counts, so a second change in one replaces the first.
#[inline]
fn set<T>(changes: &mut Vec<(Tick, T)>, tick: Tick, value: T) {
    match changes.last_mut() {
        Some(last) if last.0 == tick => last.1 = value,
        _ => changes.push((tick, value)),
    }
}

impl OpenSeries {
    pub fn new(key: Key, kind: Kind) -> Self {
        Self { key, kind, texts: Vec::new(), changes: Vec::new() }
    }

    #[inline(always)]
    pub fn show(&mut self, tick: Tick, bits: u64) {
        set(&mut self.changes, tick, bits);
    }

    pub fn show_text(&mut self, tick: Tick, text: Vec<u8>) {
        let place = self.texts.iter().rposition(|known| *known == text).unwrap_or_else(|| {
            self.texts.push(text);
            self.texts.len() - 1
        });
        self.show(tick, place as u64);
    }

    /// Its last change is always to no bytes, on the tick after the latest that has any.
    pub fn add_for_one_tick(&mut self, tick: Tick, bytes: Vec<u8>) {
        if self.texts.is_empty() {
            self.texts.push(Vec::new());
        }
        match (self.changes.last(), self.texts.last_mut()) {
            (Some(&(erased, _)), Some(so_far)) if erased > tick => so_far.extend(bytes),
            _ => {
                self.show(tick, self.texts.len() as u64);
                self.texts.push(bytes);
                self.show(tick + 1, 0);
            }
        }
    }

    /// Keeps only the last value, as that of the tick `from`.
    pub fn carry_over(&mut self, from: Tick) {
        let mut bits = self.changes.last().map(|change| change.1);
        if let Some(place) = bits.as_mut().filter(|_| self.kind == Kind::Text) {
            self.texts = vec![self.texts.swap_remove(std::mem::take(place) as usize)];
        }
        self.changes = Vec::from_iter(bits.map(|bits| (from, bits)));
    }
}

// An id from another chart is passed over: a recorder must never bring the game down.
impl OpenChunk {
    pub fn new(chart: Arc<StateTree>, from: Tick) -> Self {
        let series = |(var, &ty)| OpenSeries::new(Key::Var(VarId(var)), Kind::Value(ty));
        Self {
            from,
            seen: None,
            lanes: vec![vec![(from, None)]; chart.regions.len()],
            vars: (0..).zip(&chart.var_types).map(series).collect(),
            shown: Vec::new(),
            journal: Journal::default(),
            chart,
        }
    }

    /// Starts the next chunk at `from` with all as it stands, and in as little memory as that takes.
    pub fn carry_over(&mut self, from: Tick) {
        self.from = from;
        for lane in self.lanes.iter_mut().filter(|lane| lane.len() > 1) {
            *lane = lane.split_off(lane.len() - 1);
        }
        self.all_series().for_each(|series| series.carry_over(from));
    }

    /// Takes it up again in a block that starts at `from`.
    pub fn reopen(&mut self, from: Tick) {
        debug_assert_eq!(self.from, from, "blocks follow each other");
        self.all_series().for_each(|series| series.changes.reserve(256));
    }

    /// A log's line belongs to the chunk that tells the end of its tick.
    pub fn see_again(&mut self) {
        if self.seen == Some(self.from) {
            self.journal.add(Entry::Seen);
        }
    }

    fn all_series(&mut self) -> impl Iterator<Item = &mut OpenSeries> {
        self.vars.iter_mut().chain(self.shown.iter_mut().flatten())
    }

    /// Has each lane begin anew at the start of the chunk.
    pub fn forget_states(&mut self) {
        self.lanes.fill(vec![(self.from, None)]);
    }

    #[inline(always)]
    pub fn note(&mut self, entry: Entry, tick: Tick) {
        match &entry {
            Entry::Write(var, value) => self.set_var(*var, tick, *value),
            Entry::Seen => self.seen = Some(tick),
            Entry::Snapshot(snapshot) => {
                self.set_states(&snapshot.active, tick);
                snapshot.vars.iter().for_each(|&(var, value)| self.set_var(var, tick, value));
            }
            _ => {}
        }
        self.journal.add(entry);
    }

    #[inline(always)]
    pub fn set_var(&mut self, var: VarId, tick: Tick, value: Value) {
        if let Some(series) = self.vars.get_mut(var.index()) {
            set(&mut series.changes, tick, value.to_bits());
        }
    }

    pub fn enter(&mut self, state: StateId, tick: Tick) {
        if self.chart.has(state) {
            set(&mut self.lanes[self.chart.lane_of(state)], tick, Some(state));
        }
    }

    pub fn exit(&mut self, state: StateId, tick: Tick) {
        if self.chart.has(state) && !self.has_ended() {
            let parent = self.chart.parent_in_lane(state);
            set(&mut self.lanes[self.chart.lane_of(state)], tick, parent);
        }
    }

    /// Makes `states` and all above them the active ones. A lane that is right already goes on.
    pub fn set_states(&mut self, states: &[StateId], tick: Tick) {
        for (lane, state) in self.chart.deepest_by_lane(states).into_iter().enumerate() {
            if self.deepest(lane) != state {
                set(&mut self.lanes[lane], tick, state);
            }
        }
    }

    /// An ended machine keeps showing its final state.
    pub fn has_ended(&self) -> bool {
        self.deepest(0).is_some_and(|deepest| self.chart.ends_machine(deepest))
    }

    #[inline]
    pub fn deepest(&self, lane: usize) -> Option<StateId> {
        self.lanes.get(lane)?.last()?.1
    }
}
