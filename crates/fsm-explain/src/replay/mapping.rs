//! A recorded machine's inputs and commands, in the terms of an edited chart.

use std::sync::Arc;

use fsm_chart::model::Action;
use fsm_chart::{Chart, ChartDiff, EventId, Type, Value};

pub(super) struct ChartMapping {
    pub diff: ChartDiff,
    /// The functions that either chart calls for their effect, by the ids of each chart.
    pub old_commands: Vec<bool>,
    pub new_commands: Vec<bool>,
}

impl ChartMapping {
    pub fn new(old: &Arc<Chart>, new: &Arc<Chart>) -> Self {
        let diff = ChartDiff::new(old, new);
        let (mut old_commands, mut new_commands) = (commands(old), commands(new));
        for (function, old) in old.function_ids().zip(&mut old_commands) {
            if let Some(new) = diff.function(function).map(|new| &mut new_commands[new.index()]) {
                *old |= *new;
                *new = *old;
            }
        }
        Self { diff, old_commands, new_commands }
    }

    /// `value`, if it has become one of type `ty`.
    pub fn value_as(&self, value: Value, ty: Type) -> Option<Value> {
        self.diff.value(value).filter(|value| value.ty() == ty)
    }

    pub fn are_same(&self, old: &[Value], new: &[Value]) -> bool {
        old.iter().map(|&value| self.diff.value(value)).eq(new.iter().copied().map(Some))
    }

    /// A recorded event as the edited chart would get it, or why that is not known.
    pub fn event(
        &self,
        event: EventId,
        payload: &[Value],
    ) -> Result<(EventId, Vec<Value>), String> {
        let ChartDiff { old, new, .. } = &self.diff;
        let Some(same) = self.diff.event(event) else {
            let has_added = new.event_ids().any(|it| self.diff.old_event(it).is_none());
            return match event == EventId::UNDECLARED && has_added {
                true => Err("the game sent an undeclared event, which may be one that the edited chart adds".into()),
                false => Ok((EventId::UNDECLARED, Vec::new())),
            };
        };
        let params = &new[same].params;
        let values = payload.iter().zip(params).map(|(&it, param)| self.value_as(it, param.ty));
        let values = values.collect::<Option<Vec<_>>>().filter(|it| it.len() == params.len());
        values.map(|values| (same, values)).ok_or_else(|| {
            format!("the event `{}` does not fit its new payload", old.show_event(event, payload))
        })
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
