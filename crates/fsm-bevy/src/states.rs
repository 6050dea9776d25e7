//! How the rest of the game learns of a machine's states.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use fsm_core::{Machine, State, StateId, StateVisitor};

use crate::Brain;

/// Is on an entity while its machine is in the state `S`: `Query<&Transform, With<InState<Chase>>>`.
///
/// Every state has one, parents too. They change at the end of each tick.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct InState<S: State>(PhantomData<fn() -> S>);

/// A machine has entered or left a state. They come in the order that it happened.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct StateChange<M: Machine> {
    /// Whose machine. After a despawn, the entity is gone.
    pub entity: Entity,
    state: StateId,
    is_entry: bool,
    machine: PhantomData<fn() -> M>,
}

impl<M: Machine> StateChange<M> {
    pub(crate) fn new(entity: Entity, state: StateId, is_entry: bool) -> Self {
        Self { entity, state, is_entry, machine: PhantomData }
    }

    /// Whether it has entered `S`.
    pub fn entered<S: State<Machine = M>>(&self) -> bool {
        self.is_entry && self.state == S::ID
    }

    /// Whether it has left `S`.
    pub fn exited<S: State<Machine = M>>(&self) -> bool {
        !self.is_entry && self.state == S::ID
    }

    /// Whether the state was entered, and not left.
    pub fn is_entry(&self) -> bool {
        self.is_entry
    }

    /// The state's dotted path.
    pub fn path(&self) -> &'static str {
        M::TABLE.states[self.state.index()].path
    }
}

type SetMarker = fn(&mut EntityWorldMut, bool);

/// By state: how to add or remove its [`InState`].
#[derive(Resource)]
pub struct Markers<M: Machine>(Vec<Option<SetMarker>>, PhantomData<fn() -> M>);

impl<M: Machine> Default for Markers<M> {
    fn default() -> Self {
        let mut marks = Self(vec![None; M::TABLE.states.len()], PhantomData);
        M::visit_states(&mut marks);
        marks
    }
}

impl<M: Machine> StateVisitor<M> for Markers<M> {
    fn visit<S: State<Machine = M>>(&mut self) {
        self.0[S::ID.index()] =
            Some(|entity, is_active| match (entity.contains::<InState<S>>(), is_active) {
                (false, true) => _ = entity.insert(InState::<S>(PhantomData)),
                (true, false) => _ = entity.remove::<InState<S>>(),
                _ => {}
            });
    }
}

/// What a round of calls has changed, to be made known once the world is free.
pub struct StateChanges<M: Machine> {
    pub changes: Vec<StateChange<M>>,
    /// Those whose states have changed with no entry or exit, as by a restore or a reload.
    pub unmarked: Vec<Entity>,
}

impl<M: Machine> Default for StateChanges<M> {
    fn default() -> Self {
        Self { changes: Vec::new(), unmarked: Vec::new() }
    }
}

impl<M: Machine> StateChanges<M> {
    pub fn publish(self, commands: &mut Commands) {
        if !(self.changes.is_empty() && self.unmarked.is_empty()) {
            commands.queue(move |world: &mut World| self.apply(world));
        }
    }

    fn apply(self, world: &mut World) {
        // First, because an observer of a mark may cause further changes.
        world.write_message_batch(self.changes.iter().cloned());
        for change in &self.changes {
            let has_brain = world.get::<Brain<M>>(change.entity).is_some();
            mark::<M>(world, change.entity, change.state, change.is_entry && has_brain);
        }
        for &entity in &self.unmarked {
            for state in (0..M::TABLE.states.len()).map(StateId::at) {
                let machine = world.get::<Brain<M>>(entity).and_then(Brain::running);
                mark::<M>(world, entity, state, machine.is_some_and(|it| it.is_active(state)));
            }
        }
    }
}

/// The entity is looked up each time, because an observer of one mark may despawn it.
fn mark<M: Machine>(world: &mut World, entity: Entity, state: StateId, is_active: bool) {
    if let Some(mark) = world.resource::<Markers<M>>().0[state.index()]
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        mark(&mut entity, is_active);
    }
}
