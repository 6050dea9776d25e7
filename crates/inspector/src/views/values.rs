//! The Values tab: every value at the cursor, and what changed one.

use egui::{
    Align, Align2, FontId, Frame, Label, Layout, Panel, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};
use fsm_record::{AgentId, Column, Moment};
use fsm_ui::theme::Palette;

use super::View;
use super::side::Tab;
use super::task::{prose, status};
use super::text::{name_in, text_in};
use crate::model::value_changes::{self, ExplainedChange, MAX_CHANGES};
use crate::model::{Command, Session, Task};

const ROW_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct Values {
    picked: Option<Picked>,
}

/// The value that was clicked.
struct Picked {
    agent: AgentId,
    name: String,
    changes: Task<Vec<ExplainedChange>>,
    /// Whether the cursor has been sent to the latest change.
    has_jumped: bool,
}

impl Tab for Values {
    fn title(&self) -> &'static str {
        "Values"
    }

    fn is_offered(&self, _: &Session) -> bool {
        true
    }

    fn is_busy(&self) -> bool {
        self.picked.as_ref().is_some_and(|picked| picked.changes.is_busy())
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        ui.add(Label::new(RichText::new(view.moment_title()).size(15.0)).truncate());
        self.picked.take_if(|picked| picked.agent != view.agent.id());
        if let Some(picked) = &mut self.picked {
            let foot = Panel::bottom("changes")
                .frame(Frame::new())
                .resizable(false)
                .exact_size(0.5 * ui.available_height());
            let is_closed = foot.show(ui, |ui| picked.show(ui, view)).inner;
            self.picked.take_if(|_| is_closed);
        } else {
            ui.weak("Click a value to go to its last change.");
        }
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 4.0, Palette::of(ui).canvas);
        if view.columns.is_empty() {
            ui.centered_and_justified(|ui| ui.weak("This agent has no values"));
            return;
        }
        let before = view.playback.cursor().checked_sub(1).and_then(|tick| view.agent.at(tick));
        // What an inactive state would keep for its task or its timers is only clutter.
        let is_listed = |column: &&Column| {
            let is_internal = column.var.is_some_and(|var| view.chart[var].kind.is_internal());
            !is_internal
                || view.moment.as_ref().is_some_and(|moment| moment.value(column.name).is_some())
        };
        let columns = Vec::from_iter(view.columns.iter().filter(is_listed));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            columns.len(),
            |ui, rows| {
                for column in &columns[rows] {
                    let is_picked =
                        self.picked.as_ref().is_some_and(|picked| picked.name == column.name);
                    if row(ui, view, column, before.as_ref(), is_picked) {
                        let changes =
                            Task::Running(value_changes::begin(view.session, column.name));
                        self.picked = Some(Picked {
                            agent: view.agent.id(),
                            name: column.name.to_owned(),
                            changes,
                            has_jumped: false,
                        });
                        ui.ctx().request_repaint();
                    }
                }
            },
        );
    }
}

/// Says whether it was clicked.
fn row(
    ui: &mut Ui,
    view: &View,
    column: &Column,
    before: Option<&Moment>,
    is_picked: bool,
) -> bool {
    let palette = Palette::of(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let now = view.moment.as_ref();
    let value = now.and_then(|now| now.value(column.name));
    let has_changed = now.is_some_and(|now| value_changes::has_changed(before, now, column.name));
    let shown = value.as_ref().map_or("–".to_owned(), |value| value.show_rounded(view.chart));
    let asked_at = now
        .filter(|_| column.function.is_some())
        .and_then(|now| now.asked_at(column.name).filter(|&tick| tick < now.tick()));
    let age = asked_at.map(|tick| format!("asked at {tick}")).unwrap_or_default();

    let painter = ui.painter();
    if is_picked || response.hovered() {
        painter.rect_filled(rect.shrink2(vec2(2.0, 1.0)), 4.0, palette.rule.gamma_multiply(0.6));
    }
    if has_changed {
        painter.circle_filled(rect.left_center() + vec2(10.0, 0.5), 3.0, palette.accent);
    }
    let colour = match &value {
        Some(value) if column.kind != fsm_record::Kind::Text && !value.to_f64().is_finite() => {
            palette.error
        }
        Some(_) if has_changed => palette.accent,
        Some(_) => palette.text,
        None => palette.muted,
    };
    let text = rect.shrink2(vec2(18.0, 0.0));
    let (name_cell, value_cell) =
        text.split_left_right_at_x(text.left() + (0.55 * text.width()).min(320.0));
    let name = view.names.of_column(view.chart, column);
    let ink = if value.is_some() { palette.text } else { palette.muted };
    name_in(
        painter,
        name_cell.with_max_x(name_cell.right() - 8.0),
        Align2::LEFT_CENTER,
        &name,
        FontId::proportional(13.5),
        ink,
    );
    let taken =
        text_in(painter, value_cell, Align2::LEFT_CENTER, &shown, FontId::monospace(12.0), colour);
    text_in(
        painter,
        value_cell.with_min_x(taken.right() + 8.0),
        Align2::LEFT_CENTER,
        &age,
        FontId::proportional(11.5),
        palette.muted,
    );

    response.widget_info(|| {
        let mark = if has_changed { ", just changed" } else { "" };
        WidgetInfo::selected(
            Role::Button,
            true,
            is_picked,
            format!("Value {}: {shown}{mark}", column.name),
        )
    });
    let exact = value
        .map_or("has no value here".to_owned(), |value| format!("= {}", value.show(view.chart)));
    response.on_hover_text(format!("{} {exact}", column.name)).clicked()
}

impl Picked {
    /// Says whether it is to be closed.
    fn show(&mut self, ui: &mut Ui, view: &mut View) -> bool {
        ui.add_space(6.0);
        let heading = |ui: &mut Ui| {
            let is_closed = ui.button("Close").clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    Label::new(RichText::new(format!("Changes of {}", self.name)).size(15.0))
                        .truncate(),
                );
            });
            is_closed
        };
        let is_closed = ui
            .horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), heading).inner)
            .inner;

        status(ui, &mut self.changes, "Looking back");
        let Some(changes) = self.changes.answer() else { return is_closed };
        if let Some((latest, _)) =
            changes.first().filter(|_| !std::mem::replace(&mut self.has_jumped, true))
        {
            view.send(Command::GoTo(latest.tick));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (change, causes) in changes {
                let is_here = change.tick == view.playback.cursor();
                if ui
                    .selectable_label(
                        is_here,
                        RichText::new(format!("Tick {}: {change}", change.tick)).monospace(),
                    )
                    .clicked()
                {
                    view.send(Command::GoTo(change.tick));
                }
                ui.indent(change.tick, |ui| {
                    causes.iter().for_each(|cause| _ = ui.label(prose(ui, cause)));
                });
                ui.add_space(4.0);
            }
            match changes.len() {
                0 => _ = ui.weak("It had no value before the cursor."),
                MAX_CHANGES => _ = ui.weak("For earlier changes, go back and click it again."),
                _ => {}
            }
        });
        is_closed
    }
}
