//! How long a stay in each state usually is.

use std::collections::{BTreeMap, HashMap};

use fsm_chart::{StateId, StateKind};
use fsm_record::{AgentId, ChartId, Recording, Stay, Tick};

use crate::{Cancelled, Progress};

/// How many stays have each length, to its first few bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Histogram(BTreeMap<Tick, u64>);

impl Histogram {
    pub fn add(&mut self, length: Tick) {
        let coarse = length.max(1).ilog2().saturating_sub(6);
        *self.0.entry(length >> coarse << coarse).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The length that `rank` stays come before, from the shortest up.
    pub fn ranked(&self, rank: u64) -> Option<Tick> {
        let mut below = 0;
        let found = self.0.iter().find(|&(_, count)| {
            below += count;
            below > rank
        });
        found.map(|(&length, _)| length)
    }
}

/// The median length of a stay in each state that is not final, over all agents.
#[derive(Clone, Debug, Default)]
pub struct UsualStays(HashMap<(ChartId, StateId), Tick>);

impl UsualStays {
    /// Reads all of `recording`. A stay that has not ended counts as far as it has come.
    pub fn of(recording: &Recording, progress: Progress) -> Result<Self, Cancelled> {
        let mut lengths = HashMap::<(ChartId, StateId), Histogram>::new();
        let mut add =
            |stay: Stay| lengths.entry((stay.chart, stay.state)).or_default().add(stay.length());
        let mut open = HashMap::<AgentId, Vec<Stay>>::new();
        let (first, last) = recording.ticks().into_inner();
        for segment in recording.segments() {
            progress((segment.ticks().start - first) as f32 / (last - first + 1) as f32)
                .continue_value()
                .ok_or(Cancelled)?;
            let chart = segment.chart();
            let mut stays = Vec::from_iter(
                segment.stays().filter(|it| chart[it.state].kind != StateKind::Final),
            );
            for earlier in open.remove(&segment.agent()).unwrap_or_default() {
                let goes_on = |it: &Stay| {
                    (it.chart, it.state, it.from) == (earlier.chart, earlier.state, earlier.from)
                };
                if !stays.iter().any(goes_on) {
                    add(earlier);
                }
            }
            let end = segment.ticks().end;
            let lives_on =
                recording.agent(segment.agent()).is_some_and(|it| *it.life().end() >= end);
            stays.extract_if(.., |it| it.until < end || !lives_on).for_each(&mut add);
            if lives_on {
                open.insert(segment.agent(), stays);
            }
        }
        open.into_values().flatten().for_each(add);
        let medians = lengths
            .into_iter()
            .filter_map(|(state, all)| Some((state, all.ranked((all.count() - 1) / 2)?)));
        Ok(Self(medians.collect()))
    }

    /// How many times as long as is usual `stay` has lasted.
    pub fn ratio(&self, stay: Stay) -> Option<f64> {
        self.0
            .get(&(stay.chart, stay.state))
            .map(|&usual| stay.length() as f64 / usual.max(1) as f64)
    }
}
