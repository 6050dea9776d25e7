//! A machine's own time. A recording's ticks are the game's frames, and a machine may be ticked on
//! only some of them, or many times in one.

use std::ops::{AddAssign, Range};

use fsm_record::Tick;

/// How often machines were ticked, in how many of the recording's ticks.
#[derive(Clone, Copy, Default)]
pub struct TickRatio {
    pub machine: u64,
    pub recorded: u64,
}

impl TickRatio {
    /// How many of the recording's ticks `ticks` of the machine take. For a log, or a machine that
    /// only takes events, the two are the same.
    pub fn to_recorded(self, ticks: Tick) -> Tick {
        match self.machine {
            0 => ticks,
            machine => (ticks as f64 * self.recorded as f64 / machine as f64).round() as Tick,
        }
    }
}

impl AddAssign for TickRatio {
    fn add_assign(&mut self, other: Self) {
        self.machine = self.machine.saturating_add(other.machine);
        self.recorded = self.recorded.saturating_add(other.recorded);
    }
}

/// Counts one machine's ticks.
#[derive(Default)]
pub struct Clock {
    /// Up to the end of the latest segment.
    pub ratio: TickRatio,
    /// Whether it has ever been ticked more than once on a tick of the recording.
    pub has_substeps: bool,
    /// The count at the start of the latest segment.
    start: u64,
    /// Of that segment: runs of ticks, with the count before each and the machine's ticks on each tick.
    runs: Vec<(Range<Tick>, u64, u64)>,
}

impl Clock {
    /// Goes on to the segment over `ticks`, in whose `runs` the machine is ticked so many times a tick.
    pub fn read(&mut self, ticks: &Range<Tick>, runs: &[(Range<Tick>, u64)]) {
        self.start = self.ratio.machine;
        self.runs.clear();
        for (run, times) in runs.iter().cloned() {
            self.runs.push((run.clone(), self.ratio.machine, times));
            self.ratio += TickRatio { machine: (run.end - run.start) * times, recorded: 0 };
        }
        self.ratio += TickRatio { machine: 0, recorded: ticks.end - ticks.start };
    }

    /// How many of the recording's ticks a long step on `tick` made up for. In those the machine could not move.
    pub fn long_step(&self, tick: Tick) -> Tick {
        let ticks = self.before(tick + 1) - self.before(tick);
        if self.has_substeps { 0 } else { self.ratio.to_recorded(ticks.saturating_sub(1)) }
    }

    /// The count as `tick` of the latest segment begins.
    pub fn before(&self, tick: Tick) -> u64 {
        let earlier = &self.runs[..self.runs.partition_point(|run| run.0.start < tick)];
        earlier.last().map_or(self.start, |(run, count, times)| {
            count + (tick.min(run.end) - run.start) * times
        })
    }
}
