//! What edits of a chart have changed in its libraries. That is undone and saved with the chart.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fsm_ide::Buffers;

use super::{SaveError, Storage};

#[derive(Debug, Default)]
pub struct LibraryChanges(BTreeMap<PathBuf, Library>);

#[derive(Debug)]
struct Library {
    storage: Storage,
    /// Each text, with the number of steps in the chart's history from which it holds.
    versions: Vec<(usize, String)>,
}

impl Library {
    fn at(path: &Path) -> Self {
        match Storage::open(path) {
            Ok(opened) => Self {
                versions: vec![(0, opened.storage.saved_text().to_owned())],
                storage: opened.storage,
            },
            Err(_) => Self { storage: Storage::planned(path.to_owned(), ""), versions: Vec::new() },
        }
    }

    /// A library that has been made stays, since other charts may use it by now.
    fn unsaved(&self, steps: usize) -> Option<&str> {
        let (_, text) = self.versions.iter().rfind(|(from, _)| *from <= steps)?;
        self.storage.lacks(text).then_some(text)
    }
}

impl LibraryChanges {
    /// Notes that the step after `steps` gives the library at `path` this text.
    pub fn add(&mut self, steps: usize, path: &Path, text: String) {
        let now = Library::at(path);
        let is_current = |known: &Library| {
            known.unsaved(steps).is_some() || known.storage.saved_text() == now.storage.saved_text()
        };
        let mut library = self.0.remove(path).filter(is_current).unwrap_or(now);
        library.versions.push((steps + 1, text));
        self.0.insert(path.to_owned(), library);
    }

    /// Forgets what only a redo could bring back.
    pub fn truncate(&mut self, steps: usize) {
        for library in self.0.values_mut() {
            library.versions.retain(|(from, _)| *from <= steps);
        }
    }

    pub fn unsaved(&self, steps: usize) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().filter_map(move |(path, it)| Some((path.as_path(), it.unsaved(steps)?)))
    }

    pub fn buffers(&self, steps: usize) -> Buffers {
        let mut buffers = Buffers::default();
        self.unsaved(steps).for_each(|(path, text)| buffers.insert(path, text.to_owned()));
        buffers
    }

    /// A library that another program has written meanwhile is left as that has it.
    pub fn save(&mut self, steps: usize) -> Result<(), String> {
        let unsaved = self.unsaved(steps).map(|(path, text)| (path.to_owned(), text.to_owned()));
        for (path, text) in Vec::from_iter(unsaved) {
            match self.0.get_mut(&path).map(|library| library.storage.save(&path, &text)) {
                Some(Err(SaveError::Changed(_))) => {
                    self.0.remove(&path);
                    return Err(format!(
                        "nothing was saved, as {} has changed on disk: undo the extraction, and make it again",
                        path.display()
                    ));
                }
                Some(Err(failure)) => return Err(failure.to_string()),
                _ => {}
            }
        }
        Ok(())
    }
}
