//! A recording as a table.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use crate::{Column, Recording};

impl Recording {
    /// Writes CSV for the tracks numbered `agents`: a header, then a line per tick and agent.
    ///
    /// The columns are `tick`, `agent`, `state`, and each variable and shown value. The leaves of
    /// a parallel state are joined by `+`.
    pub fn write_csv(&self, agents: Range<usize>, out: impl Write) -> io::Result<()> {
        let tracks: Vec<_> =
            self.tracks.iter().enumerate().filter(|(agent, _)| agents.contains(agent)).collect();
        let mut names: Vec<&str> = Vec::new();
        for column in tracks.iter().flat_map(|(_, track)| track.columns()) {
            if !names.contains(&column.name()) {
                names.push(column.name());
            }
        }
        let columns: Vec<Vec<Option<&Column>>> = tracks
            .iter()
            .map(|(_, track)| names.iter().map(|name| track.column(name)).collect())
            .collect();
        let paths: Vec<String> =
            self.chart.state_ids().map(|state| self.chart.path(state)).collect();

        let mut csv = csv::Writer::from_writer(out);
        let header =
            ["tick", "agent", "state"].iter().chain(&names).map(|name| as_text(name).into_owned());
        csv.write_record(header).map_err(io_error)?;
        for tick in 0..=self.last_tick() {
            for ((agent, track), columns) in
                tracks.iter().zip(&columns).filter(|((_, track), _)| tick <= track.last_tick())
            {
                let leaves: Vec<&str> =
                    track.leaves(tick).map(|leaf| paths[leaf.index()].as_str()).collect();
                let values = columns.iter().map(|column| {
                    column
                        .and_then(|column| track.value(column, tick))
                        .map(|value| self.chart.show(value))
                        .unwrap_or_default()
                });
                csv.write_record(
                    [tick.to_string(), agent.to_string(), leaves.join("+")]
                        .into_iter()
                        .chain(values),
                )
                .map_err(io_error)?;
            }
        }
        csv.flush()
    }
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// csv's own conversion hides the kind, and callers need to tell a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
