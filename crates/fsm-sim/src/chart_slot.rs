//! Where a demo's agents get their chart, which may change while they run.

use std::any::Any;

use fsm_core::Machine;
use fsm_core::hot::{Notice, Reloader};
use fsm_core::interpreter::Program;

use crate::Sample;

/// A [`Reloader`] of any machine.
pub(crate) trait AnyReloader: Any + Send {
    fn load_checked(&self, source: &str);

    fn notices(&self) -> Vec<Notice>;
}

impl<M: Machine> AnyReloader for Reloader<M> {
    fn load_checked(&self, source: &str) {
        self.set_program(Program::load(source).expect("a chart is checked before it joins a run"));
    }

    fn notices(&self) -> Vec<Notice> {
        self.poll().collect()
    }
}

/// It watches no file: a run must get each chart on a tick that it can repeat.
pub(crate) fn reloader<M: Machine>() -> Box<dyn AnyReloader> {
    Box::new(Reloader::<M>::unwatched())
}

/// The chart that some of a sample's agents run.
pub(crate) struct ChartSlot {
    pub sample: usize,
    /// Whether it is for the agents that a what-if changes.
    pub is_branched: bool,
    source: String,
    reloader: Box<dyn AnyReloader>,
}

impl ChartSlot {
    pub fn new(place: usize, sample: &Sample, is_branched: bool) -> Self {
        let source = sample.table.source.to_owned();
        let reloader = (sample.reloader)();
        Self { sample: place, is_branched, source, reloader }
    }

    pub fn switch_to(&mut self, source: &str) {
        if self.source != source {
            self.reloader.load_checked(source);
            source.clone_into(&mut self.source);
        }
    }

    /// `None` if it is of another machine.
    pub fn reloader<M: Machine>(&self) -> Option<&Reloader<M>> {
        (&*self.reloader as &dyn Any).downcast_ref()
    }

    pub fn notices(&self) -> Vec<Notice> {
        self.reloader.notices()
    }
}
