//! The founding example: a flat chart that does a little on every tick.

mod by_hand;
mod pattern;
mod with_smlang;
mod with_statig;

use fsm_record::Track;

use crate::crowd::{Contender, Load};
use crate::dice::Dice;

fsm_core::machine!("../crates/demos/charts/villager.fsm");
use self::villager::{Event, Host, Vars};

const MIN_HUNGER: i32 = 20;
const MAX_HUNGER: i32 = 2000;
const MIN_SLEEP: i32 = 10;
const MAX_SLEEP: i32 = 1000;
const SPEED: i32 = 2;
const RESTAURANT: (i32, i32) = (100, 100);
const HOUSE: (i32, i32) = (500, 100);

pub struct Body {
    x: i32,
    y: i32,
    dice: Dice,
    steps: u32,
}

fn sign(bit: u32) -> i32 {
    (bit & 1) as i32 * 2 - 1
}

impl Body {
    fn walk_to(&mut self, (x, y): (i32, i32)) {
        self.x += SPEED * i32::from(self.x < x);
        self.x -= SPEED * i32::from(self.x > x);
        self.y -= SPEED * i32::from(self.y > y);
        self.y += SPEED * i32::from(self.y < y);
        let coins = self.dice.throw();
        self.x += sign(coins) * (coins >> 1 & 1) as i32;
        self.y += sign(coins >> 2) * (coins >> 3 & 1) as i32;
        self.steps += 1;
    }
}

impl Host for Body {
    fn wander(&mut self) {
        let coins = self.dice.throw();
        self.x = (self.x + SPEED * sign(coins)).clamp(0, 640);
        self.y = (self.y + SPEED * sign(coins >> 1)).clamp(0, 480);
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

pub struct Village;

impl Load for Village {
    const NAME: &str = "villager";
    type Body = Body;
    type Machine = Villager;

    /// Their reserves differ, so that every round has a mix of states.
    fn spawn(seed: u32) -> (Vars, Body) {
        let mut dice = Dice::new(seed);
        let [hunger, sleep] =
            [MAX_HUNGER, MAX_SLEEP].map(|most| (dice.throw() % most as u32) as i32);
        (Vars { hunger, sleep }, Body { x: 320, y: 240, dice, steps: 0 })
    }

    #[inline]
    fn sense(_: &mut Body) -> Option<Event> {
        None
    }

    fn digest(body: &Body) -> [u32; 4] {
        [body.x as u32, body.y as u32, body.dice.0, body.steps]
    }

    #[inline]
    fn show(body: &Body, track: &mut Track) {
        track.show("x", body.x);
        track.show("y", body.y);
    }

    fn peers() -> Vec<Contender> {
        vec![
            Contender::serial::<Self, _>("match", by_hand::start, by_hand::step),
            Contender::serial::<Self, _>("&dyn State", pattern::start, pattern::step),
            Contender::serial::<Self, _>("statig", with_statig::start, with_statig::step),
            Contender::serial::<Self, _>("smlang", with_smlang::start, with_smlang::step),
        ]
    }
}
