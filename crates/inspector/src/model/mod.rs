//! What the inspector shows, worked out apart from drawing.

mod history;
pub(crate) mod lanes;
pub(crate) mod moment;
pub(crate) mod names;
mod playback;
pub(crate) mod series;
mod session;
mod window;

pub use history::History;
pub use playback::{Playback, SPEEDS};
pub use session::{Command, Journey, Session};
pub use window::TimeWindow;
