//! A state's being done as an event, for sources in which other states can hear that.

use super::{Action, Draft, Key, Kind};
use crate::ImportFailure;

impl Draft {
    /// Has entering `last` raise the event of each state that this makes done, if it has one.
    /// XState's regions can themselves be final, which the tree does not show.
    pub fn announce_completions(
        &mut self,
        last: Key,
        is_final_region: &impl Fn(Key) -> bool,
        event_of: impl Fn(Key) -> Option<String>,
    ) -> Result<(), ImportFailure> {
        let lineage = Vec::from_iter(self.tree.lineage(last));
        let mut conditions = Vec::new();
        for (&child, &state) in lineage.iter().zip(&lineage[1..]) {
            let is_parallel = self.tree[state].kind == Kind::Parallel;
            let is_heard = || self.tree.lineage(state).any(|it| event_of(it).is_some());
            if !is_parallel && child != last || !is_heard() {
                break;
            }
            let others = self.tree.substates(state).filter(|&it| is_parallel && it != child);
            match others.map(|it| self.done_test(it, is_final_region)).collect::<Option<Vec<_>>>() {
                Some(tests) => conditions.extend(tests),
                None => break,
            }
            let condition = self.counted(conditions.join(" && "), self.tree[last].origin)?;
            let Some(event) = event_of(state) else { continue };
            let raise = Action::Statement(format!("raise {event}"));
            self[last].enter.push(match condition.is_empty() {
                true => raise,
                false => Action::If(vec![(Some(condition), vec![raise])]),
            });
        }
        Ok(())
    }

    /// The test that `state` is done, if it can be. It can be an operand of `&&`.
    pub fn done_test(&self, state: Key, is_final_region: &impl Fn(Key) -> bool) -> Option<String> {
        let children = self.tree.substates(state);
        if is_final_region(state) {
            return Some(self.is_in(state));
        }
        if self.tree[state].kind == Kind::Parallel {
            let tests = children
                .map(|it| self.done_test(it, is_final_region))
                .collect::<Option<Vec<_>>>()?;
            return (!tests.is_empty()).then(|| tests.join(" && "));
        }
        match &Vec::from_iter(
            children.filter(|&it| self.tree[it].kind == Kind::Final).map(|it| self.is_in(it)),
        )[..]
        {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(format!("({})", several.join(" || "))),
        }
    }
}
