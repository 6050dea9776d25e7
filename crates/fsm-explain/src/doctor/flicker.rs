//! Finds an agent that goes round a few states with hardly any time in each.

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, ChartId, Tick};

use super::Case;
use super::cases::{CaseKey, Cases};

/// Fewer stays than this may be one quick decision.
const MIN_STAYS: u64 = 8;

/// A streak goes round its states at least this often.
const MIN_ROUNDS: u64 = 3;

/// A streak ends at a stay longer than this part of a second.
const MAX_STAY: u32 = 4;

/// Its stays last at most this part of a second, on average.
const MEAN_STAY: u32 = 10;

/// A stay that has ended.
#[derive(Clone, Copy)]
pub struct EndedStay {
    pub state: StateId,
    pub from: Tick,
    pub until: Tick,
    /// In the machine's own ticks.
    pub length: u64,
}

/// Watches one region of one agent.
pub struct Flicker {
    agent: AgentId,
    chart: ChartId,
    streak: Option<Streak>,
}

/// Short stays, one after the other.
#[derive(Default)]
struct Streak {
    from: Tick,
    until: Tick,
    length: u64,
    stays: u64,
    /// Those that did not just run out their timer.
    untimed: u64,
    /// Sorted.
    states: Vec<StateId>,
}

impl Flicker {
    pub fn new(agent: AgentId, chart: ChartId) -> Self {
        Self { agent, chart, streak: None }
    }

    /// Takes the region's next stay. If that comes back to a state of the streak, says when that began.
    pub fn add(&mut self, chart: &Chart, stay: EndedStay, notes: &mut Cases) -> Option<Tick> {
        let is_short = stay.length <= u64::from(chart.rate / MAX_STAY).max(1);
        if !is_short || self.streak.as_ref().is_some_and(|streak| streak.until != stay.from) {
            self.finish(chart, notes);
        }
        if !is_short {
            return None;
        }
        let streak = self.streak.get_or_insert(Streak { from: stay.from, ..Streak::default() });
        streak.until = stay.until;
        streak.length += stay.length;
        streak.stays += 1;
        streak.untimed += u64::from(!is_timed(chart, stay));
        let place = streak.states.binary_search(&stay.state);
        place.map(|_| streak.from).map_err(|place| streak.states.insert(place, stay.state)).ok()
    }

    /// When the streak under way began, if it has come back to `state`.
    pub fn since(&self, state: StateId) -> Option<Tick> {
        let streak = self.streak.as_ref()?;
        (streak.stays > streak.states.len() as u64 && streak.states.contains(&state))
            .then_some(streak.from)
    }

    pub fn finish(&mut self, chart: &Chart, notes: &mut Cases) {
        let Some(Streak { from, until, length, stays, untimed, states }) = self.streak.take()
        else {
            return;
        };
        if stays >= MIN_STAYS.max(MIN_ROUNDS * states.len() as u64)
            && untimed >= MIN_STAYS / 2
            && length <= stays * u64::from(chart.rate / MEAN_STAY).max(1)
        {
            notes.add(
                self.chart,
                CaseKey::Flicker(states),
                Case::new(self.agent, from, until, stays),
            );
        }
    }
}

/// Whether the chart's author chose this length: a blinking lamp does not flicker.
fn is_timed(chart: &Chart, stay: EndedStay) -> bool {
    let mut timers = chart.lineage(stay.state).flat_map(|state| &chart[state].timers);
    timers.any(|&timer| match chart[timer].fixed_ticks() {
        Some(ticks) => ticks as u64 == stay.length,
        None => chart[timer].rows.iter().any(|&row| chart[row].is_certain()),
    })
}
