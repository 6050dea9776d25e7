//! The one comparison of two versions of a chart.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use crate::outline::{Names, Outline};
use crate::{EnumId, EventId, FnId, StateId, VarId};

/// What each part of an old chart has become in a new one.
///
/// A part is recognised, in this order:
/// 1. by its name, in what its parent has become;
/// 2. by a `#[was(Name)]` there;
/// 3. by a `#[was(Its.Old.Path)]` anywhere;
/// 4. if it is a state, as the only one of its name that each chart has left over.
#[derive(Clone, Debug)]
pub struct Diff {
    states: Matches,
    vars: Matches,
    events: Matches,
    functions: Matches,
    enums: Matches,
}

impl Diff {
    /// Compares the two. The machines themselves always match.
    pub fn new(old: &impl Outline, new: &impl Outline) -> Self {
        let mut states = StateMatcher::new(old, new);
        states.follow_moves();
        Self::with_states(states.matches, old, new)
    }

    /// As [`new`](Self::new), and where as many siblings are then left over on both sides, takes
    /// them to be renamed. That is a guess: it suits a text that is being typed, not a running agent.
    pub fn guessing_renames(old: &impl Outline, new: &impl Outline) -> Self {
        let mut states = StateMatcher::new(old, new);
        states.follow_moves();
        states.guess_renames();
        Self::with_states(states.matches, old, new)
    }

    fn with_states(states: Matches, old: &impl Outline, new: &impl Outline) -> Self {
        Self {
            vars: match_vars(&states, old, new),
            events: match_lists(old.events(), new.events()),
            functions: match_lists(old.functions(), new.functions()),
            enums: match_lists(old.enums(), new.enums()),
            states,
        }
    }

    /// What the state `old` has become.
    pub fn state(&self, old: StateId) -> Option<StateId> {
        self.states.new_of(old.index()).map(StateId::at)
    }

    /// What the state `new` was. Of several that have become one, that with its name.
    pub fn old_state(&self, new: StateId) -> Option<StateId> {
        self.states.old_of(new.index()).map(StateId::at)
    }

    /// What the variable `old` has become.
    pub fn var(&self, old: VarId) -> Option<VarId> {
        self.vars.new_of(old.index()).map(VarId::at)
    }

    /// What the variable `new` was.
    pub fn old_var(&self, new: VarId) -> Option<VarId> {
        self.vars.old_of(new.index()).map(VarId::at)
    }

    /// What the event `old` has become.
    pub fn event(&self, old: EventId) -> Option<EventId> {
        self.events.new_of(old.index()).map(EventId::at)
    }

    /// What the event `new` was.
    pub fn old_event(&self, new: EventId) -> Option<EventId> {
        self.events.old_of(new.index()).map(EventId::at)
    }

    /// What the function `old` has become.
    pub fn function(&self, old: FnId) -> Option<FnId> {
        self.functions.new_of(old.index()).map(FnId::at)
    }

    /// What the function `new` was.
    pub fn old_function(&self, new: FnId) -> Option<FnId> {
        self.functions.old_of(new.index()).map(FnId::at)
    }

    /// What the enum `old` has become.
    pub fn enumeration(&self, old: EnumId) -> Option<EnumId> {
        self.enums.new_of(old.index()).map(EnumId::at)
    }

    /// What the enum `new` was.
    pub fn old_enumeration(&self, new: EnumId) -> Option<EnumId> {
        self.enums.old_of(new.index()).map(EnumId::at)
    }

    /// Another state that by its `#[was]` may as well be what `old` has become.
    pub fn rival_state(&self, old: StateId) -> Option<StateId> {
        self.states.rival_of(old.index()).map(StateId::at)
    }

    /// As [`rival_state`](Self::rival_state), for a variable.
    pub fn rival_var(&self, old: VarId) -> Option<VarId> {
        self.vars.rival_of(old.index()).map(VarId::at)
    }

    /// As [`rival_state`](Self::rival_state), for an event.
    pub fn rival_event(&self, old: EventId) -> Option<EventId> {
        self.events.rival_of(old.index()).map(EventId::at)
    }
}

/// Between the parts of one kind, by their indices.
#[derive(Clone, Debug)]
struct Matches {
    to_new: Vec<Option<usize>>,
    to_old: Vec<Option<usize>>,
    rivals: BTreeMap<usize, usize>,
}

