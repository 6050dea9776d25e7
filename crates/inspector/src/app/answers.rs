//! Carries out what the dialogs are answered with, and waits for files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::Context;

use super::{Inspector, Source};
use crate::dialogs::{self, Answer, Dialog};
use crate::files::Saving;
use crate::model::export::Export;
use crate::model::{Command, Session};
use crate::reload::ChartFile;
use crate::views::Notice;

impl Inspector {
    pub(super) fn run_loading(&mut self, ctx: &Context) {
        let Some(loading) = self.loading.take() else { return };
        match loading.wait(Duration::ZERO) {
            Some(outcome) => self.present(loading.source(), outcome),
            None => {
                let command =
                    dialogs::progress(ctx, "Opening", &loading.source().path, loading.share());
                if command.is_continue() {
                    return self.loading = Some(loading);
                }
            }
        }
        ctx.request_repaint();
    }

    /// The save dialog stays meanwhile, to come back if this fails or is cancelled.
    pub(super) fn run_saving(&mut self, ctx: &Context) {
        let Some(saving) = self.saving.take() else { return };
        let path = saving.path().to_owned();
        match saving.wait(Duration::ZERO) {
            Some(Ok(())) => {
                self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
                if !saving.is_export() {
                    self.settings.add_recent_file(&path, None);
                    self.path = Some(path);
                }
                self.dialog = None;
                self.other_run = None;
            }
            Some(Err(problem)) => {
                self.dialog.iter_mut().for_each(|it| it.complain(problem.clone()));
            }
            None if dialogs::progress(ctx, "Saving", &path, saving.share()).is_break() => {}
            None => return self.saving = Some(saving),
        }
        ctx.request_repaint();
    }

    pub(super) fn run_dialog(&mut self, ctx: &Context) {
        let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ctx)) else { return };
        ctx.request_repaint();
        match answer {
            Answer::Cancel => self.dialog = None,
            // The dialog stays, to come back if the file cannot be opened.
            Answer::Open(file) => self.open(ctx, Source::File(file)),
            Answer::Connect(game) => {
                self.open(ctx, Source::Game(game));
                self.dialog = None;
            }
            Answer::Save(path) => self.save(path, None),
            Answer::Export(path, export) => self.save(path, Some(export)),
            Answer::Restart(setup) => {
                let mut session = Session::of_demo(&setup);
                if let Some(old) = self.session()
                    && old.setup().is_some_and(|old| old.agents == setup.agents)
                {
                    session.apply(Command::SetSpeed(old.playback().speed()));
                }
                let chart_file = self.chart_file.take().map(ChartFile::restarted);
                self.replace(session);
                self.chart_file = chart_file;
                self.dialog = None;
            }
            Answer::EditChart(path) => match self.copy_and_edit(&path) {
                Ok(()) => self.dialog = None,
                Err(problem) => self.dialog.iter_mut().for_each(|it| it.complain(problem.clone())),
            },
            Answer::FollowChart(path) => match ChartFile::open(self.demos, &path) {
                Ok((file, setup)) => {
                    self.open(ctx, Source::Simulation(setup.with_one_group()));
                    self.chart_file = Some(file);
                    self.dialog = None;
                }
                Err(problem) => self.dialog.iter_mut().for_each(|it| it.complain(problem.clone())),
            },
        }
    }

    fn save(&mut self, path: PathBuf, export: Option<Export>) {
        let other_run = self.other_run.as_deref().filter(|_| export.is_none());
        let Some(run) = other_run.or(self.session().map(Session::recording)) else { return };
        let followed = self.chart_file.iter().map(|file| file.path().to_owned());
        let inputs = Vec::from_iter(followed.chain(self.inputs.clone()));
        self.saving = Some(Saving::begin(run, export, path, &inputs));
    }

    /// Opens the chart's file in the editor. If it has none, asks where to put one.
    pub(super) fn edit_chart(&mut self, machine: &str) -> Result<(), String> {
        let followed = self.chart_file.as_ref().and_then(|file| file.path_for(machine));
        match followed.or(self.log_chart.as_deref()).map(Path::to_owned) {
            Some(path) => self.open_editor(&path),
            None => {
                if fsm_platform::is_desktop() {
                    self.editors.find()?;
                }
                self.dialog = Some(Dialog::edit_chart(machine));
                Ok(())
            }
        }
    }

    /// A file that is already at `path` holds the user's work, and is edited in place of a copy.
    fn copy_and_edit(&mut self, path: &Path) -> Result<(), String> {
        let Some(session) = self.session() else { return Ok(()) };
        // A recording must not have the editor read a file that it names.
        let source = &fsm_chart::sealed(&session.chart().source);
        if fsm_platform::fs::is_file(path) {
            fsm_formats::ChartFile::read(path).map_err(|problem| problem.to_string())?;
        } else if !fsm_platform::is_desktop() {
            fsm_platform::fs::hold(path, source.clone().into());
        } else {
            fsm_record::replace_file(path, source.as_bytes())
                .map_err(|cause| format!("cannot save {}: {cause}", path.display()))?;
        }
        if session.is_demo() {
            self.chart_file = Some(ChartFile::holding(path, source));
        }
        self.open_editor(path)
    }

    fn open_editor(&mut self, path: &Path) -> Result<(), String> {
        self.editors.open(path)?;
        self.notice = Some(Notice::Done(format!("Opened {} in the editor", path.display())));
        Ok(())
    }
}
