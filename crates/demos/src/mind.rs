//! A demo's machine, which a branch may change while it runs.

use std::sync::Arc;

use fsm_chart::Chart;
use fsm_core::interpreter::{Diagnostics, Interpreted, Program, Snapshot, load};
use fsm_core::{Machine, Runs, Value, VarId};
use fsm_record::Track;

/// Puts one agent's machine on another chart. It is made once for a whole crowd.
pub struct Swap<M> {
    compiled: Arc<Chart>,
    program: Program<M>,
}

impl<M: Machine> Swap<M> {
    pub fn to(source: &str) -> Result<Self, Diagnostics> {
        Ok(Self { compiled: load(M::TABLE.source)?, program: Program::load(source)? })
    }
}

pub enum Mind<M: Machine> {
    Compiled(M),
    Loaded(Box<Interpreted<M>>),
}

impl<M: Machine> Mind<M> {
    pub fn tick<H>(&mut self, host: &mut H, track: &mut Track)
    where
        M: Runs<H>,
    {
        match self {
            Self::Compiled(machine) => machine.tick_with(host, track),
            Self::Loaded(machine) => machine.tick_with(host, track),
        };
    }

    /// `var` is by the compiled chart.
    pub fn set(&mut self, var: VarId, value: Value) {
        let vars = match self {
            Self::Compiled(machine) => machine.vars_mut(),
            Self::Loaded(machine) => machine.vars_mut(),
        };
        M::set_var(vars, var, value);
    }

    pub fn swap(&mut self, Swap { compiled, program }: &Swap<M>, track: &mut Track) {
        let (snapshot, old) = match self {
            Self::Compiled(machine) => (Snapshot::of(machine), compiled),
            Self::Loaded(machine) => {
                (Snapshot::of(machine.interpreter()), machine.interpreter().chart())
            }
        };
        let resumed = Interpreted::resume(program, &snapshot.carried(old, program.chart()));
        *self = Self::Loaded(Box::new(resumed.expect("a carried snapshot fits its chart")));
        track.chart_replaced(&program.chart().source);
    }
}
