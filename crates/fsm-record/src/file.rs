//! The `.fsmrec` file: a signature, a version, and one zstd frame with a checksum.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::stored::StoredRecording;
use crate::{Recording, replace_file};

const SIGNATURE: &[u8; 6] = b"FSMREC";
const VERSION: u16 = 1;

/// The most bytes that a recording may unpack to.
const LARGEST: usize = 256 << 20;

/// Why a recording could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a recording; `fsm demo` and `fsm run --record` make one")]
    NotARecording,
    /// A later release wrote it.
    #[error(
        "it has format version {0}, and this release reads version {VERSION}; use a newer release"
    )]
    Version(u16),
    /// It has been cut short or changed.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// It is past the limit on size.
    #[error("it is over the limit of 256 MB, unpacked")]
    TooLarge,
}

impl Recording {
    /// Writes it to `path`. If that fails, any file that was there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        Ok(replace_file(path.as_ref(), &self.to_bytes()?)?)
    }

    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::read(File::open(path)?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let plain = postcard::to_stdvec(&StoredRecording::of(self)).map_err(io::Error::other)?;
        if plain.len() > LARGEST {
            return Err(FileError::TooLarge);
        }
        let mut encoder = zstd::Encoder::new([&SIGNATURE[..], &VERSION.to_le_bytes()].concat(), 0)?;
        encoder.include_checksum(true)?;
        encoder.write_all(&plain)?;
        Ok(encoder.finish()?)
    }

    /// Reads the bytes of a file.
    pub fn read(mut reader: impl Read) -> Result<Self, FileError> {
        let mut header = Vec::new();
        reader.by_ref().take(SIGNATURE.len() as u64 + 2).read_to_end(&mut header)?;
        let Some(&[low, high]) = header.strip_prefix(SIGNATURE) else {
            return Err(FileError::NotARecording);
        };
        match u16::from_le_bytes([low, high]) {
            VERSION => {}
            other => return Err(FileError::Version(other)),
        }
        let mut plain = Vec::new();
        let unpacked = zstd::Decoder::new(reader)?.take(LARGEST as u64 + 1).read_to_end(&mut plain);
        if unpacked.map_err(|_| FileError::Damaged("it is cut short, or fails its checksum"))?
            > LARGEST
        {
            return Err(FileError::TooLarge);
        }
        let stored: StoredRecording = postcard::from_bytes(&plain)
            .map_err(|_| FileError::Damaged("its contents are incomplete"))?;
        stored.restore()
    }
}
