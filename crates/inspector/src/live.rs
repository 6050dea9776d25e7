//! Following a running game: its link, and what happens to the window when it comes and goes.

use egui::{Context, RichText, Ui};
use fsm_record::{Link, LinkStatus, News, Recording};

use crate::model::{Command, Session};

/// A link to a game, and the runs of that game that are not being shown.
pub struct Live {
    link: Link,
    address: String,
    /// The run that the link is adding to, while that is not the one in the session.
    coming: Option<Recording>,
    /// The run that was shown until the game was started again.
    earlier: Option<Session>,
    has_shown_a_run: bool,
}

/// What the user asks of a [`Live`].
pub enum Wish {
    FollowTheNewRun,
    SaveTheEarlierRun,
}

impl Live {
    /// Starts to look for a game at `address`.
    pub fn connect(ctx: &Context, address: &str, token: Option<&str>) -> Self {
        let ctx = ctx.clone();
        let link = Link::connect(address, token, move || ctx.request_repaint());
        let (address, coming) = (address.to_owned(), Some(Recording::default()));
        Self { link, address, coming, earlier: None, has_shown_a_run: false }
    }

    /// Whether the session is of this game.
    pub(crate) fn has_shown_a_run(&self) -> bool {
        self.has_shown_a_run
    }

    pub(crate) fn earlier(&self) -> Option<&Recording> {
        self.earlier.as_ref().map(Session::recording)
    }

    /// Takes in what the game has sent. Says whether anything came.
    pub(crate) fn update(&mut self, session: &mut Session) -> bool {
        if let Some(coming) = &mut self.coming {
            return !matches!(self.link.update(coming), News::Nothing);
        }
        session.feed(|recording| match self.link.update(recording) {
            News::Nothing => false,
            News::Restarted(shown) => {
                self.coming = Some(std::mem::replace(recording, *shown));
                true
            }
            _ => true,
        })
    }

    /// Whether a new run has begun, and showing it would interrupt nobody who is looking back.
    pub(crate) fn is_time_to_switch(&self, session: &Session) -> bool {
        self.has_a_new_run() && (!self.has_shown_a_run || session.playback().is_following())
    }

    fn has_a_new_run(&self) -> bool {
        self.coming.as_ref().is_some_and(|it| it.agents().any(|agent| agent.nearest(0).is_some()))
    }

    /// Puts the new run in `session`.
    pub(crate) fn switch(&mut self, session: &mut Session) {
        let Some(new) = self.coming.take().and_then(Session::of_game) else { return };
        let old = std::mem::replace(session, new);
        session.apply(Command::Select(old.agent().id()));
        self.earlier = std::mem::replace(&mut self.has_shown_a_run, true).then_some(old);
    }

    /// Fills the window until there is a run to show.
    pub(crate) fn wait(&self, ui: &mut Ui) {
        ui.vertical_centered(|ui| {
            ui.add_space(0.35 * ui.available_height());
            ui.heading(format!("Waiting for a game at {}", self.address));
            ui.add_space(8.0);
            match self.link.status() {
                LinkStatus::Refused(why) => fsm_ui::dialog::error_text(ui, why),
                LinkStatus::Following => {
                    ui.label("It is there, and has recorded no agent yet.");
                }
                _ => {
                    ui.label("Start a game that has this line, and it will be shown here:");
                    ui.monospace("recorder.listen(fsm_record::LIVE_ADDRESS)?;");
                }
            }
        });
    }

    /// A line that says how the link stands.
    pub(crate) fn bar(&self, ui: &mut Ui) -> Option<Wish> {
        let status = self.link.status();
        let text = RichText::new(format!("{}: {status}", self.address));
        let line = ui.horizontal(|ui| {
            ui.label(match status {
                LinkStatus::Following => text.weak(),
                _ => text.color(ui.visuals().warn_fg_color),
            });
            let saves = self.earlier.is_some() && ui.button("Save the run before this…").clicked();
            let follows = self.has_a_new_run() && {
                ui.label("The game has been started again.");
                ui.button("Follow the new run").clicked()
            };
            follows.then_some(Wish::FollowTheNewRun).or(saves.then_some(Wish::SaveTheEarlierRun))
        });
        line.inner
    }
}
