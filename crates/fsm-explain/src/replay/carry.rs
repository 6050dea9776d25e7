//! Carries a machine in mid-run over to the edited chart, where the recording lacks its start.

use fsm_chart::model::{Action, ExprKind};
use fsm_chart::{Chart, RowId, Signal, StateId, TimerId, VarId};
use fsm_core::interpreter::{Interpreter, Snapshot};

use super::bridge::Bridge;
use crate::why::written;

/// The edited machine in the place of `old`, or why there is no telling how it would stand.
pub(super) fn carry(
    bridge: &Bridge,
    old: &Snapshot,
    assumptions: &mut Vec<String>,
) -> Result<Interpreter, String> {
    let mut carrier = Carrier { bridge, old, new: Snapshot::default(), assumptions };
    let carried = carrier.states().and_then(|()| {
        carrier.vars()?;
        carrier.clocks()?;
        carrier.agenda()?;
        carrier.counts();
        Interpreter::resume(bridge.new.clone(), &carrier.new).map_err(|misfit| misfit.to_string())
    });
    carried.map_err(|cause| format!("the recording joins the machine in mid-run here, and {cause}"))
}

struct Carrier<'a> {
    bridge: &'a Bridge,
    old: &'a Snapshot,
    new: Snapshot,
    assumptions: &'a mut Vec<String>,
}

