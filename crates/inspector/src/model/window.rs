use std::ops::RangeInclusive;

use fsm_record::Tick;

/// The stretch of time that the plots and lanes show, in ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeWindow {
    /// At the left edge.
    pub start: f64,
    /// From the left edge to the right.
    pub span: f64,
}

const MIN_SPAN: f64 = 10.0;

/// The share of the window that is kept free beyond the cursor and the end of the run.
const LEAD: f64 = 0.04;

impl TimeWindow {
    /// From `first` to a little past `last`.
    pub fn over(first: Tick, last: Tick) -> Self {
        Self { start: first as f64, span: ((last - first + 1) as f64 / (1.0 - LEAD)).max(MIN_SPAN) }
    }

    /// At the right edge.
    pub fn end(self) -> f64 {
        self.start + self.span
    }

    /// The ticks that are at least partly in view, of those up to `now`.
    pub fn ticks(self, now: Tick) -> RangeInclusive<Tick> {
        self.start as Tick..=(self.end().ceil() as Tick).min(now)
    }

    pub(super) fn contains(self, tick: f64) -> bool {
        (self.start..=self.end()).contains(&tick)
    }

    /// Magnifies by `factor`, keeping `pivot` in its place, and no wider than `widest`.
    pub(super) fn zoom(&mut self, factor: f64, pivot: f64, widest: f64, first: Tick) {
        let span = (self.span / factor).clamp(MIN_SPAN, widest.max(self.span));
        *self = Self {
            start: (pivot - (pivot - self.start) * span / self.span).max(first as f64),
            span,
        };
    }

    /// Moves by `ticks`, but never so far that nothing up to `now` is in view.
    pub(super) fn pan(&mut self, ticks: f64, first: Tick, now: Tick) {
        self.start = (self.start + ticks)
            .min((now as f64 - self.span / 2.0).max(self.start))
            .max(first as f64);
    }

    /// Slides just far enough to keep a playing cursor in view.
    pub(super) fn trail(&mut self, tick: f64) {
        self.start = self.start.min(tick).max(tick - self.span * (1.0 - LEAD));
    }

    /// If `tick` is out of view, puts it in the middle, or as near as the end of the run allows.
    pub(super) fn reveal(&mut self, tick: f64, first: Tick, now: Tick) {
        if !self.contains(tick) {
            self.start = (tick - self.span / 2.0)
                .min(now as f64 - self.span * (1.0 - LEAD))
                .max(first as f64);
        }
    }
}
