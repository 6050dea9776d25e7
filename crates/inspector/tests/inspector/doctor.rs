//! The doctor and replay, and the jobs that they run as.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use egui::Key;
use egui_kittest::kittest::Queryable;
use fsm_inspector::files::{Loading, Start};
use fsm_inspector::model::{Command, Comparison, DoctorReport, Job, Session, Task};
use fsm_record::AgentId;

use crate::widgets::{App, click, enter, open, painted, paused_at, playback, recorded, settle};
use crate::{setup, villager};

const LAMP: &str = "machine Lamp {
    state Off { after 30 -> On; }
    state On { after 10 -> Off; on tick if false -> Broken; }
    state Broken;
}";

fn finish<T>(job: &Job<T>) -> Result<T, String> {
    job.wait(Duration::MAX).unwrap()
}

fn file(folder: &Path, name: &str, text: &str) -> PathBuf {
    std::fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn on_tab(mut app: App, tab: &str) -> App {
    if app.query_by_label(tab).is_none() {
        click(&mut app, "Side panel");
    }
    click(&mut app, tab);
    settle(&mut app);
    app
}

#[track_caller]
fn assert_shows(app: &App, text: &str) {
    assert!(painted(app).iter().any(|it| it.contains(text)), "{text}: {:?}", painted(app));
}

#[test]
fn a_job_tells_its_progress_and_stops_when_it_is_dropped() {
    let (tell, told) = mpsc::channel();
    let job = Job::begin(move |progress| {
        tell.send(progress(0.25)).unwrap();
        while progress(0.25).is_continue() {
            std::thread::yield_now();
        }
        tell.send(progress(0.5)).map_err(|it| it.to_string())
    });
    assert!(told.recv().unwrap().is_continue());
    assert_eq!(job.share(), 0.25);
    let task = Task::Running(job);
    assert!(task.is_busy());
    drop(task);
    assert!(told.recv().unwrap().is_break());
}

#[test]
fn a_job_that_panics_has_failed() {
    let mut task = Task::<()>::Running(Job::begin(|_| panic!("on purpose")));
    task.wait(Duration::MAX);
    assert!(matches!(task, Task::Failed(_)));
}

#[test]
fn a_frozen_recording_stays_whole_while_its_original_grows() {
    let mut session = villager();
    session.apply(Command::GoTo(1000));
    let frozen = session.recording().frozen();
    session.apply(Command::GoTo(3000));
    let transitions = frozen.agent(AgentId(0)).unwrap().transitions(0..=3000);
    assert_eq!(transitions.map(|it| it.tick).collect::<Vec<_>>(), [992]);
    assert_eq!((frozen.last_tick(), frozen.gaps().len()), (1000, 0));
}

#[test]
fn the_tally_has_each_states_share_and_each_rows_firings() {
    let session = recorded(LAMP, 399);
    let tally = finish(&DoctorReport::begin(session.recording())).unwrap().tally(&session).unwrap();
    assert_eq!(tally.shares, [1.0, 0.75, 0.25, 0.0]);
    assert_eq!(tally.firings, [Some(10), Some(9), Some(0)]);
}

#[test]
fn a_healthy_run_is_told_calmly_with_its_usage_on_the_graph() {
    let mut app = on_tab(open(recorded(LAMP, 399)), "Doctor");
    for text in
        ["Nothing looks wrong", "up to tick 399", "1 state never entered", "1 transition never"]
    {
        assert_shows(&app, text);
    }
    assert!(app.query_by_label("Examine again").is_none());
    let figures = |app: &App| ["75%", "25%", "10×", "0×"].map(|it| painted(app).contains(&it));
    assert_eq!(figures(&app), [true; 4]);
    for switch in ["Show usage on the graph", "Side panel"] {
        click(&mut app, switch);
        assert_eq!(figures(&app), [false; 4], "{switch}");
        click(&mut app, switch);
    }
    // This fails if the window keeps asking for frames.
    app.run();
}

#[test]
fn a_run_that_has_grown_can_be_examined_again() {
    let mut app = on_tab(paused_at(100), "Doctor");
    click(&mut app, "Next transition");
    assert_shows(&app, "up to tick 100.");
    click(&mut app, "Examine again");
    settle(&mut app);
    assert_shows(&app, &format!("up to tick {}.", playback(&app).now()));
}

#[test]
fn a_click_on_a_finding_brings_its_ticks_into_view() {
    let mut setup = setup();
    setup.set("speed=20").unwrap();
    let mut session = Session::of_demo(&setup);
    session.apply(Command::GoTo(12_000));
    session.apply(Command::Zoom(100.0, None));
    let mut app = on_tab(open(session), "Doctor");
    click(&mut app, "Warning: dither, Agent 0, ticks 7570 to 11080");
    let window = playback(&app).window();
    assert_eq!(playback(&app).cursor(), 7570);
    assert!(window.start < 7570.0 && window.end() > 11_080.0 && window.span < 6000.0, "{window:?}");
}

#[test]
fn a_log_is_examined_but_has_nothing_to_replay() {
    let folder = tempfile::tempdir().unwrap();
    let lines =
        (0..100).map(|tick| format!("{tick},ann,Walk\n{tick},bob,{}\n", ["A", "B"][tick % 2]));
    let log = format!("tick,agent,state\n{}", lines.collect::<String>());
    let loading = Loading::begin(file(folder.path(), "game.csv", &log).into(), Start::default());
    let mut app = on_tab(open(loading.wait(Duration::MAX).unwrap().unwrap().session), "Doctor");
    app.get_by_label_contains("Warning: flicker, bob").click();
    app.run_steps(3);
    assert_eq!(app.state().session().unwrap().agent().name().as_deref(), Some("bob"));
    let app = on_tab(app, "Replay");
    assert_shows(&app, "has no inputs");
    assert!(app.query_by_label("Choose a chart…").is_none());
}

#[test]
fn a_comparison_reads_any_format_and_never_guesses_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    let session = recorded(LAMP, 100);
    let compare =
        |path| finish(&Comparison::begin(session.recording(), path)).map(|it| it.headline());
    let asking = LAMP
        .replace("if false", "if hit()")
        .replace("state Broken;", "state Broken; fn hit() -> bool;");
    assert_eq!(compare(file(folder.path(), "a.fsm", &asking)).unwrap(), "Cannot tell from tick 31");
    let scxml = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="Lamp">
        <state id="Off"/><state id="On"/></scxml>"#;
    assert_eq!(
        compare(file(folder.path(), "a.scxml", scxml)).unwrap(),
        "Acts otherwise at tick 30"
    );
    let missing = compare(folder.path().join("none.fsm")).unwrap_err();
    assert!(missing.starts_with("cannot read") && missing.contains("none.fsm"), "{missing}");
}

