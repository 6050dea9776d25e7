//! Real headless apps, stepped a fixed step at a time.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use fsm_bevy::*;
use fsm_core::hot::FileWatch;
use fsm_core::{Id, LossKind};
use fsm_record::{AgentId, Entry, JournalEntry, Link, Recording};

const SOURCE: &str = include_str!("dog.fsm");

fsm_core::machine!("tests/bevy/dog.fsm");
use dog::event::{Call, Die};
use dog::state::{Alive, Dead, Follow, Sit};

fsm_core::machine! {
    machine Slow { rate 10; var ticks: i32 = 0; state Count { update { ticks += 1; } } }
}
fsm_core::machine! {
    machine Fast { rate 150; var ticks: i32 = 0; state Count { update { ticks += 1; } } }
}
impl slow::Host for Agent<'_, ()> {}
impl fast::Host for Agent<'_, ()> {}

#[derive(Resource, Default)]
struct Diary(Vec<String>);

#[derive(SystemParam)]
struct Yard<'w, 's> {
    names: Query<'w, 's, &'static Name>,
    diary: ResMut<'w, Diary>,
}

impl dog::Host for Agent<'_, Yard<'_, '_>> {
    fn answer(&mut self, to: Id) {
        let to = to.to_entity().unwrap();
        let me = self.entity.to_id();
        self.send_to::<Dog>(to, Call { by: me });
    }

    fn whine(&mut self) {
        let name = self.world.names.get(self.entity).unwrap();
        self.world.diary.0.push(format!("{name} whines"));
    }
}

fn note(mut changes: MessageReader<StateChange<Dog>>, mut diary: ResMut<Diary>) {
    let sign = |change: &StateChange<Dog>| if change.is_entry() { '+' } else { '-' };
    diary.0.extend(changes.read().map(|change| format!("{}{}", sign(change), change.path())));
}

/// After this, each update is one tick.
fn app_with(plugin: MachinePlugin<Dog, Yard<'static, 'static>>) -> App {
    let mut app = App::new();
    app.add_plugins((plugin, TimePlugin))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Diary>()
        .add_systems(Update, note);
    app
}

fn app() -> App {
    let mut app = app_with(MachinePlugin::default());
    app.update();
    app
}

fn spawn(app: &mut App, name: &'static str) -> Entity {
    app.world_mut().spawn((Name::new(name), Brain::<Dog>::default())).id()
}

fn brain(app: &mut App, dog: Entity) -> Mut<'_, Brain<Dog>> {
    app.world_mut().get_mut(dog).unwrap()
}

fn is_marked<S: fsm_core::State>(app: &App, dog: Entity) -> bool {
    app.world().entity(dog).contains::<InState<S>>()
}

/// What one more update brings.
fn next(app: &mut App) -> String {
    app.update();
    std::mem::take(&mut app.world_mut().resource_mut::<Diary>().0).join(" ")
}

#[test]
fn each_chart_ticks_at_its_own_rate_whatever_the_timestep() {
    for hz in [64, 60, 7, 1000] {
        let mut app = app();
        app.add_plugins((MachinePlugin::<Slow>::default(), MachinePlugin::<Fast>::default()))
            .insert_resource(Time::<Fixed>::from_hz(hz.into()));
        let brains = (Brain::<Dog>::default(), Brain::<Slow>::default(), Brain::<Fast>::default());
        let all = app.world_mut().spawn(brains).id();
        (0..2 * hz).for_each(|_| app.update());
        let all = app.world().entity(all);
        let ticks = [
            all.get::<Brain<Dog>>().unwrap().vars().ticks,
            all.get::<Brain<Slow>>().unwrap().vars().ticks,
            all.get::<Brain<Fast>>().unwrap().vars().ticks,
        ];
        assert_eq!(ticks, [120, 20, 300], "at {hz} Hz");
        assert_eq!(
            app.world().resource::<Time<Fixed>>().timestep().as_micros(),
            1_000_000 / hz as u128
        );
    }
}

