//! The grunt of `skirmish`: behaviours six deep, tasks, timers, a priority and a history that keeps.

mod by_hand;
mod with_bonsai;

use fsm_core::Status;
use fsm_record::Track;

use crate::crowd::{Contender, Load};
use crate::dice::Dice;

fsm_core::library!("../crates/demos/charts/skirmish/fighter.fsm");
fsm_core::machine!("../crates/demos/charts/skirmish/grunt.fsm");
use self::fighter::{Clip, Goal, Host};
use self::grunt::{Event, Vars};

const HEALTH: i32 = 30;
const SPEED: f32 = 1.1;
const REACH: f32 = 20.0;
const TOO_NEAR: f32 = 60.0;
const SAFE: f32 = 170.0;
const WIND_UP: i32 = 24;
const RETRY: i32 = 15;
const COWER: i32 = 18;
const LOOK: i32 = 60;
const LOST: i32 = 60;
const SEARCH: i32 = 600;
const DEAD: i32 = 480;

/// Its world is one target, at some distance.
pub struct Body {
    distance: f32,
    is_hidden: bool,
    is_blocked: bool,
    /// Of the walk or the clip that is under way.
    progress: i32,
    strikes: u32,
    calls: u32,
    dice: Dice,
}

impl Host for Body {
    fn sees(&mut self) -> bool {
        !self.is_hidden && self.distance < 150.0
    }

    fn distance(&mut self) -> f32 {
        self.distance
    }

    fn strike(&mut self, _: Clip) {
        self.strikes += 1;
    }

    fn remember(&mut self, _: f32, _: f32) {
        self.calls += 1;
    }

    fn shout(&mut self) {
        self.calls += 1 << 10;
    }

    fn respawn(&mut self) {
        self.calls += 1 << 20;
        self.distance = 200.0;
    }

    fn start_go(&mut self, _: Goal, _: f32) {
        self.progress = 0;
    }

    fn go(&mut self, goal: Goal, speed: f32) -> Status {
        self.progress += 1;
        self.distance = (self.distance + if goal == Goal::Away { speed } else { -speed }).max(5.0);
        match self.progress {
            _ if self.is_blocked => Status::Failed,
            90.. => Status::Done,
            _ => Status::Running,
        }
    }

    fn start_play(&mut self, _: Clip, from: i32) {
        self.progress = from;
    }

    fn play(&mut self, _: Clip, _: i32) -> Status {
        self.progress += 1;
        if self.progress < 45 { Status::Running } else { Status::Done }
    }
}

pub struct Battle;

impl Load for Battle {
    const NAME: &str = "fighter";
    type Body = Body;
    type Machine = Grunt;

    fn spawn(seed: u32) -> (Vars, Body) {
        let mut dice = Dice::new(seed);
        let distance = (dice.throw() % 250) as f32;
        let body = Body {
            distance,
            is_hidden: false,
            is_blocked: false,
            progress: 0,
            strikes: 0,
            calls: 0,
            dice,
        };
        (Vars::default(), body)
    }

    #[inline]
    fn sense(body: &mut Body) -> Option<Event> {
        let throw = body.dice.throw();
        body.is_blocked = throw >> 24 == 0;
        body.distance += if body.distance < 140.0 { 0.13 } else { -0.31 };
        match throw % 1024 {
            0..12 if body.distance < 40.0 => Some(Event::Hit { damage: (throw >> 29) as i32 }),
            12 => Some(Event::Stun { ticks: 30 }),
            13..15 => Some(Event::Spotted { x: body.distance, y: 0.0 }),
            15 if throw >> 30 == 0 => Some(Event::AllyDown),
            face @ 16..24 => {
                body.is_hidden = face < 18;
                None
            }
            _ => None,
        }
    }

    fn digest(body: &Body) -> [u32; 4] {
        [body.strikes, body.calls, body.distance.to_bits(), body.dice.0]
    }

    #[inline]
    fn show(body: &Body, track: &mut Track) {
        track.show("x", body.distance);
        track.show("y", body.distance * 0.37);
    }

    fn peers() -> Vec<Contender> {
        vec![
            Contender::serial::<Self, _>("match", by_hand::start, by_hand::step),
            Contender::serial::<Self, _>("bonsai-bt", with_bonsai::start, with_bonsai::step)
                .approximate(),
        ]
    }
}
