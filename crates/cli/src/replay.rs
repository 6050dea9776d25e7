//! `fsm replay`: whether an edited chart would have acted as a recorded one did.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fsm_explain::replay::{Verdict, replay};

use crate::input::read_chart;
use crate::open::{Source, progress_bar};
use crate::{Reported, tell};

/// Find the first tick of a recording on which an edited chart acts otherwise
#[derive(clap::Args)]
pub struct Args {
    /// A .fsmrec file
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// The edited chart, in any format that can be imported
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let file = Source::new(self.recording);
        let name = file.name();
        let recording = file.open()?;
        if recording.agents().len() > 0 && recording.is_log() {
            bail!(
                "cannot replay {name}: it is a log, which has states but not the inputs that led \
                 to them; `fsm trace` and `fsm doctor` read it"
            );
        }
        let source = read_chart(&self.with)?;
        let chart = fsm_core::interpreter::load(&source.text).map_err(|problems| {
            source.report(problems.list());
            Reported
        })?;
        let replayed = replay(&recording, &chart, None, &mut progress_bar("replaying")?);
        let replayed = replayed.with_context(|| format!("cannot replay {name}"))?;
        replayed.caveats().for_each(|caveat| tell(&format!("warning: {caveat}")));
        file.warn_of_losses(&recording, &[]);
        // A reader that has gone must not turn a difference into success.
        let written = write!(out, "{replayed}").and_then(|()| out.flush());
        if replayed.verdict == Verdict::Same { Ok(written?) } else { Err(Reported.into()) }
    }
}
