//! The inspector: one cursor, and the views of a recording that follow it.
//!
//! An [`Inspector`] shows a [`Source`]: a file, a running game or a simulation.
//!
//! [`model`] knows what to show and draws nothing. The views draw, and answer with
//! [`Command`](model::Command)s. Nothing here knows any chart or game.
//!
//! Any release may change this library.

mod app;
mod dialogs;
mod editor;
pub mod files;
mod live;
mod log_dialog;
pub mod model;
mod reload;
mod shortcuts;
mod views;

pub use app::{Inspector, Source};
pub use fsm_ui::Game;
pub use reload::ChartFile;
pub use views::tab_titles;
