//! Learns how long a stay in each state usually is, and finds those that are far longer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use fsm_chart::{Chart, StateId, StateKind};
use fsm_record::{AgentId, ChartId, Recording, Stay, Tick};

use super::cases::{CaseKey, Cases};
use super::clock::TickRatio;
use super::structure::{exits, is_default, is_end, is_initial, is_kept_from_above, only_waits};
use super::{Case, ChartState, Kind, Severity};
use crate::stays::Histogram;

/// How many of the longest stays are kept for each state.
const CANDIDATES: usize = 4096;

/// No shorter stay is worth a warning.
const MIN_SECONDS: Tick = 5;

/// With fewer agents than this, "most" says nothing.
const MIN_CROWD: usize = 3;

/// With no stay that has ended to go by, it takes this long to be worth a note.
const MIN_SECONDS_UNTRIED: Tick = 30;

/// One agent's stay in a leaf or a parent.
#[derive(Clone, Copy)]
pub struct Visit {
    pub agent: AgentId,
    pub stay: Stay,
    /// A stay that has not ended is no example of what is usual, but may still be too long.
    pub is_example: bool,
    pub is_open: bool,
    /// Of a leaf: the agent has been there before.
    pub is_return: bool,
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
    /// Of the finished stays.
    counts: Histogram,
    /// The ticks of the finished stays, and those spent elsewhere before them.
    inside: Tick,
    away: Tick,
    first_visits: usize,
    /// The stays that have not ended, and those that were not the agent's first there.
    open: usize,
    returns: usize,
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
    is_open: bool,
}

struct TypicalLength {
    median: Tick,
    /// What a stay must outlast to be a finding.
    limit: Tick,
    is_regular: bool,
}

impl Visit {
    pub fn new(agent: AgentId, stay: Stay, is_example: bool) -> Self {
        Self {
            agent,
            stay,
            is_example,
            is_open: false,
            is_return: false,
            is_first: false,
            away: 0,
            excused: 0,
        }
    }
}

impl StayLengths {
    pub fn add(&mut self, visit: Visit) {
        let Visit { agent, stay, is_example, is_open, is_return, is_first, away, excused } = visit;
        let of_state = self.0.entry((stay.chart, stay.state)).or_default();
        let length = stay.length();
        if is_example {
            of_state.counts.add(length);
            of_state.inside = of_state.inside.saturating_add(length);
            of_state.away = of_state.away.saturating_add(away);
        }
        of_state.first_visits += usize::from(is_first);
        of_state.open += usize::from(is_open);
        of_state.returns += usize::from(is_return);
        let Stay { from, until, .. } = stay;
        let length = length.saturating_sub(excused);
        let candidate = Reverse(Candidate { length, from, until, agent, is_first, is_open });
        if of_state.longest.len() < CANDIDATES {
            of_state.longest.push(candidate);
        } else if let Some(mut shortest) = of_state.longest.peek_mut().filter(|it| candidate < **it)
        {
            *shortest = candidate;
        }
    }

