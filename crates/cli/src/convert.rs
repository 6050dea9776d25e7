//! `fsm fmt`, `fsm export` and `fsm import`: the same chart in another form.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fsm_formats::{Encoding, ExportError, Format};

use crate::input::{Input, Source, read_chart};
use crate::output::{require_different, write};
use crate::{Reported, WrongUsage};

/// Print a chart in the canonical form, comments kept
#[derive(clap::Args)]
pub struct FmtArgs {
    /// A .fsm file, or one that `fsm import` reads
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
        let encoding = match input {
            Input::Chart(_, encoding) => encoding,
            _ if self.check || self.write => {
                bail!("{} is not a .fsm file; `fsm import` makes one of it", self.file.display());
            }
            _ => Encoding::default(),
        };
        let source = input.into_chart()?;
        let tidy = canonical(&source)?;
        match (self.check, self.write) {
            (false, false) => Ok(out.write_all(tidy.as_bytes())?),
            _ if tidy == source.text => Ok(()),
            (_, true) => write(&self.file, encoding.encode(&tidy)),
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

/// Write a chart in another format
#[derive(clap::Args)]
pub struct ExportArgs {
    /// A .fsm file, or one that `fsm import` reads
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: Format,
    /// Where to write it, in place of standard output
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| Format::from_name(&name.to_lowercase()).ok_or("there is no such format"))
}

impl ExportArgs {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        match &self.output {
            Some(output) => require_different(&self.file, output)?,
            None if !self.to.is_text() && io::stdout().is_terminal() => {
                let title = self.to.title();
                let extension = self.to.extension();
                bail!(WrongUsage(format!("{title} is not text; add `-o chart.{extension}`")));
            }
            None => {}
        }
        let source = read_chart(&self.file)?;
        let exported = match fsm_formats::export(&fsm_chart::analyze(&source.text).chart, self.to) {
            Err(ExportError::Invalid(problems)) => {
                source.report(problems.list());
                bail!(Reported);
            }
            result => result.with_context(|| format!("cannot export {}", source.name))?,
        };
        source.report(&exported.warnings);
        match &self.output {
            Some(output) => write(output, &exported.bytes),
            None => Ok(out.write_all(&exported.bytes)?),
        }
    }
}

/// Turn an SCXML, Mermaid, PlantUML or XState file into a chart
#[derive(clap::Args)]
pub struct ImportArgs {
    /// SCXML, a Mermaid or PlantUML state diagram (alone or in Markdown), XState source or JSON, or exported JSON
    file: PathBuf,
    /// Where to write the chart, in place of standard output
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl ImportArgs {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let chart = canonical(&Input::read(&self.file)?.into_chart()?)?;
        let chart = fsm_formats::without_libraries_at_hand(
            &chart,
            self.output.as_ref().unwrap_or(&self.file),
        );
        if let [_, copies @ ..] = &fsm_chart::files(chart)[..]
            && !copies.is_empty()
        {
            let names = Vec::from_iter(copies.iter().map(fsm_chart::SourceFile::path)).join(", ");
            crate::tell(&format!(
                "warning: the libraries beside it are missing or differ, so the chart ends with its own copies of {names}; delete those to use the files"
            ));
        }
        let chart = &format!("{}\n", chart.trim_end_matches('\n'));
        match &self.output {
            Some(output) => {
                require_different(&self.file, output)?;
                write(output, chart)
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
