//! When an agent's turn comes, and how many ticks it is owed by then.

use bevy_ecs::prelude::*;

/// 2³² over the golden ratio. Its multiples fall evenly, also those of every second or tenth entity.
const GOLDEN: u32 = 0x9E37_79B9;

/// Whether `entity` takes a step on its chart's tick `now`, if it does so once in `interval`.
#[inline]
pub fn is_turn_of(entity: Entity, interval: u32, now: u32) -> bool {
    let phase = (u64::from(entity.index_u32().wrapping_mul(GOLDEN)) * u64::from(interval)) >> 32;
    interval <= 1 || now % interval == phase as u32
}
