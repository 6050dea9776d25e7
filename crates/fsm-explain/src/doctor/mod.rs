//! Finds what looks wrong in a run, knowing nothing of the game.
//!
//! The recording is read once, a [`Segment`] at a time. Each check keeps a little for each living agent
//! or state, and files its cases in `Cases`, which groups them into findings.

mod agent;
mod cases;
mod clock;
mod countdowns;
mod coverage;
mod cycles;
mod deadlock;
mod dither;
mod early;
mod flicker;
mod frames;
mod guards;
mod invariants;
mod key;
mod lanes;
mod motion;
mod numbers;
mod overstay;
mod parents;
mod report;
mod starved;
mod stopped;
mod structure;
mod tasks;
mod trends;
mod usage;
mod wording;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Entry, Recording, Segment, Tick};

use crate::{Cancelled, Progress};
use agent::AgentChecks;
use cases::{CaseKey, Cases};
use clock::TickRatio;
use coverage::Coverage;
pub use fsm_chart::FindingKind as Kind;
use guards::Guards;
use overstay::StayLengths;
pub use report::{Allow, Case, Finding, Part, Report, Severity, Unused};
pub use usage::Usage;

/// Examines all of `recording`.
pub fn examine(recording: &Recording, progress: Progress) -> Result<Report, Cancelled> {
    examine_allowing(recording, &[], progress)
}

/// As [`examine`], without the findings that are `allowed`. That is for a log, which has no `#[allow(…)]`.
pub fn examine_allowing(
    recording: &Recording,
    allowed: &[Allow],
    progress: Progress,
) -> Result<Report, Cancelled> {
    let first = recording.first_tick();
    let length = (recording.last_tick() - first + 1) as f32;
    let mut analysis = Analysis::default();
    analysis.statistics.last_tick = recording.last_tick();
    let mut reached = first;
    for (step, segment) in recording.segments().enumerate() {
        reached = reached.max(segment.ticks().start);
        if step.is_multiple_of(64) && progress((reached - first) as f32 / length).is_break() {
            return Err(Cancelled);
        }
        analysis.read(recording, &segment);
        let agent = recording.agent(segment.agent());
        if let Some(agent) = agent.filter(|it| *it.life().end() < segment.ticks().end) {
            analysis.forget(agent.id());
        }
    }
    Ok(analysis.finish(recording, allowed))
}

/// What is gathered of all agents.
#[derive(Default)]
struct Statistics {
    notes: Cases,
    lengths: StayLengths,
    ratios: BTreeMap<ChartId, TickRatio>,
    coverage: Coverage,
    last_tick: Tick,
    /// Of the agents that are waiting for another on that tick.
    waits: BTreeMap<AgentId, deadlock::Wait>,
}

#[derive(Default)]
struct Analysis {
    agents: HashMap<AgentId, AgentChecks>,
    usage: BTreeMap<ChartId, Usage>,
    statistics: Statistics,
    guards: BTreeMap<ChartId, Guards>,
    motion_events: Vec<(Tick, motion::Event)>,
    /// Of the segment in hand: runs of ticks, and by how much the machine's clock moves on each.
    ticked: Vec<(Range<Tick>, u64)>,
    /// Whether it is called for more than one tick on any of them.
    has_substeps: bool,
}

impl Analysis {
    fn read(&mut self, recording: &Recording, segment: &Segment) {
        let agent = segment.agent();
        let chart = segment.chart_id();
        let ticks = segment.ticks();
        self.read_journal(segment);
        if ticks.is_empty() {
            return;
        }
        invariants::read(recording, segment, &mut self.statistics.notes);
        let checks = self.agents.entry(agent).or_insert_with(|| AgentChecks::new(segment));
        if !checks.goes_on_with(segment) {
            std::mem::replace(checks, AgentChecks::new(segment)).finish(&mut self.statistics);
        }
        checks.clock.read(&ticks, &self.ticked);
        checks.clock.has_substeps |= self.has_substeps;
        let guards = recording
            .is_runnable(chart)
            .then(|| self.guards.entry(chart).or_insert_with(|| Guards::new(segment.chart())));
        checks.read(segment, guards, &mut self.motion_events, &mut self.statistics);
    }

    fn forget(&mut self, agent: AgentId) {
        if let Some(checks) = self.agents.remove(&agent) {
            checks.finish(&mut self.statistics);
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

    fn finish(mut self, recording: &Recording, allowed: &[Allow]) -> Report {
        self.agents.into_values().for_each(|checks| checks.finish(&mut self.statistics));
        let Statistics { mut notes, lengths, ratios, mut coverage, last_tick, waits } =
            self.statistics;
        coverage.untried_states = lengths.judge(recording, &ratios, &mut notes);
        deadlock::judge(&waits, last_tick, &mut notes);
        let unused = usage::finish(recording, &mut self.usage);
        let (findings, omitted) = notes.into_findings(recording, &self.usage, allowed);
        let (checked, unjudged) = coverage.finish(recording);
        Report { findings, omitted, checked, unjudged, unused, usage: self.usage }
    }
}

/// A state of one of the recording's charts.
type ChartState = (ChartId, StateId);
