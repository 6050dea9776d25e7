//! Open, save and restart. A path can always be typed, since a system dialog is not always there.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Button, Context, DragValue, Grid, Id, Key, Modal, Modifiers, TextEdit, Ui};
use fsm_demos::Setup;

const EXTENSION: &str = "fsmrec";

pub enum Answer {
    Cancel,
    Open(PathBuf),
    Save(PathBuf),
    Restart(Setup),
}

const REPLACE: &str = "Replace";

pub struct Dialog {
    form: Form,
    problem: Option<String>,
    is_new: bool,
}

enum Form {
    Open {
        path: String,
    },
    Save {
        path: String,
    },
    /// The seed is text, because a dragged number cannot hold all 64 bits.
    Restart {
        setup: Setup,
        seed: String,
        /// If not, a file is shown, and the demo takes its place.
        is_running: bool,
    },
}

impl Dialog {
    fn of(form: Form) -> Self {
        Self { form, problem: None, is_new: true }
    }

    pub fn open(last: Option<&Path>) -> Self {
        Self::of(Form::Open {
            path: last.map(|path| path.display().to_string()).unwrap_or_default(),
        })
    }

    pub fn save(last: Option<&Path>) -> Self {
        Self::of(Form::Save {
            path: last.map_or(format!("run.{EXTENSION}"), |path| path.display().to_string()),
        })
    }

    pub fn restart(setup: Setup, is_running: bool) -> Self {
        Self::of(Form::Restart { seed: setup.seed.to_string(), setup, is_running })
    }

    /// Keeps it open, saying why its answer could not be carried out.
    pub fn complain(&mut self, problem: String) {
        (self.problem, self.is_new) = (Some(problem), true);
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let modal = Modal::new(Id::unique("dialog"))
            .frame(egui::Frame::popup(&ctx.global_style()).inner_margin(16));
        let shown = modal.show(ctx, |ui| {
            ui.set_width(if matches!(self.form, Form::Restart { .. }) { 260.0 } else { 480.0 });
            ui.spacing_mut().item_spacing.y = 8.0;
            let wants_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            let (verb, answer) = self.form.show(ui, wants_focus, &mut self.problem);
            if let Some(problem) = &self.problem {
                ui.colored_label(ui.visuals().error_fg_color, problem);
            }
            let buttons = ui.horizontal(|ui| {
                let is_confirmed =
                    ui.add_enabled(answer.is_some(), Button::new(verb).selected(true)).clicked();
                if ui.button("Cancel").clicked() {
                    return Some(Answer::Cancel);
                }
                let has_entered = ui.input(|input| input.key_pressed(Key::Enter));
                // Enter ends the typing of any path, so it is no consent to losing a file.
                let answer = answer.filter(|_| is_confirmed || (has_entered && verb != REPLACE));
                self.is_new |= has_entered && answer.is_none();
                answer
            });
            buttons.inner
        });
        if shown.should_close() { Some(Answer::Cancel) } else { shown.inner }
    }
}

impl Form {
    /// Draws the fields. Gives the word for the main button, and what pressing it would answer.
    fn show(
        &mut self,
        ui: &mut Ui,
        wants_focus: bool,
        problem: &mut Option<String>,
    ) -> (&'static str, Option<Answer>) {
        match self {
            Self::Open { path } => {
                ui.heading("Open a recording");
                let path = path_field(ui, path, wants_focus, problem, rfd::FileDialog::pick_file);
                ui.weak("You can also drop a .fsmrec file on the window.");
                ("Open", path.map(Answer::Open))
            }
            Self::Save { path } => {
                ui.heading("Save this run");
                let path = path_field(ui, path, wants_focus, problem, rfd::FileDialog::save_file);
                let path = path.map(|path| {
                    if path.extension().is_none() && !path.is_dir() {
                        path.with_extension(EXTENSION)
                    } else {
                        path
                    }
                });
                let replaces = path.as_deref().is_some_and(Path::is_file);
                if replaces {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        "There is already a file of this name. Click Replace to write over it.",
                    );
                }
                (if replaces { REPLACE } else { "Save" }, path.map(Answer::Save))
            }
            Self::Restart { setup, seed, is_running } => {
                let verb = if *is_running { "Restart" } else { "Run" };
                ui.heading(format!("{verb} the {} demo", setup.demo.name));
                if !*is_running {
                    ui.weak("This closes the recording.");
                }
                setup_fields(ui, setup, seed, wants_focus);
                let seed = seed.trim().parse().ok();
                if seed.is_none() {
                    ui.colored_label(
                        ui.visuals().error_fg_color,
                        "The seed is a whole number, 0 or more.",
                    );
                }
                (verb, seed.map(|seed| Answer::Restart(Setup { seed, ..setup.clone() })))
            }
        }
    }
}

