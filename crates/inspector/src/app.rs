//! The window: the loop from input to commands to drawing.

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Panel, Ui};
use fsm_demos::{DEMOS, Setup};
use fsm_record::Recording;

use crate::dialogs::{self, Answer, Dialog};
use crate::files::{Loaded, Loading, Recent, Saving, Source, Start};
use crate::live::{Game, Live, Wish};
use crate::model::{Command, Session};
use crate::reload::ChartFile;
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
    saving: Option<Saving>,
    /// Whether a session has been drawn. Until then, a file is opened in an empty window.
    has_begun: bool,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    live: Option<Live>,
    /// What "Connect" starts from.
    game: Game,
    /// What the save dialog is for, if not the run that is shown.
    other_run: Option<Box<Recording>>,
    /// The file that the demo's chart is reloaded from.
    chart_file: Option<ChartFile>,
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
            saving: None,
            has_begun: false,
            dialog: None,
            notice: None,
            live: None,
            game: Game::default(),
            other_run: None,
            chart_file: None,
            tab: None,
        }
    }

    /// Offers the files of `recent`, and adds to it.
    pub fn with_recent(self, recent: Recent) -> Self {
        Self { recent, ..self }
    }

    /// Follows a running game, in place of the session that it was made with.
    pub fn with_game(self, live: Live) -> Self {
        Self { game: live.game().clone(), live: Some(live), ..self }
    }

    /// Reloads the demo's chart each time that `file` is saved.
    pub fn with_chart_file(self, chart_file: Option<ChartFile>) -> Self {
        Self { chart_file, ..self }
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
            && self.saving.is_none()
        {
            self.dialog = None;
            self.open(dropped.into());
        }
        self.follow_the_game(ui.ctx());
        if let Some(live) =
            self.live.as_ref().filter(|live| !live.has_shown_a_run() && self.loading.is_none())
        {
            let wish = CentralPanel::default().show(ui, |ui| live.wait(ui)).inner;
            self.grant(ui.ctx(), wish);
            return self.run_dialog(ui.ctx());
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
            if let Some(file) = &mut self.chart_file {
                file.update(ui.ctx(), &mut self.session);
                Panel::bottom("chart file").show(ui, |ui| file.bar(ui, &self.session));
            }
            let actions = self.panels.show(ui, &self.session, &self.recent, &mut self.notice);
            if !actions.is_empty() || (self.session.is_moving() && is_free) {
                ui.ctx().request_repaint();
            }
            actions.into_iter().for_each(|action| self.act(action));
            self.branch(ui.ctx());
        } else {
            CentralPanel::default().show(ui, |_| {});
        }
        match (&self.loading, &self.saving) {
            (Some(_), _) => self.run_loading(ui.ctx()),
            (_, Some(_)) => self.run_saving(ui.ctx()),
            _ => self.run_dialog(ui.ctx()),
        }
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
            self.panels.inquiry.look_back(&self.session);
        } else {
            self.renew_panels();
        }
    }

    fn link_bar(&mut self, ui: &mut Ui) {
        let Some(live) = &mut self.live else { return };
        let wish = Panel::bottom("link").show(ui, |ui| live.bar(ui)).inner;
        self.grant(ui.ctx(), wish);
    }

    fn grant(&mut self, ctx: &Context, wish: Option<Wish>) {
        match wish {
            Some(Wish::FollowTheNewRun) => self.switch_runs(),
            Some(Wish::Save(run)) => {
                self.act(Action::Save);
                self.other_run = Some(run);
            }
            Some(Wish::ConnectElsewhere) => self.act(Action::Connect),
            Some(Wish::StopWaiting) => self.live = None,
            None => return,
        }
        ctx.request_repaint();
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
            Action::Connect => self.dialog = Some(Dialog::connect(self.game.clone())),
            Action::Save => {
                (self.dialog, self.other_run) = (Some(Dialog::save(self.path.as_deref())), None);
            }
            Action::Restart => {
                let setup = self.session.setup().unwrap_or(&self.setup).clone();
                self.dialog = Some(Dialog::restart(setup, self.session.is_demo()));
            }
            Action::RunDemo(place) => self.run_demo(Setup::new(&DEMOS[place]).in_company()),
            Action::FollowChart => self.dialog = Some(Dialog::follow_chart()),
        }
    }

    fn run_loading(&mut self, ctx: &Context) {
        let Some(loading) = self.loading.take() else { return };
        match (loading.wait(Duration::ZERO), &mut self.dialog) {
            (Some(Ok(loaded)), _) => self.present(loading.source(), loaded),
            (Some(Err(problem)), Some(dialog)) => dialog.complain(problem),
            (Some(Err(problem)), None) => self.notice = Some(Notice::Error(problem)),
            (None, _) => {
                let wish =
                    dialogs::progress(ctx, "Opening", &loading.source().path, loading.share());
                if wish.is_continue() {
                    return self.loading = Some(loading);
                }
            }
        }
        ctx.request_repaint();
    }

    /// The save dialog stays meanwhile, to come back if this fails or is cancelled.
    fn run_saving(&mut self, ctx: &Context) {
        let Some(saving) = self.saving.take() else { return };
        let path = saving.path().to_owned();
        match saving.wait(Duration::ZERO) {
            Some(Ok(())) => {
                self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
                self.recent.add(&path.clone().into());
                (self.path, self.dialog, self.other_run) = (Some(path), None, None);
            }
            Some(Err(problem)) => {
                self.dialog.iter_mut().for_each(|it| it.complain(problem.clone()));
            }
            None if dialogs::progress(ctx, "Saving", &path, saving.share()).is_break() => {}
            None => return self.saving = Some(saving),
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
            Answer::Connect(game) => {
                self.chart_file = None;
                let token = Some(&*game.token).filter(|token| !token.is_empty());
                self.live = Some(Live::connect(ctx, &game.address, token));
                (self.game, self.dialog) = (game, None);
            }
            Answer::Save(path) => {
                let run = self.other_run.as_deref().unwrap_or(self.session.recording());
                self.saving = Some(Saving::begin(run, path));
            }
            Answer::Restart(setup) => {
                let mut session = Session::of_demo(&setup);
                if self.session.is_demo() && setup.agents == self.setup.agents {
                    session.apply(Command::SetSpeed(self.session.playback().speed()));
                }
                let chart_file = self.chart_file.take().map(ChartFile::restarted);
                self.replace(session);
                (self.setup, self.dialog, self.chart_file) = (setup, None, chart_file);
            }
            Answer::FollowChart(path) => match ChartFile::open(&path) {
                Ok((file, setup)) => {
                    self.run_demo(setup.in_company());
                    (self.chart_file, self.dialog) = (Some(file), None);
                }
                Err(problem) => self.dialog.iter_mut().for_each(|it| it.complain(problem.clone())),
            },
        }
    }

    fn run_demo(&mut self, setup: Setup) {
        self.replace(Session::of_demo(&setup));
        self.setup = setup;
    }

    fn replace(&mut self, session: Session) {
        (self.session, self.notice, self.live, self.chart_file) = (session, None, None, None);
        self.renew_panels();
    }

    fn renew_panels(&mut self) {
        self.panels = Panels::new(&self.session);
        self.tab.inspect(|tab| self.panels.side.turn_to(tab));
    }

    fn open(&mut self, source: Source) {
        self.wait_for(Loading::begin(source, Start::default()));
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
        let has_a_file_in_hand = self.loading.is_some() || self.saving.is_some();
        self.session.journey().is_none() && !has_a_file_in_hand && !self.panels.is_busy()
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
