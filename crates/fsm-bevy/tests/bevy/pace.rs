//! Intervals, pauses, the task pool, clones and reflection.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::GetPath;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use fsm_bevy::*;

fsm_core::machine! {
    machine Cell {
        var steps = 0;
        var ticks = 0;
        var poked_at = -1;
        event poke;
        fn pulse();
        update { steps += 1; ticks += dt_ticks(); }
        on poke { poked_at = ticks; }
        state Young { after 25 -> Old { pulse(); } }
        state Old { on poke -> Young; }
    }
}

#[derive(Component, Clone, Default)]
struct Seen(u32);

#[derive(Resource, Default)]
struct Pulses(Vec<Entity>);

struct Culture;

struct Dish<'a>(Agent<'a, ()>);

impl cell::Host for Dish<'_> {
    fn pulse(&mut self) {
        let entity = self.0.entity;
        self.0
            .commands()
            .queue(move |world: &mut World| world.resource_mut::<Pulses>().0.push(entity));
    }
}

impl ParallelHost<Cell> for Culture {
    type Own = &'static mut Seen;
    type World = ();

    fn lend(agent: Agent<'_, ()>, seen: &mut Mut<Seen>, (): &(), turn: impl WithHost<Cell>) {
        seen.0 = agent.ticks;
        turn.run(&mut Dish(agent));
    }
}

fn app(plugin: ParallelPlugin<Cell, Culture>) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin))
        .init_resource::<Pulses>()
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    // Bevy's first update takes no time.
    app.update();
    app
}

fn run(app: &mut App, ticks: usize) {
    (0..ticks).for_each(|_| app.update());
}

fn spawn(app: &mut App, interval: u32) -> Entity {
    let mut brain = Brain::<Cell>::default();
    brain.set_interval(interval);
    app.world_mut().spawn((brain, Seen::default())).id()
}

fn brain(app: &mut App, entity: Entity) -> &mut Brain<Cell> {
    app.world_mut().get_mut::<Brain<Cell>>(entity).unwrap().into_inner()
}

#[test]
fn agents_with_one_interval_are_spread_over_the_frames() {
    let mut app = app(Default::default());
    // Each has nine entities after it, as a model with parts would.
    let cells = Vec::from_iter(
        (0..500).map(|_| (spawn(&mut app, 10), app.world_mut().spawn_batch([(); 9]).count()).0),
    );
    run(&mut app, 10);
    let mut before = 500;
    for _ in 0..20 {
        run(&mut app, 1);
        let steps: i32 = cells.iter().map(|&cell| brain(&mut app, cell).vars().steps).sum();
        assert!((40..=60).contains(&(steps - before)), "{}", steps - before);
        before = steps;
    }
    assert_eq!(app.world().get::<Seen>(cells[0]).unwrap().0, 10);
}

#[test]
fn owed_ticks_are_paid_before_an_event_and_outlast_a_change_of_interval_and_a_save() {
    let mut app = app(Default::default());
    let cell = spawn(&mut app, 1000);
    run(&mut app, 7);
    brain(&mut app, cell).send(cell::event::Poke);
    run(&mut app, 5);
    assert_eq!(brain(&mut app, cell).vars().poked_at, 7);

    let save = serde_json::to_string(&brain(&mut app, cell).save()).unwrap();
    let restored =
        Brain::<Cell>::restore(app.world().resource(), &serde_json::from_str(&save).unwrap());
    let twin = app.world_mut().spawn((restored.unwrap(), Seen::default())).id();
    brain(&mut app, cell).set_interval(2);
    run(&mut app, 1);
    assert_eq!([cell, twin].map(|it| brain(&mut app, it).vars().ticks), [13; 2]);
}

#[test]
fn a_paused_agent_has_no_time_and_keeps_its_events() {
    let mut app = app(Default::default());
    let cell = spawn(&mut app, 1);
    run(&mut app, 3);
    brain(&mut app, cell).set_paused(true);
    brain(&mut app, cell).send(cell::event::Poke);
    run(&mut app, 100);
    assert_eq!(*brain(&mut app, cell).vars(), cell::Vars { steps: 3, ticks: 3, poked_at: -1 });
    brain(&mut app, cell).set_paused(false);
    run(&mut app, 1);
    assert_eq!(*brain(&mut app, cell).vars(), cell::Vars { steps: 4, ticks: 4, poked_at: 3 });
}

#[test]
fn commands_and_state_changes_come_in_the_order_of_one_thread() {
    let [many, one] =
        [Default::default(), ParallelPlugin::<Cell, Culture>::default().on_one_thread()].map(
            |plugin| {
                let mut app = app(plugin);
                (0..2000).for_each(|nth| _ = spawn(&mut app, 1 + nth % 3));
                let mut changes = Vec::new();
                for _ in 0..30 {
                    run(&mut app, 1);
                    let mut messages =
                        app.world_mut().resource_mut::<Messages<StateChange<Cell>>>();
                    changes
                        .extend(messages.drain().map(|it| (it.entity, it.path(), it.is_entry())));
                }
                (app.world().resource::<Pulses>().0.clone(), changes)
            },
        );
    assert_eq!((many.0.len(), many.1.len()), (2000, 6000));
    assert_eq!(many, one);
}

#[test]
fn a_cloned_entity_goes_on_from_where_it_was_and_an_inspector_sees_its_state() {
    let mut app = app(Default::default());
    let cell = spawn(&mut app, 1);
    run(&mut app, 20);
    let twin = app.world_mut().entity_mut(cell).clone_and_spawn();
    let shown = |app: &App| {
        let world = app.world();
        let types = world.resource::<AppTypeRegistry>().read();
        let component = types
            .get_with_short_type_path("Brain<Cell>")
            .unwrap()
            .data::<ReflectComponent>()
            .unwrap();
        component.reflect(world.entity(twin)).unwrap().path::<String>("state").unwrap().clone()
    };
    run(&mut app, 4);
    assert_eq!(shown(&app), "Young");
    assert!(app.world().entity(twin).contains::<InState<cell::state::Young>>());
    run(&mut app, 1);
    assert_eq!(shown(&app), "Old");
}
