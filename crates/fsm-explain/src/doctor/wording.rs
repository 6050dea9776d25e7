//! Puts a finding into words.

use fsm_chart::{Chart, EventId, StateId};
use fsm_record::{ChartId, Moment, Recording};

use super::cases::{CaseKey, WorstCase};
use super::usage::row_text;
use super::{Case, Finding, Severity};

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
        let name = agent.and_then(|it| it.name()).unwrap_or_else(|| worst.agent.to_string());
        let moment = agent.and_then(|agent| agent.nearest(worst.from.midpoint(worst.to)));
        let ticks = match worst.from == worst.to {
            true => format!("tick {}", worst.from),
            false => format!("ticks {} to {}", worst.from, worst.to),
        };
        let mut message = format!("agent {name}, {ticks}: {}", self.what(recording, moment));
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
            states: self.subject.states(),
            row: if let CaseKey::Fault(fault) = self.subject { fault.row } else { None },
            cases: self.cases.iter().map(|worst| worst.0).collect(),
            agents: self.agents,
        }
    }

    fn what(&self, recording: &Recording, resume_point: Option<Moment>) -> String {
        let chart = self.chart;
        let Case { agent, from, count, .. } = self.cases[0].0;
        let name = |&state: &StateId| match recording.state_name(self.id, state) {
            name if name.is_empty() => format!("`{}`", chart.path_or_name(state)),
            name => format!("`{name}`"),
        };
        let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
        match self.subject {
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
            CaseKey::Stuck { state, usual } => {
                format!("stays in {} for {count} ticks, where about {usual} is usual", name(state))
            }
            CaseKey::Dither(state) => {
                let position = resume_point.and_then(|moment| moment.position());
                let near = position.map(|[x, y]| format!(" near ({}, {})", rounded(x), rounded(y)));
                format!(
                    "moves about on one spot{} in {}, while its state and variables stand still",
                    near.unwrap_or_default(),
                    name(state)
                )
            }
            CaseKey::Dropped(event) => {
                let is_failure = *event == EventId::FAILED;
                let event = match *event == EventId::UNDECLARED {
                    true => "an undeclared event".to_owned(),
                    false if is_failure => "a failure".to_owned(),
                    false => format!("`{}`", chart.event_name(*event)),
                };
                let first = recording.agent(agent).and_then(|agent| agent.at(from));
                let state = first.map(|it| it.state_path()).filter(|path| !path.is_empty());
                let state = state.map(|path| format!(", first on a tick that ends in `{path}`"));
                let why = match self.severity {
                    Severity::Warning if is_failure => "no `on failed` applied",
                    Severity::Warning => "no transition ever takes it",
                    Severity::Note => "it is taken at other times",
                };
                format!("drops {event} {times}{} ({why})", state.unwrap_or_default())
            }
        }
    }
}

fn rounded(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

/// "a, b and c".
fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_LISTED: usize = 5;
    let more = names.len().checked_sub(MAX_LISTED + 1).map(|more| format!("{} more", more + 1));
    let mut names = Vec::from_iter(names.take(MAX_LISTED).chain(more));
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}
