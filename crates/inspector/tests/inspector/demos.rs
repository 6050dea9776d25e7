//! Picking a demo, and editing its chart while it runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Rect, Shape};
use egui_kittest::kittest::Queryable;
use fsm_demos::villager::Villager;
use fsm_demos::{DEMOS, Setup, WhatIf};
use fsm_inspector::model::{Command, Session};
use tempfile::TempDir;

use crate::widgets::{App, click, enter, painted, paused_at, playback};

const VILLAGER: &str = Villager::TABLE.source;

#[test]
fn each_demo_is_picked_from_the_menu() {
    let mut app = paused_at(10);
    for demo in DEMOS.iter().rev() {
        click(&mut app, "Demos");
        click(&mut app, demo.name);
        assert_eq!(
            app.state().session().unwrap().recording().title(),
            format!("{}, seed 1", demo.name)
        );
    }
}

#[test]
fn the_intruder_is_in_the_world_and_not_among_the_plots() {
    let mut session = Session::of_demo(&Setup::new(&DEMOS[1]));
    session.apply(Command::GoTo(250));
    let app = crate::widgets::open(session);
    let texts = painted(&app);
    assert!(texts.contains(&"intruder") && !texts.contains(&"intruder.x"), "{texts:?}");
}

#[test]
fn the_position_is_written_clear_of_the_caption() {
    for size in [[1280.0, 720.0], [1920.0, 1080.0]] {
        let mut app = crate::widgets::open(Session::of_demo(&Setup::new(&DEMOS[1])));
        app.set_size(size.into());
        click(&mut app, "Pause");
        for _ in 0..12 {
            click(&mut app, "Next transition");
            let shapes = || app.output().shapes.iter().map(|clipped| &clipped.shape);
            let position = shapes().find_map(|shape| match shape {
                Shape::Text(it)
                    if it.galley.text().contains("x ") && it.galley.text().contains(", y ") =>
                {
                    Some(shape.visual_bounding_rect())
                }
                _ => None,
            });
            let position = position.unwrap();
            let texts = shapes().filter(|shape| matches!(shape, Shape::Text(_)));
            assert_eq!(
                texts.filter(|it| it.visual_bounding_rect().intersects(position)).count(),
                1
            );
        }
    }
}

fn follow(app: &mut App, source: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.fsm");
    std::fs::write(&path, source).unwrap();
    click(app, "Demos");
    click(app, "Your copy of a chart…");
    enter(app, &path.to_string_lossy());
    (folder, path)
}

/// A villager on a file, paused in `Hang`.
fn following() -> (App, TempDir, PathBuf) {
    let mut app = paused_at(0);
    let (folder, path) = follow(&mut app, VILLAGER);
    click(&mut app, "Pause");
    (app, folder, path)
}

fn save(app: &mut App, path: &Path, source: &str, expected: &str) {
    std::fs::write(path, source).unwrap();
    wait_for(app, expected);
}

fn wait_for(app: &mut App, expected: &str) {
    let start = Instant::now();
    while app.query_by_label_contains(expected).is_none() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never said: {expected}");
        std::thread::sleep(Duration::from_millis(20));
        app.step();
    }
}

#[test]
fn each_side_of_a_save_has_its_own_chart() {
    let (mut app, _folder, path) = following();
    let before = playback(&app).now();
    save(&mut app, &path, &VILLAGER.replace("Hang", "Stroll"), "Reloaded mine.fsm");
    click(&mut app, "Step forward");
    let session = app.state().session().unwrap();
    let value = |tick| session.agent().at(tick).unwrap().value("sleep").unwrap().to_f64();
    assert_eq!(value(before + 1), value(before) - 1.0);
    assert_eq!(session.history().reloads(), [before + 1]);
    assert_eq!(session.history().foreign_lane(fsm_chart::StateId::ROOT).len(), 1);
    assert_eq!(session.moment().unwrap().state_path(), "Stroll");
    app.get_by_label("New chart: 1");
    app.get_by_label_contains("1 agent of `Villager` fell back");
    click(&mut app, "Step back");
    assert!(app.state().session().unwrap().chart().state_at("Hang").is_some());
}

#[test]
fn a_chart_that_cannot_run_is_refused_with_its_place_until_it_is_mended() {
    let (mut app, _folder, path) = following();
    save(&mut app, &path, &VILLAGER.replace("-> Hungry", "-> Hungyr"), "mine.fsm:20:43");
    save(&mut app, &path, &VILLAGER.replace("wander", "dance"), "`dance`");
    app.get_by_label_contains("the old chart runs on");
    click(&mut app, "Step forward");
    assert_eq!(app.state().session().unwrap().recording().charts().count(), 1);
    save(&mut app, &path, &VILLAGER.replace("= 20;", "= 30;"), "Reloaded mine.fsm");
}

