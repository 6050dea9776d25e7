//! A whole recording in the order of its file, for what must read all of it once.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fsm_chart::Chart;

use super::stretch::Stretch;
use super::{Recording, Stay};
use crate::format::stretch::Key;
use crate::{AgentId, ChartId, Column, Entry, Tick};

/// One agent on one chart, over some ticks of one block.
#[derive(Clone)]
pub struct Passage<'a> {
    recording: &'a Recording,
    stretch: Arc<Stretch>,
}

impl Recording {
    /// Everything that is known, block by block and then agent by agent. So each agent's passages
    /// come in order, and little is in memory at once.
    pub fn passages(&self) -> impl Iterator<Item = Passage<'_>> {
        let groups = self.index.blocks.iter().flat_map(|listed| self.groups_once(listed));
        groups.flat_map(move |group| {
            (0..group.len()).map(move |at| Passage { recording: self, stretch: group[at].clone() })
        })
    }
}

impl Passage<'_> {
    /// Whose it is.
    pub fn agent(&self) -> AgentId {
        self.stretch.agent
    }

    /// The id of [`chart`](Self::chart).
    pub fn chart_id(&self) -> ChartId {
        self.stretch.chart.tree.id
    }

    /// The chart that all ids here are of.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.stretch.chart.chart
    }

    /// The ticks at whose end it tells the agent's states and values. There may be none.
    pub fn ticks(&self) -> Range<Tick> {
        self.stretch.ticks.clone()
    }

    /// Whether its states were given outright, with no machine.
    pub fn is_log(&self) -> bool {
        self.stretch.is_log()
    }

    /// By region, then in order. The first may have begun earlier, and the last is cut off at the end.
    pub fn stays(&self) -> impl Iterator<Item = Stay> {
        self.stretch.stays()
    }

    /// Runs of ticks, each with the entries that every one of its ticks has.
    pub fn journal(&self) -> impl Iterator<Item = (Range<Tick>, impl Iterator<Item = Entry>)> {
        self.stretch.journal()
    }

    /// Each column, with its first value and each change, as on a plot's axis. A text is NaN.
    pub fn columns(&self) -> impl Iterator<Item = (Column<'_>, impl Iterator<Item = (Tick, f64)>)> {
        self.stretch.series().filter_map(|series| {
            let var = if let Key::Var(var) = series.key { Some(var) } else { None };
            let name = self.recording.column_name(&self.stretch.chart, series.key)?;
            let column = Column { name, kind: series.kind, var };
            let changes = series.changes.clone().take_while(|it| it.0 < self.stretch.ticks.end);
            Some((column, changes.map(move |(tick, it)| (tick, series.to_f64(it)))))
        })
    }
}

impl fmt::Debug for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} on ticks {:?}", self.agent(), self.ticks())
    }
}
