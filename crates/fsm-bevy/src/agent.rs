use bevy_ecs::prelude::*;
use fsm_core::Machine;

use crate::Brain;
use crate::tracks::Sender;

/// The host of one entity's machine, for the length of one call. Implement the machine's `Host` for it.
pub struct Agent<'a, P> {
    /// The entity whose machine is running.
    pub entity: Entity,
    /// The system parameter that the plugin was given.
    pub world: &'a mut P,
    pub(crate) commands: Commands<'a, 'a>,
    pub(crate) sender: Sender,
}

impl<P> Agent<'_, P> {
    /// Sends an event to the machine `M` of another entity. A recording notes who sent it.
    pub fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>) {
        post::<M>(&mut self.commands, entity, event.into(), self.sender);
    }
}

/// Sends events by way of [`Commands`], from a system that has no [`Brain`] in hand.
pub trait SendTo {
    /// Sends an event to the machine `M` of `entity`. If there is none by then, nothing happens.
    fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>);
}

impl SendTo for Commands<'_, '_> {
    fn send_to<M: Machine>(&mut self, entity: Entity, event: impl Into<M::Event>) {
        post::<M>(self, entity, event.into(), Sender::default());
    }
}

fn post<M: Machine>(commands: &mut Commands, entity: Entity, event: M::Event, sender: Sender) {
    commands.queue(move |world: &mut World| {
        if let Some(mut brain) = world.get_mut::<Brain<M>>(entity) {
            brain.inbox.push((event, sender));
        }
    });
}
