//! The real widgets, driven with no display.

use egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_inspector::Inspector;
use fsm_inspector::model::{Command, Playback, Session};
use fsm_record::Recorder;

use crate::villager;

pub type App = Harness<'static, Inspector>;

pub fn open(session: Session) -> App {
    let mut app = Harness::builder().with_size(vec2(1280.0, 720.0)).build_eframe(|context| {
        Inspector::new(&context.egui_ctx, fsm_demos::DEMOS).with_session(session)
    });
    app.run_steps(2);
    app
}

pub fn paused_at(tick: u64) -> App {
    let mut session = villager();
    session.apply(Command::GoTo(tick));
    open(session)
}

pub fn playback(app: &App) -> &Playback {
    app.state().session().unwrap().playback()
}

pub fn click(app: &mut App, label: &str) {
    app.get_by_label(label).click();
    app.run_steps(3);
}

/// Replaces the text of the field that has the focus, and presses Enter.
pub fn enter(app: &mut App, text: &str) {
    app.key_press_modifiers(Modifiers::COMMAND, Key::A);
    app.event(egui::Event::Text(text.to_owned()));
    app.run_steps(2);
    app.key_press(Key::Enter);
    settle(app);
}

/// Runs frames until no file is being opened or saved, and no chart laid out.
pub fn settle(app: &mut App) {
    app.run_steps(3);
    while !fsm_ui::Program::is_ready(app.state()) {
        app.step();
    }
    app.run_steps(2);
}

#[test]
fn the_buttons_move_the_cursor() {
    let mut app = open(villager());
    click(&mut app, "Pause");
    let presses = [
        ("Next transition", 992),
        ("Step forward", 993),
        ("Previous transition", 992),
        ("Step back", 991),
    ];
    for (button, tick) in presses {
        click(&mut app, button);
        assert_eq!(playback(&app).cursor(), tick, "{button}");
    }
    click(&mut app, "Follow");
    assert!(playback(&app).is_following() && playback(&app).cursor() > 993);
}

#[test]
fn a_large_chart_is_shown_once_another_thread_has_laid_it_out() {
    let states = (0..200).map(|at| format!("state S{at} {{ after 1 -> S{}; }}", (at + 1) % 200));
    let source = format!("machine M {{ {} }}", String::from_iter(states));
    let mut app = open(recorded(&source, 5));
    settle(&mut app);
    assert!(app.query_by_label_contains("State graph, in S").is_some());
}

#[test]
fn so_do_the_keys() {
    let mut app = paused_at(1000);
    let presses = [
        (Modifiers::NONE, Key::ArrowLeft, 999),
        (Modifiers::SHIFT, Key::ArrowLeft, 992),
        (Modifiers::NONE, Key::Home, 0),
    ];
    for (modifiers, key, tick) in presses {
        app.key_press_modifiers(modifiers, key);
        app.run();
        assert_eq!(playback(&app).cursor(), tick, "{key:?}");
    }
    app.key_press(Key::Space);
    app.run_steps(2);
    assert!(playback(&app).is_playing());
}

#[test]
fn a_click_on_a_transition_moves_every_view() {
    let mut app = paused_at(3000);
    click(&mut app, "Tick 992: Hang to Sleep");
    for view in [
        "State graph, in Sleep",
        "World, Sleep at",
        "Plot of hunger, now 1009",
        "Plot of sleep, now 9",
    ] {
        assert!(app.query_by_label_contains(view).is_some(), "{view}");
    }
}

#[test]
fn dragging_in_a_lane_a_plot_or_the_overview_scrubs() {
    for (label, span) in
        [("Lane State", None), ("Plot of sleep", None), ("Whole run", Some(6000.0))]
    {
        let mut app = paused_at(6000);
        let rect = app.get_by_label_contains(label).rect();
        app.drag_at(rect.lerp_inside(vec2(0.8, 0.5)));
        app.hover_at(rect.center());
        app.drop_at(rect.center());
        app.run_steps(2);
        let middle = span.unwrap_or(playback(&app).window().span) / 2.0;
        assert!((playback(&app).cursor() as f64 - middle).abs() < 10.0, "{label}");
        assert_eq!(playback(&app).now(), 6000);
    }
}

#[test]
fn a_tick_can_be_typed_and_a_speed_chosen() {
    let mut app = paused_at(0);
    app.get_by_role(egui::Role::SpinButton).focus();
    app.run_steps(2);
    enter(&mut app, "4321");
    assert_eq!(playback(&app).cursor(), 4321);
    app.get_by_role(egui::Role::ComboBox).click();
    app.run_steps(3);
    click(&mut app, "25×   1500 ticks a second");
    assert_eq!(playback(&app).speed(), 25.0);
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    assert_eq!(paused_at(1000).run(), 1);
}

#[test]
fn the_way_to_a_far_tick_shows_progress_and_can_be_cancelled() {
    for cancel in [|app: &mut App| click(app, "Cancel"), |app: &mut App| app.key_press(Key::Escape)]
    {
        let mut app = paused_at(19_000_000);
        assert!(app.query_by_label("Running to tick 19000000").is_some());
        cancel(&mut app);
        app.run();
        assert!(playback(&app).now() < 2_000_000 && app.query_by_label("Cancel").is_none());
    }
}

/// The text of every shape of the last frame that nothing has cut short.
pub fn painted(app: &App) -> Vec<&str> {
    let texts = app.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) if !text.galley.elided => Some(text.galley.text()),
        _ => None,
    });
    texts.collect()
}

pub fn recorded(source: &str, ticks: u32) -> Session {
    let recorder = Recorder::options().in_memory();
    let (track, mut host) = (&mut recorder.track(source), |_: FnId, _: &[Value]| None);
    let mut machine = Interpreter::start(load(source).unwrap(), &[], &mut host, track);
    for _ in 0..ticks {
        recorder.tick();
        machine.tick(&mut host, track);
    }
    let mut session = Session::of_recording(recorder.recording()).unwrap();
    session.apply(Command::Follow);
    session
}

#[test]
fn each_region_has_a_lane_and_every_active_leaf_is_lit() {
    let app = open(recorded(
        "machine Runner { parallel Moving {
            state Legs { state Left { after 3 -> Right; } state Right { after 3 -> Left; } }
            state Lungs { state In { after 5 -> Out; } state Out { after 5 -> In; } }
        } }",
        4,
    ));
    for label in ["Lane Legs", "Lane Lungs", "State graph, in Moving.Legs.Right, Moving.Lungs.In"] {
        assert!(app.query_by_label(label).is_some(), "{label}");
    }
    assert!(app.query_by_label_contains("World").is_none());
}

#[test]
fn values_at_the_edges_of_their_range_can_be_drawn() {
    let source = "machine M { var big: f32 = 1e30; var nan: f32 = 0.0 / 0.0; state S { update { big *= -100.0; nan += 1.0; } } }";
    for (ticks, big) in [(0, "1e30"), (9, "-inf")] {
        assert!(
            open(recorded(source, ticks))
                .query_by_label(&format!("Plot of big, now {big}"))
                .is_some()
        );
    }
}
