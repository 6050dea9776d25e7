//! The window: its panels, and the loop from input to actions to drawing.

mod actions;
mod autosave;
mod dialogs;
mod files;
mod start;
mod tests;

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use autosave::Autosave;
use dialogs::Dialog;
use egui::{CentralPanel, Context, Event, Frame, Margin, Panel, Ui, Vec2, vec2};
use fsm_ui::{Dock, Game, Pane, READABLE, Settings};
pub use start::Start;

use crate::commands::{self, Command};
use crate::model::{Drafts, LiveGame, SavedChart, Session, Storage, TestRuns};
use crate::views::{self, Action, Canvas, Fields, Notice, Tab, TextPane, View};

/// A narrower window opens without the text, to leave room for the canvas.
const NARROW: f32 = 1000.0;

/// So does a window narrower than this, if the chart cannot be read whole beside the text.
const WIDE: f32 = 1500.0;

/// The bars and margins.
const AROUND_THE_CANVAS: Vec2 = vec2(44.0, 110.0);

const HIDES_TEXT: &str = "text is hidden";

pub struct Editor {
    session: Session,
    storage: Storage,
    /// What to call a chart that has no file.
    stand_in_name: String,
    autosave: Autosave,
    panels: Panels,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    game: Option<LiveGame>,
    /// What "Connect" starts from.
    last_game: Game,
    /// Each asks for the window to come forward, with this file.
    summons: Option<Receiver<PathBuf>>,
    title: String,
    /// Nothing is left to ask before the window closes.
    may_close: bool,
}

/// What the views remember between frames.
#[derive(Default)]
struct Panels {
    canvas: Canvas,
    text: TextPane,
    fields: Fields,
    tab: Tab,
    tests: TestRuns,
    /// The trial runs, whichever tab is shown.
    is_trying: bool,
    /// `None` until the window's width is known.
    hides_text: Option<bool>,
}

impl Editor {
    /// Opens on `start`. With `drafts`, unsaved changes outlive a crash.
    pub fn new(ctx: &Context, start: Start, drafts: Option<Drafts>) -> Self {
        fsm_ui::theme::install(ctx);
        let mut autosave = Autosave::new(drafts);
        let Start { session, storage, stand_in_name, warnings, fields } = start;
        let dialog = Dialog::about_import(warnings);
        let dialog = dialog.or_else(|| autosave.orphan_for(storage.path()).map(Dialog::Recover));
        let (panels, notice, title, may_close) = Default::default();
        let mut editor = Self {
            session,
            storage,
            stand_in_name,
            autosave,
            panels,
            dialog,
            notice,
            game: None,
            last_game: Game::default(),
            summons: None,
            title,
            may_close,
        };
        editor.panels.fields.typing.restore(&fields);
        editor.note_as_recent(ctx);
        editor
    }

    /// Follows a game, which need not be running yet.
    pub fn connect(&mut self, ctx: &Context, game: Game) {
        self.game = Some(LiveGame::new(game.address.clone(), game.link(ctx)));
        self.last_game = game;
    }

    /// Comes forward, and opens the file again if it has left it, whenever `summons` gives one.
    pub fn answer(&mut self, summons: Receiver<PathBuf>) {
        self.summons = Some(summons);
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Where the box of `state` was on the last frame.
    pub fn on_screen(&mut self, state: fsm_chart::StateId) -> egui::Rect {
        self.panels.canvas.camera().to_screen() * self.session.drawing().node(state).rect
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.poll_files(&ctx);
        let mut postponed = Vec::new();
        if self.dialog.is_none() {
            postponed = self.take_keys(&ctx);
            self.play(&ctx);
        }
        let actions = self.draw(ui);
        self.perform(&ctx, actions);
        postponed.into_iter().for_each(|command| self.run(&ctx, command));
        self.run_dialog(&ctx);
        self.retitle(&ctx);
    }

    /// Returns the commands that must wait until a field has taken what was typed in this frame.
    fn take_keys(&mut self, ctx: &Context) -> Vec<Command> {
        let is_typed = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
        };
        let commands = commands::pressed(ctx);
        if ctx.text_edit_focused() && ctx.input(|input| input.events.iter().any(is_typed)) {
            return commands;
        }
        for command in commands {
            self.run(ctx, command);
        }
        let pasted =
            |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        if let Some(text) = ctx.input(|input| input.events.iter().find_map(pasted))
            && !ctx.text_edit_focused()
        {
            self.paste(text);
        }
        Vec::new()
    }

