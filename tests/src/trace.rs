use std::collections::BTreeSet;

use fsm_chart::Chart;
use fsm_core::{
    Call, EventId, Fault, FaultKind, FnId, Observer, RowId, Signal, StateId, StateKind, Table,
    Value, VarId, VarKind, Variables,
};

/// Never active. What is kept of a state is stale while that is.
const NOBODY: StateId = StateId(u16::MAX);

/// One thing that an observer heard.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is a method of `Observer`")]
pub enum Note {
    Begin(String, Vec<Value>),
    End(Vec<Value>),
    Offered(Signal, Vec<Value>),
    Dropped(EventId, Vec<Value>),
    Asked(FnId, Vec<Value>, Option<Value>),
    Fired(RowId),
    Entered(StateId),
    Exited(StateId),
    Fault(Fault),
}

/// Writes down all that it hears, and panics unless entries and exits pair up.
#[derive(Debug, Default)]
pub struct Trace {
    /// In order.
    pub notes: Vec<Note>,
    /// The states entered and not yet exited.
    pub open: BTreeSet<StateId>,
    /// The state that each variable belongs to, if those of inactive states are to be left out.
    owners: Vec<StateId>,
    overruns: usize,
    is_partial: bool,
}

impl Trace {
    /// For a machine that is joined in mid-run or rolled back, whose entries and exits need not pair up.
    pub fn of_any_part() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    /// One that leaves out the variables of inactive states, which no chart can read and no save keeps.
    pub fn of_living_vars(table: &Table) -> Self {
        Self {
            owners: table
                .vars
                .iter()
                .map(|var| if var.kind == VarKind::Kept { NOBODY } else { var.state })
                .collect(),
            ..Self::default()
        }
    }

    /// As [`of_any_part`](Self::of_any_part).
    #[must_use]
    pub fn joined_in_mid_run(self) -> Self {
        Self { is_partial: true, ..self }
    }

    /// Whether calls keep running out of steps. More of that is slow, and shows nothing new.
    pub fn is_livelocked(&self) -> bool {
        self.overruns >= 2
    }

    fn all(&self, vars: &dyn Variables) -> Vec<Value> {
        let is_living = |state: &StateId| *state == StateId::ROOT || self.open.contains(state);
        let kept =
            (0..).map(VarId).filter(|var| self.owners.get(var.index()).is_none_or(is_living));
        kept.map_while(|var| vars.get(var)).collect()
    }
}

impl Observer for Trace {
    fn begin(&mut self, call: Call<'_>, vars: &dyn Variables) {
        self.notes.push(Note::Begin(format!("{call:?}"), self.all(vars)));
    }

    fn end(&mut self, vars: &dyn Variables) {
        self.notes.push(Note::End(self.all(vars)));
    }

    fn offered(&mut self, signal: Signal, payload: &[Value]) {
        self.notes.push(Note::Offered(signal, payload.to_vec()));
    }

    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        self.notes.push(Note::Dropped(event, payload.to_vec()));
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.notes.push(Note::Asked(function, args.to_vec(), answer));
    }

    fn fired(&mut self, row: RowId) {
        self.notes.push(Note::Fired(row));
    }

    fn entered(&mut self, state: StateId) {
        assert!(
            self.open.insert(state) || self.is_partial,
            "{state:?} is entered while it is active"
        );
        self.notes.push(Note::Entered(state));
    }

    fn exited(&mut self, state: StateId) {
        assert!(
            self.open.remove(&state) || self.is_partial,
            "{state:?} is exited without an entry"
        );
        self.notes.push(Note::Exited(state));
    }

    fn fault(&mut self, fault: Fault) {
        self.overruns += usize::from(fault.kind == FaultKind::TooManySteps);
        self.notes.push(Note::Fault(fault));
    }
}

/// Panics unless `active` is a set of states that a running machine can be in.
pub fn assert_legal(chart: &Chart, active: &[StateId]) {
    assert_eq!(active.first(), Some(&StateId::ROOT));
    for &id in active {
        let state = &chart[id];
        let wanted = match state.kind {
            StateKind::Compound => 1,
            StateKind::History { .. } => panic!("the history state {id:?} is active"),
            _ => state.children.len(),
        };
        let found = state.children.iter().filter(|child| active.contains(child)).count();
        assert_eq!(found, wanted, "active children of {id:?} in {active:?}");
        assert!(
            state.parent.is_none_or(|parent| active.contains(&parent)),
            "{id:?} has no parent in {active:?}"
        );
    }
}
