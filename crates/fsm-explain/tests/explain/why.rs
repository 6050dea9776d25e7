use fsm_chart::{RowId, Value};
use fsm_explain::why::{RowStatus, WhyError, WhyNot, previous_trouble, why};
use fsm_record::{AgentId, Recording, Tick};

use crate::runs::{Player, damaged, first, go_on, log, record, recorder};

fn verdicts(recording: &Recording, tick: Tick) -> Vec<String> {
    let summary = why(recording, first(recording), tick).unwrap().summary();
    summary.into_iter().flat_map(|state| state.rows).map(|row| row.verdict).collect()
}

#[test]
fn each_row_has_its_fate_in_priority_order() {
    let chart = "machine M {
        const LOW = 20; var hunger: i32 = 1009; var zero: i32 = 0;
        event hit; fn sees() -> bool; fn roll() -> i32;
        on hit -> B;
        state A {
            on tick if hunger < LOW -> B;
            on tick if sees() && roll() > 5 -> B;
            on tick if hunger / zero > 1 -> B;
            on tick if hunger > 0 for 9 -> B;
            on tick { }
            on tick if roll() > 0 -> B;
            after 1 if !in(A) -> B;
            after 7 -> B;
            when hunger - 9 == 0 || sees() && zero > 0 -> B;
        }
        state B;
    }";
    assert_eq!(
        verdicts(&record(chart, 4), 3),
        [
            "false: hunger 1009 < 20",
            "false: sees() false && [not asked: roll() > 5]",
            "divided by zero, which counts as false: (hunger 1009 / zero 0) > 1",
            "has held for 3 of 9 ticks: hunger 1009 > 0",
            "fired",
            "never asked: beaten by `on tick`",
            "spent: its timer has run out",
            "due in 4 ticks",
            "false: (hunger 1009 - 9) 1000 == 0 || (sees() false && [not asked: zero > 0])",
            "waiting for `hit`",
        ]
    );
}

#[test]
fn a_tick_is_its_steps_with_the_states_between_them() {
    let chart = "machine M { event go; var n: i32 = 0;
        state A { on tick -> B; } state B { when n == 0 -> C { raise go; } }
        state C { on go -> D; } state D; }";
    let recording = record(chart, 1);
    let explanation = why(&recording, first(&recording), 1).unwrap();
    let told = explanation.steps().iter().map(|step| {
        let leaf = |states: &[_]| step.chart.path(*states.last().unwrap());
        format!("{}: {} to {}", step.title(), leaf(&step.before), leaf(&step.after))
    });
    assert_eq!(
        Vec::from_iter(told),
        ["tick: A to B", "when transitions: B to C", "event go: C to D"]
    );
}

#[test]
fn a_row_of_one_region_overrules_that_of_another() {
    let chart = "machine M { parallel P { state L { on tick -> X; } state R { on tick -> Y; } } state X; state Y; }";
    let recording = record(chart, 1);
    let explanation = why(&recording, first(&recording), 1).unwrap();
    assert_eq!(explanation.status(RowId(1)).status, RowStatus::Overruled(RowId(0)));
}

#[test]
fn a_message_leads_to_its_sender_and_a_dropped_one_is_found_again() {
    let chart =
        "machine M { event hit(damage: i32); state A { on hit(how) if how > 5 -> B; } state B; }";
    let recorder = recorder();
    let mut player = Player::new(&recorder, chart);
    let other = Player::new(&recorder, chart);
    player.run(&recorder, 2);
    player.track.sent_by(other.track.id());
    player.send("hit", &[Value::I32(3)]);
    player.run(&recorder, 20);
    let recording = recorder.recording();
    let explanation = why(&recording, first(&recording), 2).unwrap();
    assert_eq!(explanation.steps()[1].sender, Some(AgentId(1)));
    assert_eq!(explanation.status(RowId(0)).verdict, "false: how 3 > 5");
    let before = |tick| previous_trouble(&recording, None, tick, &mut go_on).unwrap();
    assert_eq!(
        before(22).unwrap().to_string(),
        "agent 0, tick 2: dropped hit(3): no transition took it"
    );
    assert_eq!(before(2), None);
}

#[test]
fn why_not_gives_the_shortest_ways() {
    let chart = "machine M { event go; var n: i32 = 0;
        state A { on go -> Job; when n > 1 -> Job; after 50 -> Far; }
        state Job { on done -> Goal; state Work { after 3 -> End; } final End; }
        state Far { on go -> A; } state Goal; state Island; }";
    let recording = record(chart, 1);
    let explanation = why(&recording, first(&recording), 1).unwrap();
    let why_not = |path| explanation.why_not(explanation.chart().state_at(path).unwrap());
    let rest = "2. Job.Work: after 3 -> End: Job.Work is not active\n3. Job: on done -> Goal: Job is not active\n";
    assert_eq!(
        why_not("Goal").to_string(),
        format!(
            "1. A: on go -> Job: waiting for `go`\n{rest}or\n1. A: when n > 1 -> Job: false: n 0 > 1\n{rest}"
        )
    );
    assert_eq!((why_not("A"), why_not("Island")), (WhyNot::Active, WhyNot::NoWay));
}

