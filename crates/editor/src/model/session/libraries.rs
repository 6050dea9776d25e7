//! What a session does with other files: using a library, making one, and renaming in one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_formats::ChartFile;
use fsm_ide::edit::{Document, Edit, Extracted, Item, Page, Rename, Selection};

use super::Session;
use crate::model::dependents::charts_beside;
use crate::model::identity::Keys;

impl Session {
    /// The names of the libraries in its folder that it does not use yet.
    pub fn unused_libraries(&self) -> Vec<String> {
        let is_library = |path: &PathBuf| {
            ChartFile::read(path)
                .is_ok_and(|file| fsm_chart::analyze(&file.source(path)).chart.is_library)
        };
        let libraries = self.place().into_iter().flat_map(charts_beside).filter(is_library);
        let names = libraries.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
        names
            .filter(|name| self.document.expanded.files.iter().all(|it| it.source.path() != name))
            .collect()
    }

    /// Adds a `use` line for the library at `path` from its folder.
    pub fn use_library(&mut self, path: &str) {
        self.set_text(&self.document.with_use(path), None);
    }

    /// Makes a behaviour of the selection, in a new library at `path`, which is in the chart's folder.
    pub fn extract_to_library(&mut self, path: &Path) -> Result<(), String> {
        let name = path.file_name().and_then(|name| name.to_str());
        let name = name.filter(|_| {
            self.place().is_some_and(|own| own.parent() == path.parent() && own != path)
        });
        let name = name.ok_or("a library goes in the folder of its chart, under another name")?;
        let edited = Edit::Extract(self.selected_places())
            .apply(&self.document)
            .map_err(|it| it.to_string())?;
        let user = edited
            .selection
            .as_ref()
            .and_then(Selection::only_state)
            .ok_or("nothing is selected")?;
        let Extracted { chart, library } =
            edited.document.move_to_library(user, name).map_err(|it| it.to_string())?;
        if let Some(error) = Document::read(&library, Some(path), Page::Machine).first_error() {
            return Err(format!("these states cannot stand in a library: {}", error.message));
        }
        let written =
            std::fs::File::create_new(path).and_then(|mut file| file.write_all(library.as_bytes()));
        written.map_err(|cause| format!("cannot make {name}: {cause}"))?;
        self.set_text(&chart, None);
        self.select(Selection::states(self.document.state_at(&edited.document.chart.path(user))));
        Ok(())
    }

    /// If it is a library, what has been renamed since it was saved.
    pub(crate) fn renames(&self) -> Vec<Rename> {
        let Some(((old, old_keys), (new, keys))) =
            self.saved_library.as_ref().zip(self.own_library())
        else {
            return Vec::new();
        };
        let renames = Item::all(&old.chart).filter_map(|item| {
            let (Item::Symbol(was), Item::Symbol(is)) = (item, keys.item(old_keys.of(item))?)
            else {
                return None;
            };
            let (before, name) = (old.chart.decl(was), &new.chart.decl(is).name);
            (before.name != *name && old.holds(before.span))
                .then(|| Rename::new(&old.chart, was, name))
        });
        renames.collect()
    }

    /// The page of its own behaviours and their keys, if it is a library.
    pub(super) fn own_library(&self) -> Option<(&Arc<Document>, &Keys)> {
        let (drawing, identities) = match self.other_pages.get(&Page::Behaviours(0)) {
            Some((drawing, identities, _)) => (drawing, identities),
            None => (&self.drawing, &self.identities),
        };
        drawing.document().expanded.is_library.then(|| (drawing.document(), identities.keys()))
    }
}
