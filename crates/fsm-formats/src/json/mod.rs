//! A chart as JSON, and back. `docs/exporting.md` describes the fields.

mod document;
mod fragments;
mod locate;
mod outline;
mod read;
mod write;

pub use document::FORMAT;
pub use locate::malformed;
pub use read::import;
pub use write::write;
