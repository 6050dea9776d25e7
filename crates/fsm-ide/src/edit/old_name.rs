//! The names that an edit takes away, and that saves and running agents still go by.

use fsm_chart::model::Symbol;

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Edited, Result};

/// What a state, a variable or an event was called before an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OldName {
    /// In the ids of the chart after the edit.
    pub symbol: Symbol,
    /// Its name, or for a state that has moved, its path.
    pub name: String,
}

impl Edited {
    pub(super) fn mark_old_names(&mut self, old_names: &[OldName]) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        for OldName { symbol, name } in old_names {
            let keyword = old.item(old.chart.decl(*symbol).span).keyword;
            rewrite.add_above(keyword.start, &Fragment::new(&format!("#[was({name})]")), false);
        }
        self.commit(rewrite).map(drop)
    }
}
