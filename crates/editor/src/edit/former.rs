//! The names that an edit takes away, and that saves and running agents still go by.

use fsm_chart::Chart;
use fsm_chart::model::Symbol;

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Edit, Edited, Field, Reading, Result};

/// What a state, a variable or an event was called before an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Former {
    /// In the ids of the chart after the edit.
    pub symbol: Symbol,
    /// Its name, or for a state that has moved, its path.
    pub name: String,
}

impl Former {
    /// Whether the text of `reading` has the name.
    pub(crate) fn is_in(&self, reading: &Reading) -> bool {
        let own = self.name.rsplit('.').next();
        reading.tokens().iter().any(|token| Some(reading.slice(token.span)) == own)
    }
}

impl Edit {
    /// The names that this edit took away when it made `old` into `new`.
    pub(crate) fn formers(&self, old: &Chart, new: &Chart) -> Vec<Former> {
        let formers = match self {
            &Self::Set(
                Field::Name(symbol @ (Symbol::State(_) | Symbol::Var(_) | Symbol::Event(_))),
                _,
            ) => {
                let name = old.decl(symbol).name.clone();
                Vec::from_iter((name != new.decl(symbol).name).then_some(Former { symbol, name }))
            }
            Self::Nest { states, parent } => {
                let moved = states.iter().filter(|(it, _)| old[*it].parent != Some(*parent));
                let formers = moved.filter(|(it, _)| !old[*it].kind.is_history());
                let formers = formers.filter_map(|&(state, _)| {
                    let path = format!("{}.{}", old.path(*parent), old[state].decl.name);
                    let symbol = Symbol::State(new.state_at(path.trim_start_matches('.'))?);
                    Some(Former { symbol, name: old.path(state) })
                });
                formers.collect()
            }
            _ => Vec::new(),
        };
        formers.into_iter().filter(|it| !new.decl(it.symbol).was.contains(&it.name)).collect()
    }
}

impl Edited {
    pub(super) fn mark_formers(&mut self, formers: &[Former]) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        for Former { symbol, name } in formers {
            let keyword = old.item(old.chart.decl(*symbol).span).keyword;
            rewrite.add_above(keyword.start, &Fragment::new(&format!("#[was({name})]")), false);
        }
        self.commit(rewrite).map(drop)
    }
}
