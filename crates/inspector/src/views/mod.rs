//! The panels. Each draws the session as it is, and asks for changes through [`View::send`].

mod axis;
mod bars;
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
use fsm_record::Track;
use fsm_ui::StateColours;
pub use time::{time, time_height};
pub use transitions::transitions;
pub use world::world;

use crate::model::extremes::Extremes;
use crate::model::names::Names;
use crate::model::{Command, Playback, Session};
use crate::shortcuts::Action;

/// What every panel draws from during one frame.
pub struct View<'a> {
    pub session: &'a Session,
    pub chart: &'a Chart,
    pub track: &'a Track,
    pub playback: &'a Playback,
    pub colours: &'a StateColours,
    pub names: &'a Names,
    /// By agent, and by the column's place among those plotted.
    pub extremes: &'a mut HashMap<(usize, usize), Extremes>,
    pub actions: Vec<Action>,
}

impl<'a> View<'a> {
    pub fn new(
        session: &'a Session,
        colours: &'a StateColours,
        names: &'a Names,
        extremes: &'a mut HashMap<(usize, usize), Extremes>,
    ) -> Self {
        let (chart, track, playback) =
            (session.recording().chart(), session.track(), session.playback());
        Self { session, chart, track, playback, colours, names, extremes, actions: Vec::new() }
    }

    fn send(&mut self, command: Command) {
        self.actions.push(Action::Play(command));
    }
}
