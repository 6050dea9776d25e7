//! Opening and saving. A file is opened by its index, or failing that by the heads of its frames.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::Recording;
use super::store::Store;
use crate::Replacement;
use crate::format::frame::{self, HEADER, Header, MARK, kind};
use crate::format::index::{BlockHead, Head, Index};
use crate::format::limits::MAX_PIPED_BYTES;
use crate::format::output::Output;
use crate::format::{PREAMBLE, SIGNATURE, VERSION};

/// Why a recording could not be opened. Damage is no reason: it shows as [`Gap`](crate::Gap)s.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a recording; `fsm demo` and `fsm run --record` make one")]
    NotARecording,
    /// It ends within the bytes that say what it is.
    #[error("it is a recording that is cut short, before anything was recorded")]
    CutShort,
    /// It starts as a recording, but with a version that no release writes.
    #[error("it is damaged: no release writes format version 0")]
    NoVersion,
    /// A later release wrote it.
    #[error(
        "it has format version {0}, and this release reads up to {VERSION}; use a newer release"
    )]
    Version(u16),
}

impl Recording {
    /// Opens the file at `path`, which may be cut short, damaged, or still being written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_after(&[], File::open(path)?)
    }

    /// Opens `file`, from which `start` has been read.
    pub(crate) fn open_after(start: &[u8], file: File) -> Result<Self, FileError> {
        match file.metadata()?.is_file() {
            true => Self::read(file),
            false => Self::read_whole(start.chain(file), MAX_PIPED_BYTES),
        }
    }

    /// A pipe cannot be read lazily.
    pub(crate) fn read_whole(mut pipe: impl Read, limit: u64) -> Result<Self, FileError> {
        let mut bytes = preamble(&mut pipe)?;
        pipe.take(limit).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            let cause = "it is over the limit of 1 GB through a pipe; save it as a file";
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause).into());
        }
        Self::read(Cursor::new(bytes))
    }

    /// As [`open`](Self::open), from anything that holds the bytes of a file.
    pub fn read(mut file: impl Read + Seek + Send + 'static) -> Result<Self, FileError> {
        file.rewind()?;
        preamble(&mut file)?;
        let mut recording =
            Self { store: Store::of(Arc::new(Mutex::new(file)))?, ..Self::default() };
        match recording.stored_index() {
            Some(mut index) => {
                let definitions = std::mem::take(&mut index.definitions);
                recording.index = index;
                recording.define(&definitions);
            }
            None => recording.scan(),
        }
        Ok(recording)
    }

    /// Writes it to `path`. If that fails, any file that was there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.save_with_progress(path, &mut |_| ControlFlow::Continue(()))
    }

    /// As [`save`](Self::save). `progress` is told the share that is done, from 0 to 1, and makes
    /// it fail with `Break`.
    pub fn save_with_progress(
        &self,
        path: impl AsRef<Path>,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let replacement = Replacement::begin(path.as_ref())?;
        self.write_with_progress(replacement.file(), progress)?;
        replacement.finish()
    }

    /// Writes the bytes of its file.
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        self.write_with_progress(out, &mut |_| ControlFlow::Continue(()))
    }

    /// As [`write`](Self::write), with `progress` as in [`save_with_progress`](Self::save_with_progress).
    pub fn write_with_progress(
        &self,
        out: impl io::Write,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut output = Output::new(out);
        output.define(&self.index.definitions)?;
        for (done, listed) in self.index.blocks.iter().enumerate() {
            if progress(done as f32 / self.index.blocks.len() as f32).is_break() {
                return Err(io::Error::other("it was cancelled"));
            }
            let Some(block) = self.block(listed) else { continue };
            if let Some(frame) = self.store.read(listed.offset, 0, block.header.frame_length()) {
                output.block(&block.head, &frame)?;
            }
        }
        output.finish()
    }

    fn stored_index(&self) -> Option<Index> {
        let place = self.store.read(self.store.length.checked_sub(8)?, 0, 8)?;
        let offset = u64::from_le_bytes(place.try_into().ok()?);
        let header = self.store.header(offset)?;
        (header.kind == kind::INDEX && offset + header.frame_length() == self.store.length)
            .then(|| frame::unpack_head(&self.store.head(offset, header)?))?
            .map(Head::into_inner)
            .filter(Index::is_sound)
    }

    fn scan(&mut self) {
        let mut offset = PREAMBLE as u64;
        self.is_cut_short = true;
        while let Some((found, header)) = self.next_frame(offset) {
            let head = self.store.head(found, header).unwrap_or_default();
            match header.kind {
                kind::DEFINITIONS => {
                    self.define(&Head::into_inner(frame::unpack_head(&head).unwrap_or_default()));
                }
                kind::BLOCK => {
                    let head = frame::unpack_head::<BlockHead>(&head);
                    if let Some(head) = head.filter(|head| head.is_sound(header.body)) {
                        self.add_block(found, &head);
                    }
                }
                kind::INDEX => self.is_cut_short = false,
                _ => {}
            }
            offset = found + header.frame_length();
        }
    }

    /// The first whole frame at or after `offset`.
    fn next_frame(&self, mut offset: u64) -> Option<(u64, Header)> {
        // Nearly always it is right there.
        let mut window = HEADER as u64;
        loop {
            let left = self.store.length.checked_sub(offset).filter(|&it| it >= HEADER as u64)?;
            window = window.min(left);
            let bytes = self.store.read(offset, 0, window).unwrap_or_default();
            let marked = (offset..).zip(bytes.windows(HEADER)).filter(|it| it.1.starts_with(&MARK));
            let mut headers = marked.filter_map(|(at, bytes)| Some((at, Header::read(bytes)?)));
            if let Some(found) = headers.find(|it| it.0 + it.1.frame_length() <= self.store.length)
            {
                return Some(found);
            }
            offset += window - HEADER as u64 + 1;
            window = 64 << 10;
        }
    }
}

pub fn preamble(file: &mut impl Read) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    file.take(PREAMBLE as u64).read_to_end(&mut bytes)?;
    let Some(&[low, high]) = bytes.strip_prefix(SIGNATURE) else {
        let is_cut = !bytes.is_empty() && bytes.iter().zip(SIGNATURE).all(|(a, b)| a == b);
        return Err(if is_cut { FileError::CutShort } else { FileError::NotARecording });
    };
    match u16::from_le_bytes([low, high]) {
        1..=VERSION => Ok(bytes),
        0 => Err(FileError::NoVersion),
        other => Err(FileError::Version(other)),
    }
}
