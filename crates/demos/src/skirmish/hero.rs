//! The hero, who is a script and no machine.

use super::arena::{self, KEEP};
use crate::Point;

const HEALTH: i32 = 400;
const SPEED: f32 = 1.25;
const SIGHT: f32 = 140.0;
const ROUND: [Point; 5] = [
    Point::new(220.0, 190.0),
    Point::new(170.0, 370.0),
    Point::new(400.0, 240.0),
    Point::new(570.0, 330.0),
    Point::new(470.0, 60.0),
];

/// What the hero does to its enemies on one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blow {
    /// Damages the nearest.
    Swing(i32),
    /// Stuns all within [`Hero::STOMP_RANGE`] for so many ticks.
    Stomp(i32),
}

/// Walks its round, and goes for any enemy that it sees. When it falls, it starts again from the keep.
#[derive(Clone, Debug)]
pub struct Hero {
    /// Where it is.
    pub at: Point,
    /// At 0 it falls.
    pub health: i32,
    path: Vec<Point>,
    stops_made: usize,
    ticks_fought: u32,
}

impl Default for Hero {
    fn default() -> Self {
        Self { at: KEEP, health: HEALTH, path: Vec::new(), stops_made: 0, ticks_fought: 0 }
    }
}

impl Hero {
    /// How far a stomp is felt.
    pub const STOMP_RANGE: f32 = 55.0;

    /// `nearest` is where the nearest living enemy is.
    pub fn tick(&mut self, nearest: Option<Point>) -> Option<Blow> {
        if self.health <= 0 {
            *self = Self { stops_made: self.stops_made, ..Self::default() };
        }
        let distance = nearest.map_or(f32::INFINITY, |enemy| enemy.distance(self.at));
        if distance <= 36.0 {
            self.ticks_fought += 1;
            return match self.ticks_fought {
                ticks if ticks.is_multiple_of(200) => Some(Blow::Stomp(70)),
                ticks if ticks.is_multiple_of(25) => Some(Blow::Swing(10)),
                _ => None,
            };
        }
        if let Some(enemy) = nearest.filter(|&it| distance <= SIGHT && arena::is_clear(self.at, it))
        {
            self.path = vec![enemy];
        }
        if arena::follow(&mut self.at, &mut self.path, SPEED) {
            self.path =
                arena::path(self.at, ROUND[self.stops_made % ROUND.len()]).unwrap_or_default();
            self.stops_made += 1;
        }
        None
    }
}
