use super::*;

type Next = Option<&'static dyn State>;

trait State {
    /// Gives the ticks until it times out.
    fn enter(&self, body: &mut Body) -> u32;

    fn update(&self, _: &mut Body) {}

    fn hear(&self, event: Event, health: &mut i32, body: &mut Body) -> Next;

    fn time_out(&self, health: &mut i32) -> &'static dyn State;
}

fn alive(event: Event, health: &mut i32) -> Next {
    match event {
        Event::Hit { damage } if damage >= *health => return Some(&Down),
        Event::Hit { damage } => *health -= damage,
        _ => {}
    }
    None
}

fn watchful(event: Event, health: &mut i32, body: &mut Body) -> Next {
    if event != Event::See {
        return alive(event, health);
    }
    body.alarm(true);
    Some(&Aim)
}

fn calm(event: Event, health: &mut i32, body: &mut Body) -> Next {
    if event == Event::Noise { Some(&Search) } else { watchful(event, health, body) }
}

fn combat(event: Event, health: &mut i32, body: &mut Body) -> Next {
    let next: Next = if event == Event::Lose { Some(&Search) } else { alive(event, health) };
    next.inspect(|_| body.alarm(false))
}

/// A state that hears events as `$parent` does, and goes to `$next` after `$ticks`.
macro_rules! state {
    ($name:ident in $parent:expr, $ticks:ident -> $next:ident $(, enter $enter:ident)? $(, update $update:ident)?) => {
        struct $name;

        impl State for $name {
            fn enter(&self, _body: &mut Body) -> u32 {
                $(_body.$enter();)?
                $ticks
            }

            $(fn update(&self, body: &mut Body) {
                body.$update();
            })?

            fn hear(&self, event: Event, health: &mut i32, body: &mut Body) -> Next {
                $parent(event, health, body)
            }

            fn time_out(&self, _: &mut i32) -> &'static dyn State {
                &$next
            }
        }
    };
}

state!(Patrol in calm, PATROL -> Rest, update walk);
state!(Rest in calm, REST -> Patrol);
state!(Search in watchful, SEARCH -> Patrol, update walk);
state!(Aim in combat, AIM -> Shoot);
state!(Shoot in combat, SHOOT -> Aim, enter fire);

struct Down;

impl State for Down {
    fn enter(&self, _: &mut Body) -> u32 {
        DOWN
    }

    fn hear(&self, _: Event, _: &mut i32, _: &mut Body) -> Next {
        None
    }

    fn time_out(&self, health: &mut i32) -> &'static dyn State {
        *health = HEALTH;
        &Patrol
    }
}

pub struct Mind {
    state: &'static dyn State,
    left: u32,
    health: i32,
}

pub fn start(Vars { health }: Vars, body: &mut Body) -> Mind {
    Mind { state: &Patrol, left: Patrol.enter(body), health }
}

#[inline]
pub fn step(Mind { state, left, health }: &mut Mind, body: &mut Body) {
    if let Some(next) = Watch::sense(body).and_then(|event| state.hear(event, health, body)) {
        *state = next;
        *left = next.enter(body);
    }
    state.update(body);
    *left -= 1;
    if *left == 0 {
        *state = state.time_out(health);
        *left = state.enter(body);
    }
}
