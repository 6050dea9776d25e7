//! The reverse of looking a state up: how to write it so that the checker finds it.

use super::paths::Index;
use crate::syntax::ast::{Name, Path};
use crate::{Chart, Span, StateId};

/// Writes paths to the states of one chart.
pub struct PathWriter<'a> {
    chart: &'a Chart,
    index: Index<'a>,
}

impl<'a> PathWriter<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let mut index = Index::default();
        for (id, state) in chart.state_ids().zip(&chart.states) {
            index.insert(chart, id, &state.decl.name);
        }
        Self { chart, index }
    }

    /// The shortest path that means `state` when it is written in `scope`, if any does.
    ///
    /// `inside` is for a path that is looked for below `scope` first: one with a leading dot (which
    /// the result leaves out), an `initial` or a history default.
    pub fn spell(&self, scope: StateId, state: StateId, inside: bool) -> Option<String> {
        let mut path = Path::new(Vec::new(), Span::default());
        let owner = self.chart[state].owner;
        self.chart.lineage(state).find_map(|above| {
            let name = Name { text: self.chart[above].decl.name.clone(), span: Span::default() };
            path.segments.insert(0, name);
            let found = match inside {
                true => self.index.find_inside(self.chart, scope, owner, &path),
                false => self.index.find(self.chart, scope, owner, &path),
            };
            (found == [state]).then(|| path.joined())
        })
    }
}
