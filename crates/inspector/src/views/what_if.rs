//! The tab that changes something at the cursor: it branches a demo, and works out an agent's other course
//! in a recording.

use std::collections::BTreeMap;
use std::path::Path;

use egui::{Button, Grid, ScrollArea, TextEdit, Ui};
use fsm_chart::StateId;
use fsm_sim::{Setup, WhatIf};
use fsm_ui::dialog::{FileKind, PathDialog, Reply, error_text};

use super::View;
use super::side::Tab;
use super::task::{prose, status};
use crate::model::{Alternative, Session, Task};

pub const TITLE: &str = "What if";

#[derive(Default)]
pub struct WhatIfTab {
    /// By the name of a variable, a constant or a setting. Empty text leaves it as it is.
    typed: BTreeMap<String, String>,
    /// Its file's name, and its text.
    chart: Option<(String, String)>,
    asking: Option<PathDialog>,
    is_for_one: bool,
    problem: Option<String>,
    working: Task<Alternative>,
}

/// What the user has decided on.
pub enum Branching {
    Begin(WhatIf),
    End,
}

impl Tab for WhatIfTab {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn is_offered(&self, session: &Session) -> bool {
        !session.recording().is_log()
    }

    fn is_busy(&self) -> bool {
        self.working.is_busy()
    }

    fn has_dialog(&self) -> bool {
        self.asking.is_some()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let setup = view.session.setup();
        if let Some((_, what_if)) = view.session.original() {
            ui.label(format!("This is a branch, {what_if}."));
            ui.weak("The original is the second lane, and the blue lines and ring.");
            if ui.button("Back to the original").clicked() {
                view.branching = Some(Branching::End);
            }
            return;
        }
        if let Some(alternative) = view.alternative {
            return account(ui, view, alternative);
        }
        ui.weak(match setup {
            Some(_) => "Change something at the cursor, and run on beside the original.",
            None => "Change something at the cursor, and see what this agent would have done with the recorded answers.",
        });
        let height = ui.available_height() - 130.0;
        ScrollArea::vertical()
            .max_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| self.values(ui, view, setup));
        ui.add_space(4.0);
        self.chart_choice(ui, setup);
        if setup.is_some() && view.session.agent_list().is_crowd() {
            ui.checkbox(
                &mut self.is_for_one,
                format!("Only {}", view.agent_title(view.agent.id())),
            );
        }
        ui.add_space(4.0);
        let branch = Button::new(format!("Branch after tick {}", view.playback.cursor()));
        match (ui.add(branch.selected(true)).clicked(), setup) {
            (false, _) => {}
            (true, Some(setup)) => {
                let what_if = self.what_if(view, setup);
                self.problem = what_if.as_ref().err().map(ToString::to_string);
                view.branching = what_if.ok().map(Branching::Begin);
            }
            (true, None) => {
                let source = self.chart.as_ref().map_or(&view.chart.source, |(_, source)| source);
                self.working = Task::Running(Alternative::begin(
                    view.session,
                    source.clone(),
                    self.changes(view, None),
                ));
            }
        }
        self.problem.iter().for_each(|problem| error_text(ui, problem));
        status(ui, &mut self.working, "Replaying");
        view.next_alternative = self.working.take_answer().map(Some);
    }
}

fn account(ui: &mut Ui, view: &mut View, alternative: &Alternative) {
    ui.label(format!(
        "{}, changed after tick {}.",
        view.agent_title(alternative.agent),
        alternative.tick
    ));
    if alternative.session.is_some() {
        ui.weak("Its other course is the lane \"What if\", and the blue lines.");
    }
    alternative.account.iter().for_each(|sentence| _ = ui.label(prose(ui, sentence)));
    if ui.button("Try something else").clicked() {
        view.next_alternative = Some(None);
    }
}

