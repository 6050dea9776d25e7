//! Machines that share a library: as a family, in saves, under hot reload and in recordings.

use std::fs;
use std::ops::ControlFlow::Continue;
use std::path::Path;

use fsm_core::hot::{FileWatch, Hot, NoticeKind, Reloader};
use fsm_core::interpreter::{Interpreted, Interpreter, Program, load};
use fsm_core::{FnId, Machine, Save, Status, Value};
use fsm_explain::replay::{Verdict, replay};
use fsm_explain::tasks::{TaskOutcome, Tasks};
use fsm_record::{Recorder, Recording};

fsm_core::library!("roster/fighter.fsm");
fsm_core::machine!("roster/grunt.fsm");
fsm_core::machine!("roster/archer.fsm");
fsm_core::machine!("roster/boss.fsm");
fsm_core::family! { enum Fighter: fighter { Grunt(Grunt), Archer(Archer), Boss(Boss) } }

use fighter::Goal;
use fighter::event::Hit;

#[derive(Debug, PartialEq)]
struct Body {
    distance: f32,
    status: Status,
    speed: f32,
    starts: u32,
    cancels: u32,
}

fn far() -> Body {
    Body { distance: 20.0, status: Status::Running, speed: 0.0, starts: 0, cancels: 0 }
}

impl fighter::Host for Body {
    fn sees(&mut self) -> bool {
        true
    }
    fn distance(&mut self) -> f32 {
        self.distance
    }
    fn strike(&mut self) {}
    fn start_go(&mut self, _: Goal, speed: f32) {
        self.starts += 1;
        self.speed = speed;
    }
    fn go(&mut self, _: Goal, _: f32) -> Status {
        self.status
    }
    fn cancel_go(&mut self, _: Goal, _: f32) {
        self.cancels += 1;
    }
}

impl boss::Host for Body {
    fn roar(&mut self) -> Status {
        Status::Done
    }
}

fn band(body: &mut Body) -> [Fighter; 3] {
    [
        Grunt::new(grunt::Preset::Elite.vars(), body).into(),
        Archer::new(Default::default(), body).into(),
        Boss::new(Default::default(), body).into(),
    ]
}

fn chasing_elite() -> Grunt {
    let mut grunt = Grunt::new(grunt::Preset::Elite.vars(), &mut far());
    grunt.tick(&mut far());
    grunt
}

#[test]
fn a_family_is_made_and_stepped_without_allocating() {
    let body = &mut far();
    let counted = allocation_counter::measure(|| {
        for (mut fighter, health) in band(body).into_iter().zip([50, 20, 190]) {
            fighter.tick(body);
            fighter.send(Hit { damage: 10 }, body);
            assert_eq!(fighter.vars().health, health);
            fighter.stop(body);
        }
    });
    assert_eq!((counted.count_total, body.starts, body.cancels), (0, 3, 3));
}

#[test]
fn a_restored_family_starts_its_running_tasks_again_and_keeps_its_presets() {
    let mut band = band(&mut far());
    band[2].update_vars(|vars| vars.health = 5);
    for fighter in &mut band {
        (0..4).for_each(|_| _ = fighter.tick(&mut far()));
    }
    let restored: Vec<Fighter> =
        postcard::from_bytes(&postcard::to_allocvec(&band[..]).unwrap()).unwrap();
    for (mut fighter, speed) in restored.into_iter().zip([4.5, 3.0, 6.0]) {
        let mut body = far();
        (0..2).for_each(|_| _ = fighter.tick(&mut body));
        assert_eq!(body, Body { speed, starts: 1, ..far() }, "{}", fighter.table().name);
    }
}

#[test]
fn a_family_refuses_the_save_of_a_stranger() {
    let stranger = Interpreter::start(
        load("machine Dog { state Sit; }").unwrap(),
        &[],
        &mut |_: FnId, _: &[Value]| None,
        &mut (),
    );
    let error = Fighter::restore(&stranger.save()).unwrap_err().to_string();
    assert!(error.contains("Fighter") && error.contains("`Dog`"), "{error}");
}

#[test]
fn a_restored_machine_with_a_task_is_a_typestate_at_once() {
    let mut grunt = Grunt::restore(&chasing_elite().save()).unwrap();
    let mut body = far();
    _ = grunt.at::<grunt::state::Chase>().unwrap().send(Hit { damage: 99 }, &mut body);
    assert_eq!((grunt.is_ended(), body.starts, body.cancels), (true, 1, 1));
}

