//! Checks what a chart says is `always` so, on a machine of any form.

use std::sync::Arc;

use fsm_chart::program::bytecode::Bytecode;
use fsm_chart::{Chart, Span, StateId};
use fsm_core::interpreter::Evaluator;
use fsm_core::{Call, Observer, Variables};

use crate::why::with_values;

/// An `always` that did not hold at the end of a call. One that divides by zero does not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// By its place in [`Chart::invariants`].
    pub invariant: usize,
    /// The state that it stands in.
    pub state: StateId,
    /// Where it is written.
    pub span: Span,
    /// How many ticks the checker had heard by then.
    pub tick: u64,
    /// Its condition with the values that were read: `ammo -1 >= 0`.
    pub values: String,
}

/// An observer that checks each `always` at the end of each call.
#[derive(Clone, Debug)]
pub struct InvariantChecker {
    chart: Arc<Chart>,
    evaluator: Evaluator,
    conditions: Vec<Bytecode>,
    tick: u64,
    broken: Vec<usize>,
    violations: Vec<Violation>,
}

impl InvariantChecker {
    /// For the machines of `chart`.
    pub fn new(chart: &Arc<Chart>) -> Self {
        let mut evaluator = Evaluator::new(chart.clone());
        let conditions =
            chart.invariants.iter().map(|it| evaluator.compile(&it.condition)).collect();
        Self {
            chart: chart.clone(),
            evaluator,
            conditions,
            tick: 0,
            broken: Vec::new(),
            violations: Vec::new(),
        }
    }

    /// How many ticks it has heard.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The first violation of each `always` since this was last asked.
    pub fn take_violations(&mut self) -> Vec<Violation> {
        std::mem::take(&mut self.violations)
    }

    /// Those that the latest call left broken.
    pub(crate) fn broken(&self) -> &[usize] {
        &self.broken
    }
}

impl Observer for InvariantChecker {
    fn begin(&mut self, call: Call<'_>, _: &dyn Variables) {
        self.tick += u64::from(call.ticks());
    }

    fn end(&mut self, machine: &dyn Variables) {
        self.broken.clear();
        if self.conditions.is_empty() {
            return;
        }
        let evaluator = &mut self.evaluator;
        evaluator.load(machine);
        for (at, (invariant, code)) in
            self.chart.invariants.iter().zip(&self.conditions).enumerate()
        {
            if !evaluator.is_running_in(invariant.state) || evaluator.holds(code, &[]) == Some(true)
            {
                continue;
            }
            self.broken.push(at);
            if self.violations.iter().all(|known| known.invariant != at) {
                let values = with_values(evaluator, &invariant.condition, &[]);
                self.violations.push(Violation {
                    invariant: at,
                    state: invariant.state,
                    span: invariant.span,
                    tick: self.tick,
                    values,
                });
            }
        }
    }
}
