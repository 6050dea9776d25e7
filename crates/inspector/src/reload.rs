//! Hot reload for the demos: the file that is followed, and what its last save came to.

use std::path::{Path, PathBuf};

use egui::{Context, Label, RichText, Ui};
use fsm_core::hot::FileWatch;
use fsm_record::Tick;
use fsm_sim::{Demo, Setup, SetupError};

use crate::files::read_chart;
use crate::model::Session;

/// A copy of a demo's chart, whose every save changes the running demo.
pub struct ChartFile {
    path: PathBuf,
    machine: String,
    source: String,
    /// From the first frame on, which has a window to wake.
    watch: Option<FileWatch>,
    /// The first tick under the last save, or why that was refused.
    outcome: Option<Result<Tick, String>>,
    fallbacks: Vec<String>,
}

impl ChartFile {
    /// The file, and the demo whose machine it names, set up to start on it.
    pub fn open(demos: &'static [Demo], path: &Path) -> Result<(Self, Setup), String> {
        let source = read_chart(path, &mut Vec::new())?;
        let setup = Setup::for_chart(demos, &source).map_err(|wrong| explain(path, &wrong))?;
        Ok((Self::holding(path, &source), setup))
    }

    /// The file at `path`, whose `source` the demo is running.
    pub(crate) fn holding(path: &Path, source: &str) -> Self {
        Self {
            path: path.to_owned(),
            machine: fsm_chart::analyze(source).chart.name().to_owned(),
            source: source.to_owned(),
            watch: None,
            outcome: None,
            fallbacks: Vec::new(),
        }
    }

    /// Its path, if it is the chart of `machine`. A demo may have several.
    pub(crate) fn path_for(&self, machine: &str) -> Option<&Path> {
        (self.machine == machine).then_some(&self.path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Forgets what it said of the run before. A file that is broken still is.
    pub(crate) fn restarted(self) -> Self {
        Self { outcome: self.outcome.filter(Result::is_err), fallbacks: Vec::new(), ..self }
    }

    /// Gives `session` any new save, and hears what came of the last.
    pub(crate) fn update(&mut self, ctx: &Context, session: &mut Session) {
        let watch = self.watch.get_or_insert_with(|| {
            let ctx = ctx.clone();
            FileWatch::waking(&self.path, &self.source, move || ctx.request_repaint())
        });
        if watch.poll().is_some() {
            let reloaded = read_chart(&self.path, &mut Vec::new()).and_then(|source| {
                session.reload(&source).transpose().map_err(|wrong| explain(&self.path, &wrong))
            });
            self.outcome = reloaded.transpose();
            self.fallbacks = Vec::new();
        }
        let notices = session.notices();
        if !notices.is_empty() {
            self.fallbacks = notices.iter().map(ToString::to_string).collect();
        }
    }

    /// A line that says how things stand, and under it what went wrong.
    pub(crate) fn bar(&self, ui: &mut Ui, session: &Session) {
        let name = self.path.file_name().unwrap_or_default().display();
        let line = match self.outcome {
            None => {
                RichText::new(format!("Following {name}: save it, and the demo changes.")).weak()
            }
            Some(Ok(from)) if session.playback().cursor() < from => RichText::new(format!(
                "Reloaded {name}. It takes over at tick {from}: play or step on to see it."
            )),
            Some(Ok(from)) => RichText::new(format!("Reloaded {name} at tick {from}.")),
            Some(Err(_)) => {
                RichText::new(format!("{name} was not reloaded, and the old chart runs on."))
                    .color(ui.visuals().error_fg_color)
            }
        };
        ui.add(Label::new(line).truncate()).on_hover_text(self.path.display().to_string());
        let (details, colour) = match &self.outcome {
            Some(Err(why)) => {
                (RichText::new(why.trim_end()).monospace(), ui.visuals().error_fg_color)
            }
            _ if !self.fallbacks.is_empty() => {
                (RichText::new(self.fallbacks.join("\n")), ui.visuals().warn_fg_color)
            }
            _ => return,
        };
        fsm_ui::dialog::details(ui, details.color(colour));
    }
}

fn explain(path: &Path, wrong: &SetupError) -> String {
    match wrong {
        SetupError::Chart(problems) => problems.render(&path.display().to_string()),
        _ => format!("cannot run {}: {wrong}", path.display()),
    }
}
