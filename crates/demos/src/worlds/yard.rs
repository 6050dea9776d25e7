//! A squad of guards, and the intruder who keeps coming for their treasure.

use std::ops::Range;

use fsm_sim::{Actor, AnyActor, Demo, Group, Sample, Setting, Spawner};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::{OWN, draw, show};
use crate::Point;
use crate::guard::{Action, Body, Guard, REACH, event, state};
use crate::sight::FieldOfView;

const CORNER: Point = Point::new(640.0, 480.0);
const GATE: Point = Point::new(60.0, 385.0);
const TREASURE: Point = Point::new(400.0, 190.0);
const BARRACKS: Point = Point::new(580.0, 105.0);
const POSTS: [Point; 6] = [
    Point::new(200.0, 110.0),
    Point::new(450.0, 90.0),
    Point::new(560.0, 250.0),
    Point::new(470.0, 390.0),
    Point::new(280.0, 360.0),
    Point::new(160.0, 250.0),
];
/// The ticks that a fallen guard lies there.
const RESPAWN_TICKS: u32 = 300;

pub const DEMO: Demo = Demo {
    name: "guard",
    about: "patrols, investigates, fights, calls for help, is stunned and dies",
    group_size: 3,
    speed: 2.0,
    settings: &[
        Setting { name: "health", default: 100, range: 1..=1_000_000 },
        Setting { name: "sight", default: 120, range: 0..=1000 },
        Setting { name: "damage", default: 25, range: 0..=1_000_000 },
        Setting { name: "stuns", default: 40, range: 0..=100 },
    ],
    samples: &[Sample::of::<Guard>("guard.fsm")],
    scene: || {
        let landmarks =
            [("Gate", '🚪', GATE), ("Treasure", '💰', TREASURE), ("Barracks", '🏰', BARRACKS)];
        super::scene(CORNER, &landmarks)
    },
    spawn: |spawner, numbers| Box::new(Squad::new(spawner, numbers)),
};

struct Sentry {
    actor: Actor<Guard, Body>,
    ticks_dead: u32,
}

/// Plain Rust with no chart, as a player would be.
enum Intruder {
    Away { ticks_left: u32 },
    Sneaking { at: Point, wounds: u32 },
    Fleeing { at: Point },
}

impl Intruder {
    /// He runs after this many.
    const WOUNDS: u32 = 6;

    fn at(&self) -> Option<Point> {
        match *self {
            Self::Away { .. } => None,
            Self::Sneaking { at, .. } | Self::Fleeing { at } => Some(at),
        }
    }
}

struct Squad {
    sentries: Vec<Sentry>,
    intruder: Intruder,
    /// What one of the intruder's blows takes.
    damage: i32,
    /// How many of a hundred blows stun instead.
    stuns: i32,
    dice: Xoshiro256PlusPlus,
}

impl Squad {
    fn new(spawner: &mut Spawner, numbers: Range<usize>) -> Self {
        let mut dice = spawner.dice();
        let sentries = numbers.map(|number| {
            let mut stray = || dice.random_range(-30.0..30.0);
            let mut beat = POSTS.map(|post| post + Point::new(stray(), stray())).to_vec();
            beat.rotate_left(2 * number % POSTS.len());
            let body = Body {
                view: Some(FieldOfView::default()),
                ..Body::new(beat, spawner.setting("sight") as f32)
            };
            Sentry { actor: spawner.actor(Some(format!("guard {number}")), body), ticks_dead: 0 }
        });
        Self {
            sentries: sentries.collect(),
            intruder: Intruder::Away { ticks_left: dice.random_range(60..240) },
            damage: spawner.setting("damage"),
            stuns: spawner.setting("stuns"),
            dice,
        }
    }

    fn living(&mut self) -> impl Iterator<Item = &mut Actor<Guard, Body>> {
        let actors = self.sentries.iter_mut().map(|sentry| &mut sentry.actor);
        actors.filter(|guard| !guard.is_in::<state::Dead>())
    }

