//! The table of agents. A click selects one.

use egui::{
    Align2, ComboBox, DragValue, FontId, Rect, Role, ScrollArea, Sense, Shape, Stroke, TextEdit,
    Ui, WidgetInfo, vec2,
};
use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, ChartId, Tick};
use fsm_ui::theme::Palette;

use super::View;
use super::side::Tab;
use super::text::{name_in, text_in};
use crate::model::agent_table::{self, Line, Order, Query};
use crate::model::names::Name;
use crate::model::{Command, Session};

const ROW_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct Agents {
    query: Query,
    lines: Vec<Line>,
    /// What the lines were worked out for.
    answered: Option<(Query, Tick)>,
    /// The selected agent, when the table was last drawn.
    revealed: Option<AgentId>,
    /// It has just been sorted.
    wants_top: bool,
}

impl Tab for Agents {
    fn title(&self) -> &'static str {
        "Agents"
    }

    fn is_offered(&self, session: &Session) -> bool {
        session.agent_list().is_crowd() || session.playback().is_fed()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        self.filters(ui, view);
        let asked = Some((self.query.clone(), view.playback.cursor()));
        if self.answered != asked {
            self.lines = self.query.lines(view.session);
            self.answered = asked;
        }
        self.summary(ui, view);
        self.headings(ui);
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 4.0, Palette::of(ui).canvas);
        if self.lines.is_empty() {
            ui.centered_and_justified(|ui| ui.weak("No agent matches at this tick"));
        } else {
            self.rows(ui, view);
        }
    }
}

