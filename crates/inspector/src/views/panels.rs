//! Where each view goes in the window, and what the views keep from one frame to the next.

use std::collections::HashMap;
use std::time::Duration;

use egui::{CentralPanel, Frame, Key, Margin, Panel, Ui, Vec2};
use fsm_record::{ChartId, Moment};
use fsm_sim::Demo;
use fsm_ui::{Canvas, Dock, Hues, Pane, RecentFile, Settings};

use super::maximise::Area;
use super::side::Side;
use super::world::World;
use super::{
    Branching, Notice, OtherCourse, Styles, View, activity, add_styles, graph, search, time, title,
    transport,
};
use crate::model::census::Censuses;
use crate::model::choices::PlotChoices;
use crate::model::export::Export;
use crate::model::troubles::Troubles;
use crate::model::{Alternative, Debugger, Session, Task, moment};
use crate::shortcuts::Action;

/// In a narrower window, the timeline needs the whole width, and the side panel ends above it.
const WIDE_WINDOW: f32 = 1180.0;
const MIN_USUAL_WORLD: f32 = 220.0;

/// The views of one recording.
pub struct Panels {
    styles: Styles,
    hues: Hues,
    alternative: Option<(Alternative, Styles)>,
    maximised: Option<Area>,
    /// For each chart that has been shown.
    graphs: HashMap<ChartId, Task<Canvas>>,
    world: World,
    choices: PlotChoices,
    censuses: Censuses,
    troubles: Troubles,
    pub side: Side,
    pub debugger: Debugger,
    /// What the user has asked for, until the app takes it.
    pub branching: Option<Branching>,
    pub recent_file: Option<RecentFile>,
    pub export: Option<Export>,
}

impl Panels {
    pub fn new(session: &Session, settings: &Settings) -> Self {
        Self {
            styles: HashMap::new(),
            hues: Hues::default(),
            alternative: None,
            maximised: None,
            export: None,
            branching: None,
            graphs: HashMap::new(),
            world: World::default(),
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
        self.hues = old.hues;
    }

    pub fn open_search(&mut self) {
        self.maximised.take_if(|area| *area != Area::Side);
        self.side.open(search::TITLE);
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
        let Self {
            styles, hues, graphs, world, choices, censuses, troubles, side, debugger, ..
        } = self;
        troubles.update(session.recording());
        if troubles.is_behind(session.recording()) {
            ui.ctx().request_repaint_after(Duration::from_millis(300));
        }
        add_styles(styles, hues, session);
        let sample = sample(session);
        let has_world = session.agent_list().extent().is_some()
            || sample.as_ref().is_some_and(moment::has_position);
        let mut view =
            View::new(session, sample.as_ref(), (styles, hues), choices, debugger, troubles);
        if let Some((alternative, styles)) = &self.alternative {
            let course =
                alternative.session.as_ref().filter(|_| alternative.agent == view.agent.id());
            view.other_course = course.map(|session| OtherCourse {
                name: "What if",
                session,
                styles,
                fork: alternative.tick,
            });
            view.alternative = Some(alternative);
        }
        let is_escaped = ui.is_enabled()
            && !ui.ctx().any_popup_open()
            && ui.input(|input| input.key_pressed(Key::Escape));
        view.maximised = self.maximised.filter(|_| !is_escaped);

        graphs.values_mut().for_each(|layout| layout.wait(Duration::ZERO));
        let aspect = if has_world { 2.0 } else { 3.3 };
        let graph =
            graphs.entry(session.chart_id()).or_insert_with(|| graph::lay_out(session, aspect));
        let window = ui.available_size();
        Panel::top("title").frame(frame(ui)).show(ui, |ui| {
            title::bar(ui, &mut view, demos, choices, side);
            title::notice(ui, notice);
        });
        Areas { world: has_world.then_some(world), graph, censuses, side }
            .show(ui, &mut view, window);

        let View {
            actions,
            requests,
            branching,
            recent_file,
            export,
            maximised,
            next_alternative,
            ..
        } = view;
        let has_asked =
            !requests.is_empty() || maximised != self.maximised || next_alternative.is_some();
        self.branching = branching;
        self.recent_file = recent_file;
        self.export = export;
        self.maximised = maximised;
        if let Some(next) = next_alternative {
            self.alternative = next.map(|alternative| {
                let mut styles = Styles::new();
                alternative
                    .session
                    .iter()
                    .for_each(|session| add_styles(&mut styles, hues, session));
                (alternative, styles)
            });
        }
        requests.into_iter().for_each(|request| debugger.apply(session, request));
        if has_asked || (debugger.is_busy(session) && ui.is_enabled()) {
            ui.ctx().request_repaint();
        }
        actions
    }
}

/// What is under the title bar.
struct Areas<'a> {
    world: Option<&'a mut World>,
    graph: &'a mut Task<Canvas>,
    censuses: &'a mut Censuses,
    side: &'a mut Side,
}

