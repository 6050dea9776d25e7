//! Each of the doctor's kinds on a planted bug, and on the same game without it.

use std::ops::ControlFlow;

use fsm_demos::{DEMOS, Setup};
use fsm_explain::doctor::{Allow, Kind, Report, Severity, examine_allowing};
use fsm_record::{Recorder, Recording, Tick};

use crate::game::{record, record_one};

fn report(recording: &Recording, allowed: &[&str]) -> Report {
    let allowed = Vec::from_iter(allowed.iter().map(|it| it.parse::<Allow>().unwrap()));
    examine_allowing(recording, &allowed, &mut |_| ControlFlow::Continue(())).unwrap()
}

/// All but the notes of dropped events.
fn found(recording: &Recording) -> Vec<(Kind, String)> {
    let findings = report(recording, &[]).findings.into_iter();
    findings.filter(|it| it.kind != Kind::Dropped).map(|it| (it.kind, it.message)).collect()
}

#[track_caller]
fn assert_finds(recording: &Recording, kind: Kind, words: &str) {
    let found = found(recording);
    assert!(matches!(&found[..], [only] if only.0 == kind && only.1.contains(words)), "{found:#?}");
}

#[track_caller]
fn assert_quiet(recording: &Recording) {
    assert_eq!(found(recording), []);
}

fn log(source: &str, ticks: Tick, mut show: impl FnMut(Tick, &mut fsm_record::Track)) -> Recording {
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track(source);
    for tick in 0..=ticks {
        recorder.skip_to(tick);
        show(tick, &mut track);
    }
    recorder.recording()
}

#[test]
fn no_demo_gets_a_warning() {
    for (demo, seed) in DEMOS.iter().flat_map(|demo| [1, 2].map(|seed| (demo, seed))) {
        let mut run = Setup { seed, ..Setup::new(demo) }.with_one_group().start();
        run.advance_to(12_000);
        let findings = report(&run.recorder().recording(), &[]).findings;
        let warnings = findings.iter().filter(|it| it.severity == Severity::Warning);
        assert_eq!(Vec::from_iter(warnings.map(|it| &it.message)), [""; 0], "{} {seed}", demo.name);
    }
}

#[test]
fn a_number_that_breaks_is_found_unless_the_chart_means_it() {
    let aim = "machine M { var aim = 1.0; fn range() -> f32; state S { update { aim = range() / range(); } } }";
    let range = |tick, _: &str| if tick < 50 { "2.0" } else { "0.0" }.to_owned();
    assert_finds(
        &record_one(aim, 99, range),
        Kind::Nan,
        "ticks 50 to 99: `aim` turns NaN in `S`, from 1",
    );
    assert_quiet(&record_one(&aim.replace("var aim", "#[allow(nan)] var aim"), 99, range));
    let doubling = "machine M { var gold = 1; state S { update { gold *= 2; } } }";
    assert_finds(
        &record_one(doubling, 99, range),
        Kind::Overflow,
        "ticks 31 to 99: `gold` reaches",
    );
    let never =
        "machine M { var due = 0; state A { after 9 -> B { due = 2147483647; } } state B; }";
    assert_quiet(&record_one(never, 99, range));
}

#[test]
fn an_event_that_comes_too_early_is_found() {
    let door = "machine M { event opened; state Knock { after 30 -> Wait; } state Wait { on opened -> Inside; } state Inside; }";
    let at = |due| {
        record(
            door,
            1,
            900,
            |_, _| String::new(),
            move |tick, _| (tick == due).then_some(("opened", None)),
        )
    };
    assert_finds(&at(28), Kind::EarlyEvent, "drops `opened` 2 ticks before it enters `Wait`");
    assert_quiet(&at(40));
}

#[test]
fn a_count_that_is_always_restarted_is_found() {
    let hunter = "machine M { fn sees() -> bool; state Hunt { on tick if !sees() for 1s -> Home; } state Home { when sees() -> Hunt; } }";
    let glimpses =
        |every: Tick| record_one(hunter, 2000, move |tick, _| (tick % every == 0).to_string());
    assert_finds(&glimpses(50), Kind::TimerReset, "always restarted before it reaches 60");
    assert_quiet(&glimpses(90));
}

