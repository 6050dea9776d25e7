//! Running machines that meet an edited chart, by a hot reload or a restore.

use std::ops::ControlFlow;

use fsm_core::hot::{Hot, NoticeKind, Reloader};
use fsm_core::interpreter::{Interpreted, Program, load};
use fsm_core::{Id, LossKind, Save};
use fsm_explain::replay::{Verdict, replay};
use fsm_explain::why::why;
use fsm_record::Recorder;

fsm_core::machine! {
    #[allow(unused)]
    machine Guard {
        var hp: i32 = 10;
        event alarm;
        fn siren(on: bool);
        fn go() -> id;
        fn note(value: i32);

        state Idle { on alarm -> Chase; }
        state Chase {
            enter { siren(true); }
            exit { siren(false); hp -= 1; }
            after 50 -> Idle;
        }
    }
}

/// `Guard`, after `Idle` has gained a child.
const NERVOUS: &str = Nervous::TABLE.source;

fsm_core::machine! {
    #[was(Guard)]
    machine Nervous {
        var hp: i32 = 10;
        event alarm;
        fn siren(on: bool);
        fn go() -> id;
        fn note(value: i32);

        state Idle {
            on alarm -> Chase;
            initial Pace { note(-1); }
            state Pace {
                var nerve: i32 = hp * 2;
                var job: id = go();
                enter { note(nerve); }
                on tick if job == none -> Chase;
                after nerve / 10 -> Chase;
            }
        }
        state Chase {
            enter { siren(true); }
            exit { siren(false); hp -= 1; }
            after 50 -> Idle;
        }
    }
}

#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(" ")
    }
}

macro_rules! hosts {
    ($($module:ident)*) => {$(
        impl $module::Host for Log {
            fn siren(&mut self, on: bool) {
                self.0.push(format!("siren({on})"));
            }

            fn go(&mut self) -> Id {
                self.0.push("go()".to_owned());
                Id(7)
            }

            fn note(&mut self, value: i32) {
                self.0.push(format!("note({value})"));
            }
        }
    )*};
}
hosts!(guard nervous);

fn edited(states: &str) -> String {
    format!(
        "machine Guard {{ var hp: i32 = 10; event alarm;
            fn siren(on: bool); fn go() -> id; fn note(value: i32); {states} }}"
    )
}

const CHASE: &str =
    "state Chase { enter { siren(true); } exit { siren(false); hp -= 1; } after 50 -> Idle; }";
const WITHOUT_CHASE: &str = "state Idle { enter { note(hp); } }";

fn idle() -> (Reloader<Guard>, Hot<Guard>) {
    let reloader = Reloader::unwatched();
    let guard = Hot::new(&reloader, reloader.default_vars(), &mut Log::default());
    (reloader, guard)
}

/// It has 40 ticks left.
fn chasing() -> (Reloader<Guard>, Hot<Guard>) {
    let (reloader, mut guard) = idle();
    let log = &mut Log::default();
    guard.send(guard::Event::Alarm, log);
    (0..10).for_each(|_| _ = guard.tick(log));
    (reloader, guard)
}

/// What the host hears in the next tick.
fn next(guard: &mut Hot<Guard>) -> String {
    let mut log = Log::default();
    guard.tick(&mut log);
    log.take()
}

fn leaves(save: &Save) -> serde_json::Value {
    serde_json::to_value(save).unwrap()["active"].take()
}

#[test]
fn states_follow_their_move_into_a_new_parent_and_out_of_it() {
    let wrapped = edited(&format!(
        "state Alive {{ enter {{ note(1); }} exit {{ note(2); }} state Idle {{ on alarm -> Chase; }} {CHASE} }}"
    ));
    let (reloader, mut reloaded) = chasing();
    let save = reloaded.save();
    reloader.load(&wrapped).unwrap();
    let mut restored = Hot::restore(&reloader, &save).unwrap();
    for guard in [&mut reloaded, &mut restored] {
        assert_eq!(next(guard), "note(1)");
        assert_eq!(leaves(&guard.save()), serde_json::json!(["Alive.Chase"]));
        assert_eq!(guard.state(), Some(guard::State::Chase));
    }

    reloader.load(Guard::TABLE.source).unwrap();
    assert_eq!(next(&mut reloaded), "note(2)");
    let quiet = (0..).take_while(|_| next(&mut reloaded).is_empty()).count();
    assert_eq!((quiet, reloader.poll().count()), (37, 0));
}

