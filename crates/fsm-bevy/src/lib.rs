//! Runs state machines as Bevy components.
//!
//! Add a [`MachinePlugin`] for each chart, implement the chart's `Host` for [`Agent`], and give each
//! entity a [`Brain`]. Other systems send it events, read [`StateChange`]s and query by [`InState`].
//!
//! | feature | adds |
//! |---|---|
//! | `record` (default) | `RecordPlugin` and `LivePlugin`, for the inspector |
//! | `reflect` (default) | `Reflect` for `Brain`, with its state, for entity inspectors |
//! | `serde` (default) | `Brain::save` and `Brain::restore` |
//! | `hot-reload` | makes running machines follow their charts' files |

#![warn(missing_docs)]
#![expect(clippy::needless_pass_by_value, reason = "Bevy hands a system its parameters by value")]

mod agent;
mod batches;
mod brain;
mod clock;
mod hosts;
mod ids;
mod pace;
mod parallel;
mod plugin;
#[cfg(feature = "record")]
mod record;
#[cfg(feature = "reflect")]
mod reflect;
mod states;
mod step;
mod tracks;

pub use agent::{Agent, SendTo};
pub use brain::Brain;
pub use clock::MachineSystems;
pub use hosts::{HostKind, InAgent, Itself, Me, WithHost};
pub use ids::{ToEntity, ToId};
pub use parallel::{InParallel, ParallelHost, ParallelPlugin};
pub use plugin::{HostPlugin, LatestChart, MachinePlugin};
#[cfg(feature = "record")]
pub use record::{LiveAddress, LivePlugin, MachineRecorder, RecordPlugin};
pub use states::{InState, StateChange};

/// Runs the Rust in the manual as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
