//! A machine between two steps, as `fsm run --json` prints it.

use std::collections::HashMap;

use fsm_chart::Chart;
use fsm_core::interpreter::Interpreter;
use fsm_core::{FnId, Id, StateId, Value, VarId, VarKind, Variables};
use serde_json::{Map, Value as Json, json};

pub fn to_json(machine: &Interpreter, tick: u64, calls: Option<Vec<(FnId, Vec<Value>)>>) -> Json {
    let chart = machine.chart();
    let mut line = json!({
        "tick": tick,
        "active": Json::from_iter(machine.leaves().map(|leaf| chart.path(leaf))),
        "labels": Json::from_iter(machine.leaves().map(|leaf| chart[leaf].decl.title())),
        "vars": vars(machine),
        "ended": machine.is_ended(),
    });
    if let Some(preset) = chart.preset_var.and_then(|var| machine.get(var)) {
        line["preset"] = value(chart, preset);
    }
    if let Some(calls) = calls {
        let commands = calls.iter().filter(|(function, _)| chart[*function].result.is_none());
        let call = |(function, args): &(FnId, Vec<Value>)| {
            let args = Json::from_iter(args.iter().map(|&arg| value(chart, arg)));
            json!({ "name": chart[*function].decl.name, "args": args })
        };
        line["calls"] = commands.map(call).collect();
    }
    line
}

/// The variables of the active states, each by its name, or by its path if two have that name.
fn vars(machine: &Interpreter) -> Map<String, Json> {
    let chart = machine.chart();
    let is_listed =
        |&var: &VarId| matches!(chart[var].kind, VarKind::Declared | VarKind::StateArgument { .. });
    let of_state = |&state: &StateId| chart[state].params.iter().chain(&chart[state].vars).copied();
    let live = || machine.active().iter().flat_map(of_state).filter(is_listed);
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    live().for_each(|var| *bearers.entry(&chart[var].decl.name).or_default() += 1);
    let entry = |var: VarId| {
        let name = &chart[var].decl.name;
        let state = chart[var].state;
        let key = if bearers[name.as_str()] == 1 || state == StateId::ROOT {
            name.clone()
        } else {
            chart.var_path(var)
        };
        Some((key, value(chart, machine.get(var)?)))
    };
    live().filter_map(entry).collect()
}

fn value(chart: &Chart, value: Value) -> Json {
    match value {
        Value::Bool(value) => value.into(),
        Value::I32(value) => value.into(),
        // By way of its text, so that 0.1 is not widened to 0.10000000149.
        Value::F32(value) => value.to_string().parse::<f64>().map_or(Json::Null, Json::from),
        Value::Id(Id::NONE) => Json::Null,
        Value::Id(Id(id)) => id.into(),
        Value::Enum(..) => chart.show(value).into(),
    }
}
