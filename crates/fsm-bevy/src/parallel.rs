//! Machines that tick on Bevy's task pool.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::Once;

use bevy_ecs::entity::{Entities, EntityAllocator};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, IterQueryData, QueryItem};
use bevy_ecs::system::{
    ReadOnlySystemParam, RegisteredSystemError, StaticSystemParam, SystemParamItem,
};
use bevy_ecs::world::CommandQueue;
use fsm_core::Machine;

use crate::batches::map_batches;
use crate::hosts::{Caller, Current, HostKind, WithHost};
use crate::plugin::Ticks;
use crate::step::{Calls, Turn, Work};
use crate::{Agent, Brain, LatestChart, MachinePlugin};

/// Makes hosts of the machine `M` that write only their own entity, so that many can run at once.
pub trait ParallelHost<M: Machine>: 'static {
    /// The components of its own entity that a host reads and writes.
    type Own: IterQueryData + 'static;
    /// All else that it reads.
    type World: ReadOnlySystemParam + 'static;

    /// Makes a host of these, and gives it to `turn`. The `agent` has the entity, the step and commands.
    fn lend(
        agent: Agent<'_, ()>,
        own: &mut QueryItem<'_, '_, Self::Own>,
        world: &SystemParamItem<'_, '_, Self::World>,
        turn: impl WithHost<M>,
    );
}

/// Runs every [`Brain<M>`] on Bevy's task pool, with the hosts that `H` makes.
///
/// Commands, events and state changes come in the order that they would have on one thread.
pub type ParallelPlugin<M, H> = MachinePlugin<M, Param<M, H>, InParallel<H>>;

type Param<M, H> = (
    Query<'static, 'static, <H as ParallelHost<M>>::Own, Allow<Disabled>>,
    <H as ParallelHost<M>>::World,
);

/// The host is made by a [`ParallelHost`].
pub struct InParallel<H>(PhantomData<fn() -> H>);

impl<M: Machine, H: ParallelHost<M>> HostKind<M, Param<M, H>> for InParallel<H>
where
    for<'w, 's> QueryItem<'w, 's, H::Own>: Send,
    for<'w, 's> SystemParamItem<'w, 's, H::World>: Sync,
{
    fn lend(
        (owns, world): &mut SystemParamItem<Param<M, H>>,
        mut call: Caller<'_>,
        work: impl WithHost<M>,
    ) {
        match owns.get_mut(call.entity) {
            Ok(mut own) => H::lend(call.agent(&mut ()), &mut own, world, work),
            Err(_) => warn_of_missing::<M, H>(call.entity),
        }
    }

    fn tick_all(world: &mut World) -> Result<(), RegisteredSystemError> {
        world.run_system_cached(tick::<M, H>)
    }
}

fn warn_of_missing<M: Machine, H: ParallelHost<M>>(entity: Entity) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        log::warn!(
            "the `{}` of {entity} stands still: its host needs `{}`",
            M::TABLE.name,
            type_name::<H::Own>()
        );
    });
}

type Agents<'w, 's, M, H> =
    Query<'w, 's, (Entity, &'static mut Brain<M>, Option<<H as ParallelHost<M>>::Own>)>;

fn tick<M: Machine, H: ParallelHost<M>>(
    (chart, now, current): (Res<LatestChart<M>>, Res<Ticks<M>>, Res<Current>),
    mut agents: Agents<M, H>,
    world: StaticSystemParam<H::World>,
    (allocator, entities): (&EntityAllocator, &Entities),
    mut commands: Commands,
) where
    for<'w, 's> QueryItem<'w, 's, H::Own>: Send,
    for<'w, 's> SystemParamItem<'w, 's, H::World>: Sync,
{
    let world = &*world;
    let batches = map_batches(agents.iter_mut(), |agents| {
        let mut queue = CommandQueue::default();
        let mut commands = Commands::new_from_entities(&mut queue, allocator, entities);
        let mut calls = Calls::default();
        for (entity, mut brain, mut own) in agents {
            for work in
                Work::due(brain.bypass_change_detection(), entity, now.0).into_iter().flatten()
            {
                let sender = brain.track_slot.as_sender();
                let mut call = Caller {
                    entity,
                    ticks: work.ticks(),
                    sender,
                    commands: commands.reborrow(),
                    current: &current,
                };
                match &mut own {
                    Some(own) => H::lend(
                        call.agent(&mut ()),
                        own,
                        world,
                        Turn {
                            calls: &mut calls,
                            brain: &mut brain,
                            entity,
                            work,
                            chart: Some(&chart.0),
                        },
                    ),
                    None => warn_of_missing::<M, H>(entity),
                }
            }
        }
        (queue, calls.pending)
    });
    let mut all = Calls::<M>::default().pending;
    for (mut queue, pending) in batches {
        commands.append(&mut queue);
        all.changes.extend(pending.changes);
        all.unmarked.extend(pending.unmarked);
    }
    all.publish(&mut commands);
}