#[test]
fn a_balance_patch_reaches_an_old_save() {
    let save = chasing_elite().save();
    let program = Program::<Grunt>::load(&Grunt::TABLE.source.replace("4.5", "9.0")).unwrap();
    let mut grunt = Interpreted::restore(&program, &save).unwrap();
    let mut body = Body { status: Status::Done, ..far() };
    grunt.tick(&mut body);
    assert_eq!((body.speed, grunt.vars().health), (9.0, 60));
}

#[test]
fn a_preset_is_followed_through_was_and_is_not_lost_in_silence() {
    let restored = |preset: &str| {
        let chart = load(&Grunt::TABLE.source.replace("preset Elite", preset)).unwrap();
        Interpreter::restore(chart, &chasing_elite().save())
            .map(|it| serde_json::to_string(&it.save()).unwrap())
    };
    assert!(restored("#[was(Elite)] preset Veteran").unwrap().contains("Veteran"));
    assert!(restored("preset Veteran").unwrap_err().to_string().contains("Elite"));
}

#[test]
fn states_that_are_extracted_into_a_behaviour_keep_their_saves() {
    let inline = "machine M { event go; state Rest { on go -> Work; }
        state Work { var laps = 0; state Walk { after 5 -> Wait { laps += 1; } } state Wait { after 3 -> Walk; } } }";
    let extracted = "behaviour Lap(walk: i32) { var laps = 0; state Walk { after walk -> Wait { laps += 1; } } state Wait { after 3 -> Walk; } }
        machine M { event go; state Rest { on go -> Work; } state Work = Lap(5); }";
    let idle = &mut |_: FnId, _: &[Value]| None;
    let mut old = Interpreter::start(load(inline).unwrap(), &[], idle, &mut ());
    old.send(fsm_core::EventId(0), &[], idle, &mut ());
    (0..10).for_each(|_| _ = old.tick(idle, &mut ()));
    let mut new = Interpreter::restore(load(extracted).unwrap(), &old.save()).unwrap();
    let json = |save: Save| serde_json::to_value(save).unwrap();
    for _ in 0..20 {
        assert_eq!(old.tick(idle, &mut ()), new.tick(idle, &mut ()));
        assert_eq!(
            (old.active(), &json(old.save())["vars"]),
            (new.active(), &json(new.save())["vars"])
        );
    }
}

