//! One step inside a tick.

use std::fmt;
use std::sync::Arc;

use fsm_chart::{Chart, RowId, Signal, StateId, Value};
use fsm_record::AgentId;

use super::{Effect, RowOutcome, RowStatus, StateRows};

/// What a [`Step`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// The game had written variables.
    Writes,
    /// The machine started.
    Start,
    /// The `update` blocks ran. It is a step only if they called the host or had a fault.
    Update,
    /// A signal was offered, with this payload.
    Offered(Signal, Vec<Value>),
    /// A round of `when` transitions. It is a step only if an active state has one.
    When,
    /// The machine was stopped.
    Stop,
    /// A hot reload took it out of states. The step is of the chart before the edit.
    Reload,
    /// A hot reload or a restore had moved it to an edited chart, and it did what that left to do.
    Migration,
    /// It had been restored from a save, and started its tasks again.
    Restore,
}

/// One step inside a tick. It prints as its title, the transitions whose trigger came, and its effects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The chart that its ids are of.
    pub chart: Arc<Chart>,
    /// What it is.
    pub kind: StepKind,
    /// Who sent its event, on this same tick, if the game said so.
    pub sender: Option<AgentId>,
    /// The active states before it, in written order, the machine first.
    pub before: Vec<StateId>,
    /// The active states after it.
    pub after: Vec<StateId>,
    /// The transitions of the states [`before`](Self::before), innermost first. Empty if none were chosen from.
    pub states: Vec<StateRows>,
    /// What came of it, in order.
    pub effects: Vec<Effect>,
}

impl Step {
    /// What it is, in a few words: `tick`, `event hit(5) from agent 3`, `when rows`.
    pub fn title(&self) -> String {
        let chart = &self.chart;
        match &self.kind {
            StepKind::Writes => "the game's writes".to_owned(),
            StepKind::Start => "start".to_owned(),
            StepKind::Update => "update".to_owned(),
            StepKind::When => "when transitions".to_owned(),
            StepKind::Stop => "stop".to_owned(),
            StepKind::Restore => "restore".to_owned(),
            StepKind::Reload => "reload".to_owned(),
            StepKind::Migration => "move to the edited chart".to_owned(),
            StepKind::Offered(signal, payload) => {
                let offered = Effect::Offered(*signal, payload.clone()).show(chart);
                let from = self.sender.map(|sender| format!(" from agent {sender}"));
                offered.trim_end().to_owned() + &from.unwrap_or_default()
            }
        }
    }

    /// Every transition of [`states`](Self::states).
    pub fn rows(&self) -> impl Iterator<Item = &RowOutcome> {
        self.states.iter().flat_map(|state| &state.rows)
    }

    /// What became of `row`, if its state was active.
    pub fn status(&self, row: RowId) -> Option<&RowOutcome> {
        self.rows().find(|it| it.row == row)
    }

    /// The transitions that fired, for lighting their arrows.
    pub fn fired(&self) -> impl Iterator<Item = RowId> {
        self.rows().filter(|it| it.status == RowStatus::Fired).map(|it| it.row)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        for StateRows { name, rows, .. } in &self.states {
            for row in rows.iter().filter(|row| row.status.was_candidate()) {
                writeln!(f, "  {name}: {}\n    {}", row.written, row.verdict)?;
            }
        }
        self.effects.iter().try_for_each(|effect| writeln!(f, "  {}", effect.show(&self.chart)))
    }
}
