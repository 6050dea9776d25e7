//! What every compiled machine can do, for code that works with any of them.

use core::fmt;

use crate::part::Parts;
use crate::{
    EventId, FnId, Input, Observer, Part, Report, StateId, StateVisitor, Step, Table, Value, VarId,
};
#[cfg(feature = "alloc")]
use crate::{Loss, Save, SaveError};

/// Variables, read by id.
pub trait Variables {
    /// The value of `var`, if there is such a variable.
    fn get(&self, var: VarId) -> Option<Value>;

    /// Gives all that is remembered between calls. For a machine, which is what an [`Observer`] is
    /// shown, that is enough to resume it. Of the states in one region, only the deepest need be given.
    fn parts(&self, give: &mut dyn FnMut(Part<'_>)) {
        (0..).map(VarId).map_while(|var| Some(Part::Var(var, self.get(var)?))).for_each(give);
    }

    /// The table of a compiled machine.
    #[doc(hidden)]
    fn table(&self) -> Option<&'static Table> {
        None
    }

    /// Tells apart the charts that interpreters run. It is 0 for all else.
    #[doc(hidden)]
    #[inline]
    fn program_id(&self) -> u64 {
        0
    }

    /// The source of a machine's chart.
    fn source(&self) -> Option<&str> {
        self.table().map(|table| table.source)
    }

    /// What the ids of a machine's chart stand for.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    fn symbols(&self) -> Option<crate::Symbols> {
        self.table().map(Table::symbols)
    }
}

/// A machine's `Event` enum, to and from plain values.
pub trait ChartEvent: Copy + fmt::Debug + Send + Sync + 'static {
    /// Calls `read` with the event's id and payload.
    fn with_parts<R>(self, read: impl FnOnce(EventId, &[Value]) -> R) -> R;

    /// The event with this id and payload, if they fit.
    fn from_parts(event: EventId, payload: &[Value]) -> Option<Self>;
}

/// A compiled machine, as [`machine!`](crate::machine) makes it.
pub trait Machine:
    Step<Machine = Self> + Variables + Parts + Clone + fmt::Debug + Send + Sync + 'static
{
    /// The chart as data.
    const TABLE: &'static Table;

    /// The machine's variables, as a struct.
    type Vars: Variables + Clone + Default + fmt::Debug + Send + Sync;

    /// Any of its events, as an enum.
    type Event: ChartEvent;

    /// Its leaves and outermost parallel states, as an enum.
    type State: Copy + Eq + fmt::Debug + Send + Sync;

    /// Writes one of `vars` by id. Says whether there is such a variable, of that type.
    fn set_var(vars: &mut Self::Vars, var: VarId, value: Value) -> bool;

    /// `event` as its own, if that is the `Event` of one of its libraries.
    #[doc(hidden)]
    fn shared_event(_event: &dyn core::any::Any) -> Option<Self::Event> {
        None
    }

    /// `state` as a variant of [`Self::State`], if it is one.
    fn state_of(state: StateId) -> Option<Self::State>;

    /// Shows `visitor` the type of each state, in written order. History states have none.
    fn visit_states(visitor: &mut impl StateVisitor<Self>);

    /// A machine that goes on as the saved one would, unless something would be lost.
    #[cfg(feature = "alloc")]
    fn restore(save: &Save) -> Result<Self, SaveError> {
        SaveError::if_lossy(Self::TABLE.name, save.restore())
    }

    /// A machine with all of the save that fits, and what did not.
    #[cfg(feature = "alloc")]
    fn restore_lossy(save: &Save) -> (Self, alloc::vec::Vec<Loss>) {
        save.restore()
    }
}

/// A machine that can run on the host `H`, which is to say that `H` implements its `Host` trait.
#[diagnostic::on_unimplemented(
    message = "`{H}` is not a host of the machine `{Self}`",
    note = "implement the machine's `Host` trait for `{H}`"
)]
pub trait Runs<H: ?Sized>: Machine {
    /// Starts a machine.
    fn new_with(vars: Self::Vars, host: &mut H, observer: &mut (impl Observer + ?Sized)) -> Self;

    /// What [`Step::step`] comes to once the host is known to fit.
    #[doc(hidden)]
    fn run(
        &mut self,
        input: Input<Self::Event>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report;

    /// Calls one of the host's functions by id, and gives its answer. Nothing is called unless the
    /// arguments fit.
    fn call(host: &mut H, function: FnId, args: &[Value]) -> Option<Value>;
}

/// The `Debug` of every compiled machine: its active leaves and its variables.
pub fn debug<M: Machine>(
    machine: &M,
    vars: &dyn fmt::Debug,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let leaves = fmt::from_fn(|f| {
        let states = M::TABLE.states.iter().enumerate();
        let active = states
            .filter(|&(at, state)| state.kind.is_leaf() && machine.is_active(StateId::at(at)));
        f.debug_list().entries(active.map(|(_, state)| state.path)).finish()
    });
    f.debug_struct(M::TABLE.name).field("in", &leaves).field("vars", vars).finish()
}
