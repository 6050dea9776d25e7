//! A recording's chart. Its stored symbols say what the numbers mean, whatever the compiler does.

use std::sync::Arc;

use fsm_chart::{Chart, StateId};

use super::answers::Question;
use crate::ChartId;
use crate::cell::{IMPLIED, INFERRED};
use crate::format::bytes::Reader;
use crate::format::symbols;
use crate::format::tree::StateTree;

#[derive(Debug)]
pub struct RecordedChart {
    pub chart: Arc<Chart>,
    pub tree: StateTree,
    pub var_paths: Vec<String>,
    pub questions: Vec<Question>,
    /// Whether its source compiles to the stored symbols. If not, `chart` has names and no code.
    pub is_runnable: bool,
}

impl RecordedChart {
    /// Version 1 has no `stored` symbols, and means what its source compiles to.
    pub fn new(id: ChartId, source: &str, stored: Option<&[u8]>) -> Option<Self> {
        let compiled = fsm_chart::analyze(source).into_chart().ok();
        let symbols = match stored {
            Some(bytes) => symbols::read(Reader(bytes))?,
            None => compiled.as_ref()?.symbols(),
        };
        let compiled = compiled.filter(|chart| chart.symbols() == symbols);
        let is_runnable = compiled.is_some();
        let chart = Arc::new(compiled.or_else(|| Chart::from_symbols(source, &symbols))?);
        let var_paths = chart.var_ids().map(|var| chart.var_path(var)).collect();
        let questions = Question::all(&chart);
        Some(Self { chart, questions, tree: StateTree::new(id, &symbols), var_paths, is_runnable })
    }

    pub fn is_inferred(&self) -> bool {
        self.chart[StateId::ROOT].decl.docs.trim() == INFERRED
    }

    /// The path of `state`. In an inferred chart it is spelled as the log had it.
    pub fn logged_path(&self, state: StateId) -> String {
        if !self.is_inferred() {
            return self.chart.path(state);
        }
        let lineage = self.chart.lineage(state).filter(|&above| above != StateId::ROOT);
        let named = lineage.map(|it| &self.chart[it].decl).filter(|it| it.docs.trim() != IMPLIED);
        let mut titles = Vec::from_iter(named.map(|decl| decl.title()));
        titles.reverse();
        titles.join(".")
    }
}
