use std::sync::Arc;

use fsm_chart::{Chart, EventId, FnId, Value};
use fsm_core::interpreter::Interpreter;
use fsm_formats::Format;
use fsm_tests::{Dice, Note, Trace};
use serde_json::json;

use super::{FEATURES, charts, import, load, text};

/// All that an observer hears of a run with random inputs and answers, faults included.
pub fn trace(chart: &Chart) -> Vec<Note> {
    let mut inputs = Dice::new(1);
    let mut answers = Dice::new(2);
    let mut trace = Trace::default();
    let host =
        &mut |function: FnId, _: &[Value]| chart[function].result.map(|ty| answers.value(ty));
    let mut machine = Interpreter::start(Arc::new(chart.clone()), &[], host, &mut trace);
    for _ in 0..40 {
        let at = inputs.below(2 * chart.events.len().max(1));
        match chart.events.get(at) {
            _ if trace.is_livelocked() => break,
            None => machine.tick(host, &mut trace),
            Some(event) => {
                let payload: Vec<_> = event.params.iter().map(|it| inputs.value(it.ty)).collect();
                machine.send(EventId::at(at), &payload, host, &mut trace)
            }
        };
    }
    trace.notes
}

fn round_trip(chart: &Chart) -> Chart {
    let json = text(chart, Format::Json);
    let imported = import(&json);
    assert_eq!(imported.warnings, []);
    assert_eq!(fsm_chart::format(&imported.chart).unwrap(), imported.chart);
    let back = load(&imported.chart);
    assert_eq!(text(&back, Format::Json), json);
    back
}

#[test]
fn any_chart_comes_back_and_behaves_the_same() {
    for chart in charts(30) {
        let back = round_trip(&chart);
        assert!(trace(&back) == trace(&chart), "{}\n{}", chart.source, back.source);
        for (ours, theirs) in chart.states.iter().zip(&back.states) {
            let [ours, theirs] = [ours, theirs].map(|it| {
                (&it.decl.name, &it.decl.label, &it.decl.docs, &it.decl.was, it.position)
            });
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn the_text_that_comes_back() {
    insta::assert_snapshot!(round_trip(&load(FEATURES)).source);
}

#[test]
fn no_comment_is_lost() {
    let source = "// c1
        machine M { // c2
            /// c3
            rate 30; enum E { /** c4 */ A, /// c5
                B }
            var x: i32 = /* c6 */ 1;
            /// c7
            enter /* c8 */ { // c9
                x = /* c10 */ 2; if x > 1 { // c11
                } /* c12 */ else { x = 3 // c13
                ; } }
            history H /* c14 */ -> A { /* c15 */ }
            state A { on tick /* c16 */ -> A; /* c17
                c18 */ }
            /// c19
        }
        layout { // c20
            A: 1, 2; Gone_c21: 3, 4; } // c22";
    let back = import(&text(&load(source), Format::Json)).chart;
    let words: Vec<&str> = back.split(|c: char| !c.is_alphanumeric()).collect();
    for comment in (1..=22).map(|number| format!("c{number}")) {
        assert_eq!(words.iter().filter(|&&word| word == comment).count(), 1, "{comment}\n{back}");
    }
}

#[test]
fn targets_mean_the_same_states_when_names_hide_each_other() {
    let chart = load(
        "machine A { on tick -> A.B;
            state A { state B { state A; state B; on tick -> C.B; } state A { initial B; state X; state B; } }
            state B { on tick -> X; history deep; history deep deep2; state state; }
            state C { state B { on tick -> A.B.A; } on tick -> .B; } }",
    );
    let targets = |chart: &Chart| {
        let rows = chart.states.iter().flat_map(|state| &state.rows);
        rows.map(|&row| (chart[row].targets.clone(), chart[row].domain)).collect::<Vec<_>>()
    };
    assert_eq!(targets(&round_trip(&chart)), targets(&chart));
}

/// The message for a document with this one state, and the text that it points at.
fn refusal(state: &serde_json::Value) -> (String, String) {
    let document = json!({ "format": "fsm-chart", "version": 1, "machine": { "name": "M" }, "states": [state] });
    refusal_of(&format!("{document:#}"))
}

fn refusal_of(text: &str) -> (String, String) {
    let Err(fsm_formats::ImportError::Refused { problems, .. }) =
        fsm_formats::import(text.as_bytes(), "chart.json")
    else {
        panic!("{text} is not refused");
    };
    let error = &problems.list()[0];
    (error.message.clone(), text[error.span.range()].to_owned())
}

#[test]
fn a_mistake_is_shown_at_its_value() {
    for (row, message, place) in [
        (json!({ "on": ["tick"], "to": ["B"] }), "there is no state \"B\"", "\"B\""),
        (json!({ "when": "1 + true" }), "bool", "\"1 + true\""),
        (json!({ "when": "true; } state B { when true" }), "not one expression", "state B"),
        (json!({ "after": "1", "actions": ["} state B {"] }), "not a whole statement", "state B"),
        (json!({ "after": "1", "actions": ["/* open"] }), "not a whole statement", "open"),
        (json!({ "after": "1", "actions": ["jump()"] }), "`jump`", "\"jump()\""),
        (json!({ "on": ["tick; state B"] }), "is not a name", "tick; state B"),
        (json!({ "on": ["tick"], "when": "true" }), "exactly one trigger", "\"when\""),
        (json!({ "on": ["tick"], "gaurd": "true" }), "unknown field `gaurd`", ""),
    ] {
        let found = refusal(&json!({ "name": "A", "rows": [row] }));
        assert!(found.0.contains(message) && found.1.contains(place), "{found:?}");
    }
    assert_eq!(refusal(&json!({ "name": "A", "parent": "A" })).1, "\"A\"");
}

#[test]
fn other_json_is_refused_for_what_it_is() {
    for (text, message) in [
        ("", "the file is empty"),
        ("{\"format\": \"fsm-chart\", ", "this is not JSON"),
        ("{\"name\": \"left-pad\"}", "this JSON is not a chart"),
        ("{\"format\": \"fsm-chart\", \"version\": 2, \"new\": 1}", "version of the format"),
        (&"[".repeat(100_000), "this is not"),
    ] {
        assert!(refusal_of(text).0.contains(message), "{:?}", refusal_of(text).0);
    }
}

#[test]
fn notes_cannot_add_to_the_chart() {
    let notes = json!({ "docs": "a\nstate B;\rstate C;", "comments": ["*/\nstate D;"] });
    let states = [json!({ "name": "A", "label": "\"; state E \"", "notes": notes })];
    let document = json!({ "format": "fsm-chart", "version": 1, "machine": { "name": "M" }, "states": states });
    assert_eq!(load(&import(&document.to_string()).chart).states.len(), 2);
}
