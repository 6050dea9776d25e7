//! What became of a transition, and how that is put into words.

use std::cmp::Reverse;
use std::fmt;

use fsm_chart::model::{Implied, Trigger};
use fsm_chart::{Chart, RowId, Signal, StateId};
use fsm_core::interpreter::MachineView;

/// What became of a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowStatus {
    /// It fired.
    Fired,
    /// Its guard was false.
    False,
    /// Its guard, or its `for` count, divided by zero, which counts as false.
    Faulted,
    /// The guard of a `for` transition has held, but not for long enough.
    Counting {
        /// The ticks on which it has.
        count: i32,
        /// The ticks on which it must.
        needed: i32,
    },
    /// Its trigger came, but this transition came first.
    Beaten(RowId),
    /// It applied, but this transition of another region exits the same states, and won.
    Overruled(RowId),
    /// It applied, but the call had taken too many steps.
    CutOff,
    /// Its event, or its `done`, has not come.
    Waiting,
    /// Its timer runs out in this many ticks. 0 is later on this tick.
    Due(u64),
    /// Its timer has run out, and is armed again only when its state is entered.
    Spent,
    /// Its timer was running when its state was left.
    Cancelled,
    /// An `on tick` or `when` transition whose turn it was not.
    NeverAsked,
    /// Its state is not active.
    Inactive,
    /// In a replay: it hangs on a question to the host that was not recorded.
    Unknown,
}

impl RowStatus {
    /// Whether the transition's trigger had come.
    pub fn was_candidate(self) -> bool {
        !matches!(
            self,
            Self::Waiting
                | Self::Due(_)
                | Self::Spent
                | Self::Cancelled
                | Self::NeverAsked
                | Self::Inactive
        )
    }

    /// Of a transition of an active state, when its trigger has not come.
    pub(super) fn at_rest(chart: &Chart, row: RowId, view: MachineView) -> Self {
        match chart[row].trigger.signals() {
            [Signal::Timer(timer)] => view.due_in(*timer).map_or(Self::Spent, Self::Due),
            [Signal::Tick] => Self::NeverAsked,
            _ if chart[row].trigger == Trigger::When => Self::NeverAsked,
            _ => Self::Waiting,
        }
    }
}

/// A transition and its fate. It prints as `on tick if hunger < MIN_HUNGER -> Hungry: false: hunger 1009 < 20`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowOutcome {
    /// The transition.
    pub row: RowId,
    /// What became of it.
    pub status: RowStatus,
    /// The transition as written, without its block.
    pub written: String,
    /// Its guard with the values that were read, if it was asked: `hunger 1009 < 20`.
    pub operands: Option<String>,
    /// The fate in words, with the operands: `false: hunger 1009 < 20`.
    pub verdict: String,
}

impl RowOutcome {
    pub(super) fn new(
        chart: &Chart,
        row: RowId,
        status: RowStatus,
        operands: Option<String>,
    ) -> Self {
        let rival = |by: RowId| match chart[by].source {
            source if source == chart[row].source => format!("`{}`", chart.show_row(by)),
            source => format!("`{}` of {}", chart.show_row(by), chart.path_or_name(source)),
        };
        let is_buffer = matches!(chart[row].implied, Some(Implied::Buffer(_)));
        let mut verdict = match status {
            RowStatus::Fired if is_buffer => "holds it".to_owned(),
            RowStatus::Overruled(by) if is_buffer => format!("beaten by {}", rival(by)),
            RowStatus::False if chart[row].implied.is_some() => "chose no other child".to_owned(),
            RowStatus::Fired => "fired".to_owned(),
            RowStatus::False if chart[row].hold.is_some() => "false, so its count is 0".to_owned(),
            RowStatus::False => "false".to_owned(),
            RowStatus::Faulted => "divided by zero, which counts as false".to_owned(),
            RowStatus::Counting { count, needed } => {
                format!("has held for {count} of {needed} ticks")
            }
            RowStatus::Beaten(by) if operands.is_none() && !chart[row].conditions().is_empty() => {
                format!("never asked: beaten by {}", rival(by))
            }
            RowStatus::Beaten(by) => format!("beaten by {}", rival(by)),
            RowStatus::Overruled(by) => {
                format!("beaten by {}, which exits the same states", rival(by))
            }
            RowStatus::CutOff => "applied, but the call had taken too many steps".to_owned(),
            RowStatus::Waiting => format!("waiting for {}", awaited(chart, row)),
            RowStatus::Due(0) => "due later on this tick".to_owned(),
            RowStatus::Due(1) => "due in 1 tick".to_owned(),
            RowStatus::Due(ticks) => format!("due in {ticks} ticks"),
            RowStatus::Spent => "spent: its timer has run out".to_owned(),
            RowStatus::Cancelled => "cancelled: its state was left".to_owned(),
            RowStatus::NeverAsked => "never asked".to_owned(),
            RowStatus::Inactive => {
                format!("{} is not active", chart.path_or_name(chart[row].source))
            }
            RowStatus::Unknown => "cannot tell".to_owned(),
        };
        if let Some(operands) = &operands {
            verdict = format!("{verdict}: {operands}");
        }
        Self { row, status, written: chart.show_row(row), operands, verdict }
    }
}

fn awaited(chart: &Chart, row: RowId) -> String {
    let mut names =
        Vec::from_iter(chart[row].trigger.signals().iter().map(|signal| match *signal {
            Signal::Event(event) => format!("`{}`", chart.event_name(event)),
            Signal::Done(state) if let Some(task) = &chart[state].task => {
                format!("`{}` to be done", chart.excerpt(task.span))
            }
            Signal::Done(state) => format!("{} to be done", chart.path_or_name(state)),
            Signal::Failed(_) => "a failure".to_owned(),
            Signal::Tick | Signal::Timer(_) => "a tick".to_owned(),
        }));
    names.dedup();
    match chart[row].trigger {
        Trigger::AnyEvent => "any event".to_owned(),
        _ if names.is_empty() => "a failure".to_owned(),
        _ => names.join(" or "),
    }
}

impl fmt::Display for RowOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.written, self.verdict)
    }
}

/// The transitions of one state, in priority order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateRows {
    /// The state.
    pub state: StateId,
    /// Its path, or the machine's name.
    pub name: String,
    /// At least one.
    pub rows: Vec<RowOutcome>,
}

impl StateRows {
    /// Those of `states` that have transitions: children before parents, regions in written order.
    pub(super) fn all(
        chart: &Chart,
        states: &[StateId],
        mut status: impl FnMut(RowId) -> RowOutcome,
    ) -> Vec<Self> {
        let mut states = states.to_vec();
        states.retain(|&state| chart.all_rows_of(state).next().is_some());
        states.sort_by_key(|&state| (chart[state].last, Reverse(state)));
        let of_state = |state: StateId| Self {
            state,
            name: chart.path_or_name(state),
            rows: chart.all_rows_of(state).map(&mut status).collect(),
        };
        states.into_iter().map(of_state).collect()
    }
}

impl fmt::Display for StateRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.name)?;
        self.rows.iter().try_for_each(|row| writeln!(f, "  {row}"))
    }
}
