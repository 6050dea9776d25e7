//! The inspector: one cursor, and the views of a recording that follow it.
//!
//! [`model`] knows what to show and draws nothing. The views draw, and answer with
//! [`Command`](model::Command)s. Nothing here knows any chart or game.
//!
//! This library is for the program and its tests. Any release may change it.

mod app;
mod dialogs;
mod editor;
pub mod files;
mod live;
pub mod model;
mod reload;
mod shortcuts;
mod views;

pub use app::Inspector;
pub use live::Live;
pub use reload::ChartFile;
pub use views::tab_titles;
