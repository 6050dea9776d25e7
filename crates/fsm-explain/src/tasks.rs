//! The tasks that an agent has run, each from its start to its end.

use std::ops::RangeInclusive;

use fsm_chart::Status;
use fsm_chart::model::TaskCall;
use fsm_record::{Agent, ChartId, Entry, JournalEntry, Recording, Tick};

/// How a task has ended, if it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskOutcome {
    /// It has not, as far as the recording has been read.
    Running,
    /// The game answered that it was done.
    Done,
    /// The game answered that it had failed.
    Failed,
    /// Its state was left first.
    Cancelled,
    /// Its end is in a gap, or the machine was replaced.
    Unknown,
}

impl TaskOutcome {
    /// In words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Unknown => "its end was not recorded",
        }
    }
}

/// One run of a task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskRun {
    /// The task with its values, as in `go(Away, 3.0)`.
    pub call: String,
    /// The tick of its start, or the first on which it was recorded.
    pub from: Tick,
    /// The last tick on which the game heard of it.
    pub last: Tick,
    /// What became of it.
    pub outcome: TaskOutcome,
}

/// An agent's tasks, which can be read a stretch at a time.
#[derive(Clone, Debug, Default)]
pub struct Tasks {
    lanes: Vec<Vec<TaskRun>>,
    /// By lane: whether its last task has been started or polled since the machine's last tick began.
    is_alive: Vec<bool>,
    /// The one that the machine last ticked on.
    chart: Option<ChartId>,
}

impl Tasks {
    /// The runs in order. Those that overlap are in different lanes.
    pub fn lanes(&self) -> &[Vec<TaskRun>] {
        &self.lanes
    }

    /// Adds what `agent` did on `ticks`, which follow those read so far.
    pub fn read(&mut self, recording: &Recording, agent: Agent, ticks: RangeInclusive<Tick>) {
        if recording.charts().all(|(_, chart)| chart.status_enum.is_none()) {
            return;
        }
        for JournalEntry { tick, chart: id, entry, .. } in agent.journal(ticks) {
            let Some(chart) = recording.chart(id) else { continue };
            match entry {
                Entry::Tick | Entry::Advance(_) => {
                    self.chart = Some(id);
                    self.end_silent();
                }
                // A task runs on through a reload, but not into a machine that was put in the agent's place.
                Entry::Replaced if self.chart == Some(id) => (0..2).for_each(|_| self.end_silent()),
                Entry::Asked(function, args, answer) => {
                    let Some(part) = chart[function].task else { continue };
                    let outcome = match (part, answer.and_then(|it| chart.status_of(it))) {
                        (TaskCall::Cancel, _) => TaskOutcome::Cancelled,
                        (_, Some(Status::Done)) => TaskOutcome::Done,
                        (_, Some(Status::Failed)) => TaskOutcome::Failed,
                        _ => TaskOutcome::Running,
                    };
                    let call = chart.show_call(chart.declared_function(function), &args);
                    self.note(part, TaskRun { call, from: tick, last: tick, outcome });
                }
                _ => {}
            }
        }
    }

    /// Drops what was read of `tick` and all after it.
    pub fn forget_from(&mut self, tick: Tick) {
        for lane in &mut self.lanes {
            lane.truncate(lane.partition_point(|run| run.from < tick));
            if let Some(run) = lane.last_mut().filter(|run| run.last >= tick) {
                run.last = tick - 1;
                run.outcome = TaskOutcome::Running;
            }
        }
        self.is_alive.fill(true);
    }

    fn running(&mut self, lane: usize) -> Option<&mut TaskRun> {
        self.lanes[lane].last_mut().filter(|run| run.outcome == TaskOutcome::Running)
    }

    /// A task that is running is polled on every tick.
    fn end_silent(&mut self) {
        for lane in 0..self.lanes.len() {
            if !std::mem::take(&mut self.is_alive[lane])
                && let Some(run) = self.running(lane)
            {
                run.outcome = TaskOutcome::Unknown;
            }
        }
    }

    fn note(&mut self, part: TaskCall, heard: TaskRun) {
        let mut lanes = Vec::from_iter(0..self.lanes.len());
        // Of two alike, each is polled in turn.
        lanes.sort_by_key(|&lane| self.is_alive[lane]);
        let same = lanes
            .into_iter()
            .filter(|_| part != TaskCall::Start)
            .find(|&lane| self.running(lane).is_some_and(|run| run.call == heard.call));
        let lane =
            same.or_else(|| (0..self.lanes.len()).find(|&lane| self.running(lane).is_none()));
        let lane = lane.unwrap_or_else(|| {
            self.lanes.push(Vec::new());
            self.is_alive.push(true);
            self.lanes.len() - 1
        });
        self.is_alive[lane] = true;
        match self.running(lane) {
            Some(run) => *run = TaskRun { from: run.from, ..heard },
            None => self.lanes[lane].push(heard),
        }
    }
}
