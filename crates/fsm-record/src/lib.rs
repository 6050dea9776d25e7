//! Records what machines do, and reads it back.
//!
//! A game holds a [`Recorder`], and a [`Track`] for each agent. Tools read a [`Recording`].
//!
//! ```
//! use fsm_record::{Recorder, Recording};
//!
//! fsm_core::machine! {
//!     machine Lamp {
//!         state Off { after 3 -> On; }
//!         state On { after 2 -> Off; }
//!     }
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("lamp.fsmrec");
//! let recorder = Recorder::create(&path)?;
//! let mut track = recorder.track(Lamp::TABLE.source);
//! let mut lamp = Lamp::new_with(Default::default(), &mut (), &mut track);
//! for tick in 1..=10 {
//!     recorder.tick();
//!     lamp.tick_with(&mut (), &mut track);
//!     track.show("heat", tick as f32 * 0.5);
//! }
//! recorder.finish()?;
//!
//! let recording = Recording::open(&path)?;
//! let lamp = recording.agent(track.id()).unwrap();
//! assert_eq!(lamp.transitions(0..=10).count(), 4);
//! assert_eq!(lamp.at(4).unwrap().state_path(), "On");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(feature = "read"), allow(dead_code, reason = "the format has both its sides"))]

#[cfg(feature = "read")]
mod cell;
mod draw;
mod entry;
mod exclusive;
mod format;
mod live;
#[cfg(feature = "logs")]
mod log;
#[cfg(feature = "read")]
mod read;
mod record;
mod replace;
mod sample;
mod scene;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use draw::{Draw, Shape};
pub use entry::Entry;
pub use live::LIVE_ADDRESS;
#[cfg(feature = "read")]
pub use live::{Link, LinkStatus, LinkUpdate};
#[cfg(feature = "logs")]
pub use log::{ColumnRole, Columns, OpenError, OpenOptions, Opened, Question, open_any};
#[cfg(feature = "read")]
pub use read::{
    Agent, Bucket, Cause, FileError, Gap, JournalEntry, Moment, Point, Recording, RestepError,
    Segment, Stay, TraceOptions, Transition, Updates, write_csv_row,
};
pub use record::{Dump, Options, Problem, Recorder, Track};
pub use replace::{Replacement, replace_file, replace_file_with, would_replace};
pub use sample::{Column, Kind, Sample};
pub use scene::{Landmark, Scene};

/// A moment of a run, by the [`Recorder`]'s clock. An event between two ticks belongs to the earlier.
pub type Tick = u64;

/// The last tick that a recording can hold. Every tick up to it is exact as an `f64`.
pub const LAST_TICK: Tick = 1 << 53;

/// An agent of a recording. They are numbered from 0, and a number is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub u32);

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A chart of a recording. Each different source has its own, so an edited chart is another chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartId(pub u32);

/// A panic elsewhere is no reason to stop recording or reading.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
