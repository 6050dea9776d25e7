//! A headless Bevy game: a wolf crosses a pasture, and the first sheep to see it warns the others.
//!
//! ```sh
//! cargo run -p fsm-bevy --example pasture
//! cargo run -p fsm-inspector -- --connect
//! cargo run -p fsm-editor -- crates/fsm-bevy/examples/pasture.fsm    # each save changes the game
//! ```

#![expect(clippy::needless_pass_by_value, reason = "Bevy hands a system its parameters by value")]

use std::time::Duration;

use bevy_app::ScheduleRunnerPlugin;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Time, TimePlugin};
use fsm_bevy::{
    Agent, Brain, InState, LivePlugin, MachinePlugin, MachineSystems, StateChange, ToEntity, ToId,
};
use fsm_core::Id;

fsm_core::machine!("examples/pasture.fsm");
use sheep::event::Alarm;
use sheep::state::{Flee, Graze};

const WIDTH: f32 = 600.0;

#[derive(Component, Clone, Copy)]
struct Place(f32, f32);

#[derive(Component)]
struct Home(Place);

#[derive(Component)]
struct Wolf;

#[derive(SystemParam)]
struct Pasture<'w, 's> {
    places: Query<'w, 's, &'static mut Place>,
    homes: Query<'w, 's, &'static Home>,
    wolves: Query<'w, 's, Entity, With<Wolf>>,
    grazing: Query<'w, 's, Entity, With<InState<Graze>>>,
}

impl Pasture<'_, '_> {
    fn offset(&self, from: Id, to: Entity) -> Option<(f32, f32)> {
        let [from, to] = self.places.get_many([from.to_entity()?, to]).ok()?;
        Some((to.0 - from.0, to.1 - from.1))
    }

    fn distance(&self, from: Id, to: Entity) -> f32 {
        self.offset(from, to).map_or(f32::INFINITY, |(x, y)| x.hypot(y))
    }
}

impl sheep::Host for Agent<'_, Pasture<'_, '_>> {
    fn nearest_wolf(&mut self) -> Id {
        let distance = |wolf: &Entity| self.world.distance(wolf.to_id(), self.entity);
        self.world.wolves.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).to_id()
    }

    fn distance(&mut self, to: Id) -> f32 {
        self.world.distance(to, self.entity)
    }

    fn warn_flock(&mut self, threat: Id) {
        for other in self.world.grazing.iter().collect::<Vec<_>>() {
            self.send_to::<Sheep>(other, Alarm { threat });
        }
    }

    fn run_from(&mut self, threat: Id) {
        let Some((x, y)) = self.world.offset(threat, self.entity) else { return };
        if let Ok(mut place) = self.world.places.get_mut(self.entity) {
            let length = x.hypot(y).max(1.0);
            let inside = |at: f32| at.clamp(0.0, WIDTH);
            *place = Place(inside(place.0 + 2.0 * x / length), inside(place.1 + 2.0 * y / length));
        }
    }

    fn amble_home(&mut self) {
        let Pasture { homes, places, .. } = self.world;
        if let (Ok(Home(home)), Ok(mut at)) = (homes.get(self.entity), places.get_mut(self.entity))
        {
            let toward = |from: f32, to: f32| from + (to - from).clamp(-0.7, 0.7);
            *at = Place(toward(at.0, home.0), toward(at.1, home.1));
        }
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn((Wolf, Place(0.0, 0.0)));
    for number in 0..12 {
        let place = Place(150.0 + 100.0 * (number % 4) as f32, 200.0 + 100.0 * (number / 4) as f32);
        let name = Name::new(format!("sheep {number}"));
        commands.spawn((name, Brain::<Sheep>::default(), place, Home(place)));
    }
}

fn prowl(time: Res<Time>, mut wolf: Single<&mut Place, With<Wolf>>) {
    let sweep = |pace: f32| WIDTH / 2.0 * (1.0 - (time.elapsed_secs() * pace).cos());
    **wolf = Place(sweep(0.3), sweep(0.41));
}

fn show(mut flock: Query<(&mut Brain<Sheep>, &Place)>, wolf: Single<&Place, With<Wolf>>) {
    for (mut brain, place) in &mut flock {
        brain.show("x", place.0);
        brain.show("y", place.1);
        brain.show("wolf.x", wolf.0);
        brain.show("wolf.y", wolf.1);
    }
}

fn bleat(mut changes: MessageReader<StateChange<Sheep>>, names: Query<&Name>) {
    let fled = changes.read().filter(|change| change.entered::<Flee>());
    fled.flat_map(|change| names.get(change.entity)).for_each(|name| println!("{name} runs"));
}

fn pasture(app: &mut App) {
    app.add_plugins((TimePlugin, MachinePlugin::<Sheep, Pasture>::default()))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (prowl.before(MachineSystems), show.after(MachineSystems)))
        .add_systems(Update, bleat);
}

/// Stands in for Bevy's `LogPlugin`, so that reloads are told.
struct Stderr;

impl log::Log for Stderr {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}

fn main() -> AppExit {
    _ = log::set_logger(&Stderr).map(|()| log::set_max_level(log::LevelFilter::Info));
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60);
    App::new().add_plugins((frames, pasture, LivePlugin::default())).run()
}

#[test]
fn the_whole_flock_runs_a_tick_after_the_first() {
    let mut app = App::new();
    app.add_plugins(pasture).insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1));
    let mut fleeing = app.world_mut().query::<&InState<Flee>>();
    let counts = (0..600).map(|_| (app.update(), fleeing.iter(app.world()).count()).1);
    let mut counts: Vec<_> = counts.collect();
    counts.dedup();
    assert_eq!(counts[..3], [0, 1, 12]);
}
