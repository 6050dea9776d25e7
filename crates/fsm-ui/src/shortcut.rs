use egui::{Key, KeyboardShortcut, Modifiers};

/// `wanted`, or in a page its stand-in, if the browser keeps that key for itself.
pub fn usable_shortcut(wanted: KeyboardShortcut) -> KeyboardShortcut {
    match (wanted.modifiers.command, wanted.logical_key) {
        _ if fsm_platform::is_desktop() => wanted,
        (true, key @ (Key::N | Key::R | Key::T)) => KeyboardShortcut::new(Modifiers::ALT, key),
        (false, Key::F5) => KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter),
        _ => wanted,
    }
}
