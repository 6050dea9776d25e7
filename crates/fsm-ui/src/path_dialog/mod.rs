//! The dialog that asks for a file. A path can always be typed, since a system dialog is not always there.

mod page;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Context, Key, Modifiers, Ui};
use fsm_platform::fs;

use crate::dialog::{Reply, buttons, error_text, modal, text_field};

#[derive(Clone, Debug)]
pub struct FileKind {
    pub name: &'static str,
    /// The first is given to a file that is saved with none.
    pub extensions: Vec<&'static str>,
}

impl FileKind {
    fn has(&self, file: &Path) -> bool {
        self.extensions.iter().any(|it| fs::has_extension(file, it))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DialogMode {
    Open,
    Save,
    OpenOrCreate,
    Append,
}

/// What the system's own dialog starts from.
#[cfg_attr(target_family = "wasm", expect(dead_code))]
pub(crate) struct Browse<'a> {
    pub kind: &'a FileKind,
    pub folder: Option<PathBuf>,
    pub file: Option<String>,
    pub is_saving: bool,
}

/// Asks for a file to open, or to save to.
#[derive(Clone, Debug)]
pub struct PathDialog {
    heading: String,
    kind: FileKind,
    purpose: DialogMode,
    /// In a page, only a name is typed, and this is where it leads.
    folder: PathBuf,
    typed: String,
    problem: Option<String>,
    wants_focus: bool,
}

impl PathDialog {
    /// Asks for a file to open.
    pub fn open(heading: &str, kind: FileKind, last: Option<&Path>) -> Self {
        let heading = heading.to_owned();
        let last = last.unwrap_or(Path::new(""));
        let folder = last
            .parent()
            .filter(|_| !fsm_platform::is_desktop())
            .unwrap_or(Path::new(""))
            .to_owned();
        let typed = last.strip_prefix(&folder).unwrap_or(last).display().to_string();
        Self {
            heading,
            kind,
            purpose: DialogMode::Open,
            folder,
            typed,
            problem: None,
            wants_focus: true,
        }
    }

    /// Asks for a file to save to, and for consent to replace one that is there.
    pub fn save(heading: &str, kind: FileKind, suggested: &Path) -> Self {
        Self { purpose: DialogMode::Save, ..Self::open(heading, kind, Some(suggested)) }
    }

    /// Asks for a file that will be made if it is not there, and never replaced.
    pub fn open_or_create(heading: &str, kind: FileKind, suggested: &Path) -> Self {
        Self { purpose: DialogMode::OpenOrCreate, ..Self::open(heading, kind, Some(suggested)) }
    }

    /// Asks for a file to add to, which may be new.
    pub fn append(heading: &str, kind: FileKind, suggested: &Path) -> Self {
        Self { purpose: DialogMode::Append, ..Self::open(heading, kind, Some(suggested)) }
    }

    /// Says why its last answer could not be carried out.
    pub fn complain(&mut self, problem: String) {
        self.problem = Some(problem);
        self.wants_focus = true;
    }

