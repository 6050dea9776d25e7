//! A recording of a game that is no demo: what its agents saw, did and told each other.

use std::time::Duration;

use egui::{Event, Shape};
use egui_kittest::kittest::Queryable;
use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{EventId, FnId, Value};
use fsm_inspector::files::{Loading, Start};
use fsm_inspector::model::{Command, Session};
use fsm_record::{AgentId, Draw, Recorder, Recording};

use crate::what_if::type_into;
use crate::widgets::{App, click, enter, open, painted, playback, settle};

const WOLF: &str = "machine Wolf {
    const PATIENCE = 20;
    var coat = 3;
    var ratio = 1.0;
    var health = 100;
    event hit(damage: i32);
    event howl;
    fn sees() -> bool;
    fn bite();
    on hit(damage) { health -= damage; ratio = 0.0 / 0.0; }
    on howl {}
    when health <= 0 -> Corpse;
    state Rest { on tick if sees() -> Hunt; }
    state Hunt { update { bite(); } on tick if !sees() for PATIENCE -> Rest; }
    final Corpse;
}";

/// `pup` never sees anything. `alpha` sees from 100 to 199 of every 300 ticks, and howls to `beta`, who sees
/// from 100 on. `alpha` is hit on ticks 150 and 160.
fn pack() -> Recording {
    let recorder = Recorder::options().in_memory();
    let chart = load(WOLF).unwrap();
    let host = |sees| {
        move |function: FnId, _: &[Value]| (function == FnId(0)).then_some(Value::Bool(sees))
    };
    let mut wolves = ["pup", "alpha", "beta"].map(|name| {
        let mut track = recorder.track(&chart.source).named(name);
        (Interpreter::start(chart.clone(), &[], &mut host(false), &mut track), track)
    });
    for tick in 1..=900 {
        recorder.tick();
        for ((wolf, track), sees) in
            wolves.iter_mut().zip([false, (100..200).contains(&(tick % 300)), tick >= 100])
        {
            wolf.tick(&mut host(sees), track);
            track.show("x", track.id().0 as f32 * 40.0);
            track.show("y", 0.0_f32);
        }
        let [_, (alpha, own), (beta, other)] = &mut wolves;
        own.draw("mood", || fsm_record::Shape::Text([20.0, 5.0], format!("mood {tick}")));
        if tick == 150 || tick == 160 {
            alpha.send(EventId(0), &[Value::I32(15)], &mut host(true), own);
        }
        if tick == 110 {
            beta.send(EventId(1), &[], &mut host(true), other.sent_by(own.id()));
        }
    }
    recorder.recording()
}

fn alpha_at(tick: u64) -> App {
    let mut session = Session::of_recording(pack()).unwrap();
    session.apply(Command::Select(AgentId(1)));
    session.apply(Command::GoTo(tick));
    let mut app = open(session);
    settle(&mut app);
    app
}

fn top(app: &App, label: &str) -> f32 {
    app.get_by_label_contains(label).rect().top()
}

#[test]
fn a_file_opens_paused_on_the_agent_that_does_most() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pack.fsmrec");
    pack().save(&path).unwrap();
    let session =
        Loading::begin(path.into(), Start::default()).wait(Duration::MAX).unwrap().unwrap().session;
    assert_eq!((session.agent().id(), session.playback().is_playing()), (AgentId(1), false));
}

#[test]
fn what_changes_and_is_read_comes_first_and_nan_is_marked() {
    let mut app = alpha_at(900);
    click(&mut app, "Maximise the timeline");
    let tops =
        ["sees()", "health", "ratio", "coat"].map(|name| top(&app, &format!("Plot of {name},")));
    assert!(tops.is_sorted(), "{tops:?}");
    let is_red = |text: &egui::epaint::TextShape| text.galley.text() == "NaN" && text.pos.x > 200.0;
    assert!(
        app.output().shapes.iter().any(|it| matches!(&it.shape, Shape::Text(text) if is_red(text)))
    );
}

#[test]
fn events_and_commands_are_listed_with_repeats_folded() {
    let mut app = alpha_at(150);
    click(&mut app, "Maximise the timeline");
    for label in [
        "Tick 150: hit(15), 2× to tick 160",
        "Tick 101: bite(), 119× to tick 219",
        "Events: 2",
        "Commands: 3",
    ] {
        app.get_by_label(label);
    }
}

