//! Finds an agent that stands still in a state in which it used to move.

use fsm_chart::StateId;
use fsm_record::Tick;

use super::Severity;
use super::cases::{AgentCases, CaseKey};

/// It used to move if it has made this many moves, over this many seconds.
const MIN_MOVES: u64 = 20;
const MIN_SECONDS: Tick = 5;

/// And has moved for this many times as long as it stood. A stop is as much longer than any other.
const MIN_MULTIPLE: Tick = 4;

/// A stop is a warning after this many seconds if it lasts to the end, and this many if not.
const WARNING_SECONDS: [Tick; 2] = [15, 60];

/// Fewer lines of a log do not show that it stood between them.
const MIN_LINES: u64 = 4;

#[derive(Default)]
pub struct Stopped {
    /// For each set of active leaves that it has had. The last is the present one.
    paces: Vec<Pace>,
    still_since: Option<Tick>,
    lines: u64,
}

#[derive(Default)]
struct Pace {
    leaves: Vec<StateId>,
    moves: u64,
    /// In ticks.
    moving: Tick,
    standing: Tick,
    longest_pause: Tick,
    /// A stop that stands out, with the ticks of moving before it.
    stop: Option<(Tick, Tick, Tick)>,
}

impl Stopped {
    pub fn enter(&mut self, leaves: Vec<StateId>) {
        let known = self.paces.iter().position(|pace| pace.leaves == leaves);
        let pace = known
            .map_or_else(|| Pace { leaves, ..Pace::default() }, |at| self.paces.swap_remove(at));
        self.paces.push(pace);
    }

    pub fn add_lines(&mut self, count: u64) {
        self.lines += count;
    }

    pub fn moved(&mut self, tick: Tick, cases: &AgentCases) {
        let brief = self.end_pause(tick, cases);
        if let Some(pace) = self.paces.last_mut() {
            pace.moves += 1;
            pace.moving += brief;
        }
    }

    /// Something else has changed.
    pub fn interrupt(&mut self, tick: Tick, cases: &AgentCases) {
        let brief = self.end_pause(tick, cases);
        self.paces.last_mut().into_iter().for_each(|pace| pace.standing += brief);
    }

    /// Gives its length if it was too brief to count as standing.
    fn end_pause(&mut self, tick: Tick, cases: &AgentCases) -> Tick {
        let from = self.still_since.replace(tick).unwrap_or(tick);
        let length = tick.saturating_sub(from);
        let is_unseen = std::mem::take(&mut self.lines) < MIN_LINES && cases.is_log;
        let Some(pace) = self.paces.last_mut().filter(|_| !is_unseen && length > cases.seconds(1))
        else {
            return length;
        };
        let least = cases.seconds(MIN_SECONDS);
        let used_to_move =
            pace.moves >= MIN_MOVES && pace.moving >= least.max(MIN_MULTIPLE * pace.standing);
        if used_to_move && length >= least.max(MIN_MULTIPLE * pace.longest_pause) {
            pace.stop = Some((from, tick, pace.moving));
        } else {
            // To stand so long again is a habit.
            pace.stop.take_if(|(from, to, _)| MIN_MULTIPLE * length > *to - *from);
        }
        pace.standing += length;
        pace.longest_pause = pace.longest_pause.max(length);
        0
    }

    pub fn finish(mut self, last: Tick, cases: &mut AgentCases) {
        self.end_pause(last, cases);
        for Pace { leaves, stop, .. } in self.paces {
            let Some((from, to, moving)) = stop.filter(|_| !leaves.is_empty()) else { continue };
            let is_long = to - from >= cases.seconds(WARNING_SECONDS[usize::from(to < last)]);
            let severity = if is_long { Severity::Warning } else { Severity::Note };
            cases.add(CaseKey::Stopped(leaves, severity), from..=to, to - from, moving);
        }
    }
}
