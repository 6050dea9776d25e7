//! Breakpoints, which hold in every version of their chart.

use std::sync::Arc;

use fsm_chart::{Chart, ChartDiff};
use fsm_explain::search::Query;
use fsm_record::ChartId;
use fsm_ui::Part;

use super::Session;

/// Pauses playback when a state is entered or a row fires.
pub struct Breakpoint {
    pub chart: ChartId,
    /// The state or the row.
    pub part: Part,
    /// It prints as the breakpoint's title.
    pub query: Query,
    /// What the ids are of.
    source: Arc<Chart>,
}

impl Breakpoint {
    /// `None` for what could never be hit: a history state is passed through, and not entered.
    pub fn new(session: &Session, chart: ChartId, part: Part) -> Option<Self> {
        let recording = session.recording();
        let query = match part {
            Part::Row(row) => Query::fired(recording, chart, row)?,
            Part::State(state) => {
                let query = Query::entered(recording, chart, state)?;
                let kind = recording.chart(chart)?[state].kind;
                (!kind.is_history()).then_some(query)?
            }
        };
        Some(Self { chart, part, query, source: recording.chart(chart)?.clone() })
    }
}

/// Those of one [`Session`].
#[derive(Default)]
pub(super) struct Breakpoints {
    /// In the order they were set.
    pub all: Vec<Breakpoint>,
    /// How many of the recording's charts they have been spread to.
    charts_met: usize,
}

impl Breakpoints {
    /// Their like in another run, where their states and rows are still there.
    pub fn carried_to(&self, session: &Session) -> Self {
        let mut carried = Self::default();
        carried.spread(session, &self.marks());
        carried
    }

    pub fn toggle(&mut self, session: &Session, chart: ChartId, part: Part) {
        self.meet_new_charts(session);
        match self.place_of(chart, part) {
            Some(place) => _ = self.all.remove(place),
            None => self.all.extend(Breakpoint::new(session, chart, part)),
        }
    }

    /// A reload or a what-if brings a new version of a chart, in which they hold too.
    pub fn meet_new_charts(&mut self, session: &Session) {
        if session.recording().charts().count() > self.charts_met {
            self.spread(session, &self.marks());
        }
    }

    fn place_of(&self, chart: ChartId, part: Part) -> Option<usize> {
        self.all.iter().position(|it| (it.chart, it.part) == (chart, part))
    }

    fn marks(&self) -> Vec<(Arc<Chart>, Part)> {
        self.all.iter().map(|it| (it.source.clone(), it.part)).collect()
    }

    /// Sets breakpoints like `marks` in the charts that have not been met.
    fn spread(&mut self, session: &Session, marks: &[(Arc<Chart>, Part)]) {
        for (id, chart) in session.recording().charts().skip(self.charts_met) {
            let same = |(old, part): &(Arc<Chart>, Part)| {
                let diff = ChartDiff::of_versions(old, chart)?;
                match *part {
                    Part::State(state) => diff.state(state).map(Part::State),
                    Part::Row(row) => diff.row(row).map(Part::Row),
                }
            };
            for part in marks.iter().filter_map(same) {
                if self.place_of(id, part).is_none() {
                    self.all.extend(Breakpoint::new(session, id, part));
                }
            }
            self.charts_met += 1;
        }
    }
}
