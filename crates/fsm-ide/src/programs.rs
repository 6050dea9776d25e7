//! Starts the editor or the inspector from another tool.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io, thread};

/// Where they are looked for: beside this program, and then on the `PATH`.
pub fn folders() -> Vec<PathBuf> {
    let beside = env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let path = env::var_os("PATH");
    // A relative entry would run a file that merely lies beside a chart or a recording.
    beside
        .into_iter()
        .chain(path.iter().flat_map(env::split_paths).filter(|it| it.is_absolute()))
        .collect()
}

pub fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    folders.iter().map(|folder| folder.join(&file)).find(|it| it.is_file())
}

pub fn open_editor(chart: &Path) -> io::Result<()> {
    open("fsm-editor", &[], chart)
}

/// Opens it on the explanation of `tick`.
pub fn open_inspector(recording: &Path, tick: u64) -> io::Result<()> {
    if let Some(page) = fsm_platform::page() {
        page.open_inspector(recording, tick);
        return Ok(());
    }
    open("fsm-inspector", &["--tab", "why", "--tick", &tick.to_string()], recording)
}

/// The window outlives this program.
fn open(name: &str, flags: &[&str], file: &Path) -> io::Result<()> {
    let program = find(name, &folders()).ok_or_else(|| {
        let folder = name.trim_start_matches("fsm-");
        io::Error::other(format!("{name} is not installed; in a checkout, `cargo install --path crates/{folder}` installs it"))
    })?;
    let mut child = Command::new(program)
        .args(flags)
        .arg("--")
        .arg(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // A child that nobody waits for stays in the system's table.
    thread::spawn(move || child.wait());
    Ok(())
}
