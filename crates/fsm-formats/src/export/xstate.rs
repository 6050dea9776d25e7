//! An XState 5 machine config. JSON holds no code, so guards and actions are names: their text.

use std::collections::HashMap;

use fsm_chart::model::{Action, Block, Hook, Row, Trigger};
use fsm_chart::syntax::is_name;
use fsm_chart::{Chart, EventId, Id, RowId, Signal, Span, StateId, StateKind, TimerId};
use serde_json::{Map, Value, json};

use super::losses::{Loss, Losses};
use super::{regions, semantics};
use crate::statements::statements;

/// The event that runs `update` blocks. No declared event has a dot in its name.
const UPDATE: &str = "tick.update";

const CODE: Loss = Loss {
    lack: "holds no code in JSON, so guards, actions and computed delays are only named",
    help: "each name is the chart's text for it; implement them with `machine.provide`",
};
const UPDATES: Loss = Loss {
    lack: "has no `update`, so it becomes a transition on the event `tick.update`",
    help: "send that before each `tick`; `when` transitions run between the two, and a child's hides its parent's",
};
const HOLD: Loss =
    Loss { lack: "has no `for`", help: "the guard's name includes it, and the guard must count" };
const DEEP_INITIAL: Loss = Loss {
    lack: "starts only in a direct child, so the rest of this `initial` is left out",
    help: "give each state on the way an `initial` of its own",
};
const HISTORY_BLOCK: Loss = Loss {
    lack: "runs no actions for a history's default, so they are left out",
    help: "move them to the `enter` of its target",
};
const REGIONS: Loss = Loss {
    lack: "does not leave a parallel state for a transition among its regions",
    help: "the regions restart, but the parallel's own blocks and timers do not; a dot avoids both",
};
const WILDCARD: Loss = Loss {
    lack: "has a `*` that would take ticks, timers and `done` too, so `_` lists the declared events",
    help: "declare every event that the game sends",
};
const ALWAYS_ONCE: Loss = Loss {
    lack: "runs an `always` that changes nothing only once for each event",
    help: "a chart repeats it while its guard holds; have it change a variable",
};
const PROTO: Loss =
    Loss { lack: "cannot have a state called `__proto__`", help: "it becomes `$__proto__`" };

pub fn write(chart: &Chart, losses: &mut Losses) -> String {
    semantics::warn(chart, losses);
    let repeated = regions::repeated_rows(chart, losses);
    let mut writer =
        Writer { chart, losses, repeated, lists_wildcards: semantics::has_hidden_events(chart) };
    let mut config = Object::default();
    config.set("id", key(chart.name()));
    let context = chart
        .var_ids()
        .filter(|&it| chart[it].kind.is_written() || Some(it) == chart.preset_var)
        .map(|it| (chart.var_path(it), writer.value(chart[it].default_value())));
    config.set("context", Value::from_iter(context));
    config.0.extend(writer.state(StateId::ROOT).0);
    format!("{:#}\n", Value::from(config))
}

/// A JSON object with no empty members.
#[derive(Default)]
struct Object(Map<String, Value>);

impl Object {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => {}
            Value::Array(list) if list.is_empty() => {}
            Value::Object(members) if members.is_empty() => {}
            value => _ = self.0.insert(key.to_owned(), value),
        }
    }

    fn push(&mut self, key: &str, value: Value) {
        if let Value::Array(list) = self.0.entry(key).or_insert(json!([])) {
            list.push(value);
        }
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}

struct Writer<'a> {
    chart: &'a Chart,
    losses: &'a mut Losses,
    repeated: HashMap<StateId, Vec<(Signal, RowId)>>,
    lists_wildcards: bool,
}

