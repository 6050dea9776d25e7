//! One value over time: where it starts, then a step for each tick on which it changes.
//!
//! The low bits that no step touches are left out. So an `f32` that moves in whole or half units
//! takes about as little room as an integer. A value that moves smoothly is stored as the differences
//! between its steps, or the differences between those, which are far smaller.

use super::bytes::{Encode, Reader};
use crate::Tick;

/// Stands before a number of ticks with no change. It is free because no step is zero.
const WAIT: i64 = 0;

const MAX_DEPTH: usize = 3;

/// Turns steps into their differences of some depth, and back. At depth 0 they stay as they are.
#[derive(Clone, Copy, Debug)]
struct Differences {
    depth: usize,
    /// The last step, the last difference of steps, and so on.
    last: [i64; MAX_DEPTH],
}

impl Differences {
    fn new(depth: usize) -> Self {
        Self { depth: depth.min(MAX_DEPTH), last: [0; MAX_DEPTH] }
    }

    /// `step`, and its difference at each depth.
    #[inline]
    fn all(&mut self, step: i64) -> [i64; MAX_DEPTH + 1] {
        let mut all = [step; MAX_DEPTH + 1];
        for (depth, last) in self.last.iter_mut().enumerate() {
            all[depth + 1] = all[depth].wrapping_sub(std::mem::replace(last, all[depth]));
        }
        all
    }

    /// Never [`WAIT`].
    #[inline]
    fn encode(&mut self, step: i64) -> i64 {
        let difference = self.all(step)[self.depth];
        difference + i64::from(self.depth > 0 && difference >= 0)
    }

    #[inline]
    fn decode(&mut self, stored: i64) -> i64 {
        let mut sum = stored - i64::from(self.depth > 0 && stored > 0);
        for last in self.last[..self.depth].iter_mut().rev() {
            sum = sum.wrapping_add(*last);
            *last = sum;
        }
        sum
    }

    /// The depth that stores some steps from the middle of `changes` in the fewest bits.
    fn best_for(changes: &[(Tick, u64)], shift: u32) -> Self {
        const SAMPLE: usize = 20;
        let sample = changes.windows(2).skip(changes.len().saturating_sub(SAMPLE) / 2).take(SAMPLE);
        let steps = sample.map(|pair| pair[1].1.wrapping_sub(pair[0].1) as i64 >> shift);
        let mut differences = Self::new(0);
        let mut bits = [0; MAX_DEPTH + 1];
        let mut count = 0;
        for all in steps.filter(|&step| step != 0).map(|step| differences.all(step)).skip(MAX_DEPTH)
        {
            count += 1;
            for (bits, difference) in bits.iter_mut().zip(all) {
                *bits += 64 - difference.unsigned_abs().leading_zeros();
            }
        }
        // Steps of one byte stay plain, since those are the quickest to seek through.
        let is_small = bits[0] <= 6 * count;
        Self::new(
            (0..=MAX_DEPTH).filter(|_| !is_small).min_by_key(|&depth| bits[depth]).unwrap_or(0),
        )
    }
}

/// Writes `changes`, whose ticks rise and are `origin` or later.
pub fn write(out: &mut Vec<u8>, origin: Tick, changes: &[(Tick, u64)]) {
    let Some(&(mut tick, mut bits)) = changes.first() else { return };
    let touched = changes.iter().fold(0, |any, change| any | (change.1 ^ bits));
    let shift = touched.trailing_zeros() % 64;
    // Each depth may double a difference, and none may overflow.
    let has_room = touched != 0 && touched.leading_zeros() > 8;
    let mut differences =
        if has_room { Differences::best_for(changes, shift) } else { Differences::new(0) };
    out.number(tick - origin);
    out.signed(bits as i64);
    out.number(u64::from(shift) + 64 * differences.depth as u64);
    for &(next_tick, next_bits) in changes {
        if next_bits == bits {
            continue;
        }
        if next_tick - tick > 1 {
            out.signed(WAIT);
            out.number(next_tick - tick - 1);
        }
        out.signed(differences.encode(next_bits.wrapping_sub(bits) as i64 >> shift));
        tick = next_tick;
        bits = next_bits;
    }
}

/// The ticks on which a value changes, each with its new bits.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    steps: Reader<'a>,
    shift: u32,
    differences: Differences,
    next: Option<(Tick, u64)>,
}

impl<'a> Changes<'a> {
    #[inline]
    pub fn new(mut steps: Reader<'a>, origin: Tick) -> Self {
        let tick = steps.number().and_then(|offset| origin.checked_add(offset));
        let next = tick.zip(steps.signed().map(|bits| bits as u64));
        let form = steps.small::<u32>().unwrap_or(0);
        Self { shift: form % 64, differences: Differences::new(form as usize / 64), steps, next }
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
        while self.differences.depth == 0
            && goal - tick >= STRIDE as Tick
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
        Some((
            tick.checked_add(1)?,
            bits.wrapping_add_signed(self.differences.decode(step) << self.shift),
        ))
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
    fn a_float_that_moves_in_a_curve_takes_little_more_than_a_byte_a_step() {
        let ticks = (5..261_u64).filter(|tick| !(100..110).contains(tick));
        let curve =
            ticks.zip(0..).map(|(tick, at)| (tick, 700.0 + 90.0 * (at as f32 / 80.0).sin()));
        let changes = Vec::from_iter(curve.map(|(tick, x)| (tick, x.to_bits().into())));
        assert!(bytes_of(&changes) < 280);
    }

    #[test]
    fn stored_differences_keep_their_meaning() {
        // From 100, at depth 2: steps of 10, 2 and, after a wait, 2 and 2.
        let bytes = [0, 200, 1, 128, 1, 22, 35, 0, 3, 18, 2];
        let changes = Vec::from_iter(Changes::new(Reader(&bytes), 0));
        assert_eq!(changes, [(0, 100), (1, 110), (2, 112), (6, 114), (7, 116)]);
    }

    #[test]
    fn a_float_that_moves_in_whole_units_takes_a_byte_a_step() {
        let walk = (0..100).map(|step| (5 + step, (200.0 + 2.0 * step as f32).to_bits().into()));
        assert!(bytes_of(&Vec::from_iter(walk)) < 110);
    }
}
