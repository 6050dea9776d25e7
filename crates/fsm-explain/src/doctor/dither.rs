//! Finds an agent that moves about on one spot while its state and variables stand still.
//!
//! A spot is measured in the agent's own strides, so the world's units do not matter. One that
//! wanders at random soon gets further than a few strides, and so does one that paces a beat.

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Segment, Tick};

use super::Case;
use super::cases::{CaseKey, Cases};
use super::clock::TickRatio;

/// The diagonal of a spot.
const STRIDES: f64 = 3.0;

/// A random walk stays on a spot for this many moves less than once in a billion tries.
const MIN_MOVES: u64 = 150;

/// Moves that are smaller than this part of the agent's longest stride are noise from physics.
const NOISE: f64 = 0.004;

/// A longer pause, in seconds, ends the dithering.
const MAX_PAUSE: Tick = 2;

const AXES: [&str; 3] = ["x", "y", "z"];

/// A log does not say which columns are variables. These change with time or motion alone.
const NOT_VARIABLES: [&str; 22] = [
    "t",
    "time",
    "timestamp",
    "seconds",
    "ms",
    "elapsed",
    "frame",
    "dt",
    "delta",
    "fps",
    "vx",
    "vy",
    "vz",
    "dx",
    "dy",
    "dz",
    "speed",
    "velocity",
    "heading",
    "angle",
    "rotation",
    "yaw",
];

type Point = [f64; 3];

/// Buffers that all agents share.
#[derive(Default)]
pub struct Scratch {
    /// When something changed, and the state if that was it.
    changes: Vec<(Tick, Option<StateId>)>,
    axes: [Vec<(Tick, f64)>; 3],
}

#[derive(Clone, Copy, Default)]
struct Dwell {
    from: Tick,
    to: Tick,
    low: Point,
    high: Point,
    moves: u64,
}

pub struct Motion {
    agent: AgentId,
    chart: ChartId,
    longest_pause: Tick,
    state: StateId,
    /// The bits of each variable, as the last segment left them.
    vars: Vec<u64>,
    position: Point,
    is_placed: bool,
    /// Squared, as are the strides.
    last_step: f64,
    /// The longest since anything else changed.
    stride: f64,
    longest_stride: f64,
    spot: Dwell,
}

fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

impl Motion {
    pub fn new(segment: &Segment) -> Self {
        Self {
            agent: segment.agent(),
            chart: segment.chart_id(),
            longest_pause: 0,
            state: StateId::ROOT,
            vars: Vec::new(),
            position: Point::default(),
            is_placed: false,
            last_step: 0.0,
            stride: 0.0,
            longest_stride: 0.0,
            spot: Dwell::default(),
        }
    }

    pub fn read(
        &mut self,
        segment: &Segment,
        ratio: TickRatio,
        scratch: &mut Scratch,
        notes: &mut Cases,
    ) {
        let pause = ratio.to_recorded(MAX_PAUSE * Tick::from(segment.chart().rate));
        // A log may have a transition only now and then.
        self.longest_pause = if segment.is_log() { Tick::MAX } else { pause };
        self.gather(segment, scratch);
        let mut axes = scratch.axes.each_ref().map(Vec::as_slice);
        let mut changes = scratch.changes.as_slice();
        loop {
            let next_move = axes.iter().filter_map(|axis| Some(axis.first()?.0)).min();
            let mut has_changed = false;
            while let [(tick, state), later @ ..] = changes
                && next_move.is_none_or(|next| *tick <= next)
            {
                if !std::mem::replace(&mut has_changed, true) {
                    self.leave_spot(notes);
                    self.stride = 0.0;
                }
                self.state = state.unwrap_or(self.state);
                changes = later;
            }
            let Some(tick) = next_move else { return };
            let mut position = self.position;
            for (axis, along) in axes.iter_mut().zip(&mut position) {
                if let [(at, value), later @ ..] = *axis
                    && *at == tick
                {
                    *along = *value;
                    *axis = later;
                }
            }
            self.move_to(tick, position, notes);
        }
    }

    fn gather(&mut self, segment: &Segment, Scratch { changes, axes }: &mut Scratch) {
        changes.clear();
        axes.iter_mut().for_each(Vec::clear);
        let start = segment.ticks().start;
        let is_log = segment.is_log();
        let mut place = 0;
        let entered = segment.stays().filter(|it| it.from >= start || self.state == StateId::ROOT);
        changes.extend(entered.map(|stay| (stay.from, Some(stay.state))));
        for (column, values) in segment.columns() {
            let stem = column.name.split(['.', '_', ' ']).next().unwrap_or_default();
            let is_motion = || NOT_VARIABLES.iter().any(|name| stem.eq_ignore_ascii_case(name));
            if let Some(axis) = AXES.iter().position(|&axis| axis == column.name) {
                // A forged file may have two of the name, whose ticks would not rise.
                axes[axis].clear();
                axes[axis].extend(values);
            } else if column
                .var
                .is_some_and(|var| segment.chart()[var].kind != fsm_chart::VarKind::Since)
                || (is_log && !is_motion())
            {
                self.vars.resize(self.vars.len().max(place + 1), 0);
                for (tick, value) in values {
                    let old = std::mem::replace(&mut self.vars[place], value.to_bits());
                    if tick > start || old != value.to_bits() {
                        changes.push((tick, None));
                    }
                }
                place += 1;
            }
        }
        changes.sort_by_key(|change| change.0);
    }

    fn move_to(&mut self, tick: Tick, position: Point, notes: &mut Cases) {
        let step = squared_distance(std::mem::replace(&mut self.position, position), position);
        if !std::mem::replace(&mut self.is_placed, true) || step == 0.0 || !step.is_finite() {
            return;
        }
        // A stride is kept up for two moves, which a teleport is not.
        self.stride = self.stride.max(step.min(std::mem::replace(&mut self.last_step, step)));
        self.longest_stride = self.longest_stride.max(self.stride);
        if step < NOISE.powi(2) * self.longest_stride {
            return;
        }
        let spot = &mut self.spot;
        if spot.moves > 0 {
            let low = [0, 1, 2].map(|axis| spot.low[axis].min(position[axis]));
            let high = [0, 1, 2].map(|axis| spot.high[axis].max(position[axis]));
            let is_near = squared_distance(low, high) <= STRIDES.powi(2) * self.stride;
            if is_near && tick - spot.to <= self.longest_pause {
                *spot = Dwell { from: spot.from, to: tick, low, high, moves: spot.moves + 1 };
                return;
            }
            self.leave_spot(notes);
        }
        self.spot = Dwell { from: tick, to: tick, low: position, high: position, moves: 1 };
    }

    #[inline]
    pub fn leave_spot(&mut self, notes: &mut Cases) {
        let Dwell { from, to, .. } = self.spot;
        let moves = std::mem::take(&mut self.spot.moves);
        if moves >= MIN_MOVES {
            notes.add(
                self.chart,
                CaseKey::Dither(self.state),
                Case::new(self.agent, from, to, moves),
            );
        }
    }
}