#[test]
fn a_transition_that_always_loses_is_found() {
    let source =
        "machine M { var hunger = 0; var fatigue = 0; update { hunger += 1; fatigue += 1; }
        state Idle { on tick if hunger > 0 -> Eat; on tick if fatigue > 100 -> Sleep; }
        state Eat { after 40 -> Idle; } state Sleep { after 40 -> Idle { fatigue = 0; } } }";
    assert_finds(
        &record_one(source, 3000, |_, _| String::new()),
        Kind::Starved,
        "but `on tick if hunger > 0",
    );
    let fed = source
        .replace("hunger > 0", "hunger > 70")
        .replace("40 -> Idle; }", "40 -> Idle { hunger = 0; } }");
    assert_quiet(&record_one(&fed, 3000, |_, _| String::new()));
}

#[test]
fn a_cycle_that_gets_nowhere_is_found() {
    let miner = "machine M { fn ore() -> bool; state Walk { after 60 -> Dig; }
        state Dig { after 40 if ore() -> Sell; after 45 -> Walk; } state Sell { after 30 -> Walk; } }";
    assert_finds(
        &record_one(miner, 6000, |tick, _| (tick < 2000).to_string()),
        Kind::NoProgress,
        "has not reached `Sell`",
    );
    assert_quiet(&record_one(miner, 6000, |tick, _| (tick % 700 < 400).to_string()));
}

#[test]
fn agents_that_wait_for_each_other_are_found() {
    let source = "machine M { event ask; event yes; state Idle { on ask -> Wait; } state Wait { on yes -> Idle; } }";
    let talk = |is_answered: bool| {
        record(
            source,
            2,
            900,
            |_, _| String::new(),
            move |tick, agent| match tick {
                10 => Some(("ask", Some(1 - agent))),
                20 if is_answered => Some(("yes", Some(1 - agent))),
                _ => None,
            },
        )
    };
    assert_finds(&talk(false), Kind::Deadlock, "waits in `Wait` for `yes` from agent 1");
    assert_quiet(&talk(true));
}

#[test]
fn a_task_that_never_ends_or_always_fails_is_found() {
    let source = "machine M { task go(); state Rest { after 30 -> Go; } state Go { run go(); on done -> Rest; on failed -> Rest; } }";
    let until = |last: Tick, then: &'static str| {
        record_one(source, 3000, move |tick, _| match tick % 100 {
            0 if tick <= last => "done".to_owned(),
            0 => then.to_owned(),
            _ => "running".to_owned(),
        })
    };
    assert_finds(&until(0, "failed"), Kind::Task, "fails 30 times in a row, and is never done");
    assert_finds(&until(1000, "running"), Kind::Task, "is still running");
    assert_quiet(&until(2500, "failed"));
}

#[test]
fn an_agent_that_stops_where_it_used_to_move_is_found() {
    let walks_until = |last: Tick| {
        log("machine M { state Roam; }", 3000, |tick, track| {
            track.set_states(&[fsm_chart::StateId(1)]);
            track.show_number("x", tick.min(last) as f64);
            track.show_number("y", 0.0);
        })
    };
    assert_finds(&walks_until(1200), Kind::Stopped, "stands still at (1200, 0)");
    assert_quiet(&walks_until(3000));
    assert_eq!(report(&walks_until(1200), &["stopped=Roam"]).findings, []);
}

#[test]
fn no_name_changes_a_verdict() {
    for name in ["Dead", "Corpse", "死亡", "Idle"] {
        let source = format!(
            "machine M {{ fn rises() -> bool; state Fight {{ after 50 -> {name}; }} state {name} {{ on tick if rises() -> Fight; }} }}"
        );
        let rises = |tick, _: &str| (tick % 100 == 0 && tick < 1000).to_string();
        assert_finds(&record_one(&source, 4000, rises), Kind::Stuck, name);
        assert_quiet(&record_one(&source.replace("on tick if rises() -> Fight;", ""), 4000, rises));
    }
    for clock in ["game_time", "时钟"] {
        let dithering = log("machine M { state Go; }", 900, |tick, track| {
            track.set_states(&[fsm_chart::StateId(1)]);
            track.show_number("x", (tick.min(100) + tick % 2) as f64);
            track.show_number("y", 0.0);
            track.show_number(clock, tick as f64 / 60.0);
        });
        assert_finds(&dithering, Kind::Dither, "moves about on one spot");
    }
}

#[test]
fn a_clean_report_says_what_it_could_not_judge() {
    let report = report(&record_one("machine M { state S; }", 9, |_, _| String::new()), &[]);
    assert!(report.checked.contains(&Kind::Nan) && !report.checked.contains(&Kind::Dither));
    assert_eq!(report.unjudged, ["stopped, dither: no agent has values named `x` and `y`"]);
}
