//! Follows an agent's position, and tells the checks of each move and of all else that changes.

use fsm_chart::{StateId, VarKind};
use fsm_record::{Entry, Kind, Segment, Tick};

use super::cases::AgentCases;
use super::dither::Dither;
use super::stopped::Stopped;
use super::trends::Trend;

/// Moves that are smaller than this part of the agent's longest stride are noise from physics.
const NOISE: f64 = 0.004;

const AXES: [&str; 3] = ["x", "y", "z"];

pub type Point = [f64; 3];

pub fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

/// On one tick they come in this order.
#[derive(Clone, Copy)]
pub enum Event {
    /// A region, and its new deepest state if it has one.
    State(StateId, Option<StateId>),
    Progress,
    /// So many lines of a log begin here.
    Lines(u64),
    Coordinate(usize, f64),
}

#[derive(Default)]
pub struct Motion {
    /// By region.
    states: Vec<(StateId, StateId)>,
    trends: Vec<Trend>,
    position: Option<Point>,
    /// Squared, as are the strides.
    last_step: f64,
    /// The longest since anything else changed.
    stride: f64,
    longest_stride: f64,
    dither: Dither,
    stopped: Stopped,
}

impl Motion {
    pub fn has_position(&self) -> bool {
        self.position.is_some()
    }

    /// `events` is a buffer that all agents share.
    pub fn read(
        &mut self,
        segment: &Segment,
        events: &mut Vec<(Tick, Event)>,
        cases: &mut AgentCases,
    ) {
        self.gather(segment, events);
        for at_once in events.chunk_by(|a, b| a.0 == b.0) {
            let tick = at_once[0].0;
            let mut position = None;
            for &(_, event) in at_once {
                match event {
                    Event::State(region, state) => {
                        self.interrupt(tick, cases);
                        self.states.retain(|it| it.0 != region);
                        self.states.extend(state.map(|state| (region, state)));
                        self.states.sort_unstable();
                        let leaves = self
                            .states
                            .iter()
                            .map(|it| it.1)
                            .filter(|&it| segment.chart()[it].kind.is_leaf());
                        self.stopped.enter(leaves.collect());
                        self.dither.state = state.unwrap_or(self.dither.state);
                    }
                    Event::Progress => self.interrupt(tick, cases),
                    Event::Lines(count) => self.stopped.add_lines(count),
                    Event::Coordinate(axis, value) => {
                        position.get_or_insert(self.position.unwrap_or_default())[axis] = value;
                    }
                }
            }
            if let Some(position) = position {
                self.move_to(tick, position, cases);
            }
        }
    }

    fn gather(&mut self, segment: &Segment, events: &mut Vec<(Tick, Event)>) {
        events.clear();
        let ticks = segment.ticks();
        for stay in segment.stays() {
            let is_new = stay.from >= ticks.start || self.states.is_empty();
            events.extend(is_new.then_some((
                stay.from.max(ticks.start),
                Event::State(stay.region, Some(stay.state)),
            )));
            events.extend(
                (stay.until < ticks.end).then_some((stay.until, Event::State(stay.region, None))),
            );
        }
        if !segment.columns().any(|it| it.0.name == AXES[0]) && self.position.is_none() {
            return events.clear();
        }
        let mut spacing = None;
        if segment.is_log() {
            let seen = segment.journal().filter_map(|(run, mut entries)| {
                entries.any(|it| it == Entry::Seen).then_some(run)
            });
            let mut lines = 0;
            for run in seen {
                lines += run.end - run.start;
                events.push((run.start, Event::Lines(run.end - run.start)));
            }
            spacing = Some(((ticks.end - ticks.start) / lines.max(1)).max(1));
        }
        let mut coordinates = Vec::new();
        for (place, (column, values)) in segment.columns().enumerate() {
            if let Some(axis) = AXES.iter().position(|&axis| axis == column.name) {
                coordinates
                    .push(values.map(move |(tick, value)| (tick, Event::Coordinate(axis, value))));
            } else if column.kind == Kind::Text && segment.is_log() {
                events.extend(values.skip(1).map(|(tick, _)| (tick, Event::Progress)));
            } else if column
                .var
                .map_or(segment.is_log(), |var| segment.chart()[var].kind != VarKind::Since)
            {
                self.trends.resize(self.trends.len().max(place + 1), Trend::default());
                let trend = &mut self.trends[place];
                let progress =
                    values.filter(|&(tick, value)| trend.is_progress(tick, value, spacing));
                events.extend(progress.map(|(tick, _)| (tick, Event::Progress)));
            }
        }
        events.extend(coordinates.into_iter().flatten());
        events.sort_by_key(|event| event.0);
    }

    fn interrupt(&mut self, tick: Tick, cases: &mut AgentCases) {
        self.dither.leave_spot(cases);
        self.stopped.interrupt(tick, cases);
        self.stride = 0.0;
    }

    fn move_to(&mut self, tick: Tick, position: Point, cases: &mut AgentCases) {
        let Some(before) = self.position.replace(position) else { return };
        let step = squared_distance(before, position);
        if step == 0.0 || !step.is_finite() {
            return;
        }
        // A stride is kept up for two moves, which a teleport is not.
        self.stride = self.stride.max(step.min(std::mem::replace(&mut self.last_step, step)));
        self.longest_stride = self.longest_stride.max(self.stride);
        if step >= NOISE.powi(2) * self.longest_stride {
            self.dither.move_to(tick, position, self.stride, cases);
            self.stopped.moved(tick, cases);
        }
    }

    pub fn finish(mut self, last: Tick, cases: &mut AgentCases) {
        self.dither.leave_spot(cases);
        // One whose position is no number has not stopped.
        if self.position.is_some_and(|position| position.iter().all(|it| it.is_finite())) {
            self.stopped.finish(last, cases);
        }
    }
}