fn text_field(ui: &mut Ui, label: &str, text: &mut String, width: f32, wants_focus: bool) {
    let label = ui.label(label);
    let mut field = TextEdit::singleline(text).desired_width(width).show(ui);
    let response = egui::Response::clone(&field.response).labelled_by(label.id);
    if wants_focus {
        response.request_focus();
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), response.id);
    }
}

fn path_field(
    ui: &mut Ui,
    typed: &mut String,
    wants_focus: bool,
    problem: &mut Option<String>,
    browse: fn(rfd::FileDialog) -> Option<PathBuf>,
) -> Option<PathBuf> {
    ui.horizontal(|ui| {
        text_field(ui, "Path", typed, 350.0, wants_focus);
        if ui.button("Browse…").clicked() {
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            let asked = Instant::now();
            let picked = browse(rfd::FileDialog::new().add_filter("Recording", &[EXTENSION]));
            *problem = picked.is_none().then(|| why_nothing_was_picked(asked.elapsed())).flatten();
            if let Some(picked) = picked {
                *typed = picked.display().to_string();
            }
        }
    });
    // A pasted path may come in quotes, and no shell is here to expand `~`.
    let typed = Some(typed.trim().trim_matches('"')).filter(|typed| !typed.is_empty())?;
    let in_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.or_else(|| std::path::absolute(typed).ok())
}

/// rfd answers a missing dialog as it does a cancelled one, but sooner than a person could.
fn why_nothing_was_picked(waited: Duration) -> Option<String> {
    const QUICKEST_PERSON: Duration = Duration::from_millis(700);
    const NO_DIALOG: &str = "No file dialog could be opened: on Linux it needs a desktop portal \
        or zenity. Type or paste the path above instead.";
    (waited < QUICKEST_PERSON).then(|| NO_DIALOG.to_owned())
}

fn setup_fields(ui: &mut Ui, setup: &mut Setup, seed: &mut String, wants_focus: bool) {
    Grid::new("setup").num_columns(2).spacing([24.0, 6.0]).show(ui, |ui| {
        text_field(ui, "Seed", seed, 120.0, wants_focus);
        ui.end_row();
        for (setting, value) in setup.demo.settings.iter().zip(&mut setup.values) {
            let label = ui.label(setting.name);
            ui.add(DragValue::new(value).range(setting.range.clone())).labelled_by(label.id);
            ui.end_row();
        }
    });
    if ui.link("Back to the usual values").clicked() {
        setup.values = Setup::new(setup.demo).values;
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn a_missing_file_dialog_is_reported_and_a_cancelled_one_is_not() {
        let field = |ui: &mut Ui, problem: &mut Option<String>| {
            path_field(ui, &mut String::new(), false, problem, |_| None);
        };
        let mut app = Harness::new_ui_state(field, None);
        app.get_by_label("Browse…").click();
        app.run();
        assert!(app.state().as_ref().unwrap().contains("Type or paste the path"));
        assert_eq!(why_nothing_was_picked(Duration::from_secs(3)), None);
    }
}
