//! Charts at the limits.

use fsm_formats::{ExportError, Format, export};

use super::{import, load, text};

/// Those whose size the exporters decide.
const WRITTEN: [Format; 6] =
    [Format::Mermaid, Format::Dot, Format::PlantUml, Format::Scxml, Format::XState, Format::Json];

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn the_output_grows_in_step_with_the_chart() {
    let shapes: [fn(usize) -> String; 3] = [
        |n| repeat(n, |at| format!("state S{at} {{ after 2 -> S{}; state Idle; }}", (at + 1) % n)),
        |n| format!("state A {{ {} }}", repeat(n, |at| format!("on tick if x == {at} -> A;"))),
        |n| {
            let targets = repeat(n, |at| format!(", R{at}"));
            let regions = repeat(n, |at| format!("state R{at};"));
            format!("state A {{ on tick -> R{targets}; }} parallel P {{ state R; {regions} }}")
        },
    ];
    for shape in shapes {
        let charts =
            [100, 400].map(|n| load(&format!("machine M {{ var x: i32 = 0; {} }}", shape(n))));
        for format in WRITTEN {
            let [small, large] = charts.each_ref().map(|chart| text(chart, format).len());
            assert!(large < 5 * small, "{format:?}: {small} bytes, then {large}");
        }
    }
}

#[test]
fn the_deepest_chart_exports_and_comes_back() {
    let code = format!("enter {{ {} x = 1; {} }}", "if x > 0 {".repeat(60), "}".repeat(60));
    let states = repeat(64, |at| format!("state S{at} {{ after 1 -> S0;"));
    let chart =
        load(&format!("machine M {{ var x: i32 = 0; {states} {code} {} }}", "}".repeat(64)));
    for format in WRITTEN.into_iter().chain([Format::Rust]) {
        let text = text(&chart, format);
        assert!(text.contains("S63"), "{format:?}");
        if matches!(format, Format::Json | Format::Scxml) {
            assert_eq!(load(&import(&text).chart).states.len(), 65);
        }
    }
}

#[test]
fn a_small_chart_cannot_ask_for_an_enormous_export() {
    let sends = "send e after 1; cancel e;".repeat(2000);
    let events = repeat(2000, |at| format!("event e{at};"));
    let wildcards = "on _ if x > 0;".repeat(2000);
    let parents = format!("state {} {{", "N".repeat(1000)).repeat(60);
    let children = repeat(5000, |at| format!("state S{at};")) + &"}".repeat(60);
    for (format, body) in [
        (Format::Scxml, format!("event e; state A {{ enter {{ {sends} }} }}")),
        (Format::XState, format!("{events} var x: i32 = 0; state A {{ on tick; {wildcards} }}")),
        (Format::Json, format!("#[allow(dead_end, unreachable)] {parents} {children}")),
    ] {
        let result = export(&load(&format!("machine M {{ {body} }}")), format);
        assert!(matches!(result, Err(ExportError::TooLarge(_))), "{format:?}");
    }
}
