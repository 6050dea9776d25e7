//! What a session does with other files: using a library, making one, and renaming in one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_formats::ChartFile;
use fsm_ide::edit::{Document, Edit, Extracted, Item, Page, Rename, Selection};
use fsm_ide::{Buffers, charts_beside};

use super::Session;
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
        names.filter(|name| !self.document.uses(name)).collect()
    }

    /// Adds a `use` line for the library at `path` from its folder.
    pub fn use_library(&mut self, path: &str) {
        self.set_text(&self.document.with_use(path), None);
    }

    /// Makes a behaviour of the selection, in the library at `path`, which is in the chart's folder and may be new.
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
        let buffers = self.buffers();
        let old = match buffers.read(path) {
            Err(cause) if fsm_platform::fs::stamp(path).is_some() => {
                return Err(format!("cannot read {name}: {cause}"));
            }
            read => Document::read(&read.unwrap_or_default(), Some(path), Page::Machine, &buffers),
        };
        if old.is_broken() && !old.text().trim().is_empty() || old.has_machine() {
            return Err(format!(
                "{name} has a machine or a syntax error: choose a library, or a new name"
            ));
        }
        let Extracted { chart, library } =
            edited.document.move_to_library(user, name, &old).map_err(|it| it.to_string())?;
        self.require_no_new_errors(&chart, path, &library)?;
        self.set_texts(&chart, [(path.to_owned(), library)]);
        self.select(Selection::states(self.document.state_at(&edited.document.chart.path(user))));
        Ok(())
    }

    /// In the library at `path`, in this chart, or in another that uses the library.
    fn require_no_new_errors(&self, chart: &str, path: &Path, library: &str) -> Result<(), String> {
        let own = self.place().unwrap_or(path);
        let mut before = self.buffers();
        before.insert(own, self.text().to_owned());
        let mut after = before.clone();
        after.insert(own, chart.to_owned());
        after.insert(path, library.to_owned());
        for file in [path.to_owned(), own.to_owned()].into_iter().chain(charts_beside(own)) {
            let error = |buffers: &Buffers| {
                let text = buffers.read(&file).ok()?;
                Document::read(&text, Some(&file), Page::Machine, buffers).first_error().cloned()
            };
            if let Some(new) = error(&after).filter(|_| file == path || error(&before).is_none()) {
                let name = file.file_name().unwrap_or_default().display();
                return Err(format!("that would give {name} an error: {}", new.message));
            }
        }
        Ok(())
    }

    /// Takes another text, and others for some libraries, as one step.
    pub fn set_texts(
        &mut self,
        text: &str,
        libraries: impl IntoIterator<Item = (PathBuf, String)>,
    ) {
        let steps = self.history.steps();
        if text != self.text() {
            self.libraries.truncate(steps);
            libraries.into_iter().for_each(|(path, text)| self.libraries.add(steps, &path, text));
            self.history.record(self.document.text(), text, None);
            self.show(&self.read(text), Keys::default());
        }
    }

    /// The texts of the libraries that have changed with it, and are not saved.
    pub fn unsaved_libraries(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.libraries.unsaved(self.history.steps())
    }

    pub fn save_libraries(&mut self) -> Result<(), String> {
        self.libraries.save(self.history.steps())
    }

    pub(super) fn buffers(&self) -> Buffers {
        self.libraries.buffers(self.history.steps())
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
