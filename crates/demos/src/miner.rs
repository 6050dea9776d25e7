//! A miner. He and [his wife](crate::wife) know each other only by their messages.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Point, wife};

fsm_core::machine!("charts/miner.fsm");
#[cfg(test)]
fsm_test::tests!("charts/miner.fsm");
pub use self::miner::{Event, Host, Place, State, Vars, event, state};

/// Where `place` is.
pub const fn site(place: Place) -> Point {
    match place {
        Place::Mine => Point::new(90.0, 110.0),
        Place::Bank => Point::new(340.0, 100.0),
        Place::Saloon => Point::new(110.0, 350.0),
        Place::Home => Point::new(470.0, 330.0),
    }
}

/// The game's side of a miner.
#[derive(Clone, Debug)]
pub struct Body {
    /// Where he stands.
    pub at: Point,
    /// The length of a step.
    pub speed: f32,
    /// How many swings in a hundred find a nugget.
    pub luck: i32,
    /// Seeded, so that a run can be repeated.
    pub dice: Xoshiro256PlusPlus,
    /// For the game to deliver to his wife.
    pub outbox: Vec<wife::Event>,
}

impl Host for Body {
    fn at(&mut self, place: Place) -> bool {
        self.at == site(place)
    }

    fn go_to(&mut self, place: Place) {
        self.at.approach(site(place), self.speed);
    }

    fn swing(&mut self) -> i32 {
        (self.dice.random_range(0..100) < self.luck).into()
    }

    fn greet_wife(&mut self) {
        self.outbox.push(wife::event::MinerHome.into());
    }
}
