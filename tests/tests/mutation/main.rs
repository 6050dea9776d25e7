//! Seeded mutations of good input, for every reader. Whatever is accepted is then used.
//!
//! `docs/internals/testing.md` says how to run this for long, and how to repeat a finding.

mod changed_compiler;
mod forged;
mod frames;
mod harness;
mod live;
mod mutate;
mod recordings;
mod saves;
mod texts;

use fsm_formats::Format;
use harness::fuzz;

#[test]
fn charts() {
    fuzz("charts", 200, texts::Charts::new);
}

#[test]
fn scxml() {
    fuzz("scxml", 200, || texts::Imports::new(Format::Scxml));
}

#[test]
fn mermaid() {
    fuzz("mermaid", 150, || texts::Imports::new(Format::Mermaid));
}

#[test]
fn xstate() {
    fuzz("xstate", 200, || texts::Imports::new(Format::XState));
}

#[test]
fn xstate_source() {
    fuzz("xstate_source", 200, texts::Imports::of_scripts);
}

#[test]
fn plantuml() {
    fuzz("plantuml", 150, || texts::Imports::new(Format::PlantUml));
}

#[test]
fn json() {
    fuzz("json", 200, || texts::Imports::new(Format::Json));
}

#[test]
fn recordings() {
    fuzz("recordings", 100, recordings::Files::new);
}

#[test]
fn csv_logs() {
    fuzz("csv_logs", 150, recordings::Logs::csv);
}

#[test]
fn json_logs() {
    fuzz("json_logs", 150, recordings::Logs::json_lines);
}

#[test]
fn json_saves() {
    fuzz("json_saves", 2000, || saves::Saves::new(saves::JSON));
}

#[test]
fn ron_saves() {
    fuzz("ron_saves", 2000, || saves::Saves::new(saves::RON));
}

#[test]
fn postcard_saves() {
    fuzz("postcard_saves", 2000, || saves::Saves::new(saves::POSTCARD));
}

#[test]
fn live_games() {
    fuzz("live_games", 60, live::MockGame::new);
}

#[test]
fn live_inspectors() {
    fuzz("live_inspectors", 30, live::MockInspector::new);
}
