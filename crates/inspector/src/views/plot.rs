//! One value over time, on bands in the states' colours, with the thresholds that guards test.

use egui::{Align2, FontId, Rect, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2};
use egui_plot::{HLine, Line, LineStyle, Plot, PlotBounds, PlotTransform, Span};
use fsm_chart::StateId;
use fsm_core::VarKind;
use fsm_record::Column;
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::text::{font_to_fit, name_in, text_in};

use crate::model::lanes;
use crate::model::series::{self, Point, Threshold};

pub fn plot(ui: &mut Ui, view: &mut View, axis: Axis, column: &Column, [gutter, strip]: [Rect; 2]) {
    let painter = ui.painter();
    let palette = Palette::of(ui);
    let name = view.names.of_column(view.chart, column);
    let value = current(view, column);
    let (above, below) = gutter.split_top_bottom_at_fraction(0.46);
    name_in(painter, above, Align2::LEFT_BOTTOM, &name, FontId::proportional(13.5), palette.muted);
    let font = font_to_fit(painter, &value, 16, below.width());
    text_in(painter, below, Align2::LEFT_TOP, &value, font, palette.text);

    let ticks = axis.window.ticks(view.playback.now());
    let outline = view.session.history().series().outline(
        view.agent,
        column.name,
        ticks,
        strip.width() as usize,
    );
    draw(ui, view, axis, column, &outline, strip);
    mark_non_finite(ui, view, axis, column, strip);
    interact(ui, view, axis, column, strip);
}

/// A band wherever the line breaks because the value is NaN or infinite. A score is NaN by design.
fn mark_non_finite(ui: &Ui, view: &View, axis: Axis, column: &Column, strip: Rect) {
    let is_score = column.var.is_some_and(|var| view.chart[var].kind == VarKind::Score);
    let Some(summary) = view.session.history().columns().get(column.name).filter(|_| !is_score)
    else {
        return;
    };
    let palette = Palette::of(ui);
    let painter = ui.painter_at(strip);
    let ticks = axis.window.ticks(view.playback.now());
    let in_view =
        &summary.non_finite[summary.non_finite.partition_point(|it| it.0.end <= *ticks.start())..];
    let mut drawn_to = f32::NEG_INFINITY;
    for (held, value) in in_view.iter().take_while(|it| it.0.start <= *ticks.end()) {
        let band = axis.stretch(strip, held.start, held.end);
        if band.right() <= drawn_to {
            continue;
        }
        drawn_to = band.right() + 1.0;
        painter.rect_filled(band, 0.0, palette.error.gamma_multiply(0.2));
        painter.vline(band.left(), band.y_range(), Stroke::new(1.5, palette.error));
        if band.width() > 34.0 {
            painter.text(
                band.center(),
                Align2::CENTER_CENTER,
                value,
                FontId::monospace(12.0),
                palette.error,
            );
        }
    }
}

fn current(view: &View, column: &Column) -> String {
    let value = view.moment.as_ref().and_then(|moment| moment.value(column.name));
    value.map_or("–".to_owned(), |value| value.show_rounded(view.chart))
}

/// Gives `strip` the gestures of the time axis, and a tooltip of the value under the pointer.
pub fn interact(ui: &Ui, view: &mut View, axis: Axis, column: &Column, strip: Rect) {
    let chart = view.chart;
    let playback = view.playback;
    let shown = current(view, column);
    let response =
        ui.interact(strip, ui.scope_id().with(("plot", column.name)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Plot of {}, now {shown}", column.name))
    });
    axis.interact(ui, &response, view);
    let hovered = response
        .hover_pos()
        .map(|pointer| axis.tick_at(pointer.x))
        .filter(|&tick| tick <= playback.now());
    if let Some((tick, value)) =
        hovered.and_then(|tick| Some((tick, view.agent.at(tick)?.value(column.name)?)))
    {
        response.on_hover_text_at_pointer(format!(
            "{} = {} at tick {tick}",
            column.name,
            value.show(chart)
        ));
    }
}

