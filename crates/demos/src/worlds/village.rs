//! Villagers, who take no notice of each other.

use crate::stage::{Actor, Group, Puppet, Stage};
use crate::villager::{Body, HOUSE, RESTAURANT, Villager, WORLD};
use crate::{Demo, Point, Sample, Setting};

const FAR: i32 = 1_000_000;

pub const DEMO: Demo = Demo {
    name: "villager",
    about: "wanders, eats and sleeps",
    company: 1,
    pace: 5.0,
    settings: &[
        Setting { name: "x", default: WORLD.0 / 2, range: -FAR..=FAR },
        Setting { name: "y", default: WORLD.1 / 2, range: -FAR..=FAR },
        Setting { name: "hunger", default: 2000, range: -FAR..=FAR },
        Setting { name: "sleep", default: 1000, range: -FAR..=FAR },
        Setting { name: "speed", default: 2, range: 0..=FAR },
    ],
    samples: &[Sample::of::<Villager>("villager.fsm")],
    scene: || {
        let [corner, restaurant, house] =
            [WORLD, RESTAURANT, HOUSE].map(|(x, y)| Point::new(x as f32, y as f32));
        super::scene(corner, &[("Restaurant", '🍴', restaurant), ("House", '🏠', house)])
    },
    spawn: |stage, _| Box::new(Inhabitant::new(stage)),
};

struct Inhabitant(Actor<Villager, Body>);

impl Inhabitant {
    fn new(stage: &mut Stage) -> Self {
        let [x, y, speed] = ["x", "y", "speed"].map(|name| stage.setting(name));
        let body = Body { x, y, speed, dice: stage.dice() };
        Self(stage.actor(None, body))
    }
}

impl Group for Inhabitant {
    fn tick(&mut self) {
        self.0.tick();
    }

    fn show(&mut self) {
        let Actor { body, track, .. } = &mut self.0;
        track.show("x", body.x);
        track.show("y", body.y);
    }

    fn set(&mut self, setting: &str, value: i32) {
        match setting {
            "x" => self.0.body.x = value,
            "y" => self.0.body.y = value,
            _ => self.0.body.speed = value,
        }
    }

    fn puppets(&mut self) -> Vec<&mut dyn Puppet> {
        vec![&mut self.0]
    }
}
