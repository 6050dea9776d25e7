//! A villager who wanders, eats and sleeps. The chart decides what to do; this is the body that does it.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

fsm_core::machine!("charts/villager.fsm");
#[cfg(test)]
fsm_test::tests!("charts/villager.fsm");
pub use self::villager::{Host, State, Vars, outcome, state};

/// The far corner of the world. y grows downward.
pub const WORLD: (i32, i32) = (640, 480);
/// Where it eats.
pub const RESTAURANT: (i32, i32) = (100, 100);
/// Where it sleeps.
pub const HOUSE: (i32, i32) = (500, 100);

/// The game's side of a villager.
#[derive(Clone, Debug)]
pub struct Body {
    /// From the left edge.
    pub x: i32,
    /// From the top edge.
    pub y: i32,
    /// The length of a step, on each axis.
    pub speed: i32,
    /// Seeded, so that a run can be repeated on any computer.
    pub dice: Xoshiro256PlusPlus,
}

impl Host for Body {
    fn wander(&mut self) {
        self.x = (self.x + self.either_way(self.speed)).clamp(0, WORLD.0);
        self.y = (self.y + self.either_way(self.speed)).clamp(0, WORLD.1);
    }

    fn at_restaurant(&mut self) -> bool {
        (self.x, self.y) == RESTAURANT
    }

    fn walk_to_restaurant(&mut self) {
        self.walk_to(RESTAURANT);
    }

    fn at_house(&mut self) -> bool {
        (self.x, self.y) == HOUSE
    }

    fn walk_to_house(&mut self) {
        self.walk_to(HOUSE);
    }
}

impl Body {
    /// A step that overshoots is taken back, so only the wobble covers the last stretch. A fast
    /// villager dithers at the door: a real bug, kept for the inspector to find.
    fn walk_to(&mut self, (x, y): (i32, i32)) {
        if self.x < x {
            self.x += self.speed;
        }
        if self.x > x {
            self.x -= self.speed;
        }
        if self.y > y {
            self.y -= self.speed;
        }
        if self.y < y {
            self.y += self.speed;
        }
        self.x += self.wobble();
        self.y += self.wobble();
    }

    fn wobble(&mut self) -> i32 {
        let size = self.dice.random_range(0..=1);
        self.either_way(size)
    }

    fn either_way(&mut self, size: i32) -> i32 {
        if self.dice.random() { size } else { -size }
    }
}
