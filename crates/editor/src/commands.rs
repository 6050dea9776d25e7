//! Every command, with its name and key, so that menus and keys cannot drift apart.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use fsm_chart::{StateId, StateKind};

use crate::model::{Drawing, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    Connect,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Find,
    AddState,
    AddChild,
    AddRow,
    Rename,
    MakeInitial,
    Collapse,
    Group,
    Extract,
    ExtractToLibrary,
    ResetArrows,
    Arrange,
    Format,
    Try,
    Fit,
    ZoomIn,
    ZoomOut,
    ToggleText,
}

use Command::*;

/// Each menu's groups of commands.
pub const MENUS: [(&str, &[&[Command]]); 4] = [
    ("File", &[&[New, Open], &[Save, SaveAs, Export], &[Connect], &[Quit]]),
    ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate, Delete], &[SelectAll, Find]]),
    (
        "Chart",
        &[
            &[AddState, AddChild, AddRow],
            &[Rename, MakeInitial, Collapse],
            &[Group, Extract, ExtractToLibrary],
            &[ResetArrows, Arrange, Format, Try],
        ],
    ),
    ("View", &[&[Fit, ZoomIn, ZoomOut], &[ToggleText]]),
];

/// What the pointer does, and the keys that are in no menu.
pub const GESTURES: [(&str, &str); 14] = [
    ("Add a state", "Double-click an empty place"),
    ("Add a transition", "Drag from a state's edge to another state"),
    ("Add a transition and its state", "Drag from a state's edge to an empty place"),
    ("Retarget or hand over a transition", "Drag either end of its arrow"),
    ("Bend an arrow, or move its label", "Drag it"),
    ("Move states", "Drag them, or press the arrow keys"),
    ("Nest a state, or take it out", "Drop it on another, or clear of its parent"),
    ("Move without nesting", "Hold Alt while dragging"),
    ("Select several", "Drag a box around them, or Shift+click"),
    ("Rename a state", "Double-click its name"),
    ("Pan", "Drag with the right or middle button, or with Space held"),
    ("Zoom", "Scroll"),
    ("Resize a panel, or reset it", "Drag its edge, or double-click that"),
    ("More", "Right-click"),
];

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Command {
    fn describe(self) -> (&'static str, Modifiers, Key) {
        let command = Modifiers::COMMAND;
        let plain = Modifiers::NONE;
        match self {
            New => ("New", command, Key::N),
            Open => ("Open…", command, Key::O),
            Save => ("Save", command, Key::S),
            SaveAs => ("Save as…", COMMAND_SHIFT, Key::S),
            Export => ("Export…", command, Key::E),
            Connect => ("Connect to a game…", command, Key::K),
            Quit => ("Quit", command, Key::Q),
            Undo => ("Undo", command, Key::Z),
            Redo => ("Redo", COMMAND_SHIFT, Key::Z),
            Cut => ("Cut", command, Key::X),
            Copy => ("Copy", command, Key::C),
            Paste => ("Paste", command, Key::V),
            Duplicate => ("Duplicate", command, Key::D),
            Delete => ("Delete", plain, Key::Delete),
            SelectAll => ("Select all", command, Key::A),
            Find => ("Find…", command, Key::F),
            AddState => ("Add a state", plain, Key::N),
            AddChild => ("Add a state inside", Modifiers::SHIFT, Key::N),
            AddRow => ("Add a transition", plain, Key::R),
            Rename => ("Rename", plain, Key::F2),
            MakeInitial => ("Make initial", plain, Key::I),
            Collapse => ("Collapse or expand", plain, Key::C),
            Group => ("Group into a parent", command, Key::G),
            Extract => ("Extract a behaviour", COMMAND_SHIFT, Key::G),
            ExtractToLibrary => ("Extract to a library…", COMMAND_SHIFT, Key::E),
            ResetArrows => ("Reset the arrow", plain, Key::Num0),
            Arrange => ("Lay out automatically", command, Key::L),
            Format => ("Format the text", COMMAND_SHIFT, Key::F),
            Try => ("Try it, or stop", plain, Key::F5),
            Fit => ("Fit", plain, Key::F),
            ZoomIn => ("Zoom in", plain, Key::Plus),
            ZoomOut => ("Zoom out", plain, Key::Minus),
            ToggleText => ("Show or hide the text", command, Key::T),
        }
    }

    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub fn shortcut(self) -> KeyboardShortcut {
        let (_, modifiers, key) = self.describe();
        fsm_ui::usable_shortcut(KeyboardShortcut::new(modifiers, key))
    }

    pub fn is_offered(self) -> bool {
        !matches!(self, Connect | Quit) || fsm_platform::is_desktop()
    }

    /// Whether it would do anything now.
    pub fn applies_to(self, session: &Session) -> bool {
        let selection = session.selection();
        let chart = session.drawing().chart();
        let is_live = !session.is_stale();
        match self {
            Undo => session.can_undo(),
            Redo => session.can_redo(),
            Paste | AddState | AddRow | Arrange | Format => is_live,
            Cut | Copy | Duplicate | Group | Extract => is_live && !selection.states.is_empty(),
            ExtractToLibrary => Extract.applies_to(session) && session.place().is_some(),
            ResetArrows => {
                is_live && session.selected_arrows().any(|arrow| arrow.route != Default::default())
            }
            Delete => is_live && !selection.is_empty(),
            AddChild | Rename => is_live && selection.only_state().is_some(),
            MakeInitial => {
                is_live
                    && selection
                        .only_state()
                        .is_some_and(|it| could_become_initial(session.drawing(), it))
            }
            Collapse => selection.states.iter().any(|&state| chart.has_substates(state)),
            _ => true,
        }
    }

    /// Whether its key means nothing to a text field.
    fn works_while_typing(self) -> bool {
        let has_command_key = self.describe().1.command;
        self == Try
            || (has_command_key && !matches!(self, Cut | Copy | Paste | SelectAll | Duplicate))
    }
}

