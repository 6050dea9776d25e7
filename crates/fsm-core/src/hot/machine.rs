use core::fmt;
#[cfg(feature = "hot-reload")]
use std::boxed::Box;

use super::Reloader;
#[cfg(feature = "hot-reload")]
use super::reload_handle::ReloadHandle;
#[cfg(feature = "hot-reload")]
use crate::interpreter::Interpreted;
use crate::{Input, Machine, Observer, Report, Runs, State, StateId, Step};
#[cfg(feature = "alloc")]
use crate::{Loss, Save, SaveError};

/// A machine that follows its [`Reloader`]: the compiled `M` until the chart changes, and an
/// interpreter of the new chart from its next call after that.
///
/// It keeps all of its states, variables and timers that fit the new chart, and exits and enters the
/// states that the edit takes it out of and into. It has no typestates, which hold for one chart only.
#[derive(Clone)]
pub struct Hot<M: Machine> {
    form: Form<M>,
    #[cfg(feature = "hot-reload")]
    handle: ReloadHandle<M>,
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
        let handle = match ReloadHandle::new(&reloader.shared) {
            (handle, Some(program)) => {
                let machine = Interpreted::new_with(&program, vars, host, observer);
                return Self { form: Form::Loaded(Box::new(machine)), handle };
            }
            (handle, None) => handle,
        };
        Self {
            form: Form::Compiled(M::new_with(vars, host, observer)),
            #[cfg(feature = "hot-reload")]
            handle,
        }
    }

    /// A machine of the latest chart that goes on as the saved one would, unless something would be lost.
    #[cfg(feature = "alloc")]
    pub fn restore(reloader: &Reloader<M>, save: &Save) -> Result<Self, SaveError> {
        SaveError::if_lossy(M::TABLE.name, Self::restore_lossy(reloader, save))
    }

    /// A machine of the latest chart with all of the save that fits, and what did not.
    #[cfg(feature = "alloc")]
    pub fn restore_lossy(reloader: &Reloader<M>, save: &Save) -> (Self, alloc::vec::Vec<Loss>) {
        #[cfg(feature = "hot-reload")]
        let handle = match ReloadHandle::new(&reloader.shared) {
            (handle, Some(program)) => {
                let (machine, losses) = Interpreted::restore_lossy(&program, save);
                return (Self { form: Form::Loaded(Box::new(machine)), handle }, losses);
            }
            (handle, None) => handle,
        };
        let (machine, losses) = M::restore_lossy(save);
        let machine = Self {
            form: Form::Compiled(machine),
            #[cfg(feature = "hot-reload")]
            handle,
        };
        (machine, losses)
    }

    /// Follows `reloader` from its next call on.
    pub fn follow(&mut self, reloader: &Reloader<M>) {
        #[cfg(feature = "hot-reload")]
        (self.handle = ReloadHandle::behind(&reloader.shared));
    }

    /// Whether its next call will move it to another chart.
    #[inline]
    pub fn is_outdated(&self) -> bool {
        #[cfg(feature = "hot-reload")]
        return self.handle.is_behind();
        #[cfg(not(feature = "hot-reload"))]
        false
    }

    /// Moves to the latest chart now, and exits the states that this takes it out of. Each call
    /// begins with this. The states that it comes to are entered at the next call.
    #[inline]
    pub fn reload_with<H: ?Sized>(
        &mut self,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        #[cfg(feature = "hot-reload")]
        if self.handle.is_behind() {
            return self.handle.catch_up(&mut self.form, host, observer);
        }
        Report::default()
    }
}

impl<M: Machine> Hot<M> {
    crate::step::inherent_methods!();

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
}

impl<M: Machine> Step for Hot<M> {
    type Machine = M;

    #[inline(always)]
    fn step<H: ?Sized>(
        &mut self,
        input: Input<M::Event>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        let reload = self.reload_with(host, observer);
        either!(&mut self.form, machine => machine.step(input, host, observer)).after(reload)
    }

    #[inline]
    fn vars(&self) -> &M::Vars {
        either!(&self.form, machine => machine.vars())
    }

    #[inline]
    fn vars_mut(&mut self) -> &mut M::Vars {
        either!(&mut self.form, machine => machine.vars_mut())
    }

    #[inline]
    fn is_active(&self, state: StateId) -> bool {
        either!(&self.form, machine => machine.is_active(state))
    }

    #[inline]
    fn typestate(&self) -> Option<StateId> {
        either!(&self.form, machine => machine.typestate())
    }

    #[inline]
    fn is_ended(&self) -> bool {
        either!(&self.form, machine => machine.is_ended())
    }

    #[cfg(feature = "alloc")]
    fn save(&self) -> Save {
        either!(&self.form, machine => machine.save())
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
