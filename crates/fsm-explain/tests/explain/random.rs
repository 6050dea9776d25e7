//! On seeded random charts, each answer is held to what was recorded.

use std::sync::{Arc, LazyLock};

use fsm_chart::{Chart, FnId, RowId, Signal, Value, VarId};
use fsm_core::interpreter::{Interpreter, load};
use fsm_explain::replay::{Verdict, replay};
use fsm_explain::search::{Query, Search};
use fsm_explain::why::{Explanation, RowStatus, Step, StepKind, WhyNot, why};
use fsm_record::{Entry, Recorder, Recording, Sample, Tick};
use fsm_tests::{Dice, Trace, random};

use crate::runs::{first, go_on};

static RUNS: LazyLock<Vec<(Arc<Chart>, Recording)>> =
    LazyLock::new(|| (0..60).filter_map(run).collect());

/// Every third run is joined in mid-run. One that reaches the limit on steps is slow, and left out.
fn run(seed: u64) -> Option<(Arc<Chart>, Recording)> {
    let chart = load(&random::chart(seed)).unwrap();
    let recorder = Recorder::options().block_ticks(1 + seed as u32 % 7).in_memory();
    let mut inputs = Dice::new(seed);
    let mut answers = Dice::new(!seed);
    let host =
        &mut |function: FnId, _: &[Value]| chart[function].result.map(|ty| answers.value(ty));
    let track = || Some(recorder.track(&chart.source));
    let observers = &mut (Trace::default(), if seed.is_multiple_of(3) { None } else { track() });
    let mut machine = Interpreter::start(chart.clone(), &[], host, observers);
    while recorder.now() < 20 && !observers.0.is_livelocked() {
        if inputs.percent(15) {
            machine.set(VarId(0), inputs.value(chart.vars[0].ty()));
        }
        if let Some((event, payload)) = inputs.event(&chart) {
            machine.send(event, &payload, host, observers);
            continue;
        }
        recorder.tick();
        if recorder.now() == 4 && observers.1.is_none() {
            observers.1 = track();
        }
        machine.tick(host, observers);
    }
    (!observers.0.is_livelocked()).then(|| (chart.clone(), recorder.recording()))
}

fn check_step(chart: &Chart, step: &Step) {
    let signal = match step.kind {
        StepKind::Offered(signal, _) => Some(signal),
        _ => None,
    };
    for row in step.rows() {
        assert!(step.before.contains(&chart[row.row].source));
        let written = &chart[row.row];
        let is_asked = written.is_priority || step.kind != StepKind::Priority;
        assert_eq!(row.status.was_candidate(), is_asked && written.trigger.takes(signal), "{step}");
        match row.status {
            RowStatus::Unknown | RowStatus::Inactive => panic!("{step}"),
            RowStatus::False => assert!(row.operands.is_some() || written.implied.is_some()),
            RowStatus::Beaten(by) | RowStatus::Overruled(by) => {
                let winner = step.status(by).unwrap().status;
                assert!(
                    matches!(
                        winner,
                        RowStatus::Fired | RowStatus::Overruled(_) | RowStatus::CutOff
                    ),
                    "{step}"
                );
            }
            _ => {}
        }
    }
}

/// A timer that is due in one tick runs out on the next, unless its state is left first.
fn check_timers(chart: &Chart, earlier: &Explanation, later: &Explanation) {
    for row in earlier.steps().last().into_iter().flat_map(Step::rows) {
        let (RowStatus::Due(1), &[timer @ Signal::Timer(_)]) =
            (row.status, chart[row.row].trigger.signals())
        else {
            continue;
        };
        let steps = || earlier.steps().last().into_iter().chain(later.steps());
        let is_disturbed = steps().any(|step| step.fired().any(|row| chart[row].domain.is_some()));
        let ran_out = steps().any(|step| step.kind == StepKind::Offered(timer, vec![]));
        assert!(ran_out || is_disturbed, "{earlier}{later}");
    }
}

#[test]
fn fates_agree_with_what_was_recorded() {
    let mut seen = std::collections::HashSet::new();
    for (chart, recording) in &*RUNS {
        let agent = first(recording);
        let mut earlier = None::<Explanation>;
        for tick in agent.life() {
            let explanation = why(recording, agent, tick).unwrap();
            let steps = explanation.steps();
            let mut told: Vec<RowId> = steps.iter().flat_map(Step::fired).collect();
            let mut recorded =
                Vec::from_iter(agent.journal(tick..=tick).filter_map(|it| match it.entry {
                    Entry::Acted(row) | Entry::Transition(row) => Some(row),
                    _ => None,
                }));
            told.sort_unstable();
            recorded.sort_unstable();
            assert_eq!(told, recorded, "tick {tick} of {}", chart.source);
            assert!(steps.windows(2).all(|pair| pair[0].after == pair[1].before));
            if let Some(last) = steps.last() {
                let leaves = last.after.iter().copied().filter(|&it| chart[it].kind.is_leaf());
                assert!(leaves.eq(agent.at(tick).unwrap().leaves()));
            } else {
                assert_eq!(explanation.to_string(), "the machine has ended\n");
            }
            steps.iter().for_each(|step| check_step(chart, step));
            seen.extend(
                steps.iter().flat_map(Step::rows).map(|it| std::mem::discriminant(&it.status)),
            );
            if let Some(earlier) = &earlier {
                check_timers(chart, earlier, &explanation);
                for leaf in agent.at(tick).unwrap().leaves() {
                    assert_ne!(
                        earlier.why_not(leaf),
                        WhyNot::NoWay,
                        "{leaf:?} at {tick} of {}",
                        chart.source
                    );
                }
            }
            earlier = Some(explanation);
        }
    }
    assert_eq!(seen.len(), 10, "every fate but `CutOff` has been met");
}

#[test]
fn a_search_finds_just_the_ticks_on_which_it_holds() {
    for (chart, recording) in &*RUNS {
        let agent = first(recording);
        let state = chart.state_ids().nth(1).unwrap();
        let text = format!("in({}) != (n > 0)", chart.path(state));
        let mut search = Search::new(Query::condition(recording, &text).unwrap(), None);
        search.run(recording, &mut go_on).unwrap();
        let holds = |&tick: &Tick| {
            let moment = agent.at(tick).unwrap();
            moment.is_active(state)
                != matches!(moment.value("n"), Some(Sample::Value(Value::I32(1..))))
        };
        let found = search.matches(recording.ticks()).flat_map(|it| it.from..it.until);
        assert!(found.eq(agent.life().filter(holds)), "{}", chart.source);
    }
}

#[test]
fn a_chart_whose_ids_have_all_moved_acts_the_same() {
    let added = "machine Random { enum New { One } var new: i32 = 0; event fresh; fn novel();";
    for (chart, recording) in &*RUNS {
        let sends_undeclared = first(recording)
            .journal(recording.ticks())
            .any(|it| matches!(it.entry, Entry::Send(fsm_chart::EventId::UNDECLARED, ..)));
        let added = if sends_undeclared { added.replace("event fresh;", "") } else { added.into() };
        let edited = load(&chart.source.replacen("machine Random {", &added, 1)).unwrap();
        assert_eq!(edited.vars.len(), chart.vars.len() + 1);
        let replayed = replay(recording, &edited, None, &mut go_on).unwrap();
        assert_eq!(replayed.verdict, Verdict::Same, "{replayed}{}", chart.source);
    }
}
