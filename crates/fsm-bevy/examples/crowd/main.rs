//! Ten thousand animals of three kinds and a wolf. They tick in parallel, and less often far from the wolf.
//!
//! ```sh
//! cargo run --release -p fsm-bevy --example crowd              # a minute, recorded to crowd.fsmrec and live
//! cargo run --release -p fsm-bevy --example crowd -- --bench   # the task pool beside one thread
//! ```

#![expect(clippy::needless_pass_by_value, reason = "Bevy hands a system its parameters by value")]

use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use fsm_bevy::*;
use fsm_core::{Machine, Runs, Status};

fsm_core::library!("examples/crowd/animal.fsm");
fsm_core::machine! { use "examples/crowd/animal.fsm"; machine Sheep { state Alive = Live; } }
fsm_core::machine! { use "examples/crowd/animal.fsm"; machine Deer { const SPEED = 2.0; const WARY = 120.0; state Alive = Live; } }
fsm_core::machine! { use "examples/crowd/animal.fsm"; machine Boar { const WARY = 15.0; state Alive = Live; } }

use animal::Goal;

const FIELD: f32 = 2000.0;
const BUSHES: usize = 64;

type Place = [f32; 2];

fn distance([x, y]: Place, [other_x, other_y]: Place) -> f32 {
    (x - other_x).hypot(y - other_y)
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Body {
    at: Place,
    heading_for: Place,
}

#[derive(Resource)]
struct Land {
    wolf: Place,
    bushes: Vec<Place>,
}

struct Senses<'a> {
    ticks: u32,
    body: &'a mut Body,
    land: &'a Land,
}

impl animal::Host for Senses<'_> {
    fn danger(&mut self) -> f32 {
        distance(self.body.at, self.land.wolf).round()
    }

    fn start_walk(&mut self, goal: Goal, _speed: f32) {
        let at @ [x, y] = self.body.at;
        let bushes = self.land.bushes.iter().copied();
        self.body.heading_for = match goal {
            Goal::Food => {
                bushes.min_by(|&a, &b| distance(at, a).total_cmp(&distance(at, b))).unwrap_or(at)
            }
            Goal::Away => [2.0 * x - self.land.wolf[0], 2.0 * y - self.land.wolf[1]],
            Goal::Wander => [x + 40.0 * y.sin(), y + 40.0 * x.cos()],
        };
    }

    /// It slows down in a bush, and a long step takes it as far as its ticks would.
    fn walk(&mut self, _goal: Goal, speed: f32) -> Status {
        let Body { at, heading_for } = self.body;
        let is_in_bush = self.land.bushes.iter().any(|&bush| distance(*at, bush) < 20.0);
        let stride = speed * self.ticks as f32 * if is_in_bush { 0.5 } else { 1.0 };
        let share = (stride / distance(*at, *heading_for)).min(1.0);
        *at = [0, 1].map(|axis| at[axis] + (heading_for[axis] - at[axis]) * share);
        if share < 1.0 { Status::Running } else { Status::Done }
    }
}

struct Animal;

impl<M: Machine + for<'a> Runs<Senses<'a>>> ParallelHost<M> for Animal {
    type Own = &'static mut Body;
    type World = Res<'static, Land>;

    fn lend(agent: Agent<'_, ()>, body: &mut Mut<Body>, land: &Res<Land>, turn: impl WithHost<M>) {
        turn.run(&mut Senses { ticks: agent.ticks, body, land });
    }
}

/// The `nth` of a sequence of places that covers the field evenly.
fn scattered(nth: usize) -> Place {
    [0.754_877_7, 0.569_840_3].map(|step: f64| (nth as f64 * step).fract() as f32 * FIELD)
}

fn prowl(mut land: ResMut<Land>, time: Res<Time>) {
    let (sin, cos) = (time.elapsed_secs() * 0.1).sin_cos();
    land.wolf = [FIELD * (0.5 + 0.3 * cos), FIELD * (0.5 + 0.3 * sin)];
}

