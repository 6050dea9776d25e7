//! Joins an agent's stays across segments, and hands each to the checks as it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, ChartId, Entry, Segment, Stay, Tick};

use super::Statistics;
use super::cases::Cases;
use super::clock::Clock;
use super::flicker::{EndedStay, Flicker};
use super::overstay::{Visit, meant_length};
use super::parents::Parents;

pub struct Lanes {
    agent: AgentId,
    id: ChartId,
    chart: Arc<Chart>,
    by_region: BTreeMap<StateId, Lane>,
}

struct Lane {
    /// The stay that the last segment cut off.
    open: Option<Stay>,
    /// The tick of the last change of state, and the machine's count of ticks then.
    changed: Option<(Tick, u64)>,
    flicker: Flicker,
    parents: Parents,
    visited: BTreeSet<StateId>,
}

impl Lanes {
    pub fn new(segment: &Segment) -> Self {
        let agent = segment.agent();
        let id = segment.chart_id();
        let chart = segment.chart().clone();
        Self { agent, id, chart, by_region: BTreeMap::new() }
    }

    fn lane(&mut self, region: StateId) -> &mut Lane {
        self.by_region.entry(region).or_insert_with(|| Lane {
            open: None,
            changed: None,
            flicker: Flicker::new(self.agent, self.id),
            parents: Parents::default(),
            visited: BTreeSet::new(),
        })
    }

    pub fn read(&mut self, segment: &Segment, clock: &Clock, statistics: &mut Statistics) {
        let agent = self.agent;
        let chart = segment.chart();
        if clock.has_substeps {
            self.read_substeps(segment, clock, &mut statistics.notes);
        }
        for stay in segment.stays() {
            let lane = self.lane(stay.region);
            if let Some(open) = lane.open.replace(stay).filter(|open| open.from != stay.from) {
                lane.add(agent, chart, open, clock, statistics);
            }
            if !clock.has_substeps && lane.changed.is_none_or(|(tick, _)| tick < stay.from) {
                lane.changed = Some((stay.from, clock.before(stay.from + 1)));
            }
        }
        for lane in self.by_region.values_mut() {
            if let Some(left) = lane.open.take_if(|open| open.until < segment.ticks().end) {
                lane.add(agent, chart, left, clock, statistics);
            }
        }
    }

    /// Stays tell only how each tick of the recording ends. Within one, the transitions tell.
    fn read_substeps(&mut self, segment: &Segment, clock: &Clock, notes: &mut Cases) {
        let chart = segment.chart();
        for (run, entries) in segment.journal() {
            let entries = Vec::from_iter(
                entries.filter(|it| it.ticks() > 0 || matches!(it, Entry::Transition(_))),
            );
            for tick in run {
                let mut now = clock.before(tick);
                for entry in &entries {
                    let &Entry::Transition(row) = entry else {
                        now += u64::from(entry.ticks());
                        continue;
                    };
                    let state = chart[row].source;
                    let lane = self.lane(chart.region_of(state));
                    let began = lane.changed.replace((tick, now));
                    if let Some((from, then)) = began.filter(|&(_, then)| then < now) {
                        lane.flicker.add(
                            chart,
                            EndedStay { state, from, until: tick, length: now - then },
                            notes,
                        );
                    }
                }
            }
        }
    }

    pub fn finish(self, clock: &Clock, statistics: &mut Statistics) {
        for mut lane in self.by_region.into_values() {
            lane.flicker.finish(&self.chart, &mut statistics.notes);
            if let Some(open) = lane.open {
                let meant = meant_length(&self.chart, open, clock.ratio);
                lane.parents.add(
                    self.agent,
                    &self.chart,
                    (open, meant),
                    None,
                    &mut statistics.lengths,
                );
                if self.chart[open.state].kind.is_leaf() {
                    let is_return = lane.visited.contains(&open.state);
                    statistics.lengths.add(Visit {
                        is_open: true,
                        is_return,
                        ..Visit::new(self.agent, open, false)
                    });
                }
            }
            lane.parents.finish(lane.open.is_none(), &mut statistics.lengths);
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
        statistics: &mut Statistics,
    ) {
        let Stay { state, from, until, .. } = stay;
        // Flicker must not teach what is usual.
        let hasty_since = if clock.has_substeps {
            self.flicker.since(state)
        } else {
            // A log, or a machine that only takes events, has no time but the recording's.
            let ticked = self.changed.map(|(_, then)| clock.before(until + 1).saturating_sub(then));
            let length = ticked.filter(|&ticks| ticks > 0).unwrap_or(stay.length());
            self.flicker.add(chart, EndedStay { state, from, until, length }, &mut statistics.notes)
        };
        let excused = clock.long_step(until).min(stay.length());
        let meant = meant_length(chart, stay, clock.ratio).max(excused);
        self.parents.add(agent, chart, (stay, meant), hasty_since, &mut statistics.lengths);
        if chart[state].kind.is_leaf() {
            let is_example = hasty_since.is_none() && excused <= stay.length() / 2;
            let is_return = !self.visited.insert(state);
            statistics.lengths.add(Visit {
                excused,
                is_return,
                ..Visit::new(agent, stay, is_example)
            });
        }
    }
}
