//! The states of a save that are active or remembered, made into sets that the chart allows.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::lookup::Loss;
use super::outline::Outline;
use super::{Fit, Save};
use crate::{StateId, StateKind};

pub type States = BTreeSet<StateId>;

impl<C: Outline> Fit<'_, C> {
    pub(super) fn states(&mut self, save: &Save) {
        let chart = self.lookup.chart;
        let (mut kept, mut gone) = (States::new(), Vec::new());
        for path in &save.active {
            let state = self.lookup.state(path).unwrap_or_else(|loss| {
                let nearest = loss.fallback.unwrap_or(StateId::ROOT);
                gone.push(loss);
                nearest
            });
            kept.extend(chart.above(state));
        }
        self.losses.append(&mut gone);
        if !kept.is_empty() {
            self.active = self.complete(StateId::ROOT, &kept, self.lookup.is_edited, true);
            self.snapshot.active.extend(&self.active);
        }
    }

    pub(super) fn histories(&mut self, save: &Save) {
        for (path, remembered) in &save.history {
            let found = self.remembered(path, remembered).map_err(|loss| loss.cause);
            let Some((parent, kept)) = self.keep(found).flatten() else { continue };
            let may_add = self.lookup.is_edited || !self.lookup.chart.has_history(parent, true);
            if kept.range(parent..).nth(1).is_some() {
                let states = self.complete(parent, &kept, may_add, false);
                self.snapshot.remembered.extend(states.into_iter().map(|state| (parent, state)));
            }
        }
    }

    /// `None` if the state has given up its history, so that nothing would read it.
    fn remembered(&self, path: &str, paths: &[String]) -> Result<Option<(StateId, States)>, Loss> {
        let (chart, parent) = (self.lookup.chart, self.lookup.state(path)?);
        if !chart.has_history(parent, true) && !chart.has_history(parent, false) {
            let cause = format!("`{}` has no history", chart.title(parent));
            return if self.lookup.is_edited { Ok(None) } else { Err(cause.into()) };
        }
        let mut kept = States::new();
        for inner in paths {
            let state = self.lookup.state(inner)?;
            if !chart.above(state).any(|above| above == parent) {
                return Err(format!("`{inner}` is not inside `{path}`").into());
            }
            kept.extend(chart.above(state));
        }
        Ok(Some((parent, kept)))
    }

    /// States at and below `top` that can be active together: as many of `kept` as can be, and
    /// initial states where it has none. Unless it `may_add` those, each is a loss.
    fn complete(&mut self, top: StateId, kept: &States, may_add: bool, is_now: bool) -> States {
        let chart = self.lookup.chart;
        let (mut states, mut defaults, mut pending) =
            (States::new(), States::new(), Vec::from([top]));
        while let Some(state) = pending.pop() {
            states.insert(state);
            let children: Vec<_> =
                chart.below(state).filter(|&it| !chart.state(it).kind.is_history()).collect();
            let among = |set: &States| children.iter().copied().find(|it| set.contains(it));
            if among(kept).or(among(&defaults)).is_none() {
                defaults.extend(self.initial(state).flat_map(|target| chart.above(target)));
            }
            let chosen = match chart.state(state).kind {
                StateKind::Parallel => children.clone(),
                _ => Vec::from_iter(among(kept).or(among(&defaults)).or(children.first().copied())),
            };
            let (found, needed) =
                (children.iter().filter(|it| kept.contains(it)).count(), chosen.len());
            if found > needed || (found < needed && !may_add) {
                let title = chart.title(state);
                self.losses.push(Loss {
                    cause: format!(
                        "`{title}` would have {found} active children, and needs {needed}"
                    ),
                    fallback: is_now.then_some(state),
                });
            }
            pending.extend(chosen);
        }
        states
    }

    /// Where entering `state` leads, by way of the default of any history that it names.
    fn initial(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let chart = self.lookup.chart;
        let mut targets = chart.state(state).initial.to_vec();
        core::iter::from_fn(move || {
            loop {
                let target = targets.pop()?;
                match chart.state(target) {
                    history if history.kind.is_history() => targets.extend(history.initial),
                    _ => return Some(target),
                }
            }
        })
    }
}
