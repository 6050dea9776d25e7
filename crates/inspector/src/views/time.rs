//! The timeline: a ruler, lanes and marks, and under them the counts of states and the plots of values.

use egui::{
    Align2, FontId, Painter, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use fsm_chart::{StateId, StateKind};

use fsm_ui::theme::Palette;

use super::axis::{self, Axis};
use super::text::{name_in, one_line, shortened, text_in};
use super::{View, census, gaps, marks, matches, plot, task_bars, values};
use crate::model::census::Censuses;
use crate::model::lanes::{self, Block};
use crate::model::names::Name;

const GUTTER: f32 = 112.0;
const RULER_HEIGHT: f32 = 20.0;
const LANE_HEIGHT: f32 = 22.0;
const MIN_PLOT_HEIGHT: f32 = 54.0;
const GAP: f32 = 4.0;

/// The regions worth a lane. The machine's is not, when it holds one parallel state throughout.
fn shown_lanes(view: &View) -> Vec<StateId> {
    let is_constant = matches!(view.chart[StateId::ROOT].children[..], [only] if view.chart[only].kind == StateKind::Parallel);
    view.chart.regions().skip(is_constant.into()).collect()
}

fn lanes_height(view: &View) -> f32 {
    let originals = view.original().map_or(0, |original| shown_lanes(&original).len());
    let marked = view.session.history().task_lanes().len()
        + view.marks.len()
        + usize::from(view.debugger.has_condition());
    (shown_lanes(view).len() + originals + view.laned.len() + marked) as f32 * (LANE_HEIGHT + GAP)
}

/// The height at which everything has comfortable room, if it is this wide in a window this high.
pub fn height(view: &View, width: f32, window_height: f32) -> f32 {
    let legends = view.counted.iter().map(|&it| census::extra_height(view, it, width - GUTTER));
    RULER_HEIGHT
        + legends.sum::<f32>()
        + lanes_height(view)
        + (view.plotted.len() + view.counted.len()) as f32 * 0.14 * window_height
}

pub fn time(ui: &mut Ui, view: &mut View, censuses: &mut Censuses) {
    ui.spacing_mut().item_spacing.y = GAP;
    let screen = (ui.max_rect().left() + GUTTER..=ui.max_rect().right()).into();
    let axis = Axis { window: view.playback.window(), screen };
    let [gutter, strip] = row(ui, RULER_HEIGHT);
    ruler(ui, view, axis, strip);
    if view.session.agent_list().is_crowd() {
        let who = view.agent_title(view.agent.id());
        let font = FontId::proportional(13.5);
        text_in(ui.painter(), gutter, Align2::LEFT_CENTER, &who, font, Palette::of(ui).text);
    }

    let plots = (view.plotted.len() + view.counted.len()).max(1) as f32;
    let legends =
        view.counted.iter().map(|&it| (it, census::extra_height(view, it, strip.width())));
    let legends: Vec<_> = legends.collect();
    let fixed = lanes_height(view) + legends.iter().map(|it| it.1).sum::<f32>();
    let plot_height = ((ui.available_height() - fixed) / plots - GAP).floor().max(MIN_PLOT_HEIGHT);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let top = ui.cursor().top();
        rows(ui, LANE_HEIGHT, shown_lanes(view), |ui, it, room| {
            lane(ui, view, axis, (it, "State"), room);
        });
        rows(
            ui,
            LANE_HEIGHT,
            (0..view.session.history().task_lanes().len()).collect(),
            |ui, it, room| {
                task_bars::lane(ui, view, axis, it, room);
            },
        );
        if let Some(mut original) = view.original() {
            rows(ui, LANE_HEIGHT, shown_lanes(&original), |ui, it, room| {
                lane(ui, &mut original, axis, (it, "Original"), room);
            });
            view.actions.append(&mut original.actions);
        }
        rows(ui, LANE_HEIGHT, vec![(); view.debugger.has_condition().into()], |ui, (), room| {
            matches::row(ui, view, axis, room);
        });
        rows(ui, LANE_HEIGHT, view.marks.clone(), |ui, it, room| {
            marks::row(ui, view, axis, it, room);
        });
        rows(ui, LANE_HEIGHT, view.laned.clone(), |ui, it, room| {
            values::lane(ui, view, axis, &it, room);
        });
        for (chart, legend) in legends {
            rows(ui, plot_height + legend, vec![chart], |ui, it, room| {
                census::census(ui, view, axis, censuses, it, room);
            });
        }
        rows(ui, plot_height, view.plotted.clone(), |ui, it, room| {
            plot::plot(ui, view, axis, &it, room);
        });
        let rows = Rect::from_x_y_ranges(screen, top..=ui.min_rect().bottom());
        gaps::mark(ui, view, axis, rows);
        if let Some((_, what_if)) = view.session.original() {
            let x = axis.x(what_if.tick + 1);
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

/// `run` is what the machine's own lane is called.
fn lane(
    ui: &Ui,
    view: &mut View,
    axis: Axis,
    (region, run): (StateId, &str),
    [gutter, strip]: [Rect; 2],
) {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(strip);
    let name = if region == StateId::ROOT { &Name::plain(run) } else { &view.names[region] };
    name_in(
        ui.painter(),
        gutter,
        Align2::LEFT_CENTER,
        name,
        FontId::proportional(13.5),
        palette.muted,
    );
    let response =
        ui.interact(strip, ui.scope_id().with((region, run)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Lane {name}")));
    axis.interact(ui, &response, view);

    painter.rect_filled(strip, 3.0, palette.canvas);
    let blocks = view.blocks(region, axis);
    let placed = axis.blocks(strip, &blocks, |block| (block.from, block.until));
    for &(block, rect) in &placed {
        let (name, colour) = fill(ui, view, &painter, block, rect);
        let font = FontId::proportional(12.5);
        let room = rect.width() - 7.0;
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
    let is_hovered = |rect: Rect| response.hover_pos().is_some_and(|it| rect.contains(it));
    if let Some((block, _)) = placed.iter().rfind(|(_, rect)| is_hovered(*rect)) {
        let what = if block.stays == 1 {
            view.session
                .recording()
                .chart(block.chart)
                .unwrap_or(view.session.chart())
                .path(block.state)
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
    let look = &view.styles[&block.chart];
    let palette = Palette::of(ui);
    let swatch = look.colours.of(block.state, ui);
    if block.stays == 1 {
        painter.rect_filled(rect, 3.0, swatch.solid);
        return (look.names[block.state].clone(), swatch.on_solid);
    }
    axis::hatch(painter, rect, palette);
    (Name::plain(&format!("{} stays", block.stays)), palette.text)
}
