//! The time of 10,000 skirmish agents of which nine in ten take one step in ten, beside all at full rate.
//!
//! The game's own work, such as finding paths, is the same for both. To time the machines without it, a twin of
//! each crowd is given the answers that the game gave.

use fsm_core::hot::{Hot, Reloader};
use fsm_core::{FnId, Observer, Status, Value};
use fsm_demos::Point;
use fsm_demos::skirmish::fighter::event::Spotted;
use fsm_demos::skirmish::fighter::{Clip, Goal, Host};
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
    fn run(&mut self, interval: usize, mut step: impl FnMut(&mut Fighter, Senses)) {
        let (near, far) = self.agents.split_at_mut(AGENTS / 10);
        let group = far.len() / interval;
        for tick in 0..TICKS {
            self.hero.tick(None);
            let due = &mut far[tick % interval * group..][..group];
            for (agents, ticks) in [(&mut *near, 1), (due, interval as u32)] {
                for (machine, body) in agents {
                    step(machine, Senses { body, hero: &mut self.hero, ticks });
                }
            }
        }
    }
}

/// The bits of each answer, in order.
#[derive(Default)]
struct Answers(Vec<u32>);

impl Observer for Answers {
    fn asked(&mut self, _: FnId, _: &[Value], answer: Option<Value>) {
        self.0.extend(answer.map(|value| value.to_bits() as u32));
    }
}

struct Playback(std::vec::IntoIter<u32>);

impl Playback {
    fn next(&mut self) -> u32 {
        self.0.next().expect("the twin asks what its crowd asked")
    }

    fn status(&mut self) -> Status {
        [Status::Running, Status::Done, Status::Failed][self.next() as usize]
    }
}

impl Host for Playback {
    fn sees(&mut self) -> bool {
        self.next() != 0
    }

    fn distance(&mut self) -> f32 {
        f32::from_bits(self.next())
    }

    fn go(&mut self, _: Goal, _: f32) -> Status {
        self.status()
    }

    fn play(&mut self, _: Clip, _: i32) -> Status {
        self.status()
    }

    fn strike(&mut self, _: Clip) {}
    fn remember(&mut self, _: f32, _: f32) {}
    fn shout(&mut self) {}
    fn respawn(&mut self) {}
}

/// The time of one round with the game's work, and without it.
fn round([whole, watched, twin]: &mut [Crowd; 3], interval: usize) -> [f64; 2] {
    let clock = Clock { is_cpu: true };
    let with_game = clock.time(|| {
        whole.run(interval, |machine, mut host| {
            _ = machine.advance(host.ticks, &mut host);
        });
    });
    let mut answers = Answers::default();
    watched.run(interval, |machine, mut host| {
        _ = machine.advance_with(host.ticks, &mut host, &mut answers);
    });
    let mut playback = Playback(answers.0.into_iter());
    let alone = clock.time(|| {
        twin.run(interval, |machine, host| {
            _ = machine.advance(host.ticks, &mut playback);
        });
    });
    assert_eq!(playback.0.len(), 0);
    [with_game.1, alone.1]
}

fn main() {
    let [mut full, mut paced] = [(); 2].map(|()| [(); 3].map(|()| Crowd::new()));
    let rounds =
        Vec::from_iter((0..11).map(|_| (round(&mut full, 1), round(&mut paced, INTERVAL))));
    for (at, what) in ["with the game's work", "the machines alone"].into_iter().enumerate() {
        let tick = percentile(&Vec::from_iter(rounds.iter().map(|it| it.0[at])), 50) * 1e6
            / (AGENTS * TICKS) as f64;
        let ratio = percentile(&Vec::from_iter(rounds.iter().map(|it| it.1[at] / it.0[at])), 50);
        println!(
            "{what}: {tick:.0} ns a tick at full rate, and {ratio:.2} of that with long steps"
        );
    }
}
