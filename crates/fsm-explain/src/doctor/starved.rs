//! Finds a transition whose guard holds, again and again, while an earlier one takes its turn.

use std::collections::BTreeMap;

use fsm_chart::RowId;
use fsm_record::{Segment, Tick};

use super::cases::{AgentCases, CaseKey};
use super::frames::Frame;
use super::guards::Guards;

const MIN_LOSSES: u64 = 10;
const MIN_SECONDS: Tick = 20;

/// The transitions of one agent that have lost since their targets were last entered.
#[derive(Default)]
pub struct Starved(BTreeMap<RowId, Losses>);

struct Losses {
    to: RowId,
    first: Tick,
    last: Tick,
    count: u64,
}

impl Starved {
    pub fn read(&mut self, segment: &Segment, frame: &Frame, guards: &mut Guards) {
        let chart = frame.chart;
        let (first, last) = (frame.ticks.start, frame.ticks.end - 1);
        for winner in frame.fired() {
            for &row in &*guards.rivals(chart, winner) {
                // A recording has values only between ticks, so it must hold on both sides.
                if [first.saturating_sub(1), last]
                    .iter()
                    .all(|&tick| guards.holds(segment, frame, row, tick) == Some(true))
                {
                    let losses =
                        self.0.entry(row).or_insert(Losses { to: winner, first, last, count: 0 });
                    losses.last = last;
                    losses.count += frame.length();
                }
            }
        }
        for fired in frame.fired().filter(|&row| !chart[row].targets.is_empty()) {
            self.0.retain(|&row, _| chart[row].targets != chart[fired].targets);
        }
    }

    pub fn finish(self, cases: &mut AgentCases) {
        for (row, Losses { to, first, last, count }) in self.0 {
            if count >= MIN_LOSSES && last - first >= cases.seconds(MIN_SECONDS) {
                cases.add(CaseKey::Starved { row, by: to }, first..=last, count, 0);
            }
        }
    }
}
