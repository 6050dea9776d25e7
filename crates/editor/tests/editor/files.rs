//! The editor never costs work.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::App as _;
use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use fsm_editor::Start;
use fsm_editor::model::{SaveError, Storage};
use tempfile::TempDir;

use crate::VILLAGER;
use crate::driver::App;

fn saved_as(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my chart.fsm");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn open(path: &Path) -> App {
    App::start(Start::at(path).unwrap(), Some(&path.with_file_name("drafts")))
}

fn delete_sleep(app: &mut App) {
    app.click(app.title("Sleep"));
    app.key(Key::Delete);
    app.pause();
}

/// Clicks the window's close button, and says whether the editor let it close.
fn close(app: &mut App) -> bool {
    let window = app.0.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    window.events.push(ViewportEvent::Close);
    app.0.step();
    let commands = app.0.output().viewport_output[&ViewportId::ROOT].commands.clone();
    app.settle();
    !commands.contains(&ViewportCommand::CancelClose)
}

#[test]
fn open_and_save_gives_the_same_bytes() {
    let messy = format!("\u{feff}  // é \r\n\n\n{}\t", VILLAGER.replacen('\n', "  \r\n", 9));
    let utf16 = |unit: fn(u16) -> [u8; 2]| messy.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let old_mac = VILLAGER.replace('\n', "\r");
    let broken = "machine { state".to_owned();
    let texts = [messy.clone(), old_mac, broken, String::new()].map(String::into_bytes);
    for bytes in texts.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let (_folder, path) = saved_as(&bytes);
        let mut app = open(&path);
        fs::remove_file(&path).unwrap();
        app.press("Chart text");
        app.command(Key::S);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_chart_with_errors_is_saved_with_what_is_still_being_typed() {
    let (_folder, path) = saved_as(VILLAGER.replace("-> Sleep", "-> Slep"));
    let mut app = open(&path);
    app.fill("Machine", "Peasant");
    app.command(Key::S);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("machine Peasant") && saved.contains("-> Slep") && close(&mut app));
}

#[test]
fn a_failed_save_leaves_the_file_says_why_and_offers_another_place() {
    let (folder, path) = saved_as(VILLAGER);
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut app = open(&path);
    delete_sleep(&mut app);
    app.command(Key::S);
    assert!(app.shows("my chart.fsm: the file is read-only"));
    assert_eq!(fs::read_to_string(&path).unwrap(), VILLAGER);
    app.enter(&folder.path().join("copy").display().to_string());
    assert_eq!(fs::read_to_string(folder.path().join("copy.fsm")).unwrap(), app.text());
}

#[test]
fn leaving_with_changes_asks() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut app = open(&path);
    delete_sleep(&mut app);
    let changed = app.text().to_owned();
    assert!(!close(&mut app) && app.shows("Save the changes?"));
    app.press("Cancel");
    app.command(Key::N);
    assert_eq!(app.text(), changed);
    app.press("Save");
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), app.text()),
        (changed, "machine Agent {\n    state Idle;\n}\n")
    );
}

#[test]
fn after_a_crash_the_draft_is_offered_and_not_before() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut crashing = open(&path);
    delete_sleep(&mut crashing);
    let changed = crashing.text().to_owned();
    assert!(!open(&path).shows("Restore"));
    drop(crashing);

    open(&path).press("Later");
    let mut app = open(&path);
    app.press("Restore");
    assert_eq!((app.text(), &*fs::read_to_string(&path).unwrap()), (&*changed, VILLAGER));
    drop(app);

    let mut app = open(&path);
    app.press("Restore");
    app.command(Key::Q);
    app.press("Discard");
    drop(app);
    assert_eq!(fs::read_dir(path.with_file_name("drafts")).unwrap().count(), 0);
}

#[test]
fn a_file_changed_on_disk_is_reloaded_or_asked_about() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut app = open(&path);
    let theirs = |name| VILLAGER.replace("Hungry", name);
    fs::write(&path, theirs("Famished")).unwrap();
    app.settle();
    assert!(app.shows("State Famished"));

    delete_sleep(&mut app);
    let mine = app.text().to_owned();
    fs::write(&path, theirs("Peckish")).unwrap();
    app.settle();
    assert_eq!(app.text(), mine);
    app.press("Reload");
    assert_eq!(app.text(), theirs("Peckish"));
    app.command(Key::Z);
    assert_eq!(app.text(), mine);

    fs::write(&path, theirs("Ravenously")).unwrap();
    app.settle();
    app.press("Keep mine");
    app.command(Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), mine);
}

#[test]
fn a_save_never_writes_over_a_change_that_was_not_seen() {
    let (_folder, path) = saved_as("machine A {}");
    let mut storage = Storage::open(&path).unwrap().storage;
    fs::write(&path, "machine B {}").unwrap();
    assert!(matches!(storage.save(&path, "machine C {}"), Err(SaveError::Changed(_))));
    assert_eq!(fs::read_to_string(&path).unwrap(), "machine B {}");
}

