//! Why an agent did what it did on a tick, and why not something else. See [`why`].

mod choice;
mod listener;
mod operands;
mod status;
mod step;
mod trouble;
mod ways;

use std::fmt;
use std::sync::Arc;

pub use choice::{ChildScore, ChoiceOutcome};
use fsm_chart::{Chart, RowId};
use fsm_core::interpreter::Interpreter;
use fsm_record::{Agent, Gap, Recording, RestepError, Tick};
pub(crate) use listener::StepObserver;
pub use operands::with_values;
pub use status::{RowOutcome, RowStatus, StateRows};
pub use step::{Step, StepKind};
pub use trouble::{Trouble, previous_trouble};
pub use ways::{Way, WhyNot};

use crate::calls::calls;
pub use crate::narrator::Effect;

/// Why a tick cannot be explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WhyError {
    /// The agent had not appeared, or had gone.
    #[error("the agent is not there on tick {0}")]
    Absent(Tick),
    /// The tick, or those that lead to it, are in a gap.
    #[error("this tick cannot be stepped again, because of {0}")]
    Gap(Gap),
    /// The agent is from a log, or its machine had not been called by then.
    #[error(
        "no inputs were recorded, so nothing can be stepped again: a log tells what happened, not why"
    )]
    NoInputs,
    /// The chart is not [runnable](Recording::is_runnable).
    #[error("{}", RestepError::NotRunnable)]
    NotRunnable,
    /// The recording's chart does not do what the recording says.
    #[error("{0}; its machine was called or replaced without its track being told")]
    Unfaithful(RestepError),
}

impl WhyError {
    pub(crate) fn new(agent: Agent, error: RestepError) -> Self {
        match error {
            RestepError::NoInputs(_) => Self::NoInputs,
            RestepError::Unknown(tick) => {
                gap_from(agent, tick).map_or(Self::Absent(tick), Self::Gap)
            }
            RestepError::NotRunnable => Self::NotRunnable,
            other => Self::Unfaithful(other),
        }
    }
}

/// Looks ever further ahead for its end, so that the rest of a long life is not read.
fn gap_from(agent: Agent, tick: Tick) -> Option<Gap> {
    let mut last = tick;
    loop {
        let gap = *agent.gaps(tick..=last).first().filter(|gap| gap.from == tick)?;
        if gap.until <= last {
            return Some(gap);
        }
        last += last - tick + 1;
    }
}

/// One tick of one agent, step by step.
#[derive(Clone, Debug)]
pub struct Explanation {
    tick: Tick,
    steps: Vec<Step>,
    machine: Interpreter,
}

/// Explains `tick` of `agent`, one of the agents of `recording`, by stepping it again.
pub fn why(recording: &Recording, agent: Agent, tick: Tick) -> Result<Explanation, WhyError> {
    let mut listener = StepObserver::default();
    for call in calls(agent, tick..=tick) {
        let chart = recording.chart(call.chart).ok_or(WhyError::NoInputs)?;
        listener.expect(chart, call.sender, call.writes);
    }
    let machine = agent.restep(tick..=tick, &mut listener);
    let machine = machine.map_err(|error| WhyError::new(agent, error))?;
    Ok(Explanation::new(tick, listener, machine).with_names(recording))
}

/// Explains the calls of an interpreter as they are made, with no recording.
#[derive(Default)]
pub struct Explainer(StepObserver);

impl Explainer {
    /// The observer for one call of a machine of `chart`.
    pub fn next_call(&mut self, chart: &Arc<Chart>) -> &mut (impl fsm_core::Observer + use<>) {
        self.0.expect(chart, None, Vec::new());
        &mut self.0
    }

    /// Explains all those calls as if they were one tick. `machine` is as they have left it.
    pub fn finish(self, tick: Tick, machine: Interpreter) -> Explanation {
        Explanation::new(tick, self.0, machine)
    }
}

impl Explanation {
    pub(crate) fn new(tick: Tick, listener: StepObserver, machine: Interpreter) -> Self {
        Self { tick, steps: listener.into_steps(), machine }
    }

    pub(crate) fn with_names(mut self, recording: &Recording) -> Self {
        for step in &mut self.steps {
            step.sender_name = step.sender.and_then(|sender| recording.agent(sender)?.name());
        }
        self
    }

    /// The tick that it explains.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The chart at the end of the tick. Only a hot reload gives an earlier [`Step`] another.
    pub fn chart(&self) -> &Arc<Chart> {
        self.machine.chart()
    }

    /// All that happened, in order. Empty if the machine has ended, or was not called on this tick.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The whole tick at a glance: each state that was active in it, innermost first, with the
    /// [`status`](Self::status) of each of its transitions.
    pub fn summary(&self) -> Vec<StateRows> {
        let earlier = self.steps_in_chart().flat_map(|step| &step.before);
        let mut states: Vec<_> = earlier.chain(self.machine.active()).copied().collect();
        states.sort_unstable();
        states.dedup();
        StateRows::all(self.chart(), &states, |row| self.status(row))
    }

    /// What became of `row` on the whole tick: that it fired, else how it last fared when its
    /// trigger came, else what it is waiting for. `row` must be of its [`chart`](Self::chart).
    pub fn status(&self, row: RowId) -> RowOutcome {
        let statuses = || self.steps_in_chart().filter_map(|step| step.status(row));
        let telling = statuses().rfind(|it| it.status == RowStatus::Fired);
        let telling = telling.or_else(|| statuses().rfind(|it| it.status.was_candidate()));
        let when_left = || {
            let last = statuses().next_back().filter(|_| !self.is_active(row))?;
            let status = match last.status {
                RowStatus::Due(_) => RowStatus::Cancelled,
                RowStatus::Waiting => RowStatus::Inactive,
                other => other,
            };
            Some(RowOutcome::new(self.chart(), row, status, None))
        };
        telling.cloned().or_else(when_left).unwrap_or_else(|| self.status_at_rest(row))
    }

    fn is_active(&self, row: RowId) -> bool {
        !self.machine.is_ended() && self.machine.is_active(self.chart()[row].source)
    }

    fn status_at_rest(&self, row: RowId) -> RowOutcome {
        let status = match self.is_active(row) {
            true => RowStatus::at_rest(self.chart(), row, self.machine.view()),
            false => RowStatus::Inactive,
        };
        RowOutcome::new(self.chart(), row, status, None)
    }

    fn steps_in_chart(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| Arc::ptr_eq(&step.chart, self.chart()))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.steps[..] {
            [] if self.machine.is_ended() => writeln!(f, "the machine has ended"),
            [] => writeln!(f, "the game did not call the machine on this tick"),
            steps => steps.iter().try_for_each(|step| step.fmt(f)),
        }
    }
}