#[test]
fn systems_send_events_hear_transitions_and_query_by_state() {
    let mut app = app();
    let rex = spawn(&mut app, "Rex");
    assert_eq!(next(&mut app), "+Alive +Alive.Sit");
    assert!(is_marked::<Alive>(&app, rex) && is_marked::<Sit>(&app, rex));

    app.world_mut().commands().send_to::<Dog>(rex, Call { by: Id::NONE });
    app.world_mut().flush();
    assert_eq!(next(&mut app), "-Alive.Sit +Alive.Follow");
    assert!(is_marked::<Follow>(&app, rex) && !is_marked::<Sit>(&app, rex));

    brain(&mut app, rex).send(Die);
    assert_eq!(next(&mut app), "Rex whines -Alive.Follow -Alive +Dead");
    assert!(is_marked::<Dead>(&app, rex) && !is_marked::<Alive>(&app, rex));
    assert!(brain(&mut app, rex).is_ended());
}

#[test]
fn despawning_and_removing_run_the_exit_blocks_once() {
    let mut app = app();
    let rex = spawn(&mut app, "Rex");
    let fido = spawn(&mut app, "Fido");
    next(&mut app);
    let unborn = spawn(&mut app, "Pup");
    app.world_mut().despawn(unborn);
    app.world_mut().despawn(rex);
    app.world_mut().commands().send_to::<Dog>(rex, Die);
    assert_eq!(next(&mut app), "Rex whines -Alive.Sit -Alive");
    app.world_mut().entity_mut(fido).remove::<Brain<Dog>>();
    assert_eq!(next(&mut app), "Fido whines -Alive.Sit -Alive");
    assert!(!is_marked::<Alive>(&app, fido));
}

#[test]
fn an_observer_of_a_state_may_despawn_its_entity() {
    let mut app = app();
    app.add_observer(|added: On<Add<InState<Follow>>>, mut commands: Commands| {
        commands.entity(added.entity).despawn();
    });
    let rex = spawn(&mut app, "Rex");
    brain(&mut app, rex).send(Call { by: Id::NONE });
    assert_eq!(
        next(&mut app),
        "Rex whines +Alive +Alive.Sit -Alive.Sit +Alive.Follow -Alive.Follow -Alive"
    );
    assert!(app.world().get_entity(rex).is_err());
}

#[test]
fn ids_and_entities_convert_both_ways() {
    let mut world = World::new();
    let first = world.spawn_empty().id();
    let reused =
        Entity::from_index_and_generation(first.index(), first.generation().after_versions(3));
    assert_eq!([first, reused].map(|it| it.to_id().to_entity()), [Some(first), Some(reused)]);
    assert_eq!(first.to_id(), Id(first.index_u32().into()));
    assert_eq!((None.to_id(), Id::NONE.to_entity()), (Id::NONE, None));
}

#[test]
fn a_save_resumes_in_another_world_with_its_unread_events() {
    let mut old = app();
    let rex = spawn(&mut old, "Rex");
    let master = old.world_mut().spawn_empty().id();
    next(&mut old);
    brain(&mut old, rex).send(Call { by: master.to_id() });
    let json = serde_json::to_string(&brain(&mut old, rex).save()).unwrap();

    let mut new = app();
    let master = [(); 5].map(|()| new.world_mut().spawn_empty().id())[4];
    let mut save: fsm_core::Save = serde_json::from_str(&json).unwrap();
    save.remap_ids(|_| master.to_id());
    let restored = Brain::<Dog>::restore(new.world().resource(), &save).unwrap();
    let rex = new.world_mut().spawn(restored).id();
    assert_eq!(next(&mut new), "-Alive.Sit +Alive.Follow");
    assert_eq!(*brain(&mut new, rex).vars(), dog::Vars { ticks: 2, master: master.to_id() });
    assert!(is_marked::<Alive>(&new, rex));
}

