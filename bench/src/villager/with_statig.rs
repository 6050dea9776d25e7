use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Body, Host, MAX_HUNGER, MAX_SLEEP, MIN_HUNGER, MIN_SLEEP, Vars};

pub struct Mind {
    hunger: i32,
    sleep: i32,
}

#[state_machine(initial = "State::hang()")]
impl Mind {
    #[state]
    fn hang(&mut self, context: &mut Body) -> Outcome<State> {
        if self.hunger < MIN_HUNGER {
            Transition(State::hungry())
        } else if self.sleep < MIN_SLEEP {
            Transition(State::sleep())
        } else {
            context.wander();
            self.hunger -= 1;
            self.sleep -= 1;
            Handled
        }
    }

    #[state]
    fn hungry(&mut self, context: &mut Body) -> Outcome<State> {
        if !context.at_restaurant() {
            context.walk_to_restaurant();
            return Handled;
        }
        self.hunger += 1;
        if self.hunger >= MAX_HUNGER { Transition(State::hang()) } else { Handled }
    }

    #[state]
    fn sleep(&mut self, context: &mut Body) -> Outcome<State> {
        if !context.at_house() {
            context.walk_to_house();
            return Handled;
        }
        self.sleep += 1;
        if self.sleep >= MAX_SLEEP { Transition(State::hang()) } else { Handled }
    }
}

pub fn start(Vars { hunger, sleep }: Vars, body: &mut Body) -> InitializedStateMachine<Mind> {
    Mind { hunger, sleep }.uninitialized_state_machine().init_with_context(body)
}

#[inline]
pub fn step(mind: &mut InitializedStateMachine<Mind>, body: &mut Body) {
    mind.step_with_context(body);
}
