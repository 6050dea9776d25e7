//! Groups cases into findings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use fsm_record::{AgentId, ChartId, Recording, Tick};

use super::clock::TickRatio;
pub use super::key::CaseKey;
use super::wording::Draft;
use super::{Allow, Case, Finding, Kind, Severity, Usage};

const MAX_OF_A_KIND: usize = 20;
const MAX_CASES: usize = 20;

/// Up to this many agents with the same trouble get a finding each.
const FEW_AGENTS: usize = 3;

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

/// Where the checks of one agent file their cases.
pub struct AgentCases<'a> {
    pub all: &'a mut Cases,
    pub agent: AgentId,
    pub chart: ChartId,
    pub is_log: bool,
    pub rate: u32,
    pub ratio: TickRatio,
}

impl AgentCases<'_> {
    /// So many of the machine's seconds, in the recording's ticks.
    pub fn seconds(&self, seconds: Tick) -> Tick {
        self.ratio.to_recorded(seconds * Tick::from(self.rate))
    }

    pub fn add(&mut self, key: CaseKey, ticks: RangeInclusive<Tick>, count: u64, evidence: u64) {
        let (from, to) = ticks.into_inner();
        self.all.add(self.chart, key, Case { agent: self.agent, from, to, count, evidence });
    }
}

fn rank(case: Case) -> impl Ord {
    (Reverse(case.count), case.from, case.agent)
}

impl Cases {
    pub fn add(&mut self, chart: ChartId, subject: CaseKey, case: Case) {
        let adds_up =
            matches!(subject, CaseKey::Fault(_) | CaseKey::Invariant(_) | CaseKey::Dropped(_));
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
        allowed: &[Allow],
    ) -> (Vec<Finding>, usize) {
        Vec::from_iter(self.living.keys().copied())
            .into_iter()
            .for_each(|agent| self.settle(agent));
        let mut drafts = Vec::new();
        for (&(id, ref subject), AffectedAgents { worst, count }) in &self.settled {
            let Some((chart, usage)) = recording.chart(id).zip(usage.get(&id)) else { continue };
            let first = worst[0].0;
            let moment = recording
                .agent(first.agent)
                .and_then(|it| it.at(first.from))
                .filter(|it| it.chart_id() == id);
            let active = Vec::from_iter(moment.iter().flat_map(fsm_record::Moment::leaves));
            let severity = subject.severity(chart, recording.is_inferred(id), usage);
            let Some(severity) =
                severity.filter(|_| !subject.is_allowed(recording, id, &active, allowed))
            else {
                continue;
            };
            let draft = |cases, agents| Draft { severity, id, chart, subject, cases, agents };
            match *count <= FEW_AGENTS && severity == Severity::Warning {
                true => drafts.extend(worst.chunks(1).map(|one| draft(one, 1))),
                false => drafts.push(draft(worst, *count)),
            }
        }
        drafts.sort_by_cached_key(|it| {
            (it.severity, it.subject.kind(), rank(it.cases[0].0), format!("{:?}", it.subject))
        });
        let explained = Vec::from_iter(
            drafts.iter().map(|draft| drafts.iter().any(|cause| explains(cause, draft))),
        );
        let mut explained = explained.into_iter();
        drafts.retain(|_| explained.next() == Some(false));
        // So that a flood of one kind hides no other.
        let mut counts = BTreeMap::<Kind, usize>::new();
        let all = drafts.len();
        drafts.retain(|draft| {
            let count = counts.entry(draft.subject.kind()).or_default();
            *count += 1;
            *count <= MAX_OF_A_KIND
        });
        (drafts.iter().map(|draft| draft.word(recording)).collect(), all - drafts.len())
    }
}

/// Whether `effect` only tells less of what `cause` tells: an agent that waits in vain is stuck, and one
/// that is stuck stands still.
fn explains(cause: &Draft, effect: &Draft) -> bool {
    use Kind::{Deadlock, EarlyEvent, NoProgress, Starved, Stopped, Stuck, Task};
    let is_cause = matches!(
        (cause.subject.kind(), effect.subject.kind()),
        (Deadlock | EarlyEvent | Task, Stuck | Stopped)
            | (Stuck, Stopped | NoProgress)
            | (Starved, NoProgress)
    );
    let is_covered = |(case, _): &WorstCase| {
        cause.cases.iter().any(|(it, _)| {
            it.agent == case.agent && (it.from..=it.to).contains(&case.from.midpoint(case.to))
        })
    };
    is_cause && cause.severity <= effect.severity && effect.cases.iter().all(is_covered)
}
