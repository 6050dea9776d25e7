//! Learns how long a stay in each state usually is, and finds those that are far longer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use fsm_chart::model::Trigger;
use fsm_chart::{Chart, Signal, StateId, StateKind};
use fsm_record::{AgentId, ChartId, Recording, Stay, Tick};

use super::cases::{CaseKey, Cases};
use super::clock::TickRatio;
use super::{Case, ChartState};

/// How many of the longest stays are kept for each state.
const CANDIDATES: usize = 4096;

/// No shorter stay is worth a warning.
const MIN_SECONDS: Tick = 5;

/// Where an agent may stay for good, in any game.
const IDLE_STATE_NAMES: [&str; 12] = [
    "idle", "idling", "rest", "resting", "dead", "done", "off", "inactive", "disabled", "dormant",
    "standby", "finished",
];

/// One agent's stay in a leaf or a parent.
#[derive(Clone, Copy)]
pub struct Visit {
    pub agent: AgentId,
    pub stay: Stay,
    /// A stay that has not ended is no example of what is usual, but may still be too long.
    pub is_example: bool,
    /// Of a parent: the agent has never left it before.
    pub is_first: bool,
    /// Of a parent: how long the agent had been elsewhere.
    pub away: Tick,
    /// The long step that ended it, or of a parent the longest stay inside it that was meant to be long.
    pub excused: Tick,
}

#[derive(Default)]
pub struct StayLengths(BTreeMap<ChartState, StateLengths>);

#[derive(Default)]
struct StateLengths {
    /// How many finished stays have each length, to its first few bits.
    counts: BTreeMap<Tick, u64>,
    /// The ticks of the finished stays, and those spent elsewhere before them.
    inside: Tick,
    away: Tick,
    first_visits: usize,
    longest: BinaryHeap<Reverse<Candidate>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Without what is excused.
    length: Tick,
    from: Tick,
    until: Tick,
    agent: AgentId,
    is_first: bool,
}

struct TypicalLength {
    median: Tick,
    /// What a stay must outlast to be a finding.
    limit: Tick,
    is_regular: bool,
}

impl Visit {
    pub fn new(agent: AgentId, stay: Stay, is_example: bool) -> Self {
        Self { agent, stay, is_example, is_first: false, away: 0, excused: 0 }
    }
}

impl StayLengths {
    pub fn add(&mut self, Visit { agent, stay, is_example, is_first, away, excused }: Visit) {
        let of_state = self.0.entry((stay.chart, stay.state)).or_default();
        let length = stay.length();
        if is_example {
            let coarse = length.max(1).ilog2().saturating_sub(6);
            *of_state.counts.entry(length >> coarse << coarse).or_default() += 1;
            of_state.inside = of_state.inside.saturating_add(length);
            of_state.away = of_state.away.saturating_add(away);
        }
        of_state.first_visits += usize::from(is_first);
        let Stay { from, until, .. } = stay;
        let length = length.saturating_sub(excused);
        let candidate = Reverse(Candidate { length, from, until, agent, is_first });
        if of_state.longest.len() < CANDIDATES {
            of_state.longest.push(candidate);
        } else if let Some(mut shortest) = of_state.longest.peek_mut().filter(|it| candidate < **it)
        {
            *shortest = candidate;
        }
    }

    pub fn judge(
        self,
        recording: &Recording,
        ratios: &BTreeMap<ChartId, TickRatio>,
        notes: &mut Cases,
    ) {
        let mut found = HashMap::<(ChartId, AgentId), Vec<(StateId, Case)>>::new();
        // Children come first, so that a parent is not blamed for their overstays.
        for ((id, state), of_state) in self.0.into_iter().rev() {
            let Some((chart, usual)) = recording.chart(id).zip(of_state.usual()) else { continue };
            let waits = || !recording.is_inferred(id) && only_waits(chart, state);
            // A stay in a region with no children lasts as long as others make it.
            if chart.is_region(state)
                || is_kept_from_above(chart, state)
                || is_for_rest(chart, state)
                || (is_home(chart, state) && (!usual.is_regular || waits()))
            {
                continue;
            }
            let ratio = ratios.get(&id).copied().unwrap_or_default();
            let least = ratio.to_recorded(fewest_ticks(chart).max(longest_timer(chart, state)));
            let limit = usual.limit.max(least);
            for Candidate { from, until, agent, .. } in of_state.longer_than(limit) {
                let case = Case::new(agent, from, until - 1, until - from);
                let known = found.entry((id, agent)).or_default();
                let inner = known.iter().filter(|(inner, it)| {
                    chart.is_below(*inner, state) && (from..until).contains(&it.from)
                });
                if inner.map(|(_, it)| it.count).fold(0, Tick::saturating_add) < case.count / 2 {
                    known.push((state, case));
                    notes.add(id, CaseKey::Stuck { state, usual: usual.median }, case);
                }
            }
        }
    }
}

