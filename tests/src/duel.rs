use fsm_core::interpreter::{Interpreted, Interpreter, Program, load};
use fsm_core::{ChartEvent, EventId, FnId, Machine, Runs, StateId, Value, VarId};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Dice, Trace, assert_legal, random};

/// Takes a tick, or offers an event, through the machine's typestate. `false` if that would not compile.
pub type TypedStep<M> = fn(&mut M, Option<<M as Machine>::Event>, &mut Dice, &mut Trace) -> bool;

const RUNS: u64 = 6;
const CALLS: usize = 80;

/// Gives the compiled machine `M` and its interpreted twin the same random inputs, and panics if they
/// ever differ, reach an illegal set of states, or leave a typestate's outcome enum.
/// Now and then one is replaced by a save of itself or of the other, which must change nothing.
pub fn duel<M: Runs<Dice> + Serialize + DeserializeOwned>(
    start: fn(M::Vars, &mut Dice, &mut Trace) -> M,
    typed_step: TypedStep<M>,
) {
    let program = Program::<M>::load(M::TABLE.source).unwrap();
    // The test harness shows this only if the test fails.
    println!("{}", M::TABLE.source);
    let trace = || Trace::of_living_vars(M::TABLE);
    for seed in 0..RUNS {
        let mut inputs = Dice::new(seed);
        let mut hosts = (Dice::new(!seed), Dice::new(!seed));
        let mut traces = (trace(), trace());
        let mut vars = M::Vars::default();
        let preset = seed as usize % program.chart().presets().len().max(1);
        for (var, value) in program.chart().start_values(preset) {
            M::set_var(&mut vars, var, value);
        }
        let mut compiled = start(vars.clone(), &mut hosts.0, &mut traces.0);
        let mut interpreted = Interpreted::new_with(&program, vars, &mut hosts.1, &mut traces.1);
        for call in 0..CALLS {
            compare(&compiled, &interpreted, &mut traces, seed, call);
            if traces.0.is_livelocked() {
                break;
            }

            if let Some(var) = M::TABLE.vars.first().filter(|_| inputs.percent(15)) {
                let value = inputs.value(var.ty);
                M::set_var(compiled.vars_mut(), VarId(0), value);
                M::set_var(interpreted.vars_mut(), VarId(0), value);
            }
            if inputs.percent(20) {
                let json = match inputs.percent(50) {
                    true => serde_json::to_string(&compiled).unwrap(),
                    false => serde_json::to_string(&interpreted).unwrap(),
                };
                let restores_compiled = inputs.percent(50);
                // A restore starts the running tasks again, which the other would not.
                let has_tasks = program.chart().status_enum.is_some();
                if restores_compiled || has_tasks {
                    compiled = serde_json::from_str(&json).unwrap();
                }
                if !restores_compiled || has_tasks {
                    interpreted =
                        Interpreted::restore(&program, &serde_json::from_str(&json).unwrap())
                            .unwrap();
                }
            }
            if inputs.percent(15) {
                let ticks = inputs.pick(&[0, 1, 2, 3, 5, 9, 40]);
                assert_eq!(
                    compiled.advance_with(ticks, &mut hosts.0, &mut traces.0),
                    interpreted.advance_with(ticks, &mut hosts.1, &mut traces.1)
                );
                continue;
            }
            let event = random_event::<M>(&mut inputs);
            let report = match event {
                Some(event) => interpreted.send_with(event, &mut hosts.1, &mut traces.1),
                None => interpreted.tick_with(&mut hosts.1, &mut traces.1),
            };
            let is_typed = inputs.percent(75);
            if !(is_typed && typed_step(&mut compiled, event, &mut hosts.0, &mut traces.0)) {
                assert!(
                    !(is_typed && report.taken()) || program.chart().program().has_priority_when,
                    "a row took an event that the typestate refuses"
                );
                assert_eq!(
                    report,
                    match event {
                        Some(event) => compiled.send_with(event, &mut hosts.0, &mut traces.0),
                        None => compiled.tick_with(&mut hosts.0, &mut traces.0),
                    }
                );
            }
        }
        assert_eq!(
            compiled.stop_with(&mut hosts.0, &mut traces.0),
            interpreted.stop_with(&mut hosts.1, &mut traces.1)
        );
        compare(&compiled, &interpreted, &mut traces, seed, CALLS);
        assert!(compiled.is_ended() && traces.0.open.is_empty());
    }
    (0..RUNS).for_each(|seed| duel_after_an_edit(&program, seed));
}

/// Both take what fits of another chart's save, and must leave and enter states alike.
fn duel_after_an_edit<M: Runs<Dice>>(program: &Program<M>, seed: u64) {
    let other = load(&random::chart(seed + M::TABLE.source.len() as u64)).unwrap();
    let idle = &mut |_: FnId, _: &[Value]| None;
    let mut saved = Interpreter::start(other, &[], idle, &mut ());
    (0..seed).for_each(|_| _ = saved.tick(idle, &mut ()));
    let (mut compiled, losses) = M::restore_lossy(&saved.save());
    if losses.iter().any(|loss| loss.cause().starts_with("the chart never delays")) {
        return;
    }
    let (mut interpreted, same_losses) = Interpreted::restore_lossy(program, &saved.save());
    assert_eq!(losses, same_losses);
    if seed.is_multiple_of(2) {
        compiled = M::restore(&interpreted.save()).unwrap();
    }
    let mut hosts = (Dice::new(seed), Dice::new(seed));
    let trace = || Trace::of_living_vars(M::TABLE).joined_in_mid_run();
    for call in 0..8 {
        let (mut ours, mut theirs) = (trace(), trace());
        assert_eq!(
            compiled.tick_with(&mut hosts.0, &mut ours),
            interpreted.tick_with(&mut hosts.1, &mut theirs)
        );
        assert_eq!(ours.notes, theirs.notes, "after an edit, seed {seed}, call {call}");
        if interpreted.is_ended() || ours.is_livelocked() {
            break;
        }
        assert_legal(program.chart(), interpreted.interpreter().active());
    }
}

fn random_event<M: Machine>(inputs: &mut Dice) -> Option<M::Event> {
    if M::TABLE.events.is_empty() || inputs.percent(45) {
        return None;
    }
    let event = inputs.below(M::TABLE.events.len());
    let payload: Vec<_> =
        M::TABLE.events[event].params.iter().map(|&ty| inputs.value(ty)).collect();
    Some(M::Event::from_parts(EventId::at(event), &payload).expect("the payload fits"))
}

fn compare<M: Machine>(
    compiled: &M,
    interpreted: &Interpreted<M>,
    traces: &mut (Trace, Trace),
    seed: u64,
    call: usize,
) {
    let (ours, theirs) = (std::mem::take(&mut traces.0.notes), std::mem::take(&mut traces.1.notes));
    let same = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let context = &ours[same.saturating_sub(8)..same];
    assert_eq!(
        ours.get(same),
        theirs.get(same),
        "compiled and interpreted, seed {seed}, call {call}, after {context:#?}"
    );

    let chart = interpreted.interpreter().chart();
    let active: Vec<StateId> =
        chart.state_ids().filter(|&state| compiled.is_active(state)).collect();
    assert_eq!(
        (&active[..], compiled.is_ended()),
        (interpreted.interpreter().active(), interpreted.is_ended())
    );
    if compiled.is_ended() {
        assert!(traces.0.open.is_empty(), "an ended machine has exited everything");
    } else {
        assert_legal(chart, &active);
        assert!(active.iter().eq(&traces.0.open), "the observer has heard of every active state");
    }
}
