//! What an editor does with a chart's text: edits as splices, completion and search.
//!
//! It has no GUI and writes no files. Any release may change this crate.

mod buffers;
mod completion;
pub mod edit;
mod search;
mod slot;

pub use buffers::{Buffers, canonical, charts_in};
pub use completion::{Suggestion, choices, complete, complete_in_text};
pub use search::{Found, find, find_states};
