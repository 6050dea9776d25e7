//! The panels. Each draws the session as it is, and asks for changes through [`View::send`].

mod activity;
mod agents;
mod axis;
mod census;
mod choice;
mod doctor;
mod drawings;
mod explanation;
mod gaps;
mod graph;
mod legend;
mod marks;
mod matches;
mod maximise;
mod overview;
mod panels;
mod plot;
mod replay;
mod search;
mod side;
mod sprites;
mod state_lanes;
mod task;
mod task_bars;
mod text;
mod time;
mod title;
mod value_lane;

mod transport;
mod values;
mod what_if;
mod why;
mod world;

use std::collections::HashMap;

use axis::Axis;
use fsm_chart::{Chart, StateId};
use fsm_record::{Agent, AgentId, ChartId, Column, Moment, Tick};
use fsm_ui::{Highlights, Hues, RecentFile, StateColours};
use marks::Marks;
use maximise::Area;
pub use panels::Panels;
pub use side::tab_titles;
pub use title::Notice;
pub use what_if::Branching;

use crate::model::choices::PlotChoices;
use crate::model::columns::{self, GuardReads};
use crate::model::export::Export;
use crate::model::lanes::{self, Block};
use crate::model::names::Names;
use crate::model::troubles::Troubles;
use crate::model::{Alternative, Command, Debugger, History, Playback, Request, Session, moment};
use crate::shortcuts::Action;

/// How the states of one chart are shown.
pub struct ChartStyle {
    pub colours: StateColours,
    pub names: Names,
    pub guard_reads: GuardReads,
}

/// By the charts of one recording.
pub type Styles = HashMap<ChartId, ChartStyle>;

/// Gives a style to each chart of `session` that has none. A game or a branch may bring another at any time.
fn add_styles(styles: &mut Styles, hues: &mut Hues, session: &Session) {
    for (id, chart) in session.recording().charts() {
        styles.entry(id).or_insert_with(|| ChartStyle {
            colours: StateColours::new(chart, hues),
            names: Names::new(chart),
            guard_reads: GuardReads::new(chart),
        });
    }
}

/// Another course of the selected agent, which is drawn beside it.
#[derive(Clone, Copy)]
pub struct OtherCourse<'a> {
    pub name: &'static str,
    pub session: &'a Session,
    pub styles: &'a Styles,
    /// The last tick that both have alike.
    pub fork: Tick,
}

/// What every panel draws from during one frame.
pub struct View<'a> {
    pub session: &'a Session,
    pub chart: &'a Chart,
    pub agent: Agent<'a>,
    /// The agent at the cursor, if it is known there.
    pub moment: Option<Moment<'a>>,

    /// Its values and answers, those that matter most first.
    pub columns: Vec<Column<'a>>,
    /// Those of them that are on the timeline.
    pub chosen: Vec<Column<'a>>,
    /// The charts whose agents are counted on the timeline.
    pub counted: Vec<ChartId>,
    pub marks: Vec<Marks<'a>>,
    pub playback: &'a Playback,
    pub colours: &'a StateColours,
    pub styles: &'a Styles,
    pub hues: &'a Hues,
    pub other_course: Option<OtherCourse<'a>>,
    /// The change that is being tried on a recording.
    pub alternative: Option<&'a Alternative>,
    /// What is to take its place.
    pub next_alternative: Option<Option<Alternative>>,
    pub export: Option<Export>,
    pub maximised: Option<Area>,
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
        (styles, hues): (&'a Styles, &'a Hues),
        choices: &PlotChoices,
        debugger: &'a Debugger,
        troubles: &'a Troubles,
    ) -> Self {
        let ChartStyle { colours, names, guard_reads } = &styles[&session.chart_id()];
        let columns =
            sample.map(|sample| columns::ranked(session, sample, guard_reads)).unwrap_or_default();
        let is_chosen =
            |column: &Column| sample.is_some_and(|sample| choices.shows(session, sample, column));
        let charts = session.recording().charts().map(|(id, _)| id);
        let original = session.original().map(|(session, what_if)| OtherCourse {
            name: "Original",
            session,
            styles,
            fork: what_if.tick,
        });
        Self {
            session,
            chart: session.chart(),
            agent: session.agent(),
            moment: session.moment(),
            chosen: columns.iter().copied().filter(is_chosen).collect(),
            columns,
            other_course: original,
            alternative: None,
            next_alternative: None,
            export: None,
            maximised: None,
            counted: charts.filter(|&chart| choices.counts(session, chart)).collect(),
            marks: marks::all(session, troubles),
            playback: session.playback(),
            colours,
            styles,
            hues,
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

    /// What `region` of an agent was in along `axis`, under any version of its chart.
    fn blocks(&self, history: &History, region: StateId, axis: Axis) -> Vec<Block> {
        let both = [history.foreign_lane(region), history.lane(region)];
        both.map(|lane| lanes::blocks(lane, axis.window, self.playback.now(), axis.screen.span()))
            .concat()
    }

    /// Its name, or "Agent 7".
    fn agent_title(&self, agent: AgentId) -> String {
        let label = self.session.agent_list().label(agent);
        if label.parse::<u64>().is_ok() { format!("Agent {label}") } else { label.to_owned() }
    }

    /// The tick at the cursor, and in a crowd whose it is.
    fn moment_title(&self) -> String {
        let tick = self.playback.cursor();
        match self.session.agent_list().is_crowd() {
            true => format!("{}, tick {tick}", self.agent_title(self.agent.id())),
            false => format!("Tick {tick}"),
        }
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
