use super::{Body, Host, MAX_HUNGER, MAX_SLEEP, MIN_HUNGER, MIN_SLEEP, Vars};

smlang::statemachine! {
    temporary_context: &mut Body,
    transitions: {
        *Hang + Tick [is_hungry] = Hungry,
        Hang + Tick [is_tired] = Sleep,
        Hang + Tick / wander,
        Hungry + Tick [at_restaurant && is_last_bite] / eat = Hang,
        Hungry + Tick [at_restaurant] / eat,
        Hungry + Tick / walk_to_restaurant,
        Sleep + Tick [at_house && is_last_wink] / rest = Hang,
        Sleep + Tick [at_house] / rest,
        Sleep + Tick / walk_to_house,
    },
}

impl StateMachineContext for Vars {
    fn is_hungry(&self, _: &mut Body) -> Result<bool, ()> {
        Ok(self.hunger < MIN_HUNGER)
    }

    fn is_tired(&self, _: &mut Body) -> Result<bool, ()> {
        Ok(self.sleep < MIN_SLEEP)
    }

    fn is_last_bite(&self, _: &mut Body) -> Result<bool, ()> {
        Ok(self.hunger + 1 >= MAX_HUNGER)
    }

    fn is_last_wink(&self, _: &mut Body) -> Result<bool, ()> {
        Ok(self.sleep + 1 >= MAX_SLEEP)
    }

    fn at_restaurant(&self, body: &mut Body) -> Result<bool, ()> {
        Ok(body.at_restaurant())
    }

    fn at_house(&self, body: &mut Body) -> Result<bool, ()> {
        Ok(body.at_house())
    }

    fn wander(&mut self, body: &mut Body) -> Result<(), ()> {
        body.wander();
        self.hunger -= 1;
        self.sleep -= 1;
        Ok(())
    }

    fn eat(&mut self, _: &mut Body) -> Result<(), ()> {
        self.hunger += 1;
        Ok(())
    }

    fn rest(&mut self, _: &mut Body) -> Result<(), ()> {
        self.sleep += 1;
        Ok(())
    }

    fn walk_to_restaurant(&mut self, body: &mut Body) -> Result<(), ()> {
        body.walk_to_restaurant();
        Ok(())
    }

    fn walk_to_house(&mut self, body: &mut Body) -> Result<(), ()> {
        body.walk_to_house();
        Ok(())
    }
}

pub fn start(vars: Vars, _: &mut Body) -> StateMachine<Vars> {
    StateMachine::new(vars)
}

#[inline]
pub fn step(mind: &mut StateMachine<Vars>, body: &mut Body) {
    _ = mind.process_event(body, Events::Tick);
}
