//! Finds what looks wrong in a run, knowing nothing of the game.
//!
//! The recording is read once, a [`Passage`] at a time. Each check keeps a little for each agent or
//! state, and files its cases in `Notes`, which groups them into findings.

mod dither;
mod lanes;
mod notes;
mod overstay;
mod parents;
mod report;
mod usage;
mod wording;

use std::collections::{BTreeMap, HashMap};

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Entry, Passage, Recording, Tick};

use crate::{Cancelled, Progress};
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
    }
    Ok(exam.finish(recording))
}

/// What is carried from one of an agent's passages to the next.
struct Patient {
    chart: ChartId,
    until: Tick,
    lanes: Lanes,
    motion: Motion,
}

/// What is gathered of all agents.
#[derive(Default)]
struct Gathered {
    notes: Notes,
    lengths: Lengths,
}

#[derive(Default)]
struct Exam {
    patients: HashMap<AgentId, Patient>,
    usage: BTreeMap<ChartId, Usage>,
    gathered: Gathered,
    scratch: dither::Scratch,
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
            lanes: Lanes::new(agent, passage.chart().clone()),
            motion: Motion::new(passage),
        };
        let patient = self.patients.entry(agent).or_insert_with(admit);
        // Nothing is assumed across a gap or a change of chart.
        if (patient.chart, patient.until) != (chart, ticks.start) {
            std::mem::replace(patient, admit()).discharge(&mut self.gathered);
        }
        patient.until = ticks.end;
        patient.lanes.read(passage, &mut self.gathered);
        patient.motion.read(passage, &mut self.scratch, &mut self.gathered.notes);
    }

    fn read_journal(&mut self, passage: &Passage) {
        let (id, chart) = (passage.chart_id(), passage.chart());
        let usage = self.usage.entry(id).or_insert_with(|| Usage::new(chart));
        usage.add_time(passage);
        for (run, entries) in passage.journal() {
            let times = run.end - run.start;
            for entry in entries {
                let subject = match entry {
                    Entry::Dropped(event, _) => Subject::Dropped(event),
                    Entry::Fault(fault) => Subject::Fault(fault),
                    _ => {
                        usage.add_entry(&entry, times);
                        continue;
                    }
                };
                let case = Case::new(passage.agent(), run.start, run.end - 1, times);
                self.gathered.notes.add(id, subject, case);
            }
        }
    }

    fn finish(mut self, recording: &Recording) -> Report {
        self.patients.into_values().for_each(|patient| patient.discharge(&mut self.gathered));
        let Gathered { mut notes, lengths } = self.gathered;
        lengths.judge(recording, &mut notes);
        let mut unused = Vec::new();
        for (id, chart) in recording.charts() {
            let usage = self.usage.entry(id).or_insert_with(|| Usage::new(chart));
            usage.finish(chart);
            unused.extend(usage.unused(id, chart));
        }
        let (findings, omitted) = notes.into_findings(recording, &self.usage);
        Report { findings, omitted, unused, usage: self.usage }
    }
}

impl Patient {
    fn discharge(mut self, gathered: &mut Gathered) {
        self.lanes.finish(gathered);
        self.motion.leave_spot(&mut gathered.notes);
    }
}

/// A state of one of the recording's charts.
type ChartState = (ChartId, StateId);
