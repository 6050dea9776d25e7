//! The one way that the tools write a file: whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes `bytes` to `path` whole or not at all. A file that is there keeps its permissions, and a
/// link keeps pointing at it.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let replacement = Replacement::begin(path)?;
    replacement.file().write_all(bytes)?;
    replacement.finish()
}

/// Whether writing to `output` would replace the file `input`, however either is spelled or linked to.
pub fn would_replace(output: &Path, input: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok().filter(|it| it.is_file());
    real(output).is_some_and(|output| Some(output) == real(input))
}

/// As [`replace_file`], for contents that are made bit by bit. Dropping it leaves all as it was.
#[derive(Debug)]
pub struct Replacement {
    file: File,
    /// Where it is being written, and where it belongs. A device or a pipe is written to directly.
    paths: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    /// Begins a file beside `path`.
    pub fn begin(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        match &existing {
            // A folder fails here, with its reason.
            Some(metadata) if !metadata.is_file() => {
                return Ok(Self { file: File::create(path)?, paths: None });
            }
            Some(metadata) if metadata.permissions().readonly() => {
                let cause = "the file is read-only";
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
            }
            // Renaming asks only the folder, so it could replace a file that is someone else's.
            Some(_) => _ = File::options().write(true).open(path)?,
            None => {}
        }
        let goal = behind_links(path)?;
        let folder = goal.parent().unwrap_or(&goal);
        // Unlike tempfile's own, this gives the permissions that any new file gets, and a plain error.
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        let (file, draft) = draft.into_parts();
        existing.into_iter().try_for_each(|it| file.set_permissions(it.permissions()))?;
        Ok(Self { file, paths: Some((draft, goal)) })
    }

    /// As [`begin`](Self::begin), but with nothing at `path` to keep, the file grows right there.
    /// So a recording can be opened while it is made, and after its writer is killed.
    pub fn begin_in_view(path: &Path) -> io::Result<Self> {
        let goal = std::path::absolute(path)?;
        let Ok(file) = File::create_new(&goal) else { return Self::begin(path) };
        Ok(Self { file, paths: Some((TempPath::try_from_path(&goal)?, goal)) })
    }

    /// What to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file in its place.
    pub fn finish(self) -> io::Result<()> {
        let Self { file, paths: Some((draft, goal)) } = self else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        match *draft == *goal {
            true => _ = draft.keep()?,
            false => draft.persist(goal)?,
        }
        Ok(())
    }
}

/// Where `path` leads, even if there is no file there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.read_link()) {
        (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            behind_links(&path.with_file_name(target))
        }
        (Err(error), Ok(_)) => Err(error),
        (real, _) => real.or_else(|_| std::path::absolute(path)),
    }
}

/// `cause`, for a game that may be writing more than one file.
pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}
