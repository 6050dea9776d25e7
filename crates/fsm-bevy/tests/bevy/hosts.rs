//! Hosts with the system parameters that games have, on charts slower than Bevy's fixed step.

use std::sync::Mutex;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::*;
use fsm_record::Recorder;

fsm_core::machine! {
    machine Slow {
        rate 10;
        var seen: i32 = 0;
        fn look() -> i32;
        fn leave();
        state Watch { update { seen += look(); } exit { leave(); } }
    }
}
fsm_core::machine! {
    machine Quick {
        var seen: i32 = 0;
        fn look() -> i32;
        state Watch { update { seen += look(); } }
    }
}

impl quick::Host for Agent<'_, ()> {
    fn look(&mut self) -> i32 {
        1
    }
}

/// With Bevy's own timestep of 64 Hz, and one step in each update.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

fn run(app: &mut App, steps: usize) {
    (0..steps).for_each(|_| app.update());
}

fn seen(app: &App, entity: Entity) -> i32 {
    app.world().get::<Brain<Slow>>(entity).unwrap().vars().seen
}

#[derive(Component)]
struct Wound(i32);

type Wounded<'w, 's> = Query<'w, 's, (), Changed<Wound>>;

impl slow::Host for Agent<'_, Wounded<'_, '_>> {
    fn look(&mut self) -> i32 {
        self.world.iter().count() as i32
    }

    fn leave(&mut self) {}
}

#[test]
fn a_slow_chart_sees_each_change_since_its_last_tick() {
    let mut app = app();
    app.add_plugins((MachinePlugin::<Quick>::default(), MachinePlugin::<Slow, Wounded>::default()));
    let guard = app.world_mut().spawn((Brain::<Slow>::default(), Wound(0))).id();
    for _ in 0..12 {
        run(&mut app, 17);
        app.world_mut().get_mut::<Wound>(guard).unwrap().0 += 1;
    }
    run(&mut app, 17);
    assert_eq!(seen(&app, guard), 13);
}

#[test]
fn a_slow_chart_joins_a_recorder_that_is_swapped_in() {
    let mut app = app();
    app.add_plugins((MachinePlugin::<Quick>::default(), MachinePlugin::<Slow, Wounded>::default()));
    app.world_mut().spawn(Brain::<Slow>::default());
    for _ in 0..6 {
        app.insert_resource(MachineRecorder(Recorder::options().in_memory()));
        run(&mut app, 15);
        assert_eq!(app.world().resource::<MachineRecorder>().0.recording().agents().count(), 1);
    }
}

#[derive(Message)]
struct Shot;

type Shots<'w, 's> = MessageReader<'w, 's, Shot>;

impl slow::Host for Agent<'_, Shots<'_, '_>> {
    fn look(&mut self) -> i32 {
        self.world.read().count() as i32
    }

    fn leave(&mut self) {}
}

impl quick::Host for Agent<'_, Shots<'_, '_>> {
    fn look(&mut self) -> i32 {
        self.world.read().count() as i32
    }
}

#[test]
fn a_host_reads_every_message_and_bevy_still_drops_old_ones() {
    for steps_a_frame in [1, 2, 5] {
        let mut app = app();
        app.add_plugins((
            MachinePlugin::<Quick, Shots>::default(),
            MachinePlugin::<Slow, Shots>::default(),
        ))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(steps_a_frame))
        .add_message::<Shot>()
        .add_systems(Update, |mut shots: MessageWriter<Shot>, mut frame: Local<u32>| {
            *frame += 1;
            shots.write_batch((*frame <= 200).then_some(Shot));
        });
        let both =
            app.world_mut().spawn((Brain::<Quick>::default(), Brain::<Slow>::default())).id();
        run(&mut app, 230);
        let quick = app.world().get::<Brain<Quick>>(both).unwrap().vars().seen;
        assert_eq!([quick, seen(&app, both)], [200, 200]);
        assert!(app.world().resource::<Messages<Shot>>().is_empty());
    }
}

#[derive(Resource, Default)]
struct Exits(usize);

#[derive(SystemParam)]
struct Registry<'w, 's> {
    names: Query<'w, 's, &'static mut Name>,
    exits: ResMut<'w, Exits>,
}

impl slow::Host for Agent<'_, Registry<'_, '_>> {
    fn look(&mut self) -> i32 {
        self.world.names.iter_mut().map(|mut name| name.set("Renamed")).count() as i32
    }

    fn leave(&mut self) {
        self.world.exits.0 += 1;
    }
}

fn registry() -> App {
    let mut app = app();
    app.add_plugins(MachinePlugin::<Slow, Registry>::default()).init_resource::<Exits>();
    app
}

#[test]
fn a_host_may_write_names() {
    let mut app = registry();
    let guard = app.world_mut().spawn((Brain::<Slow>::default(), Name::new("Guard"))).id();
    run(&mut app, 10);
    assert_eq!(app.world().get::<Name>(guard).unwrap().as_str(), "Renamed");
}

#[test]
fn a_disabled_entity_runs_its_exit_when_it_is_despawned() {
    #[derive(Component)]
    struct Pooled;

    let mut app = registry();
    app.world_mut().register_disabling_component::<Pooled>();
    let [first, second] = [(); 2].map(|()| app.world_mut().spawn(Brain::<Slow>::default()).id());
    run(&mut app, 10);
    app.world_mut().entity_mut(first).insert(Disabled);
    app.world_mut().entity_mut(second).insert(Pooled);
    run(&mut app, 10);
    assert!(app.world_mut().despawn(first) && app.world_mut().despawn(second));
    assert_eq!(app.world().resource::<Exits>().0, 2);
}

#[derive(Component)]
struct Player;

type ThePlayer<'w, 's> = Single<'w, 's, &'static Player>;

impl slow::Host for Agent<'_, ThePlayer<'_, '_>> {
    fn look(&mut self) -> i32 {
        1
    }

    fn leave(&mut self) {}
}

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.target().starts_with("fsm_bevy") {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

#[test]
fn a_host_that_bevy_cannot_make_is_named_once_and_stops_no_other_chart() {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let logged = || std::mem::take(&mut *LOG.0.lock().unwrap()).join("\n");

    let mut app = app();
    app.add_plugins((
        MachinePlugin::<Slow, ThePlayer>::default(),
        MachinePlugin::<Quick>::default(),
    ));
    run(&mut app, 20);
    assert_eq!(logged(), "");

    let both = app.world_mut().spawn((Brain::<Quick>::default(), Brain::<Slow>::default())).id();
    run(&mut app, 64);
    let warning = logged();
    assert!(warning.starts_with("every `Slow` stands still") && warning.lines().count() == 1);
    assert_eq!(app.world().get::<Brain<Quick>>(both).unwrap().vars().seen, 60);

    let player = app.world_mut().spawn(Player).id();
    run(&mut app, 64);
    assert_eq!((logged().as_str(), seen(&app, both)), ("every `Slow` runs again", 10));

    app.world_mut().despawn(player);
    app.world_mut().despawn(both);
    assert!(logged().contains("runs no `exit`"));
}