    /// Gives the number of states with a long stay and too few others to judge it by.
    pub fn judge(
        self,
        recording: &Recording,
        ratios: &BTreeMap<ChartId, TickRatio>,
        notes: &mut Cases,
    ) -> usize {
        let mut found = HashMap::<(ChartId, AgentId), Vec<(StateId, Case)>>::new();
        let mut unjudged = 0;
        // Children come first, so that a parent is not blamed for their overstays.
        for ((id, state), of_state) in self.0.into_iter().rev() {
            let Some(chart) = recording.chart(id) else { continue };
            let ratio = ratios.get(&id).copied().unwrap_or_default();
            let least = ratio.to_recorded(fewest_ticks(chart).max(longest_timer(chart, state)));
            let is_known = !recording.is_inferred(id);
            // A stay in a region with no children lasts as long as others make it.
            if of_state.longest.iter().all(|it| it.0.length <= least)
                || chart.is_region(state)
                || is_kept_from_above(chart, state)
                || (is_known && (is_end(chart, state) || exits(chart, state).next().is_none()))
            {
                continue;
            }
            let waits = is_known && only_waits(chart, state);
            let is_initial = is_initial(chart, state);
            if waits && is_default(chart, state) {
                continue;
            }
            let Some(usual) = of_state
                .usual()
                .or_else(|| of_state.usual_of_the_few(waits || !chart[state].kind.is_leaf()))
            else {
                if chart[state].kind.is_leaf() && !is_initial {
                    unjudged += 1;
                    let least =
                        least.max(ratio.to_recorded(MIN_SECONDS_UNTRIED * Tick::from(chart.rate)));
                    of_state
                        .never_left(recording, least)
                        .for_each(|case| notes.add(id, CaseKey::NeverLeft(state), case));
                }
                continue;
            };
            // Where an agent starts is where it idles, unless it is only ever there for a set time.
            if is_initial
                && (!usual.is_regular
                    || usual.median < ratio.to_recorded(Tick::from(chart.rate) / 4))
            {
                continue;
            }
            for Candidate { from, until, agent, is_open, .. } in
                of_state.longer_than(usual.limit.max(least))
            {
                let case = Case::new(agent, from, until - 1, until - from);
                let known = found.entry((id, agent)).or_default();
                let inner = known.iter().filter(|(inner, it)| {
                    chart.is_below(*inner, state) && (from..until).contains(&it.from)
                });
                if inner.map(|(_, it)| it.count).fold(0, Tick::saturating_add) < case.count / 2 {
                    known.push((state, case));
                    // When an event comes is up to the game.
                    let is_often_meant = waits && !(is_open && usual.is_regular);
                    let severity = if is_often_meant { Severity::Note } else { Severity::Warning };
                    notes.add(id, CaseKey::Stuck { state, usual: usual.median, severity }, case);
                }
            }
        }
        unjudged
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

    /// Where most agents have stayed, and a few have passed through once, at one pace.
    fn usual_of_the_few(&self, may_stay: bool) -> Option<TypicalLength> {
        let count = self.counts.count();
        let (low, high) = (self.counts.ranked(0)?, self.counts.ranked(count - 1)?);
        let is_passage = !may_stay && count >= 2 && high <= 2 * low && self.returns == 0;
        (is_passage && self.open >= MIN_CROWD.max(count as usize)).then_some(TypicalLength {
            median: low,
            limit: 25 * high,
            is_regular: true,
        })
    }

    /// If no stay has ended, those that are nearly all of their agents' lives, of most agents.
    fn never_left(&self, recording: &Recording, least: Tick) -> impl Iterator<Item = Case> {
        let is_a_life = |it: &&Candidate| {
            let born = recording.agent(it.agent).map_or(0, |agent| *agent.life().start());
            it.is_open && it.length > least.max(10 * it.from.saturating_sub(born))
        };
        let mut lives = Vec::from_iter(self.longest.iter().map(|it| &it.0).filter(is_a_life));
        if self.counts.count() > 0 || 2 * lives.len() < recording.agents().len().min(CANDIDATES) {
            lives.clear();
        }
        lives.into_iter().map(|it| Case::new(it.agent, it.from, it.until - 1, it.until - it.from))
    }

    /// The fewer and the more scattered the lengths, the more it takes to stand out from them.
    fn usual(&self) -> Option<TypicalLength> {
        let count = self.counts.count();
        let ranked = |rank| self.counts.ranked(rank);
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

/// The length of a long stay that is final, allowed, or that its own timer is to end. Else 0.
pub fn meant_length(chart: &Chart, stay: Stay, ratio: TickRatio) -> Tick {
    let length = stay.length();
    // A machine that is not ticked on every tick of the recording may run over by one of its own.
    let timed = || ratio.to_recorded(longest_timer(chart, stay.state) + 1);
    let is_meant = length > ratio.to_recorded(fewest_ticks(chart))
        && (length <= timed()
            || chart[stay.state].kind == StateKind::Final
            || chart.allows_in(Kind::Stuck, stay.state));
    if is_meant { length } else { 0 }
}

/// A stay that a timer of its own is still to end is as long as was meant.
fn longest_timer(chart: &Chart, state: StateId) -> Tick {
    let delays = chart[state].timers.iter().filter_map(|&timer| chart[timer].fixed_ticks());
    delays.max().unwrap_or(0) as Tick
}
