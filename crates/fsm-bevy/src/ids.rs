use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex};
use fsm_core::Id;

/// From an entity to the chart's `id`.
pub trait ToId {
    /// The `id` that stands for it. For an entity of the first generation, that is its index.
    fn to_id(self) -> Id;
}

impl ToId for Entity {
    // `Entity::to_bits` inverts the index, which would make ids hard to read in the inspector.
    fn to_id(self) -> Id {
        Id(u64::from(self.generation().to_bits()) << 32 | u64::from(self.index_u32()))
    }
}

/// `None` is the chart's `none`.
impl ToId for Option<Entity> {
    fn to_id(self) -> Id {
        self.map_or(Id::NONE, Entity::to_id)
    }
}

/// From the chart's `id` to an entity.
pub trait ToEntity {
    /// The entity that it stands for, which may have been despawned since. `None` for `none`.
    fn to_entity(self) -> Option<Entity>;
}

impl ToEntity for Id {
    fn to_entity(self) -> Option<Entity> {
        let generation = EntityGeneration::from_bits((self.0 >> 32) as u32);
        let index = EntityIndex::from_raw_u32(self.0 as u32)?;
        Some(Entity::from_index_and_generation(index, generation))
    }
}
