//! Rows of the timeline that mark single ticks. A click goes to the nearest mark.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_chart::Chart;
use fsm_record::{AgentId, Entry, Tick};
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::text::text_in;
use crate::model::troubles::{TroubleTicks, Troubles};
use crate::model::{Command, Session, activity};

/// The width of a mark. Ticks closer than this share one.
const WIDTH: f32 = 9.0;
const MAX_TOLD: usize = 12;

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub name: &'static str,
    pub colour: fn(Palette) -> Color32,
    /// The selected agent's, in order.
    pub ticks: &'a [Tick],
    /// Those of all agents, which are drawn hollow.
    pub crowd: &'a [(Tick, AgentId)],
    /// For what is no trouble: which of a tick's entries its tooltip tells of.
    pub tells: Option<fn(&Chart, &Entry) -> bool>,
}

/// Those that have any ticks.
pub fn all<'a>(session: &'a Session, troubles: &'a Troubles) -> Vec<Marks<'a>> {
    let history = session.history();
    // A crowd's demo is run a little ahead of what is shown.
    let so_far =
        |all: &'a TroubleTicks| &all[..all.partition_point(|it| it.0 <= session.playback().now())];
    let [drops, faults] = [&troubles.drops, &troubles.faults].map(so_far);
    let all = [
        Marks {
            name: "New chart",
            colour: |it| it.selected,
            ticks: history.reloads(),
            crowd: &[],
            tells: None,
        },
        Marks {
            name: "Events",
            colour: |it| it.keyword,
            ticks: &history.activity().events,
            crowd: &[],
            tells: Some(|_, entry| matches!(entry, Entry::Send(..))),
        },
        Marks {
            name: "Commands",
            colour: |it| it.literal,
            ticks: &history.activity().commands,
            crowd: &[],
            tells: Some(activity::is_command),
        },
        Marks {
            name: "Dropped events",
            colour: |it| it.warning,
            ticks: history.drops(),
            crowd: drops,
            tells: None,
        },
        Marks {
            name: "Faults",
            colour: |it| it.error,
            ticks: history.faults(),
            crowd: faults,
            tells: None,
        },
    ];
    all.into_iter().filter(|marks| !marks.ticks.is_empty() || !marks.crowd.is_empty()).collect()
}

/// The ticks in view, in groups that are each no wider than a mark.
pub fn clusters(ticks: &[Tick], axis: Axis) -> impl Iterator<Item = &[Tick]> {
    clusters_by(ticks, axis, |&tick| tick)
}

fn clusters_by<T>(all: &[T], axis: Axis, tick: fn(&T) -> Tick) -> impl Iterator<Item = &[T]> {
    let reach = ((f64::from(WIDTH) * axis.ticks_per_point()) as Tick).max(1);
    let mut rest = &all[all.partition_point(|it| (tick(it) as f64) < axis.window.start)..];
    std::iter::from_fn(move || {
        let first = rest.first().map(tick).filter(|&first| first as f64 <= axis.window.end())?;
        rest.split_off(..rest.partition_point(|it| tick(it) < first + reach))
    })
}

pub fn row(ui: &Ui, view: &mut View, axis: Axis, marks: Marks, [gutter, strip]: [Rect; 2]) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let font = FontId::proportional(13.5);
    text_in(painter, gutter, Align2::LEFT_CENTER, marks.name, font, palette.muted);
    painter.rect_filled(strip, 3.0, palette.canvas);
    let own: Vec<_> = clusters(marks.ticks, axis).collect();
    let is_clear = |tick| own.iter().all(|it| (axis.x(it[0]) - axis.x(tick)).abs() >= WIDTH);
    let others = clusters_by(marks.crowd, axis, |it| it.0).map(|cluster| cluster[0]);
    let others: Vec<_> = others.filter(|&(tick, _)| is_clear(tick)).collect();
    let diamond = |tick, fill| {
        let middle = pos2(axis.x(tick), strip.center().y);
        let half = WIDTH / 2.0 - 0.5;
        let corners = [vec2(0.0, -5.5), vec2(half, 0.0), vec2(0.0, 5.5), vec2(-half, 0.0)];
        let outline = Stroke::new(1.0, (marks.colour)(palette));
        Shape::convex_polygon(corners.map(|corner| middle + corner).to_vec(), fill, outline)
    };
    painter.extend(others.iter().map(|&(tick, _)| diamond(tick, palette.canvas)));
    painter.extend(own.iter().map(|cluster| diamond(cluster[0], (marks.colour)(palette))));

    let response = ui.interact(strip, ui.scope_id().with(marks.name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("{}: {}", marks.name, marks.ticks.len()))
    });
    axis.interact(ui, &response, view);
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let distance = |tick: Tick| (axis.x(tick) - pointer.x).abs();
    let all = own.iter().map(|cluster| (cluster[0], view.agent.id())).chain(others);
    let near = all.filter(|it| distance(it.0) <= WIDTH);
    let Some((tick, agent)) = near.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) else {
        return;
    };
    if response.clicked() {
        view.send(Command::Select(agent));
        view.send(Command::GoTo(tick));
    }
    let told = marks.tells.into_iter().flat_map(|tells| {
        let recording = view.session.recording();
        view.agent.journal(tick..=tick).filter_map(move |noted| {
            activity::show_call(
                recording.chart(noted.chart).filter(|chart| tells(chart, &noted.entry))?,
                &noted.entry,
            )
        })
    });
    let told = String::from_iter(told.take(MAX_TOLD).map(|call| format!("\n{call}")));
    let heading = match own.iter().find(|cluster| cluster[0] == tick) {
        Some(cluster @ [first, .., last]) if first < last => {
            format!("{}: {} in ticks {first} to {last}", marks.name, cluster.len())
        }
        Some(cluster) => format!("{}: {} at tick {tick}", marks.name, cluster.len()),
        None => format!("{}: {} at tick {tick}", marks.name, view.agent_title(agent)),
    };
    response.on_hover_text_at_pointer(heading + &told);
}