impl Matches {
    fn new(old: usize, new: usize) -> Self {
        Self { to_new: vec![None; old], to_old: vec![None; new], rivals: BTreeMap::new() }
    }

    fn new_of(&self, old: usize) -> Option<usize> {
        *self.to_new.get(old)?
    }

    fn old_of(&self, new: usize) -> Option<usize> {
        *self.to_old.get(new)?
    }

    /// One that the old chart had too is no rival.
    fn rival_of(&self, old: usize) -> Option<usize> {
        self.rivals.get(&old).copied().filter(|&rival| self.to_old[rival].is_none())
    }

    fn link(&mut self, old: usize, new: usize) {
        self.to_new[old] = Some(new);
        self.to_old[new].get_or_insert(old);
    }

    /// Links `old`, unless it is linked already, to the best of the `claims` that `#[was]` makes on it.
    fn settle_claims(&mut self, old: usize, claims: Option<&Vec<usize>>) {
        let Some(claims) = claims else { return };
        let free =
            |to_old: &[Option<usize>]| claims.iter().copied().find(|&it| to_old[it].is_none());
        if self.to_new[old].is_none() {
            self.link(old, free(&self.to_old).unwrap_or(claims[0]));
        }
        self.rivals.extend(free(&self.to_old).map(|rival| (old, rival)));
    }

    /// Links parts that stand in the same place in both charts.
    fn link_siblings(&mut self, old: &[(usize, Names)], new: &[(usize, Names)]) {
        let mut by_name = BTreeMap::from_iter(new.iter().rev().map(|(at, it)| (it.now, *at)));
        for (at, names) in old {
            if let Some(namesake) = by_name.remove(names.now).filter(|_| self.to_new[*at].is_none())
            {
                self.link(*at, namesake);
            }
        }
        let claims = claims(old, new);
        old.iter().for_each(|(at, names)| self.settle_claims(*at, claims.get(names.now)));
    }
}

/// For each former name or path, the parts of `new` that have it. A `#[was]` that stood in `old`
/// already tells of some earlier chart, and is left out.
fn claims<'a>(old: &[(usize, Names)], new: &[(usize, Names<'a>)]) -> BTreeMap<&'a str, Vec<usize>> {
    let mut earlier =
        Vec::from_iter(old.iter().flat_map(|(_, it)| it.was.iter().map(|was| (it.now, *was))));
    earlier.sort_unstable();
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for (at, names) in new {
        for &was in
            names.was.iter().filter(|&&was| earlier.binary_search(&(names.now, was)).is_err())
        {
            claims.entry(was).or_default().push(*at);
        }
    }
    claims
}

fn match_lists<'a>(
    old: impl Iterator<Item = Names<'a>>,
    new: impl Iterator<Item = Names<'a>>,
) -> Matches {
    let old = Vec::from_iter(old.enumerate());
    let new = Vec::from_iter(new.enumerate());
    let mut matches = Matches::new(old.len(), new.len());
    matches.link_siblings(&old, &new);
    matches
}

fn match_vars(states: &Matches, old: &impl Outline, new: &impl Outline) -> Matches {
    fn by_state(chart: &impl Outline) -> BTreeMap<usize, Vec<(usize, Names<'_>)>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (at, (names, state)) in chart.vars().enumerate() {
            groups.entry(state.index()).or_default().push((at, names));
        }
        groups
    }
    let mut matches = Matches::new(old.vars().count(), new.vars().count());
    let new_vars = by_state(new);
    for (state, vars) in by_state(old) {
        if let Some(siblings) = states.to_new[state].and_then(|it| new_vars.get(&it)) {
            matches.link_siblings(&vars, siblings);
        }
    }
    let old_names = Vec::from_iter(old.vars().map(|(names, _)| names).enumerate());
    let claims = claims(&old_names, &Vec::from_iter(new_vars.into_values().flatten()));
    for (at, (names, state)) in old.vars().enumerate() {
        if matches.to_new[at].is_none() {
            matches.settle_claims(at, claims.get(&*old.path_in(state, names.now)));
        }
    }
    matches
}

struct StateMatcher<'a, O, N> {
    old: &'a O,
    new: &'a N,
    matches: Matches,
}

impl<'a, O: Outline, N: Outline> StateMatcher<'a, O, N> {
    fn new(old: &'a O, new: &'a N) -> Self {
        let matches = Matches::new(old.all_states().count(), new.all_states().count());
        let mut matcher = Self { old, new, matches };
        matcher.matches.link(0, 0);
        matcher.link_descendants(StateId::ROOT);
        matcher
    }

