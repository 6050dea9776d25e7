//! Charts, in our language and in the formats that are imported.

use std::sync::Arc;

use fsm_chart::{Chart, Renderer, analyze};
use fsm_core::interpreter::Interpreter;
use fsm_core::{FnId, Observer, Value};
use fsm_formats::{Format, export, import};
use fsm_tests::Dice;

use crate::harness::Reader;
use crate::mutate;

/// The sample agents' charts, those that use every feature, and random ones.
pub fn sources() -> Vec<String> {
    let written = [
        include_str!("../suite/exports/charts/awkward.fsm"),
        include_str!("../suite/exports/charts/features.fsm"),
        include_str!("../../charts/numbers.fsm"),
        include_str!("../../charts/queues.fsm"),
        include_str!("../../charts/regions.fsm"),
    ];
    let samples = fsm_demos::samples().map(|sample| sample.table.source);
    samples.chain(written).map(str::to_owned).chain((0..4).map(fsm_tests::random::chart)).collect()
}

pub fn start(chart: &Arc<Chart>, dice: &mut Dice, observer: &mut impl Observer) -> Interpreter {
    let host = &mut |function: FnId, _: &[Value]| chart[function].result.map(|ty| dice.value(ty));
    Interpreter::start(chart.clone(), &[], host, observer)
}

/// A tick or an event, with random answers from the host.
pub fn step(machine: &mut Interpreter, dice: &mut Dice, observer: &mut impl Observer) {
    let chart = machine.chart().clone();
    let event = dice.event(&chart);
    let host = &mut |function: FnId, _: &[Value]| chart[function].result.map(|ty| dice.value(ty));
    match event {
        Some((event, payload)) => _ = machine.send(event, &payload, host, observer),
        None => _ = machine.tick(host, observer),
    }
}

/// Runs it, saves and restores it, and now and then exports it.
fn put_to_use(chart: Chart, dice: &mut Dice) {
    let chart = Arc::new(chart);
    let mut machine = start(&chart, dice, &mut ());
    (0..8).for_each(|_| step(&mut machine, dice, &mut ()));
    Interpreter::restore(chart.clone(), &machine.save()).expect("a machine's own save fits it");
    chart.tests.iter().take(1).for_each(|test| _ = fsm_test::run(&chart, test, &mut ()));
    let format = dice.pick(Format::ALL);
    if dice.percent(15) && format.is_text() {
        _ = export(&chart, format);
    }
}

pub struct Charts(Vec<String>);

impl Charts {
    pub fn new() -> Self {
        Self(sources())
    }
}

impl Reader for Charts {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        mutate::text(&self.0, dice)
    }

    fn read(&self, input: &[u8], dice: &mut Dice) -> bool {
        let Ok(text) = fsm_chart::decode(input) else { return false };
        let analysis = analyze(&text);
        let renderer = Renderer::new("mutant.fsm", &text);
        analysis.diagnostics.iter().take(20).for_each(|it| _ = renderer.render(it));
        if let Ok(tidy) = fsm_chart::format(&text) {
            assert_eq!(analyze(&tidy).has_errors(), analysis.has_errors(), "once formatted");
        }
        analysis.into_chart().map(|chart| put_to_use(chart, dice)).is_ok()
    }
}

pub struct Imports {
    seeds: Vec<String>,
    file_name: String,
}

impl Imports {
    pub fn new(format: Format) -> Self {
        let exported = |source: &String| export(&analyze(source).chart, format).unwrap().bytes;
        let mut seeds =
            Vec::from_iter(sources().iter().map(|it| String::from_utf8(exported(it)).unwrap()));
        // These have what people write and no export does, so they are picked as often as the rest.
        let by_hand = match format {
            Format::Scxml => Some(include_str!("seeds/kiln.scxml")),
            Format::Mermaid => Some(include_str!("seeds/kiln.md")),
            Format::PlantUml => Some(include_str!("seeds/kiln.puml")),
            Format::XState => Some(include_str!("seeds/kiln.json")),
            _ => None,
        };
        let file_name = format!("mutant.{}", format.extension());
        if let Some(seed) = by_hand {
            import(seed.as_bytes(), &file_name).unwrap_or_else(|refusal| panic!("{refusal}"));
            seeds.extend(vec![seed.to_owned(); seeds.len()]);
        }
        Self { seeds, file_name }
    }

    pub fn of_scripts() -> Self {
        Self {
            seeds: vec![include_str!("seeds/kiln.ts").to_owned()],
            file_name: "mutant.ts".to_owned(),
        }
    }
}

impl Reader for Imports {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        mutate::text(&self.seeds, dice)
    }

    fn read(&self, input: &[u8], dice: &mut Dice) -> bool {
        let imported = import(input, if dice.percent(10) { "mutant" } else { &self.file_name });
        let Ok(Some(imported)) = imported.map_err(|refusal| refusal.to_string()) else {
            return false;
        };
        assert_eq!(imported.losses().len(), imported.warnings.len());
        // JSON may name a library, which is looked for beside the file.
        if fsm_chart::sealed(&imported.chart) != imported.chart {
            return false;
        }
        let chart = analyze(&imported.chart).into_chart();
        put_to_use(chart.unwrap_or_else(|errors| panic!("an import has errors: {errors}")), dice);
        true
    }
}
