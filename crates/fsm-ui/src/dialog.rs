//! Modal dialogs. A path can always be typed, since a system dialog is not always there.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::text::CCursorRange;
use egui::{Button, Context, Frame, Id, Key, Modal, Modifiers, Response, TextEdit, Ui};

/// How a dialog was closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<T> {
    /// By Cancel, Escape or a click outside it.
    Cancelled,
    Given(T),
}

impl<T> Reply<T> {
    /// The same reply, with its answer changed.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Reply<U> {
        match self {
            Self::Cancelled => Reply::Cancelled,
            Self::Given(answer) => Reply::Given(change(answer)),
        }
    }
}

/// Shows `contents` over everything else, under a heading. It gives the reply, once there is one.
pub fn modal<T>(
    ctx: &Context,
    heading: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Option<Reply<T>>,
) -> Option<Reply<T>> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(16);
    let shown = Modal::new(Id::unique(("dialog", heading))).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(heading);
        contents(ui)
    });
    if shown.should_close() { Some(Reply::Cancelled) } else { shown.inner }
}

/// The main button, which gives `answer` if there is one, and Cancel.
pub fn buttons<T>(
    ui: &mut Ui,
    verb: &str,
    answer: Option<T>,
    takes_enter: bool,
) -> Option<Reply<T>> {
    let row = ui.horizontal(|ui| {
        let main = ui.add_enabled(answer.is_some(), Button::new(verb).selected(true));
        if ui.button("Cancel").clicked() {
            return Some(Reply::Cancelled);
        }
        let has_entered = takes_enter && ui.input(|input| input.key_pressed(Key::Enter));
        answer.filter(|_| main.clicked() || has_entered).map(Reply::Given)
    });
    row.inner
}

/// A labelled line of text. While `wants_focus` is set, it takes the focus and selects itself.
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, width: f32, wants_focus: &mut bool) {
    let label = ui.label(label);
    let field = ui.add(TextEdit::singleline(text).desired_width(width)).labelled_by(label.id);
    if !ui.is_sizing_pass() && std::mem::take(wants_focus) {
        focus_and_select(&field, text);
    }
    // If Enter does not close the dialog, typing goes on.
    *wants_focus |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
}

/// Gives the focus to a text field that holds `text`, with all of it selected.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(&field.ctx, field.id);
    field.ctx.request_repaint();
}

#[derive(Clone, Debug)]
pub struct FileKind {
    pub name: &'static str,
    /// The first is given to a file that is saved with none.
    pub extensions: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DialogMode {
    Open,
    Save,
    OpenOrCreate,
    Append,
}

/// Asks for a file to open, or to save to.
#[derive(Clone, Debug)]
pub struct PathDialog {
    heading: String,
    kind: FileKind,
    purpose: DialogMode,
    typed: String,
    problem: Option<String>,
    wants_focus: bool,
}

impl PathDialog {
    /// Asks for a file to open.
    pub fn open(heading: &str, kind: FileKind, last: Option<&Path>) -> Self {
        let heading = heading.to_owned();
        let typed = last.unwrap_or(Path::new("")).display().to_string();
        Self { heading, kind, purpose: DialogMode::Open, typed, problem: None, wants_focus: true }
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
        let browse = match self.purpose {
            DialogMode::Open => rfd::FileDialog::pick_file,
            _ => rfd::FileDialog::save_file,
        };
        modal(ctx, &self.heading.clone(), 480.0, |ui| {
            ui.horizontal(|ui| self.path_field(ui, browse));
            let path = self.path();
            let is_there = path.as_deref().is_some_and(Path::is_file);
            let verb = match (self.purpose, is_there) {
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
                (_, false) => "Save",
            };
            if let Some(problem) = &self.problem {
                error_text(ui, problem);
            }
            // Enter ends the typing of any path, so it is no consent to losing a file.
            buttons(ui, verb, path, !(self.purpose == DialogMode::Save && is_there))
        })
    }

    fn path_field(&mut self, ui: &mut Ui, browse: fn(rfd::FileDialog) -> Option<PathBuf>) {
        text_field(ui, "Path", &mut self.typed, 350.0, &mut self.wants_focus);
        if ui.button("Browse…").clicked() {
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            let asked = Instant::now();
            let FileKind { name, extensions } = &self.kind;
            // Some systems' dialogs tell `.CSV` from `.csv`.
            let cases = extensions.iter().flat_map(|it| [it.to_lowercase(), it.to_uppercase()]);
            let mut dialog = rfd::FileDialog::new().add_filter(*name, &Vec::from_iter(cases));
            let (folder, file) = self.place_to_browse();
            dialog = folder.into_iter().fold(dialog, rfd::FileDialog::set_directory);
            match browse(file.into_iter().fold(dialog, rfd::FileDialog::set_file_name)) {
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
        let path = in_home.or_else(|| std::path::absolute(typed).ok())?;
        let lacks_extension =
            self.purpose != DialogMode::Open && path.extension().is_none() && !path.is_dir();
        Some(if lacks_extension { path.with_extension(self.kind.extensions[0]) } else { path })
    }
}

/// An error. One of several lines quotes a file, with carets that must line up.
pub fn error_text(ui: &mut Ui, problem: &str) {
    let colour = ui.visuals().error_fg_color;
    if problem.contains('\n') {
        let quote =
            egui::Label::new(egui::RichText::new(problem).color(colour).monospace()).extend();
        egui::ScrollArea::both().max_height(220.0).show(ui, |ui| ui.add(quote));
    } else {
        ui.label(crate::prose(problem, colour));
    }
}

/// rfd answers a missing dialog as it does a cancelled one, but sooner than a person could.
fn why_nothing_was_picked(waited: Duration) -> Option<String> {
    const MIN_HUMAN_RESPONSE: Duration = Duration::from_millis(700);
    const NO_DIALOG: &str = "No file dialog could be opened: on Linux it needs a desktop portal \
        or zenity. Type or paste the path above instead.";
    (waited < MIN_HUMAN_RESPONSE).then(|| NO_DIALOG.to_owned())
}

/// Lines that are not to be wrapped, in room for one whole diagnostic.
pub fn details(ui: &mut Ui, text: egui::RichText) {
    const HEIGHT: f32 = 112.0;
    let area = egui::ScrollArea::both().max_height(HEIGHT).min_scrolled_height(HEIGHT);
    area.auto_shrink([false, true]).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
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
        let field = |ui: &mut Ui, dialog: &mut PathDialog| dialog.path_field(ui, |_| None);
        let mut app = Harness::new_ui_state(field, dialog);
        app.get_by_label("Browse…").click();
        app.run();
        assert!(app.state().problem.as_ref().unwrap().contains("Type or paste the path"));
        assert_eq!(why_nothing_was_picked(Duration::from_secs(3)), None);
    }
}
