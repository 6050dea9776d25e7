use std::io;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use notify_debouncer_mini::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{
    DebounceEventResult, DebouncedEvent, DebouncedEventBatch, DebouncedEventKind, Debouncer,
    new_debouncer,
};

/// Notices when a chart's file has been saved.
///
/// It watches the folder, because editors save by renaming, and it compares the file's text.
#[derive(Debug)]
pub struct FileWatch {
    path: PathBuf,
    known: Result<String, io::ErrorKind>,
    may_have_changed: Arc<AtomicBool>,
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
        let debouncer = watch(&path, move || {
            flag.store(true, Relaxed);
            wake();
        });
        Self { path, known: Ok(known.into()), may_have_changed, debouncer: Some(debouncer) }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's new text, or why it can no longer be read: once for each change. Call it as often
    /// as you like.
    pub fn poll(&mut self) -> Option<io::Result<String>> {
        if !self.may_have_changed.swap(false, Relaxed) {
            let error = self.debouncer.take_if(|it| it.is_err() && self.known.is_ok())?.err()?;
            return Some(Err(io::Error::other(std::format!("it cannot be watched: {error}"))));
        }
        let read = fsm_chart::read_text(&self.path);
        let found = read.as_ref().cloned().map_err(io::Error::kind);
        (std::mem::replace(&mut self.known, found) != self.known).then_some(read)
    }
}

fn watch(
    path: &Path,
    changed: impl Fn() + Send + 'static,
) -> notify::Result<Debouncer<RecommendedWatcher>> {
    // A link and the file that it leads to can each be replaced.
    let paths = [std::path::absolute(path)?, path.canonicalize().or(std::path::absolute(path))?];
    let watched = paths.clone();
    let mut debouncer = new_debouncer(FileWatch::PAUSE, move |events: DebounceEventResult| {
        let is_ours = |event: &DebouncedEvent| {
            let has_settled = event.kind == DebouncedEventKind::Any;
            has_settled && watched.iter().any(|path| path.file_name() == event.path.file_name())
        };
        if !matches!(events, Ok(DebouncedEventBatch::Events(all)) if !all.iter().any(is_ours)) {
            changed();
        }
    })?;
    for folder in paths.iter().filter_map(|path| path.parent()) {
        debouncer.watcher().watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(debouncer)
}
