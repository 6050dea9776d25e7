//! Finds what looks wrong in a run, knowing nothing of the game.
//!
//! The recording is read once, a [`Passage`] at a time. Each check keeps a little for each living agent
//! or state, and files its cases in `Notes`, which groups them into findings.

mod clock;
mod dither;
mod flicker;
mod lanes;
mod notes;
mod overstay;
mod parents;
mod report;
mod usage;
mod wording;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Entry, Passage, Recording, Tick};

use crate::{Cancelled, Progress};
use clock::{Clock, TickRatio};
use dither::Motion;
use lanes::Lanes;
use notes::{Notes, Subject};
use overstay::Lengths;
pub use report::{Case, Finding, Kind, Part, Report, Severity, Unused};
pub use usage::Usage;

/// Examines all of `recording`.
pub fn examine(recording: &Recording, progress: Progress) -> Result<Report, Cancelled> {
    let first = recording.first_tick();
    let length = (recording.last_tick() - first + 1) as f32;
    let (mut exam, mut reached) = (Exam::default(), first);
    for (step, passage) in recording.passages().enumerate() {
        reached = reached.max(passage.ticks().start);
        if step.is_multiple_of(64) && progress((reached - first) as f32 / length).is_break() {
            return Err(Cancelled);
        }
        exam.read(&passage);
        let agent = recording.agent(passage.agent());
        if let Some(agent) = agent.filter(|it| *it.life().end() < passage.ticks().end) {
            exam.forget(agent.id());
        }
    }
    Ok(exam.finish(recording))
}

/// What is carried from one of an agent's passages to the next.
struct Patient {
    chart: ChartId,
    until: Tick,
    clock: Clock,
    lanes: Lanes,
    motion: Motion,
}

/// What is gathered of all agents.
#[derive(Default)]
struct Gathered {
    notes: Notes,
    lengths: Lengths,
    ratios: BTreeMap<ChartId, TickRatio>,
}

#[derive(Default)]
struct Exam {
    patients: HashMap<AgentId, Patient>,
    usage: BTreeMap<ChartId, Usage>,
    gathered: Gathered,
    scratch: dither::Scratch,
    /// Of the passage in hand: runs of ticks, and how often the machine is ticked on each.
    ticked: Vec<(Range<Tick>, u64)>,
}

impl Exam {
    fn read(&mut self, passage: &Passage) {
        let (agent, chart, ticks) = (passage.agent(), passage.chart_id(), passage.ticks());
        self.read_journal(passage);
        if ticks.is_empty() {
            return;
        }
        let admit = || Patient {
            chart,
            until: ticks.start,
            clock: Clock::default(),
            lanes: Lanes::new(passage),
            motion: Motion::new(passage),
        };
        let patient = self.patients.entry(agent).or_insert_with(admit);
        // Nothing is assumed across a gap or a change of chart.
        if (patient.chart, patient.until) != (chart, ticks.start) {
            std::mem::replace(patient, admit()).discharge(&mut self.gathered);
        }
        patient.until = ticks.end;
        patient.clock.read(&ticks, &self.ticked);
        patient.lanes.read(passage, &patient.clock, &mut self.gathered);
        patient.motion.read(
            passage,
            patient.clock.ratio,
            &mut self.scratch,
            &mut self.gathered.notes,
        );
    }

    fn forget(&mut self, agent: AgentId) {
        if let Some(patient) = self.patients.remove(&agent) {
            patient.discharge(&mut self.gathered);
        }
        self.gathered.notes.settle(agent);
    }

    fn read_journal(&mut self, passage: &Passage) {
        let (id, chart) = (passage.chart_id(), passage.chart());
        let usage = self.usage.entry(id).or_insert_with(|| Usage::new(chart));
        usage.add_time(passage);
        self.ticked.clear();
        for (run, entries) in passage.journal() {
            let (times, mut machine_ticks) = (run.end - run.start, 0);
            for entry in entries {
                let subject = match entry {
                    Entry::Dropped(event, _) => Subject::Dropped(event),
                    Entry::Fault(fault) => Subject::Fault(fault),
                    _ => {
                        machine_ticks += u64::from(matches!(entry, Entry::Tick));
                        usage.add_entry(&entry, times);
                        continue;
                    }
                };
                let case = Case::new(passage.agent(), run.start, run.end - 1, times);
                self.gathered.notes.add(id, subject, case);
            }
            match self.ticked.last_mut() {
                Some((last, same)) if (last.end, *same) == (run.start, machine_ticks) => {
                    last.end = run.end;
                }
                _ => self.ticked.push((run, machine_ticks)),
            }
        }
    }

    fn finish(mut self, recording: &Recording) -> Report {
        self.patients.into_values().for_each(|patient| patient.discharge(&mut self.gathered));
        let Gathered { mut notes, lengths, ratios } = self.gathered;
        lengths.judge(recording, &ratios, &mut notes);
        let unused = usage::finish(recording, &mut self.usage);
        let (findings, omitted) = notes.into_findings(recording, &self.usage);
        Report { findings, omitted, unused, usage: self.usage }
    }
}

impl Patient {
    fn discharge(mut self, gathered: &mut Gathered) {
        *gathered.ratios.entry(self.chart).or_default() += self.clock.ratio;
        self.lanes.finish(&self.clock, gathered);
        self.motion.leave_spot(&mut gathered.notes);
    }
}

/// A state of one of the recording's charts.
type ChartState = (ChartId, StateId);
