//! Between the client's URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// A text that is in no file, such as `untitled:1`, goes by its URI.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file://") else { return uri.as_str().into() };
    let path =
        percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    let path = match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.to_owned(),
        Some(_) => path.into_owned(),
        None => format!("//{path}"),
    };
    fsm_ide::canonical(Path::new(&path))
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let path = path.to_str()?;
    let path = match path.strip_prefix(r"\\?\").filter(|_| cfg!(windows)) {
        Some(long) => long
            .strip_prefix(r"UNC\")
            .map_or_else(|| format!("/{long}"), str::to_owned)
            .replace('\\', "/"),
        None => path.to_owned(),
    };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}
