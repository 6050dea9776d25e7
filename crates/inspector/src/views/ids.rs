//! An `id` or a text over time. It has no size to plot, so it gets a lane of the values that it held.

use egui::{Align2, FontId, Rect, Ui, vec2};
use fsm_record::Column;
use fsm_ui::theme::Palette;

use super::axis::Axis;
use super::text::{name_in, one_line};
use super::{View, plot};
use crate::model::names::flattened;
use crate::model::series;

pub fn lane(ui: &Ui, view: &mut View, axis: Axis, column: &Column, gutter: Rect, strip: Rect) {
    let (palette, painter) = (Palette::of(ui), ui.painter_at(strip));
    let name = view.names.of_column(view.chart, column);
    let font = FontId::proportional(13.5);
    name_in(ui.painter(), gutter, Align2::LEFT_CENTER, &name, font, palette.muted);

    painter.rect_filled(strip, 3.0, palette.canvas);
    let ticks = axis.window.ticks(view.playback.now());
    for hold in series::holds(view.agent, column.name, ticks, 4.0 * axis.ticks_per_point()) {
        let rect = axis.stretch(strip, hold.from, hold.until);
        let rect = if rect.width() > 4.0 { rect.with_max_x(rect.right() - 1.0) } else { rect };
        painter.rect_filled(rect, 3.0, palette.rule);
        let text =
            hold.value.map_or("several".to_owned(), |value| flattened(&value.show(view.chart)));
        let label = one_line(&painter, &text, FontId::monospace(12.0), palette.text, f32::INFINITY);
        if label.size().x + 7.0 < rect.width() {
            let corner = rect.left_center() + vec2(5.0, -label.size().y / 2.0);
            painter.galley(corner, label, palette.text);
        }
    }
    plot::interact(ui, view, axis, column, strip);
}