impl Writer<'_> {
    fn state(&mut self, id: StateId) -> Object {
        let chart = self.chart;
        let state = &self.chart[id];
        let mut node = Object::default();
        node.set("description", Some(&*state.decl.docs).filter(|docs| !docs.is_empty()));
        if key(&state.decl.name) != state.decl.name {
            self.losses.add(PROTO, state.decl.name_span);
        }
        match semantics::kind(chart, id) {
            StateKind::Leaf => {}
            StateKind::Compound => node.set("initial", self.initial(id)),
            StateKind::Parallel => node.set("type", "parallel"),
            StateKind::Final => node.set("type", "final"),
            StateKind::History { deep } => {
                node.set("type", "history");
                node.set("history", if deep { "deep" } else { "shallow" });
                node.set("target", self.targets(id, &state.initial.targets));
                if !state.initial.block.actions.is_empty() {
                    self.losses.add(HISTORY_BLOCK, state.decl.name_span);
                }
            }
        }
        let resets = state
            .vars
            .iter()
            .filter(|&&var| id != StateId::ROOT && chart[var].kind == fsm_chart::VarKind::Declared);
        let bound = state
            .behaviour
            .iter()
            .map(|it| it.span)
            .filter(|&span| chart.source[span.range()].ends_with(')'));
        let mut entry: Vec<Value> = bound
            .chain(resets.map(|&var| chart[var].decl.span))
            .map(|span| self.name(span))
            .collect();
        entry.extend(self.hook(id, Hook::Enter));
        if let Some(parent) = state.parent.filter(|_| state.is_failure && !chart.ends_machine(id)) {
            entry.push(format!("raise failed.{}", chart.path(parent)).into());
        }
        node.set("entry", entry);
        node.set("exit", self.hook(id, Hook::Exit));
        if let Some(task) = &state.task {
            node.set("invoke", json!({ "id": chart.path(id), "src": self.name(task.span) }));
        }
        self.transitions(id, &mut node);
        node.set("meta", self.meta(id));
        let inside = state.children.iter().chain(&state.histories);
        let inside = inside.map(|&child| (key(&chart[child].decl.name), self.state(child)));
        node.set("states", Value::from_iter(inside));
        node
    }

    fn hook(&mut self, state: StateId, hook: Hook) -> Vec<Value> {
        self.chart.written_hooks(state, hook).flat_map(|block| self.actions(block)).collect()
    }

    fn initial(&mut self, id: StateId) -> Value {
        let chart = self.chart;
        let initial = &self.chart[id].initial;
        let child = chart.child_toward(id, initial.targets[0]);
        if initial.targets != [child] {
            self.losses.add(DEEP_INITIAL, chart[id].decl.name_span);
        }
        let target = key(&chart[child].decl.name);
        match self.actions(&initial.block) {
            actions if actions.is_empty() => json!(target),
            actions => json!({ "target": target, "actions": actions }),
        }
    }

    /// What the chart says and XState has no field for.
    fn meta(&self, id: StateId) -> Object {
        let chart = self.chart;
        let mut meta = Object::default();
        meta.set("label", chart[id].decl.label.as_deref());
        meta.set(
            "position",
            chart[id].position.map(|it| it.map(|x| self.value(fsm_chart::Value::F32(x))).to_vec()),
        );
        if id != StateId::ROOT {
            return meta;
        }
        meta.set("rate", chart.rate);
        let consts = chart.consts.iter().map(|it| match it.state {
            StateId::ROOT => (it.decl.name.clone(), self.value(it.value)),
            state => (format!("{}.{}", chart.path(state), it.decl.name), self.value(it.value)),
        });
        meta.set("consts", Value::from_iter(consts));
        let labels =
            chart.events.iter().filter_map(|it| Some((&it.decl.name, it.decl.label.clone()?)));
        meta.set("eventLabels", Value::from_iter(labels));

        let presets = chart.presets().iter().skip(1);
        let own = chart.own_functions.iter().map(|it| &it.decl);
        let enums =
            chart.enum_ids().filter(|&it| chart.is_declared(fsm_chart::model::Symbol::Enum(it)));
        let mut declarations = Vec::from_iter(
            enums
                .map(|it| &chart[it].decl)
                .chain(chart.events.iter().filter(|it| !it.params.is_empty()).map(|it| &it.decl))
                .chain(chart.functions.iter().map(|it| &it.decl))
                .chain(own)
                .chain(presets)
                .map(|it| it.span),
        );
        // A task is three functions.
        declarations.dedup();
        meta.set(
            "declarations",
            Value::from_iter(declarations.into_iter().map(|it| chart.excerpt(it))),
        );
        meta
    }

    fn transitions(&mut self, id: StateId, node: &mut Object) {
        let chart = self.chart;
        let state = &self.chart[id];
        let mut on = Object::default();
        let mut after = Object::default();
        if let Some(first) = chart.written_hooks(id, Hook::Update).next() {
            self.losses.add(UPDATES, first.span.unwrap_or_default());
            on.push(UPDATE, json!({ "actions": self.hook(id, Hook::Update) }));
        }
        let rows = || state.rows.iter().map(|&row| &chart[row]);
        let mut named: Vec<EventId> = Vec::new();
        for signal in rows().flat_map(|row| row.trigger.signals()) {
            if let Signal::Event(event) = *signal {
                named.push(event);
            }
        }
        named.sort_unstable();
        named.dedup();
        for row in rows() {
            let transition = self.transition(row);
            let mut on_event =
                |event: EventId| on.push(&chart[event].decl.name, transition.clone());
            match &row.trigger {
                Trigger::When => {
                    let assigns = row
                        .block
                        .any(|action| matches!(action, Action::SetVar(..) | Action::Inline(..)));
                    if row.targets.is_empty() && !assigns {
                        self.losses.add(ALWAYS_ONCE, row.condition_span);
                    }
                    node.push("always", transition);
                }
                Trigger::AnyEvent if self.lists_wildcards => {
                    self.losses.add(WILDCARD, row.condition_span);
                    chart.event_ids().for_each(on_event);
                }
                // A named event's transitions come before `*`, whatever the written order. An
                // empty one keeps `tick` from it.
                Trigger::AnyEvent => {
                    named.iter().copied().for_each(&mut on_event);
                    on.set("tick", json!([{}]));
                    on.push("*", transition);
                }
                Trigger::On(signals) => {
                    for &signal in signals {
                        let transition = transition.clone();
                        match signal {
                            Signal::Tick => on.push("tick", transition),
                            Signal::Event(it) => on.push(&chart[it].decl.name, transition),
                            Signal::Done(_) if state.task.is_some() => {
                                on.push(
                                    &format!("xstate.done.actor.{}", chart.path(id)),
                                    transition.clone(),
                                );
                                if !state.children.is_empty() {
                                    node.push("onDone", transition);
                                }
                            }
                            Signal::Failed(origin) => failures(chart, origin)
                                .for_each(|it| on.push(&it, transition.clone())),
                            Signal::Done(_) => node.push("onDone", transition),
                            Signal::Timer(timer) => after.push(&self.delay(timer), transition),
                        }
                    }
                }
            }
        }
        for (signal, row) in self.repeated.remove(&id).unwrap_or_default() {
            let event = if let Signal::Event(it) = signal { &chart[it].decl.name } else { "tick" };
            on.push(event, self.transition(&chart[row]));
        }
        node.set("on", on);
        node.set("after", after);
    }

    fn transition(&mut self, row: &Row) -> Value {
        let chart = self.chart;
        let mut transition = Object::default();
        transition.set("target", self.targets(row.source, &row.targets));
        if let Some(domain) = row.domain.filter(|&domain| domain != row.source) {
            // Without `reenter` it stays in a state that holds the targets, or that a history leads to.
            let may_stay = |&target: &StateId| match chart[target].parent {
                Some(parent)
                    if chart[target].kind.is_history() && chart.is_within(row.source, parent) =>
                {
                    true
                }
                _ => chart.is_within(target, row.source),
            };
            let stays = row.targets.iter().all(may_stay);
            transition.set("reenter", stays.then_some(true));
            let around = chart
                .lineage(row.source)
                .skip(1)
                .find(|&above| row.targets.iter().all(|&target| chart.is_below(target, above)));
            if around != Some(domain) {
                self.losses.add(REGIONS, row.targets_span.unwrap_or(row.span));
            }
        }
        let guard = if row.hold.is_some() {
            self.losses.add(HOLD, row.condition_span);
            Some(row.guard_span.unwrap_or(row.condition_span).to(row.condition_span))
        } else {
            row.guard_span.filter(|_| !row.conditions().is_empty())
        };
        let mut guard = guard.map(|span| self.name(span));
        if row.is_until_final {
            self.losses.add(CODE, row.condition_span);
            let finals =
                chart[row.source].children.iter().filter(|&&it| chart[it].kind == StateKind::Final);
            let written = guard.iter().filter_map(|it| Some(format!("({})", it.as_str()?)));
            let conditions = finals.map(|&it| format!("!in({})", chart.path(it))).chain(written);
            guard = Some(Vec::from_iter(conditions).join(" && ").into());
        }
        transition.set("guard", guard);
        let passed =
            row.targets_span.filter(|_| !row.arguments.is_empty()).map(|span| self.name(span));
        transition
            .set("actions", Value::from_iter(passed.into_iter().chain(self.actions(&row.block))));
        transition.into()
    }

    fn targets(&self, source: StateId, targets: &[StateId]) -> Value {
        let chart = self.chart;
        let path = |target: StateId, top: Option<StateId>| {
            let steps = chart.lineage(target).take_while(|&state| Some(state) != top);
            let mut keys: Vec<String> = steps.map(|state| key(&chart[state].decl.name)).collect();
            keys.reverse();
            keys.join(".")
        };
        let target = |&target: &StateId| match chart[source].parent {
            _ if chart.is_below(target, source) => format!(".{}", path(target, Some(source))),
            Some(parent) if chart.is_below(target, parent) => path(target, Some(parent)),
            _ => format!("#{}", path(target, None)),
        };
        match targets {
            [only] => target(only).into(),
            _ => targets.iter().map(target).collect(),
        }
    }

    fn delay(&mut self, timer: TimerId) -> String {
        let chart = self.chart;
        let timer = &self.chart[timer];
        if let Some(ticks) = timer.delay.constant() {
            return semantics::milliseconds(chart, ticks).to_string();
        }
        let row = &chart[timer.rows[0]];
        self.losses.add(CODE, row.condition_span);
        let condition = chart.show_condition(timer.rows[0]);
        let delay = condition.trim_start_matches("after");
        plain(delay.split_once(" if ").map_or(delay, |(delay, _)| delay).trim()).to_owned()
    }

    /// A name for each statement, or one for the whole block if its statements share a `let`.
    fn actions(&mut self, block: &Block) -> Vec<Value> {
        let Some(span) = block.span.filter(|_| !block.actions.is_empty()) else {
            return Vec::new();
        };
        if block.actions.iter().any(|action| matches!(action, Action::Let(..))) {
            return vec![self.name(Span::new(span.start + 1, span.end - 1))];
        }
        let statements = statements(self.chart, span).into_iter().filter(|it| !it.is_comment);
        statements.map(|statement| self.name(statement.span)).collect()
    }

    fn name(&mut self, code: Span) -> Value {
        self.losses.add(CODE, code);
        plain(self.chart.excerpt(code).trim_end_matches(';')).into()
    }

    fn value(&self, value: fsm_chart::Value) -> Value {
        match value {
            fsm_chart::Value::Id(Id::NONE) => Value::Null,
            fsm_chart::Value::Enum(..) => self.chart.show(value).into(),
            // By way of its text, so that 0.1 does not become 0.10000000149.
            _ => serde_json::from_str(&self.chart.show(value)).unwrap_or_default(),
        }
    }
}

/// The events that stand for the failure of `state`.
fn failures(chart: &Chart, state: StateId) -> impl Iterator<Item = String> {
    let of_task = chart[state].task.is_some().then_some("xstate.error.actor");
    let of_final = chart[state].children.iter().any(|&it| chart[it].is_failure).then_some("failed");
    of_task.into_iter().chain(of_final).map(move |prefix| format!("{prefix}.{}", chart.path(state)))
}

/// `code`, or just the function's name if it is a call without arguments.
fn plain(code: &str) -> &str {
    code.strip_suffix("()").filter(|name| is_name(name)).unwrap_or(code)
}

/// A state's name as a key. XState copies keys into plain objects, which cannot hold this one.
fn key(name: &str) -> String {
    if name == "__proto__" { format!("${name}") } else { name.to_owned() }
}
