//! The list of transitions, events, commands and faults. A click jumps to one.

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use fsm_chart::RowId;
use fsm_record::{Entry, Tick};
use fsm_ui::theme::Palette;

use super::View;
use super::text::{name_in, text_in};
use crate::model::Command;
use crate::model::activity::{self, ActivityLine};
use crate::model::names::Name;
use fsm_explain::counted;

const ROW_HEIGHT: f32 = 38.0;

pub fn list(ui: &mut Ui, view: &mut View) {
    let all = &view.session.history().activity().lines;
    let cursor = view.playback.cursor();
    ui.add_space(2.0);
    let history = view.session.history();
    let heading = counted(history.transitions().len(), "transition");
    let heading = match history.drops().len() + history.faults().len() {
        0 => format!("History: {heading}"),
        problems => format!("{heading}, {}", counted(problems, "problem")),
    };
    ui.add(egui::Label::new(egui::RichText::new(heading).weak()).truncate());
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 4.0, Palette::of(ui).canvas);
    if all.is_empty() {
        let words = if view.playback.is_live() { "None yet" } else { "None in this run" };
        ui.centered_and_justified(|ui| ui.weak(words));
        return;
    }
    let passed = all.partition_point(|line| line.first() <= cursor);
    let latest = all[..passed].last().map(ActivityLine::first);

    // The list follows the cursor, but only when that has moved on, so that it can still be scrolled.
    let id = ui.scope_id().with("followed");
    let height = ui.available_height();
    let (followed, offset): (usize, f32) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let bottom = passed as f32 * ROW_HEIGHT;
    let mut area = ScrollArea::vertical().auto_shrink(false);
    if followed != passed {
        let wanted = offset.min(bottom - 1.5 * ROW_HEIGHT).max(bottom + 0.5 * ROW_HEIGHT - height);
        let last = all.len() as f32 * ROW_HEIGHT - height;
        area = area.vertical_scroll_offset(wanted.min(last).max(0.0));
    }
    // egui goes by the last frame's length, so a list that has just grown would spring back.
    ui.spacing_mut().scroll.kinetic.rubber_band = false;
    ui.spacing_mut().item_spacing.y = 0.0;
    let digits = all.last().map_or(0, |last| last.first().to_string().len()).max(4);
    let shown = area.show_rows(ui, ROW_HEIGHT, all.len(), |ui, rows| {
        for line in &all[rows] {
            entry(ui, view, line, Some(line.first()) == latest, digits);
        }
    });
    ui.data_mut(|data| data.insert_temp(id, (passed, shown.state.clamped_offset().y)));
}

fn entry(ui: &mut Ui, view: &mut View, line: &ActivityLine, is_latest: bool, digits: usize) {
    let chart = view.session.recording().chart(line.chart).map_or(view.chart, |chart| chart);
    let palette = Palette::of(ui);
    let tick = line.first();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let painter = ui.painter();
    if is_latest || response.hovered() {
        painter.rect_filled(rect.shrink(2.0), 4.0, palette.rule.gamma_multiply(0.6));
    }
    if is_latest {
        painter.vline(
            rect.left() + 3.0,
            rect.y_range().shrink(4.0),
            Stroke::new(2.5, palette.accent),
        );
    }
    let (number, text) = rect
        .shrink2(vec2(8.0, 3.0))
        .split_left_right_at_x(rect.left() + 14.0 + digits as f32 * 7.5);
    let (upper, lower) = text.with_min_x(text.left() + 12.0).split_top_bottom_at_fraction(0.54);
    text_in(
        painter,
        number,
        Align2::RIGHT_CENTER,
        &tick.to_string(),
        FontId::monospace(12.0),
        palette.muted,
    );
    let written = |words: String, colour| {
        text_in(painter, upper, Align2::LEFT_CENTER, &words, FontId::proportional(13.5), colour);
        words
    };
    let call = activity::show_call(chart, &line.entry).unwrap_or_default();
    let (headline, detail, row) = match &line.entry {
        Entry::Send(_, _, sender) => {
            let detail = sender
                .map_or("event".to_owned(), |sender| format!("from {}", view.agent_title(sender)));
            (written(call, palette.keyword), detail, None)
        }
        Entry::Asked(..) => (written(call, palette.literal), "command".to_owned(), None),
        Entry::Transition(row) => {
            (arrow(ui, view, (*row, tick), upper), chart.arrow_label(*row), Some(*row))
        }
        Entry::Dropped(..) => (
            written(format!("Dropped {call}"), palette.warning),
            "no transition took it".to_owned(),
            None,
        ),
        Entry::Fault(fault) => {
            let place = format!("in {}", chart.path_or_name(fault.state));
            (written(format!("Fault: {}", fault.kind), palette.error), place, fault.row)
        }
        _ => return,
    };
    let others = if line.varies { ", with other arguments too" } else { "" };
    let repeats = Some(line.count())
        .filter(|&count| count > 1)
        .map(|count| format!("{count}× to tick {}{others}", line.last()));
    text_in(
        painter,
        lower,
        Align2::LEFT_CENTER,
        repeats.as_ref().unwrap_or(&detail),
        FontId::monospace(11.0),
        palette.muted,
    );

    response.widget_info(|| {
        WidgetInfo::selected(
            Role::Button,
            true,
            is_latest,
            repeats
                .iter()
                .fold(format!("Tick {tick}: {headline}"), |words, it| format!("{words}, {it}")),
        )
    });
    let response = response.on_hover_ui(|ui| {
        ui.label(headline);
        ui.monospace(row.map_or(detail, |row| chart.excerpt(chart[row].span)));
        repeats.into_iter().for_each(|repeats| _ = ui.weak(repeats));
    });
    if response.clicked() {
        view.send(Command::GoTo(tick));
    }
}

/// Paints where `row` leads from and to, and gives that in words.
fn arrow(ui: &Ui, view: &View, (row, tick): (RowId, Tick), room: Rect) -> String {
    let chart = view.chart;
    // A choice leads to whichever child it picked.
    let child_on = |tick: Tick| {
        let parent = chart[row].domain.filter(|_| chart[row].implied.is_some())?;
        let moment = view.agent.at(tick).filter(|it| it.chart_id() == view.session.chart_id())?;
        chart[parent].children.iter().copied().find(|&child| moment.is_active(child))
    };
    let left =
        child_on(tick.saturating_sub(1)).filter(|_| chart[row].domain == Some(chart[row].source));
    let source = left.unwrap_or(chart[row].source);
    let targets = &child_on(tick).map_or_else(|| chart[row].targets.clone(), |child| vec![child]);
    let (from, to) = (&view.names[source], view.names.list(targets.iter().copied()));
    let name = |room: Rect, text: &Name, state| {
        let font = FontId::proportional(13.5);
        let colour = view.colours.of(state, ui).solid;
        name_in(ui.painter(), room, Align2::LEFT_CENTER, text, font, colour)
    };
    let left = name(room.with_max_x(room.center().x), from, source);
    let tail = pos2(left.right() + 6.0, room.center().y + 1.0);
    ui.painter().arrow(tail, vec2(14.0, 0.0), Stroke::new(1.0, Palette::of(ui).muted));
    name(room.with_min_x(left.right() + 26.0), &to, targets.first().copied().unwrap_or(source));
    format!("{from} to {to}")
}
