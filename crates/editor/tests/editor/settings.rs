//! What one window leaves for the next.

use egui::Key;
use fsm_editor::Start;
use fsm_ui::Settings;

use crate::VILLAGER;
use crate::driver::App;

#[test]
fn the_next_window_has_the_recent_file_and_the_text_as_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my chart.fsm");
    std::fs::write(&path, VILLAGER).unwrap();
    let settings = || Settings::kept_in(folder.path().join("settings.json"));
    let mut first = App::with_settings(Start::open(&path).unwrap(), None, settings());
    let narrow = first.rect("Canvas").width();
    first.command(Key::T);

    let mut second = App::with_settings(Start::empty(), None, settings());
    assert!(second.rect("Canvas").width() > narrow + 100.0);
    second.press("File");
    second.press_containing("Open a recent file");
    second.press_containing("my chart.fsm");
    assert_eq!(second.text(), VILLAGER);
}
