//! Two kinds of machine with one library, and a system parameter that is their host itself.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::*;

fsm_core::library!("tests/bevy/herd.fsm");
fsm_core::machine! { use "tests/bevy/herd.fsm"; machine Sheep { state Calm = Graze; } }
fsm_core::machine! { use "tests/bevy/herd.fsm"; machine Goat { event butt; state Calm = Graze { on butt; } } }

#[derive(Component)]
struct Neighbour(Entity);

#[derive(SystemParam)]
struct Field<'w, 's> {
    me: Me<'w, 's>,
    neighbours: Query<'w, 's, &'static Neighbour>,
}

impl herd::Host for Field<'_, '_> {
    fn bleat(&mut self) {
        if let Ok(&Neighbour(next)) = self.neighbours.get(self.me.entity()) {
            self.me.send_to_any(next, herd::event::Startle);
        }
    }
}

#[test]
fn an_event_of_the_library_reaches_an_entity_of_either_kind() {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        HostPlugin::<Sheep, Field>::default(),
        HostPlugin::<Goat, Field>::default(),
    ))
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let world = app.world_mut();
    let rock = world.spawn_empty().id();
    let bystander = world.spawn(Brain::<Goat>::default()).id();
    let sheep = world.spawn((Brain::<Sheep>::default(), Neighbour(rock))).id();
    let goat = world.spawn((Brain::<Goat>::default(), Neighbour(sheep))).id();
    world.commands().send_to_any(goat, herd::Event::Startle);
    world.flush();
    (0..6).for_each(|_| app.update());

    let of_goat = |goat| app.world().get::<Brain<Goat>>(goat).unwrap().vars().frights;
    let of_sheep = app.world().get::<Brain<Sheep>>(sheep).unwrap().vars().frights;
    assert_eq!((of_goat(goat), of_sheep, of_goat(bystander)), (1, 1, 0));
}
