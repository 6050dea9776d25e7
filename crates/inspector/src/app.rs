//! The window: the loop from input to commands to drawing.

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Panel, Ui};
use fsm_demos::Setup;

use crate::dialogs::{self, Answer, Dialog};
use crate::files::{Loaded, Loading, Recent, Source, Start};
use crate::live::{Live, Wish};
use crate::model::{Command, Session};
use crate::shortcuts::{self, Action};
use crate::views::{Branching, Notice, Panels};

/// The whole inspector.
pub struct Inspector {
    session: Session,
    panels: Panels,
    /// What "Restart" starts from.
    setup: Setup,
    /// The file last opened or saved.
    path: Option<PathBuf>,
    recent: Recent,
    loading: Option<Loading>,
    /// Whether a session has been drawn. Until then, a file is opened in an empty window.
    has_begun: bool,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    live: Option<Live>,
    /// The save dialog is for the game's earlier run.
    saves_earlier_run: bool,
    /// The tab that each session opens on.
    tab: Option<&'static str>,
}

impl Inspector {
    /// Shows `session`. "Restart" offers `setup`.
    pub fn new(ctx: &Context, session: Session, setup: Setup) -> Self {
        fsm_ui::theme::install(ctx);
        Self {
            panels: Panels::new(&session),
            session,
            setup,
            path: None,
            recent: Recent::default(),
            loading: None,
            has_begun: false,
            dialog: None,
            notice: None,
            live: None,
            saves_earlier_run: false,
            tab: None,
        }
    }

    /// Offers the files of `recent`, and adds to it.
    pub fn with_recent(self, recent: Recent) -> Self {
        Self { recent, ..self }
    }

    /// Follows a running game, in place of the session that it was made with.
    pub fn with_game(self, live: Live) -> Self {
        Self { live: Some(live), ..self }
    }

    /// Opens the side panel on `tab`, one of [`tab_titles`](crate::tab_titles).
    pub fn with_tab(mut self, tab: Option<&'static str>) -> Self {
        tab.inspect(|tab| self.panels.side.turn_to(tab));
        Self { tab, ..self }
    }

    /// What it is showing.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Shows the progress of `loading`, and then its file.
    pub fn wait_for(&mut self, loading: Loading) {
        self.loading = Some(loading);
    }

    /// Shows a file that has been opened.
    pub fn present(&mut self, source: &Source, Loaded { session, warnings }: Loaded) {
        self.replace(session);
        self.recent.add(source);
        (self.path, self.dialog) = (Some(source.path.clone()), None);
        self.notice = (!warnings.is_empty()).then_some(Notice::Warnings(warnings));
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        // After a stall, the run carries on from where it was and does not leap.
        const LONGEST_FRAME: f32 = 0.25;
        if let Some(dropped) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
            && !self.panels.side.has_dialog()
        {
            self.dialog = None;
            self.open(dropped.into());
        }
        self.follow_the_game(ui.ctx());
        if let Some(live) =
            self.live.as_ref().filter(|live| !live.has_shown_a_run() && self.loading.is_none())
        {
            CentralPanel::default().show(ui, |ui| live.wait(ui));
            return;
        }
        let is_free =
            self.dialog.is_none() && self.loading.is_none() && !self.panels.side.has_dialog();
        if is_free {
            shortcuts::pressed(ui.ctx()).into_iter().for_each(|action| self.act(action));
            let seconds = ui.input(|input| input.stable_dt.min(LONGEST_FRAME));
            self.panels.inquiry.advance(&mut self.session, seconds.into());
        } else {
            // A tooltip that is already up would otherwise stay, on top of the dialog.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        self.has_begun |= is_free;
        if self.has_begun {
            self.link_bar(ui);
            let actions = self.panels.show(ui, &self.session, &self.recent, &mut self.notice);
            if !actions.is_empty() || (self.session.is_moving() && is_free) {
                ui.ctx().request_repaint();
            }
            actions.into_iter().for_each(|action| self.act(action));
            self.branch(ui.ctx());
        } else {
            CentralPanel::default().show(ui, |_| {});
        }
        if self.loading.is_some() { self.run_loading(ui.ctx()) } else { self.run_dialog(ui.ctx()) }
    }

    fn follow_the_game(&mut self, ctx: &Context) {
        let Some(live) = &mut self.live else { return };
        if self.panels.inquiry.follow(&mut self.session, |session| live.update(session)) {
            ctx.request_repaint();
        }
        if self.dialog.is_none() && live.is_time_to_switch(&self.session) {
            self.switch_runs();
        }
    }

    fn switch_runs(&mut self) {
        let Some(live) = &mut self.live else { return };
        let is_restart = live.has_shown_a_run();
        live.switch(&mut self.session);
        self.notice = None;
        if is_restart {
            self.panels.carry_to(&self.session);
            self.panels.inquiry.look_back(&mut self.session);
        } else {
            self.renew_panels();
        }
    }

    fn link_bar(&mut self, ui: &mut Ui) {
        let Some(live) = &mut self.live else { return };
        match Panel::bottom("link").show(ui, |ui| live.bar(ui)).inner {
            Some(Wish::FollowTheNewRun) => {
                self.switch_runs();
            }
            Some(Wish::SaveTheEarlierRun) => {
                self.act(Action::Save);
                self.saves_earlier_run = true;
            }
            None => {}
        }
    }

    fn branch(&mut self, ctx: &Context) {
        match self.panels.branching.take() {
            Some(Branching::Begin(what_if)) => self.session.branch(what_if),
            Some(Branching::End) => self.session.end_branch(),
            None => return,
        }
        self.panels.carry_to(&self.session);
        ctx.request_repaint();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Play(command) => self.session.apply(command),
            Action::Open => self.dialog = Some(Dialog::open(self.path.as_deref())),
            Action::OpenRecent(place) => {
                if let Some(source) = self.recent.sources().get(place) {
                    self.open(source.clone());
                }
            }
            Action::ClearRecent => self.recent.clear(),
            Action::Save => {
                (self.dialog, self.saves_earlier_run) =
                    (Some(Dialog::save(self.path.as_deref())), false);
            }
            Action::Restart => {
                self.dialog = Some(Dialog::restart(self.setup.clone(), self.session.is_demo()));
            }
        }
    }

