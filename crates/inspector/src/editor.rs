//! Finding and starting `fsm-editor`, which is a program of its own.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const NOT_INSTALLED: &str = "fsm-editor is neither beside this program nor on the PATH. \
    In a checkout, `cargo install --path crates/editor` installs it.";

/// The folders that the editor is looked for in, in order.
pub fn default_folders() -> Vec<PathBuf> {
    let beside = env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would run a file that merely lies beside a recording.
    beside.into_iter().chain(env::split_paths(&path).filter(|it| it.is_absolute())).collect()
}

/// The editor's program, or else how to get it.
pub fn find(folders: &[PathBuf]) -> Result<PathBuf, String> {
    let name = format!("fsm-editor{}", env::consts::EXE_SUFFIX);
    let found = folders.iter().map(|folder| folder.join(&name)).find(|it| it.is_file());
    found.ok_or_else(|| NOT_INSTALLED.to_owned())
}

/// Opens `chart` in a window that outlives the inspector.
pub fn open(folders: &[PathBuf], chart: &Path) -> Result<(), String> {
    let program = find(folders)?;
    let mut command = Command::new(&program);
    let started = command.arg("--").arg(chart).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
    let mut editor =
        started.map_err(|cause| format!("cannot run {}: {cause}", program.display()))?;
    // A child that nobody waits for stays in the system's table.
    std::thread::spawn(move || editor.wait());
    Ok(())
}
