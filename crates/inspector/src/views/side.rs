//! The panel at the right, and its tabs.

use egui::{Frame, Ui};
use fsm_ui::{Dock, Pane, Settings};

use super::View;
use super::agents::Agents;
use super::doctor::Doctor;
use super::maximise::{self, Area};
use super::replay::Replay;
use super::search::Search;
use super::values::Values;
use super::what_if::WhatIfTab;
use super::why::Why;
use crate::model::Session;

const USUAL_WIDTH: f32 = 376.0;
const IS_OPEN: &str = "side panel is open";
const TAB: &str = "side panel tab";

/// One page of the side panel. It keeps its own state, for as long as one recording is shown.
pub trait Tab {
    fn title(&self) -> &'static str;

    /// Whether it has anything to say of this session.
    fn is_offered(&self, session: &Session) -> bool;

    fn show(&mut self, ui: &mut Ui, view: &mut View);

    /// The user has just turned to it.
    fn opened(&mut self) {}

    /// Whether it is still working out what to show.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether it has a dialog open, which takes the keys and any dropped file.
    fn has_dialog(&self) -> bool {
        false
    }
}

fn tabs() -> Vec<Box<dyn Tab>> {
    vec![
        Box::<Agents>::default(),
        Box::<Values>::default(),
        Box::<Why>::default(),
        Box::<Search>::default(),
        Box::<Doctor>::default(),
        Box::<Replay>::default(),
        Box::<WhatIfTab>::default(),
    ]
}

/// The titles of the side panel's tabs, in order.
pub fn tab_titles() -> Vec<&'static str> {
    tabs().iter().map(|tab| tab.title()).collect()
}

pub struct Side {
    tabs: Vec<Box<dyn Tab>>,
    current: usize,
    is_open: bool,
}

impl Side {
    /// As the user last left it. At first it is closed for one agent or a few, whose first screen
    /// needs nothing more.
    pub fn new(session: &Session, settings: &Settings) -> Self {
        let tabs: Vec<_> = tabs().into_iter().filter(|tab| tab.is_offered(session)).collect();
        let title = settings.get::<String>(TAB);
        let current = tabs.iter().position(|tab| Some(tab.title()) == title.as_deref());
        let is_open = settings.get(IS_OPEN).unwrap_or_else(|| session.has_many());
        Self { tabs, current: current.unwrap_or(0), is_open }
    }

    /// Opens it on the tab called `title`.
    pub fn turn_to(&mut self, title: &str) {
        if let Some(place) = self.tabs.iter().position(|tab| tab.title() == title) {
            self.current = place;
            self.is_open = true;
        }
    }

    /// As [`turn_to`](Self::turn_to), at the user's wish.
    pub fn open(&mut self, title: &str) {
        self.turn_to(title);
        self.tabs[self.current].opened();
    }

    /// Shows what `other` shows.
    pub fn turn_like(&mut self, other: &Self) {
        other.tabs.get(other.current).inspect(|tab| self.turn_to(tab.title()));
        self.is_open = other.is_open;
    }

    /// Whether the tab with this title is in sight.
    pub fn is_on(&self, title: &str) -> bool {
        self.shown() == Some(title)
    }

    pub fn shown(&self) -> Option<&'static str> {
        self.tabs.get(self.current).filter(|_| self.is_open).map(|tab| tab.title())
    }

    /// The title bar's button, which opens and closes the panel.
    pub fn switch(&mut self, ui: &mut Ui) {
        let button = egui::Button::new("Side panel").selected(self.is_open);
        if !self.tabs.is_empty() && ui.add(button).clicked() {
            self.is_open = !self.is_open;
            self.tabs[self.current].opened();
            Settings::of(ui.ctx()).set(IS_OPEN, self.is_open);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.tabs.iter().any(|tab| tab.is_busy())
    }

    pub fn has_dialog(&self) -> bool {
        self.tabs.iter().any(|tab| tab.has_dialog())
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View, frame: Frame) {
        if self.is_open {
            let widest = (0.5 * ui.available_width()).max(USUAL_WIDTH);
            let pane = Pane {
                name: "side panel",
                dock: Dock::Right,
                usual: USUAL_WIDTH,
                sizes: 280.0..=widest,
            };
            pane.show(ui, frame, |ui| self.contents(ui, view));
        }
    }

    pub fn contents(&mut self, ui: &mut Ui, view: &mut View) {
        // A panel would shrink to a narrow tab, and move the others' titles.
        ui.set_min_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 4.0;
            for (place, tab) in self.tabs.iter_mut().enumerate() {
                if ui.selectable_value(&mut self.current, place, tab.title()).clicked() {
                    Settings::of(ui.ctx()).set(TAB, tab.title());
                    tab.opened();
                }
            }
            ui.add_space((ui.available_size_before_wrap().x - 23.0).max(0.0));
            maximise::button(ui, view, Area::Side);
        });
        ui.add_space(2.0);
        ui.push_id(self.current, |ui| self.tabs[self.current].show(ui, view));
    }
}
