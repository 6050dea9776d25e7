//! What the inspector shows, worked out apart from drawing.

mod cast;
pub(crate) mod census;
pub(crate) mod choices;
mod crowd;
mod history;
pub(crate) mod lanes;
pub(crate) mod moment;
pub(crate) mod names;
mod playback;
pub(crate) mod roster;
pub(crate) mod series;
mod session;
mod window;

pub use cast::Cast;
pub use crowd::{Crowd, Member};
pub use history::History;
pub use playback::{Playback, SPEEDS};
pub use roster::{Line, Order, Query};
pub use session::{Command, Journey, MOST_AGENTS, Session};
pub use window::TimeWindow;
