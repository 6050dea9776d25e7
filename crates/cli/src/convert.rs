//! `fsm fmt` and `fsm import`: both end in a chart's canonical text.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::input::{Input, Source};
use crate::{Reported, WrongUsage};

/// Print a chart in the canonical form, comments kept
#[derive(clap::Args)]
pub struct FmtArgs {
    /// A .fsm or SCXML file
    file: PathBuf,
    /// Print nothing, and fail if the file is not in the canonical form
    #[arg(long)]
    check: bool,
    /// Rewrite the file in place
    #[arg(long, short, conflicts_with = "check")]
    write: bool,
}

impl FmtArgs {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let input = Input::read(&self.file)?;
        if (self.check || self.write) && matches!(input, Input::Imported { .. }) {
            bail!("{} is not a .fsm file; `fsm import` makes one of it", self.file.display());
        }
        let source = input.into_chart()?;
        let tidy = canonical(&source)?;
        match (self.check, self.write) {
            (false, false) => Ok(out.write_all(tidy.as_bytes())?),
            _ if tidy == source.text => Ok(()),
            (_, true) => write(&self.file, &tidy),
            (true, _) => {
                let same = tidy
                    .split('\n')
                    .zip(source.text.split('\n'))
                    .take_while(|(a, b)| a == b)
                    .count();
                bail!(
                    "{}:{}: not in the canonical form; `fsm fmt --write` mends that",
                    source.name,
                    same + 1
                )
            }
        }
    }
}

/// Turn an SCXML file into a chart
#[derive(clap::Args)]
pub struct ImportArgs {
    /// An SCXML file
    file: PathBuf,
    /// Where to write the chart, in place of standard output
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl ImportArgs {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let chart = canonical(&Input::read(&self.file)?.into_chart()?)?;
        match &self.output {
            Some(output) => {
                require_different(&self.file, output)?;
                write(output, &chart)
            }
            None => Ok(out.write_all(chart.as_bytes())?),
        }
    }
}

fn canonical(source: &Source) -> Result<String> {
    fsm_chart::format(&source.text).map_err(|errors| {
        source.report(errors.list());
        Reported.into()
    })
}

fn write(path: &Path, text: &str) -> Result<()> {
    fsm_record::replace_file(path, text.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn require_different(input: &Path, output: &Path) -> Result<()> {
    if output
        .canonicalize()
        .is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output))
    {
        bail!(WrongUsage(format!(
            "{} is the input; name another file for the output",
            output.display()
        )));
    }
    Ok(())
}
