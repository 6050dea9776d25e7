//! What the doctor says.

use std::collections::BTreeMap;

use fsm_chart::{RowId, StateId};
use fsm_record::{AgentId, ChartId, Tick};

use super::{Kind, Usage};

/// All that [`examine`](super::examine) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// At most 20 of a kind: warnings before notes, and within a kind the worst first.
    pub findings: Vec<Finding>,
    /// How many more findings there were.
    pub omitted: usize,
    /// The kinds that were looked for.
    pub checked: Vec<Kind>,
    /// What could not be judged and why, in words.
    pub unjudged: Vec<String>,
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
    /// Another figure for the message, according to the kind.
    pub(super) evidence: u64,
}

impl Case {
    pub(super) fn new(agent: AgentId, from: Tick, to: Tick, count: u64) -> Self {
        Self { agent, from, to, count, evidence: 0 }
    }
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// Silences a kind of finding, as `#[allow(…)]` does in a chart. It parses from `stuck` or `stuck=Corpse`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allow {
    /// The kind.
    pub kind: Kind,
    /// Only in the state with this name or path and below it, or only of the value or event with this name.
    pub name: Option<String>,
}

impl std::str::FromStr for Allow {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (kind, name) = typed
            .split_once('=')
            .map_or((typed, None), |(kind, name)| (kind, Some(name.trim().to_owned())));
        let kinds = || Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())).join(", ");
        Ok(Self {
            kind: Kind::from_name(kind.trim())
                .ok_or_else(|| format!("the kinds are {}", kinds()))?,
            name,
        })
    }
}
