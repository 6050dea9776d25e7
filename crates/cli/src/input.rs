//! Reads a chart in any format that can be imported, and prints what is wrong with it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fsm_chart::{Diagnostic, Renderer};
use fsm_formats::{ImportError, Imported};

use crate::{Reported, tell};

/// A text, under the name by which messages call it.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = Renderer::new(&self.name, &self.text).coloured(coloured);
        diagnostics.iter().for_each(|diagnostic| tell(&(renderer.render(diagnostic) + "\n")));
    }
}

pub enum Input {
    Chart(Source),
    Imported {
        original: Source,
        /// They point into the original.
        problems: Vec<Diagnostic>,
        /// `None` if one of the problems is an error.
        chart: Option<Source>,
    },
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let cannot_read = || format!("cannot read {name}");
        let bytes = fsm_chart::read_bytes(path).with_context(cannot_read)?;
        if bytes.starts_with(b"FSMREC") {
            bail!("{name} is a recording, not a chart; `fsm trace` and `fsm-inspector` read it");
        }
        let (text, problems, chart) = match fsm_formats::import(&bytes, &name) {
            Ok(None) => {
                let text = fsm_chart::decode(bytes).with_context(cannot_read)?;
                return Ok(Self::Chart(Source { name, text }));
            }
            Ok(Some(Imported { chart, original, warnings, .. })) => (
                original,
                warnings,
                Some(Source { name: format!("{name} (as imported)"), text: chart }),
            ),
            Err(ImportError::Refused { problems, .. }) => {
                (problems.text().to_owned(), problems.list().to_vec(), None)
            }
            Err(ImportError::NotText { cause, .. }) => return Err(cause).with_context(cannot_read),
            Err(error) => return Err(error.into()),
        };
        Ok(Self::Imported { original: Source { name, text }, problems, chart })
    }

    /// The text in the chart language, after printing what an import could not carry over.
    pub fn into_chart(self) -> Result<Source> {
        match self {
            Self::Chart(chart) => Ok(chart),
            Self::Imported { original, problems, chart } => {
                original.report(&problems);
                chart.ok_or_else(|| Reported.into())
            }
        }
    }
}
