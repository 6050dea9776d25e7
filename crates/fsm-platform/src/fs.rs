//! Reading files: those on disk, or in a page those that it holds.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::is_desktop;

/// The contents of a file that a page holds.
#[derive(Clone, Debug)]
pub struct Bytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Tells cheaply that a file may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<SystemTime>, u64);

#[derive(Default)]
struct Memory {
    /// Each with the revision that wrote it.
    files: BTreeMap<PathBuf, (u64, Bytes)>,
    revision: u64,
}

fn memory() -> MutexGuard<'static, Memory> {
    static MEMORY: Mutex<Memory> = Mutex::new(Memory { files: BTreeMap::new(), revision: 0 });
    MEMORY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memory {
    fn insert(&mut self, path: &Path, bytes: Vec<u8>) {
        self.revision += 1;
        self.files.insert(normalized(path), (self.revision, Bytes(bytes.into())));
    }

    /// Files that are chosen one by one come without their folders, so failing its path, one is found by its name.
    fn find(&self, path: &Path) -> io::Result<(&PathBuf, &(u64, Bytes))> {
        let by_name = || self.files.get_key_value(Path::new(path.file_name()?));
        self.files.get_key_value(&normalized(path)).or_else(by_name).ok_or_else(|| {
            io::Error::new(io::ErrorKind::NotFound, "the page does not have it; drop it here too")
        })
    }
}

fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
    }
    plain
}

/// Has the page hold a file, in place of any at that path.
pub fn hold(path: &Path, bytes: Vec<u8>) {
    memory().insert(path, bytes);
}

/// Lets go of the page's files that `keep` does not pick, but of none that came after this [`revision`].
pub fn retain(revision: u64, keep: impl Fn(&Path) -> bool) {
    memory().files.retain(|path, (written, _)| *written > revision || keep(path));
}

/// The paths of all the page's files, in order.
pub fn held_paths() -> Vec<PathBuf> {
    memory().files.keys().cloned().collect()
}

/// The page's file at `path`.
pub fn held(path: &Path) -> io::Result<Bytes> {
    memory().find(path).map(|(_, (_, bytes))| bytes.clone())
}

/// Whether the page was given this file without its folder, so that any path with its name finds it.
pub fn is_found_by_name(canonical: &Path) -> bool {
    !is_desktop() && canonical.components().count() == 1
}

/// It grows whenever the page is given a file. On a desktop it is 0.
pub fn revision() -> u64 {
    if is_desktop() { 0 } else { memory().revision }
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(match is_desktop() {
        true => Box::new(std::fs::File::open(path)?),
        false => Box::new(Cursor::new(held(path)?)),
    })
}

pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    if is_desktop() { path.canonicalize() } else { memory().find(path).map(|it| it.0.clone()) }
}

/// `path` in a form that does not depend on the current folder, if there is one.
pub fn absolute(path: &Path) -> PathBuf {
    match is_desktop() {
        true => std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
        false => normalized(path),
    }
}

/// In any case, as Windows and macOS take it.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn is_file(path: &Path) -> bool {
    if is_desktop() { path.is_file() } else { held(path).is_ok() }
}

/// `None` if there is nothing at `path`.
pub fn stamp(path: &Path) -> Option<Stamp> {
    match is_desktop() {
        true => path.metadata().ok().map(|it| Stamp(it.modified().ok(), it.len())),
        false => memory().find(path).ok().map(|(_, &(revision, _))| Stamp(None, revision)),
    }
}

/// What is in `folder`, in no order.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    if is_desktop() {
        return folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    }
    let folder = normalized(folder);
    memory().files.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_by_its_path_or_if_it_came_with_no_folder_by_its_name() {
        let mut memory = Memory::default();
        for path in ["game/lib/fighter.fsm", "game/lib/scout.fsm", "fighter.fsm"] {
            memory.insert(Path::new(path), Vec::new());
        }
        let found = |path| memory.find(Path::new(path)).ok().and_then(|(it, _)| it.to_str());
        assert_eq!(
            found("game/ai/../lib/./fighter.fsm").map(Path::new),
            Some(Path::new("game/lib/fighter.fsm"))
        );
        assert_eq!(found("../common/fighter.fsm"), Some("fighter.fsm"));
        assert_eq!(found("game/other/scout.fsm"), None);
    }
}
