use super::*;

type Next = Option<&'static dyn State>;

trait State {
    fn execute(&self, vars: &mut Vars, body: &mut Body) -> Next;
}

struct Hang;
struct Hungry;
struct Sleep;

impl State for Hang {
    fn execute(&self, vars: &mut Vars, body: &mut Body) -> Next {
        if vars.hunger < MIN_HUNGER {
            return Some(&Hungry);
        }
        if vars.sleep < MIN_SLEEP {
            return Some(&Sleep);
        }
        body.wander();
        vars.hunger -= 1;
        vars.sleep -= 1;
        None
    }
}

impl State for Hungry {
    fn execute(&self, vars: &mut Vars, body: &mut Body) -> Next {
        if body.at_restaurant() {
            vars.hunger += 1;
        } else {
            body.walk_to_restaurant();
        }
        (vars.hunger >= MAX_HUNGER).then_some(&Hang)
    }
}

impl State for Sleep {
    fn execute(&self, vars: &mut Vars, body: &mut Body) -> Next {
        if body.at_house() {
            vars.sleep += 1;
        } else {
            body.walk_to_house();
        }
        (vars.sleep >= MAX_SLEEP).then_some(&Hang)
    }
}

pub struct Mind(&'static dyn State, Vars);

pub fn start(vars: Vars, _: &mut Body) -> Mind {
    Mind(&Hang, vars)
}

#[inline]
pub fn step(Mind(state, vars): &mut Mind, body: &mut Body) {
    if let Some(next) = state.execute(vars, body) {
        *state = next;
    }
}
