//! The list of errors and lints.

use egui::{Align, Button, Color32, Layout, RichText, ScrollArea, Ui};
use fsm_chart::LineIndex;

use super::remove_button;
use crate::views::{Action, View, colour_of, explain};
use fsm_ide::edit::Selection;

const LINE: f32 = 22.0;
/// Most messages take two lines, so the panel seldom changes its size during typing.
const MIN_ROW_HEIGHT: f32 = 2.0 * LINE;
/// The width of a line number, the Fix button and the margins.
const BESIDE_MESSAGE: f32 = 80.0;
const MAX_IN_VIEW: usize = 3;
const MAX_LISTED: usize = 100;

pub fn height(ui: &Ui, view: &View<'_>) -> f32 {
    let refused = if view.fields.typing.first_refused(view.session).is_some() { LINE } else { 0.0 };
    let rows = view.session.document().problems.iter().take(MAX_IN_VIEW).map(|problem| {
        let mut message = fsm_ui::prose(&problem.message, Color32::PLACEHOLDER);
        message.wrap.max_width = ui.available_width() - BESIDE_MESSAGE;
        let text = ui.painter().layout_job(message).size().y;
        MIN_ROW_HEIGHT.max(text + LINE / 2.0)
    });
    28.0 + refused + rows.sum::<f32>().min(MAX_IN_VIEW as f32 * MIN_ROW_HEIGHT)
}

pub fn list(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.session.document();
    let problems = &document.problems;
    let lines = LineIndex::new(document.text());
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let counts = [(errors, "error"), (problems.len() - errors, "warning")].into_iter();
    let counts = counts.filter(|&(count, _)| count > 0);
    let counts =
        counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    ui.add_space(6.0);
    refused_text(ui, view);
    if problems.is_empty() {
        ui.weak("No problems");
        return;
    }
    ui.label(counts.collect::<Vec<_>>().join(", "));
    let mut worst_first: Vec<_> = problems.iter().collect();
    worst_first.sort_by_key(|problem| !problem.is_error());
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        for problem in worst_first.into_iter().take(MAX_LISTED) {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                ui.add_space(8.0);
                let fixes = document.quick_fixes(problem);
                if !fixes.is_empty() {
                    let menu = ui.menu_button("Fix", |ui| {
                        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                        view.actions.extend(
                            fixes
                                .into_iter()
                                .filter(|fix| ui.button(&fix.title).clicked())
                                .map(|fix| Action::Edit(fix.edit)),
                        );
                    });
                    menu.response.accessible_name(format!(
                        "Fix line {}",
                        lines.place(problem.span.start).line
                    ));
                }
                ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                    let message =
                        format!("{}: {}", lines.place(problem.span.start).line, problem.message);
                    let button = Button::new(fsm_ui::prose(&message, colour_of(problem, ui)))
                        .frame_when_inactive(false)
                        .wrap();
                    if ui.add(button).on_hover_ui(|ui| explain(ui, problem)).clicked() {
                        view.actions.push(Action::Jump(problem.span));
                    }
                });
            });
        }
    });
}

/// Leads to text that the chart has not taken. If its field is gone, it can still be copied.
fn refused_text(ui: &mut Ui, view: &mut View<'_>) {
    let Some((typed, field)) = view.fields.typing.first_refused(view.session) else { return };
    let document = view.document();
    let words = match field {
        Some(field) => {
            let state = &document.chart[document.owner(field)].decl.name;
            format!("A field of {state} is not in the chart")
        }
        None => format!("Copy what was typed for {}", typed.state),
    };
    ui.horizontal(|ui| {
        if remove_button(ui, "what was typed") {
            view.actions.push(Action::DiscardRefused);
        }
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let link = ui.link(RichText::new(words).color(ui.visuals().error_fg_color));
        if !link.on_hover_text(RichText::new(&typed.text).monospace()).clicked() {
            return;
        }
        match field {
            Some(field) => {
                let owner = Selection::state(document.owner(field));
                view.actions.extend([Action::Show(owner), Action::Focus(field)]);
            }
            None => ui.ctx().copy_text(typed.text.clone()),
        }
    });
}