#[test]
fn a_restart_repeats_the_saves_or_starts_on_the_latest() {
    let (mut app, _folder, path) = following();
    let edited = VILLAGER.replace("= 20;", "= 30;");
    save(&mut app, &path, &edited, "Reloaded mine.fsm");
    let first =
        |app: &App| app.state().session().unwrap().agent().at(0).unwrap().chart().source.clone();
    click(&mut app, "Restart…");
    click(&mut app, "Restart");
    assert_eq!(first(&app), VILLAGER);
    assert_eq!(app.state().session().unwrap().setup().unwrap().edits.reloads(), 1);
    click(&mut app, "Restart…");
    click(&mut app, "Start on the latest chart");
    click(&mut app, "Restart");
    assert_eq!(first(&app), edited);
    app.get_by_label_contains("Following mine.fsm");
}

#[test]
fn a_chart_of_no_demo_is_told_which_there_are() {
    let mut app = paused_at(0);
    follow(&mut app, "machine Dog { state Sit; }");
    app.get_by_label_contains("one of: Villager, Guard, Miner, Wife, Platformer");
}

#[test]
fn going_back_to_an_earlier_chart_is_marked_too_and_a_branch_shares_a_save() {
    let mut session = crate::villager();
    let edited = VILLAGER.replace("sleep -= 1", "sleep -= 2");
    for (tick, source) in [(100, &*edited), (200, VILLAGER)] {
        session.apply(Command::GoTo(tick));
        session.reload(source).unwrap().unwrap();
    }
    session.apply(Command::GoTo(300));
    assert_eq!(session.history().reloads(), [101, 201]);

    session.branch(WhatIf::after(150));
    session.apply(Command::GoTo(400));
    session.reload(&edited).unwrap().unwrap();
    session.apply(Command::GoTo(2000));
    let (original, _) = session.original().unwrap();
    assert_eq!(session.history().reloads(), [101, 201, 401]);
    assert_eq!(session.history().transitions(), original.history().transitions());
}

fn with_editor_in(folder: &Path) -> App {
    let mut session = crate::villager();
    session.apply(Command::GoTo(10));
    egui_kittest::Harness::builder().with_size([1280.0, 720.0]).build_eframe(|context| {
        let inspector =
            fsm_inspector::Inspector::new(&context.egui_ctx, DEMOS).with_session(session);
        inspector.with_editor_in(folder.to_owned())
    })
}

#[test]
fn a_missing_editor_is_answered_with_how_to_install_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = with_editor_in(folder.path());
    click(&mut app, "Edit the chart…");
    assert!(app.query_by_label_contains("cargo install").is_some());
}

#[test]
#[cfg(unix)]
fn a_demo_follows_what_the_editor_saves() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/usr/bin/true", folder.path().join("fsm-editor")).unwrap();
    let mut app = with_editor_in(folder.path());
    let path = folder.path().join("my villager.fsm");
    click(&mut app, "Edit the chart…");
    enter(&mut app, &path.to_string_lossy());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), VILLAGER);
    save(&mut app, &path, &format!("// Mine.\n{VILLAGER}"), "Reloaded my villager.fsm");

    click(&mut app, "Dismiss");
    click(&mut app, "Edit the chart…");
    assert!(app.query_by_label_contains("my villager.fsm in the editor").is_some());
}

#[test]
#[cfg(unix)]
fn editing_the_chart_takes_up_an_earlier_copy_and_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/usr/bin/true", folder.path().join("fsm-editor")).unwrap();
    let mut app = with_editor_in(folder.path());
    let mine = VILLAGER.replace("Hungry", "Peckish");
    click(&mut app, "Edit the chart…");
    for (name, text, said) in
        [("notes.txt", "Not a chart.", "notes.txt"), ("mine.fsm", &mine, "Reloaded mine.fsm")]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        enter(&mut app, &path.to_string_lossy());
        wait_for(&mut app, said);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_state_that_is_gone_keeps_its_band_in_the_plots() {
    let bands = |app: &App| {
        let plot = app.get_by_label_contains("Plot of hunger").rect().expand(1.0);
        let shapes = app.output().shapes.iter().map(|clipped| &clipped.shape);
        let shapes = shapes.flat_map(|shape| match shape {
            Shape::Vec(shapes) => &shapes[..],
            shape => std::slice::from_ref(shape),
        });
        let is_band = |rect: Rect| plot.intersect(rect).height() > 0.9 * plot.height();
        let fills =
            shapes.filter(|it| is_band(it.visual_bounding_rect())).filter_map(|it| match it {
                Shape::Rect(rect) => Some(rect.fill),
                Shape::Path(path) => Some(path.fill),
                _ => None,
            });
        fills.collect::<HashSet<_>>().len()
    };
    let (mut app, _folder, path) = following();
    (0..5).for_each(|_| click(&mut app, "Next transition"));
    let before = bands(&app);
    save(&mut app, &path, &VILLAGER.replace("Hungry", "Peckish"), "Reloaded");
    click(&mut app, "Next transition");
    assert!(app.state().session().unwrap().chart().state_at("Hungry").is_none());
    assert!(before > 3 && bands(&app) == before, "{before}, then {}", bands(&app));
}
