//! The panels. Each draws the session as it is, and asks for changes through [`View::send`].

mod axis;
mod bars;
mod gaps;
mod ids;
mod plot;
mod sprites;
mod text;
mod time;
mod transitions;
mod world;

use std::collections::HashMap;

pub use bars::{Notice, title_bar, transport};
use fsm_chart::Chart;
use fsm_record::{Agent, ChartId, Column, Moment};
use fsm_ui::StateColours;
pub use time::{time, time_height};
pub use transitions::transitions;
pub use world::world;

use crate::model::names::Names;
use crate::model::{Command, Playback, Session, series};
use crate::shortcuts::Action;

/// What every panel draws from during one frame.
pub struct View<'a> {
    pub session: &'a Session,
    pub chart: &'a Chart,
    pub agent: Agent<'a>,
    /// The agent at the cursor, if it is known there.
    pub moment: Option<Moment<'a>>,
    /// Its values that get a plot, and those that get a lane.
    pub plotted: Vec<Column<'a>>,
    pub laned: Vec<Column<'a>>,
    pub playback: &'a Playback,
    pub colours: &'a StateColours,
    pub colours_by_chart: &'a HashMap<ChartId, StateColours>,
    pub names: &'a Names,
    pub actions: Vec<Action>,
}

impl<'a> View<'a> {
    /// `sample` tells which values the agent has.
    pub fn new(
        session: &'a Session,
        sample: Option<&'a Moment>,
        colours_by_chart: &'a HashMap<ChartId, StateColours>,
        names: &'a Names,
    ) -> Self {
        let columns = sample.into_iter().flat_map(series::on_timeline);
        let (plotted, laned) = columns.partition(series::is_plotted);
        Self {
            session,
            chart: session.chart(),
            agent: session.agent(),
            moment: session.moment(),
            plotted,
            laned,
            playback: session.playback(),
            colours: &colours_by_chart[&session.chart_id()],
            colours_by_chart,
            names,
            actions: Vec::new(),
        }
    }

    fn send(&mut self, command: Command) {
        self.actions.push(Action::Play(command));
    }
}
