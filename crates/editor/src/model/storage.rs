//! The chart's file: reading it, writing it back as it was, and noticing that it has changed.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Where a chart is saved, if anywhere, and what it was when it was last read or written.
#[derive(Debug)]
pub struct Storage {
    path: Option<PathBuf>,
    encoding: Encoding,
    saved: String,
    stamp: Option<Stamp>,
    /// The file was there, and has gone or become unreadable.
    is_lost: bool,
}

/// A file's time and size, which tell cheaply that it may have changed.
pub type Stamp = (Option<SystemTime>, u64);

/// A file, opened.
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
    Failed {
        /// The file.
        path: PathBuf,
        /// The reason.
        cause: io::Error,
    },
}

impl Storage {
    /// For a chart that has no file yet, and starts as `text`.
    pub fn unsaved(text: &str) -> Self {
        Self {
            path: None,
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
        let cannot = |cause: io::Error| format!("cannot open {}: {cause}", path.display());
        let (stamp, bytes) = (Self::stamp_of(path), fsm_chart::read_bytes(path).map_err(cannot)?);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(imported) = fsm_formats::import(&bytes, &name).map_err(|it| it.to_string())? {
            let storage = Self::unsaved(&imported.chart);
            return Ok(Opened { storage, warnings: imported.losses() });
        }
        let (saved, encoding) = Encoding::decode(&bytes).map_err(cannot)?;
        let path = Some(std::path::absolute(path).map_err(cannot)?);
        Ok(Opened {
            storage: Self { path, encoding, saved, stamp, is_lost: false },
            warnings: Vec::new(),
        })
    }

    /// The file, if the chart has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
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
        // The stamp can miss a quick change, so here the contents are compared.
        if self.path() == Some(path)
            && let Some(DiskChange::Written(theirs)) = self.read_again()
            && theirs != text
        {
            return Err(SaveError::Changed(theirs));
        }
        fsm_record::replace_file(path, &self.encoding.encode(text))
            .map_err(|cause| SaveError::Failed { path: path.to_owned(), cause })?;
        (self.path, self.saved) = (Some(path.to_owned()), text.to_owned());
        (self.stamp, self.is_lost) = (Self::stamp_of(path), false);
        Ok(())
    }

    /// What has happened to the file since it was last looked at. Each change is told once.
    pub fn poll(&mut self) -> Option<DiskChange> {
        if Self::stamp_of(self.path()?) == self.stamp { None } else { self.read_again() }
    }

    /// The time and size of the file at `path`, if there is one.
    pub fn stamp_of(path: &Path) -> Option<Stamp> {
        path.metadata().ok().map(|it| (it.modified().ok(), it.len()))
    }

    fn read_again(&mut self) -> Option<DiskChange> {
        let path = self.path.as_deref()?;
        self.stamp = Self::stamp_of(path);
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

#[derive(Clone, Copy, Debug, Default)]
struct Encoding {
    units: Units,
    /// Lines end in a carriage return alone, which reading turns into a line feed.
    has_bare_returns: bool,
}

#[derive(Clone, Copy, Debug, Default)]
enum Units {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// The text, and the encoding that gives these very bytes back.
    fn decode(bytes: &[u8]) -> io::Result<(String, Self)> {
        let text = fsm_chart::decode(bytes.to_vec())?;
        let all = [Units::Utf8, Units::Utf16Little, Units::Utf16Big].into_iter();
        let mut all =
            all.flat_map(|units| [false, true].map(|it| Self { units, has_bare_returns: it }));
        let encoding = all.find(|encoding| encoding.encode(&text) == bytes);
        Ok((text, encoding.unwrap_or_default()))
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let text = text.replace('\n', if self.has_bare_returns { "\r" } else { "\n" });
        match self.units {
            Units::Utf8 => text.into(),
            Units::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
