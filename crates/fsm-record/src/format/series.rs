//! One value over time: where it starts, then a step for each tick on which it changes.
//!
//! The low bits that no step touches are left out. So an `f32` that moves in whole or half units
//! takes about as little room as an integer.

use super::bytes::{Encode, Reader};
use crate::Tick;

/// Stands before a number of ticks with no change. It is free because no step is zero.
const WAIT: i64 = 0;

/// Writes `changes`, whose ticks rise and are `origin` or later.
pub fn write(out: &mut Vec<u8>, origin: Tick, changes: &[(Tick, u64)]) {
    let Some(&(mut tick, mut bits)) = changes.first() else { return };
    let shift = changes.iter().fold(0, |any, change| any | (change.1 ^ bits)).trailing_zeros() % 64;
    out.number(tick - origin);
    out.signed(bits as i64);
    out.number(shift.into());
    for &(next_tick, next_bits) in changes {
        if next_bits == bits {
            continue;
        }
        if next_tick - tick > 1 {
            out.signed(WAIT);
            out.number(next_tick - tick - 1);
        }
        out.signed(next_bits.wrapping_sub(bits) as i64 >> shift);
        tick = next_tick;
        bits = next_bits;
    }
}

/// The ticks on which a value changes, each with its new bits.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    steps: Reader<'a>,
    shift: u32,
    next: Option<(Tick, u64)>,
}

impl<'a> Changes<'a> {
    #[inline]
    pub fn new(mut steps: Reader<'a>, origin: Tick) -> Self {
        let tick = steps.number().and_then(|offset| origin.checked_add(offset));
        let next = tick.zip(steps.signed().map(|bits| bits as u64));
        Self { shift: steps.small::<u32>().unwrap_or(0) % 64, steps, next }
    }

    /// The bits at the end of `tick`.
    pub fn at(mut self, tick: Tick) -> Option<u64> {
        let mut change = self.next.filter(|first| first.0 <= tick)?;
        loop {
            change = self.stride(change, tick);
            match self.after(change) {
                Some(next) if next.0 <= tick => change = next,
                _ => return Some(change.1),
            }
        }
    }

    /// Goes toward `goal` several ticks at a time, while each has a step of one byte. That is how
    /// most of a moving agent's place is stored.
    fn stride(&mut self, (mut tick, mut bits): (Tick, u64), goal: Tick) -> (Tick, u64) {
        const STRIDE: usize = 8;
        while goal - tick >= STRIDE as Tick
            && let Some((steps, rest)) = self.steps.0.split_first_chunk::<STRIDE>()
            && steps.iter().all(|step| (1..0x80).contains(step))
        {
            let sum: i64 = steps.iter().filter_map(|&step| Reader(&[step]).signed()).sum();
            tick += STRIDE as Tick;
            bits = bits.wrapping_add_signed(sum << self.shift);
            self.steps.0 = rest;
        }
        (tick, bits)
    }

    /// Those from `from` and before `until`. A value that stands at `from` counts as a change there.
    pub fn within(mut self, from: Tick, until: Tick) -> impl Iterator<Item = (Tick, u64)> {
        let mut standing = None;
        while self.next.is_some_and(|next| next.0 <= from) {
            standing = self.next().map(|change| (from, change.1));
        }
        standing.into_iter().chain(self).take_while(move |change| change.0 < until)
    }

    #[inline]
    fn after(&mut self, (mut tick, bits): (Tick, u64)) -> Option<(Tick, u64)> {
        let mut step = self.steps.signed()?;
        if step == WAIT {
            tick = tick.checked_add(self.steps.number()?)?;
            step = self.steps.signed()?;
        }
        Some((tick.checked_add(1)?, bits.wrapping_add_signed(step << self.shift)))
    }
}

impl Iterator for Changes<'_> {
    type Item = (Tick, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let change = self.next?;
        self.next = self.after(change);
        Some(change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_of(changes: &[(Tick, u64)]) -> usize {
        let mut bytes = Vec::new();
        write(&mut bytes, 5, changes);
        assert_eq!(Vec::from_iter(Changes::new(Reader(&bytes), 5)), changes);
        bytes.len()
    }

    #[test]
    fn any_bits_come_back() {
        bytes_of(&[]);
        bytes_of(&[(5, u64::MAX), (6, 0), (900, 1 << 63), (1 << 50, 7)]);
        bytes_of(&[(9, 1), (10, (1 << 63) + 1), (12, 1)]);
    }

    #[test]
    fn the_value_at_a_tick_is_that_of_the_last_change() {
        let ticks = (7..200_u64).filter(|tick| !(60..70).contains(tick));
        let walk = ticks.map(|tick| (tick, 4 * (tick % 31 + 900 * (tick / 150))));
        let changes = Vec::from_iter(walk);
        let mut bytes = Vec::new();
        write(&mut bytes, 5, &changes);
        for tick in 0..220 {
            let last = changes.iter().rfind(|change| change.0 <= tick).map(|change| change.1);
            assert_eq!(Changes::new(Reader(&bytes), 5).at(tick), last, "at tick {tick}");
        }
    }

    #[test]
    fn a_float_that_moves_in_whole_units_takes_a_byte_a_step() {
        let walk = (0..100).map(|step| (5 + step, (200.0 + 2.0 * step as f32).to_bits().into()));
        assert!(bytes_of(&Vec::from_iter(walk)) < 110);
    }
}
