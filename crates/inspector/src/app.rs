//! The window: the loop from input to commands to drawing.

mod answers;

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Context, Panel, Ui};
use fsm_record::Recording;
use fsm_sim::{Demo, Setup};
use fsm_ui::{RecentFile, Settings};

use crate::Game;
use crate::dialogs::Dialog;
use crate::editor::Editors;
use crate::files::{InputFile, Loaded, Loading, NotLoaded, Saving, Start};
use crate::live::{Live, LiveCommand};
use crate::log_dialog::LogDialog;
use crate::model::Session;
use crate::reload::ChartFile;
use crate::shortcuts::{self, Action};
use crate::views::{Branching, Notice, Panels};

/// Where the run that is shown comes from.
pub enum Source {
    File(InputFile),
    Game(Game),
    /// It runs as it is watched, and can be reloaded and branched.
    Simulation(Setup),
}

/// A run, and its views.
struct Viewer {
    session: Session,
    panels: Panels,
}

pub struct Inspector {
    /// `None` until the first source has something to show.
    viewer: Option<Viewer>,
    demos: &'static [Demo],
    /// What "Restart" starts from, when no simulation is shown.
    setup: Option<Setup>,
    /// The file last opened or saved.
    path: Option<PathBuf>,
    /// The file that gave the log its chart.
    log_chart: Option<PathBuf>,
    editors: Editors,
    settings: Settings,
    /// The files that the session was read from.
    inputs: Vec<PathBuf>,
    loading: Option<Loading>,
    saving: Option<Saving>,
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
    /// If not, each frame is the same every time, as a picture or a test needs.
    runs_demos_in_background: bool,
}

impl Inspector {
    /// An empty window that offers `demos`. Given no source, it runs the first of them.
    pub fn new(ctx: &Context, demos: &'static [Demo]) -> Self {
        fsm_ui::theme::install(ctx);
        Self {
            viewer: None,
            demos,
            setup: demos.first().map(|demo| Setup::new(demo).with_one_group()),
            path: None,
            log_chart: None,
            editors: Editors::default(),
            settings: Settings::of(ctx),
            inputs: Vec::new(),
            loading: None,
            saving: None,
            dialog: None,
            notice: None,
            live: None,
            game: Game::default(),
            other_run: None,
            chart_file: None,
            tab: None,
            runs_demos_in_background: false,
        }
    }

    /// Looks for `fsm-editor` in `folder` alone.
    pub fn with_editor_in(self, folder: PathBuf) -> Self {
        Self { editors: Editors::in_folders(vec![folder]), ..self }
    }

    /// Runs each demo from now on in the background, so that no frame waits for one.
    pub fn with_demos_in_background(self) -> Self {
        Self { runs_demos_in_background: true, ..self }
    }

    /// Shows a session that has been made ready.
    pub fn with_session(mut self, session: Session) -> Self {
        self.replace(session);
        self
    }

    /// Reloads the demo's chart each time that `file` is saved.
    pub fn with_chart_file(self, chart_file: Option<ChartFile>) -> Self {
        Self { chart_file, ..self }
    }

    /// Opens the side panel on `tab`, one of [`tab_titles`](crate::tab_titles).
    pub fn with_tab(mut self, tab: Option<&'static str>) -> Self {
        if let (Some(tab), Some(viewer)) = (tab, &mut self.viewer) {
            viewer.panels.side.turn_to(tab);
        }
        Self { tab, ..self }
    }

    pub fn session(&self) -> Option<&Session> {
        self.viewer.as_ref().map(|viewer| &viewer.session)
    }

    /// The file that the run was read from, and for a log any file with its chart.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Whether it shows the file at `path`, with nothing left to wait for or to ask.
    pub fn has_opened(&self, path: &Path) -> bool {
        self.loading.is_none() && self.dialog.is_none() && self.inputs.iter().any(|it| it == path)
    }

