use std::any::Any;

use bevy_ecs::prelude::*;
use fsm_core::{Machine, SharedEvent};

use crate::Brain;
use crate::tracks::Sender;

/// The host of one entity's machine, for the length of one call. Implement the machine's `Host` for it.
pub struct Agent<'a, P> {
    /// The entity whose machine is running.
    pub entity: Entity,
    /// `dt_ticks()`: how long the step is, and so how far a task should get in it.
    pub ticks: u32,
    /// The system parameter that the plugin was given.
    pub world: &'a mut P,
    pub(crate) commands: Commands<'a, 'a>,
    pub(crate) sender: Sender,
}

impl<'a, P> Agent<'a, P> {
    /// Commands, which are applied at the end of the chart's turn.
    pub fn commands(&mut self) -> &mut Commands<'a, 'a> {
        &mut self.commands
    }

    /// Sends an event to the machine `M` of another entity. A recording notes who sent it.
    pub fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>) {
        post::<M>(&mut self.commands, entity, event.into(), self.sender);
    }

    /// Sends a library's event to each machine of `entity` that uses the library.
    pub fn send_to_any(&mut self, entity: Entity, event: impl SharedEvent) {
        post_shared(&mut self.commands, entity, event, self.sender);
    }
}

/// Sends events by way of [`Commands`], from a system that has no [`Brain`] in hand.
pub trait SendTo {
    /// Sends an event to the machine `M` of `entity`. If there is none by then, nothing happens.
    fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>);

    /// Sends a library's event to each machine of `entity` that uses the library, whatever its kind.
    fn send_to_any(&mut self, entity: Entity, event: impl SharedEvent);
}

impl SendTo for Commands<'_, '_> {
    fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>) {
        post::<M>(self, entity, event.into(), Sender::default());
    }

    fn send_to_any(&mut self, entity: Entity, event: impl SharedEvent) {
        post_shared(self, entity, event, Sender::default());
    }
}

pub(crate) fn post<M: Machine>(
    commands: &mut Commands,
    entity: Entity,
    event: M::Event,
    sender: Sender,
) {
    commands.queue(move |world: &mut World| {
        if let Some(mut brain) = world.get_mut::<Brain<M>>(entity) {
            brain.inbox.push((event, sender));
        }
    });
}

type Deliver = fn(&mut World, Entity, &dyn Any, Sender);

/// For each kind of machine that has a plugin, the way to give it a library's event.
#[derive(Resource, Default)]
pub(crate) struct Inboxes(Vec<Deliver>);

impl Inboxes {
    pub fn add<M: Machine>(&mut self) {
        self.0.push(|world, entity, event, sender| {
            if let Some((event, mut brain)) =
                M::shared_event(event).zip(world.get_mut::<Brain<M>>(entity))
            {
                brain.inbox.push((event, sender));
            }
        });
    }
}

pub(crate) fn post_shared(
    commands: &mut Commands,
    entity: Entity,
    event: impl SharedEvent,
    sender: Sender,
) {
    let event = event.into_event();
    commands.queue(move |world: &mut World| {
        world.try_resource_scope(|world, inboxes: Mut<Inboxes>| {
            inboxes.0.iter().for_each(|deliver| deliver(world, entity, &event, sender));
        });
    });
}
