//! Finding and starting `fsm-editor`, which is a program of its own.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};

use fsm_ide::programs;

const NOT_INSTALLED: &str = "fsm-editor is neither beside this program nor on the PATH. \
    In a checkout, `cargo install --path crates/editor` installs it.";

/// Where the editor is looked for, and the editors that have been started.
pub struct Editors {
    folders: Vec<PathBuf>,
    /// By its chart. A line brings it forward, and cannot be written once it has ended.
    inputs: HashMap<PathBuf, ChildStdin>,
}

impl Default for Editors {
    fn default() -> Self {
        Self::in_folders(programs::folders())
    }
}

impl Editors {
    pub fn in_folders(folders: Vec<PathBuf>) -> Self {
        Self { folders, inputs: HashMap::new() }
    }

    /// The editor's program, or else how to get it.
    pub fn find(&self) -> Result<PathBuf, String> {
        programs::find("fsm-editor", &self.folders).ok_or_else(|| NOT_INSTALLED.to_owned())
    }

    /// Opens `chart` in a window that outlives the inspector, or brings forward the one that it opened before.
    pub fn open(&mut self, chart: &Path) -> Result<(), String> {
        if let Some(page) = fsm_platform::page() {
            page.open_editor(chart);
            return Ok(());
        }
        if self.inputs.get_mut(chart).is_some_and(|input| input.write_all(b"\n").is_ok()) {
            return Ok(());
        }
        let program = self.find()?;
        let mut command = Command::new(&program);
        command
            .args(["--focus-on-input", "--"])
            .arg(chart)
            .stdin(Stdio::piped())
            .stdout(Stdio::null());
        let mut editor = command
            .spawn()
            .map_err(|cause| format!("cannot run {}: {cause}", program.display()))?;
        self.inputs.extend(editor.stdin.take().map(|input| (chart.to_owned(), input)));
        // A child that nobody waits for stays in the system's table.
        std::thread::spawn(move || editor.wait());
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_second_request_goes_to_the_first_editor() {
        let folder = tempfile::tempdir().unwrap();
        let script = r#"printf '#!/bin/sh\necho started >>"$3"; while read -r _; do echo asked >>"$3"; done' >fsm-editor; chmod +x fsm-editor"#;
        assert!(
            Command::new("sh")
                .args(["-c", script])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
        let log = folder.path().join("chart.fsm");
        let mut editors = Editors::in_folders(vec![folder.path().to_owned()]);
        editors.open(&log).unwrap();
        editors.open(&log).unwrap();
        let lines = (0..6000).find_map(|_| {
            std::thread::sleep(Duration::from_millis(10));
            std::fs::read_to_string(&log).ok().filter(|text| text.lines().count() == 2)
        });
        assert_eq!(lines.as_deref(), Some("started\nasked\n"));
    }
}
