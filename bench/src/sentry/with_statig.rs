//! statig has no timers, so each state counts down in its local storage.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{AIM, Body, DOWN, Event, HEALTH, Host, PATROL, REST, SEARCH, SHOOT, Vars, Watch};
use crate::crowd::Load;

pub enum Input {
    Tick,
    Event(Event),
}

pub struct Mind {
    health: i32,
}

fn count_down(left: &mut u32, next: State) -> Outcome<State> {
    *left -= 1;
    if *left == 0 { Transition(next) } else { Handled }
}

#[state_machine(initial = "State::patrol(PATROL)")]
impl Mind {
    #[superstate]
    fn alive(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Event(Event::Hit { damage }) if damage >= self.health => {
                Transition(State::down(DOWN))
            }
            Input::Event(Event::Hit { damage }) => {
                self.health -= damage;
                Handled
            }
            _ => Handled,
        }
    }

    #[superstate(superstate = "alive")]
    fn calm(event: &Input) -> Outcome<State> {
        match event {
            Input::Event(Event::See) => Transition(State::aim(AIM)),
            Input::Event(Event::Noise) => Transition(State::search(SEARCH)),
            _ => Super,
        }
    }

    #[state(superstate = "calm")]
    fn patrol(left: &mut u32, context: &mut Body, event: &Input) -> Outcome<State> {
        let Input::Tick = event else { return Super };
        context.walk();
        count_down(left, State::rest(REST))
    }

    #[state(superstate = "calm")]
    fn rest(left: &mut u32, event: &Input) -> Outcome<State> {
        let Input::Tick = event else { return Super };
        count_down(left, State::patrol(PATROL))
    }

    #[state(superstate = "alive")]
    fn search(left: &mut u32, context: &mut Body, event: &Input) -> Outcome<State> {
        match event {
            Input::Tick => {
                context.walk();
                count_down(left, State::patrol(PATROL))
            }
            Input::Event(Event::See) => Transition(State::aim(AIM)),
            Input::Event(_) => Super,
        }
    }

    #[superstate(superstate = "alive", entry_action = "raise_alarm", exit_action = "end_alarm")]
    fn combat(event: &Input) -> Outcome<State> {
        match event {
            Input::Event(Event::Lose) => Transition(State::search(SEARCH)),
            _ => Super,
        }
    }

    #[state(superstate = "combat")]
    fn aim(left: &mut u32, event: &Input) -> Outcome<State> {
        let Input::Tick = event else { return Super };
        count_down(left, State::shoot(SHOOT))
    }

    #[state(superstate = "combat", entry_action = "fire")]
    fn shoot(left: &mut u32, event: &Input) -> Outcome<State> {
        let Input::Tick = event else { return Super };
        count_down(left, State::aim(AIM))
    }

    #[state(exit_action = "heal")]
    fn down(left: &mut u32, event: &Input) -> Outcome<State> {
        let Input::Tick = event else { return Handled };
        count_down(left, State::patrol(PATROL))
    }

    #[action]
    fn raise_alarm(context: &mut Body) {
        context.alarm(true);
    }

    #[action]
    fn end_alarm(context: &mut Body) {
        context.alarm(false);
    }

    #[action]
    fn fire(context: &mut Body) {
        context.fire();
    }

    #[action]
    fn heal(&mut self) {
        self.health = HEALTH;
    }
}

pub fn start(Vars { health }: Vars, body: &mut Body) -> InitializedStateMachine<Mind> {
    Mind { health }.uninitialized_state_machine().init_with_context(body)
}

#[inline]
pub fn step(mind: &mut InitializedStateMachine<Mind>, body: &mut Body) {
    if let Some(event) = Watch::sense(body) {
        mind.handle_with_context(&Input::Event(event), body);
    }
    mind.handle_with_context(&Input::Tick, body);
}