#[test]
fn a_deleted_state_is_not_taken_for_its_namesake_elsewhere() {
    let both = "state Day { state Rest { on alarm -> Night; } } state Night { state Rest; }";
    let (reloader, mut guard) = idle();
    reloader.load(&edited(both)).unwrap();
    next(&mut guard);
    let save = guard.save();
    let without = "state Day { state Work { on alarm -> Night; } } state Night { state Rest; }";
    reloader.load(&edited(without)).unwrap();
    assert!(Hot::restore(&reloader, &save).is_err());
    next(&mut guard);
    assert_eq!(leaves(&guard.save()), serde_json::json!(["Day.Work"]));
}

#[test]
fn a_reload_exits_the_state_that_is_gone_and_enters_the_one_it_falls_back_to() {
    let (reloader, mut guard) = chasing();
    reloader.load(&edited(WITHOUT_CHASE)).unwrap();
    assert_eq!(next(&mut guard), "siren(false) note(9)");
    assert_eq!((next(&mut guard).as_str(), guard.vars().hp), ("", 9));
    assert_eq!(Vec::from_iter(reloader.poll().map(|it| it.kind())), [NoticeKind::FellBack]);
}

#[test]
fn the_state_that_is_fallen_back_to_is_told_from_its_namesakes() {
    let (reloader, mut guard) = chasing();
    let states = "state Day { state Idle { on alarm -> Night; } } state Night { state Idle { on alarm -> Day; } }";
    reloader.load(&edited(states)).unwrap();
    next(&mut guard);
    let told = String::from_iter(reloader.poll().map(|it| it.to_string()));
    assert!(told.contains("fell back to `Day.Idle` in `Guard`"), "{told}");
}

#[test]
fn a_stop_straight_after_a_reload_leaves_nothing_running() {
    let (reloader, mut guard) = chasing();
    let mut log = Log::default();
    reloader.load(&edited("state Idle { enter { note(1); } exit { note(2); } }")).unwrap();
    guard.stop(&mut log);
    assert_eq!(log.take(), "siren(false) note(1) note(2)");
}

#[test]
fn a_reload_does_not_bring_an_ended_machine_to_life() {
    let (reloader, mut guard) = idle();
    reloader.load(&edited("state Idle { after 1 -> Dead; } final Dead;")).unwrap();
    next(&mut guard);
    assert!(guard.is_ended());
    reloader.load(&edited(WITHOUT_CHASE)).unwrap();
    assert_eq!((next(&mut guard).as_str(), guard.is_ended()), ("", true));
}

const ENTRY: &str = "note(-1) go() note(20)";

#[test]
fn a_new_child_is_entered_properly_after_a_reload() {
    let (reloader, mut guard) = idle();
    reloader.load(NERVOUS).unwrap();
    assert_eq!(next(&mut guard), ENTRY);
    assert_eq!((guard.state(), guard.is_in::<guard::state::Idle>()), (None, true));
    assert_eq!(next(&mut guard), "siren(true)");
}

#[test]
fn a_new_child_is_entered_properly_after_a_restore_in_either_form() {
    let save = idle().1.save();
    let log = &mut Log::default();
    let mut compiled = Nervous::restore(&save).unwrap();
    assert!(compiled.at::<nervous::state::Pace>().is_none());
    // Saved again before its first call, it has lost nothing.
    let mut compiled: Nervous =
        postcard::from_bytes(&postcard::to_stdvec(&compiled).unwrap()).unwrap();
    let program = Program::<Nervous>::load(NERVOUS).unwrap();
    let mut interpreted = Interpreted::restore(&program, &save).unwrap();

    for heard in [ENTRY, "siren(true)"] {
        compiled.tick(log);
        assert_eq!(log.take(), heard);
        interpreted.tick(log);
        assert_eq!(log.take(), heard);
    }
    assert!(compiled.at::<nervous::state::Chase>().is_some());
}