fn pace_by_distance<M: Machine>(mut animals: Query<(&Body, &mut Brain<M>)>, land: Res<Land>) {
    for (body, mut brain) in &mut animals {
        brain.set_interval(match distance(body.at, land.wolf) {
            ..200.0 => 1,
            ..500.0 => 5,
            _ => 20,
        });
        brain.show("x", body.at[0].round());
        brain.show("y", body.at[1].round());
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    ByDistance,
    EachTick,
    EachTickOnOneThread,
}

fn add_kind<M: Machine + for<'a> Runs<Senses<'a>>>(
    app: &mut App,
    places: impl Iterator<Item = Place>,
    mode: Mode,
) {
    let plugin = ParallelPlugin::<M, Animal>::default();
    app.add_plugins(if mode == Mode::EachTickOnOneThread {
        plugin.on_one_thread()
    } else {
        plugin
    });
    if mode == Mode::ByDistance {
        app.add_systems(FixedUpdate, pace_by_distance::<M>.after(MachineSystems));
    }
    for at in places {
        app.world_mut().spawn((Brain::<M>::default(), Body { at, heading_for: at }));
    }
}

/// Each update of it is one tick.
fn game(animals: usize, bushes: usize, mode: Mode) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Land {
            wolf: [0.0; 2],
            bushes: (20_000..).take(bushes).map(scattered).collect(),
        })
        .add_systems(FixedUpdate, prowl.before(MachineSystems));
    let places = |kind: usize| (kind..animals).step_by(3).map(scattered);
    add_kind::<Sheep>(&mut app, places(0), mode);
    add_kind::<Deer>(&mut app, places(1), mode);
    add_kind::<Boar>(&mut app, places(2), mode);
    app
}

fn bodies(app: &mut App) -> Vec<Body> {
    app.world_mut().query::<&Body>().iter(app.world()).copied().collect()
}

/// A walking animal looks at every bush, so their number sets how much of a tick is the game's own work.
fn bench(bushes: usize) {
    let serial_game = move || game(10_000, bushes, Mode::EachTickOnOneThread);
    let time = |app: &mut App| {
        let start = Instant::now();
        (0..30).for_each(|_| app.update());
        start.elapsed().as_secs_f64()
    };
    // Two games that share nothing show what the processor has to give.
    let (start_other, starts) = channel();
    let (report, other_times) = channel();
    std::thread::spawn(move || {
        let mut app = serial_game();
        starts.iter().try_for_each(|()| report.send(time(&mut app)))
    });
    let [mut serial, mut parallel, mut beside] =
        [serial_game(), game(10_000, bushes, Mode::EachTick), serial_game()];
    let rounds = Vec::from_iter((0..101).map(|_| {
        let alone = time(&mut serial);
        let in_pool = time(&mut parallel);
        start_other.send(()).unwrap();
        let together = time(&mut beside).max(other_times.recv().unwrap());
        [alone / in_pool, 2.0 * alone / together]
    }));
    assert_eq!(bodies(&mut serial), bodies(&mut parallel));
    let [pool, two_games] = [0, 1].map(|at| {
        let mut ratios = Vec::from_iter(rounds.iter().map(|round| round[at]));
        ratios.sort_by(f64::total_cmp);
        ratios[ratios.len() / 2]
    });
    println!(
        "with {bushes} bushes, beside one thread: the task pool {pool:.2}, two separate games {two_games:.2}"
    );
}

fn main() {
    if std::env::args().any(|arg| arg == "--bench") {
        return [BUSHES, 8 * BUSHES].into_iter().for_each(bench);
    }
    let mut app = game(10_000, BUSHES, Mode::ByDistance);
    app.add_plugins((RecordPlugin::to("crowd.fsmrec"), LivePlugin::default()));
    println!("for a minute, `fsm-inspector --connect` follows it");
    let start = Instant::now();
    for tick in 1..=3600 {
        app.update();
        std::thread::sleep((Duration::from_secs(tick) / 60).saturating_sub(start.elapsed()));
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
    println!("`fsm-inspector crowd.fsmrec` shows it");
}

#[test]
fn the_pool_and_one_thread_give_the_same_crowd() {
    let [one, many, paced] =
        [Mode::EachTickOnOneThread, Mode::EachTick, Mode::ByDistance].map(|mode| {
            let mut app = game(1200, BUSHES, mode);
            (0..300).for_each(|_| app.update());
            bodies(&mut app)
        });
    assert_eq!(one, many);
    let unmoved = bodies(&mut game(1200, BUSHES, Mode::ByDistance));
    assert!(paced.iter().zip(unmoved).filter(|(now, then)| now.at != then.at).count() > 1000);
}