#[test]
fn a_log_and_a_gap_say_why_they_have_no_explanation() {
    let log = log();
    for tick in [0, 7, 10, 3000, 5000] {
        assert_eq!(why(&log, first(&log), tick).err(), Some(WhyError::NoInputs));
    }
    assert_eq!(why(&log, first(&log), 9999).err(), Some(WhyError::Absent(9999)));
    let damaged = damaged("machine M { state A { after 3 -> A; } }");
    let gap = first(&damaged).gaps(0..=40)[0];
    assert_eq!(why(&damaged, first(&damaged), gap.from).err(), Some(WhyError::Gap(gap)));
    assert!(why(&damaged, first(&damaged), gap.until).is_ok());
}

#[test]
fn the_row_that_would_be_one_step_too_many_is_cut_off() {
    let recording = record("machine M { var n: i32 = 0; state A { when n >= 0 { n += 1; } } }", 0);
    let explanation = why(&recording, first(&recording), 0).unwrap();
    assert_eq!(
        explanation.steps().last().unwrap().status(RowId(0)).unwrap().status,
        RowStatus::CutOff
    );
}

#[test]
fn tasks_arguments_presets_and_functions_are_told_as_they_are_written() {
    let chart = "task dig(depth: i32);
        behaviour Mine(enough: i32) { run dig(enough); when elapsed() > enough -> Rich; state Poor; final Rich; }
        machine M {
            const LIMIT = 3; preset Greedy { LIMIT = 100; }
            var gold = 7;
            fn is_rich() -> bool { gold > LIMIT }
            enter { become Greedy; }
            state A = Mine(LIMIT) { on done | failed -> B; on tick if is_rich() -> B; }
            state B;
        }";
    assert_eq!(
        verdicts(&record(chart, 2), 2),
        [
            "false: elapsed() 2 > 100",
            "waiting for `dig(enough)` to be done or a failure",
            "false: is_rich() false [gold 7 > 100]"
        ]
    );
}

#[test]
fn a_choice_tells_each_score_who_was_left_out_and_the_margin() {
    let chart = "machine M {
        var hunger = 0.0; fn danger() -> bool;
        update { hunger += 0.25; }
        state Live {
            choose best every 3 margin 0.5;
            state Work { score 0.5; }
            state Eat { score hunger; }
            state Hide { score 2.0 if danger() && hunger > 9.0; }
        }
    }";
    let recording = record(chart, 6);
    let choice = |tick| {
        let explanation = why(&recording, first(&recording), tick).unwrap();
        explanation
            .steps()
            .iter()
            .flat_map(|step| &step.choices)
            .map(ToString::to_string)
            .collect::<String>()
    };
    assert_eq!(
        choice(3),
        "Live chooses: Work stays: Eat does not exceed it by more than the margin 0.5\n  Work 0.5\n  Eat 0.75: hunger 0.75\n  \
         Hide left out: danger() false && [not asked: hunger > 9.0]\n"
    );
    assert!(choice(4).is_empty() && choice(6).starts_with("Live chooses: Eat is the best\n"));
    let scores = first(&recording).values("Live.score(Eat)", 0..=6);
    assert_eq!(Vec::from_iter(scores.iter().map(|it| it.1.to_f64())), [0.0, 0.75, 1.5]);
}

#[test]
fn long_steps_priority_and_held_events_are_steps_of_their_own() {
    let chart = "machine M {
        var hp = 1; event punch; event kick;
        state Alive {
            priority when hp <= 0 -> Dead;
            state Busy { buffer punch; buffer kick for 2; after 4 -> Idle; }
            state Idle { on punch { } }
        }
        state Dead { on kick { } }
    }";
    let recorder = recorder();
    let mut player = Player::new(&recorder, chart);
    let idle = &mut |_: fsm_chart::FnId, _: &[Value]| None;
    player.send("punch", &[]);
    player.send("kick", &[]);
    recorder.skip_to(10);
    player.machine.advance(10, idle, &mut player.track);
    recorder.tick();
    player.machine.set(fsm_chart::VarId(0), Value::I32(0));
    player.send("kick", &[]);

    let recording = recorder.recording();
    let titles = |tick| {
        let explanation = why(&recording, first(&recording), tick).unwrap();
        let titles = explanation.steps().iter().map(fsm_explain::why::Step::title);
        Vec::from_iter(titles.filter(|title| title != "when transitions"))
    };
    assert_eq!(
        titles(10),
        [
            "long step of 10 ticks",
            "tick",
            "held event punch",
            "held event kick",
            "timer of the held kick ran out, 8 ticks ago",
            "timer of Alive.Busy ran out, 6 ticks ago",
            "held event punch",
        ]
    );
    assert_eq!(titles(11), ["the game's writes", "priority transitions", "event kick"]);
    let held = first(&recording).values("held(punch)", 0..=11);
    assert_eq!(
        Vec::from_iter(held.iter().map(|it| (it.0.start, it.1.to_f64()))),
        [(0, 1.0), (10, 0.0)]
    );
}
