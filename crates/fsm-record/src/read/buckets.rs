//! A value over many ticks as few enough points to draw, with no spike lost.

use std::ops::RangeInclusive;

use crate::Tick;

/// A value, and the tick on which it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// When.
    pub tick: Tick,
    /// What.
    pub value: f64,
}

/// What a value did on some ticks. Where one bucket does not start at the end of the one before,
/// the value is not known or not finite, and a plot's line should break.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bucket {
    /// Its first tick.
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
    /// The value on its last tick.
    pub last: f64,
    /// The lowest.
    pub low: Point,
    /// The highest.
    pub high: Point,
}

/// A power of two. Buckets are counted from tick 0, so that a line holds still as its window slides.
pub fn bucket_width(ticks: &RangeInclusive<Tick>, count: usize) -> Tick {
    let span = ticks.end().min(&crate::LAST_TICK).saturating_sub(*ticks.start()) + 1;
    span.div_ceil(count.max(1) as Tick).next_power_of_two()
}

pub struct Buckets {
    width: Tick,
    buckets: Vec<Bucket>,
}

impl Buckets {
    pub fn new(width: Tick) -> Self {
        Self { width, buckets: Vec::new() }
    }

    /// Each of `changes` holds until the next, and the last until `until`.
    pub fn add(&mut self, mut changes: impl Iterator<Item = (Tick, f64)>, until: Tick) {
        let Some(first) = changes.next() else { return };
        let last = changes.fold(first, |(from, value), next| {
            self.hold(value, from, next.0);
            next
        });
        self.hold(last.1, last.0, until);
    }

    #[inline]
    fn hold(&mut self, value: f64, mut from: Tick, until: Tick) {
        while from < until && value.is_finite() {
            let point = Point { tick: from, value };
            let end = until.min((from | (self.width - 1)) + 1);
            match self.buckets.last_mut() {
                Some(open) if open.from ^ from < self.width => {
                    open.until = end;
                    open.last = value;
                    if value < open.low.value {
                        open.low = point;
                    } else if value > open.high.value {
                        open.high = point;
                    }
                }
                _ => self.buckets.push(Bucket {
                    from,
                    until: end,
                    last: value,
                    low: point,
                    high: point,
                }),
            }
            from = end;
        }
    }

    pub fn finish(self) -> Vec<Bucket> {
        self.buckets
    }
}
