//! Tells which state of one version of a chart is which in the next, however it was changed.

use std::collections::HashMap;

use fsm_chart::{Chart, StateId};

/// For each state of `old`, the one that it has become in `new`.
///
/// Siblings go by name. Where as many are left over on both sides, they were renamed; any others
/// are looked for by name under other parents.
pub fn match_states(old: &Chart, new: &Chart) -> Vec<Option<StateId>> {
    let mut matcher = Matcher {
        old,
        new,
        became: vec![None; old.states.len()],
        is_taken: vec![false; new.states.len()],
    };
    matcher.pair(StateId::ROOT, StateId::ROOT, false);
    let mut arrivals: HashMap<&str, Vec<StateId>> = HashMap::new();
    for state in new.state_ids().filter(|state| !matcher.is_taken[state.index()]) {
        arrivals.entry(&new[state].decl.name).or_default().push(state);
    }
    for was in old.state_ids() {
        if let (None, Some(&[is])) =
            (matcher.became[was.index()], arrivals.get(&*old[was].decl.name).map(Vec::as_slice))
            && !matcher.is_taken[is.index()]
        {
            matcher.pair(was, is, false);
        }
    }
    matcher.pair(StateId::ROOT, StateId::ROOT, true);
    matcher.became
}

struct Matcher<'a> {
    old: &'a Chart,
    new: &'a Chart,
    became: Vec<Option<StateId>>,
    is_taken: Vec<bool>,
}

impl Matcher<'_> {
    fn pair(&mut self, was: StateId, is: StateId, allow_renames: bool) {
        (self.became[was.index()], self.is_taken[is.index()]) = (Some(is), true);

        let (old, new) = (self.old, self.new);
        let mut before: Vec<StateId> = old.substates(was).collect();
        let mut after: Vec<StateId> = new.substates(is).collect();
        let named: HashMap<&str, StateId> =
            after.iter().map(|&child| (&*new[child].decl.name, child)).collect();
        for &child in &before {
            let namesake = named.get(&*old[child].decl.name).copied();
            let free = namesake.filter(|it| !self.is_taken[it.index()]);
            if let Some(twin) = self.became[child.index()].or(free) {
                self.pair(child, twin, allow_renames);
            }
        }
        before.retain(|child| self.became[child.index()].is_none());
        after.retain(|child| !self.is_taken[child.index()]);
        if allow_renames && before.len() == after.len() {
            before.into_iter().zip(after).for_each(|(was, is)| self.pair(was, is, true));
        }
    }
}
