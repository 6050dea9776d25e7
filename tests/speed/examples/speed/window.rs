//! An app's frames at 1920×1080 up to tessellation, with no window and no graphics card.

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Ui, vec2};
use fsm_speed::Clock;

pub struct Window<App> {
    pub ctx: Context,
    pub app: App,
    pub show: fn(&mut App, &mut Ui),
    pub clock: Clock,
}

impl<App> Window<App> {
    /// Runs a frame, and gives its time in milliseconds.
    pub fn frame(&mut self, events: Vec<Event>) -> f64 {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let frame = || {
            let mut output = self.ctx.run_ui(input, |ui| (self.show)(&mut self.app, ui));
            output.textures_delta.clear();
            self.ctx.tessellate(output.shapes, 1.0);
        };
        self.clock.time(frame).1
    }

    pub fn frames(&mut self, count: u16, events: impl Fn(u16) -> Vec<Event>) -> Vec<f64> {
        (0..count).map(|frame| self.frame(events(frame))).collect()
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) -> f64 {
        let button = PointerButton::Primary;
        let modifiers = Modifiers::NONE;
        let click = Event::PointerButton { pos, button, pressed, modifiers };
        self.frame(vec![Event::PointerMoved(pos), click])
    }

    pub fn press(&mut self, key: Key) -> f64 {
        let modifiers = Modifiers::NONE;
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)])
    }
}
