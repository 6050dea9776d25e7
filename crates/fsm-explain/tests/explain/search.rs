use std::ops::ControlFlow;

use fsm_chart::{RowId, StateId};
use fsm_explain::Cancelled;
use fsm_explain::search::{Query, Search};
use fsm_record::{AgentId, ChartId, Recording, Tick};

use crate::runs::{Player, damaged, first, go_on, log, record, recorder};

const CHART: &str = "machine M {
    const LOW = 2; enum Mood { Calm, Cross }
    var n: i32 = 0; var mood: Mood = Mood::Calm; fn sees() -> bool;
    update { n += 1; }
    state Rest { after 5 -> Blink; }
    state Blink { when true -> Work { mood = Mood::Cross; } }
    state Work { var spent: i32 = 0; update { spent += 1; } after 5 -> Rest; }
}";

fn runs(search: &Search) -> Vec<(u32, Tick, Tick)> {
    search.matches(0..=Tick::MAX).map(|it| (it.agent.0, it.from, it.until)).collect()
}

fn all(recording: &Recording, query: Query) -> Vec<(u32, Tick, Tick)> {
    let mut search = Search::new(query, None);
    search.run(recording, &mut go_on).unwrap();
    runs(&search)
}

fn find(recording: &Recording, text: &str) -> Vec<(u32, Tick, Tick)> {
    all(recording, Query::condition(recording, text).unwrap())
}

#[test]
fn conditions_read_states_variables_constants_and_enums() {
    let recording = record(CHART, 20);
    assert_eq!(find(&recording, "in(Work) && n < 17"), [(0, 5, 10), (0, 15, 17)]);
    assert_eq!(find(&recording, "mood == Mood::Calm && n >= LOW"), [(0, 2, 5)]);
    assert_eq!(find(&recording, "spent > 3"), [(0, 9, 10), (0, 19, 20)]);
    assert_eq!(
        find(&recording, "!(Work.spent < 4) || n == 0"),
        [(0, 0, 1), (0, 9, 10), (0, 19, 20)]
    );
    assert_eq!(find(&recording, "10 / (n - 3) > 9"), [(0, 4, 5)]);
}

