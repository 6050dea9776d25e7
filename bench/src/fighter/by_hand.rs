use super::*;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Walk,
    Wait,
    WindUp,
    Recover,
    Go(Goal),
    Look,
    Run,
    Cower,
    Dead,
}
use State::*;

pub struct Mind {
    state: State,
    health: i32,
    fear: i32,
    alerted: bool,
    tries: u8,
    /// Ticks in its state, in a search and with the target out of sight. A stun stops all three.
    age: i32,
    searched: i32,
    unseen: i32,
    stunned: i32,
}

impl Mind {
    fn is_fighting(&self) -> bool {
        matches!(self.state, Walk | Wait | WindUp | Recover)
    }

    fn is_searching(&self) -> bool {
        matches!(self.state, Go(_) | Look)
    }

    fn go(&mut self, state: State, body: &mut Body) {
        self.alerted &= !self.is_searching() || matches!(state, Go(_) | Look);
        self.state = state;
        self.age = 0;
        self.start_task(body);
    }

    fn start_task(&mut self, body: &mut Body) {
        match self.state {
            Walk => body.start_go(Goal::Target, SPEED),
            Go(goal) => body.start_go(goal, SPEED),
            Run => body.start_go(Goal::Away, SPEED * 1.3),
            WindUp | Recover => body.start_play(Clip::Swing, self.age),
            _ => {}
        }
    }

    fn approach(&mut self, body: &mut Body) {
        self.tries = 0;
        self.go(Walk, body);
    }

    fn search(&mut self, body: &mut Body) {
        self.searched = 0;
        self.go(Go(Goal::LastKnown), body);
    }

    /// Says whether it has moved on.
    fn react(&mut self, body: &mut Body) -> bool {
        match self.state {
            Idle if self.alerted => self.search(body),
            Walk | Wait if body.distance() <= REACH && body.sees() => self.go(WindUp, body),
            Run | Cower if body.distance() > SAFE => {
                self.health += 10;
                self.go(Idle, body);
                self.react(body);
            }
            _ => return false,
        }
        true
    }

    fn hear(&mut self, event: Event, body: &mut Body) {
        match event {
            Event::Hit { damage } => self.health -= damage,
            Event::Stun { ticks } => {
                self.alerted &= self.stunned > 0 || !self.is_searching();
                self.stunned = ticks;
            }
            Event::Spotted { x, y } => {
                body.remember(x, y);
                self.alerted = true;
            }
            Event::AllyDown => self.fear += 2,
        }
        if self.health <= 0 {
            self.stunned = 0;
            self.go(Dead, body);
        } else if self.stunned == 0 {
            self.react(body);
        }
    }

    /// Says whether it has moved on.
    fn look_around(&mut self, body: &mut Body) -> bool {
        if self.is_fighting() {
            self.unseen = if body.sees() { 0 } else { self.unseen + 1 };
        }
        match self.state {
            Run | Cower | Dead => return false,
            _ if self.is_fighting() && self.unseen >= LOST => self.search(body),
            _ if !self.is_fighting() && body.sees() => {
                body.shout();
                self.unseen = 0;
                self.approach(body);
            }
            _ if self.health <= 10 + self.fear && body.distance() < TOO_NEAR => self.go(Run, body),
            _ => return false,
        }
        true
    }

    /// Says whether it has moved on.
    fn go_on(&mut self, status: Status, body: &mut Body) -> bool {
        let has_ended = status != Status::Running;
        match self.state {
            Walk if status == Status::Done => self.go(Walk, body),
            Walk if has_ended && self.tries < 2 => {
                self.tries += 1;
                self.go(Wait, body);
            }
            Walk if has_ended => self.search(body),
            Wait if self.age >= RETRY => self.go(Walk, body),
            WindUp if self.age >= WIND_UP => {
                body.strike(Clip::Swing);
                self.state = Recover;
            }
            Recover if has_ended => self.approach(body),
            Go(_) | Look if self.searched >= SEARCH => self.go(Idle, body),
            Go(_) if has_ended => self.go(Look, body),
            Look if self.age >= LOOK => self.go(Go(Goal::Nearby), body),
            Run if has_ended => self.go(Cower, body),
            Cower if self.age >= COWER => self.go(Run, body),
            Dead if self.age >= DEAD => {
                *self = start(Vars::default(), body);
                body.respawn();
            }
            _ => return false,
        }
        true
    }
}

pub fn start(Vars { health, fear, alerted, .. }: Vars, _: &mut Body) -> Mind {
    Mind {
        state: Idle,
        health,
        fear,
        alerted,
        tries: 0,
        age: 0,
        searched: 0,
        unseen: 0,
        stunned: 0,
    }
}

#[inline]
pub fn step(mind: &mut Mind, body: &mut Body) {
    if let Some(event) = Battle::sense(body).filter(|_| mind.state != Dead) {
        mind.hear(event, body);
    }
    if mind.stunned > 0 {
        mind.stunned -= 1;
        if mind.stunned == 0 {
            mind.start_task(body);
            mind.react(body);
        }
        return;
    }
    mind.age += 1;
    mind.searched += 1;
    let status = match mind.state {
        Walk => body.go(Goal::Target, SPEED),
        Go(goal) => body.go(goal, SPEED),
        Run => body.go(Goal::Away, SPEED * 1.3),
        WindUp | Recover => body.play(Clip::Swing, 0),
        _ => Status::Running,
    };
    if mind.look_around(body) || !mind.react(body) && mind.go_on(status, body) {
        mind.react(body);
    }
}
