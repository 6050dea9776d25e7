//! What cannot be built for a browser: a window of the app's own, and the system's dialogs.

mod console;
#[cfg(target_os = "macos")]
mod macos_menu;
mod screenshot;
mod window;

use std::path::PathBuf;

pub use console::main;
pub use window::WindowArgs;

use crate::path_dialog::Browse;

pub(crate) fn browse(Browse { kind, folder, file, is_saving }: Browse<'_>) -> Option<PathBuf> {
    // Some systems' dialogs tell `.CSV` from `.csv`.
    let cases = kind.extensions.iter().flat_map(|it| [it.to_lowercase(), it.to_uppercase()]);
    let mut dialog = rfd::FileDialog::new().add_filter(kind.name, &Vec::from_iter(cases));
    dialog = folder.into_iter().fold(dialog, rfd::FileDialog::set_directory);
    dialog = file.into_iter().fold(dialog, rfd::FileDialog::set_file_name);
    if is_saving { dialog.save_file() } else { dialog.pick_file() }
}

pub(crate) fn lower_thread_priority() {
    /// Of 99. Not the least, so that the work still ends beside a game that takes every core.
    const PRIORITY: u8 = 25;
    if let Ok(priority) = PRIORITY.try_into() {
        // Where the system refuses, the work is done all the same.
        _ = thread_priority::ThreadPriority::Crossplatform(priority).set_for_current();
    }
}
