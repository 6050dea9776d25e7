//! [The miner](crate::miner)'s wife.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Point, miner};

fsm_core::machine!("charts/wife.fsm");
#[cfg(test)]
fsm_test::tests!("charts/wife.fsm");
pub use self::wife::{Event, Host, Spot, State, Vars, event, state};

const SPEED: f32 = 2.0;

/// The game's side of the wife.
#[derive(Clone, Debug)]
pub struct Body {
    /// Where she stands.
    pub at: Point,
    /// Seeded, so that a run can be repeated.
    pub dice: Xoshiro256PlusPlus,
    /// For the game to deliver to the miner.
    pub outbox: Vec<miner::Event>,
}

impl Host for Body {
    fn roll(&mut self, sides: i32) -> i32 {
        self.dice.random_range(0..sides.max(1))
    }

    fn go_to(&mut self, spot: Spot) {
        let from_the_door = match spot {
            Spot::Floor => Point::new(60.0, -20.0),
            Spot::Tub => Point::new(110.0, 10.0),
            Spot::Yard => Point::new(100.0, 70.0),
            Spot::Porch => Point::new(-60.0, 40.0),
            Spot::Stove => Point::new(35.0, 0.0),
        };
        self.at.approach(miner::site(miner::Place::Home) + from_the_door, SPEED);
    }

    fn serve_stew(&mut self) {
        self.outbox.push(miner::event::StewReady.into());
    }
}