#[test]
fn a_logs_numbers_are_compared_exactly_and_its_text_too() {
    let log = log();
    assert_eq!(find(&log, "gold coins > 16777216"), [(0, 10, 5000)]);
    assert_eq!(find(&log, "-2.5 >= gold coins"), [(0, 5000, 5001)]);
    assert_eq!(find(&log, "abs(gold coins) < 3.0"), [(0, 5000, 5001)]);
    assert_eq!(find(&log, r#"mood != "cross" && in(A)"#), [(0, 0, 10), (0, 5000, 5001)]);
    assert_eq!(all(&log, Query::entered(&log, ChartId(0), StateId(2)).unwrap()), [(0, 10, 11)]);
}

#[test]
fn a_mistake_has_a_place_and_a_way_out() {
    let run = record(CHART, 1);
    let log = log();
    for (recording, text, place, help) in [
        (&run, "in(Wrok)", "Wrok", "did you mean `Work`?"),
        (&run, "n > 1 && spnet > 1", "spnet", "did you mean `spent`?"),
        (&run, "n > LWO", "LWO", "did you mean `LOW`?"),
        (&run, "n = 1", "=", "to compare, write `==`"),
        (&run, "n", "n", "compare it with something"),
        (&run, "n > 1 }", "}", "write it like"),
        (&run, "", "", "write it like"),
        (&run, "zebra > 1", "zebra", "a condition can name"),
        (&run, "r#n", "r#n", "leave out `r#`"),
        (&log, "mood > 1", "mood", "compare it with a string"),
        (&log, r#"modo == "calm""#, "modo", "did you mean `mood`?"),
    ] {
        let errors = Query::condition(recording, text).unwrap_err();
        let error = &errors.list()[0];
        assert_eq!(&text[error.span.range()], place, "{errors}");
        assert!(error.help.as_ref().unwrap().starts_with(help), "{errors}");
    }
}

#[test]
fn no_text_is_a_panic() {
    let words = [
        "in",
        "(",
        ")",
        "A",
        "mood",
        "gold coins",
        "\"é\"",
        "\"",
        "==",
        "<",
        "-",
        "1",
        "&&",
        "!",
        ".",
        "as",
        "i32",
        "/*",
        "::",
        "1e999",
        "r#mood",
        "in(A)",
        "gold coins < 1",
        "{",
    ];
    let log = log();
    let mut dice = fsm_tests::Dice::new(1);
    let mut sound = 0;
    for _ in 0..3000 {
        let text = Vec::from_iter((0..dice.below(7)).map(|_| dice.pick(&words))).join(" ");
        match Query::condition(&log, &text) {
            Ok(query) => sound += 1 + all(&log, query).len(),
            Err(errors) => assert!(errors.to_string().contains("error"), "{text}"),
        }
    }
    assert!(sound > 0);
}

#[test]
fn each_agent_is_asked_in_its_own_chart() {
    let recorder = recorder();
    let other = "machine Other { var n: f32 = 0.5; state Idle { after 2 -> Gone; } state Gone; }";
    let mut players = [CHART, other].map(|chart| Player::new(&recorder, chart));
    for tick in 1..=6 {
        recorder.tick();
        players.iter_mut().for_each(|player| player.tick(tick));
        players[1].track.show("x", tick as f32);
    }
    let recording = recorder.recording();
    assert_eq!(find(&recording, "in(Work) || in(Idle)"), [(0, 5, 7), (1, 0, 2)]);
    assert_eq!(find(&recording, "n < 1.0"), [(1, 0, 7)]);
    assert_eq!(find(&recording, "x > 5.0 || in(Work)"), [(0, 5, 7), (1, 6, 7)]);
}

#[test]
fn breakpoints_see_what_happens_inside_a_tick() {
    let recording = record(CHART, 20);
    let blink = Query::entered(&recording, ChartId(0), StateId(2)).unwrap();
    assert_eq!(all(&recording, blink), [(0, 5, 6), (0, 15, 16)]);
    let fired = Query::fired(&recording, ChartId(0), RowId(2)).unwrap();
    assert_eq!(all(&recording, fired), [(0, 10, 11), (0, 20, 21)]);
    let mut working = Query::condition(&recording, "in(Work)").unwrap();
    assert_eq!(working.first_hit(&recording, None, 6..=20, &mut go_on), Ok(Some((AgentId(0), 15))));
    assert_eq!(working.last_hit(&recording, None, 0..=14, &mut go_on), Ok(Some((AgentId(0), 5))));
    assert_eq!(working.first_hit(&recording, None, 16..=20, &mut go_on), Ok(None));
}

#[test]
fn a_search_goes_on_after_a_cancel_and_as_the_recording_grows() {
    let recorder = recorder();
    let mut player = Player::new(&recorder, CHART);
    player.run(&recorder, 17);
    let mut recording = recorder.recording();
    let mut search = Search::new(Query::condition(&recording, "in(Work)").unwrap(), None);
    let mut halfway = |share| if share < 0.5 { go_on(share) } else { ControlFlow::Break(()) };
    assert_eq!(search.run(&recording, &mut halfway), Err(Cancelled));
    assert_eq!(runs(&search), [(0, 5, 10)]);
    search.run(&recording, &mut go_on).unwrap();
    for _ in 0..10 {
        player.run(&recorder, 1);
        recorder.update(&mut recording);
        let mut pieces = 0;
        search
            .run(&recording, &mut |share| {
                pieces += 1;
                go_on(share)
            })
            .unwrap();
        assert!(pieces <= 2);
        assert_eq!(runs(&search), find(&recording, "in(Work)"));
    }
    assert_eq!(search.to_string(), "3 matches");
    assert_eq!(search.next(5).unwrap().to_string(), "agent 0, ticks 15 to 19");
    assert_eq!(search.previous(15).unwrap().from, 5);
}

#[test]
fn nothing_matches_in_a_gap() {
    let recording = damaged("machine M { state A; }");
    let gap = first(&recording).gaps(0..=40)[0];
    assert_eq!(find(&recording, "in(A)"), [(0, 0, gap.from), (0, gap.until, 41)]);
}

#[test]
fn conditions_read_presets_their_constants_and_arguments() {
    let chart = "behaviour Nap(depth: i32) { state Doze; }
        machine M {
            const LIMIT = 3; preset Lax { LIMIT = 100; }
            var n = 0;
            update { n += 1; }
            state Awake { after 6 -> Tired(n) { become Lax; } }
            state Tired(at: i32) = Nap(at + 1) { on tick if since(Awake) > 3 -> Awake { become default; } }
        }";
    let recording = record(chart, 12);
    assert_eq!(find(&recording, "n > LIMIT"), [(0, 4, 6), (0, 10, 13)]);
    for asleep in ["preset == Preset::Lax", "at == 6 && depth == 7", "in(Tired.Doze)", "in(Doze)"] {
        assert_eq!(find(&recording, asleep), [(0, 6, 10)], "{asleep}");
    }
    let errors = Query::condition(&recording, "since(Awake) > 1").unwrap_err();
    assert!(errors.to_string().contains("`since()` has no value between ticks"), "{errors}");
}
