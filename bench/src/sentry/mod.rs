//! A nested chart with timers, which gets an event on one tick in four.

mod by_hand;
mod pattern;
mod with_smlang;
mod with_statig;

use fsm_record::Track;

use crate::crowd::{Contender, Load};
use crate::dice::Dice;

fsm_core::machine!("src/sentry/sentry.fsm");
use self::sentry::{Event, Host, Vars};

const HEALTH: i32 = 100;
const PATROL: u32 = 12;
const REST: u32 = 5;
const SEARCH: u32 = 10;
const AIM: u32 = 4;
const SHOOT: u32 = 2;
const DOWN: u32 = 30;

pub struct Body {
    x: i32,
    shots: u32,
    alarms: u32,
    dice: Dice,
}

impl Host for Body {
    fn walk(&mut self) {
        self.x += 1;
    }

    fn fire(&mut self) {
        self.shots += 1;
    }

    fn alarm(&mut self, is_on: bool) {
        self.alarms = self.alarms.wrapping_mul(3).wrapping_add(1 + u32::from(is_on));
    }
}

pub struct Watch;

impl Load for Watch {
    const NAME: &str = "sentry";
    type Body = Body;
    type Machine = Sentry;

    fn spawn(seed: u32) -> (Vars, Body) {
        (Vars { health: HEALTH }, Body { x: 0, shots: 0, alarms: 0, dice: Dice::new(seed) })
    }

    #[inline]
    fn sense(body: &mut Body) -> Option<Event> {
        let throw = body.dice.throw();
        match throw % 32 {
            0 => Some(Event::See),
            1..=3 => Some(Event::Lose),
            4 => Some(Event::Noise),
            5..=7 => Some(Event::Hit { damage: (throw >> 28) as i32 }),
            _ => None,
        }
    }

    fn digest(body: &Body) -> [u32; 4] {
        [body.x as u32, body.shots, body.alarms, body.dice.0]
    }

    #[inline]
    fn show(body: &Body, track: &mut Track) {
        track.show("x", body.x);
        track.show("y", body.shots as i32);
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
