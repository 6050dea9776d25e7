//! Other engines step the exports through the same states as the interpreter.

use fsm_chart::{Chart, StateId, StateKind};
use fsm_formats::Format;
use serde_json::{Value, json};

use super::play::{Moment, Step, assert_same, moments, simple_chart, steps};
use super::tools::judge;
use super::{AWKWARD, FEATURES, VILLAGER, load, text, warnings};

struct Run {
    chart: Chart,
    steps: Vec<Step>,
    ours: Vec<Moment>,
}

impl Run {
    /// Goes as far as `is_fair` holds. `None` if that is not even one step.
    fn new(
        chart: Chart,
        mut steps: Vec<Step>,
        is_fair: fn(&Chart, &Moment) -> bool,
    ) -> Option<Self> {
        let ours: Vec<_> =
            moments(&chart, &steps).into_iter().take_while(|it| is_fair(&chart, it)).collect();
        steps.truncate(ours.len().saturating_sub(1));
        (!steps.is_empty()).then_some(Self { chart, steps, ours })
    }
}

/// Whether each of `format`'s warnings for `chart` has one of these words in it.
fn warns_only_of(chart: &Chart, format: Format, harmless: &[&str]) -> bool {
    let is_harmless = |warning: &String| harmless.iter().any(|words| warning.contains(words));
    warnings(chart, format).iter().all(is_harmless)
}

/// Has `script` play each run, as `describe` puts it, and gives what it saw.
fn replay(script: &str, runs: &[Run], describe: impl Fn(&Run) -> Value) -> Vec<Vec<Moment>> {
    assert!(runs.len() > 50, "only {} charts are compared", runs.len());
    let answers: Vec<_> = judge(script, &Value::from_iter(runs.iter().map(describe)));
    assert_eq!(answers.len(), runs.len());
    answers
}

#[test]
#[ignore = "needs node, and `npm install` in tests/judges"]
fn xstate() {
    let harmless = ["holds no code", "milliseconds", "lists the declared events", "__proto__"];
    let random = (0..400).map(|seed| (simple_chart(seed, true), 40));
    let random = random.filter(|(chart, _)| warns_only_of(chart, Format::XState, &harmless));
    let charts = [(load(VILLAGER), 3000), (load(AWKWARD), 50)].into_iter().chain(random);
    let run = |(seed, (chart, length))| {
        let steps = steps(&chart, seed, length);
        Run::new(chart, steps, |_, _| true)
    };
    let runs: Vec<Run> = (0..).zip(charts).filter_map(run).collect();
    let answers = replay("xstate.js", &runs, |run| {
        let config: Value = text(&run.chart, Format::XState).parse().unwrap();
        json!({ "config": config, "steps": run.steps })
    });
    for (run, theirs) in runs.iter().zip(answers) {
        assert_same(&run.chart, &run.steps, &run.ours, &theirs);
    }
}

#[test]
#[ignore = "needs node, and `npm install` in tests/judges"]
fn scion() {
    let random = (0..400).map(|seed| {
        let chart = fsm_tests::random::chart(seed).replacen(
            "machine Random {",
            "machine Random { rate 50;",
            1,
        );
        (load(&chart), 40)
    });
    let random = random.filter(|(chart, _)| {
        warns_only_of(chart, Format::Scxml, &["numbers", "milliseconds"]) && !orders_regions(chart)
    });
    let samples = [(FEATURES, 300), (FEATURES, 300), (VILLAGER, 100), (VILLAGER, 3000)];
    let charts = samples.into_iter().map(|(source, length)| (load(source), length)).chain(random);
    // Unlike the standard, SCION halts once every leaf is final.
    let is_running = |chart: &Chart, moment: &Moment| {
        let mut leaves = moment.leaves.iter().filter_map(|leaf| chart.state_at(leaf));
        leaves.any(|leaf| chart[leaf].kind != StateKind::Final)
    };
    let run = |(seed, (chart, length))| {
        let mut steps = steps(&chart, seed, length);
        // It also tries eventless transitions before a new event, which shows if an answer changes.
        steps.iter_mut().for_each(|step| step.answer = seed % 2 == 1);
        Run::new(chart, steps, is_running)
    };
    let runs: Vec<Run> = (0..).zip(charts).filter_map(run).collect();
    let answers = replay(
        "scion.js",
        &runs,
        |run| json!({ "scxml": text(&run.chart, Format::Scxml), "rate": run.chart.rate, "steps": run.steps }),
    );
    for (Run { chart, steps, mut ours }, mut theirs) in runs.into_iter().zip(answers) {
        // A path and an id both end in the state's name.
        for moment in ours.iter_mut().chain(&mut theirs) {
            let name = |leaf: &String| leaf.rsplit(['.', '_']).next().map(str::to_owned);
            moment.leaves = moment.leaves.iter().filter_map(name).collect();
            moment.leaves.sort();
        }
        assert_same(&chart, &steps, &ours, &theirs);
    }
}

/// Whether the order of entries or exits among regions could show. SCION has an order of its own.
fn orders_regions(chart: &Chart) -> bool {
    let mut in_regions = chart.state_ids().filter(|&it| chart.region_of(it) != StateId::ROOT);
    in_regions.any(|it| chart[it].enter.span.or(chart[it].exit.span).is_some())
}
