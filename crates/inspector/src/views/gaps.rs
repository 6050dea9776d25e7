//! The ticks on which the agent is not known, marked across the timeline.

use egui::{Align2, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo};
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;

/// Each gap that is in view, as a part of `rows`.
pub fn places<'a>(
    view: &View<'a>,
    axis: Axis,
    rows: Rect,
) -> impl Iterator<Item = (fsm_record::Gap, Rect)> + use<'a> {
    let (first, last) = axis.window.ticks(view.playback.now()).into_inner();
    let gaps = view.session.history().gaps().iter();
    let in_view = gaps.filter(move |gap| gap.from <= last && first < gap.until);
    in_view.map(move |&gap| (gap, axis.stretch(rows, gap.from, gap.until)))
}

pub fn mark(ui: &Ui, view: &View, axis: Axis, rows: Rect) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    for (gap, rect) in places(view, axis, rows) {
        painter.rect_filled(rect, 0.0, palette.canvas.lerp_to_gamma(palette.warning, 0.12));
        for edge in [rect.left(), rect.right()] {
            painter.vline(edge, rect.y_range(), Stroke::new(1.0, palette.warning));
        }
        if rect.width() > 32.0 {
            let place = rect.center_top() + egui::vec2(0.0, 4.0);
            let font = FontId::proportional(12.5);
            painter.text(place, Align2::CENTER_TOP, "Gap", font, palette.warning);
        }
        let words = format!("There is {gap}");
        let response = ui.interact(rect, ui.scope_id().with(("gap", gap.from)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &words));
        response.on_hover_text_at_pointer(words);
    }
}
