//! The doctor, on healthy charts and on planted bugs.

use std::ops::ControlFlow;

use fsm_chart::{EventId, FnId, RowId, StateId, Value};
use fsm_core::interpreter::{Interpreter, load};
use fsm_demos::{DEMOS, Setup};
use fsm_explain::Cancelled;
use fsm_explain::doctor::{Kind, Report, Severity, examine};
use fsm_record::{AgentId, ChartId, Recorder, Recording, Tick};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn report(recording: &Recording) -> Report {
    examine(recording, &mut |_| ControlFlow::Continue(())).unwrap()
}

fn village(seed: u64, agents: usize, ticks: Tick, speed: u32) -> Recording {
    let mut setup = Setup { seed, agents, ..Setup::new(&DEMOS[0]) };
    setup.set(&format!("speed={speed}")).unwrap();
    let mut run = setup.start();
    run.advance_to(ticks);
    run.recorder().recording()
}

/// One agent's tick, for a game to fill in.
struct Turn<'a> {
    agent: usize,
    tick: Tick,
    dice: &'a mut Xoshiro256PlusPlus,
    position: &'a mut [f32; 2],
    /// To every question of the chart's.
    answer: bool,
    event: Option<u32>,
}

fn play(source: &str, agents: usize, ticks: Tick, game: impl Fn(&mut Turn)) -> Report {
    let recorder = Recorder::options().in_memory();
    let chart = load(source).unwrap();
    let dice = &mut Xoshiro256PlusPlus::seed_from_u64(ticks);
    let host = |answer| move |_: FnId, _: &[Value]| Some(Value::Bool(answer));
    let mut cast = Vec::from_iter((0..agents).map(|_| {
        let mut track = recorder.track(source);
        (Interpreter::start(chart.clone(), &[], &mut host(false), &mut track), track, [0.0; 2])
    }));
    for tick in 1..=ticks {
        recorder.tick();
        for (agent, (machine, track, position)) in cast.iter_mut().enumerate() {
            let mut turn = Turn { agent, tick, dice, position, answer: false, event: None };
            game(&mut turn);
            machine.tick(&mut host(turn.answer), track);
            turn.event.map(|event| machine.send(EventId(event), &[], &mut host(false), track));
            track.show("x", position[0]);
            track.show("y", position[1]);
        }
    }
    report(&recorder.recording())
}

fn messages(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| &*finding.message).collect()
}

#[track_caller]
fn assert_healthy(report: &Report) {
    assert_eq!(messages(report), [""; 0]);
}

const GUARD: &str = "machine Guard {
    fn arrived() -> bool;
    state Look { after 2s -> Walk; }
    state Walk { on tick if arrived() -> Look; }
}";

const STILL: &str = "machine Animal { state Graze; }";

#[test]
fn healthy_villages_have_no_findings() {
    for (seed, agents, ticks) in
        [(1, 1, 0), (2, 1, 100), (3, 200, 1100), (4, 30, 9000), (5, 1, 60_000)]
    {
        assert_healthy(&report(&village(seed, agents, ticks, 2)));
    }
}

#[test]
fn a_fast_villager_dithers_at_a_door() {
    for seed in 0..8 {
        let recording = village(seed, 1, 12_000, 20);
        let report = report(&recording);
        let finding = report.findings.iter().find(|it| it.kind == Kind::Dither).unwrap();
        let agent = recording.agents().next().unwrap();
        let case = finding.worst();
        let [x, y] = agent.at(case.from.midpoint(case.to)).unwrap().position().unwrap();
        assert!((x - 100.0).abs().min((x - 500.0).abs()) < 25.0 && (y - 100.0).abs() < 25.0);
    }
}

#[test]
fn a_crowd_with_one_trouble_is_one_finding() {
    let report = report(&village(1, 60, 2500, 20));
    let [finding] = &report.findings[..] else { panic!("{:?}", messages(&report)) };
    assert!(finding.agents > 40 && finding.cases.len() == 20);
    assert!(finding.cases.is_sorted_by(|a, b| a.count >= b.count));
}

#[test]
fn guards_with_regular_or_random_walks_are_healthy() {
    assert_healthy(&play(GUARD, 3, 5000, |turn| turn.answer = turn.tick.is_multiple_of(300)));
    for (agents, ticks) in [(1, 900), (1, 2000), (2, 3000), (1, 20_000), (30, 4000)] {
        assert_healthy(&play(GUARD, agents, ticks, |it| it.answer = it.dice.random_ratio(1, 150)));
    }
}

