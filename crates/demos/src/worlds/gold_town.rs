//! A miner and his wife, and the post between them.

use fsm_sim::{Actor, AnyActor, Demo, Group, Sample, Setting, Spawner};
use rand::RngExt;

use super::{OWN, show};
use crate::Point;
use crate::miner::{self, Miner, Place, site};
use crate::wife::{self, Wife};

pub const DEMO: Demo = Demo {
    name: "miner",
    about: "digs, banks and drinks, and trades messages with his wife",
    group_size: 1,
    speed: 2.0,
    settings: &[
        Setting { name: "luck", default: 70, range: 0..=100 },
        Setting { name: "speed", default: 3, range: 0..=1000 },
    ],
    samples: &[Sample::of::<Miner>("miner.fsm"), Sample::of::<Wife>("wife.fsm")],
    scene: || {
        let landmarks = [
            ("Mine", '⛏', site(Place::Mine)),
            ("Bank", '🏦', site(Place::Bank)),
            ("Saloon", '🍺', site(Place::Saloon)),
            ("Home", '🏠', site(Place::Home)),
        ];
        super::scene(Point::new(640.0, 480.0), &landmarks)
    },
    spawn: |spawner, numbers| Box::new(Household::new(spawner, numbers.start)),
};

struct Household {
    miner: Actor<Miner, miner::Body>,
    wife: Actor<Wife, wife::Body>,
}

impl Household {
    fn new(spawner: &mut Spawner, number: usize) -> Self {
        let mut dice = spawner.dice();
        let miner = miner::Body {
            at: Point::new(dice.random_range(100.0..540.0), dice.random_range(150.0..400.0)),
            speed: spawner.setting("speed") as f32,
            luck: spawner.setting("luck"),
            dice,
            outbox: Vec::new(),
        };
        let wife = wife::Body { at: site(Place::Home), dice: spawner.dice(), outbox: Vec::new() };
        Self {
            miner: spawner.actor(Some(format!("miner {number}")), miner),
            wife: spawner.actor(Some(format!("wife {number}")), wife),
        }
    }
}

impl Group for Household {
    /// Messages go after both have ticked, so neither gains a tick by being first.
    fn tick(&mut self) {
        let Self { miner, wife } = self;
        miner.tick();
        wife.tick();
        for message in miner.body.outbox.drain(..) {
            wife.send(message, Some(miner.track.id()));
        }
        for message in wife.body.outbox.drain(..) {
            miner.send(message, Some(wife.track.id()));
        }
    }

    fn show(&mut self) {
        show(&mut self.miner.track, OWN, Some(self.miner.body.at));
        show(&mut self.wife.track, OWN, Some(self.wife.body.at));
    }

    fn set(&mut self, setting: &str, value: i32) {
        match setting {
            "luck" => self.miner.body.luck = value,
            _ => self.miner.body.speed = value as f32,
        }
    }

    fn actors(&mut self) -> Vec<&mut dyn AnyActor> {
        vec![&mut self.miner, &mut self.wife]
    }
}
