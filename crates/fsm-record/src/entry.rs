use fsm_core::Fault;
use fsm_core::Snapshot;
use fsm_core::{EventId, FnId, RowId, StateId, Value, VarId};

use crate::AgentId;

/// One thing in an agent's journal. A call is followed by all that happened in it, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// The machine as the next call found it.
    Snapshot(Box<Snapshot>),
    /// The snapshot before this does not follow from the earlier calls, because the game had
    /// [replaced](crate::Track::machine_replaced) the machine or its chart.
    Replaced,
    /// The game had written a variable when the next call began.
    Write(VarId, Value),
    /// A call: the machine was started.
    Start,
    /// A call: it took a tick.
    Tick,
    /// A call: it took one tick in which its clock moved by this many.
    Advance(u32),
    /// A call: it was sent an event with this payload, by this agent if the game said so.
    Send(EventId, Vec<Value>, Option<AgentId>),
    /// A call: it was stopped.
    Stop,
    /// A call: a hot reload took it out of these states. Its next call is on the new chart.
    Leave(Vec<StateId>),
    /// The host was called with these arguments, and gave this answer.
    Asked(FnId, Vec<Value>, Option<Value>),
    /// A row with no target fired.
    Acted(RowId),
    /// A row with a target fired.
    Transition(RowId),
    /// No row took an event.
    Dropped(EventId, Vec<Value>),
    /// Something went wrong.
    Fault(Fault),
    /// The states were [given outright](crate::Track::set_states), with no machine.
    Seen,
}

impl Entry {
    /// By how many ticks it moves the machine's clock.
    pub fn ticks(&self) -> u32 {
        match *self {
            Self::Tick => 1,
            Self::Advance(ticks) => ticks,
            _ => 0,
        }
    }

    /// Whether it is a transition, an event that was sent or dropped, or a fault.
    #[inline]
    pub(crate) fn is_incident(&self) -> bool {
        matches!(self, Self::Transition(_) | Self::Send(..) | Self::Dropped(..) | Self::Fault(_))
    }

    /// Whether its ids can index `chart`. An event may be undeclared.
    #[cfg(feature = "read")]
    pub(crate) fn fits(&self, chart: &fsm_chart::Chart) -> bool {
        let has_row = |row: RowId| row.index() < chart.rows.len();
        match self {
            Self::Write(var, _) => var.index() < chart.vars.len(),
            Self::Asked(function, ..) => function.index() < chart.functions.len(),
            Self::Acted(row) | Self::Transition(row) => has_row(*row),
            Self::Send(event, ..) | Self::Dropped(event, _) => {
                [EventId::UNDECLARED, EventId::FAILED].contains(event)
                    || event.index() < chart.events.len()
            }
            Self::Leave(states) => states.iter().all(|state| state.index() < chart.states.len()),
            Self::Fault(fault) => {
                fault.state.index() < chart.states.len() && fault.row.is_none_or(has_row)
            }
            Self::Snapshot(_)
            | Self::Replaced
            | Self::Start
            | Self::Tick
            | Self::Advance(_)
            | Self::Stop
            | Self::Seen => true,
        }
    }
}
