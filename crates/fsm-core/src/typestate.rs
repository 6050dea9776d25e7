//! Typestates: a view over a machine in which the active state is a type.

use core::fmt;
use core::marker::PhantomData;

use crate::{Input, Machine, Observer, Runs, StateId, Step};

/// The type that stands for one state of a chart.
pub trait State: 'static {
    /// The machine that it is a state of.
    type Machine: Machine;

    /// Its place in the [`Table`](crate::Table).
    const ID: StateId;
}

/// For code that needs the type of every state of `M`: see [`Machine::visit_states`].
pub trait StateVisitor<M> {
    /// Is shown the state `S`.
    fn visit<S: State<Machine = M>>(&mut self);
}

/// A state that a machine can be [`At`]: a leaf, or a parallel state taken as a whole.
#[diagnostic::on_unimplemented(
    message = "a machine cannot be at `{Self}` alone",
    note = "typestates are leaves and outermost parallel states; for any other state ask `is_in`, or bound on `Within`"
)]
pub trait Typestate: State {
    /// Where a tick may lead.
    type Tick<M: Handle<Machine = Self::Machine>>: Outcome<M>;
}

/// `Self` is the state `P` or lies below it.
#[diagnostic::on_unimplemented(message = "state `{Self}` is not within `{P}`")]
pub trait Within<P: State>: State {}

/// An event that has a transition in the state `S`, or in a state around it.
#[diagnostic::on_unimplemented(
    message = "state `{S}` has no transition for event `{Self}`",
    label = "`{S}` would drop this event",
    note = "add a transition for it to `{S}` in the chart, or use the machine's own `send`, which takes any event",
    note = "a typestate takes an event's own type, such as `event::Open`; the enum, as in `Event::Open`, is for the machine's `send`"
)]
pub trait Accepted<S: State>: Into<<S::Machine as Machine>::Event> {
    /// Where it may lead.
    type Next<M: Handle<Machine = S::Machine>>: Outcome<M>;
}

/// [`Accepted`], as a machine's code says it. Machines can share an event's type, so only with the machine as
/// `Self` can one impl cover all the states that inherit a transition.
pub trait Accepts<S, E> {
    /// Where it may lead.
    type Next<M: Handle<Machine = Self>>: Outcome<M>;
}

/// One of the states `G`, which treat some events alike.
#[diagnostic::on_unimplemented(
    message = "state `{Self}` has no transition for this event",
    label = "`{Self}` would drop it",
    note = "add a transition for it to `{Self}` in the chart, or use the machine's own `send`, which takes any event",
    note = "in generic code, bound the event: `where Hit: Accepted<S>`"
)]
pub trait Inherits<G>: State {}

#[diagnostic::do_not_recommend]
impl<S: State<Machine: Accepts<S, E>>, E: Into<<S::Machine as Machine>::Event>> Accepted<S> for E {
    type Next<M: Handle<Machine = S::Machine>> = <S::Machine as Accepts<S, E>>::Next<M>;
}

/// A machine, or a `&mut` to one.
pub trait Handle {
    /// The machine's type.
    type Machine: Machine;

    /// The machine.
    fn machine(&self) -> &Self::Machine;

    /// The machine, to step.
    fn machine_mut(&mut self) -> &mut Self::Machine;
}

impl<M: Machine> Handle for &mut M {
    type Machine = M;

    #[inline]
    fn machine(&self) -> &M {
        self
    }

    #[inline]
    fn machine_mut(&mut self) -> &mut M {
        self
    }
}

/// What a step gives: an [`At`], or an enum of them.
pub trait Outcome<M>: Sized {
    #[doc(hidden)]
    fn sort(machine: M) -> Self;

    /// The machine, whichever state it is in.
    fn into_inner(self) -> M;
}

/// A machine that is known to be in the state `S`. `M` is the machine, or a `&mut` to it.
///
/// A step consumes the value, so a state that has been left cannot be used.
pub struct At<S, M> {
    machine: M,
    state: PhantomData<fn() -> S>,
}

/// Labels `machine`, which must be in `S`.
#[inline]
pub fn at<S, M>(machine: M) -> At<S, M> {
    At { machine, state: PhantomData }
}

type Vars<S> = <<S as State>::Machine as Machine>::Vars;

impl<S: State, M: Handle<Machine = S::Machine>> At<S, M> {
    /// The machine, to look at.
    #[inline]
    pub fn machine(&self) -> &S::Machine {
        self.machine.machine()
    }

    /// Its variables.
    #[inline]
    pub fn vars(&self) -> &Vars<S> {
        self.machine().vars()
    }

    /// Its variables, to write. A write triggers nothing until the next step.
    #[inline]
    pub fn vars_mut(&mut self) -> &mut Vars<S> {
        self.machine.machine_mut().vars_mut()
    }

    /// Forgets the state, and gives the run-time form.
    #[inline]
    pub fn into_inner(self) -> M {
        self.machine
    }

    /// Takes one tick.
    #[inline]
    pub fn tick<H: ?Sized>(self, host: &mut H) -> S::Tick<M>
    where
        S: Typestate<Machine: Runs<H>>,
    {
        self.tick_with(host, &mut ())
    }

    /// Takes one tick, and tells `observer`.
    #[inline]
    pub fn tick_with<H: ?Sized>(
        mut self,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> S::Tick<M>
    where
        S: Typestate<Machine: Runs<H>>,
    {
        self.machine.machine_mut().tick_with(host, observer);
        Outcome::sort(self.machine)
    }

    /// Offers an event that this state has a transition for.
    #[inline]
    pub fn send<E: Accepted<S>, H: ?Sized>(self, event: E, host: &mut H) -> E::Next<M>
    where
        S::Machine: Runs<H>,
    {
        self.send_with(event, host, &mut ())
    }

    /// Offers an event that this state has a transition for, and tells `observer`.
    #[inline]
    pub fn send_with<E: Accepted<S>, H: ?Sized>(
        mut self,
        event: E,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> E::Next<M>
    where
        S::Machine: Runs<H>,
    {
        self.machine.machine_mut().send_with(event, host, observer);
        Outcome::sort(self.machine)
    }
}

impl<S: State, M: Handle> Outcome<M> for At<S, M> {
    #[inline]
    fn sort(machine: M) -> Self {
        debug_assert_eq!(
            machine.machine().typestate(),
            Some(S::ID),
            "the chart allows no other outcome"
        );
        at(machine)
    }

    #[inline]
    fn into_inner(self) -> M {
        self.machine
    }
}

impl<S, M: Clone> Clone for At<S, M> {
    fn clone(&self) -> Self {
        at(self.machine.clone())
    }
}

impl<S, M: fmt::Debug> fmt::Debug for At<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}

impl<S: Typestate, M: Handle<Machine = S::Machine>> At<S, M> {
    /// Takes one tick in which the clock moves by `ticks`. Any number of timers may fire in that, so it
    /// gives the machine back with its state out of its type.
    #[inline]
    pub fn advance<H: ?Sized>(mut self, ticks: u32, host: &mut H) -> M
    where
        S::Machine: Runs<H>,
    {
        self.machine.machine_mut().run(Input::Advance(ticks), host, &mut ());
        self.machine
    }
}
