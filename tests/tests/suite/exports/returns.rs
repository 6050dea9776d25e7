//! Diagrams and `XState` exports, imported again. Their code comes back only as names.

use std::collections::BTreeSet;

use fsm_chart::{Chart, StateId};
use fsm_formats::Format;
use serde_json::{Value, json};

use super::play::{assert_same, moments, simple_chart, steps};
use super::{VILLAGER, charts, import, load, text, warnings};

/// The titles of the source and the target of each arrow.
fn arrows(chart: &Chart) -> BTreeSet<[String; 2]> {
    let ends =
        chart.written_rows().iter().flat_map(|row| row.targets.iter().map(|&to| [row.source, to]));
    ends.map(|ends| ends.map(|state| chart[state].decl.title().to_owned())).collect()
}

#[test]
fn a_mermaid_export_comes_back_with_its_arrows() {
    for chart in std::iter::once(load(VILLAGER)).chain(charts(40).into_iter().skip(3)) {
        let back = load(&import(&text(&chart, Format::Mermaid)).chart);
        let lost: Vec<_> = arrows(&chart).difference(&arrows(&back)).cloned().collect();
        assert!(lost.is_empty(), "{lost:?} in\n{}", back.source);
    }
}

#[test]
fn awkward_labels_come_back_from_mermaid() {
    let chart = load(super::AWKWARD);
    let back = load(&import(&text(&chart, Format::Mermaid)).chart);
    let titles: BTreeSet<&str> = back.states.iter().map(|state| state.decl.title()).collect();
    let is_plain = |title: &&str| !title.trim().is_empty() && !title.contains(char::is_control);
    for title in chart.states[1..].iter().map(|state| state.decl.title()).filter(is_plain) {
        assert!(titles.contains(title), "{title:?} is not among {titles:?}");
    }
}

#[test]
fn an_xstate_export_comes_back_with_its_states() {
    let paths = |chart: &Chart| -> BTreeSet<String> {
        let path = |state: StateId| chart.path(state).replace("proto__", "").replace('_', "");
        chart.state_ids().skip(1).map(path).collect()
    };
    for chart in charts(40) {
        assert_eq!(paths(&load(&import(&text(&chart, Format::XState)).chart)), paths(&chart));
    }
}

/// Writes the code of a simple chart as JSON can hold it: a mark as an `assign`, and `raise` as itself.
fn spell_out(json: &mut Value) {
    match json {
        Value::Object(members) => members.values_mut().for_each(spell_out),
        Value::Array(items) => items.iter_mut().for_each(spell_out),
        Value::String(code) if code == "raise b" => {
            *json = json!({ "type": "xstate.raise", "event": "b" });
        }
        Value::String(code) if code.starts_with("n = ") => {
            let value = format!("{{{{ {} }}}}", code["n = ".len()..].replace('n', "context.n"));
            *json = json!({ "type": "xstate.assign", "params": { "n": value } });
        }
        _ => {}
    }
}

#[test]
fn an_xstate_export_behaves_the_same() {
    let mut compared = 0;
    for seed in 0..150 {
        let mut source = simple_chart(seed, false).source;
        // Every guard asks the game, and the eventless ones are left out, as they would not rest.
        for guard in ["n % 2 == 0", "n % 3 != 0", "n < 50"] {
            source = source.replace(&format!("if {guard}"), "if asks()");
        }
        source =
            (0..5).fold(source, |it, rest| it.replace(&format!("when n % 5 == {rest}"), "on c"));
        let chart = load(&source.replacen("event a;", "event a; fn asks() -> bool;", 1));
        if !warnings(&chart, Format::XState).iter().all(|it| it.contains("holds no code")) {
            continue;
        }
        let mut config: Value = text(&chart, Format::XState).parse().unwrap();
        spell_out(&mut config);
        let back = load(&import(&config.to_string()).chart);
        let mut steps = steps(&chart, seed, 30);
        steps.retain(|step| {
            step.event == "tick" || back.events.iter().any(|it| it.decl.name == step.event)
        });
        let ours = moments(&chart, &steps);
        assert_same(&chart, &steps, &ours, &moments(&back, &steps));
        compared += ours.len();
    }
    assert!(compared > 500, "only {compared} steps were compared");
}

#[test]
fn a_plantuml_export_comes_back_with_its_states_and_transitions() {
    let shape = |chart: &Chart| {
        let titles = |state: StateId| {
            Vec::from_iter(
                chart
                    .lineage(state)
                    .filter(|&it| it != StateId::ROOT)
                    .map(|it| chart[it].decl.title().to_owned()),
            )
        };
        let states = chart.state_ids().map(|it| format!("{:?} {:?}", titles(it), chart[it].kind));
        BTreeSet::from_iter(states.chain(arrows(chart).into_iter().map(|ends| ends.join(" -> "))))
    };
    let plain = (0..40).map(|seed| simple_chart(seed, true));
    for chart in [load(VILLAGER), load(super::FEATURES)].into_iter().chain(plain) {
        let back = load(&import(&text(&chart, Format::PlantUml)).chart);
        let differences =
            Vec::from_iter(shape(&back).symmetric_difference(&shape(&chart)).cloned());
        assert!(differences.is_empty(), "{differences:?} in\n{}", text(&chart, Format::PlantUml));
    }
    let back = import(&text(&load(VILLAGER), Format::PlantUml)).chart;
    assert!(
        back.contains("on tick if hunger_lt_min_hunger() -> Hungry;")
            && back.contains("when hunger_ge_max_hunger() -> Hang;"),
        "{back}"
    );
}
