//! Drives the real widgets, with no display.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fsm_editor::model::{Drafts, Session};
use fsm_editor::{Editor, Start};
use fsm_ui::Settings;

pub struct App(pub Harness<'static, Editor>);

impl App {
    pub fn on(text: &str) -> Self {
        Self::start(Start::unsaved("chart.fsm", text), None)
    }

    /// In a small laptop's window.
    pub fn small(start: Start) -> Self {
        let mut app = Self::start(start, None);
        app.0.set_size(vec2(1280.0, 720.0));
        app.settle();
        app
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.0.get_all_by_label(label).next_back().unwrap().scroll_to_me();
        self.settle();
    }

    /// Scrolls to a control, and clicks it.
    pub fn reach(&mut self, label: &str) {
        self.scroll_to(label);
        self.press(label);
    }

    pub fn start(start: Start, drafts: Option<&Path>) -> Self {
        Self::with_settings(start, drafts, Settings::default())
    }

    pub fn with_settings(start: Start, drafts: Option<&Path>, settings: Settings) -> Self {
        let drafts = drafts.map(|folder| Drafts::in_folder(folder.to_owned()));
        let builder = Harness::builder().with_size(vec2(1600.0, 900.0)).with_step_dt(0.02);
        let mut app = Self(builder.build_eframe(|it| {
            settings.install(&it.egui_ctx);
            Editor::new(&it.egui_ctx, start, drafts)
        }));
        app.settle();
        app
    }

    pub fn settle(&mut self) {
        self.0.run_steps(4);
    }

    /// Lets enough time pass that the next click is no double click.
    pub fn pause(&mut self) {
        self.0.input_mut().time = Some(self.0.ctx.input(|input| input.time) + 2.0);
        self.0.step();
        self.0.input_mut().time = None;
        self.settle();
    }

    pub fn session(&self) -> &Session {
        self.0.state().session()
    }

    pub fn text(&self) -> &str {
        self.session().text()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    pub fn rect(&self, label: &str) -> Rect {
        self.0.get_all_by_label(label).next_back().unwrap().rect()
    }

    /// The middle of a state's title.
    pub fn title(&self, path: &str) -> Pos2 {
        let rect = self.rect(&format!("State {path}"));
        rect.center_top() + vec2(-0.2 * rect.width(), 12.0_f32.min(rect.height() / 2.0))
    }

    /// A place on a state's edge that arrows keep away from.
    pub fn edge(&self, path: &str) -> Pos2 {
        self.rect(&format!("State {path}")).right_top() + vec2(0.0, 3.0)
    }

    pub fn canvas(&self, x: f32, y: f32) -> Pos2 {
        self.rect("Canvas").lerp_inside(vec2(x, y))
    }

    pub fn press(&mut self, label: &str) {
        self.click(self.rect(label).center());
    }

    pub fn press_containing(&mut self, words: &str) {
        self.click(self.0.get_by_label_contains(words).rect().center());
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    pub fn clicks(&mut self, at: Pos2, button: PointerButton, times: usize) {
        self.0.hover_at(at);
        self.pause();
        for pressed in [true, false].repeat(times) {
            self.button(at, button, pressed);
        }
        self.settle();
    }

    pub fn click(&mut self, at: Pos2) {
        self.clicks(at, PointerButton::Primary, 1);
    }

    pub fn double_click(&mut self, at: Pos2) {
        self.clicks(at, PointerButton::Primary, 2);
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.pause();
        self.button(from, button, true);
        [0.3, 0.6, 1.0].into_iter().for_each(|share| self.0.hover_at(from.lerp(to, share)));
        self.button(to, button, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, from, to);
    }

    pub fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.0.event(Event::Text(letter.to_string())));
        self.settle();
    }

    /// Types over the field that has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.command(Key::A);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// Clicks a field, and types over what it holds.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.press(label);
        self.command(Key::A);
        self.type_text(text);
    }

    /// Does `act`, and gives the text that it put on the clipboard.
    pub fn copied(&mut self, act: impl FnOnce(&Harness<'static, Editor>)) -> String {
        act(&self.0);
        self.0.step();
        let commands = self.0.output().platform_output.commands.clone();
        self.settle();
        let text = |command| {
            if let egui::OutputCommand::CopyText(text) = command { Some(text) } else { None }
        };
        commands.into_iter().find_map(text).expect("nothing was copied")
    }
}
