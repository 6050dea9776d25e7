//! The Agents tab: the filters and menus over the table.

mod table;

use std::time::Duration;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, ComboBox, DragValue, Layout, PopupCloseBehavior, Role, ScrollArea, TextEdit, Ui,
    WidgetInfo, vec2,
};
use fsm_chart::StateId;
use fsm_explain::stays::UsualStays;
use fsm_record::{ChartId, Recording, Tick};
use table::Table;

use super::View;
use super::side::Tab;
use crate::model::agent_table::{Line, Order, Query};
use crate::model::export::Export;
use crate::model::{Job, Session, Task};

#[derive(Default)]
pub struct Agents {
    query: Query,
    lines: Vec<Line>,
    /// What the lines were worked out for.
    answered: Option<(Query, Tick)>,
    table: Table,
    usual: UsualStays,
    measuring: Task<UsualStays>,
    /// The last tick that the usual stays were last measured up to.
    measured_to: Option<Tick>,
}

impl Tab for Agents {
    fn title(&self) -> &'static str {
        "Agents"
    }

    fn is_offered(&self, session: &Session) -> bool {
        session.agent_list().is_crowd() || session.playback().is_fed()
    }

    fn is_busy(&self) -> bool {
        self.measuring.is_busy()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        self.measure(ui, view.session.recording());
        self.filters(ui, view);
        let asked = Some((self.query.clone(), view.playback.cursor()));
        if self.answered != asked {
            self.lines = self.query.lines(view.session, &self.usual);
            self.answered = asked;
        }
        self.summary(ui, view);
        self.table.show(ui, view, &mut self.query, &self.lines, &self.usual);
    }
}

impl Agents {
    /// A run that goes on is measured again each time that it has grown by a quarter.
    fn measure(&mut self, ui: &Ui, recording: &Recording) {
        self.measuring.wait(Duration::ZERO);
        if let Some(usual) = self.measuring.take_answer() {
            self.usual = usual;
            self.answered = None;
        }
        let length = |last: Tick| last.saturating_sub(recording.first_tick());
        let is_stale = self
            .measured_to
            .is_none_or(|then| length(recording.last_tick()) > length(then) + length(then) / 4);
        if matches!(self.measuring, Task::Running(_)) {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        } else if is_stale {
            self.measured_to = Some(recording.last_tick());
            let recording = recording.frozen();
            self.measuring = Task::Running(Job::begin_at_low_priority(move |progress| {
                UsualStays::of(&recording, progress).map_err(|it| it.to_string())
            }));
            ui.ctx().request_repaint();
        }
    }

    fn filters(&mut self, ui: &mut Ui, view: &View) {
        ui.horizontal(|ui| {
            self.kinds(ui, view);
            let field =
                TextEdit::singleline(&mut self.query.text).hint_text("Find a name or number");
            ui.add(field.desired_width(f32::INFINITY))
                .widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Find an agent"));
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let label = ui.weak("In");
            let width = ui.available_width() - 140.0;
            ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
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

    fn kinds(&mut self, ui: &mut Ui, view: &View) {
        let kinds = std::collections::BTreeSet::from_iter(
            view.session.recording().charts().map(|(_, chart)| chart.name()),
        );
        if kinds.len() < 2 {
            return;
        }
        let picker = ComboBox::from_id_salt("kind")
            .selected_text(self.query.kind.as_deref().unwrap_or("any kind"));
        let shown = picker.show_ui(ui, |ui| {
            for kind in [None].into_iter().chain(kinds.into_iter().map(Some)) {
                if ui
                    .selectable_value(
                        &mut self.query.kind,
                        kind.map(str::to_owned),
                        kind.unwrap_or("any kind"),
                    )
                    .changed()
                {
                    self.query.state = None;
                }
            }
        });
        shown.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "Kind"));
    }

    fn states(&mut self, ui: &mut Ui, view: &View) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.selectable_value(&mut self.query.state, None, "any state");
        let has_several = view.styles.len() > 1;
        let kind = self.query.kind.clone();
        for (id, chart) in view
            .session
            .recording()
            .charts()
            .filter(|it| kind.as_ref().is_none_or(|kind| kind == it.1.name()))
        {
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

    fn summary(&mut self, ui: &mut Ui, view: &mut View) {
        let Query { order, is_descending, .. } = self.query;
        let unfiltered =
            Query { order, is_descending, columns: self.query.columns.clone(), ..Query::default() };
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
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button("Export", |ui| self.export(ui, view));
                let config =
                    MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                MenuButton::new("Columns").config(config).ui(ui, |ui| self.columns(ui, view));
            });
        });
    }

    /// The selected agent's values come first, in their order.
    fn columns(&mut self, ui: &mut Ui, view: &View) {
        let recording = view.session.recording();
        let names =
            view.columns.iter().map(|it| it.name).chain(recording.column_and_answer_names());
        let mut listed = std::collections::HashSet::new();
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for name in names.filter(|&name| listed.insert(name)) {
                let mut is_shown = self.query.columns.iter().any(|it| it == name);
                if ui.checkbox(&mut is_shown, name).changed() {
                    self.query.columns.retain(|it| it != name);
                    self.query.columns.extend(is_shown.then(|| name.to_owned()));
                    if matches!(self.query.order, Order::Value(_)) && !is_shown {
                        self.query.order = Order::Agent;
                    }
                }
            }
        });
    }

    fn export(&self, ui: &mut Ui, view: &mut View) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if ui.button("These rows as CSV…").clicked() {
            view.export = Export::rows(view.session, &self.query, &self.lines, &self.usual).ok();
        }
        let (first, last) = view.playback.window().ticks(view.playback.now()).into_inner();
        if ui.button(format!("Ticks {first} to {last} of these agents as CSV…")).clicked() {
            view.export = Some(Export::ticks(
                view.session,
                self.lines.iter().map(|line| line.agent),
                self.query.columns.clone(),
            ));
        }
    }
}

fn state_title(view: &View, chart: ChartId, state: StateId) -> String {
    match state {
        StateId::ROOT => view.chart_title(chart),
        _ => view.styles[&chart].names[state].to_string(),
    }
}
