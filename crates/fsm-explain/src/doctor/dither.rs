//! Finds an agent that moves about on one spot while its state and variables stand still.
//!
//! A spot is measured in the agent's own strides, so the world's units do not matter. One that
//! wanders at random soon gets further than a few strides, and so does one that paces a beat.

use fsm_chart::StateId;
use fsm_record::Tick;

use super::cases::{AgentCases, CaseKey};
use super::motion::{Point, squared_distance};

/// The diagonal of a spot.
const STRIDES: f64 = 3.0;

/// A random walk stays on a spot for this many moves less than once in a billion tries.
const MIN_MOVES: u64 = 150;

/// A longer pause, in seconds, ends the dithering.
const MAX_PAUSE: Tick = 2;

/// The spot that an agent is on.
pub struct Dither {
    pub state: StateId,
    from: Tick,
    to: Tick,
    low: Point,
    high: Point,
    moves: u64,
}

impl Default for Dither {
    fn default() -> Self {
        Self {
            state: StateId::ROOT,
            from: 0,
            to: 0,
            low: Point::default(),
            high: Point::default(),
            moves: 0,
        }
    }
}

impl Dither {
    /// `stride` is squared.
    pub fn move_to(&mut self, tick: Tick, position: Point, stride: f64, cases: &mut AgentCases) {
        if self.moves > 0 {
            let low = [0, 1, 2].map(|axis| self.low[axis].min(position[axis]));
            let high = [0, 1, 2].map(|axis| self.high[axis].max(position[axis]));
            let is_near = squared_distance(low, high) <= STRIDES.powi(2) * stride;
            // A log may have a line only now and then.
            if is_near && (cases.is_log || tick - self.to <= cases.seconds(MAX_PAUSE)) {
                *self = Self { to: tick, low, high, moves: self.moves + 1, ..*self };
                return;
            }
            self.leave_spot(cases);
        }
        *self = Self { from: tick, to: tick, low: position, high: position, moves: 1, ..*self };
    }

    #[inline]
    pub fn leave_spot(&mut self, cases: &mut AgentCases) {
        let moves = std::mem::take(&mut self.moves);
        if moves >= MIN_MOVES {
            cases.add(CaseKey::Dither(self.state), self.from..=self.to, moves, 0);
        }
    }
}
