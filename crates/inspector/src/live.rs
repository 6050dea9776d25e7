//! Following a running game: its link, and what happens to the window when it comes and goes.

use std::collections::BTreeMap;

use egui::{Context, RichText, Ui};
use fsm_record::{LIVE_ADDRESS, Link, LinkStatus, LinkUpdate, Recording};
use fsm_ui::Game;

use crate::model::{Command, Session};

/// How many runs are kept for saving, besides the one that is shown and the one under way.
const MAX_EARLIER_RUNS: usize = 8;

/// A link to a game, and the runs of that game that are not being shown.
pub struct Live {
    link: Link,
    game: Game,
    /// The run that the link is adding to, while that is not the one in the session.
    coming: Option<Recording>,
    /// The runs that are over and not shown, by their numbers.
    earlier: BTreeMap<usize, Recording>,
    /// The number of the run that the link is adding to, from 1.
    latest: usize,
    /// The number of the run in the session.
    shown: Option<usize>,
}

/// What the user asks of a [`Live`].
pub enum LiveCommand {
    FollowTheNewRun,
    Save(Box<Recording>),
    ConnectElsewhere,
    StopWaiting,
}

impl Live {
    pub fn connect(ctx: &Context, game: Game) -> Self {
        let link = game.link(ctx);
        let coming = Some(Recording::default());
        Self { link, game, coming, earlier: BTreeMap::new(), latest: 1, shown: None }
    }

    /// Whether the session is of this game.
    pub(crate) fn has_shown_a_run(&self) -> bool {
        self.shown.is_some()
    }

    /// Takes in what the game has sent of a run that is not shown. Says whether anything came.
    pub(crate) fn update_hidden_run(&mut self) -> bool {
        let Some(coming) = &mut self.coming else { return false };
        let news = self.link.update(coming);
        let has_come = !matches!(news, LinkUpdate::Nothing);
        if let LinkUpdate::Restarted(unseen) = news {
            self.keep(self.latest, *unseen);
            self.latest += 1;
        }
        has_come
    }

    /// Takes in what the game has sent. Says whether anything came.
    pub(crate) fn update(&mut self, session: &mut Session) -> bool {
        if self.coming.is_some() {
            return self.update_hidden_run();
        }
        session.feed(|recording| match self.link.update(recording) {
            LinkUpdate::Nothing => false,
            LinkUpdate::Restarted(shown) => {
                self.coming = Some(std::mem::replace(recording, *shown));
                self.latest += 1;
                true
            }
            _ => true,
        })
    }

    fn keep(&mut self, number: usize, run: Recording) {
        if has_an_agent(&run) {
            self.earlier.insert(number, run);
        }
        if self.earlier.len() > MAX_EARLIER_RUNS {
            self.earlier.pop_first();
        }
    }

    /// Whether a new run has begun, and showing it would interrupt nobody who is looking back.
    pub(crate) fn is_time_to_switch(&self, session: Option<&Session>) -> bool {
        let is_following = session.is_some_and(|it| it.playback().is_following());
        self.has_a_new_run() && (!self.has_shown_a_run() || is_following)
    }

    fn has_a_new_run(&self) -> bool {
        self.coming.as_ref().is_some_and(has_an_agent)
    }

    /// The session of the new run, to show in place of `old`.
    pub(crate) fn switch(&mut self, old: Option<&Session>) -> Option<Session> {
        let mut new = self.coming.take().and_then(Session::of_game)?;
        if let (Some(number), Some(old)) = (self.shown.replace(self.latest), old) {
            new.apply(Command::Select(old.agent().id()));
            self.keep(number, old.recording().frozen());
        }
        Some(new)
    }

    /// Fills the window until there is a run to show.
    pub(crate) fn wait(&self, ui: &mut Ui) -> Option<LiveCommand> {
        let page = ui.vertical_centered(|ui| {
            ui.add_space(0.35 * ui.available_height());
            ui.heading(format!("Waiting for a game at {}", self.game.address));
            ui.add_space(8.0);
            match self.link.status() {
                LinkStatus::Refused(why) => fsm_ui::dialog::error_text(ui, why),
                LinkStatus::Following => {
                    ui.label("It is there, and has recorded no agent yet.");
                }
                _ => {
                    ui.label("Start a game that has this line, and it will be shown here:");
                    ui.monospace(match &*self.game.address {
                        LIVE_ADDRESS => "recorder.listen(fsm_record::LIVE_ADDRESS)?;".to_owned(),
                        other => format!("recorder.listen({other:?})?;"),
                    });
                }
            }
            ui.add_space(16.0);
            let changes = ui.button("Change the address or token…").clicked();
            let stops = ui.button("Stop waiting").clicked();
            changes
                .then_some(LiveCommand::ConnectElsewhere)
                .or(stops.then_some(LiveCommand::StopWaiting))
        });
        page.inner
    }

    /// A line that says how the link stands.
    pub(crate) fn bar(&self, ui: &mut Ui) -> Option<LiveCommand> {
        let status = self.link.status();
        let text = RichText::new(format!("{}: {status}", self.game.address));
        let line = ui.horizontal(|ui| {
            ui.label(match status {
                LinkStatus::Following => text.weak(),
                _ => text.color(ui.visuals().warn_fg_color),
            });
            let saved = self.offer_to_save(ui).map(|run| LiveCommand::Save(Box::new(run.frozen())));
            let follows = self.has_a_new_run() && {
                ui.label("The game has been started again.");
                ui.button("Follow the new run").clicked()
            };
            follows.then_some(LiveCommand::FollowTheNewRun).or(saved)
        });
        line.inner
    }

    /// Gives the earlier run that was chosen.
    fn offer_to_save(&self, ui: &mut Ui) -> Option<&Recording> {
        let (&number, last) = self.earlier.last_key_value()?;
        if self.earlier.len() == 1 && Some(number) < self.shown {
            return ui.button("Save the run before this…").clicked().then_some(last);
        }
        let menu = ui.menu_button("Save another run", |ui| {
            let mut chosen = None;
            for (number, run) in &self.earlier {
                let (first, last) = run.ticks().into_inner();
                if ui.button(format!("Run {number}, ticks {first} to {last}…")).clicked() {
                    chosen = Some(run);
                }
            }
            chosen
        });
        menu.inner.flatten()
    }
}

fn has_an_agent(run: &Recording) -> bool {
    run.agents().any(|agent| agent.nearest(0).is_some())
}
