//! The timeline: a ruler, lanes and marks, and under them the values and the counts of states.

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_record::Column;
use fsm_ui::theme::Palette;

use super::axis::Axis;
use super::state_lanes::{self, PIN_WIDTH};
use super::text::text_in;
use super::{View, census, gaps, marks, matches, plot, task_bars, value_lane};
use crate::model::census::Censuses;
use crate::model::{lanes, series};

const GUTTER: f32 = 112.0;
const RULER_HEIGHT: f32 = 20.0;
const LANE_HEIGHT: f32 = 22.0;
const MARKS_HEIGHT: f32 = 16.0;
const MIN_PLOT_HEIGHT: f32 = 48.0;
const GAP: f32 = 4.0;
/// So many values come before the counts of states.
const FIRST_VALUES: usize = 3;

fn plot_count(view: &View) -> usize {
    view.chosen.iter().filter(|column| series::is_plotted(column)).count() + view.counted.len()
}

fn lanes_height(view: &View) -> f32 {
    let values = view.chosen.iter().filter(|column| !series::is_plotted(column)).count();
    let lanes = state_lanes::all(view).len()
        + view.session.history().task_lanes().len()
        + values
        + usize::from(view.debugger.has_condition());
    lanes as f32 * (LANE_HEIGHT + GAP) + view.marks.len() as f32 * (MARKS_HEIGHT + GAP)
}

/// The height at which everything has comfortable room, if it is this wide in a window this high.
pub fn height(view: &View, width: f32, window_height: f32) -> f32 {
    let legends = view.counted.iter().map(|&it| census::extra_height(view, it, width - GUTTER));
    RULER_HEIGHT
        + legends.sum::<f32>()
        + lanes_height(view)
        + plot_count(view) as f32 * 0.14 * window_height
}

pub fn time(ui: &mut Ui, view: &mut View, censuses: &mut Censuses) {
    ui.spacing_mut().item_spacing.y = GAP;
    let screen = (ui.max_rect().left() + GUTTER..=ui.max_rect().right()).into();
    let axis = Axis { window: view.playback.window(), screen };
    let [gutter, strip] = row(ui, RULER_HEIGHT);
    ruler(ui, view, axis, strip);
    if view.session.agent_list().is_crowd() && view.session.pinned().is_empty() {
        let (gutter, button) = gutter.split_left_right_at_x(gutter.right() - PIN_WIDTH);
        state_lanes::pin(ui, view, view.agent.id(), button);
        let who = view.agent_title(view.agent.id());
        let font = FontId::proportional(13.5);
        text_in(ui.painter(), gutter, Align2::LEFT_CENTER, &who, font, Palette::of(ui).text);
    }

    let plots = plot_count(view).max(1) as f32;
    let legends =
        view.counted.iter().map(|&it| (it, census::extra_height(view, it, strip.width())));
    let legends: Vec<_> = legends.collect();
    let fixed = lanes_height(view) + legends.iter().map(|it| it.1).sum::<f32>();
    let plot_height = ((ui.available_height() - fixed) / plots - GAP).floor().max(MIN_PLOT_HEIGHT);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let top = ui.cursor().top();
        let lanes =
            Vec::from_iter(state_lanes::all(view).into_iter().enumerate().map(|(place, lane)| {
                let room = row(ui, LANE_HEIGHT);
                if ui.is_rect_visible(room[1]) {
                    lane.show(ui, view, axis, place, room);
                }
                (lane, room[1])
            }));
        state_lanes::messages(ui, view, axis, &lanes);
        rows(
            ui,
            LANE_HEIGHT,
            (0..view.session.history().task_lanes().len()).collect(),
            |ui, it, room| {
                task_bars::lane(ui, view, axis, it, room);
            },
        );
        rows(ui, LANE_HEIGHT, vec![(); view.debugger.has_condition().into()], |ui, (), room| {
            matches::row(ui, view, axis, room);
        });
        rows(ui, MARKS_HEIGHT, view.marks.clone(), |ui, it, room| {
            marks::row(ui, view, axis, it, room);
        });
        let chosen = view.chosen.clone();
        let (first, rest) = chosen.split_at(FIRST_VALUES.min(chosen.len()));
        values(ui, view, axis, first, plot_height);
        for (chart, legend) in legends {
            rows(ui, plot_height + legend, vec![chart], |ui, it, room| {
                census::census(ui, view, axis, censuses, it, room);
            });
        }
        values(ui, view, axis, rest, plot_height);
        let rows = Rect::from_x_y_ranges(screen, top..=ui.min_rect().bottom());
        gaps::mark(ui, view, axis, rows);
        if let Some(other) = view.other_course {
            let x = axis.x(other.fork + 1);
            let stroke = Stroke::new(1.5, Palette::of(ui).selected);
            ui.painter_at(rows).vline(x, rows.y_range(), stroke);
        }
        for cluster in marks::clusters(view.session.history().reloads(), axis) {
            let stroke = Stroke::new(1.0, Palette::of(ui).selected);
            ui.painter_at(rows).vline(axis.x(cluster[0]), rows.y_range(), stroke);
        }
        axis.draw_cursor(ui, rows.y_range(), view.playback.cursor());
    });
}

fn values(ui: &mut Ui, view: &mut View, axis: Axis, columns: &[Column], plot_height: f32) {
    for column in columns {
        let is_plotted = series::is_plotted(column);
        let room = row(ui, if is_plotted { plot_height } else { LANE_HEIGHT });
        match (ui.is_rect_visible(room[1]), is_plotted) {
            (true, true) => plot::plot(ui, view, axis, column, room),
            (true, false) => value_lane::lane(ui, view, axis, column, room),
            (false, _) => {}
        }
    }
}

/// Makes a row for each of `items`, and draws those that are in sight.
fn rows<T>(ui: &mut Ui, height: f32, items: Vec<T>, mut draw: impl FnMut(&mut Ui, T, [Rect; 2])) {
    for item in items {
        let room = row(ui, height);
        if ui.is_rect_visible(room[1]) {
            draw(ui, item, room);
        }
    }
}

/// Room for a name, and beside it for a stretch of time.
fn row(ui: &mut Ui, height: f32) -> [Rect; 2] {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let (gutter, strip) = rect.split_left_right_at_x(rect.left() + GUTTER);
    [gutter.with_max_x(gutter.right() - 8.0), strip]
}

fn ruler(ui: &Ui, view: &mut View, axis: Axis, strip: Rect) {
    let response = ui.interact(strip, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Ruler"));
    axis.interact(ui, &response, view);

    let palette = Palette::of(ui);
    let painter = ui.painter();
    let cursor = view.playback.cursor();
    let number =
        painter.layout_no_wrap(cursor.to_string(), FontId::monospace(11.0), palette.canvas);
    let half_flag = number.size().x / 2.0 + 5.0;
    let middle = axis.x(cursor).min(strip.right() - half_flag);
    let flag =
        Rect::from_x_y_ranges(middle - half_flag..=middle + half_flag, strip.y_range().shrink(1.5));
    let has_flag = axis.screen.contains(axis.x(cursor));
    let spacing = (7.0 * (axis.window.end() as u64).to_string().len() as f64 + 20.0).max(70.0);
    for tick in lanes::ruler_marks(axis.window, spacing * axis.ticks_per_point()) {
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
