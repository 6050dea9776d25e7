//! Many agents: the world, the table and the counts.

use egui::{Color32, Pos2, Shape};
use egui_kittest::kittest::Queryable;
use fsm_core::StateId;
use fsm_demos::Setup;
use fsm_inspector::model::{Command, Order, Query, Session};
use fsm_record::{AgentId, ChartId, Recorder};

use crate::setup;
use crate::widgets::{App, click, enter, open, paused_at, playback};

const GUARD: &str = "machine Guard { state Idle; state Alert { state Look; state Run; } }";
const IDLE: StateId = StateId(1);
const ALERT: StateId = StateId(2);
const LOOK: StateId = StateId(3);
const RUN: StateId = StateId(4);

/// At tick 100: guard 10 idle since 0, guard 9 looking since 20, guard 2 running since 50,
/// a bat with no position, and a guard who has gone.
fn keep() -> Session {
    let recorder = Recorder::options().in_memory();
    let mut guards = Vec::new();
    for (name, x) in [("guard 10", 0.0), ("guard 9", 50.0), ("guard 2", 100.0), ("deserter", 70.0)]
    {
        let mut track = recorder.track(GUARD).named(name);
        track.set_states(&[IDLE]);
        track.show_number("x", x);
        track.show_number("y", x / 2.0);
        guards.push(track);
    }
    recorder.skip_to(20);
    guards[1].set_states(&[LOOK]);
    guards.pop();
    recorder.skip_to(50);
    guards[2].set_states(&[RUN]);
    let mut bat = recorder.track("machine Bat { state Fly; }").named("bat");
    bat.set_states(&[StateId(1)]);
    recorder.skip_to(100);
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::GoTo(100));
    session
}

fn selected(app: &App) -> AgentId {
    app.state().session().unwrap().agent().id()
}

#[test]
fn the_table_sorts_and_filters() {
    let session = keep();
    let check = |query: Query, expected: &str| {
        let lines = query.lines(&session, &Default::default());
        let labels: Vec<_> =
            lines.iter().map(|line| session.agent_list().label(line.agent)).collect();
        assert_eq!(labels.join(", "), expected, "{query:?}");
    };
    let sorted = |order, is_descending| Query { order, is_descending, ..Query::default() };
    check(sorted(Order::Agent, false), "bat, guard 2, guard 9, guard 10, deserter");
    check(sorted(Order::Agent, true), "guard 10, guard 9, guard 2, bat, deserter");
    check(sorted(Order::State, false), "guard 10, guard 9, guard 2, bat, deserter");
    check(sorted(Order::Time, true), "guard 10, guard 9, bat, guard 2, deserter");

    let within = |state| Query { state: Some((ChartId(0), state)), ..Query::default() };
    check(within(IDLE), "guard 10");
    check(within(ALERT), "guard 2, guard 9");
    check(Query { at_least: 81, ..within(ALERT) }, "guard 9");
    check(Query { at_least: 82, ..within(ALERT) }, "");
    check(Query { text: " D 1".into(), ..Query::default() }, "guard 10");
}

#[test]
fn a_click_in_the_table_selects_and_goes_to_one_who_is_not_there() {
    let mut app = open(keep());
    click(&mut app, "Agent bat: Fly since tick 50");
    assert!(app.query_by_label("State graph, in Fly").is_some());
    assert!(app.query_by_label_contains("World").is_some());
    assert_eq!(playback(&app).cursor(), 100);
    click(&mut app, "Agent deserter: gone after tick 20");
    assert_eq!((selected(&app), playback(&app).cursor()), (AgentId(3), 20));
    assert!(app.query_by_label("Agent bat: comes at tick 50").is_some());
}

#[test]
fn the_filters_and_headings_work_on_the_rows() {
    let mut app = open(keep());
    let top = |app: &App, name| app.get_by_label_contains(name).rect().top();
    click(&mut app, "Sort by Time");
    assert!(top(&app, "Agent guard 10:") < top(&app, "Agent bat:"));
    click(&mut app, "Sort by Time");
    assert!(top(&app, "Agent guard 10:") > top(&app, "Agent bat:"));

    app.get_by_role_and_label(egui::Role::ComboBox, "In").click();
    app.run_steps(3);
    app.get_by_role_and_label(egui::Role::Button, "Alert").click();
    app.run_steps(3);
    assert!(app.query_by_label("2 of 5 agents").is_some());
    app.get_by_role_and_label(egui::Role::SpinButton, "for at least").focus();
    app.run_steps(2);
    enter(&mut app, "1");
    assert!(app.query_by_label("1 of 5 agents").is_some());
}

#[test]
fn the_world_has_a_dot_in_its_own_colour_for_each_and_a_click_selects_it() {
    let mut app = open(keep());
    let world = app.get_by_label_contains("World").rect();
    let dots = app.output().shapes.iter().filter_map(|clipped| match clipped.shape {
        Shape::Circle(dot) if dot.radius == 5.0 && world.contains(dot.center) => {
            Some((dot.center, dot.fill))
        }
        _ => None,
    });
    let dots: Vec<(Pos2, Color32)> = dots.take(2).collect();
    assert_ne!(dots[0].1, dots[1].1);
    app.hover_at(dots[1].0);
    app.drag_at(dots[1].0);
    app.drop_at(dots[1].0);
    app.run_steps(3);
    assert_eq!(selected(&app), AgentId(2));
}

#[test]
fn each_chart_is_counted_at_the_cursor() {
    for (tick, guards, bats) in
        [(10, "Idle 4, Look 0, Run 0", "Fly 0"), (60, "Idle 1, Look 1, Run 1", "Fly 1")]
    {
        let mut session = keep();
        session.apply(Command::GoTo(tick));
        let app = open(session);
        assert!(app.query_by_label(&format!("Count of Guard: {guards}")).is_some());
        assert!(app.query_by_label(&format!("Count of Bat: {bats}")).is_some());
    }
}

#[test]
fn of_ten_thousand_only_the_rows_in_sight_are_made_and_the_selected_is_among_them() {
    let mut session = Session::of_demo(&Setup { agents: 10_000, ..setup() });
    session.apply(Command::GoTo(0));
    session.apply(Command::Select(AgentId(7777)));
    let mut app = open(session);
    app.run();
    assert!(app.query_all_by_label_contains("since tick").count() < 40);
    assert!(app.query_by_label_contains("Agent 7777: ").is_some());
}

#[test]
fn one_agent_has_no_table_and_no_counts_until_a_restart_brings_more() {
    let mut app = paused_at(10);
    for label in ["Sort by", "Count of", "Recent"] {
        assert!(app.query_by_label_contains(label).is_none(), "{label}");
    }
    click(&mut app, "Restart…");
    app.get_by_role_and_label(egui::Role::SpinButton, "Agents").focus();
    app.run_steps(2);
    enter(&mut app, "30");
    assert!(app.query_by_label("30 agents").is_some());
}

#[test]
fn time_in_a_parent_counts_all_its_children() {
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track(GUARD);
    for (tick, state) in [(0, IDLE), (10, LOOK), (40, RUN), (90, LOOK), (100, LOOK)] {
        recorder.skip_to(tick);
        track.set_states(&[state]);
    }
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::GoTo(100));
    let matches = |state, at_least| {
        let query = Query { state: Some((ChartId(0), state)), at_least, ..Query::default() };
        query.lines(&session, &Default::default()).len()
    };
    assert_eq!([matches(ALERT, 91), matches(ALERT, 92), matches(LOOK, 12)], [1, 0, 0]);
}
