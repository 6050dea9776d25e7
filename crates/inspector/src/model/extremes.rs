//! The lowest and highest points of a column, kept so that a long run is not read on every frame.

use std::ops::RangeInclusive;

use fsm_record::{Column, Tick, Track};

/// A tick and a value.
pub type Point = [f64; 2];

/// The ticks that are summed up together. A power of two, as the widths of an outline's steps are.
const BLOCK: Tick = 128;

/// Belongs to one column of one track.
#[derive(Default)]
pub struct Extremes {
    /// From tick 0, as far as has been asked for.
    blocks: Vec<Option<[Point; 2]>>,
}

impl Extremes {
    /// The lowest and the highest finite point among `ticks`.
    pub fn over(
        &mut self,
        track: &Track,
        column: &Column,
        ticks: RangeInclusive<Tick>,
    ) -> Option<[Point; 2]> {
        let (start, end) = (*ticks.start(), *ticks.end() + 1);
        let read = |from: Tick, until: Tick| {
            let points = (from..until)
                .filter_map(|tick| Some([tick as f64, track.value(column, tick)?.to_f64()]));
            points.filter(|point| point[1].is_finite()).map(|point| [point; 2]).reduce(widest)
        };
        // The last tick can still change.
        let (first, after) = (start.div_ceil(BLOCK), end.min(track.last_tick()) / BLOCK);
        if first >= after {
            return read(start, end);
        }
        let missing = self.blocks.len() as Tick..after;
        self.blocks.extend(missing.map(|block| read(block * BLOCK, (block + 1) * BLOCK)));
        let whole = self.blocks[first as usize..after as usize].iter().flatten().copied();
        let (head, tail) = (read(start, first * BLOCK), read(after * BLOCK, end));
        head.into_iter().chain(whole).chain(tail).reduce(widest)
    }
}

/// Of equal values, the low is the earliest and the high the latest, so that a flat stretch has length.
fn widest([low, high]: [Point; 2], [later_low, later_high]: [Point; 2]) -> [Point; 2] {
    [
        if later_low[1] < low[1] { later_low } else { low },
        if later_high[1] >= high[1] { later_high } else { high },
    ]
}

#[cfg(test)]
mod tests {
    use fsm_demos::{DEMOS, Setup};

    use super::*;

    #[test]
    fn they_are_those_of_a_plain_search_while_the_run_grows() {
        let (mut run, mut extremes) = (Setup::new(&DEMOS[0]).start(), Extremes::default());
        for last in [100, 127, 128, 1023, 1024, 2500] {
            run.advance_to(last);
            let track = &run.recording().tracks()[0];
            let column = &track.columns()[1];
            for first in [0, 1, last / 2, last] {
                let values = || column.over(first..=last).map(|(_, value)| value.to_f64());
                let found = extremes.over(track, column, first..=last).unwrap();
                let expected = [values().reduce(f64::min), values().reduce(f64::max)];
                assert_eq!(found.map(|point| Some(point[1])), expected, "{first} to {last}");
            }
        }
    }
}
