//! A state's transitions, in priority order, and those that it inherits.

use egui::{AtomExt as _, Button, CursorIcon, Frame, Id, Rect, RichText, Sense, Stroke, Ui, vec2};
use fsm_chart::{RowId, StateId};
use fsm_ui::theme::Palette;

use super::{heading, remove_button};
use crate::commands::Command;
use crate::views::{Action, View, colour_of};
use fsm_ide::edit::{Edit, Field, Selection};

pub fn own(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let rows = &view.document().chart[state].rows;
    if rows.is_empty() {
        ui.weak("None yet.");
    }
    let cards: Vec<Card> = rows.iter().map(|&row| card(ui, view, row)).collect();
    let held = cards.iter().find(|card| card.grip.dragged() || card.grip.drag_stopped());
    let (Some(held), Some(pointer)) = (held, ui.ctx().pointer_interact_pos()) else { return };
    let before = cards.iter().find(|card| pointer.y < card.rect.center().y);
    let y = before.map_or(cards[cards.len() - 1].rect.bottom() + 1.5, |card| card.rect.top() - 1.5);
    ui.painter().rect_filled(held.rect, 5.0, Palette::of(ui).panel.gamma_multiply(0.6));
    ui.painter().hline(held.rect.x_range(), y, Stroke::new(2.0, Palette::of(ui).selected));
    if held.grip.drag_stopped() {
        view.edit(Edit::MoveRow { row: held.row, state, before: before.map(|card| card.row) });
    }
}

struct Card {
    row: RowId,
    rect: Rect,
    /// What it is dragged by.
    grip: egui::Response,
}

fn card(ui: &mut Ui, view: &mut View<'_>, row: RowId) -> Card {
    let document = view.document();
    let palette = Palette::of(ui);
    let chart = &document.chart;
    let is_open = view.session.selection().only_row() == Some(row);
    let problems = document.problems_in(chart[row].span);
    let edge = match problems.iter().max_by_key(|problem| problem.is_error()) {
        _ if is_open => palette.selected,
        Some(worst) => colour_of(worst, ui),
        None => palette.rule,
    };
    let frame = Frame::new().fill(palette.card).stroke(Stroke::new(1.0, edge)).corner_radius(5);
    let shown = frame.inner_margin(3).show(ui, |ui| {
        let grip = ui.horizontal(|ui| summary(ui, view, row, is_open)).inner;
        if is_open {
            view.labelled(ui, "Trigger", Field::Trigger(row));
            view.labelled(ui, "Guard", Field::Guard(row));
            view.labelled(ui, "Target", Field::Targets(row));
            view.labelled(ui, "Do", Field::Actions(row));
            if Command::ResetArrows.applies_to(view.session) {
                super::form_line(ui, "", |ui| {
                    view.button(ui, "Reset the arrow", Command::ResetArrows);
                });
            }
            problems.iter().for_each(|problem| view.explain_and_mend(ui, problem));
        }
        grip
    });
    let last_open = Id::unique("open row");
    if is_open && ui.data(|data| data.get_temp(last_open)) != Some(row) {
        ui.data_mut(|data| data.insert_temp(last_open, row));
        shown.response.scroll_to_me(None);
    }
    Card { row, rect: shown.response.rect, grip: shown.inner }
}

/// The transition in short. A click opens it and a drag moves it.
fn summary(ui: &mut Ui, view: &mut View<'_>, row: RowId, is_open: bool) -> egui::Response {
    let chart = &view.document().chart;
    ui.spacing_mut().item_spacing.x = 0.0;
    let size = vec2(ui.available_width() - 26.0, ui.spacing().interact_size.y);
    // The shortest wording leaves room for the target.
    let written = match chart[row].targets_span {
        Some(targets) => {
            format!("{} -> {}", chart.arrow_label(row).replace('\n', " "), chart.excerpt(targets))
        }
        None => chart.excerpt(chart[row].span),
    };
    let text = RichText::new(written).monospace().size(11.5);
    let button =
        Button::new((egui::Atom::default().atom_size(vec2(6.0, 0.0)), text, egui::Atom::grow()));
    let button = button.frame_when_inactive(false).wrap().sense(Sense::click_and_drag());
    let grip =
        ui.add_sized(size, button).accessible_name(format!("Transition {}", chart.show_row(row)));
    for dot in [-4.0, 0.0, 4.0].into_iter().flat_map(|y| [vec2(6.0, y), vec2(10.0, y)]) {
        ui.painter().circle_filled(grip.rect.left_center() + dot, 1.0, Palette::of(ui).muted);
    }
    if grip.clicked() {
        let source = Selection::state(chart[row].source);
        view.actions.push(Action::Select(if is_open { source } else { Selection::row(row) }));
    }
    if remove_button(ui, &format!("the transition {}", chart.show_row(row))) {
        view.edit(Edit::Delete(Selection::row(row)));
    }
    grip.on_hover_and_drag_cursor(CursorIcon::Grab)
}

/// The transitions of the states around `state`, which are asked after its own.
pub fn inherited(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let chart = &view.document().chart;
    for above in chart.lineage(state).skip(1).filter(|&above| !chart[above].rows.is_empty()) {
        heading(ui, &format!("Then, from {}", chart[above].decl.name), |_| ());
        for &row in &chart[above].rows {
            let text = RichText::new(chart.excerpt(chart[row].span)).monospace().size(11.5).weak();
            if ui.add(Button::new(text).frame_when_inactive(false).wrap()).clicked() {
                view.actions.push(Action::Show(Selection::row(row)));
            }
        }
    }
}
