use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fsm_record::{Recording, would_replace};

use crate::model::Job;

/// A recording that is being saved on another thread. Dropping this cancels that, and leaves any
/// file that was there.
pub struct Saving {
    path: PathBuf,
    job: Job<()>,
}

impl Saving {
    /// Begins to write what `recording` holds now to `path`, unless that is one of `inputs`.
    pub fn begin(recording: &Recording, path: PathBuf, inputs: &[PathBuf]) -> Self {
        let recording = recording.frozen();
        let goal = path.clone();
        let is_input = inputs.iter().any(|input| would_replace(&path, input));
        let job = Job::begin(move |progress| {
            let saved = match is_input {
                true => Err(io::Error::other("this run was read from it; name another file")),
                false => recording.save_with_progress(&goal, progress),
            };
            saved.map_err(|cause| format!("cannot save {}: {cause}", goal.display()))
        });
        Self { path, job }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How far it has come, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.job.share()
    }

    /// The outcome, if it comes within `timeout`. It is given once.
    pub fn wait(&self, timeout: Duration) -> Option<Result<(), String>> {
        self.job.wait(timeout)
    }
}
