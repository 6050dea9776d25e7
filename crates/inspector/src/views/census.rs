//! A line for each state of a chart: how many agents are in it.

use egui::{
    Align2, Color32, FontId, Mesh, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2,
    vec2,
};
use fsm_chart::StateId;
use fsm_record::{Bucket, ChartId, Tick};
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::text::{one_line, text_in};
use crate::model::census::{Censuses, Count};
use crate::model::series;

const LEGEND_HEIGHT: f32 = 18.0;

pub fn census(
    ui: &Ui,
    view: &mut View,
    axis: Axis,
    censuses: &mut Censuses,
    chart: ChartId,
    [gutter, strip]: [Rect; 2],
) {
    let (palette, look, recording) =
        (Palette::of(ui), &view.looks[&chart], view.session.recording());
    let ticks = axis.window.ticks(view.playback.now());
    let counts = censuses.of(recording, chart, ticks, strip.width() as usize);
    let count_at = |tick: Tick, state: StateId| {
        recording.census(chart, state, tick..=tick, 1).first().map_or(0, |it| it.last as usize)
    };
    let tally = |tick: Tick| -> Vec<String> {
        let entry = |it: &Count| format!("{} {}", look.names[it.state], count_at(tick, it.state));
        counts.iter().map(entry).collect()
    };

    let (title, cursor) = (view.chart_title(chart), view.playback.cursor());
    let (above, below) = gutter.split_top_bottom_at_fraction(0.46);
    let total = count_at(cursor, StateId::ROOT);
    let total = format!("{total} agent{}", if total == 1 { "" } else { "s" });
    text_in(
        ui.painter(),
        above,
        Align2::LEFT_BOTTOM,
        &title,
        FontId::proportional(13.5),
        palette.muted,
    );
    text_in(
        ui.painter(),
        below,
        Align2::LEFT_TOP,
        &total,
        FontId::proportional(15.0),
        palette.text,
    );

    ui.painter().rect_filled(strip, 3.0, palette.canvas);
    let (top, field) = strip.split_top_bottom_at_y(strip.top() + LEGEND_HEIGHT);
    let entries = tally(cursor);
    let alone = legend(ui, view, chart, counts.iter().map(|count| count.state).zip(&entries), top);
    lines(ui, view, axis, chart, alone.map_or(counts, |place| &counts[place..=place]), field);

    let response =
        ui.interact(strip, ui.scope_id().with(("census", chart)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Count of {title}: {}", entries.join(", ")))
    });
    axis.interact(ui, &response, view);
    let hovered =
        response.hover_pos().filter(|_| alone.is_none()).map(|pointer| axis.tick_at(pointer.x));
    if let Some(tick) = hovered.filter(|&tick| tick <= view.playback.now()) {
        response.on_hover_text_at_pointer(format!("At tick {tick}\n{}", tally(tick).join("\n")));
    }
}

fn lines(ui: &Ui, view: &View, axis: Axis, chart: ChartId, counts: &[Count], field: Rect) {
    let (palette, painter) = (Palette::of(ui), ui.painter_at(field));
    let buckets = counts.iter().flat_map(|count| &count.buckets);
    let most = buckets.map(|bucket| bucket.high.value).fold(1.0, f64::max);
    let (top, bottom) = (field.top() + 3.0, field.bottom() - 3.0);
    let place = |[tick, count]: series::Point| {
        pos2(axis.x(tick as Tick), egui::lerp(bottom..=top, (count / most) as f32))
    };
    for height in [top, bottom] {
        painter.hline(field.x_range(), height, Stroke::new(1.0, palette.rule));
    }
    for Count { state, buckets } in counts {
        let colour = view.looks[&chart].colours.of(*state, ui).solid;
        for run in buckets.chunk_by(|a: &Bucket, b| a.until == b.from) {
            let points: Vec<Pos2> = run.iter().flat_map(series::ends).map(place).collect();
            // A level stretch is one segment, or it would look dotted.
            let levels = points.chunk_by(|a, b| a.y == b.y);
            let mut corners: Vec<_> = levels.flat_map(|it| [it[0], it[it.len() - 1]]).collect();
            corners.dedup();
            painter.add(area(&corners, bottom, colour.gamma_multiply(0.16)));
            // As segments, because a path grows thorns where it turns straight back.
            let drawn = corners.windows(2).filter(|ends| ends[0].y.min(ends[1].y) < bottom);
            painter.extend(drawn.map(|it| Shape::line_segment([it[0], it[1]], (1.5, colour))));
        }
    }
    let label = painter.layout_no_wrap(most.to_string(), FontId::monospace(10.5), palette.muted);
    let room = Rect::from_min_size(pos2(field.left() + 6.0, top + 2.0), label.size());
    painter.rect_filled(room.expand2(vec2(3.0, 0.0)), 3.0, palette.canvas);
    painter.galley(room.min, label, palette.muted);
}

/// What lies between a line and the height `floor`.
fn area(line: &[Pos2], floor: f32, colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for (place, &point) in (0_u32..).step_by(2).zip(line) {
        mesh.colored_vertex(point, colour);
        mesh.colored_vertex(pos2(point.x, floor), colour);
        if place > 0 {
            mesh.add_triangle(place - 2, place - 1, place);
            mesh.add_triangle(place - 1, place, place + 1);
        }
    }
    mesh
}

/// As many entries as fit; the tooltip has them all. It gives the place of the one under the pointer.
fn legend<'a>(
    ui: &Ui,
    view: &View,
    chart: ChartId,
    entries: impl Iterator<Item = (StateId, &'a String)>,
    room: Rect,
) -> Option<usize> {
    let (palette, painter, font) = (Palette::of(ui), ui.painter(), FontId::proportional(12.0));
    let mut left = room.left_center() + vec2(6.0, 1.0);
    let mut hovered = None;
    for (place, (state, entry)) in entries.enumerate() {
        let text = one_line(painter, entry, font.clone(), palette.text, f32::INFINITY);
        if left.x + text.size().x + 36.0 > room.right() {
            painter.text(left, Align2::LEFT_CENTER, "…", font, palette.muted);
            break;
        }
        let colour = view.looks[&chart].colours.of(state, ui).solid;
        painter.circle_filled(left + vec2(3.5, 0.0), 3.5, colour);
        // In steps, so that an entry does not shift with every digit of the one before.
        let advance = ((text.size().x + 22.0) / 24.0).ceil() * 24.0;
        painter.galley(left + vec2(11.0, -text.size().y / 2.0), text, palette.text);
        if ui.rect_contains_pointer(room.with_min_x(left.x).with_max_x(left.x + advance)) {
            hovered = Some(place);
        }
        left.x += advance;
    }
    hovered
}
