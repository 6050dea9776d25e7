//! The table of agents. A click selects one.

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use fsm_explain::stays::UsualStays;
use fsm_record::{AgentId, Stay};
use fsm_ui::theme::Palette;

use crate::model::Command;
use crate::model::agent_table::{self, Line, Order, Query};
use crate::model::names::Name;
use crate::views::View;
use crate::views::state_lanes::{PIN_WIDTH, pin};
use crate::views::text::{name_in, text_in};

const ROW_HEIGHT: f32 = 22.0;
const NUMBER_WIDTH: f32 = 60.0;
const VALUE_WIDTH: f32 = 72.0;
/// Of the agent and its state together.
const NAMES_WIDTH: std::ops::RangeInclusive<f32> = 140.0..=560.0;
const MARGINS: f32 = PIN_WIDTH + 20.0;
/// A stay this many times as long as usual stands out.
const UNUSUAL: f64 = 5.0;

#[derive(Default)]
pub struct Table {
    /// The selected agent, when the table was last drawn.
    revealed: Option<AgentId>,
    /// It has just been sorted.
    wants_top: bool,
}

impl Table {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        query: &mut Query,
        lines: &[Line],
        usual: &UsualStays,
    ) {
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(
                ui.available_width().max(MARGINS + NAMES_WIDTH.start() + numbers_width(query)),
            );
            self.headings(ui, query);
            ui.painter().rect_filled(ui.available_rect_before_wrap(), 4.0, Palette::of(ui).canvas);
            if lines.is_empty() {
                ui.centered_and_justified(|ui| ui.weak("No agent matches at this tick"));
            } else {
                self.rows(ui, view, query, lines, usual);
            }
        });
    }

    fn headings(&mut self, ui: &mut Ui, query: &mut Query) {
        let palette = Palette::of(ui);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        let fixed = [
            ("Agent", Order::Agent),
            ("State", Order::State),
            ("Time", Order::Time),
            ("Usual", Order::Unusual),
        ];
        let values = query
            .columns
            .iter()
            .enumerate()
            .map(|(place, name)| (name.as_str(), Order::Value(place)));
        let mut clicked = None;
        for (cell, (title, order)) in
            cells(row, query).into_iter().zip(fixed.into_iter().chain(values))
        {
            let response =
                ui.interact(cell, ui.scope_id().with(cell.left() as i32), Sense::click());
            let is_used = query.order == order;
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, is_used, format!("Sort by {title}"))
            });
            let colour = if is_used || response.hovered() { palette.text } else { palette.muted };
            let is_number = !matches!(order, Order::Agent | Order::State);
            let (room, align) = if is_number {
                (cell.with_min_x(cell.left() + 14.0), Align2::RIGHT_CENTER)
            } else {
                (cell, Align2::LEFT_CENTER)
            };
            let place = name_in(
                ui.painter(),
                room,
                align,
                &Name::plain(title),
                FontId::proportional(13.5),
                colour,
            );
            if is_used {
                let beside = if is_number {
                    place.left_center() - vec2(8.0, 0.0)
                } else {
                    place.right_center() + vec2(9.0, 0.0)
                };
                let down = if query.is_descending { 2.5 } else { -2.5 };
                let corners = [vec2(-4.0, -down), vec2(4.0, -down), vec2(0.0, down)]
                    .map(|corner| beside + corner);
                ui.painter().add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::NONE));
            }
            let tip = if order == Order::Unusual {
                "How many times as long as a usual stay in that state"
            } else {
                title
            };
            clicked = clicked.or(response.on_hover_text(tip).clicked().then_some(order));
        }
        if let Some(order) = clicked {
            // Who sorts by time is looking for the one that is stuck.
            query.is_descending = if query.order == order {
                !query.is_descending
            } else {
                matches!(order, Order::Time | Order::Unusual)
            };
            query.order = order;
            self.wants_top = true;
            ui.ctx().request_repaint();
        }
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        query: &Query,
        lines: &[Line],
        usual: &UsualStays,
    ) {
        let selected = view.agent.id();
        let is_new = self.revealed.replace(selected) != Some(selected);
        let wanted = lines.iter().position(|line| is_new && line.agent == selected);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll.kinetic.rubber_band = false;
        let mut area = ScrollArea::vertical().auto_shrink(false).animated(false);
        if std::mem::take(&mut self.wants_top) {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show_rows(ui, ROW_HEIGHT, lines.len(), |ui, rows| {
            if let Some(place) = wanted {
                let top =
                    ui.cursor().min + vec2(0.0, (place as f32 - rows.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            lines[rows].iter().for_each(|&line| row(ui, view, query, line, usual));
        });
    }
}

fn numbers_width(query: &Query) -> f32 {
    2.0 * NUMBER_WIDTH + query.columns.len() as f32 * VALUE_WIDTH
}

/// The room for the agent, its state, its time there, how usual that is, and each value.
fn cells(row: Rect, query: &Query) -> Vec<Rect> {
    let names = (row.width() - MARGINS - numbers_width(query))
        .clamp(*NAMES_WIDTH.start(), *NAMES_WIDTH.end());
    let widths = [0.4 * names, 0.6 * names, NUMBER_WIDTH, NUMBER_WIDTH]
        .into_iter()
        .chain(query.columns.iter().map(|_| VALUE_WIDTH));
    let cells = widths.scan(row.left() + PIN_WIDTH + 8.0, |left, width| {
        *left += width;
        Some(Rect::from_x_y_ranges(*left - width..=*left - 2.0, row.y_range()))
    });
    cells.collect()
}

fn row(
    ui: &mut Ui,
    view: &mut View,
    query: &Query,
    Line { agent, stay }: Line,
    usual: &UsualStays,
) {
    let session = view.session;
    let palette = Palette::of(ui);
    let is_selected = agent == view.agent.id();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let painter = ui.painter();
    let cells = cells(rect, query);
    if is_selected || response.hovered() {
        painter.rect_filled(rect.shrink2(vec2(2.0, 1.0)), 4.0, palette.rule.gamma_multiply(0.6));
    }
    if is_selected {
        painter.vline(rect.left() + 3.0, rect.y_range().shrink(3.0), (2.5, palette.accent));
    }

    let label = session.agent_list().label(agent);
    let font = FontId::proportional(13.5);
    let left = Align2::LEFT_CENTER;
    let colour = if stay.is_some() { palette.text } else { palette.muted };
    name_in(
        painter,
        cells[0].with_max_x(cells[0].right() - 4.0),
        left,
        &Name::plain(label),
        font.clone(),
        colour,
    );
    let told = if let Some((stay, member)) = stay.zip(session.crowd().member(agent)) {
        let style = &view.styles[&stay.chart];
        let states = style.names.list(query.stays(session, member).map(|stay| stay.state));
        painter.circle_filled(
            cells[1].left_center() + vec2(4.0, 0.5),
            4.0,
            style.colours.solid(stay.state, ui),
        );
        name_in(
            painter,
            cells[1].with_min_x(cells[1].left() + 13.0),
            left,
            &states,
            font,
            palette.text,
        );
        let values = numbers(ui, view, query, (agent, stay), usual.ratio(stay), &cells[2..]);
        format!("Agent {label}: {states} since tick {}{values}", stay.from)
    } else {
        let words = absence(view, agent);
        text_in(painter, cells[1].union(cells[3]), left, &words, font, colour);
        format!("Agent {label}: {words}")
    };
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &told));
    if response.on_hover_text(told).clicked() {
        view.send(Command::Visit(agent));
    }
    pin(
        ui,
        view,
        agent,
        Rect::from_min_size(rect.min + vec2(6.0, 0.0), vec2(PIN_WIDTH, ROW_HEIGHT)),
    );
}

/// Fills `cells`, and gives the values in words.
fn numbers(
    ui: &Ui,
    view: &View,
    query: &Query,
    (agent, stay): (AgentId, Stay),
    ratio: Option<f64>,
    cells: &[Rect],
) -> String {
    let palette = Palette::of(ui);
    let write = |cell, text: &str, colour| {
        text_in(ui.painter(), cell, Align2::RIGHT_CENTER, text, FontId::monospace(11.5), colour)
    };
    let recording = view.session.recording();
    let chart = recording.chart(stay.chart).map_or(view.chart, |chart| chart);
    write(cells[0], &agent_table::duration(stay.length(), chart.rate), palette.muted);
    if let Some(ratio) = ratio {
        let colour = if ratio >= UNUSUAL { palette.warning } else { palette.muted };
        write(cells[1], &format!("{ratio:.0$}×", usize::from(ratio < 10.0)), colour);
    }
    let moment = recording
        .agent(agent)
        .filter(|_| !query.columns.is_empty())
        .and_then(|it| it.at(view.playback.cursor()));
    let values = query.columns.iter().zip(&cells[2..]).filter_map(|(name, &cell)| {
        let value = moment.as_ref()?.value(name)?;
        write(cell, &value.show_rounded(chart), palette.text);
        Some(format!(", {name} {}", value.show(chart)))
    });
    values.collect()
}

fn absence(view: &View, agent: AgentId) -> String {
    let cursor = view.playback.cursor();
    match view.session.recording().agent(agent).map(|agent| agent.life().into_inner()) {
        Some((first, _)) if cursor < first => format!("comes at tick {first}"),
        Some((_, last)) if last < cursor => format!("gone after tick {last}"),
        _ => "not known here".to_owned(),
    }
}
