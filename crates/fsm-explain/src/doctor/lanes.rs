//! Joins an agent's stays across passages, and hands each to the checks as it ends.

use std::collections::BTreeMap;
use std::sync::Arc;

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, ChartId, Entry, Passage, Stay, Tick};

use super::Gathered;
use super::clock::Clock;
use super::flicker::{Ended, Flicker};
use super::notes::Notes;
use super::overstay::{Visit, meant_length};
use super::parents::Parents;

pub struct Lanes {
    agent: AgentId,
    id: ChartId,
    chart: Arc<Chart>,
    by_region: BTreeMap<StateId, Lane>,
}

struct Lane {
    /// The stay that the last passage cut off.
    open: Option<Stay>,
    /// The tick of the last change of state, and the machine's count of ticks then.
    changed: Option<(Tick, u64)>,
    flicker: Flicker,
    parents: Parents,
}

impl Lanes {
    pub fn new(passage: &Passage) -> Self {
        let (agent, id, chart) = (passage.agent(), passage.chart_id(), passage.chart().clone());
        Self { agent, id, chart, by_region: BTreeMap::new() }
    }

    fn lane(&mut self, region: StateId) -> &mut Lane {
        self.by_region.entry(region).or_insert_with(|| Lane {
            open: None,
            changed: None,
            flicker: Flicker::new(self.agent, self.id),
            parents: Parents::default(),
        })
    }

    pub fn read(&mut self, passage: &Passage, clock: &Clock, gathered: &mut Gathered) {
        let (agent, chart) = (self.agent, passage.chart());
        if clock.has_substeps {
            self.read_substeps(passage, clock, &mut gathered.notes);
        }
        for stay in passage.stays() {
            let lane = self.lane(stay.region);
            if let Some(open) = lane.open.replace(stay).filter(|open| open.from != stay.from) {
                lane.add(agent, chart, open, clock, gathered);
            }
            if !clock.has_substeps && lane.changed.is_none_or(|(tick, _)| tick < stay.from) {
                lane.changed = Some((stay.from, clock.before(stay.from + 1)));
            }
        }
        for lane in self.by_region.values_mut() {
            if let Some(left) = lane.open.take_if(|open| open.until < passage.ticks().end) {
                lane.add(agent, chart, left, clock, gathered);
            }
        }
    }

    /// Stays tell only how each tick of the recording ends. Within one, the transitions tell.
    fn read_substeps(&mut self, passage: &Passage, clock: &Clock, notes: &mut Notes) {
        let chart = passage.chart();
        for (run, entries) in passage.journal() {
            let entries = Vec::from_iter(
                entries.filter(|it| matches!(it, Entry::Tick | Entry::Transition(_))),
            );
            for tick in run {
                let mut now = clock.before(tick);
                for entry in &entries {
                    let &Entry::Transition(row) = entry else {
                        now += 1;
                        continue;
                    };
                    let state = chart[row].source;
                    let lane = self.lane(chart.region_of(state));
                    let began = lane.changed.replace((tick, now));
                    if let Some((from, then)) = began.filter(|&(_, then)| then < now) {
                        lane.flicker.add(
                            chart,
                            Ended { state, from, until: tick, length: now - then },
                            notes,
                        );
                    }
                }
            }
        }
    }

    pub fn finish(self, clock: &Clock, gathered: &mut Gathered) {
        for mut lane in self.by_region.into_values() {
            lane.flicker.finish(&self.chart, &mut gathered.notes);
            if let Some(open) = lane.open {
                let meant = meant_length(&self.chart, open, clock.ratio);
                lane.parents.add(
                    self.agent,
                    &self.chart,
                    (open, meant),
                    None,
                    &mut gathered.lengths,
                );
                if self.chart[open.state].kind.is_leaf() {
                    gathered.lengths.add(Visit::new(self.agent, open, false));
                }
            }
            lane.parents.finish(lane.open.is_none(), &mut gathered.lengths);
        }
    }
}

impl Lane {
    fn add(
        &mut self,
        agent: AgentId,
        chart: &Chart,
        stay: Stay,
        clock: &Clock,
        gathered: &mut Gathered,
    ) {
        let Stay { state, from, until, .. } = stay;
        // Flicker must not teach what is usual.
        let hasty_since = if clock.has_substeps {
            self.flicker.since(state)
        } else {
            // A log, or a machine that only takes events, has no time but the recording's.
            let ticked = self.changed.map(|(_, then)| clock.before(until + 1).saturating_sub(then));
            let length = ticked.filter(|&ticks| ticks > 0).unwrap_or(stay.length());
            self.flicker.add(chart, Ended { state, from, until, length }, &mut gathered.notes)
        };
        let meant = meant_length(chart, stay, clock.ratio);
        self.parents.add(agent, chart, (stay, meant), hasty_since, &mut gathered.lengths);
        if chart[state].kind.is_leaf() {
            gathered.lengths.add(Visit::new(agent, stay, hasty_since.is_none()));
        }
    }
}