impl Areas<'_> {
    fn show(mut self, ui: &mut Ui, view: &mut View, window: Vec2) {
        let central = view.maximised.unwrap_or(Area::Graph);
        match view.maximised {
            None => self.show_docked(ui, view, window),
            Some(Area::Timeline) => {}
            Some(_) => {
                _ = Panel::bottom("transport")
                    .frame(frame(ui))
                    .show(ui, |ui| transport::transport(ui, view));
            }
        }
        CentralPanel::default().frame(frame(ui)).show(ui, |ui| match (central, self.world) {
            (Area::Timeline, _) => timeline(ui, view, self.censuses),
            (Area::Side, _) => self.side.contents(ui, view),
            (Area::World, Some(world)) => world.show(ui, view),
            _ => graph::graph(ui, view, self.graph, self.side),
        });
    }

    fn show_docked(&mut self, ui: &mut Ui, view: &mut View, window: Vec2) {
        if window.x >= WIDE_WINDOW {
            self.side.show(ui, view, frame(ui));
        }
        let most = if view.counted.is_empty() { 0.46 } else { 0.52 } * window.y;
        let width = ui.available_width() - list_width(ui);
        let usual = (time::height(view, width, window.y) + 48.0).clamp(190.0, most.max(190.0));
        let pane = Pane {
            name: "time panel",
            dock: Dock::Bottom,
            usual,
            sizes: 150.0..=(0.75 * window.y).max(190.0),
        };
        pane.show(ui, frame(ui), |ui| timeline(ui, view, self.censuses));
        if window.x < WIDE_WINDOW {
            self.side.show(ui, view, frame(ui));
        }
        if let Some(world) = &mut self.world {
            let room = ui.available_width();
            // It gives way if that lets the whole graph be read.
            let spare = self.graph.answer().map(|graph| room - graph.full_width() - 24.0);
            let usual = (0.6 * window.y)
                .min(0.38 * room)
                .min(spare.filter(|&it| it >= MIN_USUAL_WORLD).unwrap_or(room));
            let pane = Pane {
                name: "world panel",
                dock: Dock::Left,
                usual,
                sizes: 120.0..=(0.8 * room).max(120.0),
            };
            pane.show(ui, frame(ui), |ui| world.show(ui, view));
        }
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

fn list_width(ui: &Ui) -> f32 {
    (0.235 * ui.available_width()).clamp(200.0, 380.0)
}

fn timeline(ui: &mut Ui, view: &mut View, censuses: &mut Censuses) {
    transport::transport(ui, view);
    Panel::right("activity")
        .frame(Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO }))
        .resizable(false)
        .show_separator_line(false)
        .exact_size(list_width(ui))
        .show(ui, |ui| activity::list(ui, view));
    CentralPanel::no_frame().show(ui, |ui| time::time(ui, view, censuses));
}
