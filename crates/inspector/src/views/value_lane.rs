//! A boolean, an enum, an `id` or a text over time. It has no size to plot, so it gets a lane of the
//! values that it held.

use egui::ecolor::Hsva;
use egui::{Align2, Color32, FontId, Rect, Ui, vec2};
use fsm_chart::Value;
use fsm_record::{Column, Sample};
use fsm_ui::theme::Palette;

use super::axis::{self, Axis};
use super::text::{name_in, one_line};
use super::{View, plot};

pub fn lane(ui: &Ui, view: &mut View, axis: Axis, column: &Column, [gutter, strip]: [Rect; 2]) {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(strip);
    let name = view.names.of_column(view.chart, column);
    let font = FontId::proportional(13.5);
    name_in(ui.painter(), gutter, Align2::LEFT_CENTER, &name, font, palette.muted);

    painter.rect_filled(strip, 3.0, palette.canvas);
    let ticks = axis.window.ticks(view.playback.now());
    let holds = view.session.history().series().holds(
        view.agent,
        column.name,
        ticks,
        4.0 * axis.ticks_per_point(),
    );
    for (hold, rect) in axis.blocks(strip, &holds, |hold| (hold.from, hold.until)) {
        let Some(value) = &hold.value else {
            axis::hatch(&painter, rect, palette);
            continue;
        };
        let text = value.show_rounded(view.chart);
        // A sliver has no room for its text, so it takes the colour at full strength.
        let strength = if rect.width() < 8.0 { 1.0 } else { 0.3 };
        let fill = palette.canvas.lerp_to_gamma(colour(ui, value, &text), strength);
        painter.rect_filled(rect, 3.0, fill);
        if rect.width() < axis::MIN_LABELLED_WIDTH {
            continue;
        }
        let label = one_line(&painter, &text, FontId::monospace(12.0), palette.text, f32::INFINITY);
        if label.size().x + 7.0 < rect.width() {
            let corner = rect.left_center() + vec2(5.0, -label.size().y / 2.0);
            painter.galley(corner, label, palette.text);
        }
    }
    plot::interact(ui, view, axis, column, strip);
}

/// The same value has the same colour.
fn colour(ui: &Ui, value: &Sample, text: &str) -> Color32 {
    const GOLDEN_RATIO: f32 = 0.618_034;
    if let Sample::Value(Value::Bool(is_true)) = *value {
        return if is_true { Palette::of(ui).selected } else { Palette::of(ui).muted };
    }
    let number = text.bytes().fold(0_u16, |sum, byte| (sum * 31 + u16::from(byte)) % 997);
    let brightness = if ui.visuals().dark_mode { 0.8 } else { 0.45 };
    Hsva::new((f32::from(number) * GOLDEN_RATIO).fract(), 0.85, brightness, 1.0).into()
}
