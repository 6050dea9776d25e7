//! Every control that has a key, with its name, so that buttons, menus and keys cannot drift apart.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::model::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Play(Command),
    Open,
    Connect,
    Save,
    Find,
    EditChart,
    Restart,
    /// By its place among the demos.
    RunDemo(usize),
    FollowChart,
}

#[derive(Clone, Copy)]
pub struct Control {
    pub name: &'static str,
    shortcut: KeyboardShortcut,
    pub action: Action,
}

impl Control {
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn shortcut(&self) -> KeyboardShortcut {
        fsm_ui::usable_shortcut(self.shortcut)
    }

    pub fn is_offered(&self) -> bool {
        self.action != Action::Connect || fsm_platform::is_desktop()
    }
}

const fn control(name: &'static str, modifiers: Modifiers, key: Key, action: Action) -> Control {
    Control { name, shortcut: KeyboardShortcut::new(modifiers, key), action }
}

const fn plain(name: &'static str, key: Key, command: Command) -> Control {
    control(name, Modifiers::NONE, key, Action::Play(command))
}

pub const OPEN: Control = control("Open…", Modifiers::COMMAND, Key::O, Action::Open);
pub const CONNECT: Control = control("Connect…", Modifiers::COMMAND, Key::L, Action::Connect);
pub const SAVE: Control = control("Save…", Modifiers::COMMAND, Key::S, Action::Save);
pub const FIND: Control = control("Search", Modifiers::COMMAND, Key::F, Action::Find);
pub const EDIT: Control = control("Edit the chart…", Modifiers::COMMAND, Key::E, Action::EditChart);
pub const RESTART: Control = control("Restart…", Modifiers::COMMAND, Key::R, Action::Restart);
/// [`RESTART`], while a file is shown.
pub const RUN_DEMO: Control = RESTART.named("Run the demo…");
/// Not in [`ALL`], since menus need Escape too.
pub const CANCEL: Control = plain("Cancel", Key::Escape, Command::Cancel);
pub const PREVIOUS: Control = control(
    "Previous transition",
    Modifiers::SHIFT,
    Key::ArrowLeft,
    Action::Play(Command::PreviousTransition),
);
pub const NEXT: Control = control(
    "Next transition",
    Modifiers::SHIFT,
    Key::ArrowRight,
    Action::Play(Command::NextTransition),
);
pub const TOGGLE: Control = plain("Play or pause", Key::Space, Command::Toggle);
pub const BACK: Control = plain("Step back", Key::ArrowLeft, Command::Step(-1));
pub const FORWARD: Control = plain("Step forward", Key::ArrowRight, Command::Step(1));
pub const START: Control = plain("Go to the start", Key::Home, Command::GoTo(0));
pub const FOLLOW: Control = plain("Follow", Key::End, Command::Follow);
pub const FASTER: Control = plain("Faster", Key::ArrowUp, Command::ShiftSpeed(1));
pub const SLOWER: Control = plain("Slower", Key::ArrowDown, Command::ShiftSpeed(-1));
pub const ZOOM_IN: Control = plain("Zoom in", Key::Plus, Command::Zoom(2.0, None));
pub const ZOOM_OUT: Control = plain("Zoom out", Key::Minus, Command::Zoom(0.5, None));
pub const FIT: Control = plain("Show the whole run", Key::F, Command::Fit);

/// Those with Shift come first, since a plain key also matches when Shift is held.
pub const ALL: [Control; 18] = [
    OPEN, CONNECT, SAVE, FIND, EDIT, RESTART, PREVIOUS, NEXT, TOGGLE, BACK, FORWARD, START, FOLLOW,
    FASTER, SLOWER, ZOOM_IN, ZOOM_OUT, FIT,
];

/// What the pointer does, for the help.
pub const GESTURES: [(&str, &str); 11] = [
    ("Select an agent", "Click it in the world or the table"),
    ("Pin an agent's lanes", "Click the pin beside its name"),
    ("Ask why, or why not", "Click a state or transition in the graph"),
    ("Set a breakpoint", "Right-click it"),
    ("Move the cursor", "Drag in a plot or a lane"),
    ("Zoom time", "Scroll there"),
    ("Pan time", "Right-drag, or Shift+scroll"),
    ("Zoom or pan a picture", "Scroll or drag in it"),
    ("Fit a picture", "Double-click it"),
    ("Maximise a panel", "Click the button in its corner; Escape goes back"),
    ("Resize a panel, or reset it", "Drag its edge, or double-click that"),
];

/// Takes this frame's key presses, one action for each, unless they are being typed into a field.
pub fn pressed(ctx: &Context) -> Vec<Action> {
    if ctx.text_edit_focused() {
        return Vec::new();
    }
    // On many keyboards `+` is Shift and `=`.
    let unshifted_plus = plain(ZOOM_IN.name, Key::Equals, Command::Zoom(2.0, None));
    ctx.input_mut(|input| {
        let presses = ALL.into_iter().filter(Control::is_offered).chain([unshifted_plus]).flat_map(
            |control| {
                let shortcut = control.shortcut();
                std::iter::repeat_n(
                    control.action,
                    input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key),
                )
            },
        );
        presses.collect()
    })
}