    /// Runs it for a frame. The path is absolute.
    pub fn show(&mut self, ctx: &Context) -> Option<Reply<PathBuf>> {
        if let Some(page) = fsm_platform::page().filter(|_| self.purpose == DialogMode::Open) {
            return self.wait_for_a_file(ctx, page);
        }
        let browse = cfg_select! {
            target_family = "wasm" => { None }
            _ => { Some(crate::desktop::browse as fn(Browse<'_>) -> _) }
        };
        modal(ctx, &self.heading.clone(), 480.0, |ui| {
            ui.horizontal(|ui| self.path_field(ui, browse));
            let path = self.path();
            // A download replaces nothing.
            let is_download = self.purpose == DialogMode::Save && !fsm_platform::is_desktop();
            let is_there = !is_download && path.as_deref().is_some_and(fs::is_file);
            let verb = match (self.purpose, is_there) {
                _ if is_download => "Download",
                (DialogMode::Open, _) => {
                    ui.weak("You can also drop a file on the window.");
                    "Open"
                }
                (DialogMode::OpenOrCreate, true) => {
                    ui.weak("There is already a file of this name. It opens as it is.");
                    "Open"
                }
                (DialogMode::Save, true) => {
                    let warning =
                        "There is already a file of this name. Click Replace to write over it.";
                    ui.colored_label(ui.visuals().warn_fg_color, warning);
                    "Replace"
                }
                (DialogMode::Append, true) => "Add to it",
                (DialogMode::Append, false) => "Create",
                (DialogMode::OpenOrCreate, false) if !fsm_platform::is_desktop() => "Create",
                (_, false) => "Save",
            };
            if let Some(problem) = &self.problem {
                error_text(ui, problem);
            }
            // Enter ends the typing of any path, so it is no consent to losing a file.
            buttons(ui, verb, path, !(self.purpose == DialogMode::Save && is_there))
        })
    }

    fn path_field(&mut self, ui: &mut Ui, browse: Option<fn(Browse<'_>) -> Option<PathBuf>>) {
        let label = if browse.is_some() { "Path" } else { "Name" };
        text_field(ui, label, &mut self.typed, 350.0, &mut self.wants_focus);
        if let Some(browse) = browse.filter(|_| ui.button("Browse…").clicked()) {
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            let asked = Instant::now();
            let (folder, file) = self.place_to_browse();
            let is_saving = self.purpose != DialogMode::Open;
            match browse(Browse { kind: &self.kind, folder, file, is_saving }) {
                Some(picked) => (self.typed, self.problem) = (picked.display().to_string(), None),
                None => self.problem = why_nothing_was_picked(asked.elapsed()),
            }
        }
    }

    /// The nearest folder to the typed path that exists, and the name that was typed for a file.
    fn place_to_browse(&self) -> (Option<PathBuf>, Option<String>) {
        let Some(path) = self.path() else { return (std::env::current_dir().ok(), None) };
        let name =
            path.file_name().filter(|_| !path.is_dir()).map(|it| it.to_string_lossy().into_owned());
        (path.ancestors().find(|it| it.is_dir()).map(Path::to_owned), name)
    }

    fn path(&self) -> Option<PathBuf> {
        // A pasted path may come in quotes, and no shell is here to expand `~`.
        let typed = Some(self.typed.trim().trim_matches('"')).filter(|typed| !typed.is_empty())?;
        let in_home = Path::new(typed).strip_prefix("~").ok();
        let in_home = in_home.and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| fs::absolute(&self.folder.join(typed)));
        let lacks_extension =
            self.purpose != DialogMode::Open && path.extension().is_none() && !path.is_dir();
        Some(if lacks_extension { path.with_extension(self.kind.extensions[0]) } else { path })
    }
}

/// rfd answers a missing dialog as it does a cancelled one, but sooner than a person could.
fn why_nothing_was_picked(waited: Duration) -> Option<String> {
    const MIN_HUMAN_RESPONSE: Duration = Duration::from_millis(700);
    const NO_DIALOG: &str = "No file dialog could be opened: on Linux it needs a desktop portal \
        or zenity. Type or paste the path above instead.";
    (waited < MIN_HUMAN_RESPONSE).then(|| NO_DIALOG.to_owned())
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn browsing_starts_from_the_typed_path() {
        let folder = tempfile::tempdir().unwrap();
        let place = |typed: &Path| {
            PathDialog::save("", FileKind { name: "", extensions: vec!["fsm"] }, typed)
                .place_to_browse()
        };
        let here = Some(folder.path().to_owned());
        assert_eq!(
            place(&folder.path().join("new").join("guard")),
            (here.clone(), Some("guard.fsm".to_owned()))
        );
        assert_eq!(place(folder.path()), (here, None));
        assert_eq!(place(Path::new("")), (std::env::current_dir().ok(), None));
    }

    #[test]
    fn a_missing_file_dialog_is_reported_and_a_cancelled_one_is_not() {
        let dialog = PathDialog::open("", FileKind { name: "", extensions: Vec::new() }, None);
        let field = |ui: &mut Ui, dialog: &mut PathDialog| dialog.path_field(ui, Some(|_| None));
        let mut app = Harness::new_ui_state(field, dialog);
        app.get_by_label("Browse…").click();
        app.run();
        assert!(app.state().problem.as_ref().unwrap().contains("Type or paste the path"));
        assert_eq!(why_nothing_was_picked(Duration::from_secs(3)), None);
    }
}
