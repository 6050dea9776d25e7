//! The window: its panels, and the loop from input to commands to drawing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use fsm_demos::Setup;
use fsm_record::ChartId;
use fsm_ui::{Camera, Canvas, StateColours};

use crate::dialogs::{Answer, Dialog};

use crate::model::names::Names;
use crate::model::{Command, Session, moment};
use crate::shortcuts::{self, Action};
use crate::views::{self, Notice, View};

/// The whole inspector.
pub struct Inspector {
    session: Session,
    pictures: Pictures,
    /// What "Restart" starts from.
    setup: Setup,
    /// The file last opened or saved.
    path: Option<PathBuf>,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
}

/// What is kept for drawing one recording.
struct Pictures {
    colours: HashMap<ChartId, StateColours>,
    /// For each chart that has been shown.
    graphs: HashMap<ChartId, (Names, Canvas)>,
    world: Camera,
}

impl Pictures {
    fn new(session: &Session) -> Self {
        let charts = session.recording().charts();
        Self {
            colours: charts.map(|(id, chart)| (id, StateColours::new(chart))).collect(),
            graphs: HashMap::new(),
            world: Camera::default(),
        }
    }
}

impl Inspector {
    /// Shows `session`. "Restart" offers `setup`.
    pub fn new(ctx: &egui::Context, session: Session, setup: Setup) -> Self {
        fsm_ui::theme::install(ctx);

        Self {
            pictures: Pictures::new(&session),
            session,
            setup,
            path: None,
            dialog: None,
            notice: None,
        }
    }

    /// What it is showing.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        // After a stall, the run carries on from where it was and does not leap.
        const LONGEST_FRAME: f32 = 0.25;
        if let Some(dropped) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.notice = self.open(&dropped).err().map(Notice::Error);
        }
        if self.dialog.is_none() {
            shortcuts::pressed(ui.ctx()).into_iter().for_each(|action| self.act(action));
            self.session.advance(ui.input(|input| input.stable_dt.min(LONGEST_FRAME)).into());
        } else {
            // A tooltip that is already up would otherwise stay, on top of the dialog.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        let actions = self.panels(ui);
        if !actions.is_empty() || (self.session.is_moving() && self.dialog.is_none()) {
            ui.ctx().request_repaint();
        }
        actions.into_iter().for_each(|action| self.act(action));
        self.run_dialog(ui.ctx());
    }

    fn panels(&mut self, ui: &mut Ui) -> Vec<Action> {
        let Self { session, pictures: Pictures { colours, graphs, world }, notice, .. } = self;
        // The agent's last tick has all the values that it ever showed.
        let agent = session.agent();
        let latest =
            agent.nearest(*agent.life().end()).filter(|it| it.chart_id() == session.chart_id());
        let sample = latest.or_else(|| agent.nearest(session.playback().cursor()));
        let has_position = sample.as_ref().is_some_and(moment::has_position);
        let (names, graph) = graphs.entry(session.chart_id()).or_insert_with(|| {
            let aspect = if has_position { 2.0 } else { 3.3 };
            (Names::new(session.chart()), Canvas::new(session.chart(), aspect))
        });
        let mut view = View::new(session, sample.as_ref(), colours, names);
        let (size, frame) = (
            ui.available_size(),
            Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6)),
        );

        Panel::top("title").frame(frame).show(ui, |ui| views::title_bar(ui, &mut view, notice));
        let time_height =
            (views::time_height(&view, size.y) + 48.0).clamp(190.0, (0.46 * size.y).max(190.0));
        // The id follows the height, so that a resized window gets a fitting panel again.
        let time = Panel::bottom(("time", time_height as u32)).frame(frame).resizable(true);
        time.default_size(time_height).size_range(150.0..=(0.75 * size.y).max(190.0)).show(
            ui,
            |ui| {
                views::transport(ui, &mut view);
                let list = Panel::right("transitions")
                    .frame(Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO }));
                let list = list
                    .resizable(false)
                    .show_separator_line(false)
                    .exact_size((0.23 * size.x).clamp(200.0, 380.0));
                list.show(ui, |ui| views::transitions(ui, &mut view));
                CentralPanel::no_frame().show(ui, |ui| views::time(ui, &mut view));
            },
        );
        if has_position {
            let width = (1.25 * ui.available_height()).min(0.45 * size.x);
            let panel = Panel::left(("world", width as u32))
                .frame(frame)
                .show_separator_line(false)
                .resizable(true);
            panel
                .default_size(width)
                .size_range(120.0..=(0.8 * size.x).max(120.0))
                .show(ui, |ui| views::world(ui, &mut view, world));
        }
        CentralPanel::default()
            .frame(frame)
            .show(ui, |ui| graph.show(ui, view.chart, view.colours, &moment::highlights(session)));
        view.actions
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Play(command) => self.session.apply(command),
            Action::Open => self.dialog = Some(Dialog::open(self.path.as_deref())),
            Action::Save => self.dialog = Some(Dialog::save(self.path.as_deref())),
            Action::Restart => {
                self.dialog = Some(Dialog::restart(self.setup.clone(), self.session.is_demo()));
            }
        }
    }

    fn run_dialog(&mut self, ctx: &egui::Context) {
        let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ctx)) else { return };
        let result = match answer {
            Answer::Cancel => Ok(()),
            Answer::Open(path) => self.open(&path),
            Answer::Save(path) => self.save(path),
            Answer::Restart(setup) => {
                let mut session = Session::of_demo(&setup);
                if self.session.is_demo() {
                    session.apply(Command::SetSpeed(self.session.playback().speed()));
                }
                self.replace(session);
                self.setup = setup;
                Ok(())
            }
        };
        match (result, &mut self.dialog) {
            (Err(problem), Some(dialog)) => dialog.complain(problem),
            _ => self.dialog = None,
        }
        ctx.request_repaint();
    }

    fn replace(&mut self, session: Session) {
        (self.pictures, self.session, self.notice) = (Pictures::new(&session), session, None);
    }

    fn open(&mut self, path: &Path) -> Result<(), String> {
        self.replace(Session::open(path)?);
        self.path = Some(path.to_owned());
        Ok(())
    }

    fn save(&mut self, path: PathBuf) -> Result<(), String> {
        self.session
            .recording()
            .save(&path)
            .map_err(|cause| format!("cannot save {}: {cause}", path.display()))?;
        self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        self.path = Some(path);
        Ok(())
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
        self.session.journey().is_none()
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
