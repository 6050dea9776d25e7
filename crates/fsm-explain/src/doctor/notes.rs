//! Groups cases into findings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use fsm_chart::{Chart, EventId, Signal, StateId};
use fsm_core::Fault;
use fsm_record::{AgentId, ChartId, Recording, Tick};

use super::overstay::is_for_rest;
use super::wording::Draft;
use super::{Case, Finding, Kind, Severity, Usage};

const MOST_FINDINGS: usize = 100;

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
pub type Worst = (Case, u64);

#[derive(Default)]
pub struct Notes(HashMap<(ChartId, Subject), HashMap<AgentId, Worst>>);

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
    pub fn kind(&self) -> Kind {
        match self {
            Self::Fault(_) => Kind::Fault,
            Self::Flicker(_) => Kind::Flicker,
            Self::Stuck { .. } => Kind::Stuck,
            Self::Dither(_) => Kind::Dither,
            Self::Dropped(_) => Kind::Dropped,
        }
    }

    pub fn states(&self) -> Vec<StateId> {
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