fn could_become_initial(drawing: &Drawing, state: StateId) -> bool {
    let chart = drawing.chart();
    let node = drawing.node(state);
    chart[state].parent.is_some_and(|parent| chart[parent].kind == StateKind::Compound)
        && !(node.is_initial && node.is_default)
}

/// Takes this frame's shortcuts, but leaves to a text field the keys that are being typed into it.
pub fn pressed(ctx: &Context) -> Vec<Command> {
    let is_typing = ctx.text_edit_focused();
    let all = MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied());
    let others = [
        (Redo, Modifiers::COMMAND, Key::Y),
        (Delete, Modifiers::NONE, Key::Backspace),
        (ZoomIn, Modifiers::NONE, Key::Equals),
    ];
    let others = others.map(|(it, modifiers, key)| (it, KeyboardShortcut::new(modifiers, key)));
    let mut keys: Vec<_> = all.map(|command| (command, command.shortcut())).chain(others).collect();
    // The clipboard's keys come as events of their own.
    keys.retain(|(it, _)| {
        it.is_offered()
            && !matches!(it, Cut | Copy | Paste)
            && (!is_typing || it.works_while_typing())
    });
    // A shortcut also matches while Shift or Alt is held, so those that need one go first.
    keys.sort_by_key(|(_, shortcut)| !(shortcut.modifiers.shift || shortcut.modifiers.alt));
    ctx.input_mut(|input| {
        let clipboard =
            input.events.iter().filter(|_| !is_typing).filter_map(|event| match event {
                Event::Cut => Some(Cut),
                Event::Copy => Some(Copy),
                _ => None,
            });
        let mut commands: Vec<Command> = clipboard.collect();
        for (command, KeyboardShortcut { modifiers, logical_key }) in keys {
            let presses = input.count_and_consume_key(modifiers, logical_key);
            commands.extend(std::iter::repeat_n(command, presses));
        }
        commands
    })
}
