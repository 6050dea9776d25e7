//! Following a running game, over a real socket on loopback.

use std::time::{Duration, Instant};

use eframe::App as _;
use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fsm_demos::{Run, Setup};
use fsm_inspector::{Game, Inspector, Source};
use fsm_record::Recording;

use crate::setup;
use crate::widgets::{App, click, enter, paused_at, playback};

fn game(address: &str, agents: usize) -> (Run, String) {
    let setup = Setup { agents, ..setup() };
    let run = setup.start_with(setup.recorder_options().flight(1 << 20));
    let address = run.recorder().listen(address).unwrap().to_string();
    (run, address)
}

fn connect(address: &str) -> App {
    Harness::builder().with_size(vec2(1280.0, 720.0)).build_eframe(|context| {
        let mut inspector = Inspector::new(&context.egui_ctx, fsm_demos::DEMOS);
        let game = Game { address: address.to_owned(), ..Game::default() };
        inspector.open(&context.egui_ctx, Source::Game(game));
        inspector
    })
}

/// Waits for a run to be shown, of which `until` holds.
fn wait(app: &mut App, until: impl Fn(&App) -> bool) {
    wait_until(app, |app| app.state().session().is_some() && until(app));
}

fn wait_until(app: &mut App, until: impl Fn(&App) -> bool) {
    let start = Instant::now();
    while !until(app) {
        assert!(
            start.elapsed().as_secs() < 120,
            "{:?}",
            app.state().session().map(|it| it.playback())
        );
        std::thread::sleep(Duration::from_millis(10));
        app.step();
    }
}

fn shows(app: &App, words: &str) -> bool {
    app.query_all_by_label_contains(words).next().is_some()
}

#[test]
fn it_follows_a_game_and_looks_back_while_that_runs_on() {
    let (mut run, address) = game("127.0.0.1:0", 1);
    let mut app = connect(&address);
    run.advance_to(500);
    wait(&mut app, |app| playback(app).is_fed() && playback(app).cursor() == 500);
    app.key_press(Key::ArrowLeft);
    app.run_steps(2);
    run.advance_to(1200);
    wait(&mut app, |app| playback(app).now() == 1200);
    assert_eq!(playback(&app).cursor(), 499);
    assert_eq!(app.state().session().unwrap().history().transitions().len(), 1);
    click(&mut app, "Follow");
    run.advance_to(1300);
    wait(&mut app, |app| playback(app).cursor() == 1300);
}

#[test]
fn a_hidden_window_keeps_reading_its_game() {
    let (mut run, address) = game("127.0.0.1:0", 1);
    let mut app = connect(&address);
    wait(&mut app, |app| playback(app).is_fed());
    run.advance_to(900);
    let ctx = app.ctx.clone();
    let mut frame = eframe::Frame::_new_kittest();
    let start = Instant::now();
    while playback(&app).now() < 900 {
        assert!(start.elapsed().as_secs() < 120, "{:?}", playback(&app));
        std::thread::sleep(Duration::from_millis(10));
        _ = ctx.run_logic(&Default::default(), |ctx| app.state_mut().logic(ctx, &mut frame));
    }
    assert_eq!(app.state().session().unwrap().recording().ticks(), 0..=900);
}

#[test]
fn a_restarted_game_takes_over_only_with_consent_and_the_run_before_can_be_saved() {
    let (mut run, address) = game("127.0.0.1:0", 1);
    let mut app = connect(&address);
    run.advance_to(500);
    wait(&mut app, |app| playback(app).is_fed() && playback(app).cursor() == 500);
    click(&mut app, "Step back");
    drop(run);
    wait_until(&mut app, |app| shows(app, "the game has gone"));

    let (mut run, _) = game(&address, 3);
    run.advance_to(40);
    wait_until(&mut app, |app| shows(app, "Follow the new run"));
    assert_eq!(playback(&app).cursor(), 499);
    click(&mut app, "Follow the new run");
    wait(&mut app, |app| playback(app).cursor() == 40);
    assert_eq!(app.state().session().unwrap().crowd().members().len(), 3);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crash.fsmrec");
    click(&mut app, "Save the run before this…");
    enter(&mut app, &path.display().to_string());
    assert_eq!(Recording::open(path).unwrap().ticks(), 0..=500);
}

#[test]
fn a_run_that_came_and_went_while_looking_back_can_be_saved() {
    let (mut run, address) = game("127.0.0.1:0", 1);
    let mut app = connect(&address);
    run.advance_to(500);
    wait(&mut app, |app| playback(app).is_fed() && playback(app).cursor() == 500);
    click(&mut app, "Step back");
    for (agents, sign) in [(2, "Follow the new run"), (3, "Save another run")] {
        drop(run);
        wait_until(&mut app, |app| shows(app, "the game has gone"));
        run = game(&address, agents).0;
        wait(&mut app, |app| shows(app, sign) && shows(app, "Follow the new run"));
    }
    click(&mut app, "Follow the new run");
    click(&mut app, "Save another run");
    assert!(shows(&app, "Run 1, ticks 0 to 500…"));
    click(&mut app, "Run 2, ticks 0 to 0…");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("middle.fsmrec");
    enter(&mut app, &path.display().to_string());
    assert_eq!(Recording::open(path).unwrap().agents().len(), 2);
}

#[test]
fn the_window_connects_and_can_give_up_waiting() {
    let (_run, address) = game("127.0.0.1:0", 3);
    let mut app = paused_at(70);
    // The buttons move when the link's answer comes, so each click waits for that.
    click(&mut app, "Connect…");
    enter(&mut app, "no address");
    wait_until(&mut app, |app| shows(app, "is no HOST:PORT"));
    click(&mut app, "Stop waiting");
    assert_eq!(playback(&app).cursor(), 70);

    click(&mut app, "Connect…");
    enter(&mut app, "no address");
    wait_until(&mut app, |app| shows(app, "is no HOST:PORT"));
    click(&mut app, "Change the address or token…");
    enter(&mut app, &address);
    wait(&mut app, |app| app.state().session().unwrap().crowd().members().len() == 3);
}

#[test]
fn before_any_game_it_says_what_it_is_waiting_for() {
    let mut app = connect("no address");
    wait_until(&mut app, |app| shows(app, "is no HOST:PORT"));
    assert!(shows(&app, "Waiting for a game"));
}

#[test]
fn a_search_outlives_a_restart_and_stops_the_new_run() {
    let (run, address) = game("127.0.0.1:0", 2);
    let mut app = connect(&address);
    wait(&mut app, |app| playback(app).is_fed());
    app.run_steps(3);
    click(&mut app, "Search");
    click(&mut app, "Condition");
    app.event(egui::Event::Text("sleep < 900".to_owned()));
    app.run_steps(3);
    click(&mut app, "Pause playback on the next match");
    drop(run);
    let (mut run, _) = game(&address, 2);
    run.advance_to(400);
    wait(&mut app, |app| !playback(app).is_playing());
    assert_eq!(playback(&app).cursor(), 101);
}
