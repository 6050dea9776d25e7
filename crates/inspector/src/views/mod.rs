//! The panels. Each draws the session as it is, and asks for changes through [`View::send`].

mod agents;
mod axis;
mod census;
mod choice;
mod doctor;
mod explanation;
mod gaps;
mod graph;
mod legend;
mod marks;
mod matches;
mod overview;
mod panels;
mod plot;
mod replay;
mod search;
mod side;
mod sprites;
mod task;
mod task_bars;
mod text;
mod time;
mod title;
mod transitions;
mod transport;
mod values;
mod what_if;
mod why;
mod world;

use std::collections::HashMap;

use axis::Axis;
use fsm_chart::{Chart, StateId};
use fsm_record::{Agent, AgentId, ChartId, Column, Moment};
use fsm_ui::{Highlights, RecentFile, StateColours};
use marks::Marks;
pub use panels::Panels;
pub use side::tab_titles;
pub use title::Notice;
pub use what_if::Branching;

use crate::model::choices::PlotChoices;
use crate::model::lanes::{self, Block};
use crate::model::names::Names;
use crate::model::troubles::Troubles;
use crate::model::{Command, Debugger, Playback, Request, Session, moment, series};
use crate::shortcuts::Action;

/// How the states of one chart are shown.
pub struct ChartStyle {
    pub colours: StateColours,
    pub names: Names,
}

/// What every panel draws from during one frame.
pub struct View<'a> {
    pub session: &'a Session,
    pub chart: &'a Chart,
    pub agent: Agent<'a>,
    /// The agent at the cursor, if it is known there.
    pub moment: Option<Moment<'a>>,
    /// The agent where it has all its values.
    pub sample: Option<&'a Moment<'a>>,
    /// The chosen values that get a plot, and those that get a lane.
    pub plotted: Vec<Column<'a>>,
    pub laned: Vec<Column<'a>>,
    /// The charts whose agents are counted on the timeline.
    pub counted: Vec<ChartId>,
    pub marks: Vec<Marks<'a>>,
    pub playback: &'a Playback,
    pub colours: &'a StateColours,
    pub styles: &'a HashMap<ChartId, ChartStyle>,
    pub names: &'a Names,
    pub actions: Vec<Action>,
    pub branching: Option<Branching>,
    pub recent_file: Option<RecentFile>,
    pub debugger: &'a Debugger,
    pub requests: Vec<Request>,
    /// What the graph lights. It is drawn last, so a tab can change this.
    pub lit: Highlights,
}

impl<'a> View<'a> {
    fn new(
        session: &'a Session,
        sample: Option<&'a Moment>,
        styles: &'a HashMap<ChartId, ChartStyle>,
        choices: &PlotChoices,
        debugger: &'a Debugger,
        troubles: Option<&'a Troubles>,
    ) -> Self {
        let chosen =
            |sample: &'a Moment| sample.columns().filter(|it| choices.shows(session, sample, it));
        let (plotted, laned) = sample.into_iter().flat_map(chosen).partition(series::is_plotted);
        let charts = session.recording().charts().map(|(id, _)| id);
        let ChartStyle { colours, names } = &styles[&session.chart_id()];
        Self {
            session,
            chart: session.chart(),
            agent: session.agent(),
            moment: session.moment(),
            sample,
            plotted,
            laned,
            counted: charts.filter(|&chart| choices.counts(session, chart)).collect(),
            marks: marks::all(session, troubles),
            playback: session.playback(),
            colours,
            styles,
            names,
            actions: Vec::new(),
            branching: None,
            recent_file: None,
            debugger,
            requests: Vec::new(),
            lit: Highlights {
                picked: debugger.picked_in(session.chart_id()),
                breakpoints: debugger.breakpoints_in(session.chart_id()),
                ..moment::highlights(session)
            },
        }
    }

    /// For a branch, the same agent in the original.
    fn original(&self) -> Option<Self> {
        let (original, _) = self.session.original()?;
        Some(Self {
            playback: self.playback,
            ..Self::new(original, None, self.styles, &PlotChoices::default(), self.debugger, None)
        })
    }

    /// What `region` was in along `axis`, under any version of the chart.
    fn blocks(&self, region: StateId, axis: Axis) -> Vec<Block> {
        let history = self.session.history();
        let now = self.playback.now();
        let both = [history.foreign_lane(region), history.lane(region)];
        both.map(|lane| lanes::blocks(lane, axis.window, now, axis.screen.span())).concat()
    }

    /// Its name, or "Agent 7".
    fn agent_title(&self, agent: AgentId) -> String {
        let label = self.session.agent_list().label(agent);
        if label.parse::<u64>().is_ok() { format!("Agent {label}") } else { label.to_owned() }
    }

    /// The machine's name, with a number for each later version of it.
    fn chart_title(&self, id: ChartId) -> String {
        let recording = self.session.recording();
        let name = recording.chart(id).map_or("", |chart| chart.name());
        match recording.charts().filter(|(other, it)| *other < id && it.name() == name).count() {
            0 => name.to_owned(),
            earlier => format!("{name} ({})", earlier + 1),
        }
    }

    fn send(&mut self, command: Command) {
        self.actions.push(Action::Play(command));
    }
}
