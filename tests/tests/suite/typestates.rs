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

fsm_core::machine! {
    machine Crab {
        event scuttle;
        event poke;
        event wave;
        event faint;
        on poke -> Hide;
        on wave;
        state Left { on scuttle -> Right; }
        state Right { on scuttle -> Bold; }
        state Bold { on poke -> Left; on scuttle -> Shy; }
        state Shy { exit { raise faint; } }
        state Hide { on faint -> Out; }
        final Out;
    }
}

#[test]
fn an_inherited_transition_gives_way_to_a_leafs_own_and_to_what_its_exit_raises() {
    use crab::event::{Poke, Scuttle, Wave};
    use crab::state::{Bold, Hide, Left, Out, Right, Shy};

    let left: At<Left, _> = Crab::start(Default::default(), &mut ()).send(Wave, &mut ());
    let right: At<Right, _> = left.clone().send(Scuttle, &mut ()).send(Wave, &mut ());
    let bold: At<Bold, _> = right.clone().send(Scuttle, &mut ());
    let shy: At<Shy, _> = bold.clone().send(Scuttle, &mut ());
    let hidden: [At<Hide, _>; 2] = [left.send(Poke, &mut ()), right.send(Poke, &mut ())];
    let back: At<Left, _> = bold.send(Poke, &mut ());
    let out: At<Out, _> = shy.send(Poke, &mut ());
    assert!(hidden.iter().all(|it| it.machine().is_in::<Hide>()));
    assert!(back.machine().is_in::<Left>() && out.machine().is_ended());
}

#[test]
fn generic_code_sends_what_its_bound_says_the_state_accepts() {
    use crab::event::Wave;

    fn wave<S: fsm_core::State<Machine = Crab>>(crab: At<S, Crab>) -> Crab
    where
        Wave: fsm_core::Accepted<S>,
    {
        crab.send(Wave, &mut ()).into_inner()
    }
    assert!(wave(Crab::start(Default::default(), &mut ())).is_in::<crab::state::Left>());
}
