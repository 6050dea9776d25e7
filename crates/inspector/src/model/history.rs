use fsm_chart::{RowId, StateId};
use fsm_explain::tasks::{TaskRun, Tasks};
use fsm_record::{Agent, AgentId, ChartId, Entry, Gap, JournalEntry, Recording, Stay, Tick};

/// What one agent has done on one chart, kept so that a long run is not read on every frame.
#[derive(Debug)]
pub struct History {
    agent: AgentId,
    chart: ChartId,
    /// The first tick that it does not have yet.
    next: Tick,
    /// By region, then in order.
    stays: Vec<Stay>,
    /// The same, for the states that only another version of the chart has.
    foreign_stays: Vec<Stay>,
    /// Each chart that the agent ran, in order, and the tick on which each but the first began.
    charts: Vec<ChartId>,
    reloads: Vec<Tick>,
    transitions: Vec<(Tick, RowId)>,
    incidents: Vec<JournalEntry>,
    drops: Vec<Tick>,
    faults: Vec<Tick>,
    gaps: Vec<Gap>,
    tasks: Tasks,
}

impl History {
    pub(super) fn new(agent: AgentId, chart: ChartId) -> Self {
        Self {
            agent,
            chart,
            next: 0,
            stays: Vec::new(),
            foreign_stays: Vec::new(),
            charts: Vec::new(),
            reloads: Vec::new(),
            transitions: Vec::new(),
            incidents: Vec::new(),
            drops: Vec::new(),
            faults: Vec::new(),
            gaps: Vec::new(),
            tasks: Tasks::default(),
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
        let stays = agent.stays(ticks.clone());
        self.note_reloads(&stays);
        for stay in stays.into_iter().filter_map(|it| on_chart(recording, it, chart)) {
            let all = if stay.chart == chart { &mut self.stays } else { &mut self.foreign_stays };
            let key = |stay: &Stay| (stay.region, stay.from);
            match all.binary_search_by_key(&key(&stay), key) {
                Ok(under_way) => all[under_way] = stay,
                Err(place) => all.insert(place, stay),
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
        self.tasks.read(recording, agent, ticks.clone());
        self.next = ticks.end() + 1;
    }

    fn note_reloads(&mut self, stays: &[Stay]) {
        let mut own: Vec<_> = stays.iter().filter(|stay| stay.region == StateId::ROOT).collect();
        own.sort_by_key(|stay| stay.from);
        for stay in own {
            if self.charts.last() != Some(&stay.chart) {
                self.reloads.extend(self.charts.first().map(|_| stay.from));
                self.charts.push(stay.chart);
            }
        }
    }

    /// Has the next update read `tick` and all after it again.
    pub(super) fn forget_from(&mut self, tick: Tick) {
        self.next = self.next.min(tick);
        self.stays.retain(|stay| stay.from < tick);
        self.foreign_stays.retain(|stay| stay.from < tick);
        self.transitions.truncate(self.transitions.partition_point(|it| it.0 < tick));
        self.incidents.truncate(self.incidents.partition_point(|it| it.tick < tick));
        for ticks in [&mut self.drops, &mut self.faults, &mut self.reloads] {
            ticks.truncate(ticks.partition_point(|&it| it < tick));
        }
        self.charts.truncate(self.reloads.len() + 1);
        self.gaps.retain(|gap| gap.from < tick);
        self.tasks.forget_from(tick);
    }

    /// The stays of one region, in order.
    pub fn lane(&self, region: StateId) -> &[Stay] {
        in_region(&self.stays, region)
    }

    /// What that lane lacks: stays in states that only another version of the chart has.
    pub fn foreign_lane(&self, region: StateId) -> &[Stay] {
        in_region(&self.foreign_stays, region)
    }

    /// Its tasks in order. Those that ran together are in different lanes.
    pub fn task_lanes(&self) -> &[Vec<TaskRun>] {
        self.tasks.lanes()
    }

    /// The first tick of each change of chart.
    pub fn reloads(&self) -> &[Tick] {
        &self.reloads
    }

    /// In the order they fired.
    pub fn transitions(&self) -> &[(Tick, RowId)] {
        &self.transitions
    }

    /// The transitions, dropped events and faults, in order.
    pub(crate) fn incidents(&self) -> &[JournalEntry] {
        &self.incidents
    }

    /// The tick of each dropped event.
    pub(crate) fn drops(&self) -> &[Tick] {
        &self.drops
    }

    pub(crate) fn faults(&self) -> &[Tick] {
        &self.faults
    }

    /// The ticks on which the agent is not known.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

/// A transition or a fault by the ids of `chart`, if that has what it tells of. A dropped event
/// of another version is left out, as its payload may have other types.
fn noted_on(
    recording: &Recording,
    mut noted: JournalEntry,
    chart: ChartId,
) -> Option<JournalEntry> {
    if noted.chart != chart {
        let diff = recording.diff(std::mem::replace(&mut noted.chart, chart), chart)?;
        match &mut noted.entry {
            Entry::Transition(row) => *row = diff.row(*row)?,
            Entry::Fault(fault) => {
                (fault.state, fault.row) =
                    (diff.state(fault.state)?, fault.row.and_then(|it| diff.row(it)));
            }
            _ => return None,
        }
    }
    Some(noted)
}

fn in_region(stays: &[Stay], region: StateId) -> &[Stay] {
    let later = &stays[stays.partition_point(|stay| stay.region < region)..];
    &later[..later.partition_point(|stay| stay.region == region)]
}

/// `stay` by the ids of `chart`. If that lacks its state, only its region is changed.
fn on_chart(recording: &Recording, mut stay: Stay, chart: ChartId) -> Option<Stay> {
    if stay.chart != chart {
        let diff = recording.diff(stay.chart, chart)?;
        match diff.state(stay.state) {
            Some(state) => {
                stay.chart = chart;
                stay.region = diff.new.region_of(state);
                stay.state = state;
            }
            None => {
                stay.region = diff.state(stay.region).filter(|&it| diff.new.region_of(it) == it)?;
            }
        }
    }
    Some(stay)
}
