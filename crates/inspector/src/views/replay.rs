//! The Replay tab: would an edited chart have acted the same?

use std::path::PathBuf;

use egui::{Button, Context, Label, RichText, ScrollArea, Ui};
use fsm_explain::replay::Divergence;
use fsm_explain::why::Explanation;
use fsm_record::Recording;
use fsm_ui::StateColours;
use fsm_ui::dialog::{FileKind, PathDialog, Reply};
use fsm_ui::theme::Palette;

use super::View;
use super::explanation::ExplanationStyle;
use super::side::Tab;
use super::task::{prose, status};
use crate::model::{Command, Comparison, Session, Task};

const PURPOSE: &str = "Give the recorded inputs to an edited chart, and find the first tick on \
    which it acts otherwise.";
const NO_INPUTS: &str = "This is a log, so it has no inputs to replay: it tells what happened, \
    not why. Record the machine itself to try an edited chart on its run.";

#[derive(Default)]
pub struct Replay {
    path: Option<PathBuf>,
    dialog: Option<PathDialog>,
    task: Task<Comparison>,
    /// Whether the recording is a log, and how many agents it had when that was found.
    is_log: Option<(bool, usize)>,
}

impl Tab for Replay {
    fn title(&self) -> &'static str {
        "Replay"
    }

    fn is_offered(&self, _: &Session) -> bool {
        true
    }

    fn is_busy(&self) -> bool {
        self.task.is_busy()
    }

    fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let recording = view.session.recording();
        if self.is_log(recording) {
            ui.weak(NO_INPUTS);
            return;
        }
        let is_wanted = self.controls(ui) | self.run_dialog(ui.ctx());
        if let Some(path) = self.path.clone().filter(|_| is_wanted) {
            self.task = Task::Running(Comparison::begin(recording, path));
        }
        status(ui, &mut self.task, "Replaying");
        if let Some(comparison) = self.task.answer() {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| verdict(ui, view, comparison));
        }
    }
}

impl Replay {
    fn is_log(&mut self, recording: &Recording) -> bool {
        let agents = recording.agents().len();
        self.is_log.take_if(|&mut (_, then)| then != agents);
        self.is_log.get_or_insert_with(|| (recording.is_log(), agents)).0
    }

    /// Gives whether to replay again.
    fn controls(&mut self, ui: &mut Ui) -> bool {
        if let Some(path) = &self.path {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            let label = Label::new(RichText::new(name).monospace()).truncate();
            ui.add(label.show_tooltip_when_elided(false)).on_hover_text(path.display().to_string());
        } else {
            ui.weak(PURPOSE);
        }
        let row = ui.horizontal(|ui| {
            if ui.button("Choose a chart…").clicked() {
                let extensions = fsm_formats::IMPORT_EXTENSIONS.to_vec();
                let kind = FileKind { name: "Chart", extensions };
                let last = self.path.as_deref();
                self.dialog = Some(PathDialog::open("Replay with a chart", kind, last));
            }
            let again = ui.add_enabled(self.path.is_some(), Button::new("Replay again"));
            again.on_hover_text("Reads the file anew, and replays all that is recorded").clicked()
        });
        ui.separator();
        row.inner
    }

    /// Gives whether a file has just been chosen.
    fn run_dialog(&mut self, ctx: &Context) -> bool {
        let Some(dialog) = &mut self.dialog else { return false };
        let dropped = ctx.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        let Some(reply) = dialog.show(ctx).or(dropped.map(Reply::Given)) else { return false };
        self.dialog = None;
        ctx.request_repaint();
        let Reply::Given(path) = reply else { return false };
        self.path = Some(path);
        true
    }
}

fn verdict(ui: &mut Ui, view: &mut View, comparison: &Comparison) {
    let palette = Palette::of(ui);
    let divergence = &comparison.replayed.divergence;
    let colour = if divergence.is_some() { palette.warning } else { palette.text };
    ui.label(RichText::new(comparison.headline()).size(16.0).color(colour));
    ui.weak(comparison.extent());
    let latest = view.session.recording().last_tick();
    if divergence.is_none() && latest > *comparison.replayed.ticks.end() {
        ui.weak(format!("The run has since reached tick {latest}."));
    }
    for caveat in &comparison.caveats {
        ui.label(prose(ui, &format!("note: {caveat}")));
    }
    if let Some(divergence) = divergence {
        difference(ui, view, divergence);
    }
}

fn difference(ui: &mut Ui, view: &mut View, divergence: &Divergence) {
    let &Divergence { agent, tick, .. } = divergence;
    for reason in &divergence.reasons {
        ui.label(prose(ui, reason));
    }
    let go = Button::new(format!("Go to tick {tick} of {}", view.agent_title(agent)));
    if ui.add(go.truncate()).clicked() {
        view.send(Command::Review { agent, from: tick, to: tick });
    }
    for (side, explanation) in [("Recorded", &divergence.recorded), ("Edited", &divergence.edited)]
    {
        ui.separator();
        egui::CollapsingHeader::new(side).default_open(true).show_unindented(ui, |ui| {
            match explanation {
                Some(explanation) => explain(ui, view, explanation),
                None => _ = ui.weak("This tick cannot be stepped on this side."),
            }
        });
    }
}

/// The fate of each row, and then what each step did.
fn explain(ui: &mut Ui, view: &View, explanation: &Explanation) {
    let colours = StateColours::new(explanation.chart(), &mut view.hues.clone());
    let sheet = ExplanationStyle { colours: Some(&colours), is_steady: false };
    sheet.states(ui, &explanation.summary());
    for (at, step) in explanation.steps().iter().enumerate() {
        sheet.text(ui, RichText::new(format!("{}. {}", at + 1, step.title())).weak());
        if !step.effects.is_empty() {
            ui.indent(at, |ui| sheet.effects(ui, step));
        }
    }
}
