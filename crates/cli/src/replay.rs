//! `fsm replay`: whether an edited chart would have acted as a recorded one did.

use std::io::Write;

use std::path::PathBuf;

use anyhow::{Context, Result};
use fsm_explain::replay::{Verdict, replay};
use fsm_record::Recording;

use crate::input::Input;
use crate::open::progress_bar;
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
        let name = self.recording.display();
        let recording =
            Recording::open(&self.recording).with_context(|| format!("cannot open {name}"))?;
        let source = Input::read(&self.with)?.into_chart()?;
        let chart = fsm_core::interpreter::load(&source.text).map_err(|problems| {
            source.report(problems.list());
            Reported
        })?;
        let replayed = replay(&recording, &chart, None, &mut progress_bar("replaying")?);
        let replayed = replayed.with_context(|| format!("cannot replay {name}"))?;
        replayed.caveats().for_each(|caveat| tell(&format!("warning: {caveat}")));
        if recording.is_cut_short() {
            let last = recording.last_tick();
            tell(&format!(
                "warning: {name} is cut short or still being written; it ends at tick {last}"
            ));
        }
        // A reader that has gone must not turn a difference into success.
        let written = write!(out, "{replayed}").and_then(|()| out.flush());
        if replayed.verdict == Verdict::Same { Ok(written?) } else { Err(Reported.into()) }
    }
}
