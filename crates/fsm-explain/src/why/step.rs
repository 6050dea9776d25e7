//! One step inside a tick.

use std::fmt;
use std::sync::Arc;

use fsm_chart::{Chart, RowId, Signal, StateId, Value};
use fsm_record::AgentId;

use super::{ChoiceOutcome, Effect, RowOutcome, RowStatus, StateRows};

/// What a [`Step`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// The game had written variables.
    Writes,
    /// The machine started.
    Start,
    /// The `update` blocks ran. It is a step only if they changed a variable, called the host or had a fault.
    Update,
    /// The clock moved by this many ticks at once, and the `update` blocks ran once.
    LongStep(u32),
    /// A round of `priority when` transitions, before the call went on. It is a step only if one fired.
    Priority,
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
    /// That agent's name, if it has one.
    pub sender_name: Option<String>,
    /// The active states before it, in written order, the machine first.
    pub before: Vec<StateId>,
    /// The active states after it.
    pub after: Vec<StateId>,
    /// The transitions of the states [`before`](Self::before), innermost first. Empty if none were chosen from.
    pub states: Vec<StateRows>,
    /// What came of it, in order.
    pub effects: Vec<Effect>,
    /// The choices by score that were made in it.
    pub choices: Vec<ChoiceOutcome>,
    /// Whether its event was held by a `buffer`, and is offered again.
    pub was_held: bool,
    /// How many ticks ago its timer or delayed event was due, in a long step.
    pub lag: u32,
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
            StepKind::LongStep(ticks) => format!("long step of {ticks} ticks"),
            StepKind::Priority => "priority transitions".to_owned(),
            StepKind::Stop => "stop".to_owned(),
            StepKind::Restore => "restore".to_owned(),
            StepKind::Reload => "reload".to_owned(),
            StepKind::Migration => "move to the edited chart".to_owned(),
            StepKind::Offered(signal, payload) => {
                let offered = Effect::Offered(*signal, payload.clone()).show(chart);
                let number = self.sender.map(|sender| format!("agent {sender}"));
                let from =
                    self.sender_name.clone().or(number).map(|sender| format!(" from {sender}"));
                let held = if self.was_held { "held " } else { "" };
                let late = match self.lag {
                    0 => String::new(),
                    1 => ", 1 tick ago".to_owned(),
                    lag => format!(", {lag} ticks ago"),
                };
                format!("{held}{}{}{late}", offered.trim_end(), from.unwrap_or_default())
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
        for choice in &self.choices {
            choice.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        self.effects.iter().try_for_each(|effect| writeln!(f, "  {}", effect.show(&self.chart)))
    }
}
