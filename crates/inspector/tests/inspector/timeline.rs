//! What the timeline shows, and what it keeps in sight when zoomed out.

use egui::{Color32, Rect, Shape, pos2};
use egui_kittest::kittest::Queryable;
use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{EventId, FnId, StateId, Value};
use fsm_inspector::model::{Command, Session};
use fsm_record::{Recorder, Tick};

use crate::widgets::{App, click, open, painted, paused_at, playback, recorded};

const HOUR: Tick = 216_000;
const SPIKE: Tick = 70_001;
const FLICKER: Tick = 150_000;

/// An hour in which nothing happens but for one tick, and later for twenty.
fn quiet_hour() -> App {
    let recorder = Recorder::options().in_memory();
    let source = "machine M { state Calm; state Odd; }";
    let mut tracks = [recorder.track(source), recorder.track(source)];
    tracks[1].set_states(&[StateId(1)]);
    let flicker = (FLICKER..=FLICKER + 20).map(|tick| (tick, tick % 2 == 1));
    for (tick, is_odd) in [(0, false), (SPIKE, true), (SPIKE + 1, false)].into_iter().chain(flicker)
    {
        recorder.skip_to(tick);
        tracks[0].set_states(&[StateId(1 + u16::from(is_odd))]);
        tracks[0].show("alarm", is_odd);
        tracks[0].show_text("mood", if is_odd { "odd" } else { "calm" });
    }
    recorder.skip_to(HOUR);
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::GoTo(0));
    open(session)
}

fn x_of(app: &App, strip: Rect, tick: Tick) -> f32 {
    let window = playback(app).window();
    strip.left() + strip.width() * ((tick as f64 - window.start) / window.span) as f32
}

/// The colour that ends up on top at `x`.
fn fill_at(app: &App, strip: Rect, x: f32) -> Option<Color32> {
    app.output().shapes.iter().rev().find_map(|clipped| match &clipped.shape {
        Shape::Rect(it) if it.rect.contains(pos2(x, strip.top() + 2.0)) => Some(it.fill),
        _ => None,
    })
}

#[test]
fn in_an_hour_one_tick_and_a_burst_of_flicker_show_in_every_lane() {
    let app = quiet_hour();
    assert!(playback(&app).window().span > HOUR as f64);
    for lane in ["Lane State", "Plot of alarm", "Plot of mood"] {
        let strip = app.get_by_label_contains(lane).rect();
        for x in [SPIKE, FLICKER].map(|tick| x_of(&app, strip, tick)) {
            let usual = fill_at(&app, strip, x + 20.0);
            assert_eq!(fill_at(&app, strip, x - 20.0), usual);
            for beside in [0.5, 2.5] {
                assert_ne!(fill_at(&app, strip, x + beside), usual, "{lane} at {x}");
            }
        }
    }
}

#[test]
fn and_in_the_counts() {
    let app = quiet_hour();
    let strip = app.get_by_label_contains("Count of M").rect();
    for x in [SPIKE, FLICKER].map(|tick| x_of(&app, strip, tick)) {
        let is_leap = |shape: &Shape| {
            let Shape::Mesh(mesh) = shape else { return false };
            mesh.vertices
                .chunks(4)
                .map(|corners| Rect::from_two_pos(corners[0].pos, corners[3].pos))
                .any(|bar| {
                    strip.contains_rect(bar)
                        && (bar.center().x - x).abs() < 2.0
                        && bar.width() < 4.0
                        && bar.height() > 15.0
                })
        };
        assert!(app.output().shapes.iter().any(|clipped| is_leap(&clipped.shape)), "{x}");
    }
}

#[test]
fn booleans_and_enums_are_lanes_of_their_values() {
    let source = "machine M { enum Mood { Glad, Sad } var mood = Mood::Glad; var lit = false;
        state A { after 5 -> B { mood = Mood::Sad; lit = true; } } state B; }";
    let app = open(recorded(source, 10));
    for lane in ["Plot of mood", "Plot of lit"] {
        assert_eq!(app.get_by_label_contains(lane).rect().height(), 22.0);
    }
    for value in ["Glad", "Sad", "false", "true"] {
        assert!(painted(&app).iter().any(|text| text.ends_with(value)), "{value}");
    }
}

#[test]
fn the_user_chooses_the_plots() {
    let mut app = paused_at(100);
    let shown = |app: &App| {
        ["hunger", "sleep", "x"]
            .map(|it| app.query_by_label_contains(&format!("Plot of {it},")).is_some())
    };
    assert_eq!(shown(&app), [true, true, false]);
    click(&mut app, "Plots");
    for name in ["hunger", "x"] {
        app.get_by_role_and_label(egui::Role::CheckBox, name).click();
        app.run_steps(3);
    }
    assert_eq!(shown(&app), [false, true, true]);
}

#[test]
fn dropped_events_and_faults_are_marked_and_listed() {
    let source = "machine M { event knock; var n = 0;
        state A { after 700 -> B { n = 1 / n; } } state B; }";
    let recorder = Recorder::options().in_memory();
    let (track, host) = (&mut recorder.track(source), &mut |_: FnId, _: &[Value]| None);
    let mut machine = Interpreter::start(load(source).unwrap(), &[], host, track);
    for tick in 1..=5000 {
        recorder.tick();
        machine.tick(host, track);
        if tick == 333 {
            _ = machine.send(EventId(0), &[], host, track);
        }
    }
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::GoTo(0));
    let mut app = open(session);
    click(&mut app, "Tick 333: Dropped knock");
    assert_eq!(playback(&app).cursor(), 333);
    assert!(app.query_by_label("Dropped events: 1").is_some());
    assert!(app.query_by_label("Tick 700: Fault: division by zero").is_some());

    let strip = app.get_by_label("Faults: 1").rect();
    let beside = pos2(x_of(&app, strip, 700) + 3.0, strip.center().y);
    app.hover_at(beside);
    app.drag_at(beside);
    app.drop_at(beside);
    app.run_steps(3);
    assert_eq!(playback(&app).cursor(), 700);
}

#[test]
fn a_click_on_the_fault_of_another_agent_goes_to_that_agent() {
    let source = "machine M { var n = 0; state A { after 700 -> B { n = 1 / n; } } state B; }";
    let (recorder, host) = (Recorder::options().in_memory(), &mut |_: FnId, _: &[Value]| None);
    let [mut idle, mut busy] = [(); 2].map(|()| recorder.track(source));
    let _idler = Interpreter::start(load(source).unwrap(), &[], host, &mut idle);
    let mut machine = Interpreter::start(load(source).unwrap(), &[], host, &mut busy);
    for _ in 0..2000 {
        recorder.tick();
        machine.tick(host, &mut busy);
    }
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::GoTo(0));
    let mut app = open(session);
    crate::widgets::settle(&mut app);
    let strip = app.get_by_label("Faults: 0").rect();
    let mark = pos2(x_of(&app, strip, 700), strip.center().y);
    app.hover_at(mark);
    app.drag_at(mark);
    app.drop_at(mark);
    app.run_steps(3);
    assert_eq!(
        (app.state().session().unwrap().agent().id(), playback(&app).cursor()),
        (busy.id(), 700)
    );
}
