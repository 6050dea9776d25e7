//! The semantics, as the charts and expectations in the TOML files here. Each case is a test:
//! `cargo test --test cases NAME` runs one.

#[path = "../fsm/sandbox.rs"]
#[allow(dead_code, reason = "the other tests use more of it")]
mod sandbox;

use std::collections::BTreeMap;

use libtest_mimic::{Arguments, Trial};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::sandbox::Sandbox;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    chart: String,
    /// Its libraries, by path.
    #[serde(default)]
    files: BTreeMap<String, String>,
    preset: Option<String>,
    /// Every call of the game that returns nothing, over all steps.
    calls: Option<String>,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    status: i32,
    /// A lint's name, or `error`.
    finds: Option<String>,
    line: Option<u64>,
    #[serde(default)]
    mentions: Vec<String>,
}

/// What to do, empty for the start; then the leaves' labels and the variables to expect.
#[derive(Deserialize)]
struct Step(String, #[serde(default)] Option<String>, #[serde(default)] Map<String, Value>);

fn check_steps(name: &str, case: &Case, sandbox: &Sandbox) {
    assert!(case.steps.iter().any(|step| step.1.is_some()), "{name} expects nothing");
    let typed = case.steps.iter().filter(|step| !step.0.is_empty());
    let typed: String = typed.map(|step| format!(" '{}'", step.0)).collect();
    let preset: String = case.preset.iter().map(|it| format!(" --preset {it}")).collect();
    let lines =
        sandbox.fsm(&format!("run {name} --json --calls{preset}{typed}"), case.status).json_lines();
    if let Some(expected) = &case.calls {
        let calls = lines.iter().flat_map(|line| line["calls"].as_array().unwrap());
        let calls = calls.map(|call| {
            format!("{}{}", call["name"].as_str().unwrap(), call["args"]).replace("[]", "")
        });
        assert_eq!(&Vec::from_iter(calls).join(" "), expected, "{name}");
    }
    let mut at = 0;
    for Step(step, leaves, vars) in &case.steps {
        at += usize::from(!step.is_empty());
        let place = format!("{name}, after step {at} ({step})");
        if let Some(leaves) = leaves {
            assert_eq!(lines[at]["labels"], Value::from_iter(leaves.split(", ")), "{place}");
        }
        for (var, value) in vars {
            assert_eq!(&lines[at]["vars"][var], value, "{var} in {place}");
        }
    }
}

fn check_finding(name: &str, case: &Case, finds: &str, sandbox: &Sandbox) {
    let printed = sandbox.fsm(&format!("check {name} --json"), i32::from(finds == "error"));
    let is_wanted = |found: &Value| {
        (found["severity"] == finds || found["code"] == finds)
            && case.line.is_none_or(|line| found["line"] == line)
            && case.mentions.iter().all(|word| found.to_string().contains(word))
    };
    let report = &printed.json_lines()[0]["diagnostics"];
    assert!(report.as_array().unwrap().iter().any(is_wanted), "{name}: {report}");
}

fn trials(file: &str, cases: &str) -> impl Iterator<Item = Trial> {
    let cases = toml::from_str::<BTreeMap<String, Case>>(cases).unwrap();
    cases.into_iter().map(move |(name, case)| {
        Trial::test(format!("{file}::{name}"), move || {
            let sandbox = Sandbox::with(&name, &case.chart);
            case.files.iter().for_each(|(path, text)| sandbox.write(path, text));
            match &case.finds {
                Some(finds) => check_finding(&name, &case, finds, &sandbox),
                None => check_steps(&name, &case, &sandbox),
            }
            Ok(())
        })
    })
}

fn main() {
    let files = [
        ("behaviours", include_str!("behaviours.toml")),
        ("semantics", include_str!("semantics.toml")),
        ("reuse", include_str!("reuse.toml")),
        ("time", include_str!("time.toml")),
    ];
    let trials = files.into_iter().flat_map(|(file, cases)| trials(file, cases));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
