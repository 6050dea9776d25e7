//! A miner and his wife, and the post between them.

use rand::RngExt;

use super::{OWN, show};
use crate::miner::{self, Miner, Place, site};
use crate::stage::{Actor, Group, Puppet, Stage};
use crate::wife::{self, Wife};
use crate::{Demo, Point, Sample, Setting};

pub const DEMO: Demo = Demo {
    name: "miner",
    about: "digs, banks and drinks, and trades messages with his wife",
    company: 1,
    pace: 2.0,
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
    spawn: |stage, numbers| Box::new(Household::new(stage, numbers.start)),
};

struct Household {
    miner: Actor<Miner, miner::Body>,
    wife: Actor<Wife, wife::Body>,
}

impl Household {
    fn new(stage: &mut Stage, number: usize) -> Self {
        let mut dice = stage.dice();
        let miner = miner::Body {
            at: Point::new(dice.random_range(100.0..540.0), dice.random_range(150.0..400.0)),
            speed: stage.setting("speed") as f32,
            luck: stage.setting("luck"),
            dice,
            outbox: Vec::new(),
        };
        let wife = wife::Body { at: site(Place::Home), dice: stage.dice(), outbox: Vec::new() };
        Self {
            miner: stage.actor(Some(format!("miner {number}")), miner),
            wife: stage.actor(Some(format!("wife {number}")), wife),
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

    fn puppets(&mut self) -> Vec<&mut dyn Puppet> {
        vec![&mut self.miner, &mut self.wife]
    }
}
