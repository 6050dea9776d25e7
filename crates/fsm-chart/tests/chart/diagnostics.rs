//! Every error and lint, beside a near-identical chart that stays quiet.
//!
//! In `cases/`, a blank line parts two cases, and a case's first line is its title. `«wrong¦right»`
//! marks where the two charts differ.

use fsm_chart::analyze;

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
    let (mut snapshot, mut failures) = (String::new(), Vec::new());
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
fn lints() {
    check("lints", include_str!("cases/lints.txt"), in_machine);
}
