use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes `bytes` to `path` whole or not at all. A file that is there keeps its permissions, and a
/// link keeps pointing at it.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// As [`replace_file`], for contents that are made bit by bit.
pub(crate) fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // A device or a pipe cannot be swapped for another file, and a folder fails with its reason.
        Some(metadata) if !metadata.is_file() => return fill(&mut fs::File::create(path)?),
        Some(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        _ => {}
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Unlike tempfile's own, this gives the permissions that any new file gets, and a plain error.
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    fill(draft.as_file_mut())?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
