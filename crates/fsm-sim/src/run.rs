//! Running a demo into a recording, with no knowledge of any one demo.

use fsm_core::hot::Notice;
use fsm_record::{LAST_TICK, Problem, Recorder, Tick};

use crate::actor::{Group, Spawner};
use crate::chart_slot::ChartSlot;
use crate::{Setup, SetupError, WhatIf};

/// A demo that is under way.
pub struct Run {
    setup: Setup,
    what_if: Option<WhatIf>,
    recorder: Recorder,
    slots: Vec<ChartSlot>,
    groups: Vec<Box<dyn Group>>,
}

impl Run {
    pub(crate) fn new(setup: Setup, what_if: Option<WhatIf>, recorder: Recorder) -> Self {
        let samples = setup.demo.samples.iter().enumerate();
        let slots = samples.flat_map(|(at, it)| [false, true].map(|is| ChartSlot::new(at, it, is)));
        let slots = slots.collect();
        let mut run = Self { setup, what_if, recorder, slots, groups: Vec::new() };
        run.hand_out_charts();
        let Self { setup, what_if, recorder, slots, groups } = &mut run;
        let mut spawner = Spawner::new(setup, what_if.as_ref(), recorder, slots);
        let demo = setup.demo;
        for first in (0..setup.agents).step_by(demo.group_size) {
            let mut group =
                (demo.spawn)(&mut spawner, first..setup.agents.min(first + demo.group_size));
            group.show();
            groups.push(group);
        }
        run
    }

    /// Runs every agent up to `tick`.
    pub fn advance_to(&mut self, tick: Tick) {
        while self.recorder.now() < tick.min(LAST_TICK) {
            let before = self.recorder.now();
            self.recorder.tick();
            let is_branching = self.what_if.as_ref().is_some_and(|it| it.tick == before);
            if is_branching || self.setup.edits.is_due(before + 1) {
                self.hand_out_charts();
            }
            let due = self.what_if.as_ref().filter(|_| is_branching);
            for group in &mut self.groups {
                due.inspect(|what_if| what_if.change(&mut **group));
                group.tick();
                group.show();
            }
        }
    }

    /// Puts the agents of one of its charts on `source`, an edited version of it, and gives the
    /// first tick under that. The edit joins the [`setup`](Self::setup), so the run can be repeated.
    pub fn reload(&mut self, source: &str) -> Result<Tick, SetupError> {
        let from = self.recorder.now() + 1;
        let sample = self.setup.demo.sample_named_by(source)?;
        (self.setup.demo.samples[sample].check_strictly)(source)?;
        self.setup.edits.add(from, sample, source);
        Ok(from)
    }

    /// What its agents could not keep under a new chart, since it was last asked.
    pub fn notices(&self) -> Vec<Notice> {
        self.slots.iter().flat_map(ChartSlot::notices).collect()
    }

    /// How many machines it runs.
    pub fn agents(&mut self) -> usize {
        self.groups.iter_mut().map(|group| group.actors().len()).sum()
    }

    /// What would give this run again, but for a branch's own change.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Its recorder, which has the tick that it has reached and any recording in memory.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// Ends the run, and waits for its recording to be written.
    pub fn finish(self) -> Result<(), Problem> {
        self.recorder.finish()
    }

    fn hand_out_charts(&mut self) {
        let now = self.recorder.now();
        for slot in &mut self.slots {
            let source = self.setup.source(slot.sample, now);
            match self.what_if.as_ref().filter(|it| slot.is_branched && it.tick < now) {
                Some(what_if) => slot.switch_to(&what_if.edit(&self.setup, slot.sample, source)),
                None => slot.switch_to(source),
            }
        }
    }
}