#[test]
fn a_live_game_s_last_tick_is_not_counted_twice() {
    let mut session = Session::of_game(pack()).unwrap();
    session.apply(Command::Select(AgentId(2)));
    let before = session.history().activity().lines.clone();
    session.feed(|_| true);
    assert_eq!(session.history().activity().lines, before);
}

#[test]
fn a_click_on_a_value_goes_to_its_last_change_and_tells_the_cause() {
    let mut app = alpha_at(700);
    click(&mut app, "Values");
    click(&mut app, "Value health: 70");
    settle(&mut app);
    assert_eq!(playback(&app).cursor(), 160);
    for label in ["Value health: 70, just changed", "Value coat: 3", "Tick 150: 100 → 85"] {
        app.get_by_label(label);
    }
    assert_eq!(app.query_all_by_label_contains("health -= damage").count(), 2);
}

#[test]
fn why_puts_what_fired_first() {
    let mut app = alpha_at(219);
    click(&mut app, "Why");
    assert!(top(&app, "on tick if !sees() for PATIENCE") < top(&app, "Steps inside"));
    assert!(top(&app, "Steps inside") < top(&app, "when health <= 0"));
}

#[test]
fn search_takes_the_focus_and_lists_who_matched_and_when() {
    let mut app = alpha_at(0);
    click(&mut app, "Search");
    app.event(Event::Text("sees()".to_owned()));
    click(&mut app, "All agents");
    settle(&mut app);
    app.get_by_label("alpha, ticks 400 to 499");
    click(&mut app, "beta, ticks 100 to 900");
    assert_eq!(
        (app.state().session().unwrap().agent().id(), playback(&app).cursor()),
        (AgentId(2), 100)
    );
}

#[test]
fn pinned_agents_have_lanes_with_their_messages_between() {
    let mut app = alpha_at(0);
    click(&mut app, "Pin beta");
    assert!(top(&app, "Lane alpha") < top(&app, "Lane beta"));
    app.get_by_label("howl from alpha to beta at tick 110");
}

#[test]
fn the_table_takes_values_sorts_by_the_unusual_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = alpha_at(900);
    click(&mut app, "Sort by Usual");
    assert!(top(&app, "Agent beta:") < top(&app, "Agent alpha:"));
    click(&mut app, "Columns");
    click(&mut app, "health");
    click(&mut app, "Columns");
    app.get_by_label("Agent alpha: Rest since tick 819, health 70");
    let mut exported = |entry: &str, name: &str| {
        click(&mut app, "Export");
        click(&mut app, entry);
        enter(&mut app, &folder.path().join(name).to_string_lossy());
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    };
    let rows = exported("These rows as CSV…", "rows.csv");
    assert!(
        rows.starts_with("agent,kind,state,tick,ticks in state,times usual,health\n"),
        "{rows}"
    );
    assert!(rows.contains("\nbeta,Wolf,Hunt,900,801,"), "{rows}");
    let ticks = exported("Ticks 0 to 900 of these agents as CSV…", "ticks.csv");
    assert!(
        ticks.starts_with("tick,agent,state,health\n") && ticks.contains("\n160,alpha,Hunt,70\n")
    );
}

#[test]
fn drawings_follow_the_cursor_and_hide_by_category() {
    let mut app = alpha_at(41);
    click(&mut app, "Step forward");
    assert!(painted(&app).contains(&"mood 42"));
    click(&mut app, "Drawings");
    click(&mut app, "mood");
    assert!(!painted(&app).contains(&"mood 42"));
}

#[test]
fn a_changed_constant_gives_a_lane_beside_the_recorded_one() {
    let mut app = alpha_at(120);
    click(&mut app, "What if");
    type_into(&mut app, "New PATIENCE", "soon");
    click(&mut app, "Branch after tick 120");
    settle(&mut app);
    app.get_by_label_contains("for PATIENCE, expected");
    click(&mut app, "New PATIENCE");
    enter(&mut app, "60");
    click(&mut app, "Branch after tick 120");
    settle(&mut app);
    assert!(top(&app, "Lane State") < top(&app, "Lane What if"));
    app.get_by_label_contains("At tick 220");
    click(&mut app, "Try something else");
    assert!(app.query_by_label("Lane What if").is_none());
}
