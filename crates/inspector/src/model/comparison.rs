//! An edited chart, replayed against a recording as it once stood.

use std::path::PathBuf;
use std::sync::Arc;

use fsm_explain::replay::{Replayed, Verdict, replay};
use fsm_record::Recording;

use super::Job;
use crate::files::read_chart;
use fsm_explain::counted;

/// How the chart in a file compares with what was recorded.
pub struct Comparison {
    /// The verdict, and both sides of the first difference.
    pub replayed: Replayed,
    /// What limits the verdict, and what was lost in importing the chart.
    pub caveats: Vec<String>,
}

impl Comparison {
    /// Begins to read the chart in `path`, and to give it the inputs that `recording` holds now.
    pub fn begin(recording: &Recording, path: PathBuf) -> Job<Self> {
        let recording = recording.frozen();
        Job::begin(move |progress| {
            let mut caveats = Vec::new();
            let edited = Arc::new(fsm_chart::analyze(&read_chart(&path, &mut caveats)?).chart);
            let replayed =
                replay(&recording, &edited, None, progress).map_err(|it| it.to_string())?;
            caveats.extend(replayed.caveats());
            Ok(Self { replayed, caveats })
        })
    }

    /// The verdict, in a few words.
    pub fn headline(&self) -> String {
        match &self.replayed.divergence {
            None => "Acts the same".to_owned(),
            Some(it) if it.verdict == Verdict::CannotTell => {
                format!("Cannot tell from tick {}", it.tick)
            }
            Some(it) => format!("Acts otherwise at tick {}", it.tick),
        }
    }

    /// What was replayed, in words.
    pub(crate) fn extent(&self) -> String {
        let Replayed { agents, ticks, .. } = &self.replayed;
        format!("Replayed {} up to tick {}.", counted(*agents, "agent"), ticks.end())
    }
}
