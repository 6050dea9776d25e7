//! Reads a chart in any format that can be imported, and prints what is wrong with it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fsm_chart::{Diagnostic, Renderer};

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
        if !is_xml(&bytes) {
            return Ok(Self::Chart(Source {
                text: fsm_chart::decode(bytes).with_context(cannot_read)?,
                name,
            }));
        }
        let text = fsm_formats::scxml::decode(bytes).with_context(cannot_read)?;
        let (problems, chart) = match fsm_formats::scxml::import(
            &text,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        ) {
            Ok(imported) => (
                imported.warnings,
                Some(Source { name: format!("{name} (as imported)"), text: imported.chart }),
            ),
            Err(errors) => (errors.list().to_vec(), None),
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

/// Goes by the first character, whatever the encoding, since a file's extension can be anything.
fn is_xml(bytes: &[u8]) -> bool {
    let is_padding = |byte: &&u8| {
        byte.is_ascii_whitespace() || matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff)
    };
    bytes.iter().find(|byte| !is_padding(byte)) == Some(&b'<')
}
