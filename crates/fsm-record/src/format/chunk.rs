//! One agent on one chart over some ticks of one block. It can be read with no other.

use std::sync::Arc;

use fsm_core::{StateId, VarId};

use super::bytes::Encode;
use super::journal::Journal;
use super::series;
use super::tree::StateTree;
use crate::{Kind, Tick};

pub const HAS_INCIDENTS: u64 = 1;
pub const IS_LOG: u64 = 2;

/// Which value a series follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Var(VarId),
    /// By the number that its name was defined with.
    Shown(u32),
}

/// A value while it is being recorded.
#[derive(Clone, Debug)]
pub struct OpenSeries {
    pub key: Key,
    pub kind: Kind,
    /// The bits of a text are its place here.
    pub texts: Vec<Vec<u8>>,
    pub changes: Vec<(Tick, u64)>,
}

/// The deepest active state of a region, from each tick on. The first may lie before the chunk.
pub type OpenLane = Vec<(Tick, Option<StateId>)>;

/// A chunk while it is being recorded.
#[derive(Clone, Debug)]
pub struct OpenChunk {
    pub chart: Arc<StateTree>,
    pub from: Tick,
    /// The last tick on which its states were given outright, if it has no machine.
    pub seen: Option<Tick>,
    pub lanes: Vec<OpenLane>,
    pub vars: Vec<OpenSeries>,
    pub shown: Vec<Option<OpenSeries>>,
    pub journal: Journal,
}

impl OpenChunk {
    /// Writes it as far as `until`, and takes its journal.
    pub fn write(&mut self, out: &mut Vec<u8>, agent: (u32, &str), origin: Tick, until: Tick) {
        let journal = std::mem::take(&mut self.journal);
        let flags = (HAS_INCIDENTS * u64::from(journal.has_incidents))
            | (IS_LOG * u64::from(self.seen.is_some()));
        let mut body = Vec::with_capacity(2048);
        for number in [self.chart.id.0.into(), self.from - origin, until - self.from, flags] {
            body.number(number);
        }
        body.section(agent.1.as_bytes());
        body.section(&self.lane_bytes(until));
        body.section(&self.value_bytes(until));
        body.section(&journal.finish());
        out.number(agent.0.into());
        out.section(&body);
    }

    fn lane_bytes(&self, until: Tick) -> Vec<u8> {
        let mut all = Vec::new();
        let mut one = Vec::new();
        for lane in &self.lanes {
            let mut previous = self.from;
            one.clear();
            for &(tick, state) in lane.iter().take_while(|change| change.0 < until) {
                one.number(tick.abs_diff(previous));
                one.optional(state.map(|state| state.0.into()));
                previous = tick;
            }
            all.section(&one);
        }
        all
    }

    fn value_bytes(&self, until: Tick) -> Vec<u8> {
        let mut all = Vec::with_capacity(2048);
        let mut one = Vec::with_capacity(512);
        for OpenSeries { key, kind, texts, changes } in
            self.vars.iter().chain(self.shown.iter().flatten())
        {
            all.number(match *key {
                Key::Var(var) => 2 * u64::from(var.0),
                Key::Shown(name) => 2 * u64::from(name) + 1,
            });
            all.kind(*kind);
            one.clear();
            if *kind == Kind::Text {
                let mut table = Vec::new();
                texts.iter().for_each(|text| table.section(text));
                one.section(&table);
            }
            let count = changes.partition_point(|change| change.0 < until);
            series::write(&mut one, self.from, &changes[..count]);
            all.section(&one);
        }
        all
    }
}
