//! The time of 10,000 skirmish agents of which nine in ten take one step in ten, beside all at full rate.

use fsm_core::hot::{Hot, Reloader};
use fsm_demos::Point;
use fsm_demos::skirmish::fighter::event::Spotted;
use fsm_demos::skirmish::{Archer, Body, Boss, Fighter, Grunt, Hero, SIZE, Senses, Townsperson};
use fsm_speed::{Clock, percentile};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const AGENTS: usize = 10_000;
const INTERVAL: usize = 10;
const TICKS: usize = 300;

struct Crowd {
    hero: Hero,
    agents: Vec<(Fighter, Body)>,
}

impl Crowd {
    fn new() -> Self {
        let mut hero = Hero::default();
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
        let charts = (
            Reloader::<Grunt>::unwatched(),
            Reloader::<Archer>::unwatched(),
            Reloader::<Boss>::unwatched(),
            Reloader::<Townsperson>::unwatched(),
        );
        let agent = |nth: usize| {
            let post = Point::new(dice.random_range(0.0..SIZE.x), dice.random_range(0.0..SIZE.y));
            let mut body = Body::new(post, Xoshiro256PlusPlus::seed_from_u64(nth as u64));
            let host = &mut Senses { body: &mut body, hero: &mut hero, ticks: 1 };
            // As in the demo's band, and all have heard of the hero.
            let mut machine: Fighter = match dice.random_range(0..14) {
                0..6 => Hot::new(&charts.0, Default::default(), host).into(),
                6..9 => Hot::new(&charts.1, Default::default(), host).into(),
                9 => Hot::new(&charts.2, Default::default(), host).into(),
                _ => Hot::new(&charts.3, Default::default(), host).into(),
            };
            machine.send(Spotted { x: 220.0, y: 190.0 }, host);
            (machine, body)
        };
        let agents = (0..AGENTS).map(agent).collect();
        Self { hero, agents }
    }

    /// The first tenth are near. The others are in groups that take turns.
    fn run(&mut self, interval: usize) {
        let (near, far) = self.agents.split_at_mut(AGENTS / 10);
        let group = far.len() / interval;
        for tick in 0..TICKS {
            self.hero.tick(None);
            let due = &mut far[tick % interval * group..][..group];
            for (agents, ticks) in [(&mut *near, 1), (due, interval as u32)] {
                for (machine, body) in agents {
                    machine.advance(ticks, &mut Senses { body, hero: &mut self.hero, ticks });
                }
            }
        }
    }
}

fn main() {
    let clock = Clock { is_cpu: true };
    let [mut full, mut paced] = [Crowd::new(), Crowd::new()];
    let rounds = Vec::from_iter(
        (0..11).map(|_| [clock.time(|| full.run(1)).1, clock.time(|| paced.run(INTERVAL)).1]),
    );
    let median = |of: fn(&[f64; 2]) -> f64| percentile(&Vec::from_iter(rounds.iter().map(of)), 50);
    println!(
        "at full rate, an agent's tick takes {:.0} ns",
        median(|it| it[0]) * 1e6 / (AGENTS * TICKS) as f64
    );
    println!("with long steps, the crowd takes {:.2} of that", median(|it| it[1] / it[0]));
}