fn draw(
    ui: &mut Ui,
    view: &View,
    axis: Axis,
    column: &Column,
    outline: &[Vec<Point>],
    strip: Rect,
) {
    let chart = view.chart;
    let playback = view.playback;
    let palette = Palette::of(ui);
    let thresholds = column.var.map(|var| series::thresholds(chart, var)).unwrap_or_default();
    let other = view.other_course.map_or_else(Default::default, |other| {
        other.session.history().series().outline(
            other.session.agent(),
            column.name,
            axis.window.ticks(playback.now()),
            strip.width() as usize,
        )
    });
    let heights = || {
        outline
            .iter()
            .chain(&*other)
            .flatten()
            .map(|point| point[1])
            .chain(thresholds.iter().map(|threshold| threshold.value))
    };
    let (low, high) =
        (heights().reduce(f64::min).unwrap_or(0.0), heights().reduce(f64::max).unwrap_or(1.0));
    let margin = if high > low {
        (high - low) * 9.0 / f64::from(strip.height() - 18.0)
    } else {
        high.abs().max(1.0)
    };
    let owner = column.var.map_or(StateId::ROOT, |var| chart[var].state);
    let blocks = view.blocks(view.session.history(), lanes::telling(chart, owner), axis);
    let bands: Vec<_> = blocks
        .iter()
        .map(|block| {
            let fill = if block.stays == 1 {
                view.styles[&block.chart].colours.of(block.state, ui).wash
            } else {
                palette.card
            };
            Span::new("", block.from as f64..=block.until as f64).fill(fill).border_width(0.0)
        })
        .collect();

    ui.painter().rect_filled(strip, 3.0, palette.canvas);
    let plot = Plot::new(column.name)
        .width(strip.width())
        .height(strip.height())
        .min_size(egui::Vec2::ZERO)
        .sense(Sense::hover());
    let bare =
        plot.show_axes(false).show_grid(false).show_background(false).show_x(false).show_y(false);
    let fixed =
        bare.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let drawn = fixed.show(&mut ui.new_child(UiBuilder::new().max_rect(strip)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.window.start, low - margin],
            [axis.window.end(), high + margin],
        ));
        bands.into_iter().for_each(|band| plot.span(band));
        for threshold in &thresholds {
            plot.hline(
                HLine::new("", threshold.value)
                    .stroke(Stroke::new(1.0, palette.muted.gamma_multiply(0.7)))
                    .style(LineStyle::dashed_dense()),
            );
        }
        for points in &*other {
            let line = Line::new("", points.clone()).allow_band(false);
            plot.line(line.stroke(Stroke::new(1.7, palette.selected)));
        }
        for points in outline {
            let line = Line::new("", points.clone()).allow_band(false);
            plot.line(line.stroke(Stroke::new(1.7, palette.text)));
        }
    });
    let ends = [low, high].into_iter().filter(|_| !outline.is_empty()).filter_map(|value| {
        Some(Threshold { value, label: series::number_at(column.kind, value)?.show_rounded(chart) })
    });
    label_heights(ui, &drawn.transform, thresholds.iter().cloned().chain(ends));
    let at_cursor = view.moment.as_ref().and_then(|moment| moment.value(column.name));
    if let Some(value) = at_cursor.filter(|value| value.to_f64().is_finite()) {
        let point =
            pos2(axis.x(playback.cursor()), drawn.transform.position_from_point_y(value.to_f64()));
        ui.painter_at(strip).circle_filled(point, 3.5, palette.accent);
    }
}

/// Writes each label at its height, unless an earlier one is in the way.
fn label_heights(ui: &Ui, transform: &PlotTransform, marks: impl Iterator<Item = Threshold>) {
    let palette = Palette::of(ui);
    let frame = *transform.frame();
    let mut taken: Vec<Rect> = Vec::new();
    for Threshold { value, label } in marks {
        let text = ui.painter().layout_no_wrap(label, FontId::monospace(11.0), palette.muted);
        let place = Align2::LEFT_CENTER.anchor_size(
            pos2(frame.left() + 6.0, transform.position_from_point_y(value)),
            text.size(),
        );
        if !taken.iter().any(|other| other.shrink(2.5).intersects(place)) {
            ui.painter().rect_filled(place.expand2(egui::vec2(3.0, 0.0)), 3.0, palette.canvas);
            ui.painter().galley(place.min, text, palette.muted);
            taken.push(place);
        }
    }
}
