//! The widgets of the Why and Search tabs, and clicks on the graph.

use egui::{Event, Modifiers, PointerButton, Shape, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fsm_core::StateId;
use fsm_inspector::Inspector;
use fsm_inspector::model::{Command, Session};
use fsm_record::{AgentId, Recorder};

use crate::debugger::bells;
use crate::villager;
use crate::widgets::{App, click, enter, paused_at, playback};

fn open_on(tab: &'static str, mut session: Session, commands: &[Command]) -> App {
    commands.iter().for_each(|&command| session.apply(command));
    let mut app = Harness::builder().with_size(vec2(1280.0, 720.0)).build_eframe(|context| {
        Inspector::new(&context.egui_ctx, fsm_demos::DEMOS)
            .with_session(session)
            .with_tab(Some(tab))
    });
    app.run_steps(3);
    app
}

#[track_caller]
fn assert_shows(app: &App, label: &str) {
    assert!(app.query_all_by_label_contains(label).next().is_some(), "{label}");
}

fn place(app: &App) -> (u32, u64) {
    (app.state().session().unwrap().agent().id().0, playback(app).cursor())
}

/// Clicks where the graph has painted `text`.
fn click_in_graph(app: &mut App, text: &str, button: PointerButton) {
    let graph = app.get_by_label_contains("State graph").rect();
    let mut places = app.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(it) if it.galley.text() == text => Some(it.visual_bounding_rect().center()),
        _ => None,
    });
    let pos = places.find(|&place| graph.contains(place)).unwrap();
    drop(places);
    app.hover_at(pos);
    for pressed in [true, false] {
        app.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }
    app.run_steps(4);
}

#[test]
fn each_row_has_its_fate() {
    let app = open_on("Why", villager(), &[Command::GoTo(992)]);
    let tops = ["fired: sleep 9 < 10", "false: hunger 1009 < 20", "beaten by `on tick if sleep"]
        .map(|status| app.get_by_label_contains(status).rect().top());
    assert!(tops.is_sorted());
}

#[test]
fn the_graph_follows_the_steps_and_a_message_leads_to_its_sender() {
    let mut app = open_on("Why", bells(), &[Command::Select(AgentId(1)), Command::GoTo(10)]);
    for (button, state) in [
        ("Next step", "Quiet"),
        ("Next step", "Struck"),
        ("Next step", "Humming"),
        ("Back", "Struck"),
    ] {
        click(&mut app, button);
        assert_shows(&app, &format!("State graph, in {state}"));
    }
    click(&mut app, "Go to the sender, Agent 0");
    assert_eq!(place(&app), (0, 10));
}

#[test]
fn the_previous_dropped_event_is_a_click_away() {
    let mut app = open_on("Why", bells(), &[Command::GoTo(60)]);
    click(&mut app, "Of this agent");
    app.run();
    assert_shows(&app, "No dropped event or fault before this tick");
    click(&mut app, "Of any agent");
    app.run();
    assert_eq!(place(&app), (2, 30));
    assert_shows(&app, "dropped ring: no transition took it");
}

#[test]
fn a_click_on_a_state_asks_why_not_and_offers_a_breakpoint() {
    let mut app = paused_at(992);
    click_in_graph(&mut app, "Hungry", PointerButton::Primary);
    for label in ["Why not Hungry?", "These transitions would have to fire", "Hang is not active"] {
        assert_shows(&app, label);
    }
    click(&mut app, "Pause when it is entered");
    click(&mut app, "Search");
    assert_shows(&app, "Remove Hungry is entered");
}

#[test]
fn breakpoints_are_set_in_the_graph_and_removed_in_the_list() {
    let mut app = open_on("Why", villager(), &[Command::GoTo(900)]);
    click_in_graph(&mut app, "2: [sleep < MIN_SLEEP]", PointerButton::Secondary);
    click(&mut app, "Search");
    click_in_graph(&mut app, "on tick { walk_to_house() }", PointerButton::Primary);
    click(&mut app, "Play");
    app.run_steps(20);
    assert_eq!(place(&app), (0, 992));
    assert_shows(&app, "Paused: `on tick if sleep < MIN_SLEEP -> Sleep` of Hang fires");
    click(&mut app, "Remove `on tick` of Sleep fires");
    assert_eq!(app.query_all_by_label_contains("Remove").count(), 1);
}

#[test]
fn nothing_moves_while_the_run_plays() {
    let mut app = open_on("Why", villager(), &[Command::SetSpeed(1.0)]);
    let mut places = Vec::new();
    for _ in 0..10 {
        app.step();
        let labels = ["Next step", "on tick", "Pause to see the steps inside a tick."];
        places.push(labels.map(|label| app.get_by_label(label).rect()));
    }
    assert!(playback(&app).is_playing() && places.iter().all(|it| *it == places[0]));
}

#[test]
fn a_condition_is_corrected_and_its_matches_are_visited() {
    let mut app = open_on("Search", bells(), &[Command::GoTo(0)]);
    click(&mut app, "Condition");
    enter(&mut app, "in(Huming)");
    assert_shows(&app, "did you mean `Humming`");
    click(&mut app, "All agents");
    click(&mut app, "Condition");
    enter(&mut app, "in(Humming) || n == 50");
    // This panics if the window does not come to rest.
    app.run();
    assert_shows(&app, "3 matches");
    assert_shows(&app, "Matches: 3");
    app.key_press(egui::Key::Home);
    app.run();
    for (button, goal) in
        [("Next match", (1, 10)), ("Next match", (0, 50)), ("Previous match", (1, 10))]
    {
        click(&mut app, button);
        assert_eq!(place(&app), goal);
    }
    assert_shows(&app, "It holds here, in ticks 10 to 60");
}

#[test]
fn a_log_says_why_it_has_no_explanation() {
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track("machine Log { state A; }");
    track.set_states(&[StateId(1)]);
    let app = open_on("Why", Session::of_recording(recorder.recording()).unwrap(), &[]);
    assert_shows(&app, "a log tells what happened, not why");
}
