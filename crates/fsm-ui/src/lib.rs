//! What the apps share: their window, their settings, their look, their dialogs, and the picture of a chart.

mod camera;
mod canvas;
mod colours;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod dialog;
mod folding;
mod game;
mod job;
mod pane;
mod parts;
mod path_dialog;
mod picture;
mod prose;
mod recent;
mod settings;
mod shortcut;
mod tally;
pub mod theme;

pub use camera::{Camera, READABLE};
pub use canvas::Canvas;
pub use colours::{StateColours, Swatch, shade};
#[cfg(not(target_family = "wasm"))]
pub use desktop::{WindowArgs, main};
pub use fsm_layout::Hues;
pub use game::{ConnectDialog, Game};
pub use job::Job;
pub use pane::{Dock, Pane};
pub use parts::Part;
pub use picture::{Highlights, Picture, paint_arrow};
pub use prose::prose;
pub use recent::{RecentFile, recent_menu};
pub use settings::Settings;
pub use shortcut::usable_shortcut;
pub use tally::Tally;

/// One of the apps.
pub trait Program: eframe::App + 'static {
    /// The name of its command.
    const NAME: &str;

    /// What to do instead, where no window can be opened.
    const WITHOUT_A_WINDOW: &str;

    /// Whether it has nothing left to load, so that its picture can be taken.
    fn is_ready(&self) -> bool {
        true
    }
}
