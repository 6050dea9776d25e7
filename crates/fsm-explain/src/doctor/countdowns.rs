//! Finds an `after` or a `for` that counts nearly all the time, and is always started again.

use fsm_chart::model::Row;
use fsm_chart::{Chart, RowId, Signal, Value};
use fsm_record::{Segment, Tick};

use super::cases::{AgentCases, CaseKey};
use super::frames::Frame;
use super::guards::Guards;
use super::structure::leaves;

/// It has had time to run out this often.
const MIN_MULTIPLE: u64 = 10;

/// And has counted on this part of all ticks.
const MIN_SHARE: f64 = 0.7;

/// Those of one agent that are counting, or were a moment ago.
#[derive(Default)]
pub struct Countdowns(Vec<Countdown>);

/// Since it last fired. All but `from` and `to` are in the machine's own ticks.
struct Countdown {
    row: RowId,
    needed: u64,
    from: Tick,
    to: Tick,
    counted: u64,
    passed: u64,
    /// Since it last counted.
    paused: u64,
}

/// The ticks after which `row` is sure to fire, if it counts for so long without a break.
pub fn length(chart: &Chart, row: &Row) -> Option<u64> {
    let ticks = match (row.trigger.signals(), &row.hold) {
        (_, Some(hold)) if let Some(Value::I32(ticks)) = hold.constant() => ticks,
        (&[Signal::Timer(timer)], None) if row.is_certain() && row.implied.is_none() => {
            chart[timer].fixed_ticks()?
        }
        _ => return None,
    };
    (ticks > 1 && leaves(chart, row, row.source)).then_some(ticks as u64)
}

impl Countdowns {
    pub fn read(&mut self, segment: &Segment, frame: &Frame, guards: &mut Guards) {
        let chart = frame.chart;
        let ticks = frame.machine_ticks();
        let states = frame
            .after
            .iter()
            .filter(|stay| self.0.is_empty() || stay.from + 1 >= frame.ticks.start);
        let rows = Vec::from_iter(
            states.flat_map(|stay| chart.lineage(stay.state)).flat_map(|state| &chart[state].rows),
        );
        for countdown in &mut self.0 {
            let row = countdown.row;
            let counted = match chart[row].guard {
                _ if ticks == 0 || !frame.was_active(chart[row].source) => 0,
                None => ticks,
                Some(_) if guards.reads_variables(row) => {
                    let held = frame
                        .ticks
                        .clone()
                        .filter(|&tick| guards.holds(segment, frame, row, tick) == Some(true));
                    held.count() as u64 * (ticks / frame.length())
                }
                Some(_) => {
                    ticks
                        * u64::from(
                            guards.holds(segment, frame, row, frame.ticks.start) == Some(true),
                        )
                }
            };
            if counted > 0 {
                if countdown.counted == 0
                    || countdown.paused > countdown.needed.min(u64::from(chart.rate) / 2)
                {
                    *countdown = Countdown::new(row, countdown.needed, frame.ticks.start);
                }
                countdown.passed += std::mem::take(&mut countdown.paused) + ticks;
                countdown.counted += counted;
                countdown.to = frame.ticks.end - 1;
            } else {
                countdown.paused += ticks;
            }
        }
        for fired in frame.fired() {
            let shares_timer = |row: RowId| {
                chart[row].hold.is_none() && chart[row].trigger == chart[fired].trigger
            };
            self.0
                .iter_mut()
                .filter(|it| it.row == fired || shares_timer(it.row))
                .for_each(|it| it.counted = 0);
        }
        self.0.retain(|it| {
            it.paused <= u64::from(chart.rate) || frame.is_active(chart[it.row].source)
        });
        for &row in rows {
            let is_new = self.0.iter().all(|it| it.row != row)
                && (chart[row].guard.is_none() || guards.can_tell(row));
            self.0.extend(
                length(chart, &chart[row])
                    .filter(|_| is_new)
                    .map(|needed| Countdown::new(row, needed, frame.ticks.end)),
            );
        }
    }

    /// One that has run out or been left behind in the end was not always restarted.
    pub fn finish(self, cases: &mut AgentCases) {
        for Countdown { row, needed, from, to, counted, passed, paused } in self.0 {
            if counted >= MIN_MULTIPLE * needed
                && counted as f64 >= MIN_SHARE * (passed + paused) as f64
            {
                cases.add(CaseKey::TimerReset(row), from..=to, counted, needed);
            }
        }
    }
}

impl Countdown {
    fn new(row: RowId, needed: u64, from: Tick) -> Self {
        Self { row, needed, from, to: from, counted: 0, passed: 0, paused: 0 }
    }
}
