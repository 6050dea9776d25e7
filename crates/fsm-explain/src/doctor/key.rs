//! What each trouble is about, and how much it matters.

use fsm_chart::{Chart, EventId, RowId, Signal, StateId, VarId};
use fsm_core::Fault;
use fsm_record::{ChartId, Recording};

use super::numbers::Extreme;
use super::structure::is_end;
use super::{Allow, Kind, Severity, Usage};

/// What cases must share to be the same trouble.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CaseKey {
    Fault(Fault),
    /// By its place in the chart's.
    Invariant(usize),
    Extreme {
        name: String,
        var: Option<VarId>,
        extreme: Extreme,
        severity: Severity,
    },
    /// `other` is the wait of the agent that this one waits for.
    Deadlock {
        state: StateId,
        event: EventId,
        other: (ChartId, StateId, EventId),
        agents: usize,
    },
    EarlyEvent {
        event: EventId,
        state: StateId,
        is_waiting: bool,
    },
    EndlessTask(StateId),
    FailingTask(StateId),
    Starved {
        row: RowId,
        by: RowId,
    },
    Flicker(Vec<StateId>),
    Stuck {
        state: StateId,
        usual: u64,
        severity: Severity,
    },
    NeverLeft(StateId),
    Stopped(Vec<StateId>, Severity),
    Dither(StateId),
    TimerReset(RowId),
    NoProgress {
        lost: Vec<StateId>,
        cycle: Vec<StateId>,
    },
    Dropped(EventId),
}

impl CaseKey {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Fault(_) => Kind::Fault,
            Self::Invariant(_) => Kind::Always,
            Self::Extreme { extreme: Extreme::Nan, .. } => Kind::Nan,
            Self::Extreme { .. } => Kind::Overflow,
            Self::Deadlock { .. } => Kind::Deadlock,
            Self::EarlyEvent { .. } => Kind::EarlyEvent,
            Self::EndlessTask(_) | Self::FailingTask(_) => Kind::Task,
            Self::Starved { .. } => Kind::Starved,
            Self::Flicker(_) => Kind::Flicker,
            Self::Stuck { .. } | Self::NeverLeft(_) => Kind::Stuck,
            Self::Stopped(..) => Kind::Stopped,
            Self::Dither(_) => Kind::Dither,
            Self::TimerReset(_) => Kind::TimerReset,
            Self::NoProgress { .. } => Kind::NoProgress,
            Self::Dropped(_) => Kind::Dropped,
        }
    }

    pub fn states(&self, chart: &Chart) -> Vec<StateId> {
        match self {
            Self::Fault(Fault { state, .. })
            | Self::Deadlock { state, .. }
            | Self::EarlyEvent { state, .. }
            | Self::EndlessTask(state)
            | Self::FailingTask(state)
            | Self::Stuck { state, .. }
            | Self::NeverLeft(state)
            | Self::Dither(state) => vec![*state],
            Self::Starved { row, .. } | Self::TimerReset(row) => vec![chart[*row].source],
            Self::Invariant(at) => vec![chart.invariants[*at].state],
            Self::Flicker(states) | Self::Stopped(states, _) => states.clone(),
            Self::NoProgress { lost, cycle } => [&lost[..], cycle].concat(),
            Self::Extreme { .. } | Self::Dropped(_) => Vec::new(),
        }
    }

    pub fn row(&self) -> Option<RowId> {
        match *self {
            Self::Fault(fault) => fault.row,
            Self::Starved { row, .. } | Self::TimerReset(row) => Some(row),
            _ => None,
        }
    }

    fn event(&self) -> Option<EventId> {
        match *self {
            Self::Deadlock { event, .. }
            | Self::EarlyEvent { event, .. }
            | Self::Dropped(event) => Some(event),
            _ => None,
        }
    }

    /// `None` for what is no trouble after all.
    pub fn severity(&self, chart: &Chart, is_inferred: bool, usage: &Usage) -> Option<Severity> {
        let has_ended = |&state: &StateId| !is_inferred && is_end(chart, state);
        let is_often_meant = match *self {
            Self::Stopped(ref states, _)
                if states.iter().all(|&it| chart[it].kind == fsm_chart::StateKind::Final) =>
            {
                return None;
            }
            Self::Extreme { severity, .. }
            | Self::Stuck { severity, .. }
            | Self::Stopped(_, severity) => return Some(severity),
            // Games tell everyone of things that only some states care about.
            Self::Dropped(event) => chart.row_ids().any(|row| {
                usage.has_fired(row)
                    && event != EventId::FAILED
                    && chart[row].trigger.takes(Some(Signal::Event(event)))
            }),
            Self::Starved { row, .. } => usage.has_fired(row),
            // An agent with nothing to do may sway.
            Self::Dither(state) => has_ended(&state),
            // A corpse, a watchdog and a patrol after the last fight look just like these.
            Self::NeverLeft(_) | Self::TimerReset(_) | Self::NoProgress { .. } => true,
            _ => false,
        };
        Some(if is_often_meant { Severity::Note } else { Severity::Warning })
    }

    /// Whether the chart or one of `allowed` silences it. `active` are the agent's leaves as it began.
    pub fn is_allowed(
        &self,
        recording: &Recording,
        id: ChartId,
        active: &[StateId],
        allowed: &[Allow],
    ) -> bool {
        let Some(chart) = recording.chart(id) else { return false };
        let kind = self.kind();
        let states = self.states(chart);
        let states = if states.is_empty() { active } else { &states };
        let event = self.event().and_then(|event| chart.events.get(event.index()));
        let (value, var) = match self {
            Self::Extreme { name, var, .. } => (Some(name), *var),
            _ => (None, None),
        };
        let spans = [
            self.row().map(|row| chart[row].span),
            if let Self::Invariant(at) = *self { Some(chart.invariants[at].span) } else { None },
            var.map(|var| chart[var].decl.name_span),
            event.map(|it| it.decl.name_span),
        ];
        let is_named = |name: &String| {
            let mut above = states.iter().flat_map(|&state| chart.lineage(state));
            value == Some(name)
                || event.is_some_and(|event| event.decl.name == *name)
                || above.any(|state| {
                    chart[state].decl.title() == name || recording.state_name(id, state) == *name
                })
        };
        spans.into_iter().flatten().any(|span| chart.allows_at(kind, span))
            || states.iter().chain([&StateId::ROOT]).any(|&state| chart.allows_in(kind, state))
            || allowed
                .iter()
                .any(|allow| allow.kind == kind && allow.name.as_ref().is_none_or(is_named))
    }
}
