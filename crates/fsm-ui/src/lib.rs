//! What the apps share: their window, their settings, their look, their dialogs, and the picture of a chart.

mod camera;
mod canvas;
mod colours;
mod console;
pub mod dialog;
mod folding;
mod game;
#[cfg(target_os = "macos")]
mod macos_menu;
mod pane;
mod parts;
mod picture;
mod prose;
mod recent;
mod screenshot;
mod settings;
mod tally;
pub mod theme;
mod window;

pub use camera::{Camera, READABLE};
pub use canvas::Canvas;
pub use colours::{StateColours, Swatch, shade};
pub use console::main;
pub use fsm_layout::Hues;
pub use game::{ConnectDialog, Game};
pub use pane::{Dock, Pane};
pub use parts::Part;
pub use picture::{Highlights, Picture, paint_arrow};
pub use prose::prose;
pub use recent::{RecentFile, recent_menu};
pub use settings::Settings;
pub use tally::Tally;
pub use window::{Program, WindowArgs};
