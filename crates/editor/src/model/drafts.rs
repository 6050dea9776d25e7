//! Unsaved changes, kept on disk in case the editor dies.
//!
//! Each running editor holds a lock on a file beside its draft. The system lets go of the lock
//! however the editor ends, so a draft whose lock is free belongs to one that is gone.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Session, Storage};

/// A chart's unsaved text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// Its file, if it had one.
    pub path: Option<String>,
    pub text: String,
    /// What the file held then, which tells whether it has changed since.
    pub saved: String,
    /// What was typed into fields and is not in `text`.
    #[serde(default)]
    pub fields: Vec<FieldText>,
    /// The path and the text of each library that has changed with it.
    #[serde(default)]
    pub libraries: Vec<(String, String)>,
}

impl Draft {
    pub(crate) fn of(storage: &Storage, session: &Session, fields: Vec<FieldText>) -> Self {
        let libraries = session.unsaved_libraries();
        Self {
            path: storage.path().map(|path| path.display().to_string()),
            text: session.text().to_owned(),
            saved: storage.saved_text().to_owned(),
            fields,
            libraries: libraries
                .map(|(path, text)| (path.display().to_string(), text.to_owned()))
                .collect(),
        }
    }
}

/// What was typed into a field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldText {
    /// The name of the field's state.
    pub state: String,
    /// As it was typed.
    pub text: String,
}

/// The draft of an editor that is gone. No other editor is offered it while this exists.
#[derive(Debug)]
pub struct AbandonedDraft {
    /// What was not saved.
    pub draft: Draft,
    /// When it was last changed.
    pub written: SystemTime,
    slot: Slot,
}

impl AbandonedDraft {
    pub fn discard(self) {
        self.slot.remove();
    }
}

/// The folder of drafts, and this editor's place in it.
#[derive(Debug)]
pub struct Drafts {
    folder: PathBuf,
    own: Option<Slot>,
}

impl Drafts {
    /// Keeps drafts in `folder`, which is made when it is first needed.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, own: None }
    }

    /// The user's own folder for them.
    pub fn usual_folder() -> PathBuf {
        let base = dirs::state_dir().or_else(dirs::data_local_dir);
        base.unwrap_or_else(std::env::temp_dir).join("fsm-editor").join("drafts")
    }

    /// Writes `draft` in place of this editor's last.
    pub fn keep(&mut self, draft: &Draft) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let slot = match self.own.take() {
            Some(slot) => slot,
            None => Slot::create(&self.folder)?,
        };
        let path = self.own.insert(slot).draft_path();
        fsm_record::replace_file(&path, &serde_json::to_vec(draft)?)
    }

    /// Removes this editor's draft.
    pub fn clear(&mut self) {
        if let Some(slot) = self.own.take() {
            slot.remove();
        }
    }

    /// The drafts of editors that are gone, the oldest first.
    pub fn orphans(&self) -> Vec<AbandonedDraft> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        let locks = paths.filter(|path| path.extension().is_some_and(|it| it == "lock"));
        let orphans = locks.filter_map(|path| {
            let slot = Slot::claim(File::open(&path).ok()?, path).ok()?;
            let written = slot.draft_path().metadata().and_then(|it| it.modified()).ok()?;
            let draft = serde_json::from_slice(&fs::read(slot.draft_path()).ok()?).ok()?;
            Some(AbandonedDraft { draft, written, slot })
        });
        let mut orphans: Vec<AbandonedDraft> = orphans.collect();
        orphans.sort_by_key(|orphan| orphan.written);
        orphans
    }
}

/// A place for one draft, locked.
#[derive(Debug)]
struct Slot {
    lock: File,
    lock_path: PathBuf,
}

impl Slot {
    fn create(folder: &Path) -> io::Result<Self> {
        let fresh =
            tempfile::Builder::new().prefix("draft-").suffix(".lock").tempfile_in(folder)?;
        let (lock, lock_path) = fresh.keep()?;
        Self::claim(lock, lock_path)
    }

    fn claim(lock: File, lock_path: PathBuf) -> io::Result<Self> {
        lock.try_lock()?;
        Ok(Self { lock, lock_path })
    }

    fn draft_path(&self) -> PathBuf {
        self.lock_path.with_extension("json")
    }

    /// A draft that cannot be removed is only offered once more, so failure is let pass.
    fn remove(self) {
        _ = fs::remove_file(self.draft_path());
        drop(self.lock);
        _ = fs::remove_file(self.lock_path);
    }
}