impl Agents {
    fn filters(&mut self, ui: &mut Ui, view: &View) {
        let field = TextEdit::singleline(&mut self.query.text).hint_text("Find a name or number");
        ui.add(field.desired_width(f32::INFINITY))
            .widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Find an agent"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let label = ui.weak("In");
            let width = ui.available_width() - 140.0;
            ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
                let chosen = self.query.state.map(|(chart, state)| state_title(view, chart, state));
                let picker = ComboBox::from_id_salt("state").width(width).height(420.0).truncate();
                let picker = picker.selected_text(chosen.as_deref().unwrap_or("any state"));
                picker.show_ui(ui, |ui| self.states(ui, view)).response.labelled_by(label.id);
            });
            let label = ui.weak("for at least");
            let rate = f64::from(view.chart.rate);
            let mut seconds = self.query.at_least as f64 / rate;
            let field = DragValue::new(&mut seconds).range(0.0..=1e9).speed(0.1).max_decimals(2);
            if ui.add(field.suffix(" s")).labelled_by(label.id).changed() {
                self.query.at_least = (seconds * rate).round() as Tick;
            }
        });
    }

    fn states(&mut self, ui: &mut Ui, view: &View) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.selectable_value(&mut self.query.state, None, "any state");
        let has_several = view.styles.len() > 1;
        for (id, chart) in view.session.recording().charts() {
            for state in chart.state_ids().skip((!has_several).into()) {
                let depth = chart.lineage(state).count() - 1 - usize::from(!has_several);
                ui.horizontal(|ui| {
                    ui.add_space(12.0 * depth as f32);
                    let title = state_title(view, id, state);
                    ui.selectable_value(&mut self.query.state, Some((id, state)), title);
                });
            }
        }
    }

    fn summary(&mut self, ui: &mut Ui, view: &View) {
        let Query { order, is_descending, .. } = self.query;
        let unfiltered = Query { order, is_descending, ..Query::default() };
        let all = view.session.agent_list().in_order().len();
        let here = view.session.crowd().members();
        ui.horizontal(|ui| {
            if self.query != unfiltered {
                ui.weak(format!("{} of {all} agents", self.lines.len()));
                if ui.link("Show all").clicked() {
                    self.query = unfiltered;
                }
            } else if here.len() < all {
                ui.weak(format!("{all} agents, {} at this tick", here.len()));
            } else {
                ui.weak(format!("{all} agents"));
            }
        });
    }

    fn headings(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let query = &mut self.query;
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        let headings = [
            ("Agent", Order::Agent, Align2::LEFT_CENTER),
            ("State", Order::State, Align2::LEFT_CENTER),
            ("Time", Order::Time, Align2::RIGHT_CENTER),
        ];
        for (cell, (title, order, align)) in cells(row).into_iter().zip(headings) {
            let response = ui.interact(cell, ui.scope_id().with(title), Sense::click());
            let is_used = query.order == order;
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, is_used, format!("Sort by {title}"))
            });
            let colour = if is_used || response.hovered() { palette.text } else { palette.muted };
            let place =
                text_in(ui.painter(), cell, align, title, FontId::proportional(13.5), colour);
            if is_used {
                let beside = match order {
                    Order::Time => place.left_center() - vec2(9.0, 0.0),
                    _ => place.right_center() + vec2(9.0, 0.0),
                };
                let down = if query.is_descending { 2.5 } else { -2.5 };
                let corners = [vec2(-4.0, -down), vec2(4.0, -down), vec2(0.0, down)];
                let corners = corners.map(|corner| beside + corner).to_vec();
                ui.painter().add(Shape::convex_polygon(corners, colour, Stroke::NONE));
            }
            if response.clicked() {
                // Who sorts by time is looking for the one that is stuck.
                query.is_descending =
                    if is_used { !query.is_descending } else { order == Order::Time };
                query.order = order;
                self.wants_top = true;
            }
        }
    }

    fn rows(&mut self, ui: &mut Ui, view: &mut View) {
        let selected = view.agent.id();
        let is_new = self.revealed.replace(selected) != Some(selected);
        let wanted = self.lines.iter().position(|line| is_new && line.agent == selected);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll.kinetic.rubber_band = false;
        let mut area = ScrollArea::vertical().auto_shrink(false).animated(false);
        if std::mem::take(&mut self.wants_top) {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show_rows(ui, ROW_HEIGHT, self.lines.len(), |ui, rows| {
            if let Some(place) = wanted {
                let top =
                    ui.cursor().min + vec2(0.0, (place as f32 - rows.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            self.lines[rows].iter().for_each(|&line| row(ui, view, &self.query, line));
        });
    }
}

fn chart_of<'a>(view: &View<'a>, id: ChartId) -> &'a Chart {
    view.session.recording().chart(id).map_or(view.chart, |chart| chart)
}

fn state_title(view: &View, chart: ChartId, state: StateId) -> String {
    match state {
        StateId::ROOT => view.chart_title(chart),
        _ => view.styles[&chart].names[state].to_string(),
    }
}

/// The room for the agent, its state and its time there.
fn cells(row: Rect) -> [Rect; 3] {
    let row = row.with_min_x(row.left() + 10.0).with_max_x(row.right() - 12.0);
    let (rest, time) = row.split_left_right_at_x(row.right() - 72.0);
    let (agent, state) = rest.split_left_right_at_fraction(0.4);
    [agent.with_max_x(agent.right() - 6.0), state, time]
}

fn row(ui: &mut Ui, view: &mut View, query: &Query, Line { agent, stay }: Line) {
    let session = view.session;
    let palette = Palette::of(ui);
    let is_selected = agent == view.agent.id();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let painter = ui.painter();
    let [name_cell, state_cell, time_cell] = cells(rect);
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
    text_in(painter, name_cell, left, label, font.clone(), colour);
    let told = if let Some((stay, member)) = stay.zip(session.crowd().member(agent)) {
        let look = &view.styles[&stay.chart];
        let states = look.names.list(query.stays(session, member).map(|stay| stay.state));
        let colour = look.colours.of(stay.state, ui).solid;
        painter.circle_filled(state_cell.left_center() + vec2(4.0, 0.5), 4.0, colour);
        name_in(
            painter,
            state_cell.with_min_x(state_cell.left() + 13.0),
            left,
            &states,
            font,
            palette.text,
        );
        let time = agent_table::duration(stay.length(), chart_of(view, stay.chart).rate);
        text_in(
            painter,
            time_cell,
            Align2::RIGHT_CENTER,
            &time,
            FontId::monospace(11.5),
            palette.muted,
        );
        format!("Agent {label}: {states} since tick {}", stay.from)
    } else {
        let words = absence(view, agent);
        name_in(painter, state_cell.union(time_cell), left, &Name::plain(&words), font, colour);
        format!("Agent {label}: {words}")
    };
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &told));
    if response.on_hover_text(told).clicked() {
        view.send(Command::Visit(agent));
    }
}

fn absence(view: &View, agent: AgentId) -> String {
    let cursor = view.playback.cursor();
    match view.session.recording().agent(agent).map(|agent| agent.life().into_inner()) {
        Some((first, _)) if cursor < first => format!("comes at tick {first}"),
        Some((_, last)) if last < cursor => format!("gone after tick {last}"),
        _ => "not known here".to_owned(),
    }
}
