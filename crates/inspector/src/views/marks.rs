//! Rows of the timeline that mark single ticks. A click goes to the nearest mark.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_record::Tick;
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::text::text_in;
use crate::model::{Command, Session};

/// The width of a mark. Ticks closer than this share one.
const WIDTH: f32 = 9.0;

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub name: &'static str,
    pub colour: fn(Palette) -> Color32,
    /// In order.
    pub ticks: &'a [Tick],
}

/// Those that have any ticks.
pub fn all(session: &Session) -> Vec<Marks<'_>> {
    let history = session.history();
    let all = [
        Marks { name: "New chart", colour: |it| it.selected, ticks: history.reloads() },
        Marks { name: "Dropped events", colour: |it| it.warning, ticks: history.drops() },
        Marks { name: "Faults", colour: |it| it.error, ticks: history.faults() },
    ];
    all.into_iter().filter(|marks| !marks.ticks.is_empty()).collect()
}

/// The ticks in view, in groups that are each no wider than a mark.
pub fn clusters(ticks: &[Tick], axis: Axis) -> impl Iterator<Item = &[Tick]> {
    let reach = ((f64::from(WIDTH) * axis.ticks_per_point()) as Tick).max(1);
    let mut rest = &ticks[ticks.partition_point(|&tick| (tick as f64) < axis.window.start)..];
    std::iter::from_fn(move || {
        let first = *rest.first().filter(|&&first| first as f64 <= axis.window.end())?;
        rest.split_off(..rest.partition_point(|&tick| tick < first + reach))
    })
}

pub fn row(ui: &Ui, view: &mut View, axis: Axis, marks: Marks, [gutter, strip]: [Rect; 2]) {
    let (palette, painter, font) = (Palette::of(ui), ui.painter(), FontId::proportional(13.5));
    text_in(painter, gutter, Align2::LEFT_CENTER, marks.name, font, palette.muted);
    painter.rect_filled(strip, 3.0, palette.canvas);
    for cluster in clusters(marks.ticks, axis) {
        let (middle, half) = (pos2(axis.x(cluster[0]), strip.center().y), WIDTH / 2.0);
        let corners = [vec2(0.0, -6.0), vec2(half, 0.0), vec2(0.0, 6.0), vec2(-half, 0.0)];
        let corners = corners.map(|corner| middle + corner).to_vec();
        painter.add(Shape::convex_polygon(corners, (marks.colour)(palette), Stroke::NONE));
    }

    let response = ui.interact(strip, ui.scope_id().with(marks.name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("{}: {}", marks.name, marks.ticks.len()))
    });
    axis.interact(ui, &response, view);
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let distance = |cluster: &[Tick]| (axis.x(cluster[0]) - pointer.x).abs();
    let near = clusters(marks.ticks, axis).filter(|cluster| distance(cluster) <= WIDTH);
    let Some(cluster) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
    if response.clicked() {
        view.send(Command::GoTo(cluster[0]));
    }
    response.on_hover_text_at_pointer(match cluster {
        [first, .., last] if first < last => {
            format!("{}: {} in ticks {first} to {last}", marks.name, cluster.len())
        }
        _ => format!("{}: {} at tick {}", marks.name, cluster.len(), cluster[0]),
    });
}
