use std::io;
use std::path::{Path, PathBuf};
use std::string::String;
use std::time::Instant;

/// What a look at the file found.
type Sight = Result<String, io::ErrorKind>;

/// Notices when a chart's file has been saved.
///
/// It reads the file and compares the text, which is cheap for a chart and works whichever way an
/// editor saves. A text counts once two looks in a row have found it, so half a file never does.
#[derive(Debug)]
pub struct FileWatch {
    path: PathBuf,
    told: Sight,
    last: Option<(Instant, Sight)>,
}

impl FileWatch {
    /// The least time between two looks.
    pub const PAUSE: std::time::Duration = std::time::Duration::from_millis(100);

    /// Watches `path` for a text other than `known`.
    pub fn new(path: impl Into<PathBuf>, known: &str) -> Self {
        Self { path: path.into(), told: Ok(known.into()), last: None }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// As [`Self::poll`], but one look is enough: for a game that is starting.
    pub(super) fn look_now(&mut self) -> Option<io::Result<String>> {
        let read = fsm_chart::read_text(&self.path);
        let sight = read.as_ref().cloned().map_err(io::Error::kind);
        (std::mem::replace(&mut self.told, sight) != self.told).then_some(read)
    }

    /// The file's new text, or why it can no longer be read: once for each change. Call it as often
    /// as you like.
    pub fn poll(&mut self) -> Option<io::Result<String>> {
        if self.last.as_ref().is_some_and(|(when, _)| when.elapsed() < Self::PAUSE) {
            return None;
        }
        let read = fsm_chart::read_text(&self.path);
        let sight = read.as_ref().cloned().map_err(io::Error::kind);
        let before = self.last.replace((Instant::now(), sight.clone()));
        (sight != self.told && before.is_some_and(|(_, before)| before == sight)).then(|| {
            self.told = sight;
            read
        })
    }
}
