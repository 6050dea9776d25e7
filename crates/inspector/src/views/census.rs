//! A line for each state of a chart: how many agents are in it.

use egui::{Align2, Color32, FontId, Mesh, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_chart::StateId;
use fsm_record::{Bucket, ChartId, Tick};
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::legend::{self, Entry};
use super::text::text_in;
use crate::model::census::{Censuses, Count};
use crate::model::names::Name;

const LINE_WIDTH: f32 = 1.5;
const MAX_TOOLTIP_LENGTH: usize = 20;

/// What the legend may need beyond its first line.
pub fn extra_height(view: &View, chart: ChartId, width: f32) -> f32 {
    let states = view.session.recording().chart(chart).into_iter().flat_map(|it| &it.states);
    let leaves = states.filter(|state| state.kind.is_leaf()).count();
    (legend::lines_for(leaves, width) - 1) as f32 * legend::LINE_HEIGHT
}

pub fn census(
    ui: &Ui,
    view: &mut View,
    axis: Axis,
    censuses: &mut Censuses,
    chart: ChartId,
    [gutter, strip]: [Rect; 2],
) {
    let palette = Palette::of(ui);
    let look = &view.styles[&chart];
    let recording = view.session.recording();
    let ticks = axis.window.ticks(view.playback.now());
    let counts = censuses.of(recording, chart, ticks, strip.width() as usize);
    let count_at = |tick: Tick, state: StateId| {
        recording.census(chart, state, tick..=tick, 1).first().map_or(0, |it| it.last as usize)
    };
    let title = view.chart_title(chart);
    let cursor = view.playback.cursor();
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
    let entry = |it: &Count| Entry {
        name: &look.names[it.state],
        colour: look.colours.of(it.state, ui).solid,
        count: count_at(cursor, it.state),
        peak: it.buckets.iter().map(|bucket| bucket.high.value as usize).max().unwrap_or(0),
    };
    let entries: Vec<_> = counts.iter().map(entry).collect();
    let room = legend::LINE_HEIGHT + extra_height(view, chart, strip.width());
    let (taken, alone) = legend::show(ui, &entries, strip.with_max_y(strip.top() + room));
    let field = strip.with_min_y(strip.top() + taken);
    lines(ui, view, axis, chart, alone.map_or(counts, |place| &counts[place..=place]), field);

    let response =
        ui.interact(strip, ui.scope_id().with(("census", chart)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        let entries: Vec<_> =
            entries.iter().map(|it| format!("{} {}", it.name, it.count)).collect();
        WidgetInfo::labeled(Role::Image, true, format!("Count of {title}: {}", entries.join(", ")))
    });
    axis.interact(ui, &response, view);
    let hovered =
        response.hover_pos().filter(|_| alone.is_none()).map(|pointer| axis.tick_at(pointer.x));
    if let Some(tick) = hovered.filter(|&tick| tick <= view.playback.now()) {
        response.on_hover_ui_at_pointer(|ui| {
            let tally = counts.iter().map(|it| (count_at(tick, it.state), &look.names[it.state]));
            ui.label(format!("At tick {tick}\n{}", fullest(tally.collect())));
        });
    }
}

/// A line for each state that has agents, the fullest first.
fn fullest(mut tally: Vec<(usize, &Name)>) -> String {
    tally.retain(|&(count, _)| count > 0);
    tally.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let rest = tally.len().saturating_sub(MAX_TOOLTIP_LENGTH);
    let lines =
        tally.iter().take(MAX_TOOLTIP_LENGTH).map(|(count, name)| format!("{name}: {count}"));
    Vec::from_iter(lines.chain((rest > 0).then(|| format!("and {rest} more")))).join("\n")
}

fn lines(ui: &Ui, view: &View, axis: Axis, chart: ChartId, counts: &[Count], field: Rect) {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(field);
    let buckets = counts.iter().flat_map(|count| &count.buckets);
    let most = buckets.map(|bucket| bucket.high.value).fold(1.0, f64::max);
    let (top, bottom) = (field.top() + 3.0, field.bottom() - 3.0);
    let y = |count: f64| egui::lerp(bottom..=top, (count / most) as f32);
    for height in [top, bottom] {
        painter.hline(field.x_range(), height, Stroke::new(1.0, palette.rule));
    }
    for Count { state, buckets } in counts {
        let colour = view.styles[&chart].colours.of(*state, ui).solid;
        let bars = bars(buckets, axis, y);
        painter.add(line(&bars, bottom, colour, ui.pixels_per_point()));
    }
    let label = painter.layout_no_wrap(most.to_string(), FontId::monospace(11.0), palette.muted);
    let room = Rect::from_min_size(pos2(field.left() + 6.0, top + 2.0), label.size());
    painter.rect_filled(room.expand2(vec2(3.0, 0.0)), 3.0, palette.canvas);
    painter.galley(room.min, label, palette.muted);
}

/// The outline of `buckets` as level and upright bars with no thickness. A bucket's bar spans its lowest and highest count.
fn bars(buckets: &[Bucket], axis: Axis, y: impl Fn(f64) -> f32) -> Vec<Rect> {
    let mut bars: Vec<Rect> = Vec::new();
    let mut previous: Option<&Bucket> = None;
    for bucket in buckets {
        let bar = Rect::from_x_y_ranges(
            axis.x(bucket.from)..=axis.x(bucket.until),
            y(bucket.high.value)..=y(bucket.low.value),
        );
        let before = previous.replace(bucket).filter(|it| it.until == bucket.from);
        match before.zip(bars.last_mut()) {
            Some((_, last)) if last.y_range() == bar.y_range() => last.max.x = bar.right(),
            Some((before, last)) if !last.y_range().intersects(bar.y_range()) => {
                let from = pos2(bar.left(), y(before.last));
                bars.extend([Rect::from_two_pos(from, bar.clamp(from)), bar]);
            }
            _ => bars.push(bar),
        }
    }
    bars
}

/// `bars` as a line, shaded down to the height `floor`. It is one mesh, since a crowd's has too many turns to stroke.
fn line(bars: &[Rect], floor: f32, colour: Color32, pixels_per_point: f32) -> Mesh {
    let half_width = (LINE_WIDTH * pixels_per_point).floor().max(1.0) / pixels_per_point / 2.0;
    let mut mesh = Mesh::default();
    for &bar in bars.iter().filter(|bar| bar.top() < floor) {
        if bar.width() > 0.0 && bar.bottom() < floor {
            let below = Rect::from_x_y_ranges(bar.x_range(), bar.bottom()..=floor);
            mesh.add_colored_rect(below, colour.gamma_multiply(0.16));
        }
        mesh.add_colored_rect(bar.expand(half_width), colour);
    }
    mesh
}

#[cfg(test)]
mod tests {
    use fsm_record::Recorder;

    use super::*;
    use crate::model::TimeWindow;

    fsm_core::machine! {
        machine Lamp {
            state Off { after 10 -> On; }
            state On { after 10 -> Off; }
        }
    }

    #[test]
    fn a_count_is_level_bars_with_an_upright_one_between() {
        let recorder = Recorder::options().in_memory();
        let track = &mut recorder.track(Lamp::TABLE.source);
        let mut lamp = Lamp::new_with(Default::default(), &mut (), track);
        for _ in 0..19 {
            recorder.tick();
            lamp.tick_with(&mut (), track);
        }
        let recording = recorder.recording();
        let (id, chart) = recording.charts().next().unwrap();
        let off = chart[StateId::ROOT].children[0];
        let axis =
            Axis { window: TimeWindow { start: 0.0, span: 20.0 }, screen: (0.0..=200.0).into() };
        let drawn = |count| {
            let bars =
                bars(&recording.census(id, off, 0..=19, count), axis, |count| 1.0 - count as f32);
            Vec::from_iter(bars.iter().map(|it| [it.left(), it.right(), it.top(), it.bottom()]))
        };
        assert_eq!(
            drawn(100),
            [[0.0, 100.0, 0.0, 0.0], [100.0, 100.0, 0.0, 1.0], [100.0, 200.0, 1.0, 1.0]]
        );
        assert_eq!(drawn(1), [[0.0, 200.0, 0.0, 1.0]]);
    }
}
