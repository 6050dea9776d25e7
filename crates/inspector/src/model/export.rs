//! Parts of a recording as CSV.

use std::io::{self, Write};

use fsm_explain::Progress;
use fsm_explain::stays::UsualStays;
use fsm_record::{AgentId, Recording, Sample, TraceOptions, write_csv_row};

use super::{Line, Query, Session};

/// What is to be written.
#[derive(Clone, Debug)]
pub enum Export {
    /// The agent table, as it was when this was asked for.
    Rows(Vec<u8>),
    Ticks(TraceOptions),
}

impl Export {
    pub fn rows(
        session: &Session,
        query: &Query,
        lines: &[Line],
        usual: &UsualStays,
    ) -> io::Result<Self> {
        let mut csv = Vec::new();
        let headings = ["agent", "kind", "state", "tick", "ticks in state", "times usual"];
        let headings =
            Vec::from_iter(headings.into_iter().chain(query.columns.iter().map(String::as_str)));
        write_csv_row(&mut csv, &headings, &[], session.chart())?;
        for &Line { agent, stay } in lines {
            let moment =
                session.recording().agent(agent).and_then(|it| it.at(session.playback().cursor()));
            let Some((stay, moment)) = stay.zip(moment) else { continue };
            let ratio = usual.ratio(stay).map(fsm_chart::model::rounded);
            let numbers = [Some(moment.tick() as f64), Some(stay.length() as f64), ratio]
                .map(|it| it.map(Sample::Number));
            let values = Vec::from_iter(
                numbers.into_iter().chain(query.columns.iter().map(|name| moment.value(name))),
            );
            let names =
                [session.agent_list().label(agent), moment.chart().name(), &moment.state_path()];
            write_csv_row(&mut csv, &names, &values, moment.chart())?;
        }
        Ok(Self::Rows(csv))
    }

    /// The ticks that the timeline shows. With no `columns`, it has them all.
    pub fn ticks(
        session: &Session,
        agents: impl Iterator<Item = AgentId>,
        columns: Vec<String>,
    ) -> Self {
        Self::Ticks(TraceOptions {
            agents: Some(agents.collect()),
            ticks: Some(session.playback().window().ticks(session.playback().now())),
            columns: Some(columns).filter(|columns| !columns.is_empty()),
            changes_only: false,
        })
    }

    /// It fails if `progress` breaks.
    pub fn write(
        &self,
        recording: &Recording,
        mut out: impl Write,
        progress: Progress,
    ) -> io::Result<()> {
        match self {
            Self::Rows(csv) => out.write_all(csv),
            Self::Ticks(options) => {
                let ticks = options.ticks.clone().unwrap_or(recording.ticks());
                let agents =
                    options.agents.as_ref().map_or(recording.agents().len(), |it| it.len());
                let expected =
                    (ticks.end() + 1).saturating_sub(*ticks.start()) as f32 * agents as f32;
                recording.write_trace(options, LineCounter { out, progress, lines: 0, expected })
            }
        }
    }
}

struct LineCounter<'a, W> {
    out: W,
    progress: Progress<'a>,
    lines: usize,
    expected: f32,
}

impl<W: Write> Write for LineCounter<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        if (self.progress)((self.lines as f32 / self.expected).min(1.0)).is_break() {
            return Err(io::Error::other("it was cancelled"));
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
