//! A chart as JSON, and back. `docs/exporting.md` describes the fields.

mod locate;
mod read;
mod write;

pub use locate::malformed;
pub use read::import;
pub use write::write;

pub const FORMAT: &str = "fsm-chart";
const VERSION: u64 = 1;
