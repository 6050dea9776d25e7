//! The Doctor tab: what looks wrong in the run, and what was never used.

use egui::{
    CollapsingHeader, CursorIcon, Frame, RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder,
    WidgetInfo,
};
use fsm_explain::doctor::{Case, Finding, Part, Severity};
use fsm_ui::theme::Palette;

use super::View;
use super::explanation::sentence;
use super::side::Tab;
use super::task::{prose, status};
use crate::model::{Command, DoctorReport, Session, Task};
use fsm_explain::counted;

#[derive(Default)]
pub struct Doctor {
    task: Task<DoctorReport>,
    hides_usage: bool,
}

impl Tab for Doctor {
    fn title(&self) -> &'static str {
        "Doctor"
    }

    fn is_offered(&self, _: &Session) -> bool {
        true
    }

    fn is_busy(&self) -> bool {
        self.task.is_busy()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let recording = view.session.recording();
        status(ui, &mut self.task, "Examining");
        let is_wanted = match &self.task {
            Task::Unasked if view.session.pending_seek().is_some() => {
                ui.weak("Waiting for the run to reach its tick.");
                false
            }
            Task::Unasked => true,
            Task::Running(_) => false,
            Task::Cancelled | Task::Failed(_) => ui.button("Examine again").clicked(),
            Task::Answered(doctor_report) => {
                let is_wanted = summary(ui, view, doctor_report);
                let mut shows_usage = !self.hides_usage;
                ui.checkbox(&mut shows_usage, "Show usage on the graph").on_hover_text(
                    "The share of time in each state, and how often each transition fired, of all agents",
                );
                self.hides_usage = !shows_usage;
                view.lit.tally = doctor_report.tally(view.session).filter(|_| shows_usage);
                ui.separator();
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| report(ui, view, doctor_report));
                is_wanted
            }
        };
        if is_wanted {
            self.task = Task::Running(DoctorReport::begin(recording));
            ui.ctx().request_repaint();
        }
    }
}

/// Gives whether to examine again.
fn summary(ui: &mut Ui, view: &View, doctor_report: &DoctorReport) -> bool {
    let palette = Palette::of(ui);
    let colour = if doctor_report.warnings() == 0 { palette.text } else { palette.warning };
    ui.label(RichText::new(doctor_report.headline()).size(16.0).color(colour));
    ui.weak(doctor_report.extent());
    let latest = view.session.recording().last_tick();
    let offer = |ui: &mut Ui| {
        let is_clicked = ui.button("Examine again").clicked();
        ui.weak(format!("now at tick {latest}"));
        is_clicked
    };
    latest > doctor_report.last_tick && ui.horizontal(offer).inner
}

fn report(ui: &mut Ui, view: &mut View, doctor_report: &DoctorReport) {
    for (place, finding) in doctor_report.report.findings.iter().enumerate() {
        ui.push_id(place, |ui| {
            card(ui, view, finding);
            other_cases(ui, view, finding);
        });
    }
    if doctor_report.report.omitted > 0 {
        ui.weak(format!("{} left out.", counted(doctor_report.report.omitted, "lesser finding")));
    }
    coverage(ui, doctor_report);
    unused(ui, view, doctor_report);
}

fn coverage(ui: &mut Ui, doctor_report: &DoctorReport) {
    let report = &doctor_report.report;
    let is_clean = doctor_report.warnings() == 0;
    CollapsingHeader::new("What was checked").default_open(is_clean).show(ui, |ui| {
        ui.weak(Vec::from_iter(report.checked.iter().map(|kind| kind.name())).join(", "));
    });
    if !report.unjudged.is_empty() {
        CollapsingHeader::new("What could not be judged").default_open(is_clean).show(ui, |ui| {
            report.unjudged.iter().for_each(|reason| _ = ui.label(prose(ui, reason)));
        });
    }
}

fn review(case: Case) -> Command {
    Command::Review { agent: case.agent, from: case.from, to: case.to }
}

fn card(ui: &mut Ui, view: &mut View, finding: &Finding) {
    let palette = Palette::of(ui);
    let case = finding.worst();
    let colour = match finding.severity {
        Severity::Warning => palette.warning,
        _ => palette.muted,
    };
    let is_at_cursor =
        view.agent.id() == case.agent && (case.from..=case.to).contains(&view.playback.cursor());
    let heading = format!("{}: {}", finding.severity.name(), finding.kind.name().replace('_', " "));
    let heading = sentence(&heading).trim_end_matches('.').to_owned();
    let card = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let edge = match (is_at_cursor, ui.response().hovered()) {
            (true, _) => palette.accent,
            (false, true) => palette.muted,
            (false, false) => palette.rule,
        };
        let frame = Frame::new().fill(palette.canvas).stroke(Stroke::new(1.0, edge));
        frame.corner_radius(4).inner_margin(8).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.colored_label(colour, &heading);
            ui.label(prose(ui, &finding.message));
        });
    });
    let response = card.response.on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| {
        let label = format!("{heading}, {}", whereabouts(view, case));
        WidgetInfo::selected(Role::Button, true, is_at_cursor, label)
    });
    if response.clicked() {
        view.send(review(case));
    }
}

fn whereabouts(view: &View, Case { agent, from, to, .. }: Case) -> String {
    let ticks = if from == to { format!("tick {from}") } else { format!("ticks {from} to {to}") };
    format!("{}, {ticks}", view.agent_title(agent))
}

fn other_cases(ui: &mut Ui, view: &mut View, finding: &Finding) {
    if finding.agents < 2 {
        return;
    }
    ui.collapsing(counted(finding.agents - 1, "other agent"), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        for &case in &finding.cases[1..] {
            if ui.link(whereabouts(view, case)).clicked() {
                view.send(review(case));
            }
        }
        if finding.agents > finding.cases.len() {
            ui.weak(format!("and {} more", finding.agents - finding.cases.len()));
        }
    });
}

fn unused(ui: &mut Ui, view: &View, doctor_report: &DoctorReport) {
    /// A longer list starts folded.
    const SHORT: usize = 12;
    let charts = &doctor_report.report.usage;
    for &chart in charts.keys() {
        let (states, rows): (Vec<_>, Vec<_>) =
            doctor_report.unused(chart).partition(|it| matches!(it.part, Part::State(_)));
        let place = if charts.len() > 1 {
            format!(" in {}", view.chart_title(chart))
        } else {
            String::new()
        };
        for (parts, noun, verb) in [(states, "state", "entered"), (rows, "transition", "fired")] {
            if parts.is_empty() {
                continue;
            }
            let heading = format!("{} never {verb}{place}", counted(parts.len(), noun));
            let list = CollapsingHeader::new(heading).id_salt((chart, noun));
            list.default_open(parts.len() <= SHORT).show(ui, |ui| {
                for part in parts {
                    ui.label(RichText::new(&part.text).monospace().size(11.5).weak());
                }
            });
        }
    }
}
