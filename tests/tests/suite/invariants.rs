//! What holds for every chart, on many more random ones than could be compiled.

use std::collections::BTreeSet;

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_tests::{Dice, Note, Trace, assert_legal, random};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Runs the chart for `seed` on random inputs, checking after each call. Gives all that was heard.
fn run(seed: u64) -> Vec<Note> {
    let chart = load(&random::chart(seed)).unwrap();
    let mut inputs = Dice::new(seed);
    let mut answers = Dice::new(!seed);
    let mut host = |function: FnId, _: &[Value]| chart[function].result.map(|ty| answers.value(ty));
    let mut trace = Trace::default();
    let mut machine = Interpreter::start(chart.clone(), &[], &mut host, &mut trace);
    for _ in 0..60 {
        assert_legal(&chart, machine.active());
        assert!(if machine.is_ended() {
            trace.open.is_empty()
        } else {
            trace.open.iter().eq(machine.active())
        });
        if trace.is_livelocked() {
            break;
        }

        match inputs.event(&chart) {
            Some((event, payload)) => machine.send(event, &payload, &mut host, &mut trace),
            None => machine.tick(&mut host, &mut trace),
        };
    }
    machine.stop(&mut host, &mut trace);
    assert!(trace.open.is_empty(), "every entry has had its exit");
    trace.notes
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_active_states_are_always_legal(seed: u64) {
        run(seed);
    }

    #[test]
    fn a_state_called_unreachable_is_never_entered(seed: u64) {
        let source = random::chart(seed).replace("unreachable, ", "");
        let analysis = fsm_chart::analyze(&source);
        for note in run(seed) {
            if let Note::Entered(state) = note {
                prop_assert!(analysis.diagnostics.iter().all(|it| it.span != analysis.chart[state].decl.name_span));
            }
        }
    }

    #[test]
    fn a_row_called_shadowed_or_preempted_never_fires(seed: u64) {
        let source = random::chart(seed).replace("shadowed, ", "").replace(", preempted", "");
        let analysis = fsm_chart::analyze(&source);
        for note in run(seed) {
            if let Note::Fired(row) = note {
                prop_assert!(analysis.diagnostics.iter().all(|it| it.span != analysis.chart[row].condition_span), "{source}");
            }
        }
    }
}

/// Agreement on charts that never do anything would prove nothing.
#[test]
fn random_charts_reach_every_kind_of_signal_and_fault() {
    let kind = |note: &Note| match note {
        Note::Offered(signal, _) => format!("{signal:?}").split('(').next().map(str::to_owned),
        Note::Fault(fault) => Some(format!("{:?}", fault.kind)),
        _ => None,
    };
    let kinds: BTreeSet<String> = (0..40).flat_map(run).filter_map(|note| kind(&note)).collect();
    assert_eq!(
        Vec::from_iter(kinds),
        ["DivisionByZero", "Done", "Event", "Failed", "QueueFull", "Tick", "Timer", "TooManySteps"]
    );
}
