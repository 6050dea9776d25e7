//! The names that a game may know: those that the chart had when it was opened or saved.

use std::collections::HashSet;

use fsm_chart::Chart;
use fsm_chart::model::Symbol;

use super::identity::{Fingerprint, Key, Keys};
use fsm_ide::edit::{Item, OldName};

#[derive(Debug, Default)]
pub struct SavedNames(Vec<Name>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Name {
    key: Key,
    address: Fingerprint,
    name: String,
    path: String,
}

impl SavedNames {
    /// Adds the names in `chart` that a save may hold.
    pub fn add(&mut self, chart: &Chart, keys: &Keys) {
        let known: HashSet<Name> = self.0.iter().cloned().collect();
        let names = Item::all(chart).filter_map(|item| {
            let Item::Symbol(symbol) = item else { return None };
            let name = chart.decl(symbol).name.clone();
            let path = match symbol {
                // A save knows a behaviour only by the names of its uses.
                Symbol::State(state) if chart.is_library && chart[state].owner.is_none() => {
                    return None;
                }
                Symbol::State(state) => chart.path_or_name(state),
                Symbol::Var(var) => chart.var_path(var),
                Symbol::Event(_) => name.clone(),
                _ => return None,
            };
            Some(Name { key: keys.of(item), address: keys.fingerprint(chart, item), name, path })
        });
        self.0.extend(names.filter(|name| !known.contains(name)));
    }

    pub fn forget(&mut self, old_names: &[OldName], keys: &Keys) {
        let forgotten: HashSet<Key> =
            old_names.iter().map(|old_name| keys.of(Item::Symbol(old_name.symbol))).collect();
        self.0.retain(|name| !forgotten.contains(&name.key));
    }

    /// Those that `chart` has renamed or moved with no `#[was]`.
    pub fn old_names(&self, chart: &Chart, keys: &Keys) -> Vec<OldName> {
        // A `#[was]` for a name that is in use could mean either.
        let declared = Item::all(chart).filter(|item| matches!(item, Item::Symbol(_)));
        let in_use: HashSet<Fingerprint> =
            declared.map(|item| keys.fingerprint(chart, item)).collect();
        let mut offered = HashSet::new();
        let old_names =
            self.0.iter().filter(|old| !in_use.contains(&old.address)).filter_map(|old| {
                let item @ Item::Symbol(symbol) = keys.item(old.key)? else { return None };
                let has_moved = !old.address.has_same_owner(&keys.fingerprint(chart, item));
                let name = if has_moved && !chart.is_library { &old.path } else { &old.name };
                let is_marked = chart.is_library && *name == chart.decl(symbol).name
                    || chart.decl(symbol).was.iter().any(|it| it == name || *it == old.path);
                (!is_marked && offered.insert((symbol, name)))
                    .then(|| OldName { symbol, name: name.clone() })
            });
        old_names.collect()
    }
}
