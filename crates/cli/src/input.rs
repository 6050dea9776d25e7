//! Reads a chart in any format that can be imported, and prints what is wrong with it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result};
use fsm_chart::{Diagnostic, Renderer};
use fsm_formats::{ChartFile, Encoding, ImportError, Imported};

use crate::{Reported, tell};

/// A text, under the name by which messages call it.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// With the libraries that it uses, as the chart at `path`.
    pub fn with_libraries(self, path: &Path) -> Self {
        Self { text: fsm_chart::with_libraries(&self.text, path), ..self }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = Renderer::new(&self.name, &self.text).coloured(coloured);
        diagnostics.iter().for_each(|diagnostic| tell(&(renderer.render(diagnostic) + "\n")));
    }
}

pub enum Input {
    Chart(Source, Encoding),
    Imported {
        original: Source,
        /// They point into the original.
        problems: Vec<Diagnostic>,
        /// `None` if one of the problems is an error.
        chart: Option<Source>,
    },
}

/// The chart at `path` in the chart language, with its libraries.
pub fn read_chart(path: &Path) -> Result<Source> {
    Ok(Input::read(path)?.into_chart()?.with_libraries(path))
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (text, problems, chart) = match ChartFile::read(path) {
            Ok(ChartFile::Own(text, encoding)) => {
                return Ok(Self::Chart(Source { name, text }, encoding));
            }
            Ok(ChartFile::Imported(Imported { chart, original, warnings, .. })) => (
                original,
                warnings,
                Some(Source { name: format!("{name} (as imported)"), text: chart }),
            ),
            Err(ImportError::Refused { problems, .. }) => {
                (problems.text().to_owned(), problems.list().to_vec(), None)
            }
            Err(ImportError::Unreadable { cause, .. }) => {
                return Err(cause).context(format!("cannot read {name}"));
            }
            Err(error) => return Err(error.into()),
        };
        Ok(Self::Imported { original: Source { name, text }, problems, chart })
    }

    /// The text in the chart language, after printing what an import could not carry over.
    pub fn into_chart(self) -> Result<Source> {
        match self {
            Self::Chart(chart, _) => Ok(chart),
            Self::Imported { original, problems, chart } => {
                original.report(&problems);
                chart.ok_or_else(|| Reported.into())
            }
        }
    }
}
