//! The state graph, and what a click on it asks for.

use std::time::Duration;

use egui::{
    Align2, CursorIcon, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use fsm_record::Tick;
use fsm_ui::Canvas;
use fsm_ui::theme::Palette;

use super::maximise::{self, Area};
use super::side::Side;
use super::text::one_line;
use super::{View, search, why};
use crate::model::{Job, Request, Session, Task};

/// A chart with more states and rows than this is laid out on another thread.
const SMALL_CHART: usize = 150;

/// Begins to lay out the chart that `session` shows.
pub fn lay_out(session: &Session, aspect: f32) -> Task<Canvas> {
    let chart = session.chart().clone();
    let is_small = chart.states.len() + chart.rows.len() <= SMALL_CHART;
    // A log does not say what led from one state to the next.
    let is_bare = session.recording().is_inferred(session.chart_id());
    let work = move || Canvas::new(&chart, aspect, !is_bare);
    if is_small { Task::Answered(work()) } else { Task::Running(Job::begin(move |_| Ok(work()))) }
}

pub fn graph(ui: &mut Ui, view: &mut View, layout: &mut Task<Canvas>, side: &mut Side) {
    let canvas = match layout {
        Task::Answered(canvas) => canvas,
        Task::Failed(problem) => return fsm_ui::dialog::error_text(ui, problem),
        _ => {
            let words = format!("Laying out {} states…", view.chart.states.len() - 1);
            ui.centered_and_justified(|ui| ui.weak(words));
            return ui.ctx().request_repaint_after(Duration::from_millis(50));
        }
    };
    let response = canvas.show(ui, view.chart, view.colours, &view.lit);
    maximise::corner_button(ui, view, Area::Graph, response.rect);
    if let Some(hit) = view.debugger.hit() {
        banner(ui, response.rect, &format!("Paused: {}", hit.cause));
    } else if let Some(tick) = view.debugger.unchecked()
        && tick + Tick::from(view.chart.rate) < view.playback.cursor()
    {
        banner(ui, response.rect, &format!("Checking breakpoints: at tick {tick}"));
    }
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let part = pointer.and_then(|pointer| canvas.part_at(pointer));
    if part.is_some() && !response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    let is_click = response.clicked() && !response.double_clicked();
    if response.secondary_clicked() || (is_click && side.is_on(search::TITLE)) {
        let chart = view.session.chart_id();
        view.requests.extend(part.map(|part| Request::ToggleBreakpoint(chart, part)));
    } else if is_click {
        view.requests.push(Request::Pick(part));
        if part.is_some() {
            side.turn_to(why::TITLE);
        }
    }
}

/// Says why playback has paused or waits, which the side panel cannot while it is closed.
fn banner(ui: &Ui, graph: Rect, words: &str) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let padding = vec2(8.0, 3.0);
    let font = FontId::proportional(12.5);
    let text = one_line(painter, words, font, palette.text, graph.width() - 56.0);
    let place =
        Align2::LEFT_TOP.anchor_size(graph.min + vec2(6.0, 6.0), text.size() + 2.0 * padding);
    painter.rect(place, 4.0, palette.card, Stroke::new(1.0, palette.error), StrokeKind::Inside);
    painter.galley(place.min + padding, text, palette.text);
    ui.interact(place, ui.scope_id().with("hit"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
}