#[test]
fn vars_come_from_data() {
    let read = serde_json::from_str::<grunt::Vars>;
    assert_eq!(read("{}").unwrap(), grunt::Vars::default());
    assert_eq!(read(r#"{"preset": "Elite"}"#).unwrap(), grunt::Preset::Elite.vars());
    let wounded = read(r#"{"health": 7, "preset": "Elite"}"#).unwrap();
    assert_eq!((wounded.health, wounded.preset.get()), (7, grunt::Preset::Elite));
    assert_eq!(ron::from_str::<grunt::Vars>("(health: 7, preset: Elite)").unwrap(), wounded);
    assert_eq!(
        postcard::from_bytes::<grunt::Vars>(&postcard::to_allocvec(&wounded).unwrap()).unwrap(),
        wounded
    );
    for (wrong, cause) in [
        (r#"{"helth": 7}"#, "helth"),
        (r#"{"preset": "Elit"}"#, "Elite"),
        (r#"{"health": 0.5}"#, "i32"),
    ] {
        let error = read(wrong).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn next_notice<M: Machine>(reloader: &Reloader<M>) -> (NoticeKind, String) {
    let looks =
        (0..100).filter_map(|_| (std::thread::sleep(FileWatch::PAUSE), reloader.poll().next()).1);
    looks.map(|notice| (notice.kind(), notice.to_string())).next().expect("the change is noticed")
}

#[test]
fn saving_a_library_reloads_each_machine_that_uses_it() {
    let folder = tempfile::tempdir().unwrap();
    let [library, grunt, archer] = ["fighter.fsm", "grunt.fsm", "archer.fsm"].map(|name| {
        fs::copy(Path::new("roster").join(name), folder.path().join(name)).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    });
    let grunts = Reloader::<Grunt>::watching(&grunt);
    let archers = Reloader::<Archer>::watching(&archer);
    let mut body = far();
    let mut elite = Hot::new(&grunts, grunts.preset_vars(grunt::Preset::Elite), &mut body);
    let mut archer = Hot::new(&archers, archers.default_vars(), &mut body);

    let text = fs::read_to_string(&library).unwrap();
    fs::write(&library, text.replace("Goal::Target, SPEED", "Goal::Target, SPEED * 2.0")).unwrap();
    assert_eq!([next_notice(&grunts).0, next_notice(&archers).0], [NoticeKind::Reloaded; 2]);
    assert_eq!((elite.tick(&mut body), body.speed).1, 9.0);
    assert_eq!((archer.tick(&mut body), body.speed).1, 6.0);

    fs::write(&library, text.replace("-> Swing", "-> Swnig")).unwrap();
    let (kind, notice) = next_notice(&grunts);
    assert!(kind == NoticeKind::Refused && notice.contains("fighter.fsm:"), "{notice}");

    fs::write(&grunt, fs::read_to_string(&grunt).unwrap().replace("4.5", "7.0")).unwrap();
    fs::write(&library, &text).unwrap();
    while next_notice(&grunts).0 != NoticeKind::Reloaded {}
    body.status = Status::Done;
    assert_eq!((elite.tick(&mut body), body.speed).1, 7.0);
}

#[test]
fn a_recording_holds_its_libraries_and_tells_how_each_task_ended() {
    let recorder = Recorder::options().in_memory();
    let track = &mut recorder.track(Grunt::TABLE.source);
    let mut body = far();
    let mut grunt = Grunt::new_with(grunt::Preset::Elite.vars(), &mut body, track);
    for tick in 1..=30 {
        recorder.tick();
        body.status = match tick {
            10 => Status::Done,
            15 => Status::Failed,
            _ => Status::Running,
        };
        body.distance = if tick == 20 { 1.0 } else { 20.0 };
        grunt.tick_with(&mut body, track);
    }
    let mut bytes = Vec::new();
    recorder.recording().write(&mut bytes).unwrap();
    let recording = Recording::read(std::io::Cursor::new(bytes)).unwrap();

    let mut tasks = Tasks::default();
    tasks.read(&recording, recording.agent(track.id()).unwrap(), recording.ticks());
    let runs = Vec::from_iter(
        tasks.lanes()[0].iter().map(|it| (it.call.as_str(), it.from, it.last, it.outcome)),
    );
    let go = "go(Target, 4.5)";
    assert_eq!(
        runs,
        [
            (go, 1, 10, TaskOutcome::Done),
            (go, 10, 15, TaskOutcome::Failed),
            (go, 16, 20, TaskOutcome::Cancelled)
        ]
    );

    let verdict = |source: &str| {
        replay(&recording, &load(source).unwrap(), None, &mut |_| Continue(())).unwrap().verdict
    };
    assert_eq!(verdict(Grunt::TABLE.source), Verdict::Same);
    assert_ne!(verdict(&Grunt::TABLE.source.replace("4.5", "5.0")), Verdict::Same);
}

#[test]
fn a_task_that_runs_through_a_reload_is_one_run() {
    let recorder = Recorder::options().in_memory();
    let reloader = Reloader::<Grunt>::unwatched();
    let track = &mut recorder.track(Grunt::TABLE.source);
    let body = &mut far();
    let mut grunt = Hot::new_with(&reloader, reloader.default_vars(), body, track);
    for tick in 1..=20 {
        recorder.tick();
        if tick == 10 {
            reloader.load(&format!("// Edited.\n{}", Grunt::TABLE.source)).unwrap();
        }
        grunt.tick_with(body, track);
    }
    let recording = recorder.recording();
    assert_eq!(recording.charts().count(), 2);
    let mut tasks = Tasks::default();
    tasks.read(&recording, recording.agent(track.id()).unwrap(), recording.ticks());
    let runs =
        Vec::from_iter(tasks.lanes().iter().flatten().map(|it| (it.from, it.last, it.outcome)));
    assert_eq!(runs, [(1, 20, TaskOutcome::Running)]);
}

/// The library and its host are in another crate.
mod across_crates {
    use fsm_demos::skirmish::{Body, Hero, KEEP, Senses, fighter};

    fsm_core::machine! {
        use "../crates/demos/charts/skirmish/fighter.fsm";

        machine Wolf {
            const WEAPON = Clip::Slam;
            state Prowl = Hunt { on hit(damage) { health -= damage; } }
        }
    }

    #[test]
    fn a_new_kind_needs_no_host_of_its_own() {
        let mut hero = Hero::default();
        let mut body = Body::new(KEEP, rand::SeedableRng::seed_from_u64(1));
        let senses = &mut Senses { body: &mut body, hero: &mut hero, ticks: 1 };
        let mut wolf = Wolf::new(Default::default(), senses);
        (0..30).for_each(|_| _ = wolf.tick(senses));
        wolf.send(fighter::Event::Hit { damage: 4 }, senses);
        assert_eq!((wolf.vars().health, Hero::default().health - hero.health), (26, 12));
    }
}
