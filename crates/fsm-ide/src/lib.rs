//! What an editor does with a chart's text: edits as splices, completion, search and navigation. The visual
//! editor and the language server share it.
//!
//! It has no GUI and writes no files. Any release may change this crate.

mod buffers;
mod completion;
pub mod edit;
mod hover;
mod locals;
mod names;
mod outline;
pub mod programs;
mod project;
mod search;
mod slot;

pub use buffers::{Buffers, canonical, charts_beside, charts_in, has_chart_extension};
pub use completion::{Suggestion, choices, complete, complete_in_text};
pub use hover::{Hover, hover};
pub use locals::Local;
pub use names::{Name, NameKind, Names};
pub use outline::{Heading, folds, outline};
pub use project::{Location, Project};
pub use search::{Found, find, find_states};
