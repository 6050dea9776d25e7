//! What the inspector shows, worked out apart from drawing.

mod cast;
pub(crate) mod census;
pub(crate) mod checkup;
pub(crate) mod choices;
mod comparison;
mod crowd;
pub(crate) mod extent;
mod history;
mod hunt;
mod inquiry;
mod job;
pub(crate) mod lanes;
pub(crate) mod moment;
pub(crate) mod names;
mod playback;
mod reasons;
pub(crate) mod roster;
pub(crate) mod series;
mod session;
mod watch;
mod window;

pub use cast::Cast;
pub use checkup::Checkup;
pub use comparison::Comparison;
pub use crowd::{Crowd, Member};
pub use history::History;
pub use hunt::Hunt;
pub(crate) use inquiry::SLICE;
pub use inquiry::{Breakpoint, Inquiry, Request};
pub use job::{Job, Task};
pub use playback::{Playback, SPEEDS};
pub use reasons::{Backtrack, Reasons};
pub use roster::{Line, Order, Query};
pub use session::{Command, Journey, MOST_AGENTS, Session};
pub use watch::Hit;
pub use window::TimeWindow;
