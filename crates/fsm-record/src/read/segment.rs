//! A whole recording in the order of its file, for what must read all of it once.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fsm_chart::Chart;

use super::answers::Answer;
use super::chunk::Chunk;
use super::{Recording, Stay};
use crate::format::chunk::Key;
use crate::{AgentId, ChartId, Column, Entry, Tick};

/// One agent on one chart, over some ticks of one block.
#[derive(Clone)]
pub struct Segment<'a> {
    pub(super) recording: &'a Recording,
    pub(super) chunk: Arc<Chunk>,
}

impl Recording {
    /// Everything that is known, block by block and then agent by agent. So each agent's segments
    /// come in order, and little is in memory at once.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let groups = self.index.blocks.iter().flat_map(|listed| self.groups_once(listed));
        groups.flat_map(move |group| {
            (0..group.len()).map(move |at| Segment { recording: self, chunk: group[at].clone() })
        })
    }
}

impl Segment<'_> {
    /// Whose it is.
    pub fn agent(&self) -> AgentId {
        self.chunk.agent
    }

    /// The id of [`chart`](Self::chart).
    pub fn chart_id(&self) -> ChartId {
        self.chunk.chart.tree.id
    }

    /// The chart that all ids here are of.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chunk.chart.chart
    }

    /// The ticks at whose end it tells the agent's states and values. There may be none.
    pub fn ticks(&self) -> Range<Tick> {
        self.chunk.ticks.clone()
    }

    /// Whether its states were given outright, with no machine.
    pub fn is_log(&self) -> bool {
        self.chunk.is_log()
    }

    /// By region, then in order. The first may have begun earlier, and the last is cut off at the end.
    pub fn stays(&self) -> impl Iterator<Item = Stay> {
        self.chunk.stays()
    }

    /// Runs of ticks, each with the entries that every one of its ticks has.
    pub fn journal(&self) -> impl Iterator<Item = (Range<Tick>, impl Iterator<Item = Entry>)> {
        self.chunk.journal()
    }

    /// Each [column of answers](Recording::answer_columns) that was asked for here, with the answers in order.
    pub fn answers(&self) -> Vec<(Column<'_>, Vec<(Tick, f64)>)> {
        let answers = self.recording.answers_in(&self.chunk);
        let asked = self.chunk.chart.questions.iter().zip(&*answers).filter(|it| !it.1.is_empty());
        let points = |answers: &[Answer]| {
            answers.iter().map(|it| (it.ticks.start, it.value.to_f64())).collect()
        };
        asked.map(|(question, answers)| (question.column(), points(answers))).collect()
    }

    /// Each column, with its first value and each change, as on a plot's axis. A text is NaN.
    pub fn columns(&self) -> impl Iterator<Item = (Column<'_>, impl Iterator<Item = (Tick, f64)>)> {
        self.chunk.series().filter_map(|series| {
            let var = if let Key::Var(var) = series.key { Some(var) } else { None };
            let name = self.recording.column_name(&self.chunk.chart, series.key)?;
            let column = Column { name, kind: series.kind, var, function: None };
            let changes = series.changes.clone().take_while(|it| it.0 < self.chunk.ticks.end);
            Some((column, changes.map(move |(tick, it)| (tick, series.to_f64(it)))))
        })
    }
}

impl fmt::Debug for Segment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} on ticks {:?}", self.agent(), self.ticks())
    }
}
