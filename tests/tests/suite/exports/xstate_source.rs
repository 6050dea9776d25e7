//! Random machines, written as XState's users do, act the same there and once imported.

use fsm_chart::Chart;
use fsm_formats::Format;
use fsm_tests::Dice;
use serde_json::{Value, json};

use super::play::{Moment, assert_same, moments, steps};
use super::tools::judge;
use super::{load, text, warnings};

struct Node {
    name: String,
    kind: &'static str,
    parent: Option<usize>,
    children: Vec<usize>,
}

struct Generator {
    dice: Dice,
    nodes: Vec<Node>,
}

impl Generator {
    fn script(seed: u64) -> String {
        let mut generator = Self { dice: Dice::new(seed), nodes: Vec::new() };
        generator.add(None, 0);
        format!("createMachine({{ context: {{ n: 0 }},\n{}}})", generator.state(0))
    }

    fn add(&mut self, parent: Option<usize>, depth: usize) {
        let id = self.nodes.len();
        let kind = match self.dice.below(10) {
            _ if depth == 0 => "compound",
            0..=3 if depth < 3 => "parallel",
            4..=6 if depth < 3 => "compound",
            7 if depth > 1 => "final",
            _ => "atomic",
        };
        self.nodes.push(Node { name: format!("s{id}"), kind, parent, children: Vec::new() });
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(id));
        if matches!(kind, "compound" | "parallel") {
            (0..2 + self.dice.below(4) / 3).for_each(|_| self.add(Some(id), depth + 1));
        }
    }

    fn mark(&mut self) -> String {
        format!(
            "assign({{ n: ({{ context }}) => (context.n * 3 + {}) % 101 }})",
            1 + self.dice.below(100)
        )
    }

    fn state(&mut self, id: usize) -> String {
        let Node { name, kind, children, .. } = &self.nodes[id];
        let (kind, children) = (*kind, children.clone());
        let mut members = vec![format!("id: '{name}', type: '{kind}'")];
        if kind == "compound" {
            members.push(format!("initial: 's{}'", children[0]));
        }
        for hook in ["entry", "exit"] {
            if self.dice.percent(35) {
                members.push(format!("{hook}: {}", self.mark()));
            }
        }
        if kind != "final" {
            self.transitions(id, &mut members);
        }
        let states = children.iter().map(|&child| format!("s{child}: {{ {} }}", self.state(child)));
        members.push(format!("states: {{\n{} }}", Vec::from_iter(states).join(",\n")));
        members.join(", ")
    }

    fn transitions(&mut self, id: usize, members: &mut Vec<String>) {
        let mut on = Vec::new();
        for (event, percent) in [("a", 30), ("b", 25), ("c", 20), ("'*'", 3)] {
            if self.dice.percent(percent) {
                let is_blocked = self.dice.percent(8);
                on.push(format!(
                    "{event}: {}",
                    if is_blocked { "undefined".into() } else { self.transition(id, event) }
                ));
            }
        }
        members.push(format!("on: {{ {} }}", on.join(", ")));
        if self.dice.percent(12) {
            members.push(format!(
                "after: {{ {}: {} }}",
                self.dice.pick(&[50, 100]),
                self.transition(id, "after")
            ));
        }
        if id > 0 && !self.nodes[id].children.is_empty() && self.dice.percent(50) {
            members.push(format!("onDone: {}", self.transition(id, "done")));
        }
        if self.dice.percent(2) {
            members.push("always: { guard: () => asks(), actions: () => ring() }".into());
        } else if id > 0 && self.dice.percent(4) {
            let guard = format!("({{ context }}) => context.n % 7 === {}", self.dice.below(7));
            members.push(format!("always: {{ guard: {guard}, actions: {} }}", self.mark()));
        }
    }

    fn transition(&mut self, source: usize, event: &str) -> String {
        let mut members = Vec::new();
        let near = self.nodes[source].parent.filter(|&it| self.nodes[it].kind == "compound");
        let near = &self.nodes[near.unwrap_or(source)].children;
        let target = match self.dice.below(20) {
            0..=6 => None,
            7 => Some(self.dice.below(self.nodes.len())),
            8 | 9 => Some(self.dice.pick(&self.nodes[0].children)),
            _ => (!near.is_empty()).then(|| self.dice.pick(near)),
        };
        members.extend(target.map(|it| format!("target: '#s{it}'")));
        if self.dice.percent(15) {
            members.push("reenter: true".into());
        }
        let other = format!("stateIn('#s{}')", self.dice.below(self.nodes.len()));
        let of_event = "({ context, event }) => event.power > context.n % 30";
        let guards =
            ["({ context }) => context.n % 2 === 0", "not(() => asks())", &other, of_event];
        let guards = &guards[..if event == "c" { 4 } else { 3 }];
        if self.dice.percent(35) {
            members.push(format!("guard: {}", self.dice.pick(guards)));
        }
        let raise =
            if event == "a" && self.dice.percent(15) { ", raise({ type: 'b' })" } else { "" };
        members.push(format!("actions: [{}{raise}]", self.mark()));
        format!("{{ {} }}", members.join(", "))
    }
}

