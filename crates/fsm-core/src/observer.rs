#[cfg(feature = "interpreter")]
use crate::interpreter::Reasoning;
use crate::{EventId, Fault, FnId, RowId, Signal, StateId, Value, Variables};

/// What the game asked of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call<'a> {
    /// To start.
    Start,
    /// To take one tick.
    Tick,
    /// To take one tick in which the clock moves by this many, which is more than 1.
    Advance(u32),
    /// To take this event, with this payload.
    Send(EventId, &'a [Value]),
    /// To run its `exit` blocks and end.
    Stop,
    /// To exit these states, which a hot reload takes it out of. Its next call is on the new chart.
    Leave(&'a [StateId]),
}

impl Call<'_> {
    /// By how much it moves the machine's clock.
    pub fn ticks(self) -> u32 {
        match self {
            Self::Tick => 1,
            Self::Advance(ticks) => ticks,
            _ => 0,
        }
    }
}

/// Hears everything that a machine does, in order. `()` hears nothing and costs nothing.
///
/// A compiled and an interpreted machine tell an observer exactly the same, but for `reasoned`.
#[allow(unused_variables)]
pub trait Observer {
    /// A call begins. Any variable that differs from the last [`end`](Self::end) was written by the game.
    #[inline]
    fn begin(&mut self, call: Call<'_>, vars: &dyn Variables) {}

    /// The call has run to completion.
    #[inline]
    fn end(&mut self, vars: &dyn Variables) {}

    /// A signal is about to be offered to the active states' transitions.
    #[inline]
    fn offered(&mut self, signal: Signal, payload: &[Value]) {}

    /// No transition took an event.
    #[inline]
    fn dropped(&mut self, event: EventId, payload: &[Value]) {}

    /// The host was called, and gave this answer.
    #[inline]
    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {}

    /// A transition won. Its exits, actions and entries follow, after any transitions that fire with it.
    #[inline]
    fn fired(&mut self, row: RowId) {}

    /// A state became active. Its `enter` block follows.
    #[inline]
    fn entered(&mut self, state: StateId) {}

    /// A state has run its `exit` block and is no longer active.
    #[inline]
    fn exited(&mut self, state: StateId) {}

    /// Something went wrong. The machine goes on.
    #[inline]
    fn fault(&mut self, fault: Fault) {}

    /// Whether an interpreter is to call [`reasoned`](Self::reasoned), which it does for every expression.
    #[cfg(feature = "interpreter")]
    #[inline]
    fn wants_reasons(&self) -> bool {
        false
    }

    /// How the transitions are being chosen. Only an interpreter tells this.
    #[cfg(feature = "interpreter")]
    #[inline]
    fn reasoned(&mut self, reasoning: Reasoning<'_>) {}
}

impl Observer for () {}

macro_rules! forward {
    ($($(#[$only:meta])? $method:ident($($arg:ident: $ty:ty),*);)*) => {
        /// Two observers, which hear everything in turn.
        impl<A: Observer, B: Observer> Observer for (A, B) {$(
            $(#[$only])?
            #[inline]
            fn $method(&mut self, $($arg: $ty),*) {
                self.0.$method($($arg),*);
                self.1.$method($($arg),*);
            })*

            #[cfg(feature = "interpreter")]
            #[inline]
            fn wants_reasons(&self) -> bool {
                self.0.wants_reasons() || self.1.wants_reasons()
            }
        }

        /// An observer that may be switched off.
        impl<O: Observer> Observer for Option<O> {$(
            $(#[$only])?
            #[inline]
            fn $method(&mut self, $($arg: $ty),*) {
                if let Some(observer) = self {
                    observer.$method($($arg),*);
                }
            })*

            #[cfg(feature = "interpreter")]
            #[inline]
            fn wants_reasons(&self) -> bool {
                self.as_ref().is_some_and(O::wants_reasons)
            }
        }

        impl<O: Observer + ?Sized> Observer for &mut O {$(
            $(#[$only])?
            #[inline]
            fn $method(&mut self, $($arg: $ty),*) {
                (**self).$method($($arg),*);
            })*

            #[cfg(feature = "interpreter")]
            #[inline]
            fn wants_reasons(&self) -> bool {
                (**self).wants_reasons()
            }
        }
    };
}

forward! {
    begin(call: Call<'_>, vars: &dyn Variables);
    end(vars: &dyn Variables);
    offered(signal: Signal, payload: &[Value]);
    dropped(event: EventId, payload: &[Value]);
    asked(function: FnId, args: &[Value], answer: Option<Value>);
    fired(row: RowId);
    entered(state: StateId);
    exited(state: StateId);
    fault(fault: Fault);
    #[cfg(feature = "interpreter")]
    reasoned(reasoning: Reasoning<'_>);
}
