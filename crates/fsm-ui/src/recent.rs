//! The files that were opened last.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use egui::{Button, TextWrapMode, Ui};
use fsm_platform::fs::absolute;
use serde::{Deserialize, Serialize};

use crate::Settings;

const SETTING: &str = "recent";
const MAX_FILES: usize = 8;
const MAX_MENU_WIDTH: f32 = 460.0;

/// A file that has been opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentFile {
    pub path: PathBuf,
    /// For a log, the file with its chart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<PathBuf>,
}

impl Settings {
    /// The latest first.
    pub fn recent_files(&self) -> Vec<RecentFile> {
        self.get::<Vec<_>>(SETTING).into_iter().flatten().take(MAX_FILES).collect()
    }

    /// Puts a file first among the recent ones. A page could not open it again, and keeps no list.
    pub fn add_recent_file(&self, path: &Path, chart: Option<&Path>) {
        if !fsm_platform::is_desktop() {
            return;
        }
        let file = RecentFile { path: absolute(path), chart: chart.map(absolute) };
        self.refresh(SETTING);
        let mut files = self.recent_files();
        files.retain(|other| other.path != file.path);
        files.insert(0, file);
        files.truncate(MAX_FILES);
        self.set(SETTING, files);
    }
}

/// A menu of the recent files, if there are any. It gives the one that is picked.
pub fn recent_menu(ui: &mut Ui, title: &str) -> Option<RecentFile> {
    let settings = Settings::of(ui.ctx());
    let files = Some(settings.recent_files()).filter(|files| !files.is_empty())?;
    let menu = ui.menu_button(title, |ui| {
        ui.set_max_width(MAX_MENU_WIDTH);
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        let picked = files.into_iter().filter(|file| entry(ui, &file.path)).last();
        ui.separator();
        if ui.button("Clear the list").clicked() {
            settings.set(SETTING, Vec::<RecentFile>::new());
        }
        picked
    });
    menu.inner?
}

fn entry(ui: &mut Ui, path: &Path) -> bool {
    let shown =
        |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().replace('\n', " ");
    let folder = shown(path.parent().and_then(Path::file_name));
    let button = Button::new(shown(path.file_name())).shortcut_text(folder);
    ui.add(button).on_hover_text(path.display().to_string()).clicked()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_short_has_no_twins_and_is_shared_by_windows() {
        let folder = tempfile::tempdir().unwrap();
        let window = || Settings::kept_in(folder.path().join("settings.json"));
        let windows = [window(), window()];
        let path = |it: usize| folder.path().join(it.to_string());
        (0..12).chain([9]).for_each(|it| windows[it % 2].add_recent_file(&path(it), None));
        let kept: Vec<_> = window().recent_files().into_iter().map(|file| file.path).collect();
        assert_eq!(kept, [9, 11, 10, 8, 7, 6, 5, 4].map(path));
    }
}
