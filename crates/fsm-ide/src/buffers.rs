//! The files of a project, and the texts that stand in for them.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use fsm_platform::fs;

/// The files that an editor has changed, or is about to make. Any other is read from disk.
#[derive(Clone, Debug, Default)]
pub struct Buffers(HashMap<PathBuf, String>);

impl Buffers {
    pub fn insert(&mut self, path: &Path, text: String) {
        self.0.insert(canonical(path), text);
    }

    pub fn remove(&mut self, path: &Path) {
        self.0.remove(&canonical(path));
    }

    pub fn read(&self, path: &Path) -> io::Result<String> {
        match self.0.get(&canonical(path)) {
            Some(text) => Ok(text.clone()),
            None => fsm_chart::read_library(path).map(|(_, text)| text),
        }
    }

    /// As [`fsm_chart::with_libraries`].
    pub fn with_libraries(&self, text: &str, path: &Path) -> String {
        fsm_chart::with_libraries_from(text, |library| {
            let file = path.parent().unwrap_or(path).join(library);
            Ok((canonical(&file), self.read(&file)?))
        })
    }
}

/// The same path however it is spelt, also for a file that is not there yet.
pub fn canonical(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// Whether it ends in `.fsm`, in either case.
pub fn has_chart_extension(path: &Path) -> bool {
    fs::has_extension(path, "fsm")
}

/// The other `.fsm` files in the folder of `file`, by name.
pub fn charts_beside(file: &Path) -> Vec<PathBuf> {
    let mut charts = file.parent().map(fs::list).unwrap_or_default();
    charts.retain(|path| path != file && has_chart_extension(path));
    charts.sort();
    charts
}

/// The `.fsm` files in `folder` and below it, by name. Hidden folders, and those that hold builds, are left out.
pub fn charts_in(folder: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                || name == "node_modules"
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched);
    let paths = entries.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| has_chart_extension(path) && path.is_file()).collect()
}
