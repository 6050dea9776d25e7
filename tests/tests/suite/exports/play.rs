//! Plays charts on the interpreter, for comparing with another chart or another engine.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use fsm_chart::{Chart, EventId, FnId, Id, StateId, Type, Value};
use fsm_core::interpreter::Interpreter;
use fsm_tests::{Dice, Note, Trace};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// A declared event, or `tick`.
    pub event: String,
    pub payload: BTreeMap<String, i32>,
    /// What every `fn` answers during the step, and before the first: as a number, 3 for true and 0 for false.
    pub answer: bool,
}

/// Where a machine stands between two steps.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Moment {
    /// Paths, sorted.
    pub leaves: Vec<String>,
    /// The machine's own variables, but for any `f32`.
    pub vars: BTreeMap<String, serde_json::Value>,
    /// Those of the step that return nothing.
    #[serde(default)]
    pub calls: Vec<String>,
}

pub fn steps(chart: &Chart, seed: u64, count: usize) -> Vec<Step> {
    let mut dice = Dice::new(seed);
    let step = |_| {
        let event = chart.events.get(dice.below(2 * chart.events.len().max(1)));
        let params = event.iter().flat_map(|event| &event.params);
        Step {
            event: event.map_or("tick", |event| &event.decl.name).to_owned(),
            payload: params.map(|param| (param.name.clone(), dice.below(30) as i32)).collect(),
            answer: dice.percent(50),
        }
    };
    (0..count).map(step).collect()
}

fn number(ty: Type, number: i32) -> Value {
    match ty {
        Type::Bool => Value::Bool(number != 0),
        Type::I32 => Value::I32(number),
        Type::F32 => Value::F32(number as f32),
        Type::Id => Value::Id(Id(number as u64)),
        Type::Enum(_) => ty.zero(),
    }
}

/// The moment after the start and after each step. It stops short of the first fault or extreme
/// number, where other engines are known to differ.
pub fn moments(chart: &Chart, steps: &[Step]) -> Vec<Moment> {
    let calls = &RefCell::new(Vec::new());
    let host = |answer: bool| {
        move |function: FnId, _: &[Value]| {
            calls.borrow_mut().extend(
                chart[function].result.is_none().then(|| chart[function].decl.name.clone()),
            );
            chart[function].result.map(|ty| number(ty, 3 * i32::from(answer)))
        }
    };
    let mut trace = Trace::default();
    let first = steps[0].answer;
    let mut machine =
        Interpreter::start(Arc::new(chart.clone()), &[], &mut host(first), &mut trace);
    let mut moments = Vec::new();
    let mut steps = steps.iter();
    loop {
        let notes = std::mem::take(&mut trace.notes);
        let Some(Note::End(values)) = notes.last() else { unreachable!("every call ends") };
        let is_ordinary = |value: &Value| match *value {
            Value::I32(value) => value.unsigned_abs() < 10_000,
            Value::F32(value) => {
                value.abs() < 1e4 && (value * 1024.0).fract() == 0.0 || value == 0.1
            }
            _ => true,
        };
        if notes.iter().any(|it| matches!(it, Note::Fault(_))) || !values.iter().all(is_ordinary) {
            return moments;
        }
        moments.push(Moment { calls: calls.take(), ..moment(chart, &machine, values) });
        let Some(step) = steps.next() else { return moments };
        match chart.events.iter().position(|event| event.decl.name == step.event) {
            None => machine.tick(&mut host(step.answer), &mut trace),
            Some(event) => {
                let params = chart.events[event].params.iter();
                let payload: Vec<_> =
                    params.map(|it| number(it.ty, step.payload[&it.name])).collect();
                machine.send(EventId::at(event), &payload, &mut host(step.answer), &mut trace)
            }
        };
    }
}

fn moment(chart: &Chart, machine: &Interpreter, values: &[Value]) -> Moment {
    let mut leaves: Vec<String> = machine.leaves().map(|leaf| chart.path(leaf)).collect();
    leaves.sort();
    let var = |&var: &fsm_chart::VarId| {
        let value = match values[var.index()] {
            Value::F32(_) => return None,
            Value::Id(Id::NONE) => json!(null),
            value @ Value::Enum(..) => json!(chart.show(value)),
            value => chart.show(value).parse().unwrap(),
        };
        Some((chart[var].decl.name.clone(), value))
    };
    Moment {
        leaves,
        vars: chart[StateId::ROOT].vars.iter().filter_map(var).collect(),
        calls: Vec::new(),
    }
}

/// Panics at the first step after which `theirs` is not where `ours` is. They may know more variables.
#[track_caller]
pub fn assert_same(chart: &Chart, steps: &[Step], ours: &[Moment], theirs: &[Moment]) {
    for (at, ours) in ours.iter().enumerate() {
        let theirs = &theirs[at];
        let agrees = ours.vars.iter().all(|(name, value)| theirs.vars.get(name) == Some(value));
        assert!(
            agrees && ours.leaves == theirs.leaves,
            "{}\nafter {:?}\n  ours: {ours:?}\ntheirs: {theirs:?}",
            chart.source,
            steps[..at].iter().map(|step| (&step.event, step.answer)).collect::<Vec<_>>(),
        );
    }
}

/// The random chart for `seed` with simple code in place of its own, and without `update`, `for`,
/// payloads or state variables. Every block leaves its mark on `n`, so their order shows.
pub fn simple_chart(seed: u64, has_timers: bool) -> Chart {
    let chart = super::load(&fsm_tests::random::plain_chart(seed));
    let mut json: serde_json::Value =
        super::text(&chart, fsm_formats::Format::Json).parse().unwrap();
    (json["rate"], json["capacity"]) = (json!(50), json!(64));
    json["events"] = json!(["a", "b", "c", "hit"].map(|name| json!({ "name": name })));
    json["machine"]["vars"] = json!([{ "name": "n", "type": "i32", "value": "0" }]);
    let mut simplifier = Simplifier { dice: Dice::new(seed), has_timers };
    simplifier.state(&mut json["machine"]);
    for state in json["states"].as_array_mut().unwrap() {
        state["vars"] = json!([]);
        simplifier.state(state);
    }
    super::load(&super::import(&json.to_string()).chart)
}

struct Simplifier {
    dice: Dice,
    has_timers: bool,
}

impl Simplifier {
    fn state(&mut self, state: &mut serde_json::Value) {
        state["update"] = json!([]);
        for block in ["/enter", "/exit", "/initial/actions"] {
            state.pointer_mut(block).into_iter().for_each(|block| *block = self.block());
        }
        for row in state.get_mut("rows").into_iter().flat_map(|rows| rows.as_array_mut().unwrap()) {
            let row = row.as_object_mut().unwrap();
            row.retain(|field, _| !["for", "bind"].contains(&field.as_str()));
            if !self.has_timers && row.remove("after").is_some() {
                row.insert("on".to_owned(), json!(["tick"]));
            }
            for (field, code) in row.iter_mut() {
                match field.as_str() {
                    "if" => *code = json!(self.dice.pick(&["n % 2 == 0", "n % 3 != 0", "n < 50"])),
                    "when" => *code = json!(format!("n % 5 == {}", self.dice.below(5))),
                    "after" => *code = json!(self.dice.pick(&["1", "2", "60ms"])),
                    _ => {}
                }
            }
            row.insert("actions".to_owned(), self.block());
        }
    }

    fn block(&mut self) -> serde_json::Value {
        let mark = format!("n = (n * 3 + {}) % 101", 1 + self.dice.below(100));
        if self.dice.percent(8) { json!([mark, "raise b"]) } else { json!([mark]) }
    }
}
