//! The ways to make a host of a system parameter.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemParam, SystemParamItem};
use fsm_core::{Machine, Runs, SharedEvent};

use crate::Agent;
use crate::agent::{post, post_shared};
use crate::tracks::Sender;

/// Something to do with a host, whatever its type.
pub trait WithHost<M: Machine> {
    /// Does it.
    fn run<H>(self, host: &mut H)
    where
        M: Runs<H>;
}

/// How the host of the machine `M` is made of the system parameter `P`.
#[diagnostic::on_unimplemented(
    message = "there is no host of `{M}` for the system parameter `{P}`",
    note = "implement the chart's `Host` for `Agent<'_, {P}>`, or with `HostPlugin` for `{P}` itself"
)]
pub trait HostKind<M: Machine, P: SystemParam>: 'static {
    #[doc(hidden)]
    fn lend(world: &mut SystemParamItem<P>, call: Caller<'_>, work: impl WithHost<M>);

    /// Runs the system that gives every machine of the chart its turn.
    #[doc(hidden)]
    fn tick_all(world: &mut World) -> Result<(), RegisteredSystemError>
    where
        Self: Sized,
        P: 'static,
    {
        world.run_system_cached(crate::plugin::tick::<M, P, Self>)
    }
}

/// Who a call is for.
pub struct Caller<'a> {
    pub(crate) entity: Entity,
    pub(crate) ticks: u32,
    pub(crate) sender: Sender,
    pub(crate) commands: Commands<'a, 'a>,
    pub(crate) current: &'a Current,
}

/// The host is an [`Agent`] around the system parameter.
pub struct InAgent;

impl<M, P: SystemParam + 'static> HostKind<M, P> for InAgent
where
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    fn lend(world: &mut SystemParamItem<P>, mut call: Caller<'_>, work: impl WithHost<M>) {
        work.run(&mut call.agent(world));
    }
}

impl Caller<'_> {
    pub(crate) fn agent<'a, P>(&'a mut self, world: &'a mut P) -> Agent<'a, P> {
        Agent {
            entity: self.entity,
            ticks: self.ticks,
            world,
            commands: self.commands.reborrow(),
            sender: self.sender,
        }
    }
}

/// The host is the system parameter itself.
pub struct Itself;

impl<M, P: SystemParam + 'static> HostKind<M, P> for Itself
where
    M: Machine + for<'w, 's> Runs<SystemParamItem<'w, 's, P>>,
{
    fn lend(world: &mut SystemParamItem<P>, call: Caller<'_>, work: impl WithHost<M>) {
        *call.current.lock() = (call.entity, call.sender, call.ticks);
        work.run(world);
    }
}

/// The entity whose machine is running. Machines run one at a time.
#[derive(Resource)]
pub struct Current(Mutex<(Entity, Sender, u32)>);

impl Default for Current {
    fn default() -> Self {
        Self(Mutex::new((Entity::PLACEHOLDER, Sender::default(), 1)))
    }
}

impl Current {
    fn lock(&self) -> std::sync::MutexGuard<'_, (Entity, Sender, u32)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A field for a system parameter that is a [host itself](crate::HostPlugin): the agent that it is asked about.
#[derive(SystemParam)]
pub struct Me<'w, 's> {
    current: Res<'w, Current>,
    commands: Commands<'w, 's>,
}

impl Me<'_, '_> {
    /// The entity whose machine is running.
    pub fn entity(&self) -> Entity {
        self.current.lock().0
    }

    /// `dt_ticks()`: how long the step is, and so how far a task should get in it.
    pub fn ticks(&self) -> u32 {
        self.current.lock().2
    }

    /// Sends an event to the machine `M` of another entity. A recording notes who sent it.
    pub fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>) {
        post::<M>(&mut self.commands, entity, event.into(), self.current.lock().1);
    }

    /// Sends a library's event to each machine of `entity` that uses the library.
    pub fn send_to_any(&mut self, entity: Entity, event: impl SharedEvent) {
        post_shared(&mut self.commands, entity, event, self.current.lock().1);
    }
}
