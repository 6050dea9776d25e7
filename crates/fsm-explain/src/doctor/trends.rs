//! Tells a value that shows an agent getting somewhere from a clock, and from one that follows its motion.

use fsm_record::Tick;

/// Noise goes the same way this often in a row once in a hundred thousand tries.
const MIN_STREAK: u64 = 8;

/// A value that was still for this many lines of a log does not follow the motion.
const MIN_REST: u64 = 10;

/// How one value has changed so far.
#[derive(Clone, Copy, Default)]
pub struct Trend {
    /// The first tick, the tick of the last change, and the value since.
    known: Option<(Tick, Tick, f64)>,
    is_rising: bool,
    streak: u64,
    changes: u64,
}

impl Trend {
    /// Takes the next value, and says whether that is progress. A log, with a line each `spacing`
    /// ticks, does not say which of its columns are variables.
    pub fn is_progress(&mut self, tick: Tick, value: f64, spacing: Option<Tick>) -> bool {
        let (first, changed, old) = *self.known.get_or_insert((tick, tick, value));
        if old.to_bits() == value.to_bits() {
            return false;
        }
        self.known = Some((first, tick, value));
        let keeps_on = std::mem::replace(&mut self.is_rising, value > old) == self.is_rising;
        self.streak = if keeps_on { self.streak + 1 } else { 1 };
        self.changes += 1;
        let interval = tick.saturating_sub(changed);
        // It has gone one way at about this pace since the start.
        let is_clock = self.streak == self.changes
            && self.changes > 2
            && tick.saturating_sub(first) <= interval.saturating_mul(2 * self.changes);
        !is_clock
            && spacing
                .is_none_or(|spacing| self.streak >= MIN_STREAK || interval >= MIN_REST * spacing)
    }
}
