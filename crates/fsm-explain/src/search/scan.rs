//! Evaluates a condition over one agent's ticks, only where something that it reads has changed.

use std::ops::{Range, RangeInclusive};

use fsm_record::{Agent, Recording, Tick};

use super::add_run;
use super::condition::Condition;

/// Things that hold over runs of ticks, read from the earliest on.
struct Lane<T> {
    runs: Vec<(Range<Tick>, T)>,
    passed: usize,
}

impl<T> Lane<T> {
    fn new(runs: Vec<(Range<Tick>, T)>) -> Self {
        Self { runs, passed: 0 }
    }

    /// Moves on to `tick`, and gives the next tick on which it changes.
    fn advance(&mut self, tick: Tick) -> Option<Tick> {
        self.passed += self.runs[self.passed..].iter().take_while(|run| run.0.end <= tick).count();
        let (run, _) = self.runs.get(self.passed)?;
        Some(if run.start <= tick { run.end } else { run.start })
    }

    fn at(&self, tick: Tick) -> Option<&T> {
        self.runs.get(self.passed).filter(|run| run.0.contains(&tick)).map(|run| &run.1)
    }
}

pub(super) fn scan(
    condition: &mut Condition,
    recording: &Recording,
    agent: Agent,
    ticks: RangeInclusive<Tick>,
) -> Vec<Range<Tick>> {
    let stays = agent.stays(ticks.clone());
    let lanes = stays.chunk_by(|a, b| (a.chart, a.region) == (b.chart, b.region));
    let mut lanes: Vec<_> = lanes
        .map(|lane| Lane::new(lane.iter().map(|stay| (stay.from..stay.until, stay)).collect()))
        .collect();
    let mut gaps =
        Lane::new(agent.gaps(ticks.clone()).iter().map(|it| (it.from..it.until, ())).collect());
    let column = |name: &String| Lane::new(agent.values(name, ticks.clone()));
    let mut columns: Vec<Vec<_>> = condition
        .mentions
        .iter()
        .map(|mention| mention.columns.iter().map(column).collect())
        .collect();

    let mut runs = Vec::new();
    let mut tick = *ticks.start();
    let end = ticks.end() + 1;
    while tick < end {
        let of_states = lanes.iter_mut().map(|lane| lane.advance(tick));
        let of_values = columns.iter_mut().flatten().map(|lane| lane.advance(tick));
        let until =
            of_states.chain(of_values).chain([gaps.advance(tick)]).flatten().fold(end, Tick::min);
        let under_way = || lanes.iter().filter_map(|lane| lane.at(tick));
        if let Some(chart) = under_way().next().map(|stay| stay.chart)
            && gaps.at(tick).is_none()
        {
            let samples: Vec<_> =
                columns.iter().map(|meant| meant.iter().find_map(|lane| lane.at(tick))).collect();
            let states = under_way().filter(|stay| stay.chart == chart).map(|stay| stay.state);
            if condition.holds(recording, chart, states, &samples) {
                add_run(&mut runs, tick..until);
            }
        }
        tick = until;
    }
    runs
}
