//! Every export: what it looks like, that it comes back, and what the real tools make of it.

mod drawings;
mod engines;
mod files;
mod json;
mod losses;
mod play;
mod returns;
mod rust;
mod scxml;
mod shapes;
mod snapshots;
mod tools;
mod xstate_source;

use fsm_chart::Chart;
use fsm_formats::{Format, Imported};

const VILLAGER: &str = include_str!("../../../../crates/demos/charts/villager.fsm");
const FEATURES: &str = include_str!("charts/features.fsm");
const AWKWARD: &str = include_str!("charts/awkward.fsm");
const SAMPLES: [(&str, &str); 3] =
    [("villager", VILLAGER), ("features", FEATURES), ("awkward", AWKWARD)];

fn load(source: &str) -> Chart {
    fsm_chart::analyze(&source.replace("\r\n", "\n")).into_chart().unwrap()
}

/// The samples, then `random` random charts.
fn charts(random: u64) -> Vec<Chart> {
    let random = (0..random).map(|seed| load(&fsm_tests::random::chart(seed)));
    SAMPLES.iter().map(|(_, source)| load(source)).chain(random).collect()
}

fn text(chart: &Chart, format: Format) -> String {
    String::from_utf8(fsm_formats::export(chart, format).unwrap().bytes).unwrap()
}

fn warnings(chart: &Chart, format: Format) -> Vec<String> {
    let warnings = fsm_formats::export(chart, format).unwrap().warnings;
    warnings.into_iter().map(|warning| warning.message).collect()
}

#[track_caller]
fn import(text: &str) -> Imported {
    match fsm_formats::import(text.as_bytes(), "chart") {
        Ok(imported) => imported.expect("it is not a .fsm file"),
        Err(error) => panic!("{error}"),
    }
}