#[test]
fn resting_and_blinking_are_healthy() {
    let sleeper = |rest: &str| {
        format!(
            "machine M {{ event poke; state {rest} {{ on poke -> Work; }} state Work {{ after 30 -> {rest}; }} }}"
        )
    };
    let poke = |turn: &mut Turn| {
        turn.event = (turn.tick.is_multiple_of(90) && turn.tick < 2000).then_some(0);
    };
    let mortal = "machine M { state Live { after 9 -> End; } final End; }";
    let lamp = "machine M { state On { after 2 -> Dark; } state Dark { after 1 -> On; } }";
    for source in [&sleeper("Idle"), &sleeper("Sentry")] {
        assert_healthy(&play(source, 2, 9000, poke));
    }
    for source in [mortal, lamp] {
        assert_healthy(&play(source, 2, 3000, |_| {}));
    }
}

#[test]
fn wandering_pacing_and_settling_are_not_dithering() {
    let wander = |turn: &mut Turn| {
        let stride = if turn.tick.is_multiple_of(1000) { 900.0 } else { 0.1 };
        turn.position.iter_mut().for_each(|it| *it += turn.dice.random_range(-stride..stride));
    };
    assert_healthy(&play(STILL, 20, 5000, wander));
    assert_healthy(&play(STILL, 1, 5000, |it| it.position[0] = (it.tick % 60).abs_diff(30) as f32));
    let settle =
        |it: &mut Turn| it.position[0] = it.tick.min(50) as f32 + it.dice.random_range(0.0..0.001);
    assert_healthy(&play(STILL, 1, 5000, settle));
}

#[test]
fn swaying_while_idle_is_only_a_note() {
    let sway = |turn: &mut Turn| turn.position[0] = (turn.tick % 2) as f32;
    let report = play("machine M { state Idle; }", 1, 500, sway);
    assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.severity)), [Severity::Note]);
}

#[test]
fn overshooting_a_goal_is_dithering_at_any_scale() {
    for stride in [0.01, 1.0, 500.0] {
        let seek =
            |it: &mut Turn| it.position[1] += stride * (100.5 * stride - it.position[1]).signum();
        let report = play(STILL, 1, 1000, seek);
        let kind = report.findings[0].kind;
        let case = report.findings[0].worst();
        assert!(kind == Kind::Dither && case.from.abs_diff(100) < 5 && case.to == 1000, "{case:?}");
    }
}

#[test]
fn one_stuck_guard_is_found_among_many() {
    let report = play(GUARD, 40, 4000, |it| {
        it.answer = it.tick.is_multiple_of(300) && (it.agent != 17 || it.tick < 1000);
    });
    assert_eq!(
        messages(&report),
        ["agent 17, ticks 1020 to 4000: stays in `Walk` for 2981 ticks, where about 180 is usual"]
    );
}

const FIGHTER: &str = "machine Guard {
    event alarm; event won; fn ready() -> bool;
    state Alive {
        state Patrol { on alarm -> Fight; }
        state Fight {
            on won -> Patrol;
            state Strike { after 30 -> Parry; }
            state Parry { on tick if ready() -> Strike; }
        }
    }
}";

/// A fight of 200 ticks in every 600. From tick 3200 on, the last of `agents` wins none.
fn fights(source: &str, agents: usize, is_ready_then: bool) -> Vec<String> {
    let report = play(source, agents, 10_000, |it| {
        let is_stuck = it.agent == agents - 1 && it.tick >= 3200;
        it.answer = it.tick.is_multiple_of(20) && (is_ready_then || !is_stuck);
        it.event = [100, 300].iter().zip(0..).find(|at| *at.0 == it.tick % 600).map(|at| at.1);
        it.event.take_if(|_| is_stuck);
    });
    report.findings.into_iter().map(|finding| finding.message).collect()
}

#[test]
fn a_parent_whose_children_alternate_is_stuck_too() {
    let parallel = FIGHTER
        .replace("state Fight {", "parallel Fight {")
        .replace("state Strike", "state Legs { state Stand; } state Arms { state Strike")
        .replace("-> Strike; }", "-> Strike; } }");
    for agents in [1, 12] {
        let last = agents - 1;
        let rest = "for 6901 ticks, where about 200 is usual";
        let expected = format!("agent {last}, ticks 3100 to 10000: stays in `Alive.Fight` {rest}");
        assert_eq!(fights(FIGHTER, agents, true), [expected]);
    }
    let found = fights(&parallel, 3, true);
    assert!(matches!(&found[..], [it] if it.contains("in `Alive.Fight` for")), "{found:?}");
}

