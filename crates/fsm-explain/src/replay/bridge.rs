//! Which part of an edited chart each part of a recorded one has become.

use std::collections::HashMap;
use std::sync::Arc;

use fsm_chart::model::{Action, Decl};
use fsm_chart::{Chart, EnumId, EventId, FnId, StateId, Type, Value, VarId};

/// Each list is by the recorded chart's ids.
pub(super) struct Bridge {
    pub old: Arc<Chart>,
    pub new: Arc<Chart>,
    pub states: Vec<Option<StateId>>,
    pub vars: Vec<Option<VarId>>,
    pub events: Vec<Option<EventId>>,
    pub functions: Vec<Option<FnId>>,
    enums: Vec<Option<EnumId>>,
    /// The functions that either chart calls for their effect, by the ids of each chart.
    pub old_commands: Vec<bool>,
    pub new_commands: Vec<bool>,
}

/// The place of the declaration that has `name`, else of one that had.
fn find<'a>(name: &str, mut decls: impl Iterator<Item = &'a Decl> + Clone) -> Option<usize> {
    let has = decls.clone().position(|decl| decl.name == name);
    has.or_else(|| decls.position(|decl| decl.was.iter().any(|was| was == name)))
}

macro_rules! by_name {
    ($old:ident, $new:ident, $list:ident, $id:ident) => {
        Vec::from_iter(
            $old.$list.iter().map(|old| {
                find(&old.decl.name, $new.$list.iter().map(|new| &new.decl)).map($id::at)
            }),
        )
    };
}

impl Bridge {
    pub fn new(old: &Arc<Chart>, new: &Arc<Chart>) -> Self {
        let states = match_states(old, new);
        let var = |id: VarId| {
            let vars = &new[states[old[id].state.index()]?].vars;
            Some(vars[find(&old[id].decl.name, vars.iter().map(|&var| &new[var].decl))?])
        };
        let functions = by_name!(old, new, functions, FnId);
        let (mut old_commands, mut new_commands) = (commands(old), commands(new));
        for (old, new) in old_commands.iter_mut().zip(&functions) {
            if let Some(new) = new.map(|new| &mut new_commands[new.index()]) {
                *old |= *new;
                *new = *old;
            }
        }
        Self {
            vars: old.var_ids().map(var).collect(),
            events: by_name!(old, new, events, EventId),
            enums: by_name!(old, new, enums, EnumId),
            old: old.clone(),
            new: new.clone(),
            states,
            functions,
            old_commands,
            new_commands,
        }
    }

    pub fn value(&self, value: Value) -> Option<Value> {
        let Value::Enum(old, variant) = value else { return Some(value) };
        let new = (*self.enums.get(old.index())?)?;
        let name = &self.old[old].variants.get(variant as usize)?.name;
        Some(Value::Enum(new, find(name, self.new[new].variants.iter())? as u32))
    }

    /// `value`, if it has become one of type `ty`.
    pub fn value_as(&self, value: Value, ty: Type) -> Option<Value> {
        self.value(value).filter(|value| value.ty() == ty)
    }

    pub fn are_same(&self, old: &[Value], new: &[Value]) -> bool {
        old.iter().map(|&value| self.value(value)).eq(new.iter().copied().map(Some))
    }

    /// A recorded event as the edited chart would get it, or why that is not known.
    pub fn event(
        &self,
        event: EventId,
        payload: &[Value],
    ) -> Result<(EventId, Vec<Value>), String> {
        let is_added = |new: EventId| !self.events.contains(&Some(new));
        match self.events.get(event.index()) {
            Some(Some(new)) => {
                let params = &self.new[*new].params;
                let values =
                    payload.iter().zip(params).map(|(&it, param)| self.value_as(it, param.ty));
                let values =
                    values.collect::<Option<Vec<_>>>().filter(|it| it.len() == params.len());
                values.map(|values| (*new, values)).ok_or_else(|| {
                    let event = self.old.show_event(event, payload);
                    format!("the event `{event}` does not fit its new payload")
                })
            }
            None if self.new.event_ids().any(is_added) => Err(
                "the game sent an undeclared event, which may be one that the edited chart adds"
                    .into(),
            ),
            _ => Ok((EventId::UNDECLARED, Vec::new())),
        }
    }
}

fn commands(chart: &Chart) -> Vec<bool> {
    let mut commands = vec![false; chart.functions.len()];
    for block in chart.blocks() {
        block.visit(&mut |action| {
            if let Action::Call(function, _) = action {
                commands[function.index()] = true;
            }
        });
    }
    commands
}

/// By its name or former name under the same parent; else, for one that has moved, by its former
/// path, or by a name that only one state of each chart has.
fn match_states(old: &Chart, new: &Chart) -> Vec<Option<StateId>> {
    let (old_bearers, new_bearers) = (bearers(old), bearers(new));
    let mut states = vec![Some(StateId::ROOT)];
    for id in old.state_ids().skip(1) {
        let name = old[id].decl.name.as_str();
        let parent = old[id].parent.and_then(|parent| states[parent.index()]);
        let below = |key: &str| {
            let named = new_bearers.get(key).into_iter().flatten().copied();
            let below = named.filter(|&state| new[state].parent == parent);
            below.min_by_key(|&state| new[state].decl.name != name)
        };
        let only = |key: &str| match new_bearers.get(key)?[..] {
            [state] => Some(state),
            _ => None,
        };
        let by_path = || only(&old.path(id)).filter(|_| old[id].depth > 1);
        let by_name = || only(name).filter(|_| old_bearers[name].len() == 1);
        states.push(below(name).or_else(by_path).or_else(by_name));
    }
    states
}

fn bearers(chart: &Chart) -> HashMap<&str, Vec<StateId>> {
    let mut bearers = HashMap::<_, Vec<_>>::new();
    for id in chart.state_ids().skip(1) {
        for name in chart[id].decl.was.iter().chain([&chart[id].decl.name]) {
            bearers.entry(name.as_str()).or_default().push(id);
        }
    }
    bearers
}
