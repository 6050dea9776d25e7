//! Where results go: files that are written whole, and standard output.

use std::io::{self, StdoutLock, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fsm_explain::counted;
use fsm_record::{Options, Problem, Recorder, Replacement, Tick};

use crate::{WrongUsage, tell};

/// Standard output, whose errors say that they are its own.
pub struct Stdout(pub StdoutLock<'static>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|cause| of_stdout(&cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(|cause| of_stdout(&cause))
    }
}

fn of_stdout(cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write standard output: {cause}"))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fsm_record::replace_file(path, contents.as_ref()).with_context(|| cannot_write(path))
}

pub fn require_different(input: &Path, output: &Path) -> Result<()> {
    if fsm_record::would_replace(output, input) {
        let output = output.display();
        bail!(WrongUsage(format!("{output} is the input; name another file for the output")));
    }
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A recording under way. It is kept only if it is finished.
pub struct RecordingFile<'a> {
    path: &'a Path,
    replacement: Replacement,
}

impl<'a> RecordingFile<'a> {
    pub fn begin(path: &'a Path, options: Options) -> Result<(Self, Recorder)> {
        let replacement = Replacement::begin_in_view(path).with_context(|| cannot_write(path))?;
        let file = replacement.file().try_clone().with_context(|| cannot_write(path))?;
        Ok((Self { path, replacement }, options.stream(file)))
    }

    /// Says how it has turned out.
    pub fn finish(self, outcome: Result<(), Problem>, ticks: Tick, agents: u32) -> Result<()> {
        let Self { path, replacement } = self;
        outcome.and_then(|()| Ok(replacement.finish()?)).with_context(|| cannot_write(path))?;
        let ticks = counted(ticks, "tick");
        let agents = counted(agents, "agent");
        let path = path.display().to_string();
        let quote = if path.contains(' ') { "\"" } else { "" };
        tell(&format!(
            "recorded {ticks} of {agents}; `fsm-inspector {quote}{path}{quote}` shows them"
        ));
        Ok(())
    }
}