#[test]
fn a_parent_is_not_blamed_for_a_child_that_is_stuck_or_allowed_to_be() {
    let found = fights(FIGHTER, 3, false);
    assert!(matches!(&found[..], [it] if it.contains("in `Alive.Fight.Parry`")), "{found:?}");
    assert_eq!(
        fights(&FIGHTER.replace("state Parry", "#[allow(stuck)] state Parry"), 3, false),
        [""; 0]
    );
}

#[test]
fn a_first_fight_that_never_ends_is_found() {
    let report = play(FIGHTER, 10, 4000, |it| {
        it.answer = it.tick.is_multiple_of(20);
        it.event = (it.tick == 300).then_some(0).or((it.tick == 500 && it.agent > 0).then_some(1));
    });
    assert_eq!(
        messages(&report),
        [
            "agent 0, ticks 300 to 4000: stays in `Alive.Fight` for 3701 ticks, where about 200 is usual"
        ]
    );
}

#[test]
fn outliving_the_others_is_healthy() {
    for (birth, survivors) in [(1, 1), (30, 1), (30, 15), (250, 15)] {
        let source = format!(
            "machine M {{ fn is_hit() -> bool; state Spawn {{ after {birth} -> Alive; }}
            state Alive {{ on tick if is_hit() -> Dead;
                state Look {{ after 50 -> Walk; }} state Walk {{ after 70 -> Look; }} }}
            state Dead; }}"
        );
        let status = |it: &mut Turn| it.answer = it.agent >= survivors && it.tick == 400;
        assert_healthy(&play(&source, 20, 4000, status));
    }
}

#[test]
fn flicker_is_found_in_a_region_and_across_blocks() {
    let source = "machine M { fn sees() -> bool; parallel Alive {
        state Mind { state Patrol { on tick if sees() -> Chase; } state Chase { on tick if !sees() -> Patrol; } }
        state Heart { state Beat { after 40 -> Beat; } }
    } }";
    let report = play(source, 3, 600, |it| {
        it.answer = it.agent == 2 && (250..270).contains(&it.tick) && it.tick.is_multiple_of(2);
    });
    assert_eq!(
        messages(&report),
        [
            "agent 2, ticks 250 to 269: flickers between `Alive.Mind.Patrol` and `Alive.Mind.Chase`, changing 19 times"
        ]
    );
    let usage = &report.usage[&ChartId(0)];
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6].map(|it| usage.ticks_in(StateId(it))),
        [1803, 1803, 1803, 1793, 10, 1803, 1803]
    );
    assert_eq!([0, 1, 2].map(|row| usage.firings(RowId(row))), [10, 10, 45]);
}

#[test]
fn faults_and_dropped_events_are_counted() {
    let source = "machine M { event open; event alarm; var n: i32 = 0; fn bad() -> bool;
        state Shut { on open -> Through; on tick if bad() { n = 1 / n; } }
        state Through { state First { when true -> Ajar; } }
        state Ajar { after 100 -> Shut; }
        state Never { state Inner; on alarm -> Shut; }
    }";
    let report = play(source, 1, 90, |turn| {
        turn.answer = (5..8).contains(&turn.tick);
        turn.event = [(20, 0), (30, 0), (40, 1)].iter().find(|it| it.0 == turn.tick).map(|it| it.1);
    });
    let seen =
        report.findings.iter().map(|it| (it.kind, it.severity, it.worst().from, it.worst().count));
    assert_eq!(
        Vec::from_iter(seen),
        [
            (Kind::Fault, Severity::Warning, 5, 3),
            (Kind::Dropped, Severity::Warning, 40, 1),
            (Kind::Dropped, Severity::Note, 30, 1)
        ]
    );
    assert_eq!(report.findings[0].worst().agent, AgentId(0));
    assert_eq!(
        Vec::from_iter(report.unused.iter().map(|it| &*it.text)),
        ["Never", "Ajar: after 100 -> Shut"]
    );
}

#[test]
fn it_can_be_cancelled() {
    let mut stop_halfway =
        |done| if done > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(examine(&village(1, 64, 1000, 2), &mut stop_halfway).unwrap_err(), Cancelled);
}

