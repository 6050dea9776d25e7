use std::ops::Range;

use fsm_chart::{RowId, StateId};
use fsm_explain::tasks::{TaskRun, Tasks};
use fsm_record::{Agent, AgentId, ChartId, Entry, Gap, Recording, Segment, Stay, Tick};

use super::activity::{self, Activity};
use super::columns::ColumnSummaries;
use super::series::SeriesCache;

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
    activity: Activity,
    columns: ColumnSummaries,
    /// Who sent it each event that came from an agent.
    messages: Vec<(Tick, AgentId)>,
    drops: Vec<Tick>,
    faults: Vec<Tick>,
    gaps: Vec<Gap>,
    tasks: Tasks,
    series: SeriesCache,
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
            activity: Activity::default(),
            columns: ColumnSummaries::default(),
            messages: Vec::new(),
            drops: Vec::new(),
            faults: Vec::new(),
            gaps: Vec::new(),
            tasks: Tasks::default(),
            series: SeriesCache::default(),
        }
    }

    pub fn series(&self) -> &SeriesCache {
        &self.series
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
        for segment in agent.segments(ticks.clone()) {
            let ticks = *ticks.start()..ticks.end() + 1;
            self.columns.read(&segment, &ticks);
            self.read_journal(recording, &segment, &ticks);
        }
        self.gaps.extend(agent.gaps(ticks.clone()));
        self.tasks.read(recording, agent, ticks.clone());
        self.next = ticks.end() + 1;
    }

    fn read_journal(&mut self, recording: &Recording, segment: &Segment, ticks: &Range<Tick>) {
        for (run, entries) in segment.journal() {
            let run = run.start.max(ticks.start)..run.end.min(ticks.end);
            if run.is_empty() {
                continue;
            }
            let entries =
                Vec::from_iter(entries.filter_map(|entry| self.listed(recording, segment, entry)));
            for tick in run
                .clone()
                .take_while(|_| entries.iter().any(|it| !matches!(it.1, Entry::Asked(..))))
            {
                for (_, entry) in &entries {
                    match *entry {
                        Entry::Transition(row) => self.transitions.push((tick, row)),
                        Entry::Send(_, _, Some(sender)) => self.messages.push((tick, sender)),
                        Entry::Dropped(..) => self.drops.push(tick),
                        Entry::Fault(_) => self.faults.push(tick),
                        _ => {}
                    }
                }
            }
            for (at, (id, entry)) in entries.iter().enumerate() {
                let is_dropped = matches!(
                    (entry, entries.get(at + 1)),
                    (Entry::Send(sent, ..), Some((_, Entry::Dropped(dropped, _)))) if sent == dropped
                );
                if let Some(chart) = recording.chart(*id).filter(|_| !is_dropped) {
                    self.activity.add(run.clone(), (*id, chart), entry.clone());
                }
            }
        }
    }

    /// `entry` with the chart that its ids are of, if it belongs in the list. A transition or a fault is told by
    /// the ids of the chart that is shown, if that has what it tells of.
    fn listed(
        &self,
        recording: &Recording,
        segment: &Segment,
        mut entry: Entry,
    ) -> Option<(ChartId, Entry)> {
        let recorded = segment.chart_id();
        let diff = || recording.diff(recorded, self.chart);
        match &mut entry {
            Entry::Transition(_) | Entry::Fault(_) if recorded == self.chart => {}
            Entry::Transition(row) => *row = diff()?.row(*row)?,
            Entry::Fault(fault) => {
                let diff = diff()?;
                fault.state = diff.state(fault.state)?;
                fault.row = fault.row.and_then(|row| diff.row(row));
            }
            Entry::Send(..) | Entry::Dropped(..) => return Some((recorded, entry)),
            _ => return activity::is_command(segment.chart(), &entry).then_some((recorded, entry)),
        }
        Some((self.chart, entry))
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
        self.series = SeriesCache::default();
        self.next = self.next.min(tick);
        self.stays.retain(|stay| stay.from < tick);
        self.foreign_stays.retain(|stay| stay.from < tick);
        self.transitions.truncate(self.transitions.partition_point(|it| it.0 < tick));
        self.messages.truncate(self.messages.partition_point(|it| it.0 < tick));
        self.activity.forget_from(tick);
        self.columns.forget_from(tick);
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

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    pub(crate) fn columns(&self) -> &ColumnSummaries {
        &self.columns
    }

    /// The tick and the sender of each event that came from an agent.
    pub fn messages(&self) -> &[(Tick, AgentId)] {
        &self.messages
    }

    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// The chart that its ids are of.
    pub fn chart_id(&self) -> ChartId {
        self.chart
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
