//! A level that is the same both ways, and a script that plays it to and fro.

use std::ops::Range;

use fsm_sim::{Actor, AnyActor, Demo, Group, Sample, Setting, Spawner};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::{OWN, show};
use crate::Point;
use crate::platformer::{Body, Ledge, Platformer, event};

const CORNER: Point = Point::new(640.0, 400.0);
const FLOOR: f32 = 280.0;
const ENDS: [Point; 2] = [Point::new(41.0, FLOOR), Point::new(599.0, FLOOR)];
const LEDGES: [Ledge; 4] = [
    Ledge { left: 0.0, right: 130.0, top: FLOOR },
    Ledge { left: 238.0, right: 402.0, top: FLOOR },
    Ledge { left: 295.0, right: 345.0, top: FLOOR - 60.0 },
    Ledge { left: 510.0, right: 640.0, top: FLOOR },
];

// The script for one crossing, in ticks from its start.
const RUNNING: Range<i32> = 0..186;
/// After running off the first ledge, before landing on the second, and after running off that.
const JUMPS: [i32; 3] = [34, 65, 125];
const FIRING: [Range<i32>; 2] = [70..100, 150..200];
const CROSSING: i32 = 210;

pub const DEMO: Demo = Demo {
    name: "platformer",
    about: "runs, jumps and shoots to a script, with coyote time and a buffered jump",
    group_size: 1,
    speed: 1.0,
    settings: &[Setting { name: "sloppiness", default: 2, range: 0..=30 }],
    samples: &[Sample::of::<Platformer>("platformer.fsm")],
    scene: || {
        let ledges = LEDGES.iter().map(|it| [[it.left, it.top], [it.right, it.top + 14.0]]);
        super::scene(CORNER, &[]).with_solids(ledges)
    },
    spawn: |spawner, numbers| Box::new(Player::new(spawner, numbers.start)),
};

struct Player {
    actor: Actor<Platformer, Body>,
    /// The place in the script. It waits while this is negative.
    clock: i32,
    is_homeward: bool,
    /// This crossing's presses.
    jumps: [i32; 3],
    /// How many ticks early or late a press may be.
    sloppiness: i32,
    bullet: Option<Point>,
    dice: Xoshiro256PlusPlus,
}

impl Player {
    fn new(spawner: &mut Spawner, number: usize) -> Self {
        let body = Body { at: ENDS[0], is_grounded: true, ..Body::default() };
        let mut player = Self {
            actor: spawner.actor(Some(format!("player {number}")), body),
            clock: 0,
            is_homeward: false,
            jumps: JUMPS,
            sloppiness: spawner.setting("sloppiness"),
            bullet: None,
            dice: spawner.dice(),
        };
        player.line_up();
        player
    }

    fn line_up(&mut self) {
        let Self { dice, sloppiness, .. } = self;
        self.clock = -dice.random_range(20..90);
        self.jumps = JUMPS.map(|tick| tick + dice.random_range(-*sloppiness..=*sloppiness));
        let at = ENDS[usize::from(self.is_homeward)];
        self.actor.body = Body { at, is_grounded: true, ..Body::default() };
    }

    fn heading(&self) -> f32 {
        if self.is_homeward { -1.0 } else { 1.0 }
    }
}

impl Group for Player {
    fn tick(&mut self) {
        let clock = self.clock;
        let heading = self.heading();
        let actor = &mut self.actor;
        actor.body.stick = if RUNNING.contains(&clock) { heading } else { 0.0 };
        actor.body.trigger = FIRING.iter().any(|burst| burst.contains(&clock));
        if self.jumps.contains(&clock) {
            actor.send(event::Jump, None);
        }
        actor.tick();
        actor.body.fly(&LEDGES);

        let fired =
            actor.body.shots.drain(..).next_back().map(|feet| feet + Point::new(0.0, -22.0));
        let bullet = fired.or(self.bullet).map(|at| at + Point::new(14.0 * heading, 0.0));
        self.bullet = bullet.filter(|at| (0.0..CORNER.x).contains(&at.x));

        self.clock += 1;
        let has_crossed = self.clock >= CROSSING && actor.body.is_grounded;
        if has_crossed || actor.body.at.y > CORNER.y {
            self.is_homeward ^= has_crossed;
            self.bullet = None;
            self.line_up();
        }
    }

    fn show(&mut self) {
        show(&mut self.actor.track, OWN, Some(self.actor.body.at));
        show(&mut self.actor.track, ["shot.x", "shot.y"], self.bullet);
    }

    fn set(&mut self, _: &str, sloppiness: i32) {
        self.sloppiness = sloppiness;
    }

    fn actors(&mut self) -> Vec<&mut dyn AnyActor> {
        vec![&mut self.actor]
    }
}
