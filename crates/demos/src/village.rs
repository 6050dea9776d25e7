//! The villager as a demo: its settings, its scene, and its recording.

use fsm_record::{Landmark, Scene, Track};
use rand::rngs::Xoshiro256PlusPlus;

use crate::run::Agent;
use crate::villager::{Body, HOUSE, RESTAURANT, Vars, Villager, WORLD};
use crate::{Demo, Setting, Setup};

const FAR: i32 = 1_000_000;

pub const DEMO: Demo = Demo {
    name: "villager",
    settings: &[
        Setting { name: "x", default: WORLD.0 / 2, range: -FAR..=FAR },
        Setting { name: "y", default: WORLD.1 / 2, range: -FAR..=FAR },
        Setting { name: "hunger", default: 2000, range: -FAR..=FAR },
        Setting { name: "sleep", default: 1000, range: -FAR..=FAR },
        Setting { name: "speed", default: 2, range: 0..=FAR },
    ],
    source: Villager::TABLE.source,
    scene,
    spawn,
};

fn scene() -> Scene {
    let landmark = |label, icon, (x, y): (i32, i32)| Landmark::new(label, icon, x as f32, y as f32);
    Scene {
        bounds: Some([[0.0, 0.0], [WORLD.0 as f32, WORLD.1 as f32]]),
        landmarks: vec![landmark("Restaurant", '🍴', RESTAURANT), landmark("House", '🏠', HOUSE)],
    }
}

fn spawn(setup: &Setup, dice: Xoshiro256PlusPlus, mut track: Track) -> Agent {
    let mut body = Body { x: setup.get("x"), y: setup.get("y"), speed: setup.get("speed"), dice };
    let vars = Vars { hunger: setup.get("hunger"), sleep: setup.get("sleep") };
    let mut mind = Villager::new_with(vars, &mut body, &mut track);
    show(&body, &mut track);
    Box::new(move || {
        mind.tick_with(&mut body, &mut track);
        show(&body, &mut track);
    })
}

fn show(body: &Body, track: &mut Track) {
    track.show("x", body.x);
    track.show("y", body.y);
}
