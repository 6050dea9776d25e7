//! Finds what looks wrong in a run, knowing nothing of the game.
//!
//! The recording is read once, a [`Segment`] at a time. Each check keeps a little for each living agent
//! or state, and files its cases in `Cases`, which groups them into findings.

mod cases;
mod clock;
mod dither;
mod flicker;
mod lanes;
mod overstay;
mod parents;
mod report;
mod usage;
mod wording;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Entry, Recording, Segment, Tick};

use crate::{Cancelled, Progress};
use cases::{CaseKey, Cases};
use clock::{Clock, TickRatio};
use dither::Motion;
use lanes::Lanes;
use overstay::StayLengths;
pub use report::{Case, Finding, Kind, Part, Report, Severity, Unused};
pub use usage::Usage;

/// Examines all of `recording`.
pub fn examine(recording: &Recording, progress: Progress) -> Result<Report, Cancelled> {
    let first = recording.first_tick();
    let length = (recording.last_tick() - first + 1) as f32;
    let mut analysis = Analysis::default();
    let mut reached = first;
    for (step, segment) in recording.segments().enumerate() {
        reached = reached.max(segment.ticks().start);
        if step.is_multiple_of(64) && progress((reached - first) as f32 / length).is_break() {
            return Err(Cancelled);
        }
        analysis.read(&segment);
        let agent = recording.agent(segment.agent());
        if let Some(agent) = agent.filter(|it| *it.life().end() < segment.ticks().end) {
            analysis.forget(agent.id());
        }
    }
    Ok(analysis.finish(recording))
}

/// What is carried from one of an agent's segments to the next.
struct AgentChecks {
    chart: ChartId,
    until: Tick,
    clock: Clock,
    lanes: Lanes,
    motion: Motion,
}

/// What is gathered of all agents.
#[derive(Default)]
struct Statistics {
    notes: Cases,
    lengths: StayLengths,
    ratios: BTreeMap<ChartId, TickRatio>,
}

#[derive(Default)]
struct Analysis {
    agents: HashMap<AgentId, AgentChecks>,
    usage: BTreeMap<ChartId, Usage>,
    statistics: Statistics,
    scratch: dither::Scratch,
    /// Of the segment in hand: runs of ticks, and by how much the machine's clock moves on each.
    ticked: Vec<(Range<Tick>, u64)>,
    /// Whether it is called for more than one tick on any of them.
    has_substeps: bool,
}

impl Analysis {
    fn read(&mut self, segment: &Segment) {
        let agent = segment.agent();
        let chart = segment.chart_id();
        let ticks = segment.ticks();
        self.read_journal(segment);
        if ticks.is_empty() {
            return;
        }
        let admit = || AgentChecks {
            chart,
            until: ticks.start,
            clock: Clock::default(),
            lanes: Lanes::new(segment),
            motion: Motion::new(segment),
        };
        let checks = self.agents.entry(agent).or_insert_with(admit);
        // Nothing is assumed across a gap or a change of chart.
        if (checks.chart, checks.until) != (chart, ticks.start) {
            std::mem::replace(checks, admit()).discharge(&mut self.statistics);
        }
        checks.until = ticks.end;
        checks.clock.read(&ticks, &self.ticked);
        checks.clock.has_substeps |= self.has_substeps;
        checks.lanes.read(segment, &checks.clock, &mut self.statistics);
        checks.motion.read(
            segment,
            checks.clock.ratio,
            &mut self.scratch,
            &mut self.statistics.notes,
        );
    }

    fn forget(&mut self, agent: AgentId) {
        if let Some(checks) = self.agents.remove(&agent) {
            checks.discharge(&mut self.statistics);
        }
        self.statistics.notes.settle(agent);
    }

    fn read_journal(&mut self, segment: &Segment) {
        let id = segment.chart_id();
        let chart = segment.chart();
        let usage = self.usage.entry(id).or_insert_with(|| Usage::new(chart));
        usage.add_time(segment);
        self.ticked.clear();
        self.has_substeps = false;
        for (run, entries) in segment.journal() {
            let times = run.end - run.start;
            let mut machine_ticks = 0;
            let mut calls = 0;
            for entry in entries {
                let subject = match entry {
                    // To let a press expire is what `buffer … for` is written for.
                    Entry::Dropped(event, _)
                        if chart.slots().any(|it| it.0 == event && it.1.timer.is_some()) =>
                    {
                        continue;
                    }
                    Entry::Dropped(event, _) => CaseKey::Dropped(event),
                    Entry::Fault(fault) => CaseKey::Fault(fault),
                    _ => {
                        machine_ticks += u64::from(entry.ticks());
                        calls += entry.ticks().min(1);
                        usage.add_entry(&entry, times);
                        continue;
                    }
                };
                let case = Case::new(segment.agent(), run.start, run.end - 1, times);
                self.statistics.notes.add(id, subject, case);
            }
            self.has_substeps |= calls > 1;
            match self.ticked.last_mut() {
                Some((last, same)) if (last.end, *same) == (run.start, machine_ticks) => {
                    last.end = run.end;
                }
                _ => self.ticked.push((run, machine_ticks)),
            }
        }
    }

    fn finish(mut self, recording: &Recording) -> Report {
        self.agents.into_values().for_each(|checks| checks.discharge(&mut self.statistics));
        let Statistics { mut notes, lengths, ratios } = self.statistics;
        lengths.judge(recording, &ratios, &mut notes);
        let unused = usage::finish(recording, &mut self.usage);
        let (findings, omitted) = notes.into_findings(recording, &self.usage);
        Report { findings, omitted, unused, usage: self.usage }
    }
}

impl AgentChecks {
    fn discharge(mut self, statistics: &mut Statistics) {
        *statistics.ratios.entry(self.chart).or_default() += self.clock.ratio;
        self.lanes.finish(&self.clock, statistics);
        self.motion.leave_spot(&mut statistics.notes);
    }
}

/// A state of one of the recording's charts.
type ChartState = (ChartId, StateId);
