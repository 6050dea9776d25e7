//! smlang has no nesting and no timers, so rows name several states and the context counts down.

use super::{AIM, Body, DOWN, Event, HEALTH, Host, PATROL, REST, SEARCH, SHOOT, Vars, Watch};
use crate::crowd::Load;

smlang::statemachine! {
    temporary_context: &mut Body,
    transitions: {
        *Patrol | Rest | Search + Hit(i32) [is_fatal] / fall = Down,
        Aim | Shoot + Hit(i32) [is_fatal] / fall_in_combat = Down,
        Patrol | Rest | Search | Aim | Shoot + Hit(i32) / hurt,
        Patrol | Rest | Search + See / engage = Aim,
        Patrol | Rest + Noise / search = Search,
        Aim | Shoot + Lose / disengage = Search,
        Patrol + Timeout / rest = Rest,
        Rest | Search + Timeout / patrol = Patrol,
        Aim + Timeout / shoot = Shoot,
        Shoot + Timeout / aim = Aim,
        Down + Timeout / heal = Patrol,
    },
}

pub struct Mind {
    health: i32,
    left: u32,
}

impl Mind {
    fn wait(&mut self, ticks: u32) -> Result<(), ()> {
        self.left = ticks;
        Ok(())
    }
}

impl StateMachineContext for Mind {
    fn is_fatal(&self, _: &mut Body, damage: &i32) -> Result<bool, ()> {
        Ok(*damage >= self.health)
    }

    fn hurt(&mut self, _: &mut Body, damage: i32) -> Result<(), ()> {
        self.health -= damage;
        Ok(())
    }

    fn fall(&mut self, _: &mut Body, _: i32) -> Result<(), ()> {
        self.wait(DOWN)
    }

    fn fall_in_combat(&mut self, body: &mut Body, _: i32) -> Result<(), ()> {
        body.alarm(false);
        self.wait(DOWN)
    }

    fn engage(&mut self, body: &mut Body) -> Result<(), ()> {
        body.alarm(true);
        self.wait(AIM)
    }

    fn disengage(&mut self, body: &mut Body) -> Result<(), ()> {
        body.alarm(false);
        self.wait(SEARCH)
    }

    fn search(&mut self, _: &mut Body) -> Result<(), ()> {
        self.wait(SEARCH)
    }

    fn rest(&mut self, _: &mut Body) -> Result<(), ()> {
        self.wait(REST)
    }

    fn patrol(&mut self, _: &mut Body) -> Result<(), ()> {
        self.wait(PATROL)
    }

    fn aim(&mut self, _: &mut Body) -> Result<(), ()> {
        self.wait(AIM)
    }

    fn shoot(&mut self, body: &mut Body) -> Result<(), ()> {
        body.fire();
        self.wait(SHOOT)
    }

    fn heal(&mut self, _: &mut Body) -> Result<(), ()> {
        self.health = HEALTH;
        self.wait(PATROL)
    }
}

pub fn start(Vars { health }: Vars, _: &mut Body) -> StateMachine<Mind> {
    StateMachine::new(Mind { health, left: PATROL })
}

#[inline]
pub fn step(mind: &mut StateMachine<Mind>, body: &mut Body) {
    if let Some(event) = Watch::sense(body) {
        let event = match event {
            Event::See => Events::See,
            Event::Lose => Events::Lose,
            Event::Noise => Events::Noise,
            Event::Hit { damage } => Events::Hit(damage),
        };
        _ = mind.process_event(body, event);
    }
    if matches!(mind.state(), States::Patrol | States::Search) {
        body.walk();
    }
    mind.context_mut().left -= 1;
    if mind.context().left == 0 {
        _ = mind.process_event(body, Events::Timeout);
    }
}
