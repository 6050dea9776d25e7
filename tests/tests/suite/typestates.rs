//! Outcomes are as narrow as the chart allows. Each type written here would not compile otherwise,
//! and each `match` would lack an arm.

use fsm_core::{At, Outcome, Within};

fsm_core::machine! {
    #[allow(stranded)]
    machine Hero {
        var health: i32 = 10;

        event jump;
        event land;
        event think;
        event heads;
        event tails;
        event toss;
        event stun;
        event recover;
        event hit(damage: i32);
        event spin;

        state Alive {
            history Resume;
            on hit(damage) if damage >= health -> Dead;
            on hit(damage) { health -= damage; }
            on stun -> Stunned;

            state Stand {
                on jump -> Air;
                on think -> Choose;
                on toss -> Toss;
                on spin -> Dizzy;
            }
            state Air {
                enter { raise land; }
                on land -> Walk;
            }
            state Choose {
                when health > 5 -> Walk;
                when true -> Stand;
            }
            state Toss {
                enter { if health > 5 { raise heads; } else { raise tails; } }
                on heads -> Walk;
                on tails -> Stand;
            }
            state Walk { after 2 -> Run; }
            state Run { after 2 -> Stand; }
        }
        state Dizzy { when health > 0 -> Giddy; on recover -> Stand; }
        state Giddy { when true -> Dizzy; }
        parallel Stunned {
            on done -> Resume;
            state Head { state Ringing { on recover -> Clear; } final Clear; }
            state Legs { state Limp { on jump -> Firm; } final Firm; }
        }
        final Dead;
    }
}
use hero::event::*;
use hero::outcome::*;
use hero::state::{self, Alive, Stand, Stunned, Walk};

fn stand() -> At<Stand, Hero> {
    Hero::start(Default::default(), &mut ())
}

fn health(hero: &At<impl Within<Alive, Machine = Hero>, Hero>) -> i32 {
    hero.vars().health
}

#[test]
fn a_state_that_a_raised_event_always_leaves_is_no_outcome() {
    let walk: At<Walk, Hero> = stand().send(Jump, &mut ());
    assert_eq!(health(&walk), 10);
}

#[test]
fn a_choice_is_no_outcome_and_equal_outcomes_are_one_enum() {
    for outcome in [stand().send(Think, &mut ()), stand().send(Toss, &mut ())] {
        match outcome {
            StandThink::Walk(_) => {}
            StandToss::Stand(_) => panic!("it is healthy"),
        }
    }
}

#[test]
fn a_timer_armed_on_this_tick_cannot_fire_on_it() {
    match stand().send(Jump, &mut ()).tick(&mut ()) {
        WalkTick::Walk(walk) => assert!(matches!(walk.tick(&mut ()), WalkTick::Run(_))),
        WalkTick::Run(_) => panic!("it walks for two ticks"),
    }
}

#[test]
fn a_parents_rows_serve_its_children() {
    match stand().send(Hit { damage: 4 }, &mut ()) {
        StandHit::Stand(stand) => assert_eq!(health(&stand), 6),
        StandHit::Dead(_) => panic!("it survives"),
    }
}

#[test]
fn a_parallel_state_is_one_type() {
    let stunned: At<Stunned, Hero> = stand().send(Stun, &mut ());
    let stunned: At<Stunned, Hero> = stunned.tick(&mut ());
    let mut hero = stunned.send(Recover, &mut ()).into_inner();
    assert!(hero.is_in::<state::Clear>() && hero.is_in::<state::Limp>());
    hero.at::<Stunned>().unwrap().send(Jump, &mut ());
    assert!(hero.at::<Stunned>().is_none() && hero.at::<Stand>().is_some());
}

#[test]
fn a_loop_that_may_run_out_of_steps_may_stop_anywhere_in_it() {
    match stand().send(Spin, &mut ()) {
        StandSpin::Giddy(giddy) => assert_eq!(giddy.vars().health, 10),
        StandSpin::Dizzy(_) => panic!("an odd number of transitions fire after the event"),
    }
}