    fn new_of(&self, old: StateId) -> Option<StateId> {
        self.matches.to_new[old.index()].map(StateId::at)
    }

    fn is_free(&self, new: StateId) -> bool {
        self.matches.to_old[new.index()].is_none()
    }

    fn left_over(&self) -> Vec<StateId> {
        self.old.all_states().filter(|&state| self.new_of(state).is_none()).collect()
    }

    /// What is inside a state follows it.
    fn link_descendants(&mut self, top: StateId) {
        for parent in (top.0..self.old.last(top).0).map(StateId) {
            let children = named(self.old, self.old.below(parent));
            if let Some(image) = self.new_of(parent).filter(|_| !children.is_empty()) {
                self.matches.link_siblings(&children, &named(self.new, self.new.below(image)));
            }
        }
    }

    fn follow_moves(&mut self) {
        let (old, new) = (self.old, self.new);
        if self.left_over().is_empty() {
            return;
        }
        let new_states = named(new, new.all_states().skip(1));
        let claims = claims(&named(old, old.all_states().skip(1)), &new_states);
        for state in self.left_over() {
            if self.new_of(state).is_none()
                && let Some(claims) = claims.get(&*old.path_of(state))
            {
                self.matches.settle_claims(state.index(), Some(claims));
                self.link_descendants(state);
            }
        }

        let mut namesakes = BTreeMap::<&str, (Vec<StateId>, Vec<StateId>)>::new();
        for state in self.left_over() {
            namesakes.entry(old.names(state).now).or_default().0.push(state);
        }
        let by_name = new_states.iter().map(|(at, names)| (names.now, *at));
        let by_claim = claims.iter().flat_map(|(&was, all)| all.iter().map(move |&at| (was, at)));
        for (name, at) in by_name.chain(by_claim) {
            namesakes.entry(name).and_modify(|(_, new)| new.push(StateId::at(at)));
        }
        for state in self.left_over() {
            let (olds, news) = &namesakes[old.names(state).now];
            if self.new_of(state).is_none()
                && let Some(image) = self.moved(state, olds, news)
            {
                self.matches.link(state.index(), image.index());
                self.link_descendants(state);
            }
        }
    }

    /// Looks in the nearest state around `state` that has any of `news` left over.
    fn moved(&self, state: StateId, olds: &[StateId], news: &[StateId]) -> Option<StateId> {
        let (old, new) = (self.old, self.new);
        let free_in =
            |image| news.iter().filter(move |&&it| self.is_free(it) && new.encloses(image, it));
        let mut scopes = old.above(state).filter_map(|scope| Some((scope, self.new_of(scope)?)));
        let (scope, image) = scopes.find(|&(_, image)| free_in(image).next().is_some())?;
        let mut candidates = free_in(image).copied();
        let found = candidates.next().filter(|_| candidates.next().is_none())?;

        let is_rival =
            |it: StateId| it != state && self.new_of(it).is_none() && old.encloses(scope, it);
        // Without its namesakes, a state that went to another parent cannot be told from one that was
        // deleted while its namesake there stayed.
        let is_sure =
            old.has_all_namesakes() || is_rewrapped(&old.path_of(state), &new.path_of(found));
        (is_sure && !olds.iter().copied().any(is_rival)).then_some(found)
    }

    fn guess_renames(&mut self) {
        let (old, new) = (self.old, self.new);
        for parent in old.all_states() {
            let Some(image) = self.new_of(parent) else { continue };
            let gone = Vec::from_iter(old.below(parent).filter(|&it| self.new_of(it).is_none()));
            let added = Vec::from_iter(new.below(image).filter(|&it| self.is_free(it)));
            if gone.len() == added.len() {
                for (was, is) in gone.into_iter().zip(added) {
                    self.matches.link(was.index(), is.index());
                    self.link_descendants(was);
                }
            }
        }
    }
}

fn named(chart: &impl Outline, states: impl Iterator<Item = StateId>) -> Vec<(usize, Names<'_>)> {
    states.map(|state| (state.index(), chart.names(state))).collect()
}

/// Whether one path is the other with parents put in.
fn is_rewrapped(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let mut long = long.split('.');
    short.split('.').all(|name| long.any(|other| other == name))
}
