//! Where each view goes in the window, and what the views keep from one frame to the next.

use std::collections::HashMap;
use std::time::Duration;

use egui::{CentralPanel, Frame, Margin, Panel, Ui, Vec2};
use fsm_record::{ChartId, Moment};
use fsm_sim::Demo;
use fsm_ui::{Camera, Canvas, Dock, Pane, RecentFile, Settings, StateColours};

use super::side::Side;
use super::{
    Branching, ChartStyle, Notice, View, graph, time, title, transitions, transport, world,
};
use crate::model::census::Censuses;
use crate::model::choices::PlotChoices;
use crate::model::names::Names;
use crate::model::troubles::Troubles;
use crate::model::{Debugger, Session, Task, moment};
use crate::shortcuts::Action;

/// In a narrower window, the timeline needs the whole width, and the side panel ends above it.
const WIDE_WINDOW: f32 = 1180.0;

/// The views of one recording.
pub struct Panels {
    styles: HashMap<ChartId, ChartStyle>,
    /// For each chart that has been shown.
    graphs: HashMap<ChartId, Task<Canvas>>,
    world: Camera,
    choices: PlotChoices,
    censuses: Censuses,
    troubles: Troubles,
    pub side: Side,
    pub debugger: Debugger,
    /// What the user has asked for, until the app takes it.
    pub branching: Option<Branching>,
    pub recent_file: Option<RecentFile>,
}

impl Panels {
    pub fn new(session: &Session, settings: &Settings) -> Self {
        Self {
            styles: HashMap::new(),
            branching: None,
            graphs: HashMap::new(),
            world: Camera::default(),
            choices: PlotChoices::default(),
            censuses: Censuses::default(),
            troubles: Troubles::default(),
            recent_file: None,
            side: Side::new(session, settings),
            debugger: Debugger::default(),
        }
    }

    /// For another run of the same game or demo: its tab, its plots and its questions stay.
    pub fn carry_to(&mut self, session: &Session) {
        let old = std::mem::replace(self, Self::new(session, &Settings::default()));
        self.side.turn_like(&old.side);
        self.debugger = old.debugger.carried_to(session);
        self.choices.values = old.choices.values;
    }

    /// Whether any is still working out what to show.
    pub fn is_busy(&self, session: &Session) -> bool {
        self.side.is_busy()
            || self.graphs.values().any(Task::is_busy)
            || (!session.is_moving() && self.troubles.is_behind(session.recording()))
    }

    /// Draws them all, and gives what the user asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        demos: &[Demo],
        notice: &mut Option<Notice>,
    ) -> Vec<Action> {
        let Self { styles, graphs, world, choices, censuses, troubles, side, debugger, .. } = self;
        troubles.update(session.recording());
        if troubles.is_behind(session.recording()) {
            ui.ctx().request_repaint_after(Duration::from_millis(300));
        }
        // A game or a branch may bring another chart at any time.
        for (id, chart) in session.recording().charts() {
            styles.entry(id).or_insert_with(|| ChartStyle {
                colours: StateColours::new(chart),
                names: Names::new(chart),
            });
        }
        let sample = sample(session);
        let has_world = session.agent_list().extent().is_some()
            || sample.as_ref().is_some_and(moment::has_position);
        let mut view =
            View::new(session, sample.as_ref(), styles, choices, debugger, Some(troubles));
        let size = ui.available_size();

        Panel::top("title").frame(frame(ui)).show(ui, |ui| {
            title::bar(ui, &mut view, demos, choices, side);
            title::notice(ui, notice);
        });
        if size.x >= WIDE_WINDOW {
            side.show(ui, &mut view, frame(ui));
        }
        timeline(ui, &mut view, censuses, size);
        if size.x < WIDE_WINDOW {
            side.show(ui, &mut view, frame(ui));
        }
        if has_world {
            let room = ui.available_size();
            let usual = (1.25 * room.y).min(0.45 * room.x);
            let sizes = 120.0..=(0.8 * room.x).max(120.0);
            let pane = Pane { name: "world panel", dock: Dock::Left, usual, sizes };
            pane.show(ui, frame(ui), |ui| world::world(ui, &mut view, world));
        }
        graphs.values_mut().for_each(|layout| layout.wait(Duration::ZERO));
        let aspect = if has_world { 2.0 } else { 3.3 };
        let layout =
            graphs.entry(session.chart_id()).or_insert_with(|| graph::lay_out(session, aspect));
        CentralPanel::default()
            .frame(frame(ui))
            .show(ui, |ui| graph::graph(ui, &mut view, layout, side));
        let View { actions, requests, branching, recent_file, .. } = view;
        self.branching = branching;
        self.recent_file = recent_file;
        let has_asked = !requests.is_empty();
        requests.into_iter().for_each(|request| debugger.apply(session, request));
        if has_asked || (debugger.is_busy(session) && ui.is_enabled()) {
            ui.ctx().request_repaint();
        }
        actions
    }
}

/// The agent's last tick has all the values that it ever showed.
fn sample(session: &Session) -> Option<Moment<'_>> {
    let agent = session.agent();
    let latest = agent.nearest(*agent.life().end());
    let latest = latest.filter(|latest| latest.chart_id() == session.chart_id());
    latest.or_else(|| agent.nearest(session.playback().cursor()))
}

fn frame(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6))
}

fn timeline(ui: &mut Ui, view: &mut View, censuses: &mut Censuses, window: Vec2) {
    let most = if view.counted.is_empty() { 0.46 } else { 0.52 } * window.y;
    let list = (0.235 * ui.available_width()).clamp(200.0, 380.0);
    let usual = (time::height(view, ui.available_width() - list, window.y) + 48.0)
        .clamp(190.0, most.max(190.0));
    let sizes = 150.0..=(0.75 * window.y).max(190.0);
    Pane { name: "time panel", dock: Dock::Bottom, usual, sizes }.show(ui, frame(ui), |ui| {
        transport::transport(ui, view);
        Panel::right("transitions")
            .frame(Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO }))
            .resizable(false)
            .show_separator_line(false)
            .exact_size(list)
            .show(ui, |ui| transitions::transitions(ui, view));
        CentralPanel::no_frame().show(ui, |ui| time::time(ui, view, censuses));
    });
}
