//! A lane of tasks: a bar for each from its start to its end, with a mark for how it ended.

use egui::{
    Align2, Color32, FontId, Painter, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use fsm_explain::tasks::{TaskOutcome, TaskRun};
use fsm_record::Tick;
use fsm_ui::theme::Palette;

use super::View;
use super::axis::{self, Axis};
use super::text::{one_line, text_in};

/// Neighbours narrower than this, in pixels, are drawn as one block.
const NARROW: f64 = 4.0;
const MARK_WIDTH: f32 = 14.0;

fn until(run: &TaskRun) -> Tick {
    run.last.max(run.from + 1) + Tick::from(run.outcome == TaskOutcome::Running)
}

pub fn lane(ui: &Ui, view: &mut View, axis: Axis, lane: usize, [gutter, strip]: [Rect; 2]) {
    let palette = Palette::of(ui);
    let name = if lane == 0 { "Task".to_owned() } else { format!("Task {}", lane + 1) };
    text_in(
        ui.painter(),
        gutter,
        Align2::LEFT_CENTER,
        &name,
        FontId::proportional(13.5),
        palette.muted,
    );
    let response =
        ui.interact(strip, ui.scope_id().with(("tasks", lane)), Sense::CLICK | Sense::DRAG);
    let runs = &view.session.history().task_lanes()[lane];
    let cursor = view.playback.cursor();
    let current = runs[..runs.partition_point(|run| run.from <= cursor)]
        .last()
        .filter(|run| cursor <= run.last);
    let current =
        current.map(|run| format!(": {}, {}", run.call, run.outcome.name())).unwrap_or_default();
    response
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Lane {name}{current}")));
    axis.interact(ui, &response, view);

    let painter = ui.painter_at(strip);
    painter.rect_filled(strip, 3.0, palette.canvas);
    let narrow = NARROW * axis.ticks_per_point();
    let is_narrow = |run: &TaskRun| ((until(run) - run.from) as f64) < narrow;
    let in_view = &runs[runs.partition_point(|run| (until(run) as f64) < axis.window.start)..];
    let in_view = &in_view[..in_view.partition_point(|run| run.from as f64 <= axis.window.end())];
    let blocks = Vec::from_iter(in_view.chunk_by(|a, b| {
        is_narrow(a) && is_narrow(b) && (b.from.saturating_sub(a.last) as f64) < narrow
    }));
    let placed =
        axis.blocks(strip, &blocks, |block| (block[0].from, until(&block[block.len() - 1])));
    for &(&block, rect) in &placed {
        match block {
            [run] => bar(&painter, run, rect, palette),
            _ => axis::hatch(&painter, rect, palette),
        }
    }
    if let Some((block, _)) =
        placed.iter().rfind(|(_, rect)| response.hover_pos().is_some_and(|it| rect.contains(it)))
    {
        response.on_hover_text_at_pointer(match block {
            [run] => {
                format!("{}: {}\nticks {} to {}", run.call, run.outcome.name(), run.from, run.last)
            }
            _ => format!("{} short tasks; zoom in to see them", block.len()),
        });
    }
}

fn bar(painter: &Painter, run: &TaskRun, rect: Rect, palette: Palette) {
    let colour = match run.outcome {
        TaskOutcome::Done => palette.selected,
        TaskOutcome::Failed => palette.error,
        TaskOutcome::Running => palette.accent,
        TaskOutcome::Cancelled | TaskOutcome::Unknown => palette.muted,
    };
    painter.rect(
        rect,
        3.0,
        palette.canvas.lerp_to_gamma(colour, 0.22),
        Stroke::new(1.0, colour),
        StrokeKind::Inside,
    );
    if rect.width() >= MARK_WIDTH {
        mark(painter, run.outcome, rect.with_min_x(rect.right() - MARK_WIDTH), colour);
    }
    let room = rect.width() - MARK_WIDTH - 7.0;
    if room > 20.0 {
        let label = one_line(painter, &run.call, FontId::proportional(12.0), palette.text, room);
        let place =
            Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(5.0, 0.0), label.size());
        painter.galley(place.min, label, palette.text);
    }
}

/// A tick for done, a cross for failed and a struck ring for cancelled.
fn mark(painter: &Painter, outcome: TaskOutcome, place: Rect, colour: Color32) {
    let at = |x, y| place.center() + vec2(x, y);
    let stroke = Stroke::new(1.5, colour);
    match outcome {
        TaskOutcome::Done => {
            _ = painter.line(vec![at(-4.0, 0.0), at(-1.5, 3.0), at(3.5, -3.5)], stroke);
        }
        TaskOutcome::Failed => {
            painter.line_segment([at(-3.5, -3.5), at(3.0, 3.5)], stroke);
            painter.line_segment([at(-3.5, 3.5), at(3.0, -3.5)], stroke);
        }
        TaskOutcome::Cancelled => {
            painter.circle_stroke(at(-0.5, 0.0), 4.0, Stroke::new(1.2, colour));
            painter.line_segment([at(-3.3, 2.8), at(2.3, -2.8)], Stroke::new(1.2, colour));
        }
        TaskOutcome::Running | TaskOutcome::Unknown => {}
    }
}