    fn play(&mut self, ctx: &Context) {
        // After a stall, the run carries on from where it was and does not leap.
        const MAX_FRAME_SECONDS: f32 = 0.25;
        if self.panels.is_trying {
            let trial = self.session.trial_mut();
            trial.advance(ctx.input(|input| input.stable_dt.min(MAX_FRAME_SECONDS)).into());
            if trial.is_playing() {
                ctx.request_repaint();
            }
        }
    }

    fn draw(&mut self, ui: &mut Ui) -> Vec<Action> {
        let name = self.shown_name();
        let width = ui.available_width();
        let side_sizes = 280.0..=(0.4 * width).max(280.0);
        let side = Pane { name: "side panel", dock: Dock::Right, usual: 320.0, sizes: side_sizes };
        let sizes = 160.0..=(0.45 * width).max(160.0);
        let text_pane = Pane { name: "text panel", dock: Dock::Left, usual: 0.29 * width, sizes };
        let Panels { canvas, text, fields, tab, tests, is_trying, hides_text } = &mut self.panels;
        let hides_text = *hides_text.get_or_insert_with(|| {
            let room = ui.available_size() - vec2(side.size(ui), 0.0) - AROUND_THE_CANVAS;
            let picture = self.session.drawing().diagram().bounds.size();
            let beside_text = room - vec2(text_pane.size(ui), 0.0);
            let is_in_the_way = width < WIDE && (beside_text / picture).min_elem() < READABLE;
            Settings::of(ui.ctx()).get(HIDES_TEXT).unwrap_or(width < NARROW || is_in_the_way)
        });
        let saved = SavedChart {
            chart: &self.session.drawing().document().expanded,
            path: self.storage.path(),
            text: self.storage.saved_text(),
        };
        let agents = self.game.as_ref().map(|game| game.agents(saved)).unwrap_or_default();
        if *tab == Tab::Tests && tests.follow(self.session.document()) {
            ui.ctx().request_repaint();
        }
        let mut view = View {
            session: &self.session,
            fields,
            tab: *tab,
            is_trying: *is_trying,
            tests,
            game: self.game.as_ref(),
            agents: &agents,
            saved,
            actions: Vec::new(),
        };
        let frame =
            Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(8, 6));
        Panel::top("menus")
            .frame(frame)
            .show(ui, |ui| views::menu_bar(ui, &mut view, &name, !hides_text));
        let old_names = self.session.old_names();
        Panel::bottom("status").frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                if !old_names.is_empty() {
                    views::offer_old_names(ui, &mut view, old_names);
                    ui.add_space(24.0);
                }
                if old_names.is_empty() || self.notice.is_some() {
                    let is_stale = self.session.is_stale() && !self.session.is_blank();
                    views::status_bar(ui, &mut self.notice, is_stale);
                }
            });
        });
        side.show(ui, frame, |ui| views::side(ui, &mut view));
        if !hides_text {
            text_pane.show(ui, frame, |ui| text.show(ui, &mut view));
        }
        CentralPanel::default().frame(frame).show(ui, |ui| {
            views::page_bar(ui, &mut view);
            views::game_bar(ui, &mut view);
            views::trial_bar(ui, &mut view);
            canvas.show(ui, &mut view);
        });
        view.actions
    }

    fn shown_name(&self) -> String {
        let file = self.storage.path().and_then(|path| path.file_name());
        let name = file.map_or_else(|| self.stand_in_name.clone(), |it| it.display().to_string());
        match (self.storage.lacks(self.session.text()), self.storage.has_file()) {
            (true, _) => format!("{name} (unsaved changes)"),
            (false, false) => format!("{name} (not saved yet)"),
            (false, true) => name,
        }
    }

    /// That of its window.
    pub fn title(&self) -> &str {
        &self.title
    }

    fn retitle(&mut self, ctx: &Context) {
        let title = format!("{} - fsm editor", self.shown_name());
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    /// This is all that runs while the window is minimised or covered.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.answer_close_request(ctx);
        self.answer_summons(ctx);
        self.game.iter_mut().for_each(LiveGame::update);
        if let Err(problem) = self.keep_draft(ctx) {
            self.notice = Some(Notice::Error(problem));
        }
    }

    /// The system may end the program with no close request, as the Dock's Quit does on macOS.
    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        _ = self.autosave.write(
            &self.storage,
            &self.session,
            self.panels.fields.typing.unwritten(),
        );
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl fsm_ui::Program for Editor {
    const NAME: &str = "fsm-editor";
    const WITHOUT_A_WINDOW: &str = "\
A chart is plain text. To check it and see its picture without a window:
  fsm check guard.fsm
  fsm export guard.fsm --to png -o guard.png
In a checkout, `fsm` is `cargo run --release -p fsm-cli --`.";
}