/// Each script with its chart, unless the import has warned that they differ.
fn imports() -> Vec<(String, Chart)> {
    let count = std::env::var("FSM_MACHINES").map_or(300, |count| count.parse().unwrap());
    let imports = (0..count).map(Generator::script).filter_map(|script| {
        let imported = fsm_formats::import(script.as_bytes(), "random.js").unwrap().unwrap();
        let is_exact = imported.warnings.iter().all(|it| it.message.contains("becomes `fn"));
        is_exact.then(|| (script, load(&imported.chart)))
    });
    let imports = Vec::from_iter(imports);
    assert!(
        imports.len() as u64 > count * 3 / 4,
        "only {} of {count} have no warning",
        imports.len()
    );
    imports
}

#[test]
#[ignore = "needs node, and `npm install` in tests/judges"]
fn an_import_acts_as_xstate_does() {
    let runs = (0..).zip(imports()).filter_map(|(seed, (script, chart))| {
        let mut steps = steps(&chart, seed, 40);
        steps.retain(|step| !step.event.starts_with("xstate"));
        // XState asks its guards only when it has an event.
        for at in 1..steps.len() {
            if steps[at].event == "tick" {
                steps[at].answer = steps[at - 1].answer;
            }
        }
        let mut ours = moments(&chart, &steps);
        ours.iter_mut().for_each(|it| _ = it.vars.remove("settled"));
        steps.truncate(ours.len().saturating_sub(1));
        (!steps.is_empty()).then_some((script, chart, steps, ours))
    });
    let runs = Vec::from_iter(runs);
    let questions = Vec::from_iter(
        runs.iter().map(|(script, _, steps, _)| json!({ "script": script, "steps": steps })),
    );
    let answers: Vec<Vec<Moment>> = judge("xstate-source.js", &questions);
    assert_eq!(answers.len(), runs.len());
    for ((_, chart, steps, ours), theirs) in runs.iter().zip(answers) {
        assert_same(chart, steps, ours, &theirs);
        let calls = |moments: &[Moment]| Vec::from_iter(moments.iter().map(|it| it.calls.len()));
        assert_eq!(calls(ours), calls(&theirs), "{}\n{steps:?}", chart.source);
    }
}

/// These charts have many more regions that share an event than the usual random ones.
#[test]
#[ignore = "needs node, and `npm install` in tests/judges"]
fn their_exports_do_too() {
    let harmless = ["holds no code", "milliseconds", "lists the declared events"];
    let charts = imports().into_iter().filter_map(|(_, chart)| {
        // Without what the import has added for XState's sake, they mean what a chart does.
        let lines = chart.source.lines().filter(|line| {
            !line.contains("in(") && !line.contains("allow(") && !line.contains("power")
        });
        let source = Vec::from_iter(lines).join("\n").replacen('{', "{ rate 20;", 1);
        let chart = fsm_chart::analyze(&source)
            .into_chart()
            .ok()
            .filter(|it| !it.source.contains("send "))?;
        let is_exact = warnings(&chart, Format::XState)
            .iter()
            .all(|it| harmless.iter().any(|words| it.contains(words)));
        is_exact.then_some(chart)
    });
    let runs = (0..).zip(charts).filter_map(|(seed, chart)| {
        let mut steps = steps(&chart, seed, 40);
        let ours = moments(&chart, &steps);
        steps.truncate(ours.len().saturating_sub(1));
        (!steps.is_empty()).then_some((chart, steps, ours))
    });
    let runs = Vec::from_iter(runs);
    assert!(runs.len() > 30, "only {} charts are compared", runs.len());
    let questions = Vec::from_iter(runs.iter().map(|(chart, steps, _)| {
        json!({ "config": text(chart, Format::XState).parse::<Value>().unwrap(), "steps": steps })
    }));
    let answers: Vec<Vec<Moment>> = judge("xstate.js", &questions);
    for ((chart, steps, ours), theirs) in runs.iter().zip(answers) {
        assert_same(chart, steps, ours, &theirs);
    }
}
