//! Any well-formed file imports, however little sense it makes, and no text panics.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::import;

const IDS: &[&str] =
    &["a", "b", "c", "d", "e", "End", "Start", "Region1", "Test", "_", "if", "1", "é.x"];
const TEXTS: &[&str] =
    &["", "", ": go", ": done", ": else", ": ?", ": min", ": \"*/ ```<br>\\n#0;", ": to_a"];
const SCRAPS: &[&str] = &[
    "\n", "\n", " ", "a", "é", "state ", "note ", "left of ", "end note", " as ", "\"", "{", "}",
    "-->", "--", "[*]", ":", ":::", "%%", "%%{", "<<", "fork>>", "accDescr", "#", ";", "```", "> ",
    "\u{feff}", "\r",
];

fn statements() -> impl Strategy<Value = String> {
    let end = || prop_oneof![4 => select(IDS), 1 => Just("[*]")];
    let line = prop_oneof![
        8 => (end(), end(), select(TEXTS)).prop_map(|(from, to, text)| format!("{from} --> {to} {text}\n")),
        2 => (select(IDS), select(&["choice", "fork", "join"][..])).prop_map(|(id, shape)| format!("state {id} <<{shape}>>\n")),
        1 => (select(IDS), select(TEXTS)).prop_map(|(id, text)| format!("{id} {text}\n")),
        2 => Just("--\n".to_owned()),
    ];
    let block = line.prop_recursive(3, 60, 6, |inner| {
        (select(IDS), vec(inner, 0..6))
            .prop_map(|(id, lines)| format!("state {id} {{\n{}}}\n", lines.concat()))
    });
    vec(block, 0..8).prop_map(|blocks| blocks.concat())
}

/// An object with some of these members.
fn some_of(members: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let members =
        members.into_iter().map(|(key, value)| proptest::option::weighted(0.3, (Just(key), value)));
    members.collect::<Vec<_>>().prop_map(|members| members.into_iter().flatten().collect()).boxed()
}

fn map_of(keys: &'static [&'static str], value: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    vec((select(keys), value), 0..4).prop_map(Value::from_iter).boxed()
}

fn one_of(list: &Value) -> BoxedStrategy<Value> {
    select(list.as_array().unwrap().clone()).boxed()
}

fn config() -> impl Strategy<Value = Value> {
    let target = one_of(&json!([
        "a",
        "b",
        ".a",
        ".b.c",
        "a.b",
        "#m",
        "#x",
        "#x.a",
        "#",
        ".",
        "",
        ["a", "b"],
        ["#m", ".a"],
        [".a.a", ".b.a"]
    ]));
    let code = one_of(&json!([
        "f", "min", "", "a > 1", 5, {}, { "type": "not", "guard": "f" }, { "type": "or", "guards": [] },
        { "type": "stateIn", "state": "#m" }, { "type": "raise", "event": "tick", "delay": -1, "id": "x" },
        { "type": "raise", "event": "" }, { "type": "cancel", "id": "x" },
        { "type": "assign", "params": { "a": "{{context.a % 0}}" } }, { "type": "assign", "params": { "if": true } },
    ]));
    let flag = one_of(&json!([true, false]));
    let transition = some_of(vec![
        ("target", target.clone()),
        ("guard", code.clone()),
        ("in", target.clone()),
        ("actions", code.clone()),
        ("reenter", flag),
    ]);
    let transition = prop_oneof![transition, target.clone()].boxed();
    let state = move |children: BoxedStrategy<Value>| {
        let events =
            &["e", "e.f", "e.*", ".*", "*", "", "_", "done", "done.state.x", "done.invoke.*"];
        let own = some_of(vec![
            ("id", one_of(&json!(["m", "x"]))),
            ("type", one_of(&json!(["parallel", "final", "history"]))),
            ("description", one_of(&json!(["words", "```\n/*", " ", "/"]))),
            ("meta", one_of(&json!([{ "position": [1, 2] }, { "rate": 60 }]))),
            ("context", one_of(&json!([{ "a": 1, "if": 1e40, "": -0.5 }, 7]))),
            ("initial", target.clone()),
            ("target", target.clone()),
            ("entry", code.clone()),
            ("always", transition.clone()),
            ("onDone", transition.clone()),
            ("on", map_of(events, transition.clone())),
            ("after", map_of(&["0", "1.5", "1e99", "soon", "NaN", ""], transition.clone())),
            ("invoke", some_of(vec![("src", code.clone()), ("onDone", transition.clone())])),
        ]);
        (own, map_of(&["a", "b", "c", "", "m", "a.b"], children)).prop_map(|(mut own, states)| {
            own["states"] = states;
            own
        })
    };
    (0..3).fold(Just(json!({})).boxed(), |children, _| state(children).boxed())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_diagram_imports(body in statements()) {
        import(&format!("stateDiagram\n{body}z"), "Test.mmd");
    }

    #[test]
    fn any_config_imports(mut config in config()) {
        config["states"]["z"] = json!({});
        import(&config.to_string(), "Test.json");
    }

    #[test]
    fn scraps_are_a_chart_or_a_mistake_in_the_diagram(scraps in vec(select(SCRAPS), 0..14)) {
        let text = format!("```mermaid\nstateDiagram\n{}", scraps.concat());
        if let Err(error) = fsm_formats::import(text.as_bytes(), "Test.md") {
            prop_assert!(!error.to_string().contains("cannot become a chart"), "{}", error);
        }
    }
}
