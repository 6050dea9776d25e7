//! The charts beside a library, and what renames in it would change in them.

use std::path::{Path, PathBuf};

use fsm_ide::edit::{Document, Page, Rename};
use fsm_ide::{Buffers, charts_beside};
use fsm_record::would_replace;

use super::{SaveError, Storage};

/// A file that uses names which a library is about to lose.
pub struct Dependent {
    pub path: PathBuf,
    /// How many times it uses them.
    pub uses: usize,
    /// The new names that it has declared itself, and that would take the library's place.
    pub clashes: Vec<String>,
    storage: Storage,
    new_text: String,
}

impl Dependent {
    /// Those in the folder of `library`, whose file must still have the old names.
    pub fn all(library: &Path, renames: &[Rename]) -> Vec<Self> {
        if renames.is_empty() {
            return Vec::new();
        }
        let dependents = charts_beside(library).into_iter().filter_map(|path| {
            let storage = Storage::open(&path).ok()?.storage;
            let document = Document::read(
                storage.saved_text(),
                Some(&path),
                Page::Machine,
                &Buffers::default(),
            );
            let file = document
                .expanded
                .files
                .iter()
                .position(|it| would_replace(&it.source.beside(&path), library))?;
            let (new_text, uses) = document.after_renames(file, renames);
            let clashes = Vec::from_iter(
                renames.iter().filter(|it| document.would_replace(it)).map(|it| it.to.clone()),
            );
            (uses + clashes.len() > 0).then_some(Self { path, uses, clashes, storage, new_text })
        });
        dependents.collect()
    }

    pub fn update(mut self) -> Result<(), SaveError> {
        self.storage.save(&self.path, &self.new_text)
    }
}
