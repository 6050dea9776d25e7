use fsm_formats::{ExportError, Format, export};

use super::{load, warnings};

#[test]
fn a_chart_that_every_format_can_say_has_no_warnings() {
    let chart = load("machine M { event go; state A { on go -> B; } state B { on _ -> A; } }");
    for &format in Format::ALL {
        assert_eq!(warnings(&chart, format), [""; 0], "{format:?}");
    }
}

#[test]
fn what_an_engine_would_do_otherwise_is_a_warning_at_its_place() {
    let regions = "state L { state A; state B; } state R;";
    for (format, body, place) in [
        (Format::Scxml, format!("parallel P {{ on tick -> .B; {regions} }}"), ".B"),
        (Format::Scxml, format!("parallel P {{ initial B; {regions} }}"), "P"),
        (Format::XState, "parallel P { state L { on tick -> R; } state R; }".to_owned(), "R"),
        (
            Format::XState,
            "state P { history H; state Q { state A { on tick -> H; } } }".to_owned(),
            "H",
        ),
    ] {
        let chart = load(&format!("machine M {{ {body} }}"));
        let warnings = export(&chart, format).unwrap().warnings;
        let places: Vec<_> = warnings.iter().map(|it| &chart.source[it.span.range()]).collect();
        assert_eq!(places, [place], "{body}");
    }
}

#[test]
fn a_chart_with_errors_is_refused() {
    let chart = fsm_chart::analyze("machine M { state A { on tick -> B; } }").chart;
    for &format in Format::ALL {
        let error = export(&chart, format).unwrap_err();
        assert!(matches!(error, ExportError::Invalid(_)));
        assert!(error.to_string().ends_with("there is no state `B`"), "{error}");
    }
}

#[test]
fn a_diagram_too_long_for_mermaid_is_a_warning() {
    let chart = load(&format!("machine M {{ state A \"{}\"; }}", "word ".repeat(10_000)));
    assert!(warnings(&chart, Format::Mermaid)[0].contains("50,000 characters"));
}

#[test]
fn what_a_picture_leaves_out_is_a_warning() {
    let long = "n > 0 && ".repeat(9);
    let chart = load(&format!(
        "machine M {{ var n: i32 = 0; state A {{ on tick if {long} true -> A {{ n = n * n + n * 100; }} }} }}"
    ));
    assert_eq!(
        warnings(&chart, Format::Svg),
        ["SVG cuts long text short", "SVG shows only short actions on arrows"]
    );
}

#[test]
fn a_character_that_no_font_has_is_a_warning_at_its_place() {
    // Unicode will never assign it.
    let chart = load("machine M { state A \"é \u{fdd0}\"; }");
    let warnings = export(&chart, Format::Png).unwrap().warnings;
    let places: Vec<_> = warnings.iter().map(|it| &chart.source[it.span.range()]).collect();
    assert_eq!(places, ["\u{fdd0}"]);
}
