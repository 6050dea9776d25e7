//! Answers questions about a recording.

mod calls;
pub mod doctor;
mod progress;
pub mod replay;
pub mod search;
pub mod why;

pub use progress::{Cancelled, Progress};
