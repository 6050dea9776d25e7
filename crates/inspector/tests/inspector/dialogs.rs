//! Opening, saving and restarting.

use std::ops::ControlFlow;

use egui::{Color32, Key, Modifiers, Rgba, Theme};
use egui_kittest::kittest::Queryable;
use fsm_inspector::model::Command;

use crate::villager;
use crate::widgets::{click, enter, open, painted, paused_at, playback, recorded, settle};

#[test]
fn a_run_is_saved_replaced_by_another_seed_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = paused_at(1500);
    click(&mut app, "Save…");
    enter(&mut app, &folder.path().join("day one").to_string_lossy());
    click(&mut app, "Restart…");
    enter(&mut app, "77");
    assert_eq!(app.state().session().unwrap().recording().title(), "villager, seed 77");

    click(&mut app, "Open…");
    enter(&mut app, &folder.path().join("day two.fsmrec").to_string_lossy());
    assert!(app.query_by_label_contains("cannot open").is_some());
    enter(&mut app, &folder.path().join("day one.fsmrec").to_string_lossy());
    assert_eq!(
        (app.state().session().unwrap().recording().title(), playback(&app).now()),
        ("villager, seed 1", 1500)
    );
}

#[test]
fn enter_does_not_replace_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.fsmrec");
    std::fs::write(&path, "precious").unwrap();
    let mut app = paused_at(10);
    click(&mut app, "Save…");
    (0..2).for_each(|_| enter(&mut app, &path.to_string_lossy()));
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    click(&mut app, "Replace");
    settle(&mut app);
    assert!(std::fs::read(&path).unwrap().starts_with(b"FSMREC"));
}

#[test]
fn a_save_that_fails_says_why_and_can_be_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = paused_at(10);
    click(&mut app, "Save…");
    enter(&mut app, &folder.path().join("no folder/run").to_string_lossy());
    assert!(app.query_by_label_contains("cannot save").is_some());
    enter(&mut app, &folder.path().join("run").to_string_lossy());
    assert!(app.query_by_label_contains("Saved ").is_some());
}

#[test]
fn a_cancelled_save_leaves_the_file_that_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.fsmrec");
    std::fs::write(&path, "precious").unwrap();
    let mut session = villager();
    session.apply(Command::GoTo(3000));
    let halfway =
        &mut |it| if it < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    assert!(session.recording().save_with_progress(&path, halfway).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn from_a_file_the_demo_is_run_at_its_own_speed() {
    let mut app = open(recorded("machine M { state S; }", 5));
    assert_ne!(playback(&app).speed(), villager().playback().speed());
    click(&mut app, "Run the demo…");
    click(&mut app, "Run");
    assert_eq!(playback(&app).speed(), villager().playback().speed());

    app.key_press(Key::ArrowUp);
    click(&mut app, "Restart…");
    click(&mut app, "Restart");
    assert_eq!(playback(&app).speed(), 10.0);
}

#[test]
fn a_dialog_puts_a_tooltip_away() {
    let mut app = paused_at(10);
    app.ctx.all_styles_mut(|style| style.interaction.tooltip_delay = 0.0);
    app.get_by_label("Step back").hover();
    app.run_steps(8);
    let is_it = |text: &&str| text.starts_with("Step back (");
    assert!(painted(&app).iter().any(is_it));
    app.key_press_modifiers(Modifiers::COMMAND, Key::O);
    app.run_steps(4);
    assert!(!painted(&app).iter().any(is_it));
}

#[test]
fn errors_and_warnings_have_the_contrast_that_wcag_asks_for() {
    let luminance = |colour: Color32| {
        let linear = Rgba::from(colour);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    let app = paused_at(0);
    for theme in [Theme::Dark, Theme::Light] {
        let visuals = &app.ctx.style_of(theme).visuals;
        for colour in [visuals.error_fg_color, visuals.warn_fg_color] {
            let ratio = luminance(colour) / luminance(visuals.window_fill);
            assert!(ratio.max(ratio.recip()) > 4.5, "{colour:?} in {theme:?}");
        }
    }
}
