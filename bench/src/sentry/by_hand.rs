use super::*;

#[derive(Clone, Copy)]
enum State {
    Patrol,
    Rest,
    Search,
    Aim,
    Shoot,
    Down,
}
use State::*;

pub struct Mind {
    state: State,
    left: u32,
    health: i32,
}

impl Mind {
    fn go(&mut self, state: State, ticks: u32) {
        self.state = state;
        self.left = ticks;
    }

    fn hear(&mut self, event: Event, body: &mut Body) {
        match (self.state, event) {
            (Down, _) => {}
            (state, Event::Hit { damage }) if damage >= self.health => {
                if matches!(state, Aim | Shoot) {
                    body.alarm(false);
                }
                self.go(Down, DOWN);
            }
            (_, Event::Hit { damage }) => self.health -= damage,
            (Patrol | Rest | Search, Event::See) => {
                body.alarm(true);
                self.go(Aim, AIM);
            }
            (Patrol | Rest, Event::Noise) => self.go(Search, SEARCH),
            (Aim | Shoot, Event::Lose) => {
                body.alarm(false);
                self.go(Search, SEARCH);
            }
            _ => {}
        }
    }

    fn time_out(&mut self, body: &mut Body) {
        match self.state {
            Patrol => self.go(Rest, REST),
            Rest | Search => self.go(Patrol, PATROL),
            Aim => {
                body.fire();
                self.go(Shoot, SHOOT);
            }
            Shoot => self.go(Aim, AIM),
            Down => {
                self.health = HEALTH;
                self.go(Patrol, PATROL);
            }
        }
    }
}

pub fn start(Vars { health }: Vars, _: &mut Body) -> Mind {
    Mind { state: Patrol, left: PATROL, health }
}

#[inline]
pub fn step(mind: &mut Mind, body: &mut Body) {
    if let Some(event) = Watch::sense(body) {
        mind.hear(event, body);
    }
    if matches!(mind.state, Patrol | Search) {
        body.walk();
    }
    mind.left -= 1;
    if mind.left == 0 {
        mind.time_out(body);
    }
}