impl StateLengths {
    /// The overstays. It is none never to have left a parent in which agents live, such as `Alive`:
    /// one that most of them stay in, or where those who left had spent most of their time.
    fn longer_than(self, limit: Tick) -> Vec<Candidate> {
        let mut long = Vec::from_iter(self.longest.into_iter().map(|it| it.0));
        long.retain(|it| it.length > limit);
        let settlers = long.iter().filter(|it| it.is_first).count();
        if settlers > self.first_visits.min(CANDIDATES) / 2 || self.inside / 3 >= self.away {
            long.retain(|it| !it.is_first);
        }
        long
    }

    /// The fewer and the more scattered the lengths, the more it takes to stand out from them.
    fn usual(&self) -> Option<TypicalLength> {
        let count: u64 = self.counts.values().sum();
        let ranked = |rank: u64| {
            let mut below = 0;
            let found = self.counts.iter().find(|&(_, count)| {
                below += count;
                below > rank
            });
            found.map(|(&length, _)| length)
        };
        // The few longest are left out, because they are the suspects.
        let high = ranked(count.checked_sub(1 + (count / 50).max(1))?)?;
        let low = ranked(count / 10)?;
        let median = ranked(count / 2)?;
        let is_regular = high <= 2 * low;
        let factor = match count {
            4.. if is_regular => 5,
            30.. => 10,
            8.. => 25,
            _ => return None,
        };
        Some(TypicalLength { median, limit: factor * high, is_regular })
    }
}

fn fewest_ticks(chart: &Chart) -> Tick {
    MIN_SECONDS * Tick::from(chart.rate)
}

/// The length of a long stay that is a rest, or that its own timer is to end. Else 0.
pub fn meant_length(chart: &Chart, stay: Stay, ratio: TickRatio) -> Tick {
    let length = stay.length();
    // A machine that is not ticked on every tick of the recording may run over by one of its own.
    let timed = || ratio.to_recorded(longest_timer(chart, stay.state) + 1);
    let is_meant = length > ratio.to_recorded(fewest_ticks(chart))
        && (length <= timed() || is_for_rest(chart, stay.state));
    if is_meant { length } else { 0 }
}

pub fn is_for_rest(chart: &Chart, state: StateId) -> bool {
    let is_named_so = |above: StateId| {
        IDLE_STATE_NAMES.iter().any(|word| chart[above].decl.name.eq_ignore_ascii_case(word))
    };
    chart[state].kind == StateKind::Final || chart.lineage(state).any(is_named_so)
}

/// Whether an agent to which nothing happens is in `state`.
fn is_home(chart: &Chart, state: StateId) -> bool {
    chart.lineage(state).all(|above| {
        let starts_there = |parent: StateId| {
            chart[parent].initial.targets.iter().any(|&target| chart.is_within(target, above))
        };
        chart.is_region(above) || chart[above].parent.is_none_or(starts_there)
    })
}

/// Whether it is the one state of its region, and so lasts as long as the parallel state does.
fn is_kept_from_above(chart: &Chart, state: StateId) -> bool {
    let is_alone_in = |parent| chart.subtree(parent).skip(1).all(|it| chart.is_within(it, state));
    chart[state].parent.is_some_and(|parent| chart.is_region(parent) && is_alone_in(parent))
        && chart[state].rows.iter().all(|&row| chart[row].domain.is_none())
}

/// Whether only an event of the game's can end a stay.
fn only_waits(chart: &Chart, state: StateId) -> bool {
    let around = chart.lineage(state).skip(1).chain(chart.subtree(state));
    let rows = around.flat_map(|source| &chart[source].rows).map(|&row| &chart[row]);
    rows.filter(|row| row.domain.is_some_and(|domain| !chart.is_within(domain, state))).all(|row| {
        row.trigger != Trigger::When
            && row.trigger.signals().iter().all(|signal| matches!(signal, Signal::Event(_)))
    })
}

/// A stay that a timer of its own is still to end is as long as was meant.
fn longest_timer(chart: &Chart, state: StateId) -> Tick {
    let delays = chart[state].timers.iter().filter_map(|&timer| chart[timer].fixed_ticks());
    delays.max().unwrap_or(0) as Tick
}
