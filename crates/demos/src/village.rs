//! The villager as a demo: its settings, its scene, and its recording.

use fsm_core::Machine;
use fsm_core::hot::{Hot, Reloader};
use fsm_record::{Landmark, Scene, Track};

use crate::mind::reloader;
use crate::run::{Crowd, Places};
use crate::villager::{Body, HOUSE, RESTAURANT, Vars, Villager, WORLD};
use crate::{Demo, Setting, Setup, WhatIf};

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
    check_chart: |source| reloader::<Villager>(source).map(drop),
};

fn scene() -> Scene {
    let landmark = |label, icon, (x, y): (i32, i32)| Landmark::new(label, icon, x as f32, y as f32);
    Scene {
        bounds: Some([[0.0, 0.0], [WORLD.0 as f32, WORLD.1 as f32]]),
        landmarks: vec![landmark("Restaurant", '🍴', RESTAURANT), landmark("House", '🏠', HOUSE)],
    }
}

struct Inhabitant {
    mind: Hot<Villager>,
    body: Body,
    track: Track,
}

fn spawn(setup: &Setup, places: Places<'_>) -> Box<dyn Crowd> {
    let compiled = Reloader::unwatched();
    let inhabitants = places.map(|(dice, mut track)| {
        let mut body =
            Body { x: setup.get("x"), y: setup.get("y"), speed: setup.get("speed"), dice };
        let vars = Vars { hunger: setup.get("hunger"), sleep: setup.get("sleep") };
        let mind = Hot::new_with(&compiled, vars, &mut body, &mut track);
        show(&body, &mut track);
        Inhabitant { mind, body, track }
    });
    Box::new(inhabitants.collect::<Vec<_>>())
}

impl Crowd for Vec<Inhabitant> {
    fn tick(&mut self) {
        for Inhabitant { mind, body, track } in self {
            mind.tick_with(body, track);
            show(body, track);
        }
    }

    fn change(&mut self, what_if: &WhatIf) {
        let swap = what_if.chart.as_deref().and_then(|source| reloader(source).ok());
        let chosen =
            self.iter_mut().zip(0..).filter(|it| what_if.agent.is_none_or(|one| one == it.1));
        for (Inhabitant { mind, body, .. }, _) in chosen {
            swap.iter().for_each(|swap| mind.follow(swap));
            what_if
                .vars
                .iter()
                .for_each(|&(var, value)| _ = Villager::set_var(mind.vars_mut(), var, value));
            for &(name, value) in &what_if.settings {
                match name {
                    "x" => body.x = value,
                    "y" => body.y = value,
                    _ => body.speed = value,
                }
            }
        }
    }
}

fn show(body: &Body, track: &mut Track) {
    track.show("x", body.x);
    track.show("y", body.y);
}