#[test]
fn a_lossy_restore_loads_what_fits_and_lists_the_rest() {
    let json = serde_json::to_string(&chasing().1).unwrap();
    let json = json.replace("Chase", "Flee").replace(r#""hp":"10""#, r#""hp":"4","mana":"3""#);
    let save: Save = serde_json::from_str(&json).unwrap();
    assert!(Nervous::restore(&save).is_err());

    let (mut guard, losses) = Nervous::restore_lossy(&save);
    let told = Vec::from_iter(losses.iter().map(|loss| (loss.kind(), loss.to_string())));
    let fell = "fell back to `Idle.Pace` in `Nervous`: there is no state `Flee`, and none is marked `#[was(Flee)]`";
    let lost = "there is no variable `mana`, and none is marked `#[was(mana)]`";
    assert_eq!(told, [(LossKind::FellBack, fell.to_owned()), (LossKind::Removed, lost.to_owned())]);
    let mut log = Log::default();
    guard.send(nervous::Event::Alarm, &mut log);
    assert_eq!(log.take(), "note(-1) go() note(8) siren(true)");
}

#[test]
fn a_reload_refuses_what_the_build_would_and_tells_of_other_lints() {
    let (reloader, _) = idle();
    let refused = reloader.load(&edited("state Idle; state Lost;")).unwrap_err().to_string();
    assert!(refused.starts_with("error[unreachable]"), "{refused}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("guard.fsm");
    std::fs::write(&path, edited(WITHOUT_CHASE)).unwrap();
    let notice = Reloader::<Guard>::watching(path.to_str().unwrap()).poll().next().unwrap();
    assert_eq!(notice.kind(), NoticeKind::Reloaded);
    assert!(notice.to_string().contains("warning[unused"), "{notice}");
}

#[test]
fn the_recording_has_the_exits_and_entries_of_a_reload_and_explains_them() {
    let reloader = Reloader::<Guard>::unwatched();
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track(Guard::TABLE.source);
    let log = &mut Log::default();
    let mut guard = Hot::new_with(&reloader, Default::default(), log, &mut track);
    guard.send_with(guard::Event::Alarm, log, &mut track);
    let source =
        edited("state Alive { state Idle { enter { note(hp); } after 3 -> Nap; } state Nap; }");
    for tick in 1..=10 {
        if tick == 5 {
            reloader.load(&source).unwrap();
        }
        recorder.tick();
        guard.tick_with(log, &mut track);
    }
    let recording = recorder.recording();
    let agent = recording.agent(track.id()).unwrap();
    let states = [4, 5, 7].map(|tick| agent.at(tick).unwrap().state_path());
    assert_eq!(
        (states, recording.gaps()),
        (["Chase", "Alive.Idle", "Alive.Nap"].map(String::from), vec![])
    );
    insta::assert_snapshot!(why(&recording, agent, 5).unwrap(), @"
    reload
      called siren(false)
      changed hp 10 → 9
      left Chase
    move to the edited chart
      entered Alive
      entered Alive.Idle
      called note(9)
    tick
    ");

    let idle =
        "state Idle { enter { if hp < 10 { note(hp); } } on alarm -> Chase; after 3 -> Nap; }";
    let edited = load(&edited(&format!("state Alive {{ {idle} state Nap; {CHASE} }}")));
    let replayed = replay(&recording, &edited.unwrap(), None, &mut |_| ControlFlow::Continue(()));
    let replayed = replayed.unwrap();
    assert_eq!(replayed.verdict, Verdict::Same, "{replayed}");
}
