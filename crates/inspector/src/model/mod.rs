//! What the inspector shows, worked out apart from drawing.

pub(crate) mod lanes;
pub(crate) mod moment;
mod playback;
pub(crate) mod series;
mod session;
mod window;

pub use playback::{Playback, SPEEDS};
pub use session::{Command, Session};
pub use window::TimeWindow;
