//! The chart's file: reading it, writing it back as it was, and noticing that it has changed.

use std::io;
use std::path::{Path, PathBuf};

use fsm_formats::{ChartFile, Encoding};
use fsm_platform::fs::{self, Stamp};
use fsm_record::{replace_file, would_replace};

/// Where a chart is saved, if anywhere, and what it was when it was last read or written.
#[derive(Debug)]
pub struct Storage {
    path: Option<PathBuf>,
    /// The file of another format that it was imported from.
    source: Option<PathBuf>,
    encoding: Encoding,
    saved: String,
    stamp: Option<Stamp>,
    /// The file was there, and has gone or become unreadable.
    is_lost: bool,
}

#[derive(Debug)]
pub struct Opened {
    /// An import has no path, so that it is never saved over its source.
    pub storage: Storage,
    /// What an import could not carry over.
    pub warnings: Vec<fsm_formats::Loss>,
}

/// What another program has done to the file.
#[derive(Debug, PartialEq, Eq)]
pub enum DiskChange {
    /// It has written this text.
    Written(String),
    /// It has removed the file or made it unreadable, as this message says.
    Lost(String),
}

/// Why a chart was not saved. The file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Another program has written this text since.
    #[error("the file has changed on disk")]
    Changed(String),
    /// The system refused.
    #[error("cannot save {}: {cause}", .path.display())]
    Failed { path: PathBuf, cause: io::Error },
}

impl Storage {
    /// For a chart that has no file yet, and starts as `text`.
    pub fn unsaved(text: &str) -> Self {
        Self {
            path: None,
            source: None,
            encoding: Encoding::default(),
            saved: text.to_owned(),
            stamp: None,
            is_lost: false,
        }
    }

    /// For a chart that starts as `text`, and whose first save will make the file at `path`.
    pub fn planned(path: PathBuf, text: &str) -> Self {
        Self { path: Some(path), ..Self::unsaved(text) }
    }

    /// Opens a `.fsm` file, or imports any other format.
    pub fn open(path: &Path) -> Result<Opened, String> {
        let stamp = fs::stamp(path);
        let file = ChartFile::read(path).map_err(|problem| problem.to_string())?;
        let path = Some(fs::absolute(path));
        Ok(match file {
            ChartFile::Own(text, encoding) => {
                let storage = Self { path, encoding, stamp, ..Self::unsaved(&text) };
                Opened { storage, warnings: Vec::new() }
            }
            ChartFile::Imported(imported) => {
                let storage = Self { source: path, ..Self::unsaved(&imported.chart) };
                Opened { storage, warnings: imported.losses() }
            }
        })
    }

    /// The chart's file and the one that it was imported from, which no export may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.path.iter().chain(&self.source).cloned().collect()
    }

    /// The file, if the chart has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The file that its libraries are found from.
    pub fn place(&self) -> Option<&Path> {
        self.path().or(self.source.as_deref())
    }

    /// The text that was last read or written.
    pub fn saved_text(&self) -> &str {
        &self.saved
    }

    /// Whether the chart has been in a file.
    pub fn has_file(&self) -> bool {
        self.stamp.is_some()
    }

    /// Whether closing would lose `text`.
    pub fn lacks(&self, text: &str) -> bool {
        self.saved != text || self.is_lost
    }

    /// Writes `text` to `path`, whole or not at all. That is the chart's file from then on.
    pub fn save(&mut self, path: &Path, text: &str) -> Result<(), SaveError> {
        let failed = |cause| SaveError::Failed { path: path.to_owned(), cause };
        if self.source.as_deref().is_some_and(|source| would_replace(path, source)) {
            return Err(failed(io::Error::other("the chart was imported from it")));
        }
        // The stamp can miss a quick change, so here the contents are compared.
        if self.path().is_some_and(|own| own == path || would_replace(path, own))
            && let Some(DiskChange::Written(theirs)) = self.read_again()
            && theirs != text
        {
            return Err(SaveError::Changed(theirs));
        }
        replace_file(path, &self.encoding.encode(text)).map_err(failed)?;
        self.path = Some(path.to_owned());
        self.saved = text.to_owned();
        self.stamp = fs::stamp(path);
        self.is_lost = false;
        Ok(())
    }

    /// What has happened to the file since it was last looked at. Each change is told once.
    pub fn poll(&mut self) -> Option<DiskChange> {
        if fs::stamp(self.path()?) == self.stamp { None } else { self.read_again() }
    }

    fn read_again(&mut self) -> Option<DiskChange> {
        let path = self.path.as_deref()?;
        self.stamp = fs::stamp(path);
        let read = fsm_chart::read_bytes(path).and_then(|bytes| Encoding::decode(&bytes));
        self.is_lost = read.is_err();
        match read {
            Ok((text, encoding)) => {
                self.encoding = encoding;
                let known = std::mem::replace(&mut self.saved, text.clone());
                (known != text).then_some(DiskChange::Written(text))
            }
            Err(cause) => {
                Some(DiskChange::Lost(format!("cannot read {} now: {cause}", path.display())))
            }
        }
    }
}