/// A recording of 60 ticks a second, in which one agent of `source` is ticked as often as `calls` says
/// for each of those. Its host answers by the agent's own count of ticks.
fn at_its_own_pace(
    source: &str,
    frames: Tick,
    calls: fn(Tick) -> u64,
    answer: fn(u64) -> bool,
) -> Report {
    let recorder = Recorder::options().in_memory();
    let host = |answer| move |_: FnId, _: &[Value]| Some(Value::Bool(answer));
    let mut track = recorder.track(source);
    let mut machine = Interpreter::start(load(source).unwrap(), &[], &mut host(false), &mut track);
    let mut own = 0;
    for frame in 1..=frames {
        recorder.tick();
        for _ in 0..calls(frame) {
            own += 1;
            machine.tick(&mut host(answer(own)), &mut track);
        }
    }
    report(&recorder.recording())
}

const SLOW: &str = "machine Miner { rate 10; fn full() -> bool;
    state Look { after 1s -> Dig; } state Dig { on tick if full() -> Look; } }";

const TORN: &str = "machine Torn { fn near() -> bool;
    state Chase { on tick if near() -> Flee; } state Flee { on tick if near() -> Chase; } }";

fn every_sixth(frame: Tick) -> u64 {
    frame.is_multiple_of(6).into()
}

#[test]
fn seconds_are_those_of_the_machine_in_a_recording_of_a_faster_chart() {
    // It digs for 0.3 s as a rule, and once for 2.9 s or for 9.4 s.
    let brief =
        at_its_own_pace(SLOW, 6000, every_sixth, |own| own % 13 == 0 && !(400..425).contains(&own));
    assert_healthy(&brief);
    let long =
        at_its_own_pace(SLOW, 6000, every_sixth, |own| own % 13 == 0 && !(400..490).contains(&own));
    assert_eq!(Vec::from_iter(long.findings.iter().map(|it| it.kind)), [Kind::Stuck]);

    let torn = TORN.replace("fn near", "rate 10; fn near");
    let flicker = at_its_own_pace(&torn, 900, every_sixth, |own| (50..80).contains(&own));
    assert_eq!(
        messages(&flicker),
        ["agent 0, ticks 300 to 474: flickers between `Chase` and `Flee`, changing 29 times"]
    );
    let lamp =
        "machine Lamp { rate 10; state On { after 1 -> Off; } state Off { after 1 -> On; } }";
    assert_healthy(&at_its_own_pace(lamp, 900, every_sixth, |_| false));
}

#[test]
fn flicker_is_found_within_a_frame() {
    let flicker = at_its_own_pace(TORN, 600, |_| 10, |own| (3001..=3040).contains(&own));
    assert_eq!(
        messages(&flicker),
        ["agent 0, ticks 301 to 304: flickers between `Chase` and `Flee`, changing 39 times"]
    );
    // Half a second of the machine's is only three frames.
    assert_healthy(&at_its_own_pace(TORN, 600, |_| 10, |own| own % 30 == 0));
}

#[test]
fn what_any_version_of_a_chart_used_is_not_unused() {
    let old = "machine Cat { event pet; state Eat { after 900 -> Nap; }
        state Nap { on pet -> Purr; } state Purr { after 5 -> Nap; } }";
    let new = old.replace("state Eat", "#[was(Eat)] state Dine").replace("after 5", "after 6");
    let (recorder, host) = (Recorder::options().in_memory(), &mut |_: FnId, _: &[Value]| None);
    let mut track = recorder.track(old);
    let mut cat = Interpreter::start(load(old).unwrap(), &[], host, &mut track);
    for tick in 1..1200 {
        if tick == 1000 {
            cat = Interpreter::restore(load(&new).unwrap(), &cat.save()).unwrap();
        }
        recorder.tick();
        cat.tick(host, &mut track);
    }
    let unused = report(&recorder.recording()).unused;
    let unused = Vec::from_iter(unused.iter().map(|it| (it.chart.0, &*it.text)));
    assert_eq!(unused, [(1, "Purr"), (1, "Nap: on pet -> Purr")]);
}

#[test]
fn a_long_step_is_no_hang() {
    let recorder = Recorder::options().in_memory();
    let mut player = crate::runs::Player::new(
        &recorder,
        "machine M { state Walk { after 20 -> Look; } state Look { after 30 -> Walk; } }",
    );
    player.run(&recorder, 2000);
    for ticks in [5025, 10, 700] {
        (0..ticks).for_each(|_| recorder.tick());
        player.machine.advance(ticks, &mut |_: FnId, _: &[Value]| None, &mut player.track);
    }
    player.run(&recorder, 500);
    let report = examine(&recorder.recording(), &mut crate::runs::go_on).unwrap();
    assert_eq!(Vec::from_iter(report.findings.iter().map(|it| &it.message)), [""; 0]);
}
