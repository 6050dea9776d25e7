//! The tab that branches a demo at the cursor.

use std::collections::BTreeMap;
use std::path::Path;

use egui::{Button, Grid, ScrollArea, TextEdit, Ui};
use fsm_chart::StateId;
use fsm_sim::{Setup, WhatIf};
use fsm_ui::dialog::{FileKind, PathDialog, Reply, error_text};

use super::View;
use super::side::Tab;
use crate::model::Session;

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
        session.is_demo()
    }

    fn has_dialog(&self) -> bool {
        self.asking.is_some()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(setup) = view.session.setup() else { return };
        if let Some((_, what_if)) = view.session.original() {
            ui.label(format!("This is a branch, {what_if}."));
            ui.weak("The original is the second lane, and the blue lines and ring.");
            if ui.button("Back to the original").clicked() {
                view.branching = Some(Branching::End);
            }
            return;
        }
        ui.weak("Change something at the cursor, and run on beside the original.");
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            self.values(ui, view, setup);
            ui.add_space(4.0);
            self.chart_choice(ui, setup);
            if view.session.agent_list().is_crowd() {
                ui.checkbox(
                    &mut self.is_for_one,
                    format!("Only {}", view.agent_title(view.agent.id())),
                );
            }
            ui.add_space(4.0);
            let branch = Button::new(format!("Branch after tick {}", view.playback.cursor()));
            if ui.add(branch.selected(true)).clicked() {
                let what_if = self.what_if(view, setup);
                self.problem = what_if.as_ref().err().map(ToString::to_string);
                view.branching = what_if.ok().map(Branching::Begin);
            }
            self.problem.iter().for_each(|problem| error_text(ui, problem));
        });
    }
}

impl WhatIfTab {
    fn values(&mut self, ui: &mut Ui, view: &View, setup: &Setup) {
        let chart = view.chart;
        let now = |name: &str| Some(view.moment.as_ref()?.value(name)?.show(chart));
        let vars = chart[StateId::ROOT].vars.iter().map(|&var| chart[var].decl.name.as_str());
        let settings = setup.demo.settings.iter().zip(&setup.values);
        let settings = settings.filter(|(it, _)| vars.clone().all(|var| var != it.name));
        let settings =
            settings.map(|(it, start)| (it.name, now(it.name).unwrap_or(start.to_string())));
        let groups: [(&str, Vec<(&str, String)>); 3] = [
            ("Variables", vars.clone().map(|name| (name, now(name).unwrap_or_default())).collect()),
            (
                "Constants",
                chart
                    .consts
                    .iter()
                    .filter(|it| !it.is_argument)
                    .map(|it| (&*it.decl.name, chart.show(it.value)))
                    .collect(),
            ),
            ("The game", settings.collect()),
        ];
        Grid::new("values").num_columns(3).min_col_width(72.0).show(ui, |ui| {
            for (title, values) in groups {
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

    fn chart_choice(&mut self, ui: &mut Ui, setup: &Setup) {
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
        for (name, typed) in self.typed.iter().filter(|(_, typed)| !typed.trim().is_empty()) {
            what_if.set(setup, name, typed)?;
        }
        Ok(what_if)
    }
}

/// The name and text of the chart at `path`, if the demo can run it.
fn read(path: &Path, setup: &Setup) -> Result<(String, String), String> {
    let source = crate::files::read_chart(path, &mut Vec::new())?;
    WhatIf::after(0).use_chart(setup, &source).map_err(|problem| problem.to_string())?;
    Ok((path.file_name().unwrap_or_default().display().to_string(), source))
}