impl Carrier<'_> {
    fn state(&self, old: StateId) -> Option<StateId> {
        *self.bridge.states.get(old.index())?
    }

    fn old_state(&self, new: StateId) -> Option<StateId> {
        self.bridge.states.iter().position(|&it| it == Some(new)).map(StateId::at)
    }

    fn states(&mut self) -> Result<(), String> {
        let Bridge { old, new, .. } = self.bridge;
        for &leaf in self.old.active.iter().filter(|&&state| old[state].kind.is_leaf()) {
            let missing = || format!("the edited chart has no state {}", old.path(leaf));
            self.new.active.extend(new.lineage(self.state(leaf).ok_or_else(missing)?));
        }
        self.new.active.sort_unstable();
        self.new.active.dedup();
        for &(parent, state) in &self.old.remembered {
            let pair = self.state(parent).zip(self.state(state));
            self.new.remembered.extend(pair.filter(|it| new.is_within(it.1, it.0)));
        }
        for parent in new.state_ids().filter(|&state| !new[state].histories.is_empty()) {
            if self.old_state(parent).is_none_or(|it| old[it].histories.is_empty()) {
                let path = new.path_or_name(parent);
                self.assumptions
                    .push(format!("the new history of {path} is taken to be empty in mid-run"));
            }
        }
        Ok(())
    }

    fn vars(&mut self) -> Result<(), String> {
        let (bridge, new) = (self.bridge, &self.bridge.new);
        for &(old, value) in &self.old.vars {
            let Some(var) = bridge.vars[old.index()] else { continue };
            match bridge.value_as(value, new[var].ty()) {
                Some(value) => self.new.vars.push((var, value)),
                None if !self.new.active.contains(&new[var].state) => {}
                None => {
                    return Err(format!("`{}` cannot hold its recorded value", new.var_path(var)));
                }
            }
        }
        let added = new.var_ids().filter(|&var| !bridge.vars.contains(&Some(var)));
        for var in
            added.filter(|&var| self.new.active.contains(&new[var].state) && can_vary(new, var))
        {
            let (path, value) = (new.var_path(var), new.show(new[var].default_value()));
            self.assumptions
                .push(format!("the new variable `{path}` is taken to be {value} in mid-run"));
        }
        Ok(())
    }

    /// A compiled machine keeps only the clocks that its chart reads, but a running timer tells too.
    fn age(&self, state: StateId) -> Option<i32> {
        let (old, state) = (&self.bridge.old, self.old_state(state)?);
        let kept = self.old.elapsed.iter().find(|it| it.0 == state).map(|it| it.1);
        kept.or_else(|| {
            self.old.waiting.iter().find_map(|&(left, signal, _)| match signal {
                Signal::Timer(timer) if old[timer].state == state => {
                    Some(old[timer].fixed_ticks()?.saturating_sub(left))
                }
                _ => None,
            })
        })
    }

    fn unknown_age(&self, state: StateId) -> String {
        format!("it does not tell how long {} had been active", self.bridge.new.path_or_name(state))
    }

    fn clocks(&mut self) -> Result<(), String> {
        let mut read = Vec::new();
        self.bridge.new.visit_exprs(&mut |expr| {
            if let ExprKind::Elapsed(state) = expr.kind {
                read.push(state);
            }
        });
        read.retain(|state| self.new.active.contains(state));
        for state in read {
            self.new.elapsed.push((state, self.age(state).ok_or_else(|| self.unknown_age(state))?));
        }
        Ok(())
    }

    fn is_same_timer(&self, was: TimerId, is: TimerId) -> bool {
        let Bridge { old, new, .. } = self.bridge;
        self.state(old[was].state) == Some(new[is].state)
            && written(old, &old[was].delay) == written(new, &new[is].delay)
    }

    fn agenda(&mut self) -> Result<(), String> {
        let Bridge { old, new, .. } = self.bridge;
        let timers =
            Vec::from_iter(self.new.active.iter().flat_map(|&it| &new[it].timers).copied());
        for (left, signal, payload) in &self.old.waiting {
            let waiting = match *signal {
                Signal::Timer(was) => {
                    let same = timers.iter().find(|&&timer| self.is_same_timer(was, timer));
                    same.map(|&timer| (*left, Signal::Timer(timer), Vec::new()))
                }
                Signal::Event(event) if self.bridge.events[event.index()].is_some() => {
                    let (event, payload) = self.bridge.event(event, payload)?;
                    Some((*left, Signal::Event(event), payload))
                }
                _ => None,
            };
            self.new.waiting.extend(waiting);
        }
        for timer in timers {
            if old.timer_ids().any(|was| self.is_same_timer(was, timer)) {
                continue;
            }
            let state = new[timer].state;
            let age = self.age(state).ok_or_else(|| self.unknown_age(state))?;
            let left = new[timer].fixed_ticks().map(|delay| delay.saturating_sub(age));
            let left = left.filter(|&left| left > 0).ok_or_else(|| {
                format!("`{}` may have run out before", new.show_row(new[timer].rows[0]))
            })?;
            self.new.waiting.push((left, Signal::Timer(timer), Vec::new()));
        }
        Ok(())
    }

    fn counts(&mut self) {
        let Bridge { old, new, .. } = self.bridge;
        let guard =
            |chart: &Chart, row: RowId| chart[row].guard.as_ref().map(|it| written(chart, it));
        let rows = self.new.active.iter().flat_map(|&state| &new[state].rows);
        for &row in rows.filter(|&&row| new[row].hold.is_some()) {
            let candidates =
                self.old_state(new[row].source).into_iter().flat_map(|it| &old[it].rows);
            let mut same = candidates
                .filter(|&&was| old[was].hold.is_some() && guard(old, was) == guard(new, row));
            // Rows with the same guard keep their order.
            let twins = new[new[row].source].rows.iter().take_while(|&&it| it != row);
            let place =
                twins.filter(|&&it| new[it].hold.is_some() && new[it].guard == new[row].guard);
            match same.nth(place.count()) {
                Some(was) => {
                    let count = self.old.held.iter().find(|it| it.0 == *was);
                    self.new.held.extend(count.map(|it| (row, it.1)));
                }
                None => self.assumptions.push(format!(
                    "the count of `{}` is taken to be 0 in mid-run",
                    new.show_condition(row)
                )),
            }
        }
    }
}

fn can_vary(chart: &Chart, var: VarId) -> bool {
    let assigns = |action: &Action| matches!(action, Action::SetVar(it, _) if *it == var);
    chart[var].start.constant().is_none() || chart.blocks().any(|block| block.any(assigns))
}
