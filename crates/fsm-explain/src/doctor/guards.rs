//! Works out guards from recorded values and answers, also those that the machine never asked.

use std::sync::Arc;

use fsm_chart::model::{ExprKind, Trigger};
use fsm_chart::{Chart, FnId, Id, RowId, Signal, Type, Value, VarId};
use fsm_core::interpreter::Evaluator;
use fsm_record::{Entry, Segment, Tick};

use super::frames::Frame;

/// The guards of one chart.
pub struct Guards {
    evaluator: Evaluator,
    /// By row, the variables that its guard reads. `None` if a recording cannot tell its value.
    inputs: Vec<Option<Vec<VarId>>>,
    /// By row, the guarded transitions that are not asked when it fires. Worked out on first use.
    rivals: Vec<Option<Arc<[RowId]>>>,
    /// Of the segment in hand, by variable. Gathered on first use.
    values: Vec<Vec<(Tick, f64)>>,
}

impl Guards {
    pub fn new(chart: &Arc<Chart>) -> Self {
        let inputs = chart.rows.iter().map(|row| {
            let mut vars = Vec::from_iter(chart.preset_var);
            let mut is_recorded = row.implied.is_none();
            row.guard.as_ref()?.visit(&mut |part| match part.kind {
                ExprKind::Var(var) => vars.push(var),
                ExprKind::Param(_) | ExprKind::Elapsed(_) | ExprKind::Step(_) => {
                    is_recorded = false;
                }
                _ => {}
            });
            is_recorded.then_some(vars)
        });
        Self {
            evaluator: Evaluator::new(chart.clone()),
            inputs: inputs.collect(),
            rivals: vec![None; chart.rows.len()],
            values: Vec::new(),
        }
    }

    pub fn begin_segment(&mut self) {
        self.values.clear();
    }

    pub fn can_tell(&self, row: RowId) -> bool {
        self.inputs[row.index()].is_some()
    }

    pub fn reads_variables(&self, row: RowId) -> bool {
        self.inputs[row.index()].as_ref().is_some_and(|vars| !vars.is_empty())
    }

    /// The transitions with a guard and a target that would be asked after `winner`, for the same signal.
    pub fn rivals(&mut self, chart: &Chart, winner: RowId) -> Arc<[RowId]> {
        let shares_trigger = |row: RowId| match (&chart[winner].trigger, &chart[row].trigger) {
            (Trigger::When, Trigger::When) => true,
            (Trigger::On(signals), other) => {
                signals.iter().all(|&it: &Signal| other.takes(Some(it)))
            }
            _ => false,
        };
        let find = || {
            let later = chart
                .rows_asked_by(chart[winner].source)
                .into_iter()
                .skip_while(|&row| row != winner)
                .skip(1);
            let guarded = later
                .filter(|&row| self.inputs[row.index()].is_some() && chart[row].hold.is_none());
            guarded
                .filter(|&row| {
                    shares_trigger(row)
                        && !chart[row].targets.is_empty()
                        && chart[row].targets != chart[winner].targets
                })
                .collect()
        };
        self.rivals[winner.index()].get_or_insert_with(find).clone()
    }

    /// Whether the guard of `row` holds with the answers of `frame`, and the values at the end of `tick`.
    pub fn holds(
        &mut self,
        segment: &Segment,
        frame: &Frame,
        row: RowId,
        tick: Tick,
    ) -> Option<bool> {
        let vars = self.inputs[row.index()].as_ref()?;
        if !vars.is_empty() && self.values.is_empty() {
            self.values.resize(frame.chart.vars.len(), Vec::new());
            for (column, changes) in segment.columns() {
                if let Some(var) = column.var {
                    self.values[var.index()] = changes.collect();
                }
            }
        }
        for &var in vars {
            let changes = &self.values[var.index()];
            let (_, number) =
                changes.get(changes.partition_point(|it| it.0 <= tick).saturating_sub(1))?;
            self.evaluator.set_var(var, value_of(frame.chart[var].ty(), *number));
        }
        self.evaluator.set_active(frame.before.iter().map(|stay| stay.state));
        self.evaluator.guard_holds(row, |function: FnId, args: &[Value]| {
            frame.entries.iter().find_map(|entry| match entry {
                Entry::Asked(asked, given, answer) if *asked == function && given == args => {
                    *answer
                }
                _ => None,
            })
        })
    }
}

fn value_of(ty: Type, number: f64) -> Value {
    match ty {
        Type::Bool => Value::Bool(number != 0.0),
        Type::I32 => Value::I32(number as i32),
        Type::F32 => Value::F32(number as f32),
        Type::Id => Value::Id(Id(number as u64)),
        Type::Enum(of) => Value::Enum(of, number as u32),
    }
}
