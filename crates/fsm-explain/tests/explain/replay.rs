use std::ops::ControlFlow;

use fsm_chart::{Value, VarId};
use fsm_core::interpreter::load;
use fsm_explain::replay::{ReplayError, Replayed, Verdict, replay};
use fsm_record::Recording;

use crate::runs::{Player, damaged, go_on, log, record, recorder};

const CHART: &str = "machine Guard {
    enum Gait { Walk, Run } var n: i32 = 0; var gait: Gait = Gait::Walk;
    event hit(by: i32); fn sees(range: i32) -> bool; fn go(how: Gait);
    on hit(by) { n += by; }
    state Rest { after 9 -> Hunt; }
    state Hunt { on tick if sees(3) -> Rest { gait = Gait::Run; } on tick { go(gait); } }
}";

fn with(recording: &Recording, source: &str) -> Replayed {
    replay(recording, &load(source).unwrap(), None, &mut go_on).unwrap()
}

fn headline(recording: &Recording, from: &str, to: &str) -> String {
    assert!(CHART.contains(from));
    let replayed = with(recording, &CHART.replace(from, to));
    replayed
        .divergence
        .map_or("same".to_owned(), |it| it.to_string().replace("\n  ", ": ").trim().to_owned())
}

#[test]
fn reordering_renaming_and_adding_change_nothing() {
    let recorder = recorder();
    let mut player = Player::new(&recorder, CHART);
    player.run(&recorder, 10);
    player.send("hit", &[Value::I32(2)]);
    player.machine.set(VarId(1), Value::Enum(fsm_chart::EnumId(0), 0));
    player.run(&recorder, 30);
    let edited = "machine Guard {
        enum Extra { One } enum Gait { Run, Crawl, Walk }
        var more: i32 = 0; var gait: Gait = Gait::Walk; #[was(n)] var wounds: i32 = 0;
        fn spare(); fn go(how: Gait); fn sees(range: i32) -> bool; event flee; event hit(by: i32);
        initial Idle; on flee -> Away; on hit(by) { wounds += by; more += 1; }
        state Away;
        state Busy { state Hunt { on tick if sees(3) -> Idle { gait = Gait::Run; } on tick { go(gait); } } }
        #[was(Rest)] state Idle { after 9 -> Hunt; }
    }";
    assert_eq!(
        with(&recorder.recording(), edited).to_string(),
        "acts the same on ticks 0 to 40, for 1 agent\n"
    );
}

#[test]
fn the_first_difference_is_named_and_no_answer_is_guessed() {
    let recording = record(CHART, 40);
    for (from, to, expected) in [
        ("after 9", "after 7", "acts otherwise at tick 7, for agent 0: it is in Hunt, not Rest"),
        ("n: i32 = 0", "n: i32 = 1", "acts otherwise at tick 0, for agent 0: `n` is 1, not 0"),
        (
            "-> Rest {",
            "-> Rest { go(gait);",
            "acts otherwise at tick 10, for agent 0: it also calls `go(Walk)`",
        ),
        (
            "sees(3)",
            "sees(4)",
            "cannot tell from tick 10, for agent 0: it asks `sees(4)`, and no answer to that was recorded",
        ),
        (
            "sees(3)",
            "sees(3) && sees(3)",
            "cannot tell from tick 10, for agent 0: it asks `sees(3)` 2 times, and the recording answers only 1",
        ),
        (
            "state Hunt {",
            "state Hunt { update { go(gait); if sees(9) { n = 0; } }",
            "acts otherwise at tick 10, for agent 0: it also calls `go(Walk)`",
        ),
        ("sees(3)", "n == 0", "same"),
    ] {
        assert_eq!(headline(&recording, from, to), expected);
    }
    let told = with(&recording, &CHART.replace("sees(3)", "sees(4)")).to_string();
    let (_, edited) = told.split_once("\nedited\n").unwrap();
    assert!(told.contains("fired: sees(3) true"), "{told}");
    assert!(edited.contains("asked sees(4): not recorded") && !edited.contains("false"), "{told}");
}