    fn run_loading(&mut self, ctx: &Context) {
        let Some(loading) = self.loading.take() else { return };
        match (loading.wait(Duration::ZERO), &mut self.dialog) {
            (Some(Ok(loaded)), _) => self.present(loading.source(), loaded),
            (Some(Err(problem)), Some(dialog)) => dialog.complain(problem),
            (Some(Err(problem)), None) => self.notice = Some(Notice::Error(problem)),
            (None, _) if dialogs::progress(ctx, &loading).is_break() => {}
            (None, _) => {
                self.loading = Some(loading);
                return ctx.request_repaint_after(Duration::from_millis(50));
            }
        }
        ctx.request_repaint();
    }

    fn run_dialog(&mut self, ctx: &Context) {
        let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ctx)) else { return };
        ctx.request_repaint();
        match answer {
            Answer::Cancel => self.dialog = None,
            // The dialog stays, to come back if the file cannot be opened.
            Answer::Open(path) => self.open(path.into()),
            Answer::Save(path) => self.save(path),
            Answer::Restart(setup) => {
                let mut session = Session::of_demo(&setup);
                if self.session.is_demo() && setup.agents == self.setup.agents {
                    session.apply(Command::SetSpeed(self.session.playback().speed()));
                }
                self.replace(session);
                (self.setup, self.dialog) = (setup, None);
            }
        }
    }

    fn replace(&mut self, session: Session) {
        (self.session, self.notice, self.live) = (session, None, None);
        self.renew_panels();
    }

    fn renew_panels(&mut self) {
        self.panels = Panels::new(&self.session);
        self.tab.inspect(|tab| self.panels.side.turn_to(tab));
    }

    fn open(&mut self, source: Source) {
        self.wait_for(Loading::begin(source, Start::default()));
    }

    fn save(&mut self, path: PathBuf) {
        let earlier = self.live.as_ref().and_then(Live::earlier).filter(|_| self.saves_earlier_run);
        if let Err(cause) = earlier.unwrap_or(self.session.recording()).save(&path) {
            let problem = format!("cannot save {}: {cause}", path.display());
            return self.dialog.iter_mut().for_each(|dialog| dialog.complain(problem.clone()));
        }
        self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        self.recent.add(&path.clone().into());
        (self.path, self.dialog) = (Some(path), None);
    }
}

impl fsm_ui::Program for Inspector {
    const NAME: &str = "fsm-inspector";
    const WITHOUT_A_WINDOW: &str = "\
To record and read a run without one:
  fsm demo villager -o run.fsmrec
  fsm trace run.fsmrec --csv
In a checkout, `fsm` is `cargo run --release -p fsm-cli --`.";

    fn is_ready(&self) -> bool {
        self.session.journey().is_none() && self.loading.is_none() && !self.panels.side.is_busy()
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
