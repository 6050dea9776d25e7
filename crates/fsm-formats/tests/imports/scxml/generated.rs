//! Any well-formed document imports, however little sense it makes.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::{document, import};

const TAGS: &[&str] = &[
    "state",
    "state",
    "state",
    "parallel",
    "final",
    "history",
    "initial",
    "transition",
    "transition",
    "transition",
    "onentry",
    "onexit",
    "datamodel",
    "data",
    "assign",
    "raise",
    "send",
    "cancel",
    "if",
    "elseif",
    "else",
    "log",
    "script",
    "invoke",
    "other",
];
const IDS: &[&str] =
    &["a", "b", "c", "d", "a b", "c d a", "a.b", "_", "if", "deep", "layout", "Test", "tick"];
const EVENTS: &[&str] =
    &["e", "e.f", "e.*", "*", ".", "done", "done.state.a", "done.state.b e", "_", "after", "if"];
const CODE: &[&str] =
    &["true", "1", "-0.5", "a", "b / 0", "1 % 0", "!c", "a == b", "In('b')", "'text'", "f()"];

fn attributes() -> impl Strategy<Value = String> {
    let attribute = |name: &'static str, chance: f64, values: &'static [&'static str]| {
        option::weighted(chance, select(values)).prop_map(move |value| {
            value.map(|value| format!(" {name}=\"{value}\"")).unwrap_or_default()
        })
    };
    vec![
        attribute("id", 0.8, IDS),
        attribute("target", 0.7, IDS),
        attribute("initial", 0.3, IDS),
        attribute("location", 0.7, IDS),
        attribute("sendid", 0.5, IDS),
        attribute("event", 0.5, EVENTS),
        attribute("cond", 0.4, CODE),
        attribute("expr", 0.7, CODE),
        attribute("type", 0.3, &["internal", "deep"]),
        attribute("delay", 0.3, &["1s", "0", "soon", "99999999999d"]),
    ]
    .prop_map(|attributes| attributes.concat())
}

fn elements() -> impl Strategy<Value = String> {
    Just(String::new()).prop_recursive(5, 400, 4, |children| {
        let element =
            (select(TAGS), attributes(), children).prop_map(|(tag, attributes, children)| {
                format!("<{tag}{attributes}>{children}</{tag}>")
            });
        vec(element, 0..6).prop_map(|elements| elements.concat())
    })
}

proptest! {
    #[test]
    fn any_document_imports(body in elements()) {
        import(&document(&format!("{body}<state/>")));
    }
}
