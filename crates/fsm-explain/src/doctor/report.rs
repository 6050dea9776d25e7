//! What the doctor says.

use std::collections::BTreeMap;

use fsm_chart::{RowId, StateId};
use fsm_record::{AgentId, ChartId, Tick};

use super::Usage;

/// All that [`examine`](super::examine) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// At most 100: warnings before notes, and within a kind the worst first.
    pub findings: Vec<Finding>,
    /// How many more findings there were.
    pub omitted: usize,
    /// What no agent used, in any version of its chart. In a short run that is no fault.
    pub unused: Vec<Unused>,
    /// For each chart, the time in each state and the firings of each transition.
    pub usage: BTreeMap<ChartId, Usage>,
}

/// One thing that looks wrong, in one agent or in many alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// A sentence for a person, which names the agent and the ticks of the worst case.
    pub message: String,
    /// The chart that `states` and `row` are of.
    pub chart: ChartId,
    /// The states that it is about.
    pub states: Vec<StateId>,
    /// The transition that it is about.
    pub row: Option<RowId>,
    /// The worst case of each agent, worst first: at least one and at most 20.
    pub cases: Vec<Case>,
    /// How many agents have it.
    pub agents: usize,
}

impl Finding {
    /// The case that the message tells of.
    pub fn worst(&self) -> Case {
        self.cases[0]
    }
}

/// Where to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// At whom.
    pub agent: AgentId,
    /// The first tick.
    pub from: Tick,
    /// The last tick.
    pub to: Tick,
    /// How many changes of state, ticks, moves, dropped events or faults, according to the kind.
    pub count: u64,
}

impl Case {
    pub(super) fn new(agent: AgentId, from: Tick, to: Tick, count: u64) -> Self {
        Self { agent, from, to, count }
    }
}

/// What sort of thing a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// A machine reported a fault.
    Fault,
    /// An agent goes round a few states, with hardly any time in each.
    Flicker,
    /// An agent is far longer in a state than is usual there.
    Stuck,
    /// An agent moves about on one spot while its state and variables stand still.
    Dither,
    /// No transition took an event.
    Dropped,
}

impl Kind {
    /// One word, in small letters.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Flicker => "flicker",
            Self::Stuck => "stuck",
            Self::Dither => "dither",
            Self::Dropped => "dropped",
        }
    }
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It is likely a bug.
    Warning,
    /// It is often meant, such as an event that only some states take.
    Note,
}

impl Severity {
    /// One word, in small letters.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A state that was never entered, or a transition that never fired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unused {
    /// Its chart.
    pub chart: ChartId,
    /// Which.
    pub part: Part,
    /// A state's path, or a transition after its state's: `Shut: on open -> Open`.
    pub text: String,
}

/// A part of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A state.
    State(StateId),
    /// A transition.
    Row(RowId),
}
