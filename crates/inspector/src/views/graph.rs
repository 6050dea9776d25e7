//! The state graph, and what a click on it asks for.

use egui::{
    Align2, CursorIcon, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use fsm_ui::Canvas;
use fsm_ui::theme::Palette;

use super::side::Side;
use super::text::one_line;
use super::{View, search, why};
use crate::model::{Hit, Request};

pub fn graph(ui: &mut Ui, view: &mut View, canvas: &mut Canvas, side: &mut Side) {
    let response = canvas.show(ui, view.chart, view.colours, &view.lit);
    if let Some(hit) = view.inquiry.hit() {
        banner(ui, response.rect, hit);
    }
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let part = pointer.and_then(|pointer| canvas.part_at(pointer));
    if part.is_some() && !response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    let is_click = response.clicked() && !response.double_clicked();
    if response.secondary_clicked() || (is_click && side.is_on(search::TITLE)) {
        let chart = view.session.chart_id();
        view.requests.extend(part.map(|part| Request::ToggleBreakpoint(chart, part)));
    } else if is_click {
        view.requests.push(Request::Pick(part));
        if part.is_some() {
            side.turn_to(why::TITLE);
        }
    }
}

/// Says why playback has paused, which the side panel cannot while it is closed.
fn banner(ui: &Ui, graph: Rect, hit: &Hit) {
    let (palette, painter, padding) = (Palette::of(ui), ui.painter(), vec2(8.0, 3.0));
    let (words, font) = (format!("Paused: {}", hit.cause), FontId::proportional(12.5));
    let text = one_line(painter, &words, font, palette.text, graph.width() - 28.0);
    let place =
        Align2::LEFT_TOP.anchor_size(graph.min + vec2(6.0, 6.0), text.size() + 2.0 * padding);
    painter.rect(place, 4.0, palette.card, Stroke::new(1.0, palette.error), StrokeKind::Inside);
    painter.galley(place.min + padding, text, palette.text);
    ui.interact(place, ui.scope_id().with("hit"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
}