    /// The title of the side panel's tab, if that is open.
    pub fn tab(&self) -> Option<&'static str> {
        self.viewer.as_ref()?.panels.side.shown()
    }

    /// Has the demo follow the chart at `path`, if it follows none and can run that one.
    pub fn follow(&mut self, path: &Path) {
        let Some(session) = self.session().filter(|_| self.chart_file.is_none()) else { return };
        let Some(setup) = session.setup() else { return };
        if ChartFile::open(self.demos, path).is_ok_and(|(_, own)| own.demo.name == setup.demo.name)
        {
            self.chart_file = Some(ChartFile::holding(path, &session.chart().source));
        }
    }

    /// Goes to a place in the run that is shown, or says why it cannot.
    pub fn go_to(&mut self, start: &Start, tab: Option<&str>) {
        let Some(Viewer { session, panels }) = &mut self.viewer else { return };
        tab.inspect(|tab| panels.side.turn_to(tab));
        let is_past_the_end = |&tick: &_| tick > session.playback().end();
        let beyond = start
            .tick
            .filter(is_past_the_end)
            .map(|tick| format!("the run ends before tick {tick}"));
        if let Some(problem) = start.apply(session).err().or(beyond) {
            self.notice = Some(Notice::Error(problem));
        }
    }

    /// Shows `source`, once it has a run.
    pub fn open(&mut self, ctx: &Context, source: Source) {
        match source {
            Source::File(file) => self.wait_for(Loading::begin(file, Start::default())),
            Source::Game(game) => {
                self.chart_file = None;
                self.live = Some(Live::connect(ctx, game.clone()));
                self.game = game;
            }
            Source::Simulation(setup) => self.replace(Session::of_demo(&setup)),
        }
    }

    /// Shows the progress of `loading`, and then its file.
    pub fn wait_for(&mut self, loading: Loading) {
        self.loading = Some(loading);
    }

    /// Shows a file that has been opened, or why it has not.
    pub fn present(&mut self, source: &InputFile, outcome: Result<Loaded, NotLoaded>) {
        let ask = |question| Dialog::Log(LogDialog::new(source.clone(), question));
        let Loaded { session, warnings, question } = match (outcome, &mut self.dialog) {
            (Ok(loaded), _) => loaded,
            (Err(NotLoaded::Unclear(question)), _) => return self.dialog = Some(ask(*question)),
            (Err(NotLoaded::Failed(problem)), Some(dialog)) => return dialog.complain(problem),
            (Err(NotLoaded::Failed(problem)), None) => {
                return self.notice = Some(Notice::Error(problem));
            }
        };
        self.replace(session);
        self.settings.add_recent_file(&source.path, source.chart.as_deref());
        self.log_chart.clone_from(&source.chart);
        self.inputs.extend([&source.path].into_iter().chain(&source.chart).cloned());
        self.path = Some(source.path.clone());
        self.dialog = question.map(ask);
        self.notice = (!warnings.is_empty()).then_some(Notice::Warnings(warnings));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let has_tab_dialog = self.viewer.as_ref().is_some_and(|it| it.panels.side.has_dialog());
        if let Some(dropped) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
            && !has_tab_dialog
            && self.saving.is_none()
        {
            self.dialog = None;
            self.open(&ctx, Source::File(dropped.into()));
        }
        if self.loading.is_none() {
            if let Some(live) = self.live.as_ref().filter(|live| !live.has_shown_a_run()) {
                let command = CentralPanel::default().show(ui, |ui| live.wait(ui)).inner;
                self.run_live_command(&ctx, command);
                return self.run_dialog(&ctx);
            }
            if self.viewer.is_none() {
                self.fall_back();
            }
        }
        self.show_viewer(ui, self.dialog.is_none() && self.loading.is_none() && !has_tab_dialog);
        match (&self.loading, &self.saving) {
            (Some(_), _) => self.run_loading(&ctx),
            (_, Some(_)) => self.run_saving(&ctx),
            _ => self.run_dialog(&ctx),
        }
    }

    /// With nothing to show or to wait for, runs a demo, or else asks for a file.
    fn fall_back(&mut self) {
        let notice = self.notice.take();
        match &self.setup {
            Some(setup) => self.replace(Session::of_demo(setup)),
            None => {
                let dialog = self.dialog.get_or_insert_with(|| Dialog::open(None));
                if let Some(Notice::Error(problem)) = notice {
                    dialog.complain(problem);
                }
                return;
            }
        }
        self.notice = notice;
    }

    fn show_viewer(&mut self, ui: &mut Ui, takes_input: bool) {
        // After a stall, the run carries on from where it was and does not leap.
        const MAX_FRAME_SECONDS: f32 = 0.25;
        let ctx = ui.ctx().clone();
        if takes_input {
            shortcuts::pressed(&ctx).into_iter().for_each(|action| self.act(action));
        } else {
            // A tooltip that is already up would otherwise stay, on top of the dialog.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        self.link_bar(ui);
        let Some(Viewer { session, panels }) = &mut self.viewer else {
            CentralPanel::default().show(ui, |_| {});
            return;
        };
        if takes_input {
            let seconds = ui.input(|input| input.stable_dt.min(MAX_FRAME_SECONDS));
            panels.debugger.advance(session, seconds.into());
        }
        if let Some(file) = &mut self.chart_file {
            file.update(&ctx, session);
            Panel::bottom("chart file").show(ui, |ui| file.bar(ui, session));
        }
        let actions = panels.show(ui, session, self.demos, &mut self.notice);
        if !actions.is_empty() || (session.is_moving() && takes_input) {
            ctx.request_repaint();
        }
        if let Some(branching) = panels.branching.take() {
            match branching {
                Branching::Begin(what_if) => session.branch(what_if),
                Branching::End => session.end_branch(),
            }
            panels.carry_to(session);
            ctx.request_repaint();
        }
        if let Some(export) = panels.export.take() {
            self.dialog = Some(Dialog::export(self.path.as_deref(), export));
            ctx.request_repaint();
        }
        if let Some(RecentFile { path, chart }) = panels.recent_file.take() {
            self.open(&ctx, Source::File(InputFile { chart, ..path.into() }));
        }
        actions.into_iter().for_each(|action| self.act(action));
    }

    fn follow_the_game(&mut self, ctx: &Context) {
        let Some(live) = &mut self.live else { return };
        let has_news = match &mut self.viewer {
            Some(Viewer { session, panels }) => {
                panels.debugger.follow(session, |it| live.update(it))
            }
            None => live.update_hidden_run(),
        };
        if has_news {
            ctx.request_repaint();
        }
        let shown = self.viewer.as_ref().map(|viewer| &viewer.session);
        if self.dialog.is_none() && live.is_time_to_switch(shown) {
            self.switch_runs();
        }
    }

    fn switch_runs(&mut self) {
        let Some(live) = &mut self.live else { return };
        let is_restart = live.has_shown_a_run();
        let Some(new) = live.switch(self.viewer.as_ref().map(|it| &it.session)) else { return };
        self.notice = None;
        self.log_chart = None;
        match &mut self.viewer {
            Some(Viewer { session, panels }) if is_restart => {
                *session = new;
                panels.carry_to(session);
                panels.debugger.look_back(session);
            }
            _ => self.view(new),
        }
    }

    fn link_bar(&mut self, ui: &mut Ui) {
        let Some(live) = &mut self.live else { return };
        let command = Panel::bottom("link").show(ui, |ui| live.bar(ui)).inner;
        self.run_live_command(ui.ctx(), command);
    }

    fn run_live_command(&mut self, ctx: &Context, command: Option<LiveCommand>) {
        match command {
            Some(LiveCommand::FollowTheNewRun) => self.switch_runs(),
            Some(LiveCommand::Save(run)) => {
                self.act(Action::Save);
                self.other_run = Some(run);
            }
            Some(LiveCommand::ConnectElsewhere) => {
                self.dialog = Some(Dialog::connect(self.game.clone()));
            }
            Some(LiveCommand::StopWaiting) => self.live = None,
            None => return,
        }
        ctx.request_repaint();
    }

    fn act(&mut self, action: Action) {
        let Some(Viewer { session, panels }) = &mut self.viewer else { return };
        match action {
            Action::Find => panels.open_search(),
            Action::Play(command) => session.apply(command),
            Action::Open => self.dialog = Some(Dialog::open(self.path.as_deref())),
            Action::EditChart => {
                let machine = session.chart().name().to_owned();
                if let Err(problem) = self.edit_chart(&machine) {
                    self.notice = Some(Notice::Error(problem));
                }
            }
            Action::Connect => self.dialog = Some(Dialog::connect(self.game.clone())),
            Action::Save => {
                self.dialog = Some(Dialog::save(self.path.as_deref(), &self.inputs));
                self.other_run = None;
            }
            Action::Restart => {
                let setup = session.setup().or(self.setup.as_ref()).cloned();
                self.dialog = setup.map(|setup| Dialog::restart(setup, session.is_demo()));
            }
            Action::RunDemo(place) => {
                self.replace(Session::of_demo(&Setup::new(&self.demos[place]).with_one_group()));
            }
            Action::FollowChart => self.dialog = Some(Dialog::follow_chart()),
        }
    }

    fn replace(&mut self, session: Session) {
        self.setup = session.setup().cloned().or(self.setup.take());
        self.notice = None;
        self.live = None;
        self.chart_file = None;
        self.log_chart = None;
        self.inputs.clear();
        self.view(session);
    }

    fn view(&mut self, mut session: Session) {
        if self.runs_demos_in_background {
            session.run_in_background();
        }
        let mut panels = Panels::new(&session, &self.settings);
        self.tab.inspect(|tab| panels.side.turn_to(tab));
        self.viewer = Some(Viewer { session, panels });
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
        let is_busy =
            |it: &Viewer| it.session.pending_seek().is_some() || it.panels.is_busy(&it.session);
        self.loading.is_none()
            && self.saving.is_none()
            && !self.viewer.as_ref().is_some_and(is_busy)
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
