//! The visual editor for charts.
//!
//! The document is the text. [`fsm_ide::edit`] turns a gesture into splices of it, [`model`] keeps its history,
//! picture and file, and the views only draw those and send back actions.
//!
//! This library is for the program and its tests. Any release may change it.

mod app;
mod commands;
pub mod model;
mod views;

pub use app::{Editor, Start};
