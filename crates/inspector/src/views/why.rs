//! The Why tab: what became of each row at the cursor, step by step, and why not another state.

use std::ops::ControlFlow;
use std::sync::Arc;

use egui::{
    Align, Button, ComboBox, Frame, Label, Layout, Panel, RichText, Role, ScrollArea, Ui,
    WidgetInfo,
};
use fsm_explain::why::{Explanation, RowStatus, Step, WhyNot};
use fsm_record::{AgentId, Tick};
use fsm_ui::Part;
use fsm_ui::theme::Palette;

use super::View;
use super::explanation::{ExplanationStyle, sentence};
use super::search::progress;
use super::side::Tab;
use crate::model::{Breakpoint, Command, FRAME_BUDGET, Request, Session, TroubleSearch, WhyCache};

pub const TITLE: &str = "Why";

#[derive(Default)]
pub struct Why {
    why_cache: WhyCache,
    backtrack: Option<TroubleSearch>,
    /// Where looking back has found nothing.
    untroubled: Option<(AgentId, Tick)>,
}

impl Tab for Why {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn is_offered(&self, _: &Session) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        self.why_cache.update(view.session);
        ui.add(Label::new(RichText::new(view.moment_title()).size(15.0)).truncate());
        self.stepper(ui);
        // Their heights are fixed, so that the rows above them have the same room on every tick.
        let foot =
            |id, height| Panel::bottom(id).frame(Frame::new()).resizable(false).exact_size(height);
        foot("trouble", 56.0).show(ui, |ui| self.trouble(ui, view));
        if let Some(part) = view.debugger.picked_in(view.session.chart_id()) {
            foot("picked", 0.45 * ui.available_height()).show(ui, |ui| self.picked(ui, view, part));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.body(ui, view));
        if let Some(step) = self.why_cache.step().filter(|it| is_shown(view, it)) {
            view.lit.active.clone_from(&step.after);
            view.lit.rows = step.fired().map(|row| (row, 1.0)).collect();
        }
    }
}

impl Why {
    fn stepper(&mut self, ui: &mut Ui) {
        let steps = self.why_cache.steps();
        let mut chosen = self.why_cache.chosen();
        let title = |step: Option<usize>| match step {
            Some(at) => format!("{} of {}: {}", at + 1, steps.len(), steps[at].title()),
            None => "The whole tick".to_owned(),
        };
        let next = chosen.map_or(0, |at| at + 1);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let back = ui.add_enabled(chosen.is_some(), Button::new("Back"));
            if back.on_hover_text("The step before, inside this tick").clicked() {
                chosen = chosen.and_then(|at| at.checked_sub(1));
            }
            let on = ui.add_enabled(next < steps.len(), Button::new("Next step"));
            if on.on_hover_text("The next step inside this tick").clicked() {
                chosen = Some(next);
            }
            let picker = ComboBox::from_id_salt("step").width(ui.available_width()).truncate();
            let shown = picker.selected_text(title(chosen)).show_ui(ui, |ui| {
                for step in [None].into_iter().chain((0..steps.len()).map(Some)) {
                    ui.selectable_value(&mut chosen, step, title(step));
                }
            });
            shown.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "Step"));
        });
        self.why_cache.choose(chosen);
    }

    fn body(&mut self, ui: &mut Ui, view: &mut View) {
        ui.add_space(4.0);
        let explanation = match self.why_cache.answer() {
            Some(Ok(explanation)) => explanation,
            Some(Err(cause)) => {
                ui.label("There is no explanation here.");
                ui.weak(sentence(&cause.to_string()));
                return;
            }
            None => return,
        };
        let mut chosen = self.why_cache.chosen();
        match self.why_cache.step() {
            Some(step) => {
                let sheet = sheet(view, is_shown(view, step));
                sheet.text(ui, RichText::new(step.title()));
                outcome(ui, view, step);
                ui.add_space(4.0);
                step.choices.iter().for_each(|choice| sheet.choice(ui, choice));
                sheet.states(ui, &step.states);
            }
            None => chosen = whole_tick(ui, view, explanation),
        }
        self.why_cache.choose(chosen);
    }

    /// The state or row that was clicked in the graph.
    fn picked(&self, ui: &mut Ui, view: &mut View, part: Part) {
        let chart = view.chart;
        let id = view.session.chart_id();
        let explanation = self.why_cache.answer().and_then(|it| it.as_ref().ok());
        let explanation = explanation.filter(|it| Arc::ptr_eq(it.chart(), view.session.chart()));
        let (heading, offer, ways) = match part {
            Part::State(state) => {
                let name = &view.names[state];
                let ways = explanation.map(|it| it.why_not(state));
                let is_asked = ways.as_ref().is_some_and(|ways| *ways != WhyNot::Active);
                let heading = if is_asked { format!("Why not {name}?") } else { name.to_string() };
                (heading, "Pause when it is entered", ways)
            }
            Part::Row(row) => (
                format!("A transition of {}", view.names[chart[row].source]),
                "Pause when it fires",
                None,
            ),
        };
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    view.requests.push(Request::Pick(None));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(heading).size(15.0)).truncate());
                });
            });
        });
        let mut is_set = view.lit.breakpoints.contains(&part);
        let can_be_hit = Breakpoint::new(view.session, id, part).is_some();
        if can_be_hit && ui.checkbox(&mut is_set, offer).changed() {
            view.requests.push(Request::ToggleBreakpoint(id, part));
        }
        let sheet = sheet(view, true);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match (part, &ways, explanation) {
            (_, Some(ways), _) => sheet.ways(ui, ways),
            (Part::Row(row), _, Some(explanation)) => sheet.row(ui, None, &explanation.status(row)),
            (Part::Row(row), ..) => _ = ui.monospace(chart.show_row(row)),
            (Part::State(_), ..) => {}
        });
        if let Some(WhyNot::Ways(ways)) = ways {
            view.lit.selected = ways.iter().flat_map(|way| &way.rows).map(|it| it.1.row).collect();
            view.lit.selected.sort_unstable();
        }
    }

    fn trouble(&mut self, ui: &mut Ui, view: &mut View) {
        let recording = view.session.recording();
        let here = (view.agent.id(), view.playback.cursor());
        if let Some(backtrack) = &mut self.backtrack {
            ui.ctx().request_repaint();
            if let ControlFlow::Break(found) = backtrack.work(recording, FRAME_BUDGET) {
                self.backtrack = None;
                self.untroubled = found.is_none().then_some(here);
                if let Some(trouble) = found {
                    self.why_cache.expect(&trouble);
                    view.send(Command::Select(trouble.agent));
                    view.send(Command::GoTo(trouble.tick));
                }
            }
        }
        ui.add_space(6.0);
        ui.weak(match self.untroubled == Some(here) {
            true => "No dropped event or fault before this tick",
            false => "The previous dropped event or fault",
        });
        if let Some(backtrack) = &self.backtrack {
            if progress(ui, backtrack.progress(recording), "Looking back", "Cancel") {
                self.backtrack = None;
            }
            return;
        }
        ui.horizontal(|ui| {
            let is_crowd = view.session.agent_list().is_crowd();
            if ui.button(if is_crowd { "Of this agent" } else { "Go there" }).clicked() {
                self.backtrack = Some(TroubleSearch::new(Some(here.0), here.1));
            }
            if is_crowd && ui.button("Of any agent").clicked() {
                self.backtrack = Some(TroubleSearch::new(None, here.1));
            }
        });
    }
}

