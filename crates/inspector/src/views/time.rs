//! The timeline: a ruler, a lane for each region, and under them a plot for each value.

use egui::{
    Align2, FontId, Painter, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use fsm_chart::{StateId, StateKind};

use fsm_ui::theme::Palette;

use super::axis::Axis;
use super::text::{name_in, one_line, shortened};
use super::{View, gaps, ids, plot};
use crate::model::TimeWindow;
use crate::model::lanes::{self, Block};
use crate::model::names::Name;

const GUTTER: f32 = 112.0;
const RULER_HEIGHT: f32 = 20.0;
const LANE_HEIGHT: f32 = 22.0;
const LOWEST_PLOT: f32 = 54.0;
const GAP: f32 = 4.0;

/// The regions worth a lane. The machine's is not, when it holds one parallel state throughout.
fn shown_lanes(view: &View) -> Vec<StateId> {
    let is_constant = matches!(view.chart[StateId::ROOT].children[..], [only] if view.chart[only].kind == StateKind::Parallel);
    view.chart.regions().skip(is_constant.into()).collect()
}

fn lanes_height(view: &View) -> f32 {
    (shown_lanes(view).len() + view.laned.len()) as f32 * (LANE_HEIGHT + GAP)
}

/// The height at which everything has comfortable room, in a window this high.
pub fn time_height(view: &View, window_height: f32) -> f32 {
    RULER_HEIGHT + lanes_height(view) + view.plotted.len() as f32 * 0.14 * window_height
}

pub fn time(ui: &mut Ui, view: &mut View) {
    ui.spacing_mut().item_spacing.y = GAP;
    let screen = (ui.max_rect().left() + GUTTER..=ui.max_rect().right()).into();
    let axis = Axis { window: view.playback.window(), screen };
    let (_, strip) = row(ui, RULER_HEIGHT);
    ruler(ui, view, axis, strip);

    let columns = view.plotted.clone();
    let plot_height = ((ui.available_height() - lanes_height(view)) / columns.len().max(1) as f32
        - GAP)
        .floor()
        .max(LOWEST_PLOT);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let top = ui.cursor().top();
        for shown in shown_lanes(view) {
            let (gutter, strip) = row(ui, LANE_HEIGHT);
            if ui.is_rect_visible(strip) {
                lane(ui, view, axis, shown, gutter, strip);
            }
        }
        for column in &view.laned.clone() {
            let (gutter, strip) = row(ui, LANE_HEIGHT);
            if ui.is_rect_visible(strip) {
                ids::lane(ui, view, axis, column, gutter, strip);
            }
        }
        for column in &columns {
            let (gutter, strip) = row(ui, plot_height);
            if ui.is_rect_visible(strip) {
                plot::plot(ui, view, axis, column, gutter, strip);
            }
        }
        let rows = Rect::from_x_y_ranges(screen, top..=ui.min_rect().bottom());
        gaps::mark(ui, view, axis, rows);
        axis.draw_cursor(ui, rows.y_range(), view.playback.cursor());
    });
}

/// Room for a name, and beside it for a stretch of time.
fn row(ui: &mut Ui, height: f32) -> (Rect, Rect) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let (gutter, strip) = rect.split_left_right_at_x(rect.left() + GUTTER);
    (gutter.with_max_x(gutter.right() - 8.0), strip)
}

