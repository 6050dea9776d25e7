//! The bar of the whole run.

use egui::{Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_chart::StateId;
use fsm_ui::theme::Palette;

use super::axis::Axis;
use super::{View, gaps, marks};
use crate::model::{TimeWindow, lanes};

/// The whole run in one bar, so that any tick is one drag away however far time is zoomed in.
pub fn overview(ui: &mut Ui, view: &mut View) {
    let (rect, response) = ui
        .allocate_exact_size(vec2(ui.available_width().max(0.0), 20.0), Sense::CLICK | Sense::DRAG);
    let playback = view.playback;
    let palette = Palette::of(ui);
    let bar = rect.shrink2(vec2(7.0, 7.0));
    let axis = Axis {
        window: TimeWindow {
            start: playback.first() as f64,
            span: (playback.now() - playback.first()).max(1) as f64,
        },
        screen: bar.x_range(),
    };
    response.widget_info(|| WidgetInfo::slider(true, playback.cursor() as f64, "Whole run"));
    if !bar.is_positive() {
        return;
    }
    axis.scrub(ui, &response, view);

    let painter = ui.painter_at(rect);
    painter.rect_filled(bar, 2.0, palette.rule);
    let blocks =
        view.blocks(view.session.history(), lanes::telling(view.chart, StateId::ROOT), axis);
    for (block, stretch) in axis.blocks(bar, &blocks, |block| (block.from, block.until)) {
        let colour = if block.stays == 1 {
            view.styles[&block.chart].colours.of(block.state, ui).solid
        } else {
            palette.muted
        };
        painter.rect_filled(stretch, 0.0, colour.gamma_multiply(0.8));
    }
    for (_, gap) in gaps::places(view, axis, bar) {
        painter.rect_stroke(gap, 0.0, Stroke::new(1.0, palette.warning), egui::StrokeKind::Middle);
    }
    for row in view.marks.iter().filter(|row| row.tells.is_none()) {
        for cluster in marks::clusters(row.ticks, axis) {
            painter.vline(
                axis.x(cluster[0]),
                bar.y_range().expand(4.0),
                (2.0, (row.colour)(palette)),
            );
        }
    }
    let in_view = axis.stretch(bar, playback.window().start as u64, playback.window().end() as u64);
    if in_view.width() < bar.width() - 1.0 {
        painter.rect_stroke(
            in_view.expand2(vec2(1.0, 4.0)),
            3.0,
            Stroke::new(1.0, palette.muted),
            egui::StrokeKind::Outside,
        );
    }
    painter.circle(
        pos2(axis.x(playback.cursor()), bar.center().y),
        5.5,
        palette.accent,
        Stroke::new(1.5, palette.panel),
    );
    response.on_hover_text(format!(
        "The whole run: ticks {} to {}",
        playback.first(),
        playback.now()
    ));
}
