use core::fmt;
#[cfg(feature = "hot-reload")]
use std::boxed::Box;

use super::Reloader;
#[cfg(feature = "hot-reload")]
use super::shared::Follower;
#[cfg(feature = "hot-reload")]
use crate::interpreter::Interpreted;
use crate::{Machine, Observer, Report, Runs, State, StateId};
#[cfg(any(feature = "serde", feature = "interpreter"))]
use crate::{Save, SaveError};

/// A machine that follows its [`Reloader`]: the compiled `M` until the chart changes, and an
/// interpreter of the new chart from its next call after that.
///
/// It keeps its states, variables and timers as a restored [save](crate::Save) does, but where a
/// save would be refused it goes on with what fits. It has no typestates, which hold for one chart only.
#[derive(Clone)]
pub struct Hot<M: Machine> {
    form: Form<M>,
    #[cfg(feature = "hot-reload")]
    follower: Follower<M>,
}

#[derive(Clone)]
pub(super) enum Form<M: Machine> {
    Compiled(M),
    #[cfg(feature = "hot-reload")]
    Loaded(Box<Interpreted<M>>),
}

/// The same code for either form.
macro_rules! either {
    ($form:expr, $machine:ident => $code:expr) => {
        match $form {
            Form::Compiled($machine) => $code,
            #[cfg(feature = "hot-reload")]
            Form::Loaded($machine) => $code,
        }
    };
}

impl<M: Machine> Form<M> {
    #[inline]
    pub fn vars(&self) -> &M::Vars {
        either!(self, machine => machine.vars())
    }

    #[cfg(any(feature = "serde", feature = "interpreter"))]
    pub fn save(&self) -> Save {
        either!(self, machine => machine.save())
    }
}

#[cfg_attr(not(feature = "hot-reload"), expect(unused_variables))]
impl<M: Machine> Hot<M> {
    /// Starts a machine of the latest chart.
    pub fn new<H: ?Sized>(reloader: &Reloader<M>, vars: M::Vars, host: &mut H) -> Self
    where
        M: Runs<H>,
    {
        Self::new_with(reloader, vars, host, &mut ())
    }

    /// Starts a machine of the latest chart, and tells `observer`.
    pub fn new_with<H: ?Sized>(
        reloader: &Reloader<M>,
        vars: M::Vars,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Self
    where
        M: Runs<H>,
    {
        #[cfg(feature = "hot-reload")]
        let follower = match Follower::new(&reloader.shared) {
            (follower, Some(program)) => {
                let machine = Interpreted::new_with(&program, vars, host, observer);
                return Self { form: Form::Loaded(Box::new(machine)), follower };
            }
            (follower, None) => follower,
        };
        Self {
            form: Form::Compiled(M::new_with(vars, host, observer)),
            #[cfg(feature = "hot-reload")]
            follower,
        }
    }

    /// A machine of the latest chart that goes on as the saved one would. No `enter` is run.
    #[cfg(any(feature = "serde", feature = "interpreter"))]
    pub fn restore(reloader: &Reloader<M>, save: &Save) -> Result<Self, SaveError> {
        #[cfg(feature = "hot-reload")]
        let follower = match Follower::new(&reloader.shared) {
            (follower, Some(program)) => {
                let machine = Interpreted::restore(&program, save)?;
                return Ok(Self { form: Form::Loaded(Box::new(machine)), follower });
            }
            (follower, None) => follower,
        };
        Ok(Self {
            form: Form::Compiled(M::restore(save)?),
            #[cfg(feature = "hot-reload")]
            follower,
        })
    }

    /// Takes up the latest chart of `reloader` at once, and follows that one from now on.
    pub fn follow(&mut self, reloader: &Reloader<M>) {
        #[cfg(feature = "hot-reload")]
        self.follower.follow(&reloader.shared, &mut self.form);
    }
}

impl<M: Machine> Hot<M> {
    #[inline]
    fn latest(&mut self) -> &mut Form<M> {
        #[cfg(feature = "hot-reload")]
        self.follower.catch_up(&mut self.form);
        &mut self.form
    }

    /// Takes one tick.
    #[inline]
    pub fn tick<H: ?Sized>(&mut self, host: &mut H) -> Report
    where
        M: Runs<H>,
    {
        self.tick_with(host, &mut ())
    }

    /// Takes one tick, and tells `observer`.
    #[inline]
    pub fn tick_with<H: ?Sized>(
        &mut self,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        either!(self.latest(), machine => machine.tick_with(host, observer))
    }

    /// Offers an event.
    #[inline]
    pub fn send<H: ?Sized>(&mut self, event: impl Into<M::Event>, host: &mut H) -> Report
    where
        M: Runs<H>,
    {
        self.send_with(event, host, &mut ())
    }

    /// Offers an event, and tells `observer`.
    #[inline]
    pub fn send_with<H: ?Sized>(
        &mut self,
        event: impl Into<M::Event>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        either!(self.latest(), machine => machine.send_with(event.into(), host, observer))
    }

    /// Runs the `exit` blocks and ends the machine.
    pub fn stop<H: ?Sized>(&mut self, host: &mut H) -> Report
    where
        M: Runs<H>,
    {
        self.stop_with(host, &mut ())
    }

    /// Runs the `exit` blocks and ends the machine, and tells `observer`.
    pub fn stop_with<H: ?Sized>(
        &mut self,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        either!(self.latest(), machine => machine.stop_with(host, observer))
    }

    /// Its variables.
    #[inline]
    pub fn vars(&self) -> &M::Vars {
        self.form.vars()
    }

    /// Its variables, to write. A write triggers nothing until the next call.
    #[inline]
    pub fn vars_mut(&mut self) -> &mut M::Vars {
        either!(&mut self.form, machine => machine.vars_mut())
    }

    /// Whether the state `S` is active.
    #[inline]
    pub fn is_in<S: State<Machine = M>>(&self) -> bool {
        self.is_active(S::ID)
    }

    /// Whether `state`, which is by the ids of the compiled chart, is active.
    #[inline]
    pub fn is_active(&self, state: StateId) -> bool {
        either!(&self.form, machine => machine.is_active(state))
    }

    /// The active leaf, or the outermost active parallel state. `None` after `stop`, and in a state
    /// that the game was not built with.
    #[inline]
    pub fn state(&self) -> Option<M::State> {
        either!(&self.form, machine => machine.state())
    }

    /// Whether it has reached a top-level final state, or been stopped.
    #[inline]
    pub fn is_ended(&self) -> bool {
        either!(&self.form, machine => machine.is_ended())
    }

    /// The compiled chart's id for a `state` that an observer heard of in the latest call. `None` if
    /// the game was not built with that state.
    #[inline]
    pub fn compiled_id(&self, state: StateId) -> Option<StateId> {
        match &self.form {
            Form::Compiled(_) => Some(state),
            #[cfg(feature = "hot-reload")]
            Form::Loaded(machine) => machine.compiled_id(state),
        }
    }

    /// All that it remembers, by name.
    #[cfg(any(feature = "serde", feature = "interpreter"))]
    pub fn save(&self) -> Save {
        self.form.save()
    }
}

#[cfg(feature = "serde")]
impl<M: Machine> serde::Serialize for Hot<M> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

impl<M: Machine> fmt::Debug for Hot<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        either!(&self.form, machine => machine.fmt(f))
    }
}