fn ruler(ui: &Ui, view: &mut View, axis: Axis, strip: Rect) {
    let response = ui.interact(strip, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Ruler"));
    axis.interact(ui, &response, view);

    let (palette, painter, cursor) = (Palette::of(ui), ui.painter(), view.playback.cursor());
    let number =
        painter.layout_no_wrap(cursor.to_string(), FontId::monospace(11.0), palette.canvas);
    let half_flag = number.size().x / 2.0 + 5.0;
    let middle = axis.x(cursor).min(strip.right() - half_flag);
    let flag =
        Rect::from_x_y_ranges(middle - half_flag..=middle + half_flag, strip.y_range().shrink(1.5));
    let has_flag = axis.screen.contains(axis.x(cursor));
    for tick in lanes::ruler_marks(axis.window, 70.0 * axis.ticks_per_point()) {
        painter.vline(
            axis.x(tick),
            strip.center().y..=strip.bottom() + GAP,
            Stroke::new(1.0, palette.rule),
        );
        let label =
            painter.layout_no_wrap(tick.to_string(), FontId::proportional(11.0), palette.muted);
        let place =
            Align2::LEFT_BOTTOM.anchor_size(pos2(axis.x(tick) + 4.0, strip.bottom()), label.size());
        if place.right() < strip.right() && !(has_flag && place.intersects(flag)) {
            painter.galley(place.min, label, palette.muted);
        }
    }
    if has_flag {
        axis.draw_cursor(ui, (strip.center().y..=strip.bottom() + GAP).into(), cursor);
        painter.rect_filled(flag, 4.0, palette.accent);
        painter.galley(flag.center() - number.size() / 2.0, number, palette.canvas);
    }
}

fn lane(ui: &Ui, view: &mut View, axis: Axis, region: StateId, gutter: Rect, strip: Rect) {
    let (chart, palette, painter) = (view.chart, Palette::of(ui), ui.painter_at(strip));
    let name = if region == StateId::ROOT { &Name::plain("State") } else { &view.names[region] };
    name_in(
        ui.painter(),
        gutter,
        Align2::LEFT_CENTER,
        name,
        FontId::proportional(13.5),
        palette.muted,
    );
    let response = ui.interact(strip, ui.scope_id().with(region), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Lane {name}")));
    axis.interact(ui, &response, view);

    painter.rect_filled(strip, 3.0, palette.canvas);
    let lane = view.session.history().lane(region);
    let blocks = lanes::blocks(lane, axis.window, view.playback.now(), strip.width());
    for block in &blocks {
        let rect = axis.stretch(strip, block.from, block.until);
        let rect = if rect.width() > 4.0 { rect.with_max_x(rect.right() - 1.0) } else { rect };
        let (name, colour) = fill(ui, view, &painter, block, rect);
        let (font, room) = (FontId::proportional(12.5), rect.width() - 7.0);
        let label =
            one_line(&painter, &shortened(&painter, &name, &font, room), font, colour, room);
        if (!label.elided && label.size().x < rect.width())
            || (block.stays == 1 && rect.width() > 30.0)
        {
            let place =
                Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(5.0, 0.0), label.size());
            if block.stays > 1 {
                painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, palette.card);
            }
            painter.galley(place.min, label, colour);
        }
    }
    let hovered = response.hover_pos().map(|pointer| axis.tick_at(pointer.x));
    if let Some(block) = blocks
        .iter()
        .find(|block| hovered.is_some_and(|tick| (block.from..block.until).contains(&tick)))
    {
        let what = if block.stays == 1 {
            chart.path(block.state)
        } else {
            format!("{} short stays; zoom in to see them", block.stays)
        };
        response.on_hover_text_at_pointer(format!(
            "{what}\nticks {} to {}",
            block.from,
            block.until - 1
        ));
    }
}

/// Paints `block`, and gives the text for it with that text's colour.
fn fill(
    ui: &Ui,
    view: &View,
    painter: &Painter,
    block: &Block,
    rect: Rect,
) -> (Name, egui::Color32) {
    let (palette, swatch) = (Palette::of(ui), view.colours.of(block.state, ui));
    if block.stays == 1 {
        painter.rect_filled(rect, 3.0, swatch.solid);
        return (view.names[block.state].clone(), swatch.on_solid);
    }
    let painter = painter.with_clip_rect(rect);
    painter.rect_filled(rect, 0.0, palette.card);
    for stripe in 0..=((rect.width() + rect.height()) / 5.0) as u32 {
        let top = rect.left_top() + vec2(stripe as f32 * 5.0, 0.0);
        painter.line_segment(
            [top, top + vec2(-rect.height(), rect.height())],
            Stroke::new(1.2, palette.muted),
        );
    }
    (Name::plain(&format!("{} stays", block.stays)), palette.text)
}

/// The whole run in one bar, so that any tick is one drag away however far time is zoomed in.
pub fn overview(ui: &mut Ui, view: &mut View) {
    let (rect, response) = ui
        .allocate_exact_size(vec2(ui.available_width().max(0.0), 20.0), Sense::CLICK | Sense::DRAG);
    let (playback, palette, bar) = (view.playback, Palette::of(ui), rect.shrink2(vec2(7.0, 7.0)));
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
    for block in lanes::blocks(
        view.session.history().lane(lanes::telling(view.chart, StateId::ROOT)),
        axis.window,
        playback.now(),
        bar.width(),
    ) {
        let stretch = axis.stretch(bar, block.from, block.until);
        let colour =
            if block.stays == 1 { view.colours.of(block.state, ui).solid } else { palette.muted };
        painter.rect_filled(stretch, 0.0, colour.gamma_multiply(0.8));
    }
    for (_, gap) in gaps::places(view, axis, bar) {
        painter.rect_stroke(gap, 0.0, Stroke::new(1.0, palette.warning), egui::StrokeKind::Middle);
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
