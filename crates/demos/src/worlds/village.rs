//! Villagers, who take no notice of each other.

use fsm_sim::{Actor, AnyActor, Demo, Group, Sample, Setting, Spawner};

use crate::Point;
use crate::villager::{Body, HOUSE, RESTAURANT, Villager, WORLD};

const FAR: i32 = 1_000_000;

pub const DEMO: Demo = Demo {
    name: "villager",
    about: "wanders, eats and sleeps",
    group_size: 1,
    speed: 5.0,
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
    spawn: |spawner, _| Box::new(Inhabitant::new(spawner)),
};

struct Inhabitant(Actor<Villager, Body>);

impl Inhabitant {
    fn new(spawner: &mut Spawner) -> Self {
        let [x, y, speed] = ["x", "y", "speed"].map(|name| spawner.setting(name));
        let body = Body { x, y, speed, dice: spawner.dice() };
        Self(spawner.actor(None, body))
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

    fn actors(&mut self) -> Vec<&mut dyn AnyActor> {
        vec![&mut self.0]
    }
}