#[test]
fn a_recording_may_start_in_mid_run() {
    let recorder = recorder();
    let mut player = Player::joined_late(&recorder, CHART, 5);
    player.run(&recorder, 20);
    let recording = recorder.recording();
    assert_eq!(headline(&recording, "var n", "var first: bool = true; var n"), "same");
    assert!(headline(&recording, "after 9", "after 7").starts_with("acts otherwise at tick 7,"));
    assert!(
        headline(&recording, "after 9", "after 3")
            .ends_with("`after 3 -> Hunt` may have run out before")
    );
    let counting = with(
        &recording,
        &CHART.replace("state Rest {", "var k: i32 = 0; state Rest { update { k += 1; }"),
    );
    assert_eq!(counting.assumptions, ["the new variable `k` is taken to be 0 in mid-run"]);
}

#[test]
fn with_ticks_missing_it_cannot_tell_and_names_them() {
    let recording = damaged(CHART);
    let replayed = with(&recording, CHART);
    let gap = recording.gaps()[0];
    assert_eq!((replayed.verdict, replayed.caveats().count()), (Verdict::CannotTell, 0));
    assert_eq!(
        replayed.to_string(),
        format!("cannot tell from tick {}, for agent 0\n  nothing is known of {gap}\n", gap.from)
    );
}

#[test]
fn the_earliest_of_all_agents_of_that_machine_is_found() {
    let recorder = recorder();
    let mut players =
        [CHART, "machine Door { state Shut; }", CHART].map(|it| Player::new(&recorder, it));
    for tick in 1..=8 {
        recorder.tick();
        players.iter_mut().for_each(|player| player.tick(tick));
        if let Some(at) = [0, 2].into_iter().find(|&at| tick == 7 - at as u64) {
            players[at].send("hit", &[Value::I32(1)]);
        }
    }
    let recording = recorder.recording();
    assert_eq!(with(&recording, CHART).agents, 2);
    assert!(
        headline(&recording, "n += by", "n -= by")
            .starts_with("acts otherwise at tick 5, for agent 2")
    );
    let error = |recording, source| {
        replay(recording, &load(source).unwrap(), None, &mut go_on).unwrap_err()
    };
    assert!(matches!(
        error(&recording, "machine Cat { state A; }"),
        ReplayError::NoSuchMachine { .. }
    ));
    assert!(matches!(error(&log(), CHART), ReplayError::NoInputs(_)));
    let cancelled =
        replay(&recording, &load(CHART).unwrap(), None, &mut |_| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(ReplayError::Cancelled(_))));
}

fsm_core::machine! {
    machine Sentry {
        var laps: i32 = 0;
        state Walk { on tick if laps > 0 for 5 -> Watch; after 7 -> Watch; }
        state Watch { on tick if elapsed() > 30 -> Walk { laps += 1; } }
    }
}

#[test]
fn a_flight_recorders_compiled_machine_is_taken_over() {
    let recorder = fsm_record::Recorder::options().block_ticks(50).lossless().flight(1 << 16);
    let mut track = recorder.track(Sentry::TABLE.source);
    let mut sentry = Sentry::new_with(Default::default(), &mut (), &mut track);
    for _ in 0..12_000 {
        recorder.tick();
        sentry.tick_with(&mut (), &mut track);
    }
    let recording = recorder.recording();
    assert!(recording.first_tick() > 0);
    assert_eq!(with(&recording, Sentry::TABLE.source).verdict, Verdict::Same);
    let hastier = with(&recording, &Sentry::TABLE.source.replace("30", "29"));
    assert_eq!(hastier.verdict, Verdict::Differs);
    assert!(hastier.divergence.unwrap().tick < recording.first_tick() + 40);
}