#[test]
fn replaying_again_follows_the_file_from_an_error_to_a_difference_to_none() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text: &str| file(folder.path(), "lamp.fsm", text);
    let mut app = on_tab(open(recorded(LAMP, 100)), "Replay");
    click(&mut app, "Choose a chart…");
    enter(&mut app, write(&LAMP.replace("-> On", "-> Om")).to_str().unwrap());
    assert_shows(&app, "lamp.fsm:2:29");

    write(&LAMP.replace("after 10", "after 12"));
    click(&mut app, "Replay again");
    settle(&mut app);
    for text in ["Acts otherwise at tick 40", "Recorded", "Edited", "due in 2 ticks"] {
        assert_shows(&app, text);
    }
    click(&mut app, "Go to tick 40 of Agent 0");
    assert_eq!(playback(&app).cursor(), 40);

    write(LAMP);
    click(&mut app, "Replay again");
    settle(&mut app);
    assert_shows(&app, "Acts the same");
}

#[test]
fn keys_do_not_reach_the_run_behind_the_chart_dialog() {
    let mut app = on_tab(paused_at(100), "Replay");
    click(&mut app, "Choose a chart…");
    for key in [Key::Tab, Key::Home, Key::Escape] {
        app.key_press(key);
        app.run_steps(3);
    }
    assert_eq!(playback(&app).cursor(), 100);
    assert!(app.query_by_label("Replay with a chart").is_none());
}

#[test]
fn every_state_and_row_of_the_villager_has_a_figure_that_hides_no_text() {
    let app = on_tab(paused_at(12_000), "Doctor");
    let graph = app.get_by_label_contains("State graph").rect();
    let texts = app.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some((text.galley.text(), text.visual_bounding_rect())),
        _ => None,
    });
    let texts: Vec<_> = texts.filter(|(_, rect)| graph.contains_rect(*rect)).collect();
    let figures: Vec<_> = texts.iter().filter(|(text, _)| text.ends_with(['%', '×'])).collect();
    let chart = app.state().session().unwrap().chart();
    assert_eq!(figures.len(), chart.states.len() - 1 + chart.rows.len());
    for (figure, place) in figures {
        let met = texts.iter().filter(|(_, rect)| rect.shrink(1.0).intersects(*place));
        assert_eq!(met.count(), 1, "{figure}");
    }
}
