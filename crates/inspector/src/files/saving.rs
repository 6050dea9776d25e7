use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fsm_record::{Recording, replace_file_with, would_replace};

use crate::model::Job;
use crate::model::export::Export;

/// A recording, or a table of it, that is being saved on another thread. Dropping this cancels that, and leaves any
/// file that was there.
pub struct Saving {
    path: PathBuf,
    job: Job<()>,
    is_export: bool,
}

impl Saving {
    /// Begins to write what `recording` holds now, or else `export`, to `path`, unless that is one of `inputs`.
    pub fn begin(
        recording: &Recording,
        export: Option<Export>,
        path: PathBuf,
        inputs: &[PathBuf],
    ) -> Self {
        let is_export = export.is_some();
        let recording = recording.frozen();
        let goal = path.clone();
        let is_input = inputs.iter().any(|input| would_replace(&path, input));
        let job = Job::begin(move |progress| {
            let saved = match export {
                _ if is_input => {
                    Err(io::Error::other("this run was read from it; name another file"))
                }
                None => {
                    replace_file_with(&goal, |out| recording.write_with_progress(out, progress))
                }
                Some(export) => {
                    replace_file_with(&goal, |out| export.write(&recording, out, progress))
                }
            };
            saved.map_err(|cause| format!("cannot save {}: {cause}", goal.display()))
        });
        Self { path, job, is_export }
    }

    pub fn is_export(&self) -> bool {
        self.is_export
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
