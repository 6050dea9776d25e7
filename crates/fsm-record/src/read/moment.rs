use std::fmt;
use std::sync::Arc;

use fsm_chart::{Chart, RowId, StateId};

use super::chunk::{Chunk, Series};
use super::{Recording, Stay};
use crate::format::chunk::Key;
use crate::{AgentId, ChartId, Column, Entry, Sample, Shape, Tick, draw};

/// One agent at the end of one tick. Each answer is worked out when it is asked for.
#[derive(Clone)]
pub struct Moment<'a> {
    recording: &'a Recording,
    pub(super) chunk: Arc<Chunk>,
    tick: Tick,
}

impl<'a> Moment<'a> {
    pub(super) fn new(recording: &'a Recording, chunk: Arc<Chunk>, tick: Tick) -> Self {
        Self { recording, chunk, tick }
    }

    /// Whose it is.
    pub fn agent(&self) -> AgentId {
        self.chunk.agent
    }

    /// The agent's name, if the game gave it one.
    pub fn name(&self) -> Option<&str> {
        self.chunk.name()
    }

    /// When it is.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The id of [`chart`](Self::chart).
    pub fn chart_id(&self) -> ChartId {
        self.chunk.chart.tree.id
    }

    /// The chart that the agent runs now, which all ids here are of.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chunk.chart.chart
    }

    /// The stay that is under way in each active region, the machine's first. Each is cut off at
    /// this tick, so its [`length`](Stay::length) is the time in that state.
    pub fn stays(&self) -> impl Iterator<Item = Stay> {
        let under_way = self.chunk.stays().filter(|it| (it.from..it.until).contains(&self.tick));
        under_way.map(|stay| Stay { until: self.tick + 1, ..stay })
    }

    /// The active leaves, in written order. An ended machine keeps its final state.
    pub fn leaves(&self) -> impl Iterator<Item = StateId> {
        self.stays().map(|stay| stay.state).filter(|&state| self.chart()[state].kind.is_leaf())
    }

    /// The paths of the [`leaves`](Self::leaves), joined by `+`.
    pub fn state_path(&self) -> String {
        self.leaves().map(|leaf| self.chart().path(leaf)).collect::<Vec<_>>().join("+")
    }

    /// Whether `state` is active.
    pub fn is_active(&self, state: StateId) -> bool {
        self.chunk.chart.tree.has(state)
            && self.stays().any(|stay| self.chart().is_within(stay.state, state))
    }

    /// The rows with no target that fired on this tick: what the agent was doing.
    pub fn acting(&self) -> Vec<RowId> {
        let run = self.chunk.journal().find(|(ticks, _)| ticks.contains(&self.tick));
        let mut rows = Vec::new();
        for entry in run.into_iter().flat_map(|(_, entries)| entries) {
            match entry {
                Entry::Acted(row) if !rows.contains(&row) => rows.push(row),
                _ => {}
            }
        }
        rows
    }

    /// Its variables, then its shown values.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.chunk.series().filter_map(|Series { key, kind, .. }| {
            let var = if let Key::Var(var) = key { Some(var) } else { None };
            Some(Column {
                name: self.recording.column_name(&self.chunk.chart, key)?,
                kind,
                var,
                function: None,
            })
        })
    }

    /// The value of the column `name`. A state's variable has none outside its state.
    pub fn value(&self, name: &str) -> Option<Sample> {
        let Some(series) = self.recording.series(&self.chunk, name) else {
            let latest = self.recording.agent(self.agent())?.latest_answers(
                &self.chunk,
                name,
                &(self.tick..self.tick + 1),
            );
            return latest.last().map(|it| Sample::Value(it.1));
        };
        self.sample(&series)
    }

    /// The last tick up to this one on which the host gave the answer in the column `name`.
    pub fn asked_at(&self, name: &str) -> Option<Tick> {
        let answers = self.recording.agent(self.agent())?.answers(&self.chunk, name);
        answers
            .iter()
            .rfind(|it| it.ticks.start <= self.tick)
            .map(|it| self.tick.min(it.ticks.end - 1))
    }

    /// What the game has [drawn](crate::Draw) for it, each shape with its category.
    pub fn drawings(&self) -> Vec<(&'a str, Shape)> {
        let mut drawings = Vec::new();
        for series in self.chunk.series() {
            let Key::Shown(number) = series.key else { continue };
            let Some(category) = self.recording.categories.get(&number) else { continue };
            let bytes = series.changes.clone().at(self.tick).and_then(|bits| series.bytes(bits));
            drawings
                .extend(draw::decode(bytes.unwrap_or_default()).map(|shape| (&**category, shape)));
        }
        drawings
    }

    fn sample(&self, series: &Series) -> Option<Sample> {
        let is_in_scope = self.chunk.owner(series.key).is_none_or(|state| self.is_active(state));
        series.sample(series.changes.clone().at(self.tick).filter(|_| is_in_scope)?)
    }

    /// Where it stands, if it has a finite `x` and `y`.
    pub fn position(&self) -> Option<[f32; 2]> {
        // Both in one pass, because a crowd is asked this on every frame.
        let (mut x, mut y) = (None, None);
        let name = |key| self.recording.plain_name(&self.chunk, key);
        for series in self.chunk.series_where(|key| matches!(name(key), Some("x" | "y"))) {
            match name(series.key) {
                Some("x") if x.is_none() => x = Some(self.sample(&series)?.to_f64() as f32),
                Some("y") if y.is_none() => y = Some(self.sample(&series)?.to_f64() as f32),
                _ => {}
            }
        }
        Some([x?, y?]).filter(|place| place.iter().all(|it| it.is_finite()))
    }
}

impl Recording {
    /// As the game gave it, so a variable and a shown value may have the same.
    fn plain_name<'a>(&'a self, chunk: &'a Chunk, key: Key) -> Option<&'a str> {
        match key {
            Key::Var(var) => Some(&chunk.chart.var_paths[var.index()]),
            Key::Shown(number) => Some(&self.shown.get(&number)?[0]),
        }
    }

    pub(super) fn series<'s>(&self, chunk: &'s Chunk, name: &str) -> Option<Series<'s>> {
        let is_named =
            |number| self.shown.get(&number).is_some_and(|it| it.iter().any(|it| it == name));
        // The variables come first, so a name that both have finds the variable.
        let has_name = |key| match key {
            Key::Var(var) => chunk.chart.var_paths[var.index()] == name,
            Key::Shown(number) => is_named(number),
        };
        chunk.series_where(has_name).next()
    }
}

impl fmt::Debug for Moment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} at tick {} in {}", self.agent(), self.tick, self.state_path())
    }
}