/// Whether the ids of `step` are those of the graph. A hot reload can change them inside a tick.
fn is_shown(view: &View, step: &Step) -> bool {
    Arc::ptr_eq(&step.chart, view.session.chart())
}

fn sheet<'a>(view: &View<'a>, is_shown: bool) -> ExplanationStyle<'a> {
    let is_steady = view.playback.is_playing() || view.session.is_moving();
    ExplanationStyle { colours: is_shown.then_some(view.colours), is_steady }
}

/// Gives the step that was clicked.
fn whole_tick(ui: &mut Ui, view: &mut View, explanation: &Explanation) -> Option<usize> {
    let sheet = sheet(view, Arc::ptr_eq(explanation.chart(), view.session.chart()));
    let mut summary = explanation.summary();
    // What fired and the steps differ from tick to tick, too quickly to be read.
    if sheet.is_steady {
        sheet.states(ui, &summary);
        ui.weak("Pause to see the steps inside a tick.");
        return None;
    }
    for state in &mut summary {
        for row in state.rows.extract_if(.., |row| row.status == RowStatus::Fired) {
            sheet.row(ui, Some(&format!("in {}", state.name)), &row);
        }
    }
    let mut clicked = None;
    ui.weak(match explanation.steps() {
        [] => sentence(&explanation.to_string()),
        _ => "Steps inside this tick".to_owned(),
    });
    for (at, step) in explanation.steps().iter().enumerate() {
        let title = RichText::new(format!("{}. {}", at + 1, step.title()));
        if ui.link(title.color(Palette::of(ui).selected)).clicked() {
            clicked = Some(at);
        }
        if !step.effects.is_empty() || step.sender.is_some() {
            ui.indent(at, |ui| outcome(ui, view, step));
        }
    }
    ui.add_space(6.0);
    for step in explanation.steps().iter().filter(|step| is_shown(view, step)) {
        step.choices.iter().for_each(|choice| sheet.choice(ui, choice));
    }
    summary.retain(|state| !state.rows.is_empty());
    sheet.states(ui, &summary);
    if view.debugger.picked_in(view.session.chart_id()).is_none() {
        ui.add_space(8.0);
        ui.weak("Click a state in the graph to see what would lead there.");
    }
    clicked
}

/// The effects of `step`, and the way to whoever sent its event.
fn outcome(ui: &mut Ui, view: &mut View, step: &Step) {
    sheet(view, false).effects(ui, step);
    if let Some(sender) = step.sender.filter(|&it| view.session.recording().agent(it).is_some()) {
        let words = format!("Go to the sender, {}", view.agent_title(sender));
        if ui.add(Button::new(words).truncate()).clicked() {
            view.send(Command::Visit(sender));
        }
    }
}
