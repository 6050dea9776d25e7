use super::*;

enum State {
    Hang,
    Hungry,
    Sleep,
}

pub struct Mind {
    state: State,
    hunger: i32,
    sleep: i32,
}

pub fn start(Vars { hunger, sleep }: Vars, _: &mut Body) -> Mind {
    Mind { state: State::Hang, hunger, sleep }
}

#[inline]
pub fn step(mind: &mut Mind, body: &mut Body) {
    match mind.state {
        State::Hang if mind.hunger < MIN_HUNGER => mind.state = State::Hungry,
        State::Hang if mind.sleep < MIN_SLEEP => mind.state = State::Sleep,
        State::Hang => {
            body.wander();
            mind.hunger -= 1;
            mind.sleep -= 1;
        }
        State::Hungry if body.at_restaurant() => {
            mind.hunger += 1;
            if mind.hunger >= MAX_HUNGER {
                mind.state = State::Hang;
            }
        }
        State::Hungry => body.walk_to_restaurant(),
        State::Sleep if body.at_house() => {
            mind.sleep += 1;
            if mind.sleep >= MAX_SLEEP {
                mind.state = State::Hang;
            }
        }
        State::Sleep => body.walk_to_house(),
    }
}