#[test]
fn a_brain_that_is_saved_before_its_first_tick_starts_when_it_is_restored() {
    let mut brain_of_rex = Brain::<Dog>::new(dog::Vars { ticks: 40, master: Id::NONE });
    brain_of_rex.send(Call { by: Id::NONE });
    let json = serde_json::to_string(&brain_of_rex.save().unwrap()).unwrap();

    let mut app = app();
    let save = serde_json::from_str(&json).unwrap();
    let restored = Brain::<Dog>::restore(app.world().resource(), &save).unwrap();
    let rex = app.world_mut().spawn(restored).id();
    assert_eq!(next(&mut app), "+Alive +Alive.Sit -Alive.Sit +Alive.Follow");
    assert_eq!(brain(&mut app, rex).vars().ticks, 41);
}

#[test]
fn a_save_that_no_longer_fits_loads_with_its_losses() {
    let mut app = app();
    let rex = spawn(&mut app, "Rex");
    next(&mut app);
    brain(&mut app, rex).send(Die);
    let json = serde_json::to_string(&brain(&mut app, rex).save()).unwrap();
    let save = serde_json::from_str(&json.replace("Sit", "Beg").replace("die", "bark")).unwrap();
    assert!(Brain::<Dog>::restore(app.world().resource(), &save).is_err());
    let (restored, losses) = Brain::<Dog>::restore_lossy(app.world().resource(), &save);
    let kinds = Vec::from_iter(losses.iter().map(fsm_core::Loss::kind));
    assert_eq!(kinds, [LossKind::FellBack, LossKind::Removed]);
    assert!(restored.is_in::<Sit>() && restored.vars().ticks == 1);
}

#[test]
fn one_line_records_and_one_more_opens_the_live_link() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.fsmrec");
    let mut app = app_with(MachinePlugin::default());
    app.add_plugins((LivePlugin::at("127.0.0.1:0"), RecordPlugin::to(&path))).update();
    let rex = spawn(&mut app, "Rex");
    let fido = spawn(&mut app, "Fido");
    brain(&mut app, rex).send(Call { by: fido.to_id() });
    (0..5).for_each(|_| app.update());
    let address = app.world().resource::<LiveAddress>().0;
    let mut link = Link::connect(&address.to_string(), None, || ());
    let mut followed = Recording::default();
    let mut looks = (0..500).map(|_| {
        std::thread::sleep(Duration::from_millis(20));
        link.update(&mut followed);
        followed.agent(AgentId(1)).is_some()
    });
    assert!(looks.any(|is_there| is_there));
    app.world_mut().write_message(AppExit::Success);
    app.update();

    let recording = Recording::open(&path).unwrap();
    let fido = recording.agent(AgentId(1)).unwrap();
    let states = [1, 2].map(|tick| fido.at(tick).unwrap().state_path());
    assert_eq!(states, ["Alive.Sit", "Alive.Follow"]);
    assert_eq!(fido.at(2).unwrap().name(), Some("Fido"));
    let is_call = |noted: JournalEntry| matches!(noted.entry, Entry::Send(_, _, Some(AgentId(0))));
    assert!(fido.incidents(2..=2).any(is_call));
}

#[test]
fn saving_the_chart_changes_the_running_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dog.fsm");
    std::fs::write(&path, SOURCE).unwrap();
    let mut app = app_with(MachinePlugin::watching(path.to_str().unwrap()));
    app.update();
    let rex = spawn(&mut app, "Rex");
    next(&mut app);

    let edited = SOURCE.replace("state Sit", "initial Follow; state Sit").replace("Sit", "Nap");
    std::fs::write(&path, edited.replace("= 0", "= 500")).unwrap();
    let mut ticks = (0..100).map(|_| (std::thread::sleep(FileWatch::PAUSE), next(&mut app)).1);
    assert_eq!(ticks.find(|news| !news.is_empty()).unwrap(), "-Alive.Sit +Alive.Follow");
    assert!(is_marked::<Follow>(&app, rex) && !is_marked::<Sit>(&app, rex));
    let pup = spawn(&mut app, "Pup");
    assert_eq!(next(&mut app), "+Alive +Alive.Follow");
    assert!(brain(&mut app, rex).vars().ticks < 500 && brain(&mut app, pup).vars().ticks == 501);
}
