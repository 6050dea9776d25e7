//! Open, connect, save and restart, and the wait for a file.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Context, DragValue, Grid, Label, ProgressBar, Ui};
use fsm_sim::Setup;
use fsm_ui::dialog::{self, FileKind, PathDialog, Reply};
use fsm_ui::{ConnectDialog, Game};

use crate::files::InputFile;
use crate::log_dialog::LogDialog;
use crate::model::MAX_AGENTS;
use crate::model::export::Export;

pub enum Answer {
    Cancel,
    Open(InputFile),
    Connect(Game),
    Save(PathBuf),
    Export(PathBuf, Export),
    Restart(Setup),
    FollowChart(PathBuf),
    EditChart(PathBuf),
}

pub enum Dialog {
    Open(PathDialog),
    Log(LogDialog),
    Connect(ConnectDialog),
    Save(PathDialog),
    Export(PathDialog, Export),
    Restart(Restart),
    FollowChart(PathDialog),
    EditChart(PathDialog),
}

/// Shows how far the work on a file has come, and breaks if the user cancels it.
pub fn progress(ctx: &Context, doing: &str, path: &Path, share: f32) -> ControlFlow<()> {
    ctx.request_repaint_after(Duration::from_millis(50));
    let reply = dialog::modal::<()>(ctx, doing, 380.0, |ui| {
        ui.add(Label::new(path.display().to_string()).truncate());
        ui.add(ProgressBar::new(share).corner_radius(4).show_percentage());
        ui.button("Cancel").clicked().then_some(Reply::Cancelled)
    });
    if reply.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

impl Dialog {
    pub fn open(last: Option<&Path>) -> Self {
        let extensions = vec!["fsmrec", "csv", "tsv", "json", "jsonl", "ndjson", "log", "txt"];
        let kind = FileKind { name: "Recording or log", extensions };
        Self::Open(PathDialog::open("Open a recording or a log", kind, last))
    }

    pub fn connect(game: Game) -> Self {
        Self::Connect(ConnectDialog::new(game))
    }

    /// Suggests a name like `last`, but none of `inputs`, which are not to be written over.
    pub fn save(last: Option<&Path>, inputs: &[PathBuf]) -> Self {
        let mut suggested = last.unwrap_or(Path::new("run")).with_extension("fsmrec");
        if inputs.iter().any(|input| fsm_record::would_replace(&suggested, input)) {
            suggested.set_extension("copy.fsmrec");
        }
        let kind = FileKind { name: "Recording", extensions: vec!["fsmrec"] };
        Self::Save(PathDialog::save("Save this run", kind, &suggested))
    }

    /// Suggests a name beside `last`.
    pub fn export(last: Option<&Path>, export: Export) -> Self {
        let extension = if matches!(export, Export::Rows(_)) { "agents.csv" } else { "ticks.csv" };
        let kind = FileKind { name: "CSV", extensions: vec!["csv"] };
        Self::Export(
            PathDialog::save(
                "Export as CSV",
                kind,
                &last.unwrap_or(Path::new("run")).with_extension(extension),
            ),
            export,
        )
    }

    pub fn follow_chart() -> Self {
        let kind = FileKind { name: "Chart", extensions: vec!["fsm"] };
        Self::FollowChart(PathDialog::open("Run a demo on your copy of its chart", kind, None))
    }

    pub fn edit_chart(machine: &str) -> Self {
        let kind = FileKind { name: "Chart", extensions: vec!["fsm"] };
        let suggested = Path::new(&machine.to_lowercase()).with_extension("fsm");
        Self::EditChart(PathDialog::open_or_create("Edit a copy of the chart", kind, &suggested))
    }

    pub fn restart(setup: Setup, is_running: bool) -> Self {
        Self::Restart(Restart {
            seed: setup.seed.to_string(),
            setup,
            is_running,
            repeats_reloads: true,
            wants_focus: true,
        })
    }

    /// Keeps it open, saying why its answer could not be carried out.
    pub fn complain(&mut self, problem: String) {
        if let Self::Log(dialog) = self {
            dialog.complain(problem);
        } else if let Self::Open(dialog)
        | Self::Save(dialog)
        | Self::Export(dialog, _)
        | Self::FollowChart(dialog)
        | Self::EditChart(dialog) = self
        {
            dialog.complain(problem);
        }
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let reply = match self {
            Self::Open(dialog) => dialog.show(ctx)?.map(|path| Answer::Open(path.into())),
            Self::Log(dialog) => dialog.show(ctx)?.map(Answer::Open),
            Self::Connect(form) => form
                .show(ctx, "The game takes the place of the run that is shown.")?
                .map(Answer::Connect),
            Self::Save(dialog) => dialog.show(ctx)?.map(Answer::Save),
            Self::Export(dialog, export) => {
                dialog.show(ctx)?.map(|path| Answer::Export(path, export.clone()))
            }
            Self::Restart(form) => form.show(ctx)?.map(Answer::Restart),
            Self::FollowChart(dialog) => dialog.show(ctx)?.map(Answer::FollowChart),
            Self::EditChart(dialog) => dialog.show(ctx)?.map(Answer::EditChart),
        };
        Some(if let Reply::Given(answer) = reply { answer } else { Answer::Cancel })
    }
}

pub struct Restart {
    setup: Setup,
    /// It is text, because a dragged number cannot hold all 64 bits.
    seed: String,
    /// If not, a file is shown, and the demo takes its place.
    is_running: bool,
    /// If not, the latest charts hold from the start.
    repeats_reloads: bool,
    wants_focus: bool,
}

impl Restart {
    fn show(&mut self, ctx: &Context) -> Option<Reply<Setup>> {
        let verb = if self.is_running { "Restart" } else { "Run" };
        dialog::modal(ctx, &format!("{verb} the {} demo", self.setup.demo.name), 260.0, |ui| {
            if !self.is_running {
                ui.weak("This closes the recording.");
            }
            self.fields(ui);
            if self.setup.edits.reloads() > 0 {
                ui.radio_value(&mut self.repeats_reloads, true, "Repeat each reload at its tick");
                ui.radio_value(&mut self.repeats_reloads, false, "Start on the latest chart");
            }
            let seed = self.seed.trim().parse().ok();
            if seed.is_none() {
                dialog::error_text(ui, "The seed is a whole number, 0 or more.");
            }
            dialog::buttons(ui, verb, seed.map(|seed| self.answer(seed)), true)
        })
    }

    fn answer(&self, seed: u64) -> Setup {
        let mut setup = Setup { seed, ..self.setup.clone() };
        if !self.repeats_reloads {
            setup.edits.backdate();
        }
        setup
    }

    fn fields(&mut self, ui: &mut Ui) {
        let Self { setup, seed, wants_focus, .. } = self;
        Grid::new("setup").num_columns(2).spacing([24.0, 6.0]).show(ui, |ui| {
            dialog::text_field(ui, "Seed", seed, 120.0, wants_focus);
            ui.end_row();
            let label = ui.label("Agents");
            ui.add(DragValue::new(&mut setup.agents).range(1..=MAX_AGENTS)).labelled_by(label.id);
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
}