#[test]
fn an_import_lists_what_it_lost_and_is_not_saved_over_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("door.scxml");
    fs::write(
        &path,
        r#"<scxml><state id="Shut"><transition event="push" target="Nowhere"/></state></scxml>"#,
    )
    .unwrap();
    let mut app = open(&path);
    assert!(app.shows("Not everything could be imported"));
    assert!(app.shows(r#"<transition event="push" target="Nowhere"/>"#));
    app.press("Close");
    app.command(Key::S);
    assert!(app.shows("Save the chart") && app.shows("door.fsm"));

    let mut storage = Storage::open(&path).unwrap().storage;
    let same = folder.path().join("./door.scxml");
    let refusal = storage.save(&same, "machine M {}").unwrap_err().to_string();
    assert!(refusal.ends_with("door.scxml: the chart was imported from it"), "{refusal}");
    assert_eq!(storage.inputs(), [path]);
}

#[test]
fn a_save_has_what_was_typed_in_the_same_frame() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut app = open(&path);
    app.click(app.rect("Chart text").left_top() + egui::vec2(300.0, 41.0));
    app.command(Key::A);
    let modifiers = egui::Modifiers::COMMAND;
    let save = egui::Event::Key {
        key: Key::S,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    app.0.input_mut().events.extend([egui::Event::Text("machine Last {}".to_owned()), save]);
    app.settle();
    assert_eq!(fs::read_to_string(&path).unwrap(), "machine Last {}");
}

#[test]
fn a_path_with_no_file_starts_a_new_chart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("night_watch.fsm");
    open(&path).command(Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), "machine NightWatch {\n    state Idle;\n}\n");
    assert!(Start::at(&folder.path().join("no/such.fsm")).unwrap_err().contains("such.fsm"));
}

#[test]
fn a_double_click_starts_a_chart_in_a_blank_file_and_leaves_other_text_alone() {
    for blank in ["", " \n"] {
        let (_folder, path) = saved_as(blank);
        let mut app = open(&path);
        assert!(!app.shows("stale"));
        app.double_click(app.canvas(0.5, 0.5));
        app.enter("Idle");
        assert!(app.text().starts_with("machine MyChart {\n    state Idle;\n}"), "{}", app.text());
    }
    let mut app = App::on("machine");
    app.double_click(app.canvas(0.5, 0.5));
    assert!(app.text() == "machine" && app.shows("Correct the text, or undo"));
}

#[test]
fn a_draft_of_a_file_that_has_changed_since_is_asked_about() {
    let (_folder, path) = saved_as(VILLAGER);
    delete_sleep(&mut open(&path));
    fs::write(&path, VILLAGER.replace("2000", "7777")).unwrap();
    let mut app = open(&path);
    app.key(Key::Enter);
    assert!(app.shows("The file has changed on disk") && !app.shows("State Sleep"));
}

#[test]
fn text_that_does_not_parse_counts_as_unsaved() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut app = open(&path);
    app.fill("Enter", "wander(;");
    assert!(!close(&mut app) && app.shows("cannot be saved"));
}

/// Runs what eframe runs for a minimised window, and gives what the editor asks of the window.
fn while_minimised(app: &mut App, events: &[ViewportEvent]) -> Vec<ViewportCommand> {
    let mut input = egui::RawInput::default();
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    window.minimized = Some(true);
    window.events = events.to_vec();
    let mut frame = eframe::Frame::_new_kittest();
    let ctx = app.0.ctx.clone();
    let mut output = ctx.run_logic(&input, |ctx| app.0.state_mut().logic(ctx, &mut frame));
    output.viewport_commands.remove(&ViewportId::ROOT).unwrap_or_default()
}

#[test]
fn closing_a_minimised_window_brings_it_back_to_ask() {
    let (_folder, path) = saved_as(VILLAGER);
    let mut app = open(&path);
    delete_sleep(&mut app);
    let commands = while_minimised(&mut app, &[ViewportEvent::Close]);
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(commands.contains(&ViewportCommand::Minimized(false)));
    app.settle();
    assert!(app.shows("Save the changes?"));
}

#[test]
fn the_last_change_reaches_the_draft_of_a_minimised_or_terminated_editor() {
    let ends: [fn(&mut App); 2] =
        [|app| _ = while_minimised(app, &[]), |app| app.0.state_mut().on_exit(None)];
    for end in ends {
        let (_folder, path) = saved_as(VILLAGER);
        let mut app = open(&path);
        app.fill("Label", "in a hurry");
        end(&mut app);
        drop(app);
        let mut app = open(&path);
        app.key(Key::Enter);
        assert!(app.text().contains("in a hurry"));
    }
}

#[test]
fn each_sample_opens_from_the_menu_and_saving_it_asks_where() {
    let mut app = App::on("machine M {}");
    for sample in fsm_demos::samples() {
        app.press("File");
        app.0.get_by_label_contains("Open a sample").click();
        app.settle();
        app.0.get_by_role_and_label(egui::Role::Button, sample.table.name).click();
        app.settle();
        assert_eq!(app.text(), sample.table.source);
        app.command(Key::S);
        assert!(app.shows("Save the chart"));
        app.key(Key::Escape);
    }
}
