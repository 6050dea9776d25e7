//! The one way that the tools write a file: whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::exclusive::{ExclusiveFile, check_writable};

/// Writes `bytes` to `path` whole or not at all. A file that is there keeps its permissions, and a
/// link keeps pointing at it. In a web page, it is downloaded.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, |out| out.write_all(bytes), |_, _, cause| cause)
}

/// As [`replace_file`], for contents that take long to make. If what is there cannot be replaced, they are kept beside it,
/// and the error says where.
pub fn replace_file_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    replace(path, write, keep_beside)
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    otherwise: fn(TempPath, &Path, io::Error) -> io::Error,
) -> io::Result<()> {
    if let Some(page) = fsm_platform::page() {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        page.download(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes);
        fsm_platform::fs::hold(path, bytes);
        return Ok(());
    }
    let replacement = Replacement::begin(path)?;
    write(&mut replacement.file())?;
    replacement.put_in_place(otherwise)
}

/// Whether writing to `output` would replace the file `input`, however either is spelled or linked to.
pub fn would_replace(output: &Path, input: &Path) -> bool {
    use fsm_platform::fs::{canonicalize, is_file};
    let real = |path| canonicalize(path).ok().filter(|it| is_file(it));
    real(output).is_some_and(|output| Some(output) == real(input))
}

/// As [`replace_file`], for contents that are made bit by bit. Dropping it leaves all as it was.
///
/// It fails rather than replace a file that a recorder is writing.
#[derive(Debug)]
pub struct Replacement {
    file: File,
    place: Place,
}

/// Where a [`Replacement`] is being written.
#[derive(Debug)]
enum Place {
    /// Directly to a device or a pipe.
    Special,
    Beside {
        draft: TempPath,
        goal: PathBuf,
    },
    AtGoal {
        goal: TempPath,
        _writer: ExclusiveFile,
    },
    /// In a file with no name, which the system removes however the process ends.
    Unnamed {
        goal: PathBuf,
        _old: ExclusiveFile,
    },
}

impl Replacement {
    /// Begins a file beside `path`.
    pub fn begin(path: &Path) -> io::Result<Self> {
        if is_special(path) {
            return Ok(Self { file: File::create(path)?, place: Place::Special });
        }
        let goal = replaceable(path)?;
        let (file, draft) = draft_beside(&goal)?;
        Ok(Self { file, place: Place::Beside { draft, goal } })
    }

    /// As [`begin`](Self::begin), for a recording, which takes long to write. No other writer can have
    /// `path` meanwhile, and if the process is killed, no temporary file is left.
    ///
    /// With nothing at `path` to keep, the file grows right there. So it can be opened while it is
    /// made, and after its writer is killed.
    pub fn begin_in_view(path: &Path) -> io::Result<Self> {
        if is_special(path) {
            return Self::begin(path);
        }
        let goal = replaceable(path)?;
        let is_new = !goal.exists();
        let held = ExclusiveFile::open(&goal)?;
        if is_new && held.metadata()?.len() == 0 {
            let file = held.try_clone()?;
            let place = Place::AtGoal { goal: TempPath::try_from_path(goal)?, _writer: held };
            return Ok(Self { file, place });
        }
        let file = tempfile::tempfile_in(folder_of(&goal))?;
        Ok(Self { file, place: Place::Unnamed { goal, _old: held } })
    }

    /// What to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file in its place. If what is there cannot be replaced, the file is kept beside that, and the error says where.
    pub fn finish(self) -> io::Result<()> {
        self.put_in_place(keep_beside)
    }

    fn put_in_place(
        mut self,
        otherwise: fn(TempPath, &Path, io::Error) -> io::Error,
    ) -> io::Result<()> {
        match self.place {
            Place::Special => Ok(()),
            Place::Beside { mut draft, goal } => {
                self.file.sync_all()?;
                // A recorder may have started meanwhile.
                replaceable(&goal)
                    .and_then(|_| rename(&mut draft, &goal))
                    .map_err(|cause| otherwise(draft, &goal, cause))
            }
            Place::AtGoal { goal, _writer } => {
                self.file.sync_all()?;
                Ok(goal.keep().map(drop)?)
            }
            Place::Unnamed { goal, _old } => {
                let (mut copy, mut draft) = draft_beside(&goal)?;
                self.file.rewind()?;
                io::copy(&mut self.file, &mut copy)?;
                copy.sync_all()?;
                rename(&mut draft, &goal).map_err(|cause| otherwise(draft, &goal, cause))
            }
        }
    }
}

/// An empty file at `path`. One that has contents is replaced, not emptied, so its readers keep them.
pub(crate) fn create_exclusive(path: &Path) -> io::Result<ExclusiveFile> {
    let goal = replaceable(path)?;
    let old = ExclusiveFile::open(&goal)?;
    if old.metadata()?.len() == 0 {
        return Ok(old);
    }
    let (_, mut draft) = draft_beside(&goal)?;
    let new = ExclusiveFile::open(&draft)?;
    rename(&mut draft, &goal).map(|()| new)
}

/// Whether it is a device or a pipe, which is written to directly, or a folder, which fails then.
pub(crate) fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Where `path` leads, if any file that is there may be replaced.
fn replaceable(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Renaming asks only the folder, so it could replace a file that is someone else's.
        Ok(_) => patiently(|| check_writable(path))?,
        Err(_) => {}
    }
    behind_links(path)
}

fn folder_of(goal: &Path) -> &Path {
    goal.parent().unwrap_or(goal)
}

/// An empty file with the permissions of any that is at `goal`.
fn draft_beside(goal: &Path) -> io::Result<(File, TempPath)> {
    // Unlike tempfile's own, this gives the permissions that any new file gets, and a plain error.
    let draft = tempfile::Builder::new().make_in(folder_of(goal), |it| File::create_new(it))?;
    if let Ok(existing) = fs::metadata(goal) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft.into_parts())
}

/// Unlike tempfile's `persist`, this replaces a file that one of our readers has open on Windows too.
fn rename(draft: &mut TempPath, goal: &Path) -> io::Result<()> {
    patiently(|| fs::rename(&*draft, goal))?;
    draft.disable_cleanup(true);
    Ok(())
}

/// On Windows another program's reader keeps a file from being replaced, and a virus scanner or an indexer is one for a moment.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for milliseconds in [10, 30, 100, 300, 1000].into_iter().filter(|_| cfg!(windows)) {
        match attempt() {
            Err(error) if is_held(&error) => {
                std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            }
            outcome => return outcome,
        }
    }
    attempt()
}

/// Gives a draft that could not replace `goal` a name like `run (1).fsmrec`, and adds that to `cause`.
fn keep_beside(mut draft: TempPath, goal: &Path, cause: io::Error) -> io::Error {
    let stem = goal.file_stem().unwrap_or_default().display();
    let extension = goal.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    for number in 1..1000 {
        let path = goal.with_file_name(format!("{stem} ({number}){extension}"));
        match draft.persist_noclobber(&path) {
            Ok(()) => {
                return io::Error::new(
                    cause.kind(),
                    format!("{cause}; it is kept as {}", path.display()),
                );
            }
            Err(refusal) => draft = refusal.path,
        }
    }
    cause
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
