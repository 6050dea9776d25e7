//! Puts a finding into words.

use fsm_chart::{Chart, EventId, StateId};
use fsm_record::{AgentId, ChartId, Moment, Recording, Sample};

use super::cases::{CaseKey, WorstCase};
use super::numbers::Extreme;
use super::usage::row_text;
use super::{Case, Finding, Severity};
use crate::counted;

/// A finding before it is worded.
pub struct Draft<'a> {
    pub severity: Severity,
    pub id: ChartId,
    pub chart: &'a Chart,
    pub subject: &'a CaseKey,
    pub cases: &'a [WorstCase],
    pub agents: usize,
}

impl Draft<'_> {
    pub fn word(&self, recording: &Recording) -> Finding {
        let (worst, times) = self.cases[0];
        let agent = recording.agent(worst.agent);
        let name = agent_name(recording, worst.agent);
        let moment = agent.and_then(|agent| agent.nearest(worst.from.midpoint(worst.to)));
        let ticks = match worst.from == worst.to {
            true => format!("tick {}", worst.from),
            false => format!("ticks {} to {}", worst.from, worst.to),
        };
        let mut message =
            format!("agent {name}, {ticks}: {}", self.what(recording, moment.as_ref()));
        if times > 1 {
            message += &format!("; the worst of {times} times");
        }
        match self.agents - 1 {
            0 => {}
            1 => message += "; so does 1 other agent",
            others => message += &format!("; so do {others} other agents"),
        }
        Finding {
            kind: self.subject.kind(),
            severity: self.severity,
            message,
            chart: self.id,
            states: self.subject.states(self.chart),
            row: self.subject.row(),
            cases: self.cases.iter().map(|worst| worst.0).collect(),
            agents: self.agents,
        }
    }

    fn what(&self, recording: &Recording, resume_point: Option<&Moment>) -> String {
        let chart = self.chart;
        let Case { count, evidence, .. } = self.cases[0].0;
        let name = |&state: &StateId| self.name(recording, state);
        let times = self.times();
        let written = |row| format!("`{}`", chart.show_row(row));
        let place = |word: &str| {
            let position = resume_point.and_then(Moment::position);
            position
                .map(|[x, y]| format!(" {word} ({}, {})", rounded(x), rounded(y)))
                .unwrap_or_default()
        };
        match self.subject {
            CaseKey::Extreme { name, extreme, .. } => self.extreme(recording, name, *extreme),
            &CaseKey::Deadlock { state, event, other, agents } => {
                format!(
                    "waits in {} for `{}` from {}",
                    name(&state),
                    chart.event_name(event),
                    self.awaited(recording, other, agents)
                )
            }
            &CaseKey::EarlyEvent { event, state, is_waiting } => {
                self.early_event(event, &name(&state), is_waiting)
            }
            CaseKey::EndlessTask(state) => {
                let others = match evidence {
                    0 => "it has never ended".to_owned(),
                    longest => format!("it took at most {longest} before"),
                };
                format!(
                    "{} is still running after {count} ticks; {others}",
                    self.task(recording, *state)
                )
            }
            CaseKey::FailingTask(state) => {
                let before = match evidence {
                    0 => "and is never done".to_owned(),
                    done => format!("after it was done {}", counted(done, "time")),
                };
                format!("{} fails {times} in a row, {before}", self.task(recording, *state))
            }
            &CaseKey::Starved { row, by } => format!(
                "the guard of {} in {} holds {times}, but {} comes first each time",
                written(row),
                name(&chart[row].source),
                written(by)
            ),
            CaseKey::NeverLeft(state) => format!(
                "stays in {} for {count} ticks, to the end, and no agent ever leaves it",
                name(state)
            ),
            CaseKey::Stopped(states, _) => format!(
                "stands still{} for {count} ticks in {}, where it had moved for {evidence}",
                place("at"),
                list(states.iter().map(name))
            ),
            &CaseKey::TimerReset(row) => format!(
                "{} in {} has counted for {count} ticks, but is always restarted before it reaches {evidence}",
                written(row),
                name(&chart[row].source)
            ),
            CaseKey::NoProgress { lost, cycle } => format!(
                "keeps going round {}, but has not reached {} for {count} ticks, where it used to about every {evidence}",
                list(cycle.iter().map(name)),
                list(lost.iter().map(name))
            ),
            &CaseKey::Invariant(at) => {
                let invariant = &chart.invariants[at];
                let values = super::invariants::values(recording, self.id, at, self.cases[0].0);
                let first =
                    values.map(|values| format!(", first with {values}")).unwrap_or_default();
                format!(
                    "breaks `{}` in {} {times}{first}",
                    chart.excerpt(invariant.span),
                    name(&invariant.state)
                )
            }
            CaseKey::Fault(fault) => {
                let row = fault.row.map(|row| format!("`{}`", row_text(chart, row)));
                format!("faults {times} in {}: {}", row.unwrap_or(name(&fault.state)), fault.kind)
            }
            CaseKey::Flicker(states) => match &states[..] {
                [state] => format!("leaves and re-enters {} {times}", name(state)),
                _ => {
                    format!("flickers between {}, changing {times}", list(states.iter().map(name)))
                }
            },
            CaseKey::Stuck { state, usual, .. } => {
                format!("stays in {} for {count} ticks, where about {usual} is usual", name(state))
            }
            CaseKey::Dither(state) => format!(
                "moves about on one spot{} in {}, while its state and variables stand still",
                place("near"),
                name(state)
            ),
            CaseKey::Dropped(event) => self.dropped(recording, *event),
        }
    }

    fn name(&self, recording: &Recording, state: StateId) -> String {
        match recording.state_name(self.id, state) {
            name if name.is_empty() => format!("`{}`", self.chart.path_or_name(state)),
            name => format!("`{name}`"),
        }
    }

    fn times(&self) -> String {
        match self.cases[0].0.count {
            1 => "once".to_owned(),
            count => format!("{count} times"),
        }
    }

    fn task(&self, recording: &Recording, state: StateId) -> String {
        let task = self.chart[state].task.as_ref().map(|task| self.chart.excerpt(task.span));
        format!("the task `{}` of {}", task.unwrap_or_default(), self.name(recording, state))
    }

    fn extreme(&self, recording: &Recording, value: &str, extreme: Extreme) -> String {
        let Case { agent, from, evidence, .. } = self.cases[0].0;
        let what = match extreme {
            Extreme::Nan => "turns NaN",
            Extreme::Infinite => "turns infinite",
            Extreme::Saturated => "reaches the limit of an `i32`",
        };
        let before = Sample::Number(f64::from_bits(evidence)).show_rounded(self.chart);
        let first = recording
            .agent(agent)
            .and_then(|agent| agent.at(from))
            .filter(|it| it.chart_id() == self.id);
        let leaves = Vec::from_iter(
            first.iter().flat_map(Moment::leaves).map(|leaf| self.name(recording, leaf)),
        );
        let state = if leaves.is_empty() {
            String::new()
        } else {
            format!(" in {}", list(leaves.into_iter()))
        };
        format!("`{value}` {what}{state}, from {before} on the tick before")
    }

    /// The next agent in a ring of so many that wait for each other.
    fn awaited(
        &self,
        recording: &Recording,
        (id, state, event): (ChartId, StateId, EventId),
        agents: usize,
    ) -> String {
        format!(
            "agent {}, which waits in `{}` for `{}` from {}",
            agent_name(recording, AgentId(self.cases[0].0.evidence as u32)),
            recording.state_name(id, state),
            recording.chart(id).map_or("", |it| it.event_name(event)),
            if agents == 2 { "it".to_owned() } else { format!("the next, in a ring of {agents}") },
        )
    }

    fn early_event(&self, event: EventId, state: &str, is_waiting: bool) -> String {
        let Case { count, evidence, .. } = self.cases[0].0;
        let early = if evidence == 0 { "just".to_owned() } else { counted(evidence, "tick") };
        let then = match is_waiting {
            true => format!("and then waits there for it for {count} ticks, to the end"),
            false => format!("which waits for it in vain; that happens {} in a row", self.times()),
        };
        format!("drops `{}` {early} before it enters {state}, {then}", self.chart.event_name(event))
    }

    fn dropped(&self, recording: &Recording, event: EventId) -> String {
        let Case { agent, from, .. } = self.cases[0].0;
        let what = match event {
            EventId::UNDECLARED => "an undeclared event".to_owned(),
            EventId::FAILED => "a failure".to_owned(),
            _ => format!("`{}`", self.chart.event_name(event)),
        };
        let first = recording.agent(agent).and_then(|agent| agent.at(from));
        let state = first.map(|it| it.state_path()).filter(|path| !path.is_empty());
        let state = state.map(|path| format!(", first on a tick that ends in `{path}`"));
        let why = match self.severity {
            Severity::Warning if event == EventId::FAILED => "no `on failed` applied",
            Severity::Warning => "no transition ever takes it",
            Severity::Note => "it is taken at other times",
        };
        format!("drops {what} {}{} ({why})", self.times(), state.unwrap_or_default())
    }
}

fn agent_name(recording: &Recording, agent: AgentId) -> String {
    recording.agent(agent).and_then(|it| it.name()).unwrap_or_else(|| agent.to_string())
}

/// "1 tick", "2 ticks".
fn rounded(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

/// "a, b and c".
fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_LISTED: usize = 5;
    let more = names.len().checked_sub(MAX_LISTED + 1).map(|more| format!("{} more", more + 1));
    let mut names = Vec::from_iter(names.take(MAX_LISTED).chain(more));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
