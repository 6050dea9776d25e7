//! Which rows the user wants on the timeline.

use std::collections::HashMap;

use fsm_record::{ChartId, Column, Moment};

use super::{Session, columns, moment};

/// With more charts than this, only that of the selected agent is counted unasked.
const FEW_CHARTS: usize = 2;

/// What was switched on or off. Values go by name, so a choice holds from one agent to the next.
#[derive(Default)]
pub struct PlotChoices {
    pub values: HashMap<String, bool>,
    pub censuses: HashMap<ChartId, bool>,
}

impl PlotChoices {
    /// Unasked, all but positions, which the world shows, answers that never change, and what says little.
    pub fn shows(&self, session: &Session, sample: &Moment, column: &Column) -> bool {
        self.values.get(column.name).copied().unwrap_or_else(|| {
            let is_of = |thing| matches!(column.name.strip_prefix(thing), Some(".x" | ".y"));
            let is_coordinate = column.var.is_none()
                && (matches!(column.name, "x" | "y") || moment::things(session, sample).any(is_of));
            let varies = session.history().columns().get(column.name).is_some_and(|it| it.varies);
            let is_shown_by_game = column.var.is_none() && column.function.is_none();
            let says_little = !is_shown_by_game && columns::is_obscure(sample.chart(), column);
            !(says_little
                || column.function.is_some() && !varies
                || is_coordinate && moment::has_position(sample))
        })
    }

    pub fn counts(&self, session: &Session, chart: ChartId) -> bool {
        self.censuses.get(&chart).copied().unwrap_or_else(|| {
            session.has_many()
                && (chart == session.chart_id()
                    || session.recording().charts().nth(FEW_CHARTS).is_none())
        })
    }
}