/// What can be changed, in groups, each with its value at the cursor.
fn changeable<'a>(
    view: &View<'a>,
    setup: Option<&Setup>,
) -> [(&'static str, Vec<(&'a str, String)>); 3] {
    let chart = view.chart;
    let now = |name: &str| Some(view.moment.as_ref()?.value(name)?.show_rounded(chart));
    let vars = chart[StateId::ROOT]
        .vars
        .iter()
        .map(|&var| &chart[var])
        .filter(|var| var.kind.is_written());
    let vars = vars.map(|var| var.decl.name.as_str());
    let constants = chart
        .consts
        .iter()
        .filter(|it| !it.is_argument)
        .map(|it| (&*it.decl.name, chart.show(it.value)));
    let settings =
        setup.into_iter().flat_map(|setup| setup.demo.settings.iter().zip(&setup.values));
    let settings = settings.filter(|(it, _)| vars.clone().all(|var| var != it.name));
    [
        ("Variables", vars.clone().map(|name| (name, now(name).unwrap_or_default())).collect()),
        ("Constants", constants.collect()),
        (
            "The game",
            settings
                .map(|(it, start)| (it.name, now(it.name).unwrap_or(start.to_string())))
                .collect(),
        ),
    ]
}

impl WhatIfTab {
    /// What has been typed into the fields that are shown.
    fn changes(&self, view: &View, setup: Option<&Setup>) -> Vec<(String, String)> {
        let names = changeable(view, setup).into_iter().flat_map(|(_, values)| values);
        let typed =
            names.filter_map(|(name, _)| Some((name.to_owned(), self.typed.get(name)?.clone())));
        typed.filter(|(_, typed)| !typed.trim().is_empty()).collect()
    }

    fn values(&mut self, ui: &mut Ui, view: &View, setup: Option<&Setup>) {
        Grid::new("values").num_columns(3).min_col_width(72.0).show(ui, |ui| {
            for (title, values) in changeable(view, setup) {
                for (place, (name, current)) in values.into_iter().enumerate() {
                    ui.weak(if place == 0 { title } else { "" });
                    ui.label(name);
                    let field =
                        TextEdit::singleline(self.typed.entry(name.to_owned()).or_default());
                    ui.add(field.hint_text(current).desired_width(80.0))
                        .accessible_name(format!("New {name}"));
                    ui.end_row();
                }
            }
        });
    }

    fn chart_choice(&mut self, ui: &mut Ui, setup: Option<&Setup>) {
        ui.horizontal(|ui| match &self.chart {
            Some((name, _)) => {
                ui.label(format!("With {name}"));
                let is_dropped = ui.button("Drop it").clicked();
                self.chart.take_if(|_| is_dropped);
            }
            None if ui.button("Another chart…").clicked() => {
                let kind =
                    FileKind { name: "Chart", extensions: fsm_formats::IMPORT_EXTENSIONS.to_vec() };
                self.asking = Some(PathDialog::open("Go on with another chart", kind, None));
            }
            None => {}
        });
        let Some(dialog) = &mut self.asking else { return };
        match dialog.show(ui.ctx()).map(|reply| reply.map(|path| read(&path, setup))) {
            Some(Reply::Given(Ok(chart))) => (self.chart, self.asking) = (Some(chart), None),
            Some(Reply::Given(Err(problem))) => dialog.complain(problem),
            Some(Reply::Cancelled) => self.asking = None,
            None => {}
        }
    }

    fn what_if(&self, view: &View, setup: &Setup) -> Result<WhatIf, fsm_sim::SetupError> {
        let mut what_if = WhatIf::after(view.playback.cursor());
        what_if.agent = self.is_for_one.then_some(view.agent.id().0 as usize);
        self.chart.iter().try_for_each(|(_, source)| what_if.use_chart(setup, source))?;
        for (name, typed) in self.changes(view, Some(setup)) {
            what_if.set(setup, &name, &typed)?;
        }
        Ok(what_if)
    }
}

/// The name and text of the chart at `path`, unless it is for a demo that cannot run it.
fn read(path: &Path, setup: Option<&Setup>) -> Result<(String, String), String> {
    let source = crate::files::read_chart(path, &mut Vec::new())?;
    setup
        .map_or(Ok(()), |setup| WhatIf::after(0).use_chart(setup, &source))
        .map_err(|problem| problem.to_string())?;
    Ok((path.file_name().unwrap_or_default().display().to_string(), source))
}
