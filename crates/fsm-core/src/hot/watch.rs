use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::shared::lock;

use notify_debouncer_mini::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{
    DebounceEventResult, DebouncedEvent, DebouncedEventBatch, DebouncedEventKind, Debouncer,
    new_debouncer,
};

/// Notices when a chart's file, or one of its libraries, has been saved.
///
/// It watches their folders, because editors save by renaming, and it compares their text.
#[derive(Debug)]
pub struct FileWatch {
    path: PathBuf,
    known: Result<String, io::ErrorKind>,
    may_have_changed: Arc<AtomicBool>,
    watched: Arc<Mutex<BTreeSet<PathBuf>>>,
    /// Of a web page's files, which need no watcher.
    revision: u64,
    /// An error is told once.
    debouncer: Option<notify::Result<Debouncer<RecommendedWatcher>>>,
}

impl FileWatch {
    /// A file is read once it has been left alone for this long, so that half a save never counts.
    pub const PAUSE: Duration = Duration::from_millis(100);

    /// Watches `path` for a text other than `known`.
    pub fn new(path: impl Into<PathBuf>, known: &str) -> Self {
        Self::waking(path, known, || {})
    }

    /// As [`new`](Self::new). Another thread calls `wake` whenever it is worth a [`poll`](Self::poll).
    pub fn waking(path: impl Into<PathBuf>, known: &str, wake: impl Fn() + Send + 'static) -> Self {
        let path = path.into();
        let may_have_changed = Arc::new(AtomicBool::new(true));
        let flag = may_have_changed.clone();
        let watched = Arc::new(Mutex::new(BTreeSet::<PathBuf>::new()));
        let ours = watched.clone();
        let on_events = move |events: DebounceEventResult| {
            let is_ours = |event: &DebouncedEvent| {
                let has_settled = event.kind == DebouncedEventKind::Any;
                has_settled
                    && lock(&ours).iter().any(|path| path.file_name() == event.path.file_name())
            };
            if !matches!(events, Ok(DebouncedEventBatch::Events(all)) if !all.iter().any(is_ours)) {
                flag.store(true, Relaxed);
                wake();
            }
        };
        let mut watch = Self {
            path,
            known: Ok(known.into()),
            may_have_changed,
            watched,
            revision: 0,
            debouncer: fsm_platform::is_desktop().then(|| new_debouncer(Self::PAUSE, on_events)),
        };
        watch.add(&watch.path.clone());
        watch
    }

    /// Says whether `file` was not watched yet.
    fn add(&mut self, file: &Path) -> bool {
        let Some(Ok(debouncer)) = &mut self.debouncer else { return false };
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_path_buf());
        // A link and the file that it leads to can each be replaced, and a missing folder can be made.
        let first_missing = file.ancestors().find(|it| it.parent().is_some_and(Path::is_dir));
        let mut is_new = false;
        for path in first_missing.map(Path::to_path_buf).into_iter().chain(file.canonicalize()) {
            let folder = path.parent().unwrap_or(&path);
            if lock(&self.watched).insert(path.clone()) {
                is_new = true;
                if let Err(error) = debouncer.watcher().watch(folder, RecursiveMode::NonRecursive) {
                    self.debouncer = Some(Err(error));
                    break;
                }
            }
        }
        is_new
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's new text with its libraries, or why it can no longer be read: once for each change.
    /// Call it as often as you like.
    pub fn poll(&mut self) -> Option<io::Result<String>> {
        let revision = fsm_platform::fs::revision();
        let is_revised = std::mem::replace(&mut self.revision, revision) != revision;
        if !self.may_have_changed.swap(false, Relaxed) && !is_revised {
            let error = self.debouncer.take_if(|it| it.is_err() && self.known.is_ok())?.err()?;
            return Some(Err(io::Error::other(std::format!("it cannot be watched: {error}"))));
        }
        let read = loop {
            let read = fsm_chart::read_with_libraries(&self.path);
            let files = read.iter().flat_map(|source| fsm_chart::files(source));
            let paths = std::vec::Vec::from_iter(files.map(|file| file.beside(&self.path)));
            // One that is new may have been saved before it was watched.
            if paths.iter().filter(|path| self.add(path)).count() == 0 {
                break read;
            }
        };
        let found = read.as_ref().cloned().map_err(io::Error::kind);
        (std::mem::replace(&mut self.known, found) != self.known).then_some(read)
    }
}
