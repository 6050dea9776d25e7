//! The steps that `fsm run` takes, read from its arguments.

use fsm_chart::model::Param;
use fsm_chart::{Chart, EventId, StateId, Type, Value, VarId, nearest};
use fsm_test::Answer;

pub enum Step {
    Wait(u32),
    Advance(u32),
    Send { event: EventId, payload: Vec<Value>, warning: Option<String> },
    Set(VarId, Value),
    Answer(Answer),
}

impl Step {
    /// A label comes first, since it may be any text at all.
    pub fn parse(chart: &Chart, typed: &str) -> Result<Self, String> {
        if let Some(event) = find_event(chart, typed) {
            return send(chart, event, "");
        }
        let typed = typed.trim();
        let call = typed.strip_suffix(')').and_then(|call| call.rsplit_once('('));
        let (name, args) = call.map_or((typed, ""), |(name, args)| (name.trim_end(), args));
        match (find_event(chart, name), typed.split_once(char::is_whitespace)) {
            (Some(event), _) => send(chart, event, args),
            (_, Some(("wait", ticks))) => read_ticks(chart, ticks).map(Self::Wait),
            (_, Some(("advance", ticks))) => read_ticks(chart, ticks).map(Self::Advance),
            (_, Some(("set", assignment))) => set(chart, assignment),
            _ if typed == "tick" => Ok(Self::Wait(1)),
            _ => Ok(undeclared(chart, name)),
        }
    }
}

/// The number of the preset called `name`, where 0 is none.
pub fn preset(chart: &Chart, name: Option<&str>) -> Result<usize, String> {
    let Some(name) = name.filter(|&name| name != "default") else { return Ok(0) };
    let known = chart.presets().iter().map(|preset| preset.name.as_str());
    known.clone().position(|it| it == name).ok_or_else(|| unknown("preset", name, known))
}

fn find_event(chart: &Chart, text: &str) -> Option<EventId> {
    let by_label =
        chart.event_ids().find(|&event| chart[event].decl.label.as_deref() == Some(text));
    by_label.or_else(|| chart.event_ids().find(|&event| chart[event].decl.name == text))
}

fn send(chart: &Chart, event: EventId, args: &str) -> Result<Step, String> {
    let payload = arguments(chart, "event", chart.event_name(event), &chart[event].params, args)?
        .map(|(ty, arg)| chart.read_value(ty, arg))
        .collect::<Result<_, _>>()?;
    Ok(Step::Send { event, payload, warning: None })
}

/// Each of the `typed` arguments, with the type of its parameter.
fn arguments<'a>(
    chart: &Chart,
    what: &str,
    name: &str,
    params: &'a [Param],
    typed: &'a str,
) -> Result<impl Iterator<Item = (Type, &'a str)>, String> {
    let args = typed.trim().split_terminator(',').map(str::trim);
    if args.clone().count() != params.len() {
        let show = |param: &Param| format!("{}: {}", param.name, chart.type_name(param.ty));
        let params: Vec<String> = params.iter().map(show).collect();
        return Err(format!("the {what} is declared `{name}({})`", params.join(", ")));
    }
    Ok(params.iter().map(|param| param.ty).zip(args))
}

fn undeclared(chart: &Chart, name: &str) -> Step {
    let prefix = name.rmatch_indices('.').find_map(|(dot, _)| find_event(chart, &name[..dot]));
    let known =
        chart.events.iter().flat_map(|event| [event.decl.name.as_str(), event.decl.title()]);
    let status = match (prefix, nearest(name, known.chain(["tick"]))) {
        (Some(event), _) => format!("it counts as `{}`", chart[event].decl.title()),
        (None, _) if matches!(name, "wait" | "advance" | "set") => {
            format!("a step is one argument, so quote it: '{name} …'")
        }
        (None, Some(meant)) => format!("only `on _` takes it; did you mean `{meant}`?"),
        (None, None) => "only `on _` takes it".to_owned(),
    };
    Step::Send {
        event: prefix.unwrap_or(EventId::UNDECLARED),
        payload: prefix
            .iter()
            .flat_map(|&event| &chart[event].params)
            .map(|param| param.ty.zero())
            .collect(),
        warning: Some(format!("the event `{name}` is not declared: {status}")),
    }
}

fn read_ticks(chart: &Chart, ticks: &str) -> Result<u32, String> {
    match chart.read_value(Type::I32, ticks) {
        Ok(Value::I32(ticks @ 0..)) => Ok(ticks.unsigned_abs()),
        _ => Err("expected ticks or a time, such as `30`, `100ms` or `1.5s`, that fits an `i32`"
            .to_owned()),
    }
}

fn set(chart: &Chart, assignment: &str) -> Result<Step, String> {
    let (name, value) =
        assignment.split_once('=').ok_or("expected `set NAME=VALUE` or `set NAME()=VALUE`")?;
    let name = name.trim();
    if let Some((name, args)) = name.strip_suffix(')').and_then(|call| call.split_once('(')) {
        return answer(chart, name.trim_end(), args, value).map(Step::Answer);
    }
    let vars = &chart[StateId::ROOT].vars;
    match vars.iter().find(|&&var| chart[var].decl.name == name) {
        Some(&var) if Some(var) == chart.preset_var => {
            Err("a preset is chosen at the start, with `--preset`".to_owned())
        }
        Some(&var) => Ok(Step::Set(var, chart.read_value(chart[var].ty(), value)?)),
        None if chart.functions.iter().any(|function| function.decl.name == name) => {
            Err(format!("`{name}` is a function: write `set {name}()=…`"))
        }
        None => Err(unknown(
            "variable of the machine",
            name,
            vars.iter().map(|&var| chart[var].decl.name.as_str()),
        )),
    }
}

fn answer(chart: &Chart, name: &str, args: &str, value: &str) -> Result<Answer, String> {
    let answering = || {
        chart
            .function_ids()
            .filter_map(|id| Some((id, chart[id].decl.name.as_str(), chart[id].result?)))
    };
    let (function, _, ty) = answering().find(|&(_, known, _)| known == name).ok_or_else(|| {
        unknown("function with an answer", name, answering().map(|(_, known, _)| known))
    })?;
    let params = if args.trim().is_empty() { &[][..] } else { &chart[function].params };
    let args = arguments(chart, "function", name, params, args)?
        .map(|(ty, arg)| (arg != "_").then(|| chart.read_value(ty, arg)).transpose())
        .collect::<Result<_, _>>()?;
    Ok(Answer { function, args, value: chart.read_value(ty, value)? })
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let hint =
        nearest(name, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    format!("there is no {what} called `{name}`{hint}")
}
