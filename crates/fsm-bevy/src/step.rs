//! Calls one entity's machine, and gathers what it does.

use bevy_ecs::prelude::*;
use fsm_core::hot::{Hot, Reloader};
use fsm_core::{Fault, Machine, Observer, Runs, StateId};

use crate::brain::Life;
use crate::states::News;
use crate::{Agent, Brain, StateChange};

/// By the ids of whichever chart the machine runs.
#[derive(Default)]
pub struct Heard {
    changes: Vec<(StateId, bool)>,
    fault: Option<Fault>,
}

impl Observer for Heard {
    fn entered(&mut self, state: StateId) {
        self.changes.push((state, true));
    }

    fn exited(&mut self, state: StateId) {
        self.changes.push((state, false));
    }

    fn fault(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
    }
}

impl<M: Machine> Brain<M> {
    /// Starts the machine if need be, offers it its events, and ticks it.
    pub(crate) fn tick<'a, P>(
        &mut self,
        chart: &Reloader<M>,
        host: &mut Agent<'a, P>,
        heard: &mut Heard,
    ) where
        M: Runs<Agent<'a, P>>,
    {
        let Self { life, inbox, trail, .. } = self;
        if let Life::Unborn { vars, is_chosen } = life {
            let vars = if *is_chosen { vars.clone() } else { chart.default_vars() };
            let observer = &mut (&mut *heard, trail.observer(None));
            *life = Life::Running(Hot::new_with(chart, vars, host, observer));
        }
        let Life::Running(machine) = life else { return };
        for (event, sender) in inbox.drain(..) {
            machine.send_with(event, host, &mut (&mut *heard, trail.observer(sender)));
        }
        machine.tick_with(host, &mut (heard, trail.observer(None)));
    }

    pub(crate) fn stop<'a, P>(&mut self, host: &mut Agent<'a, P>, heard: &mut Heard)
    where
        M: Runs<Agent<'a, P>>,
    {
        if let Life::Running(machine) = &mut self.life {
            machine.stop_with(host, &mut (heard, self.trail.observer(None)));
        }
    }

    /// Empties `heard` into `news`.
    pub(crate) fn report(&self, entity: Entity, heard: &mut Heard, news: &mut News<M>) {
        let Some(machine) = self.running() else { return };
        for (state, is_entry) in heard.changes.drain(..) {
            let Some(state) = machine.compiled_id(state) else { continue };
            // An ended machine has left its final state, but goes on showing it.
            let is_shown_still = !is_entry && machine.is_ended() && machine.is_active(state);
            if state != StateId::ROOT && !is_shown_still {
                news.changes.push(StateChange::new(entity, state, is_entry));
            }
        }
        if let Some(fault) = heard.fault.take() {
            let state = machine.compiled_id(fault.state).unwrap_or(StateId::ROOT);
            let (name, state) = (M::TABLE.name, M::TABLE.states[state.index()].name);
            log::warn!("the `{name}` of {entity} had a fault in `{state}`: {}", fault.kind);
        }
    }
}
