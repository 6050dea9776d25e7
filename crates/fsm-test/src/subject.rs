//! The machine that a test runs on.

use std::sync::Arc;

use fsm_chart::Chart;
use fsm_chart::model::Entry;
use fsm_core::interpreter::{DynHost, Interpreter};
use fsm_core::{Call, Observer, Snapshot, Value, VarId, Variables};

use crate::MockHost;

/// A machine with its host.
pub trait Subject: Sized {
    fn start(chart: &Arc<Chart>, vars: &[(VarId, Value)], observer: &mut dyn Observer) -> Self;
    fn resume(chart: &Arc<Chart>, snapshot: &Snapshot, host: MockHost) -> Self;
    /// Makes a tick, a long step or a send.
    fn call(&mut self, call: Call<'_>, observer: &mut dyn Observer);
    fn set(&mut self, var: VarId, value: Value);
    fn machine(&self) -> &dyn Variables;
    fn host(&mut self) -> &mut MockHost;
}

/// A machine that has just entered `entry`. A compiled one has no code for that, so the interpreter does it.
pub fn snapshot_after(
    chart: &Chart,
    entry: &Entry,
    vars: &[(VarId, Value)],
    host: &mut impl DynHost,
    observer: &mut dyn Observer,
) -> Snapshot {
    Snapshot::of(&Interpreter::start(Arc::new(chart.starting_with(entry)), vars, host, observer))
}

pub struct Interpreted {
    pub machine: Interpreter,
    host: MockHost,
}

impl Subject for Interpreted {
    fn start(chart: &Arc<Chart>, vars: &[(VarId, Value)], observer: &mut dyn Observer) -> Self {
        let mut host = MockHost::default();
        Self { machine: Interpreter::start(chart.clone(), vars, &mut host, observer), host }
    }

    fn resume(chart: &Arc<Chart>, snapshot: &Snapshot, host: MockHost) -> Self {
        Self {
            machine: Interpreter::resume(chart.clone(), snapshot).expect("it has the same states"),
            host,
        }
    }

    fn call(&mut self, call: Call<'_>, observer: &mut dyn Observer) {
        let Self { machine, host } = self;
        match call {
            Call::Send(event, payload) => machine.send(event, payload, host, observer),
            Call::Advance(ticks) => machine.advance(ticks, host, observer),
            _ => machine.tick(host, observer),
        };
    }

    fn set(&mut self, var: VarId, value: Value) {
        self.machine.set(var, value);
    }

    fn machine(&self) -> &dyn Variables {
        &self.machine
    }

    fn host(&mut self) -> &mut MockHost {
        &mut self.host
    }
}
