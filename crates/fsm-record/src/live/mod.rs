//! The live link: a game sends its recording to inspectors as it is made.
//!
//! The inspector says one line, and the game answers with one. After that only the game speaks, in
//! the frames of a file. A block under way is sent again as it grows, and replaces its last draft.

mod greeting;
#[cfg(feature = "read")]
mod link;
mod server;

use std::time::Duration;

#[cfg(feature = "read")]
pub use link::{Link, LinkStatus, LinkUpdate};
pub(crate) use server::Servers;

/// Where a game listens, and an inspector looks, unless told otherwise.
pub const LIVE_ADDRESS: &str = "127.0.0.1:7436";

/// A game with nothing to send says so this often.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// Either side gives up on one that has taken or sent nothing for this long.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// The head of a frame of refusals: for each its machine, its source and why.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Refusals(#[serde(deserialize_with = "crate::format::limits::list")] Vec<[String; 3]>);