    fn move_intruder(&mut self) {
        match &mut self.intruder {
            Intruder::Away { ticks_left: 0 } => {
                // He comes over the west or the south wall, and leaves by the gate.
                let along = self.dice.random_range(-CORNER.y..CORNER.x);
                let at = Point::new(along.max(0.0), CORNER.y + along.min(0.0));
                self.intruder = Intruder::Sneaking { at, wounds: 0 };
            }
            Intruder::Away { ticks_left } => *ticks_left -= 1,
            &mut Intruder::Sneaking { at, wounds }
                if wounds >= Intruder::WOUNDS || at == TREASURE =>
            {
                self.intruder = Intruder::Fleeing { at };
            }
            &mut Intruder::Sneaking { mut at, wounds } => {
                if !self.fight(at) {
                    at.approach(TREASURE, 0.8);
                }
                self.intruder = Intruder::Sneaking { at, wounds };
            }
            Intruder::Fleeing { at: GATE } => {
                self.intruder = Intruder::Away { ticks_left: self.dice.random_range(480..1200) };
            }
            Intruder::Fleeing { at } => at.approach(GATE, 3.5),
        }
    }

    /// Now and then deals a blow to a guard within reach of `at`. Says whether there is one.
    fn fight(&mut self, at: Point) -> bool {
        let is_due = self.dice.random_ratio(1, 50);
        let damage = self.damage;
        let is_stun = self.dice.random_range(0..100) < self.stuns;
        let Some(guard) = self.living().find(|it| it.body.at.distance(at) <= REACH) else {
            return false;
        };
        match (is_due, is_stun) {
            (true, true) => guard.send(event::Stun, None),
            (true, false) => guard.send(event::Hit { damage }, None),
            (false, _) => {}
        }
        true
    }

    fn apply_actions(&mut self, place: usize) {
        let Actor { body, track, .. } = &mut self.sentries[place].actor;
        let doer = track.id();
        let from = body.at;
        for action in std::mem::take(&mut body.actions) {
            match (action, &mut self.intruder) {
                (Action::Strike, Intruder::Sneaking { at, wounds }) => {
                    *wounds += u32::from(from.distance(*at) <= REACH);
                }
                (Action::Strike, _) => {}
                (Action::Call(clue), _) => {
                    for other in self.living().filter(|other| other.track.id() != doer) {
                        other.body.clue = clue;
                        other.send(event::Alarm, Some(doer));
                    }
                }
            }
        }
    }
}

impl Group for Squad {
    fn tick(&mut self) {
        self.move_intruder();
        for Sentry { actor, ticks_dead } in &mut self.sentries {
            actor.body.intruder = self.intruder.at();
            actor.tick();
            *ticks_dead = if actor.is_in::<state::Dead>() { *ticks_dead + 1 } else { 0 };
            if *ticks_dead == RESPAWN_TICKS {
                actor.body.at = BARRACKS;
                actor.send(event::Respawn, None);
            }
        }
        (0..self.sentries.len()).for_each(|place| self.apply_actions(place));
    }

    fn show(&mut self) {
        for Sentry { actor, .. } in &mut self.sentries {
            show(&mut actor.track, OWN, Some(actor.body.at));
            show(&mut actor.track, ["intruder.x", "intruder.y"], self.intruder.at());
            let is_alive = !actor.is_in::<state::Dead>();
            let Body { at, sight, view, clue, ref beat, .. } = actor.body;
            let goal = if actor.is_in::<state::Patrol>() { beat[0] } else { clue };
            let path = if is_alive { &[at, goal][..] } else { &[] };
            draw(
                &mut actor.track,
                view.filter(|_| is_alive).map(|view| view.shapes(at, sight)),
                path,
            );
        }
    }

    fn set(&mut self, setting: &str, value: i32) {
        match setting {
            "damage" => self.damage = value,
            "stuns" => self.stuns = value,
            _ => self.sentries.iter_mut().for_each(|it| it.actor.body.sight = value as f32),
        }
    }

    fn actors(&mut self) -> Vec<&mut dyn AnyActor> {
        self.sentries.iter_mut().map(|it| &mut it.actor as _).collect()
    }
}
