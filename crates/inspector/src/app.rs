//! The window: the loop from input to commands to drawing.

mod answers;

use std::path::PathBuf;

use egui::{CentralPanel, Context, Panel, Ui};
use fsm_demos::{DEMOS, Setup};
use fsm_record::Recording;
use fsm_ui::{RecentFile, Settings};

use crate::dialogs::Dialog;
use crate::editor;
use crate::files::{Loaded, Loading, Saving, Source, Start};
use crate::live::{Game, Live, Wish};
use crate::model::Session;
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
    /// The file that gave the log its chart.
    log_chart: Option<PathBuf>,
    editor_folders: Vec<PathBuf>,
    settings: Settings,
    /// The files that the session was read from.
    inputs: Vec<PathBuf>,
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
        let settings = Settings::of(ctx);
        Self {
            panels: Panels::new(&session, &settings),
            session,
            setup,
            path: None,
            log_chart: None,
            editor_folders: editor::usual_folders(),
            settings,
            inputs: Vec::new(),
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

    /// Looks for `fsm-editor` in `folder` alone.
    pub fn with_editor_in(self, folder: PathBuf) -> Self {
        Self { editor_folders: vec![folder], ..self }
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
        self.settings.add_recent_file(&source.path, source.chart.as_deref());
        self.log_chart.clone_from(&source.chart);
        self.inputs.extend(source.chart.iter().chain([&source.path]).cloned());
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
            let actions = self.panels.show(ui, &self.session, &mut self.notice);
            if !actions.is_empty() || (self.session.is_moving() && is_free) {
                ui.ctx().request_repaint();
            }
            actions.into_iter().for_each(|action| self.act(action));
            self.branch(ui.ctx());
            if let Some(RecentFile { path, chart }) = self.panels.recent_file.take() {
                self.open(Source { path, chart });
            }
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
        (self.notice, self.log_chart) = (None, None);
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
            Action::EditChart => {
                if let Err(problem) = self.edit_chart() {
                    self.notice = Some(Notice::Error(problem));
                }
            }
            Action::Connect => self.dialog = Some(Dialog::connect(self.game.clone())),
            Action::Save => {
                (self.dialog, self.other_run) =
                    (Some(Dialog::save(self.path.as_deref(), &self.inputs)), None);
            }
            Action::Restart => {
                let setup = self.session.setup().unwrap_or(&self.setup).clone();
                self.dialog = Some(Dialog::restart(setup, self.session.is_demo()));
            }
            Action::RunDemo(place) => self.run_demo(Setup::new(&DEMOS[place]).in_company()),
            Action::FollowChart => self.dialog = Some(Dialog::follow_chart()),
        }
    }

    fn run_demo(&mut self, setup: Setup) {
        self.replace(Session::of_demo(&setup));
        self.setup = setup;
    }

    fn replace(&mut self, session: Session) {
        (self.session, self.notice, self.live, self.chart_file) = (session, None, None, None);
        self.log_chart = None;
        self.inputs.clear();
        self.renew_panels();
    }

    fn renew_panels(&mut self) {
        self.panels = Panels::new(&self.session, &self.settings);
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
        self.session.journey().is_none()
            && !has_a_file_in_hand
            && !self.panels.is_busy(&self.session)
    }
}

impl eframe::App for Inspector {
    /// This is all that runs while the window is minimised or covered.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.follow_the_game(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
