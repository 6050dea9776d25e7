//! Every error and lint, beside a near-identical chart that stays quiet.
//!
//! In `cases/`, a blank line parts two cases, and a case's first line is its title. `«wrong¦right»`
//! marks where the two charts differ.

use fsm_chart::{Value, analyze};

use crate::report;

/// What a case may use without declaring it.
const DECLARATIONS: &str = "\
    #[allow(unused)] var n = 0; #[allow(unused)] var x = 0.0; #[allow(unused)] var ok = true;
    #[allow(unused)] event go; #[allow(unused)] event hit(damage: i32);
    #[allow(unused)] fn act(); #[allow(unused)] fn sees() -> bool;
    #[allow(unused)] enum Clip { Idle, Walk }";

fn whole_file(text: &str) -> String {
    text.to_owned()
}

fn in_machine(items: &str) -> String {
    let items = items.replace('\n', "\n    ");
    format!("machine M {{\n    {items}\n    {DECLARATIONS}\n}}")
}

/// For cases about errors, which need not be sensible charts.
fn in_lax_machine(items: &str) -> String {
    let machine = in_machine(&format!("{items}\nstate Rest;"));
    format!("#[allow(unused, unreachable, dead_end)] {machine}")
}

fn in_block(actions: &str) -> String {
    in_lax_machine(&format!("enter {{\n    {}\n}}", actions.replace('\n', "\n    ")))
}

/// The text with the first or the second of each pair of alternatives.
fn side(case: &str, which: usize) -> String {
    let pieces = case.split(['«', '»']).enumerate();
    pieces
        .map(|(at, piece)| if at % 2 == 0 { piece } else { piece.split('¦').nth(which).unwrap() })
        .collect()
}

fn check(name: &str, cases: &str, wrap: fn(&str) -> String) {
    let mut snapshot = String::new();
    let mut failures = Vec::new();
    for case in cases.replace("\r\n", "\n").trim_end().split("\n\n") {
        let (title, body) = case.split_once('\n').unwrap();
        let [wrong, right] = [0, 1].map(|which| wrap(&side(body, which)));
        let found = analyze(&wrong).diagnostics;
        if found.is_empty() || found.iter().any(|diagnostic| diagnostic.help.is_none()) {
            failures.push(format!("{title}: must be reported, with a way out\n{}", report(&wrong)));
        }
        if !report(&right).is_empty() {
            failures.push(format!("{title}: must stay quiet\n{}", report(&right)));
        }
        snapshot += &format!("{title}\n{}\n\n", report(&wrong));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    insta::assert_snapshot!(name, snapshot);
}

#[test]
fn errors_in_files() {
    check("files", include_str!("cases/files.txt"), whole_file);
}

#[test]
fn errors_of_syntax() {
    check("syntax", include_str!("cases/syntax.txt"), in_lax_machine);
}

#[test]
fn errors_in_declarations_and_rows() {
    check("items", include_str!("cases/items.txt"), in_lax_machine);
}

#[test]
fn errors_in_actions_and_expressions() {
    check("actions", include_str!("cases/actions.txt"), in_block);
}

#[test]
fn errors_in_behaviours_tasks_presets_and_functions() {
    check("reuse", include_str!("cases/reuse.txt"), |items| {
        in_lax_machine(items).replacen("dead_end", "dead_end, unheard", 1)
    });
}

#[test]
fn errors_of_time_and_choice() {
    check("time", include_str!("cases/time.txt"), in_lax_machine);
}

#[test]
fn errors_in_libraries() {
    check("libraries", include_str!("cases/libraries.txt"), whole_file);
}

#[test]
fn lints() {
    check("lints", include_str!("cases/lints.txt"), in_machine);
}

/// `text` after each error's help has been followed, by putting its code in the error's place.
fn mended(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..4 {
        let Some(error) = analyze(&text).diagnostics.into_iter().find(|it| it.is_error()) else {
            break;
        };
        let help = error.help.unwrap();
        text.replace_range(error.span.range(), help.rsplit('`').nth(1).unwrap());
    }
    text
}

#[test]
fn the_help_for_seconds_in_place_of_ticks_keeps_the_time() {
    let cases = [
        ("after W;", 20),
        ("after 0.4;", 20),
        ("after W * 2;", 40),
        ("after 1s + W;", 70),
        ("after W + PAUSE;", 120),
        ("after PAUSE * W;", 40),
        ("after W * 1s;", 20),
        ("after max(W, 100ms);", 20),
        ("on tick if true for W;", 20),
        ("enter { send go after W; }", 20),
        ("enter { wait = W; }", 20),
        ("when elapsed() > W;", 20),
        ("when W < elapsed();", 20),
    ];
    for (item, ticks) in cases {
        let text = mended(&format!(
            "machine M {{ rate 50; const W = 0.4; const PAUSE = 2s; var wait = 1s; event go;
                state A {{ {item} }} }}"
        ));
        let analysis = analyze(&text);
        let mut constants = Vec::new();
        analysis.chart.visit_exprs(&mut |expr| constants.extend(expr.constant()));
        assert!(!analysis.has_errors() && constants.contains(&Value::I32(ticks)), "{text}");
    }
    assert!(mended(&in_lax_machine("after x;")).contains("after (x * 60.0 + 0.5) as i32;"));
    assert!(mended(&in_block("x = elapsed();")).contains("x = elapsed() as f32 / 60.0;"));
    assert!(mended(&in_block("n = x;")).contains("n = x as i32;"));
}
