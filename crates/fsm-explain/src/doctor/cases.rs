//! Groups cases into findings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use fsm_chart::{Chart, EventId, Signal, StateId};
use fsm_core::Fault;
use fsm_record::{AgentId, ChartId, Recording, Tick};

use super::overstay::is_for_rest;
use super::wording::Draft;
use super::{Case, Finding, Kind, Severity, Usage};

const MAX_FINDINGS: usize = 100;
const MAX_CASES: usize = 20;

/// Up to this many agents with the same trouble get a finding each.
const FEW_AGENTS: usize = 3;

/// What cases must share to be the same trouble.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum CaseKey {
    Fault(Fault),
    Flicker(Vec<StateId>),
    Stuck { state: StateId, usual: Tick },
    Dither(StateId),
    Dropped(EventId),
}

/// One agent's worst case, and how many it has had.
pub type WorstCase = (Case, u64);

type Trouble = (ChartId, CaseKey);

/// Of an agent that has gone it keeps only what a finding may show.
#[derive(Default)]
pub struct Cases {
    living: HashMap<AgentId, HashMap<Trouble, WorstCase>>,
    settled: HashMap<Trouble, AffectedAgents>,
}

#[derive(Default)]
struct AffectedAgents {
    /// The worst first.
    worst: Vec<WorstCase>,
    count: usize,
}

fn rank(case: Case) -> impl Ord {
    (Reverse(case.count), case.from, case.agent)
}

impl Cases {
    pub fn add(&mut self, chart: ChartId, subject: CaseKey, case: Case) {
        let adds_up = matches!(subject, CaseKey::Fault(_) | CaseKey::Dropped(_));
        let troubles = self.living.entry(case.agent).or_default();
        let merge = |(known, times): &mut WorstCase| {
            if adds_up {
                (known.to, known.count) = (case.to, known.count.saturating_add(case.count));
            } else {
                *known = std::cmp::min_by_key(*known, case, |&it| rank(it));
                *times += 1;
            }
        };
        troubles.entry((chart, subject)).and_modify(merge).or_insert((case, 1));
    }

    /// `agent` will have no more cases of the troubles that it has had.
    pub fn settle(&mut self, agent: AgentId) {
        for (trouble, case) in self.living.remove(&agent).unwrap_or_default() {
            let AffectedAgents { worst, count } = self.settled.entry(trouble).or_default();
            worst.insert(worst.partition_point(|it| rank(it.0) < rank(case.0)), case);
            worst.truncate(MAX_CASES);
            *count += 1;
        }
    }

    /// The findings, and how many more there are than fit.
    pub fn into_findings(
        mut self,
        recording: &Recording,
        usage: &BTreeMap<ChartId, Usage>,
    ) -> (Vec<Finding>, usize) {
        Vec::from_iter(self.living.keys().copied())
            .into_iter()
            .for_each(|agent| self.settle(agent));
        let mut drafts = Vec::new();
        for (&(id, ref subject), AffectedAgents { worst, count }) in &self.settled {
            let Some((chart, usage)) = recording.chart(id).zip(usage.get(&id)) else { continue };
            let severity = subject.severity(chart, usage);
            let draft = |cases, agents| Draft { severity, id, chart, subject, cases, agents };
            match *count <= FEW_AGENTS && severity == Severity::Warning {
                true => drafts.extend(worst.chunks(1).map(|one| draft(one, 1))),
                false => drafts.push(draft(worst, *count)),
            }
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
            *count <= MAX_FINDINGS / 5
        });
        (drafts.iter().map(|draft| draft.word(recording)).collect(), all - drafts.len())
    }
}

impl CaseKey {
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
                usage.has_fired(row)
                    && event != EventId::FAILED
                    && chart[row].trigger.takes(Some(Signal::Event(event)))
            }),
            // An idle agent may sway.
            Self::Dither(state) => is_for_rest(chart, state),
            _ => false,
        };
        if is_often_meant { Severity::Note } else { Severity::Warning }
    }
}
