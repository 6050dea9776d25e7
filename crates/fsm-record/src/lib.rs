//! Records what machines do, so that the inspector can show it.
//!
//! ```
//! use fsm_record::Recording;
//!
//! fsm_core::machine! {
//!     machine Lamp {
//!         state Off { after 3 -> On; }
//!         state On { after 2 -> Off; }
//!     }
//! }
//!
//! let mut recording = Recording::new(Lamp::TABLE.source)?;
//! let track = recording.add_track();
//! let mut lamp = Lamp::new_with(Default::default(), &mut (), track);
//! for tick in 1..=10 {
//!     lamp.tick_with(&mut (), track);
//!     track.show("heat", tick as f32 * 0.5);
//! }
//! assert_eq!(track.transitions().len(), 4);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("lamp.fsmrec");
//! recording.save(&path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod column;
mod file;
mod lane;
mod replace;
mod scene;
mod stored;
mod trace;
mod track;

use std::sync::Arc;

pub use column::Column;
pub use file::FileError;
use fsm_chart::{Chart, Diagnostics};
pub use lane::{Lane, Stay};
pub use replace::replace_file;
pub use scene::{Landmark, Scene};
pub use track::{Track, Transition};

/// A moment of a run. Tick 0 is the start, and an event belongs to the tick before it.
pub type Tick = u64;

/// A run of any number of agents of one chart. It carries the chart, so it opens anywhere.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What the run is, for a title bar.
    pub title: String,
    /// The world that the agents move in.
    pub scene: Scene,
    chart: Arc<Chart>,
    tracks: Vec<Track>,
}

impl Recording {
    /// An empty recording of the chart `source`. A compiled machine has its own in `TABLE.source`.
    pub fn new(source: &str) -> Result<Self, Diagnostics> {
        let chart = Arc::new(fsm_chart::analyze(source).into_chart()?);
        Ok(Self {
            title: chart.name().to_owned(),
            scene: Scene::default(),
            chart,
            tracks: Vec::new(),
        })
    }

    /// Adds an agent. Give its track to its machine as the observer, from the start on.
    pub fn add_track(&mut self) -> &mut Track {
        self.tracks.push_mut(Track::new(self.chart.clone()))
    }

    /// The chart that the agents run.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// One track per agent, in the order they were added.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The tracks, to record into.
    pub fn tracks_mut(&mut self) -> &mut [Track] {
        &mut self.tracks
    }

    /// The latest tick of any agent.
    pub fn last_tick(&self) -> Tick {
        self.tracks.iter().map(Track::last_tick).max().unwrap_or(0)
    }
}
