//! Tests of a compiled machine.

use std::sync::Arc;

use fsm_chart::{Chart, Renderer, StateId};
use fsm_core::interpreter::load;
use fsm_core::{Call, ChartEvent, FnId, Input, Observer, Runs, Snapshot, Value, VarId, Variables};

use crate::MockHost;
use crate::runner::run_on;
use crate::subject::{Subject, snapshot_after};

/// `H` is the host that `tests!` writes, which hands each call to its [`MockHost`].
struct Compiled<M, H> {
    machine: M,
    host: H,
}

impl<M: Runs<H>, H: From<MockHost> + AsMut<MockHost>> Subject for Compiled<M, H> {
    fn start(_: &Arc<Chart>, values: &[(VarId, Value)], observer: &mut dyn Observer) -> Self {
        let mut vars = M::Vars::default();
        values.iter().for_each(|&(var, value)| _ = M::set_var(&mut vars, var, value));
        let mut host = H::from(MockHost::default());
        Self { machine: M::new_with(vars, &mut host, observer), host }
    }

    fn resume(_: &Arc<Chart>, snapshot: &Snapshot, host: MockHost) -> Self {
        Self { machine: snapshot.resume(), host: host.into() }
    }

    fn call(&mut self, call: Call<'_>, observer: &mut dyn Observer) {
        let input = match call {
            Call::Send(event, payload) => {
                Input::Send(M::Event::from_parts(event, payload).expect("the chart declares it"))
            }
            Call::Advance(ticks) => Input::Advance(ticks),
            _ => Input::Tick,
        };
        self.machine.run(input, &mut self.host, observer);
    }

    fn set(&mut self, var: VarId, value: Value) {
        M::set_var(self.machine.vars_mut(), var, value);
    }

    fn machine(&self) -> &dyn Variables {
        &self.machine
    }

    fn host(&mut self) -> &mut MockHost {
        self.host.as_mut()
    }
}

/// Runs the test with this number of the chart at `path`, which `M` was compiled from.
#[track_caller]
pub fn assert_passes<M: Runs<H>, H: From<MockHost> + AsMut<MockHost>>(
    path: &str,
    source: &str,
    test: usize,
) {
    assert!(M::TABLE.source == source, "`{}` was not compiled from {path}", M::TABLE.name);
    let chart = load(source).expect("it has been compiled");
    if let Err(failure) = run_on::<Compiled<M, H>>(&chart, &chart.tests[test], &mut ()) {
        let report = Renderer::new(path, source).render(&failure.diagnostic);
        panic!(
            "{report}\n\n`fsm test {path} --record failure.fsmrec` records it for the inspector"
        );
    }
}

/// Starts a machine in `target` in place of its initial states, as `start` does in a chart's test.
///
/// ```
/// fsm_core::machine! { machine Fuse { state Dry { after 1s -> Lit(5); } state Lit(ticks: i32) { after ticks -> Out; } final Out; } }
///
/// let mut fuse: Fuse = fsm_test::start_in("Lit(1)", &Default::default(), &mut ());
/// fuse.tick(&mut ());
/// assert!(fuse.is_ended());
/// ```
///
/// # Panics
/// If `target` is not a target in the chart, or entering it faults.
#[track_caller]
pub fn start_in<M: Runs<H>, H: ?Sized>(target: &str, vars: &M::Vars, host: &mut H) -> M {
    let own_end = fsm_chart::files(M::TABLE.source)[0].span.end;
    let (own, libraries) = M::TABLE.source.split_at(own_end);
    let source = format!("{own}\ntest \"\\0\" {{\n    start {target};\n}}\n{libraries}");
    let chart = match load(&source) {
        Ok(chart) => chart,
        Err(problems) => panic!("{}", problems.render(M::TABLE.name)),
    };
    let (entry, _) =
        chart.tests.last().and_then(|test| test.start.as_ref()).expect("it was just written");
    let values = Vec::from_iter(
        chart[StateId::ROOT].vars.iter().filter_map(|&var| Some((var, vars.get(var)?))),
    );
    let host = &mut |function: FnId, args: &[Value]| M::call(host, function, args);
    let mut effects = fsm_explain::narrator::Effects::default();
    let snapshot = snapshot_after(&chart, entry, &values, host, &mut effects);
    if let Some(fault) =
        effects.0.iter().find(|it| matches!(it, fsm_explain::narrator::Effect::Fault(_)))
    {
        panic!("{}", fault.show(&chart));
    }
    snapshot.resume()
}
