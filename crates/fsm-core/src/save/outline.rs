//! As much of the chart that made a save as the save tells.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::iter;

use fsm_types::outline::{Names, Outline};

use super::{Save, Waiting, Work, split_var_path};
use crate::StateId;

/// No chart nests deeper, so the rest of a longer path is read as one name, which matches nothing.
const MAX_DEPTH: usize = 65;

pub struct SavedOutline<'a> {
    states: Vec<State<'a>>,
    vars: Vec<(&'a str, StateId)>,
    events: BTreeSet<&'a str>,
    has_all_namesakes: bool,
}

struct State<'a> {
    name: &'a str,
    parent: Option<StateId>,
    last: StateId,
}

impl<'a> SavedOutline<'a> {
    pub fn new(save: &'a Save) -> Self {
        let deferred = |are_vars| {
            let own =
                save.deferred.iter().filter(move |(work, _)| (*work == Work::Var) == are_vars);
            own.map(|(_, path)| path)
        };
        let vars = save.vars.keys().chain(deferred(true)).map(|path| split_var_path(path));
        let vars = BTreeSet::from_iter(vars);
        let states = (save.active.iter().chain(&save.namesakes).chain(deferred(false)))
            .chain(save.history.keys().chain(save.history.values().flatten()))
            .map(|path| path.as_str())
            .chain(vars.iter().map(|&(owner, _)| owner));
        let delayed = save.waiting.iter().filter_map(|(_, waiting)| match waiting {
            Waiting::Event(event) => Some(event),
            Waiting::Timer(..) => None,
        });
        let mut outline = Self {
            states: tree(&save.machine, states),
            vars: Vec::new(),
            events: delayed.chain(&save.enclosed).map(|event| event.0.as_str()).collect(),
            has_all_namesakes: save.version > 1,
        };
        let owned = |(owner, name)| Some((name, outline.find_state(owner)?));
        outline.vars = vars.into_iter().filter_map(owned).collect();
        outline
    }
}

/// The states on `paths`, each directly followed by its descendants.
fn tree<'a>(machine: &'a str, paths: impl Iterator<Item = &'a str>) -> Vec<State<'a>> {
    let paths = paths.filter(|path| !path.is_empty());
    let paths = BTreeSet::from_iter(paths.map(|path| Vec::from_iter(path.splitn(MAX_DEPTH, '.'))));
    let mut states = Vec::from([State { name: machine, parent: None, last: StateId::ROOT }]);
    let mut open = Vec::from([StateId::ROOT]);
    for names in paths {
        let shared = iter::zip(&open[1..], &names)
            .take_while(|(it, name)| states[it.index()].name == **name);
        let shared = shared.count();
        open.truncate(1 + shared);
        for &name in &names[shared..] {
            let Ok(id) = u16::try_from(states.len()).map(StateId) else { return states };
            states.push(State { name, parent: open.last().copied(), last: id });
            open.iter().for_each(|above| states[above.index()].last = id);
            open.push(id);
        }
    }
    states
}

impl Outline for SavedOutline<'_> {
    fn names(&self, state: StateId) -> Names<'_> {
        Names::new(self.states[state.index()].name)
    }

    fn parent(&self, state: StateId) -> Option<StateId> {
        self.states[state.index()].parent
    }

    fn last(&self, state: StateId) -> StateId {
        self.states[state.index()].last
    }

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId)> {
        self.vars.iter().map(|&(name, state)| (Names::new(name), state))
    }

    fn events(&self) -> impl Iterator<Item = Names<'_>> {
        self.events.iter().map(|name| Names::new(name))
    }

    fn functions(&self) -> impl Iterator<Item = Names<'_>> {
        iter::empty()
    }

    fn enums(&self) -> impl Iterator<Item = Names<'_>> {
        iter::empty()
    }

    fn has_all_namesakes(&self) -> bool {
        self.has_all_namesakes
    }
}
