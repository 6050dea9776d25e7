use fsm_chart::{RowId, StateId};
use fsm_record::{Agent, AgentId, ChartId, Entry, Gap, Noted, Recording, Stay, Tick};

use super::versions::Versions;

/// What one agent has done on one chart, kept so that a long run is not read on every frame.
#[derive(Debug)]
pub struct History {
    agent: AgentId,
    chart: ChartId,
    /// The first tick that it does not have yet.
    next: Tick,
    /// By region, then in order.
    stays: Vec<Stay>,
    transitions: Vec<(Tick, RowId)>,
    incidents: Vec<Noted>,
    drops: Vec<Tick>,
    faults: Vec<Tick>,
    gaps: Vec<Gap>,
}

impl History {
    pub(super) fn new(agent: AgentId, chart: ChartId) -> Self {
        Self {
            agent,
            chart,
            next: 0,
            stays: Vec::new(),
            transitions: Vec::new(),
            incidents: Vec::new(),
            drops: Vec::new(),
            faults: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Reads what is new up to `now`, or starts over for another agent or chart.
    pub(super) fn update(
        &mut self,
        recording: &Recording,
        agent: Agent,
        chart: ChartId,
        now: Tick,
    ) {
        if (self.agent, self.chart) != (agent.id(), chart) {
            *self = Self::new(agent.id(), chart);
        }
        let ticks = self.next..=now.min(*agent.life().end());
        if ticks.is_empty() {
            return;
        }
        for stay in
            agent.stays(ticks.clone()).into_iter().filter_map(|it| on_chart(recording, it, chart))
        {
            let key = |stay: &Stay| (stay.region, stay.from);
            match self.stays.binary_search_by_key(&key(&stay), key) {
                Ok(under_way) => self.stays[under_way] = stay,
                Err(place) => self.stays.insert(place, stay),
            }
        }
        for noted in agent.incidents(ticks.clone()).filter_map(|it| noted_on(recording, it, chart))
        {
            match noted.entry {
                Entry::Transition(row) => self.transitions.push((noted.tick, row)),
                Entry::Dropped(..) => self.drops.push(noted.tick),
                Entry::Fault(_) => self.faults.push(noted.tick),
                _ => continue,
            }
            self.incidents.push(noted);
        }
        self.gaps.extend(agent.gaps(ticks.clone()));
        self.next = ticks.end() + 1;
    }

    /// Has the next update read `tick` and all after it again.
    pub(super) fn forget_from(&mut self, tick: Tick) {
        self.next = self.next.min(tick);
        self.stays.retain(|stay| stay.from < tick);
        self.transitions.truncate(self.transitions.partition_point(|it| it.0 < tick));
        self.incidents.truncate(self.incidents.partition_point(|it| it.tick < tick));
        for ticks in [&mut self.drops, &mut self.faults] {
            ticks.truncate(ticks.partition_point(|&it| it < tick));
        }
        self.gaps.retain(|gap| gap.from < tick);
    }

    /// The stays of one region, in order.
    pub fn lane(&self, region: StateId) -> &[Stay] {
        let later = &self.stays[self.stays.partition_point(|stay| stay.region < region)..];
        &later[..later.partition_point(|stay| stay.region == region)]
    }

    /// In the order they fired.
    pub fn transitions(&self) -> &[(Tick, RowId)] {
        &self.transitions
    }

    /// The transitions, dropped events and faults, in order.
    pub fn incidents(&self) -> &[Noted] {
        &self.incidents
    }

    /// The tick of each dropped event.
    pub fn drops(&self) -> &[Tick] {
        &self.drops
    }

    /// The tick of each fault.
    pub fn faults(&self) -> &[Tick] {
        &self.faults
    }

    /// The ticks on which the agent is not known.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

/// `noted` by the ids of `chart`, if that has what it tells of.
fn noted_on(recording: &Recording, mut noted: Noted, chart: ChartId) -> Option<Noted> {
    if noted.chart != chart {
        let versions = Versions::of(recording.chart(noted.chart)?, recording.chart(chart)?)?;
        (noted.chart, noted.entry) = (chart, versions.entry(&noted.entry)?);
    }
    Some(noted)
}

/// `stay` by the ids of `chart`. A stay under another version of the machine goes by its paths.
fn on_chart(recording: &Recording, mut stay: Stay, chart: ChartId) -> Option<Stay> {
    if stay.chart != chart {
        let (old, new) = (recording.chart(stay.chart)?, recording.chart(chart)?);
        let state = Versions::of(old, new)?.state(stay.state)?;
        let region =
            Some(new.region_of(state)).filter(|&it| new.path(it) == old.path(stay.region))?;
        (stay.chart, stay.region, stay.state) = (chart, region, state);
    }
    Some(stay)
}
