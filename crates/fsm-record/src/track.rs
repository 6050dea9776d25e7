use std::sync::Arc;

use fsm_chart::Chart;
use fsm_core::{Call, Observer, RowId, Scalar, StateId, Variables};

use crate::{Column, Lane, Tick};

/// A row with a target, fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// When.
    pub tick: Tick,
    /// The row.
    pub row: RowId,
}

/// One agent's part of a recording. It is the [`Observer`] to give to that agent's machine.
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) chart: Arc<Chart>,
    pub(crate) last_tick: Tick,
    /// The variables by id, then the shown values.
    pub(crate) columns: Vec<Column>,
    /// In the order of [`Chart::regions`].
    pub(crate) lanes: Vec<Lane>,
    pub(crate) transitions: Vec<Transition>,
    /// The rows with no target that fired on each earlier tick, noted only when they differ from
    /// the tick before.
    pub(crate) activity: Vec<(Tick, Vec<RowId>)>,
    /// Those of the last tick.
    pub(crate) acting: Vec<RowId>,
}

impl Track {
    pub(crate) fn new(chart: Arc<Chart>) -> Self {
        let column = |var| Column::new(chart.var_path(var), chart[var].ty(), Some(var), 0);
        Self {
            last_tick: 0,
            columns: chart.var_ids().map(column).collect(),
            lanes: chart.regions().map(|region| Lane { region, changes: Vec::new() }).collect(),
            transitions: Vec::new(),
            activity: Vec::new(),
            acting: Vec::new(),
            chart,
        }
    }

    /// Notes a value of the game's for the current tick. `x` and `y` place the agent in the scene.
    pub fn show(&mut self, name: &str, value: impl Scalar) {
        let value = value.to_value();
        let is_it = |column: &Column| {
            column.var.is_none() && column.name == name && column.ty == value.ty()
        };
        let at = self.columns.iter().position(is_it).unwrap_or_else(|| {
            self.columns.push(Column::new(name.to_owned(), value.ty(), None, self.last_tick));
            self.columns.len() - 1
        });
        self.columns[at].set(self.last_tick, value);
    }

    /// How many ticks the agent has taken.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Its variables, then its shown values.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column called `name`.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// One lane for the machine, then one for each region.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// In the order they fired.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The active leaves at the end of `tick`, in written order.
    pub fn leaves(&self, tick: Tick) -> impl Iterator<Item = StateId> + '_ {
        let deepest = self.lanes.iter().filter_map(move |lane| lane.stay_at(tick));
        deepest.map(|stay| stay.state).filter(|&state| self.chart[state].kind.is_leaf())
    }

    /// Whether `state` is active at the end of `tick`.
    pub fn is_active(&self, state: StateId, tick: Tick) -> bool {
        let stay = self.lanes[self.lane_of(state)].stay_at(tick);
        stay.is_some_and(|stay| self.chart.is_within(stay.state, state))
    }

    /// The value of `column` at the end of `tick`. A state's variable has none outside its state.
    pub fn value(&self, column: &Column, tick: Tick) -> Option<fsm_core::Value> {
        let owner =
            column.var.map(|var| self.chart[var].state).filter(|&state| state != StateId::ROOT);
        column.at(tick).filter(|_| owner.is_none_or(|state| self.is_active(state, tick)))
    }

    /// The rows with no target that fired on `tick`: what the agent was doing.
    pub fn acting(&self, tick: Tick) -> &[RowId] {
        if tick == self.last_tick {
            return &self.acting;
        }
        let so_far =
            &self.activity[..self.activity.partition_point(|&(changed, _)| changed <= tick)];
        so_far.last().filter(|_| tick < self.last_tick).map_or(&[], |(_, rows)| rows)
    }

    fn lane_of(&self, state: StateId) -> usize {
        let region = self.chart.region_of(state);
        self.lanes.partition_point(|lane| lane.region < region)
    }

    /// An id from another chart is passed over: a recorder must never bring the game down.
    fn knows(&self, state: StateId) -> bool {
        state.index() < self.chart.states.len()
    }

    fn set_deepest(&mut self, near: StateId, deepest: Option<StateId>) {
        let lane = self.lane_of(near);
        self.lanes[lane].set(self.last_tick, deepest);
    }
}

impl Observer for Track {
    fn begin(&mut self, call: Call<'_>, _: &dyn Variables) {
        if call != Call::Tick {
            return;
        }
        if self.activity.last().map_or(&[][..], |(_, rows)| rows) != self.acting {
            self.activity.push((self.last_tick, self.acting.clone()));
        }
        self.acting.clear();
        self.last_tick += 1;
    }

    fn end(&mut self, vars: &dyn Variables) {
        for column in &mut self.columns {
            if let Some(value) = column.var.and_then(|var| vars.get(var)) {
                column.set(self.last_tick, value);
            }
        }
    }

    fn fired(&mut self, row: RowId) {
        match self.chart.rows.get(row.index()).map(|row| row.domain) {
            Some(Some(_)) => self.transitions.push(Transition { tick: self.last_tick, row }),
            Some(None) if !self.acting.contains(&row) => self.acting.push(row),
            _ => {}
        }
    }

    fn entered(&mut self, state: StateId) {
        if self.knows(state) {
            self.set_deepest(state, Some(state));
        }
    }

    fn exited(&mut self, state: StateId) {
        // An ended machine keeps showing its final state.
        let has_ended = self.lanes[0]
            .stay_at(self.last_tick)
            .is_some_and(|stay| self.chart.ends_machine(stay.state));
        if self.knows(state) && !has_ended {
            self.set_deepest(
                state,
                self.chart[state].parent.filter(|_| !self.chart.is_region(state)),
            );
        }
    }
}
