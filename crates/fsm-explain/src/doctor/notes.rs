//! Groups cases into findings, and words them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use fsm_chart::{Chart, EventId, Signal, StateId};
use fsm_core::Fault;
use fsm_record::{AgentId, ChartId, Moment, Recording, Tick};

use super::overstay::is_for_rest;
use super::usage::row_text;
use super::{Case, Finding, Kind, Severity, Usage};

const MOST_FINDINGS: usize = 100;
const MOST_CASES: usize = 20;

/// Up to this many agents with the same trouble get a finding each.
const FEW_AGENTS: usize = 3;

/// What cases must share to be the same trouble.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Fault(Fault),
    Flicker(Vec<StateId>),
    Stuck { state: StateId, usual: Tick },
    Dither(StateId),
    Dropped(EventId),
}

/// One agent's worst case, and how many it has had.
type Worst = (Case, u64);

#[derive(Default)]
pub struct Notes(HashMap<(ChartId, Subject), HashMap<AgentId, Worst>>);

/// A finding before it is worded.
struct Draft<'a> {
    severity: Severity,
    id: ChartId,
    chart: &'a Chart,
    subject: &'a Subject,
    cases: Vec<Worst>,
}

fn rank(case: Case) -> impl Ord {
    (Reverse(case.count), case.from, case.agent)
}

impl Notes {
    pub fn add(&mut self, chart: ChartId, subject: Subject, case: Case) {
        let adds_up = matches!(subject, Subject::Fault(_) | Subject::Dropped(_));
        let agents = self.0.entry((chart, subject)).or_default();
        let merge = |(known, times): &mut Worst| {
            if adds_up {
                (known.to, known.count) = (case.to, known.count.saturating_add(case.count));
            } else {
                (*known, *times) = (std::cmp::min_by_key(*known, case, |&it| rank(it)), *times + 1);
            }
        };
        agents.entry(case.agent).and_modify(merge).or_insert((case, 1));
    }

    /// The findings, and how many more there are than fit.
    pub fn into_findings(
        self,
        recording: &Recording,
        usage: &BTreeMap<ChartId, Usage>,
    ) -> (Vec<Finding>, usize) {
        let mut drafts = Vec::new();
        for (&(id, ref subject), agents) in &self.0 {
            let Some((chart, usage)) = recording.chart(id).zip(usage.get(&id)) else { continue };
            let severity = subject.severity(chart, usage);
            let mut cases = Vec::from_iter(agents.values().copied());
            cases.sort_by_key(|worst| rank(worst.0));
            let is_few = cases.len() <= FEW_AGENTS && severity == Severity::Warning;
            let groups = cases.chunks(if is_few { 1 } else { cases.len() });
            drafts.extend(groups.map(|it| Draft {
                severity,
                id,
                chart,
                subject,
                cases: it.to_vec(),
            }));
        }
        drafts.sort_by_cached_key(|it| {
            (it.severity, it.subject.kind(), rank(it.cases[0].0), it.subject.order())
        });
        // So that a flood of one kind hides no other.
        let mut counts = BTreeMap::<Kind, usize>::new();
        let all = drafts.len();
        drafts.retain(|draft| {
            let count = counts.entry(draft.subject.kind()).or_default();
            *count += 1;
            *count <= MOST_FINDINGS / 5
        });
        (drafts.iter().map(|draft| draft.word(recording)).collect(), all - drafts.len())
    }
}

impl Subject {
    fn kind(&self) -> Kind {
        match self {
            Self::Fault(_) => Kind::Fault,
            Self::Flicker(_) => Kind::Flicker,
            Self::Stuck { .. } => Kind::Stuck,
            Self::Dither(_) => Kind::Dither,
            Self::Dropped(_) => Kind::Dropped,
        }
    }

    fn states(&self) -> Vec<StateId> {
        match self {
            Self::Fault(Fault { state, .. }) | Self::Stuck { state, .. } | Self::Dither(state) => {
                vec![*state]
            }
            Self::Flicker(states) => states.clone(),
            Self::Dropped(_) => Vec::new(),
        }
    }

    /// Settles ties, so that a recording always gets the same report.
    fn order(&self) -> (Vec<StateId>, Option<u32>, String) {
        match self {
            Self::Fault(it) => (self.states(), it.row.map(|row| row.0), it.kind.to_string()),
            Self::Dropped(event) => (Vec::new(), Some(event.0), String::new()),
            _ => (self.states(), None, String::new()),
        }
    }

    fn severity(&self, chart: &Chart, usage: &Usage) -> Severity {
        let is_often_meant = match *self {
            // Games tell everyone of things that only some states care about.
            Self::Dropped(event) => chart.row_ids().any(|row| {
                usage.firings(row) > 0 && chart[row].trigger.takes(Some(Signal::Event(event)))
            }),
            // An idle agent may sway.
            Self::Dither(state) => is_for_rest(chart, state),
            _ => false,
        };
        if is_often_meant { Severity::Note } else { Severity::Warning }
    }
}

impl Draft<'_> {
    fn word(&self, recording: &Recording) -> Finding {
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
        match self.cases.len() - 1 {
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
            row: if let Subject::Fault(fault) = self.subject { fault.row } else { None },
            cases: self.cases.iter().take(MOST_CASES).map(|worst| worst.0).collect(),
            agents: self.cases.len(),
        }
    }

    fn what(&self, recording: &Recording, midway: Option<Moment>) -> String {
        let (chart, Case { agent, from, count, .. }) = (self.chart, self.cases[0].0);
        let name = |&state: &StateId| match recording.state_name(self.id, state) {
            name if name.is_empty() => format!("`{}`", chart.path_or_name(state)),
            name => format!("`{name}`"),
        };
        let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
        match self.subject {
            Subject::Fault(fault) => {
                let row = fault.row.map(|row| format!("`{}`", row_text(chart, row)));
                format!("faults {times} in {}: {}", row.unwrap_or(name(&fault.state)), fault.kind)
            }
            Subject::Flicker(states) => match &states[..] {
                [state] => format!("leaves and re-enters {} {times}", name(state)),
                _ => {
                    format!("flickers between {}, changing {times}", list(states.iter().map(name)))
                }
            },
            Subject::Stuck { state, usual } => {
                format!("stays in {} for {count} ticks, where about {usual} is usual", name(state))
            }
            Subject::Dither(state) => {
                let position = midway.and_then(|moment| moment.position());
                let near = position.map(|[x, y]| format!(" near ({}, {})", rounded(x), rounded(y)));
                format!(
                    "moves about on one spot{} in {}, while its state and variables stand still",
                    near.unwrap_or_default(),
                    name(state)
                )
            }
            Subject::Dropped(event) => {
                let event = match *event == EventId::UNDECLARED {
                    true => "an undeclared event".to_owned(),
                    false => format!("`{}`", chart.event_name(*event)),
                };
                let first = recording.agent(agent).and_then(|agent| agent.at(from));
                let state = first.map(|it| it.state_path()).filter(|path| !path.is_empty());
                let state = state.map(|path| format!(", first on a tick that ends in `{path}`"));
                let why = match self.severity {
                    Severity::Warning => "no row ever takes it",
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
    const MOST: usize = 5;
    let more = names.len().checked_sub(MOST + 1).map(|more| format!("{} more", more + 1));
    let mut names = Vec::from_iter(names.take(MOST).chain(more));
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}
