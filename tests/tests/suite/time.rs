//! Long steps, and what histories that keep, choices and buffers leave in a save.

use std::fmt::Write;

use fsm_core::interpreter::{Interpreted, Interpreter, Program, load};
use fsm_core::{FnId, Id, Value};
use fsm_tests::Dice;

/// Nested and parallel states with timers, delayed events and a history that keeps.
fn chart_of_timers(dice: &mut Dice) -> String {
    let mut regions = String::new();
    for region in 0..2 {
        let [a, b, c, d, e] = [0; 5].map(|_| 1 + dice.below(12));
        _ = write!(regions, "state R{region} {{
            state On {{ history keep H; after {a} -> Off; state X {{ after {b} -> Y; }} state Y {{ after {c} -> X {{ send ring after {d}; }} }} }}
            state Off {{ after {e} -> {}; }}
        }}", dice.pick(&["On.H", "On"]));
    }
    format!(
        "#[capacity(64)] machine M {{ var rings = 0; event ring; on ring {{ rings += 1; }} parallel P {{ {regions} }} }}"
    )
}

#[test]
fn a_chart_of_timers_ends_where_as_many_ticks_would_leave_it() {
    let idle = &mut |_: FnId, _: &[Value]| None;
    for seed in 0..200 {
        let dice = &mut Dice::new(seed);
        let mut ticked =
            Interpreter::start(load(&chart_of_timers(dice)).unwrap(), &[], idle, &mut ());
        let mut advanced = ticked.clone();
        for _ in 0..12 {
            let ticks = dice.below(40) as u32;
            (0..ticks).for_each(|_| _ = ticked.tick(idle, &mut ()));
            advanced.advance(ticks, idle, &mut ());
            assert_eq!(advanced.save(), ticked.save(), "{}", ticked.chart().source);
        }
    }
}

fsm_core::machine! {
    machine Brawler {
        var target: id = none;
        var blows = 0;
        event stun;
        event punch(at: id);

        state Able {
            history keep Resume;
            on stun -> Stunned;
            choose best;
            state Guard { score 1.0; on punch(at) -> Swing { target = at; } }
            state Swing { var power = 0; update { power += 1; } after 60 -> Guard { blows += power; } }
        }
        state Stunned { buffer punch for 40; after 30 -> Resume; }
    }
}
use brawler::event::{Punch, Stun};

fn stunned_after(ticks: u32) -> Brawler {
    let mut brawler = Brawler::new(Default::default(), &mut ());
    if ticks > 0 {
        brawler.send(Punch { at: Id(1) }, &mut ());
        (0..ticks).for_each(|_| _ = brawler.tick(&mut ()));
    }
    brawler.send(Stun, &mut ());
    brawler
}

fn edited(old: &str, new: &str) -> Program<Brawler> {
    assert!(Brawler::TABLE.source.contains(old));
    Program::load(&Brawler::TABLE.source.replace(old, new)).unwrap()
}

#[test]
fn a_save_keeps_a_paused_wind_up_and_a_retuned_one_starts_afresh() {
    let save = stunned_after(59).save();
    let mut same = Brawler::restore(&save).unwrap();
    let mut retuned = Interpreted::restore(&edited("after 60", "after 70"), &save).unwrap();
    for _ in 0..31 {
        same.tick(&mut ());
        retuned.tick(&mut ());
    }
    assert_eq!((same.vars().blows, retuned.vars().blows), (60, 0));
    (0..69).for_each(|_| _ = retuned.tick(&mut ()));
    assert_eq!(retuned.vars().blows, 59 + 70);
}

#[test]
fn a_held_event_is_saved_with_its_payload_and_is_not_lost_in_silence() {
    let mut brawler = stunned_after(0);
    assert!(brawler.send(Punch { at: Id(7) }, &mut ()).taken());
    let mut save = brawler.save();
    save.remap_ids(|id| Id(id.0 + 1));
    let mut restored = Brawler::restore(&save).unwrap();
    restored.advance(30, &mut ());
    assert_eq!((restored.state(), restored.vars().target), (Some(brawler::State::Swing), Id(8)));

    let without = edited("buffer punch for 40;", "");
    assert!(Interpreted::restore(&without, &save).unwrap_err().to_string().contains("held(punch)"));
    assert!(Interpreted::restore(&without, &stunned_after(0).save()).is_ok());
}

#[test]
fn a_typestate_takes_an_event_that_it_buffers_and_a_long_step() {
    let mut brawler = stunned_after(0);
    _ = brawler.at::<brawler::state::Stunned>().unwrap().send(Punch { at: Id(3) }, &mut ());
    let later = brawler.at::<brawler::state::Stunned>().unwrap().advance(30, &mut ());
    assert_eq!(later.vars().target, Id(3));
}
