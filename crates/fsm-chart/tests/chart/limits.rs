//! Charts at each limit and one past it, on a test thread's small stack.

use fsm_chart::{Code, analyze, format, limits};

use crate::report;
use crate::shapes::SHAPES;

fn assert_accepted(name: &str, text: &str) {
    let error = analyze(text).diagnostics.into_iter().find(|diagnostic| diagnostic.is_error());
    assert_eq!(error, None, "{name}");
    assert!(format(text).is_ok(), "{name}");
}

fn check(name: &str, limit: usize, chart: impl Fn(usize) -> String) {
    assert_accepted(name, &chart(limit));
    let past = chart(limit + 1);
    let codes: Vec<Code> = analyze(&past).diagnostics.iter().map(|each| each.code).collect();
    assert_eq!(codes, [Code::Limit], "{name}");
    insta::assert_snapshot!(name, report(&past));
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", format!("{open}\n").repeat(depth), close.repeat(depth))
}

fn machine(items: &str) -> String {
    format!("machine M {{ var v = 0;\n{items}\n}}")
}

#[test]
fn text() {
    let chart = "machine M { state A; }\n//";
    check("text", limits::TEXT_BYTES, |bytes| chart.to_owned() + &"x".repeat(bytes - chart.len()));
}

#[test]
fn states() {
    check("states", limits::STATES, |count| {
        machine(&(0..count).map(|at| format!("state S{at};\n")).collect::<String>())
    });
}

#[test]
fn names() {
    check("names", limits::NAME_LENGTH, |length| {
        machine(&format!("state {};", "é".repeat(length)))
    });
}

#[test]
fn nesting() {
    let entering = |actions: &str| machine(&format!("state A {{ enter {{\n{actions}\n}} }}"));
    check("nested_states", limits::NESTING, |depth| machine(&nest("state A {", "", "}", depth)));
    check("nested_blocks", limits::NESTING, |depth| {
        entering(&nest("if v > 0 {", "", "}", depth - 1))
    });
    for (name, open, close) in
        [("parentheses", "(", ")"), ("signs", "-", ""), ("calls", "abs(", ")")]
    {
        check(&format!("nested_{name}"), limits::NESTING, |depth| {
            entering(&format!("v = {};", nest(open, "v\n", close, depth)))
        });
    }
}

#[test]
fn every_kind_of_nesting_at_once() {
    let value = nest("v > 0 || v < 9 && 0 == v + v * (", "true", ") as i32", limits::NESTING);
    let actions = nest("if v > 0 {", &format!("let _ok = {value};"), "}", limits::NESTING - 1);
    let states = nest("state A {", &format!("enter {{ {actions} }}"), "}", limits::NESTING);
    assert_accepted("all", &machine(&states));
}

#[test]
fn capacity_and_rate() {
    check("capacity", limits::CAPACITY, |room| {
        format!("#[capacity({room})] {}", machine("state A;"))
    });
    check("rate", 1_000_000, |rate| machine(&format!("rate {rate}; state A;")));
}

#[test]
fn errors() {
    for mistake in ["v = ;\n", "v = true;\n"] {
        let errors = |count: usize| {
            analyze(&machine(&format!("state A {{ enter {{ {} }} }}", mistake.repeat(count))))
                .diagnostics
        };
        assert!(errors(limits::ERRORS).iter().all(|error| error.code != Code::Limit));
        for count in [limits::ERRORS + 1, limits::ERRORS * 4] {
            let past = errors(count);
            assert_eq!(past.len(), limits::ERRORS + 1);
            assert_eq!(past[limits::ERRORS].message, "stopped at the limit of 500 errors");
        }
    }
}

#[test]
fn long_and_wide_charts_are_accepted() {
    for (name, shape) in SHAPES {
        assert_accepted(name, &shape(limits::STATES));
    }
}

#[test]
fn endless_openers_are_refused() {
    for opener in ["(", "!", "{", "state A {", "if true {", "#[", "/*", "abs("] {
        for start in ["", "machine M {", "machine M { enter {", "machine M { when "] {
            let text = start.to_owned() + &opener.repeat(10_000);
            assert!(report(&text).starts_with("error"), "{start}{opener}");
        }
    }
}

#[test]
fn presets() {
    check("presets", limits::PRESETS, |count| {
        let presets: String =
            (0..count).map(|at| format!("preset P{at} {{ N = {at}; }}\n")).collect();
        machine(&format!("const N = 0; state A;\n{presets}"))
    });
}

/// Each level is made of ten of the one before.
fn tenfold(
    levels: usize,
    first: &str,
    level: impl Fn(usize, String) -> String,
    part: impl Fn(usize, usize) -> String,
) -> String {
    let levels =
        (1..=levels).map(|at| level(at, (0..10).map(|nth| part(nth, at - 1)).collect()) + "\n");
    format!("{first}\n{}", String::from_iter(levels))
}

#[test]
fn what_would_expand_a_billionfold_is_refused_before_it_is_built() {
    let behaviours = tenfold(
        9,
        "behaviour B0 { state S; }",
        |at, body| format!("behaviour B{at} {{ {body}}}"),
        |nth, of| format!("state S{nth} = B{of}; "),
    );
    insta::assert_snapshot!("billion_states", report(&machine(&(behaviours + "state A = B9;"))));
    let functions = tenfold(
        9,
        "fn f0() { v += 1; }",
        |at, body| format!("fn f{at}() {{ {body}}}"),
        |_, of| format!("f{of}(); "),
    );
    insta::assert_snapshot!(
        "billion_actions",
        report(&machine(&(functions + "state A { enter { f9(); } }")))
    );
}

#[test]
fn long_chains_of_behaviours_and_of_functions_are_refused() {
    let chain = |link: fn(usize) -> String| (1..3000).map(link).collect::<String>();
    let behaviours = chain(|at| format!("behaviour B{at} {{ state S = B{}; }}\n", at - 1));
    insta::assert_snapshot!(
        "chain_of_behaviours",
        report(&machine(&(behaviours + "behaviour B0 { state S; } state A = B2999;")))
    );
    let functions = chain(|at| format!("fn f{at}() -> i32 {{ f{}() }}\n", at - 1));
    insta::assert_snapshot!(
        "chain_of_functions",
        report(&machine(&(functions + "fn f0() -> i32 { v } state A { after f2999(); }")))
    );
}
