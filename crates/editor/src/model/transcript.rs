//! What was done in a trial, as the steps of a test.

use std::collections::HashMap;
use std::sync::Arc;

use fsm_chart::{Chart, EventId, Id, StateId, Type, Value, VarId, VarKind};
use fsm_core::Variables;
use fsm_core::interpreter::Interpreter;
use fsm_ide::edit::NewTest;

const MAX_STEPS: usize = 1000;

/// It expects the active states each time that they change.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    steps: Vec<Arc<str>>,
    /// The ticks since the last of them.
    waited: u64,
    preset: Option<String>,
    /// As the steps have set them, by function.
    answers: HashMap<String, Value>,
    leaves: Vec<StateId>,
}

impl Transcript {
    pub fn new(machine: &Interpreter) -> Self {
        Self { leaves: machine.leaves().collect(), ..Self::default() }
    }

    fn push(&mut self, step: &str) {
        let wait =
            (self.waited > 0).then(|| format!("wait {}", std::mem::take(&mut self.waited)).into());
        if self.steps.len() <= MAX_STEPS {
            self.steps.extend(wait.into_iter().chain([step.into()]));
        }
    }

    /// Before a call, which gets these answers.
    pub fn answer(&mut self, chart: &Chart, answers: &HashMap<String, Value>) {
        for function in &chart.functions {
            let (name, Some(ty)) = (&function.decl.name, function.result) else { continue };
            let given = |all: &HashMap<String, Value>| {
                all.get(name).copied().filter(|it| it.ty() == ty).unwrap_or(ty.zero())
            };
            let value = given(answers);
            if value != given(&self.answers) {
                self.answers.insert(name.clone(), value);
                self.push(&format!("set {name}() = {}", literal(chart, value)));
            }
        }
    }

    pub fn ticked(&mut self, machine: &Interpreter) {
        self.waited += 1;
        self.expect_any_change(machine);
    }

    pub fn sent(&mut self, event: EventId, payload: &[Value], machine: &Interpreter) {
        let chart = machine.chart();
        let values = Vec::from_iter(payload.iter().map(|&it| literal(chart, it))).join(", ");
        let values = if payload.is_empty() { values } else { format!("({values})") };
        self.push(&format!("send {}{values}", chart.event_name(event)));
        self.expect_any_change(machine);
    }

    pub fn wrote(&mut self, var: VarId, value: Value, machine: &Interpreter) {
        let chart = machine.chart();
        if Some(var) != chart.preset_var {
            let head = format!("set {} = ", chart[var].decl.name);
            // A drag writes on every frame.
            self.steps.pop_if(|last| self.waited == 0 && last.starts_with(&head));
            return self.push(&(head + &literal(chart, value)));
        }
        self.preset = Some(chart.show(value));
        // The trial keeps its variables, where a test would start with the preset's.
        for (var, start) in chart.start_values(value.to_bits() as usize) {
            if let Some(now) =
                machine.get(var).filter(|&now| now != start && chart[var].kind == VarKind::Declared)
            {
                self.wrote(var, now, machine);
            }
        }
    }

    fn expect_any_change(&mut self, machine: &Interpreter) {
        if !machine.leaves().eq(self.leaves.iter().copied()) {
            self.leaves = machine.leaves().collect();
            self.push(&self.expected_states(machine.chart()));
        }
    }

    fn expected_states(&self, chart: &Chart) -> String {
        format!(
            "expect {}",
            Vec::from_iter(self.leaves.iter().map(|&it| format!("in({})", chart.path(it))))
                .join(" && ")
        )
    }

    /// It ends by expecting the states, and each variable that has changed but for an `f32`. `None` if it is too long.
    pub fn to_test(&self, name: &str, machine: &Interpreter) -> Option<NewTest> {
        let chart = machine.chart();
        let mut whole = self.clone();
        let states = self.expected_states(chart);
        if self.waited > 0 || self.steps.last().is_none_or(|last| **last != states) {
            whole.push(&states);
        }
        for (var, start) in
            chart.start_values(0).into_iter().filter(|it| chart[it.0].kind == VarKind::Declared)
        {
            if let Some(now) = machine.get(var).filter(|&now| now != start && now.ty() != Type::F32)
            {
                whole.push(&format!("expect {} == {}", chart[var].decl.name, literal(chart, now)));
            }
        }
        let steps = Vec::from_iter(whole.steps.iter().map(|it| it.to_string()));
        (steps.len() <= MAX_STEPS).then(|| NewTest {
            name: name.to_owned(),
            preset: whole.preset,
            steps,
        })
    }
}

fn literal(chart: &Chart, value: Value) -> String {
    match value {
        Value::F32(number) => format!("{number:?}"),
        Value::Id(id) if id != Id::NONE => id.0.to_string(),
        Value::Enum(of, _) if Some(of) != chart.status_enum => {
            format!("{}::{}", chart[of].decl.name, chart.show(value))
        }
        _ => chart.show(value),
    }
}
