//! One way to step a machine, whichever form it has.

#[cfg(feature = "alloc")]
use crate::Save;
use crate::{Machine, Observer, Report, Runs, State, StateId};

/// What a game can ask a machine to do. `E` is its `Event` enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<E> {
    /// Take one tick.
    Tick,
    /// Take one tick in which the clock moves by this many.
    Advance(u32),
    /// Take an event.
    Send(E),
    /// Run the `exit` blocks and end.
    Stop,
}

impl<E> Input<E> {
    /// The same, with any event converted.
    #[inline]
    pub fn map<F>(self, convert: impl FnOnce(E) -> F) -> Input<F> {
        match self {
            Self::Tick => Input::Tick,
            Self::Advance(ticks) => Input::Advance(ticks),
            Self::Send(event) => Input::Send(convert(event)),
            Self::Stop => Input::Stop,
        }
    }
}

/// The `Vars` struct of the machine `S`.
pub type VarsOf<S> = <<S as Step>::Machine as Machine>::Vars;

/// The `Event` enum of the machine `S`.
pub type EventOf<S> = <<S as Step>::Machine as Machine>::Event;

/// The methods that [`Step`] provides. `Hot` and `Interpreted` have them as their own too, so that
/// only generic code has to import the trait.
macro_rules! stepping_methods {
    ($vis:vis, $machine:ty) => {
        /// Takes one tick.
        #[cfg_attr(not(debug_assertions), inline(always))]
        $vis fn tick<H: ?Sized>(&mut self, host: &mut H) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Tick, host, &mut ())
        }

        /// Takes one tick, and tells `observer`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        $vis fn tick_with<H: ?Sized>(&mut self, host: &mut H, observer: &mut (impl Observer + ?Sized)) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Tick, host, observer)
        }

        /// Takes one tick in which the clock moves by `ticks`. With 0 it does nothing.
        #[inline]
        $vis fn advance<H: ?Sized>(&mut self, ticks: u32, host: &mut H) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Advance(ticks), host, &mut ())
        }

        /// Takes a long step, and tells `observer`.
        #[inline]
        $vis fn advance_with<H: ?Sized>(&mut self, ticks: u32, host: &mut H, observer: &mut (impl Observer + ?Sized)) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Advance(ticks), host, observer)
        }

        /// Offers an event. The report says whether a transition took it.
        #[cfg_attr(not(debug_assertions), inline(always))]
        $vis fn send<H: ?Sized>(&mut self, event: impl Into<<$machine as Machine>::Event>, host: &mut H) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Send(event.into()), host, &mut ())
        }

        /// Offers an event, and tells `observer`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        $vis fn send_with<H: ?Sized>(
            &mut self,
            event: impl Into<<$machine as Machine>::Event>,
            host: &mut H,
            observer: &mut (impl Observer + ?Sized),
        ) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Send(event.into()), host, observer)
        }

        /// Runs the `exit` blocks and ends the machine.
        $vis fn stop<H: ?Sized>(&mut self, host: &mut H) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Stop, host, &mut ())
        }

        /// Runs the `exit` blocks and ends the machine, and tells `observer`.
        $vis fn stop_with<H: ?Sized>(&mut self, host: &mut H, observer: &mut (impl Observer + ?Sized)) -> Report
        where
            $machine: Runs<H>,
        {
            self.step(Input::Stop, host, observer)
        }

        /// Whether the state `S` is active.
        #[inline]
        $vis fn is_in<S: State<Machine = $machine>>(&self) -> bool {
            self.is_active(S::ID)
        }
    };
}

/// Gives a form of the machine `M` all the methods of [`Step`] as its own.
macro_rules! inherent_methods {
    () => {
        crate::step::stepping_methods!(pub, M);

        /// Its variables.
        #[inline]
        pub fn vars(&self) -> &M::Vars {
            Step::vars(self)
        }

        /// Its variables, to write. A write triggers nothing until the next call.
        #[inline]
        pub fn vars_mut(&mut self) -> &mut M::Vars {
            Step::vars_mut(self)
        }

        /// The active leaf, or the outermost active parallel state. `None` after `stop`, and in a
        /// state that the game was not built with.
        #[inline]
        pub fn state(&self) -> Option<M::State> {
            Step::state(self)
        }

        /// Whether `state`, which is by the ids of the compiled chart, is active.
        #[inline]
        pub fn is_active(&self, state: StateId) -> bool {
            Step::is_active(self, state)
        }

        /// Whether it has reached a top-level final state, or been stopped.
        #[inline]
        pub fn is_ended(&self) -> bool {
            Step::is_ended(self)
        }

        /// All that it remembers, by name.
        #[cfg(feature = "alloc")]
        pub fn save(&self) -> crate::Save {
            Step::save(self)
        }
    };
}

pub(crate) use {inherent_methods, stepping_methods};

/// A running machine: a compiled one, a [`Hot`](crate::hot::Hot) or an `Interpreted`. Code that is
/// written for this trait works with all three.
///
/// ```
/// use fsm_core::Step;
/// use fsm_core::hot::{Hot, Reloader};
///
/// fsm_core::machine! { machine Fuse { state Lit { after 3 -> Out; } final Out; } }
///
/// fn ticks_to_end(mut fuse: impl Step<Machine = Fuse>) -> u32 {
///     let mut ticks = 0;
///     while !fuse.is_ended() {
///         fuse.tick(&mut ());
///         ticks += 1;
///     }
///     ticks
/// }
///
/// assert_eq!(ticks_to_end(Fuse::new(Default::default(), &mut ())), 3);
/// assert_eq!(ticks_to_end(Hot::new(&Reloader::new(), Default::default(), &mut ())), 3);
/// ```
pub trait Step {
    /// The compiled machine whose host trait, variables, events and states it has.
    type Machine: Machine;

    /// Makes one call, runs it to completion, and tells `observer`.
    fn step<H: ?Sized>(
        &mut self,
        input: Input<EventOf<Self>>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        Self::Machine: Runs<H>;

    stepping_methods!(, Self::Machine);

    /// Its variables.
    fn vars(&self) -> &VarsOf<Self>;

    /// Its variables, to write. A write triggers nothing until the next call.
    fn vars_mut(&mut self) -> &mut VarsOf<Self>;

    /// Whether `state`, which is by the ids of the compiled chart, is active.
    fn is_active(&self, state: StateId) -> bool;

    /// The id of its [`state`](Self::state).
    fn typestate(&self) -> Option<StateId>;

    /// The active leaf, or the outermost active parallel state. `None` after `stop`, and in a state
    /// that the game was not built with.
    #[inline]
    fn state(&self) -> Option<<Self::Machine as Machine>::State> {
        Self::Machine::state_of(self.typestate()?)
    }

    /// Whether it has reached a top-level final state, or been stopped.
    fn is_ended(&self) -> bool;

    /// All that it remembers, by name.
    #[cfg(feature = "alloc")]
    fn save(&self) -> Save;
}

/// Writes [`Step::save`] for a compiled machine, if `fsm-core` has a feature that needs it.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_method {
    () => {
        fn save(&self) -> $crate::Save {
            $crate::Save::of(self)
        }
    };
}

#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __save_method {
    () => {};
}
