//! The panels. Each draws the session as it is, and asks for changes through [`View::send`].

mod axis;
mod bars;
mod plot;
mod sprites;
mod time;
mod transitions;
mod world;

pub use bars::{Notice, title_bar, transport};
use egui::{Align2, Color32, FontId, Painter, Rect};
use fsm_chart::Chart;
use fsm_record::Track;
use fsm_ui::StateColours;
pub use time::{time, time_height};
pub use transitions::transitions;
pub use world::world;

use crate::model::{Command, Playback, Session};
use crate::shortcuts::Action;

/// What every panel draws from during one frame.
pub struct View<'a> {
    pub session: &'a Session,
    pub chart: &'a Chart,
    pub track: &'a Track,
    pub playback: &'a Playback,
    pub colours: &'a StateColours,
    pub actions: Vec<Action>,
}

impl<'a> View<'a> {
    pub fn new(session: &'a Session, colours: &'a StateColours) -> Self {
        let (chart, track, playback) =
            (session.recording().chart(), session.track(), session.playback());
        Self { session, chart, track, playback, colours, actions: Vec::new() }
    }

    fn send(&mut self, command: Command) {
        self.actions.push(Action::Play(command));
    }
}

/// `text` on one line, cut short with an ellipsis at `width`.
fn one_line(
    painter: &Painter,
    text: &str,
    font: FontId,
    colour: Color32,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Paints `text` on one line inside `room`, and gives the place that it took.
fn text_in(
    painter: &Painter,
    room: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    colour: Color32,
) -> Rect {
    let galley = one_line(painter, text, font, colour, room.width());
    let place = align.align_size_within_rect(galley.size(), room);
    painter.galley(place.min, galley, colour);
    place
}
