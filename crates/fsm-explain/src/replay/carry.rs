//! Carries a machine in mid-run over to the edited chart, where the recording lacks its start.
//!
//! A migration moves a machine at the moment of an edit. A replay asks how it would stand had it run
//! the edited chart all along, so whatever the migration starts afresh is worked out or owned up to.

use fsm_chart::model::Action;
use fsm_chart::{Chart, ChartDiff, Deferred, RowId, Signal, StateId, TimerId, VarId};
use fsm_core::LossKind;
use fsm_core::interpreter::{Interpreter, Migration, Snapshot, migrate};

/// The edited machine in the place of `old`, or why there is no telling how it would stand.
pub(super) fn carry(
    diff: &ChartDiff,
    old: &Snapshot,
    assumptions: &mut Vec<String>,
) -> Result<Interpreter, String> {
    let in_mid_run =
        |cause| format!("the recording joins the machine in mid-run here, and {cause}");
    let Migration { snapshot, losses, entered, .. } = migrate(diff, old);
    if let Some(loss) = losses.iter().find(|loss| loss.kind() != LossKind::Removed) {
        return Err(in_mid_run(loss.cause().to_owned()));
    }
    if let Some(&leaf) = entered.iter().find(|&&state| diff.new[state].kind.is_leaf()) {
        let path = diff.new.path(leaf);
        return Err(in_mid_run(format!("it does not tell whether {path} would be active")));
    }
    let mut carrier = SnapshotMigrator { diff, old, new: snapshot };
    carrier.keep_recorded_deferrals();
    carrier.clocks().and_then(|()| carrier.timers()).map_err(in_mid_run)?;
    assumptions
        .extend(carrier.new_histories().chain(carrier.new_vars()).chain(carrier.new_counts()));
    Interpreter::resume(diff.new.clone(), &carrier.new).map_err(|it| in_mid_run(it.to_string()))
}

struct SnapshotMigrator<'a> {
    diff: &'a ChartDiff,
    old: &'a Snapshot,
    new: Snapshot,
}

impl SnapshotMigrator<'_> {
    /// Only a reload or a restore in the game leaves the next call something to enter.
    fn keep_recorded_deferrals(&mut self) {
        let Self { diff, old, new } = self;
        let was = |work: fn(StateId) -> Deferred, state| {
            diff.old_state(state).is_some_and(|state| old.deferred.contains(&work(state)))
        };
        let was_timer_of = |state, work: &Deferred| matches!(*work, Deferred::Timer(timer) if diff.state(diff.old[timer].state) == Some(state));
        new.deferred.retain(|&work| match work {
            Deferred::Exit(state) => was(Deferred::Exit, state),
            Deferred::Enter(state) => was(Deferred::Enter, state),
            Deferred::Initial(state) => was(Deferred::Initial, state),
            Deferred::Task(state) => was(Deferred::Task, state) || was(Deferred::Enter, state),
            Deferred::Var(var) => {
                was(Deferred::Enter, diff.new[var].state)
                    || diff.old_var(var).is_some_and(|it| old.deferred.contains(&Deferred::Var(it)))
            }
            Deferred::Timer(timer) => {
                let state = diff.new[timer].state;
                was(Deferred::Enter, state) || old.deferred.iter().any(|it| was_timer_of(state, it))
            }
        });
    }

    fn age(&self, state: StateId) -> Result<i32, String> {
        let kept = self.new.elapsed.iter().find(|it| it.0 == state).map(|it| it.1);
        kept.ok_or_else(|| {
            format!(
                "it does not tell how long {} had been active",
                self.diff.new.path_or_name(state)
            )
        })
    }

    fn clocks(&self) -> Result<(), String> {
        let read = self.diff.new.program().clocks.iter();
        read.filter(|state| self.new.active.contains(state))
            .try_for_each(|&it| self.age(it).map(drop))
    }

    /// A timer that is new or retuned has run since its state was entered.
    fn timers(&mut self) -> Result<(), String> {
        let ChartDiff { old, new, .. } = self.diff;
        let is_unchanged = |timer: TimerId| {
            let mut before =
                self.diff.old_state(new[timer].state).into_iter().flat_map(|it| &old[it].timers);
            before.any(|&was| old.show_delay(was) == new.show_delay(timer))
        };
        let timers = self.new.active.iter().flat_map(|&state| &new[state].timers).copied();
        let changed = timers
            .filter(|&it| !is_unchanged(it) && !self.new.deferred.contains(&Deferred::Timer(it)));
        for timer in Vec::from_iter(changed) {
            let age = self.age(new[timer].state)?;
            let left = new[timer].fixed_ticks().map(|delay| delay.saturating_sub(age));
            let left = left.filter(|&left| left > 0).ok_or_else(|| {
                format!("`{}` may have run out before", new.show_row(new[timer].rows[0]))
            })?;
            self.new.waiting.retain(|it| it.1 != Signal::Timer(timer));
            self.new.waiting.push((left, Signal::Timer(timer), Vec::new()));
        }
        Ok(())
    }

    fn new_histories(&self) -> impl Iterator<Item = String> {
        let ChartDiff { old, new, .. } = self.diff;
        let is_new = |&state: &StateId| {
            !new[state].histories.is_empty()
                && self.diff.old_state(state).is_none_or(|it| old[it].histories.is_empty())
                && self.new.remembered.iter().all(|it| it.0 != state)
        };
        new.state_ids().filter(is_new).map(|state| {
            format!(
                "the new history of {} is taken to be empty in mid-run",
                new.path_or_name(state)
            )
        })
    }

    fn new_vars(&self) -> impl Iterator<Item = String> {
        let new = &*self.diff.new;
        let is_guessed = |&var: &VarId| {
            self.diff.old_var(var).is_none()
                && (self.new.active.contains(&new[var].state)
                    || new[var].kind == fsm_chart::VarKind::Since)
                && !self.new.deferred.contains(&Deferred::Var(var))
                && can_vary(new, var)
        };
        new.var_ids().filter(is_guessed).map(|var| {
            let path = new.var_path(var);
            let value = new.show(new[var].default_value());
            format!("the new variable `{path}` is taken to be {value} in mid-run")
        })
    }

    fn new_counts(&self) -> impl Iterator<Item = String> {
        let ChartDiff { old, new, .. } = self.diff;
        let guard = |chart: &Chart, row: RowId| {
            chart[row].hold.as_ref().map(|_| chart[row].guard_span.map(|span| chart.excerpt(span)))
        };
        let is_new = move |&&row: &&RowId| {
            let mut before =
                self.diff.old_state(new[row].source).into_iter().flat_map(|it| &old[it].rows);
            new[row].hold.is_some() && before.all(|&was| guard(old, was) != guard(new, row))
        };
        self.new.active.iter().flat_map(|&state| &new[state].rows).filter(is_new).map(|&row| {
            let count = self.new.held.iter().find(|it| it.0 == row).map_or(0, |it| it.1);
            format!("the count of `{}` is taken to be {count} in mid-run", new.show_condition(row))
        })
    }
}

fn can_vary(chart: &Chart, var: VarId) -> bool {
    let assigns = |action: &Action| matches!(action, Action::SetVar(it, _) if *it == var);
    chart[var].start.constant().is_none() || chart.blocks().any(|block| block.any(assigns))
}
