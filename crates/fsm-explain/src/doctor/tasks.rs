//! Finds a task that never ends, or always fails.

use std::collections::BTreeMap;

use fsm_chart::model::TaskCall;
use fsm_chart::{Chart, StateId, Status};
use fsm_record::{Entry, Tick};

use super::cases::{AgentCases, CaseKey};
use super::frames::Frame;

/// A task is endless after this many times its longest run that ended, and this many seconds.
const MIN_MULTIPLE: Tick = 10;
const MIN_SECONDS: Tick = 15;

/// Where none has ended to go by.
const MIN_SECONDS_UNTRIED: Tick = 60;

/// Failures in a row, of a task that has never been done and of one that has.
const MIN_FAILURES: [u64; 2] = [8, 20];

/// One agent's tasks, by the state that runs each.
#[derive(Default)]
pub struct Tasks(BTreeMap<StateId, Runs>);

#[derive(Default)]
struct Runs {
    running_since: Option<Tick>,
    longest: Option<Tick>,
    done: u64,
    /// The first and last tick of the failures since it was last done, and their number.
    failures: Option<(Tick, Tick, u64)>,
}

impl Tasks {
    pub fn read(&mut self, frame: &Frame) {
        let chart = frame.chart;
        let now = frame.ticks.start;
        if chart.status_enum.is_none() {
            return;
        }
        for entry in frame.entries {
            let Entry::Asked(function, _, Some(answer)) = *entry else { continue };
            let Some(status) =
                chart.status_of(answer).filter(|_| chart[function].task == Some(TaskCall::Poll))
            else {
                continue;
            };
            let active =
                frame.before.iter().chain(frame.after).flat_map(|stay| chart.lineage(stay.state));
            let mut runners = active.filter(|&state| {
                chart[state].task.as_ref().is_some_and(|task| task.function == function)
            });
            let Some(state) = runners.next() else { continue };
            let runs = self.0.entry(state).or_default();
            let since = *runs.running_since.get_or_insert(now);
            if status != Status::Running {
                runs.running_since = None;
                runs.longest = runs.longest.max(Some(now - since));
            }
            match status {
                Status::Done => (runs.done, runs.failures) = (runs.done + 1, None),
                Status::Failed => {
                    let (first, _, count) = runs.failures.unwrap_or((now, now, 0));
                    runs.failures = Some((first, now, count + frame.length()));
                }
                Status::Running => {}
            }
        }
        for (&state, runs) in &mut self.0 {
            let is_left = |row: fsm_chart::RowId| {
                super::structure::leaves(chart, &chart[row], state)
                    && chart[row].domain.is_some_and(|it| chart.is_below(state, it))
            };
            if runs.running_since.is_some()
                && (!frame.is_active(state) || frame.fired().any(is_left))
            {
                runs.running_since = None;
            }
        }
    }

    pub fn finish(self, chart: &Chart, last: Tick, cases: &mut AgentCases) {
        for (state, Runs { running_since, longest, done, failures }) in self.0 {
            let least = match longest {
                Some(longest) => cases.seconds(MIN_SECONDS).max(MIN_MULTIPLE * longest),
                None => cases.seconds(MIN_SECONDS_UNTRIED),
            };
            // With no `on done` it is meant to run until its state is left.
            if let Some(since) = running_since
                .filter(|&it| last.saturating_sub(it) > least && chart.awaits_done(state))
            {
                cases.add(
                    CaseKey::EndlessTask(state),
                    since..=last,
                    last - since,
                    longest.map_or(0, |it| it + 1),
                );
            }
            if let Some((first, latest, count)) =
                failures.filter(|it| it.2 >= MIN_FAILURES[usize::from(done > 0)])
            {
                cases.add(CaseKey::FailingTask(state), first..=latest, count, done);
            }
        }
    }
}
