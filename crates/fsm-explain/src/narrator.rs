//! The one place that words what a machine did, for Why, replay, `fsm run` and the editor's trials.

use fsm_chart::model::{BlockId, Implied, TaskCall};
use fsm_chart::{Chart, EventId, FnId, RowId, Signal, StateId, Value, VarId};
use fsm_core::{Call, Fault, Observer, Variables};

/// Something that happened in a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The game wrote a variable.
    Wrote(VarId, Value),
    /// An action of this block changed a variable from one value to another.
    Changed(BlockId, VarId, [Value; 2]),
    /// A signal was offered, with this payload.
    Offered(Signal, Vec<Value>),
    /// A transition fired.
    Fired(RowId),
    /// The host was called, and gave this answer.
    Called(FnId, Vec<Value>, Option<Value>),
    /// A state was left.
    Left(StateId),
    /// A state was entered.
    Entered(StateId),
    /// No transition took an event.
    Dropped(EventId, Vec<Value>),
    /// Something went wrong.
    Fault(Fault),
    /// In a replay: the host was asked something that was not recorded, and the explanation ends.
    Unanswered(FnId, Vec<Value>),
}

impl Effect {
    /// In words, by the names of `chart`.
    pub fn show(&self, chart: &Chart) -> String {
        let (verb, rest) = self.words(chart);
        format!("{verb} {rest}")
    }

    /// The first word of [`show`](Self::show), and the rest.
    pub fn words(&self, chart: &Chart) -> (&'static str, String) {
        let name = |state: StateId| chart.path_or_name(state);
        match self {
            Self::Wrote(var, value) => {
                ("set", format!("{} = {}", chart.var_path(*var), chart.show(*value)))
            }
            Self::Changed(_, var, [old, new]) => {
                let [old, new] = show_apart(chart, *old, *new);
                ("changed", format!("{} {old} → {new}", chart[*var].decl.name))
            }
            Self::Offered(Signal::Tick, _) => ("tick", String::new()),
            Self::Offered(Signal::Event(event), payload) => {
                ("event", chart.show_event(*event, payload))
            }
            Self::Offered(Signal::Done(state), _) => ("done", name(*state)),
            Self::Offered(Signal::Failed(state), _) => ("failed", name(*state)),
            Self::Offered(Signal::Timer(timer), _)
                if let Some(Implied::Buffer(event)) = chart.implied_by_timer(*timer) =>
            {
                ("timer", format!("of the held {} ran out", chart.event_name(event)))
            }
            Self::Offered(Signal::Timer(timer), _) => {
                ("timer", format!("of {} ran out", name(chart[*timer].state)))
            }
            Self::Fired(row) if let Some(Implied::Buffer(event)) = chart[*row].implied => {
                ("held", format!("{} in {}", chart.event_name(event), name(chart[*row].source)))
            }
            Self::Fired(row) => {
                ("fired", format!("{}: {}", name(chart[*row].source), chart.show_row(*row)))
            }
            Self::Called(id, args, None) => {
                let verb = match chart[*id].task {
                    Some(TaskCall::Start) => "started",
                    Some(TaskCall::Cancel) => "cancelled",
                    _ => "called",
                };
                (verb, chart.show_call(chart.declared_function(*id), args))
            }
            Self::Called(id, args, Some(answer)) => {
                ("asked", format!("{} = {}", chart.show_call(*id, args), chart.show(*answer)))
            }
            Self::Unanswered(id, args) => {
                ("asked", format!("{}: not recorded", chart.show_call(*id, args)))
            }
            Self::Left(state) => ("left", name(*state)),
            Self::Entered(state) => ("entered", name(*state)),
            Self::Dropped(EventId::UNDECLARED, _) => {
                ("dropped", "the event: no transition took it".into())
            }
            Self::Dropped(event, payload) => {
                ("dropped", format!("{}: no transition took it", chart.show_event(*event, payload)))
            }
            Self::Fault(Fault { kind, state, row }) => {
                let at =
                    row.map(|row| format!(", at `{}`", chart.show_row(row))).unwrap_or_default();
                ("fault:", format!("{kind} in {}{at}", name(*state)))
            }
        }
    }

    /// Whether it is a dropped event or a fault.
    pub fn is_trouble(&self) -> bool {
        matches!(self, Self::Dropped(..) | Self::Fault(_))
    }
}

/// Both values rounded, unless that would make two that differ read the same.
pub fn show_apart(chart: &Chart, a: Value, b: Value) -> [String; 2] {
    let rounded = [a, b].map(|it| chart.show_rounded(it));
    if rounded[0] == rounded[1] && a != b { [a, b].map(|it| chart.show(it)) } else { rounded }
}

/// An observer that lists the effects of the latest call, in order.
#[derive(Clone, Debug, Default)]
pub struct Effects(pub Vec<Effect>);

impl Observer for Effects {
    fn begin(&mut self, _: Call<'_>, _: &dyn Variables) {
        self.0.clear();
    }

    fn offered(&mut self, signal: Signal, payload: &[Value]) {
        self.0.push(Effect::Offered(signal, payload.into()));
    }

    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        self.0.push(Effect::Dropped(event, payload.into()));
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.0.push(Effect::Called(function, args.into(), answer));
    }

    fn fired(&mut self, row: RowId) {
        self.0.push(Effect::Fired(row));
    }

    fn entered(&mut self, state: StateId) {
        self.0.push(Effect::Entered(state));
    }

    fn exited(&mut self, state: StateId) {
        self.0.push(Effect::Left(state));
    }

    fn fault(&mut self, fault: Fault) {
        self.0.push(Effect::Fault(fault));
    }
}
