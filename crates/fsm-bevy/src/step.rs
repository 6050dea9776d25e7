//! Calls one entity's machine, and gathers what it does.

use bevy_ecs::prelude::*;
use fsm_core::hot::{Hot, Reloader};
use fsm_core::{Fault, Machine, Observer, Runs, StateId};

use crate::brain::Life;
use crate::states::News;
use crate::trail::Trail;
use crate::{Agent, Brain, StateChange};

/// By the ids of whichever chart the machine runs.
#[derive(Default)]
struct Heard {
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

/// A round of calls to the machines of one chart.
pub struct Calls<M: Machine> {
    heard: Heard,
    pub news: News<M>,
}

impl<M: Machine> Default for Calls<M> {
    fn default() -> Self {
        Self { heard: Heard::default(), news: News::default() }
    }
}

impl<M: Machine> Calls<M> {
    /// Starts the machine if need be, offers it its events, and ticks it.
    pub fn tick<'a, P>(
        &mut self,
        brain: &mut Brain<M>,
        chart: &Reloader<M>,
        host: &mut Agent<'a, P>,
    ) where
        M: Runs<Agent<'a, P>>,
    {
        let Brain { life, inbox, trail, is_marked } = brain;
        if !std::mem::replace(is_marked, true) {
            self.news.unmarked.push(host.entity);
        }
        if let Life::Unborn { vars, is_chosen } = life {
            let vars = if *is_chosen { vars.clone() } else { chart.default_vars() };
            let observer = &mut (&mut self.heard, trail.observer(None));
            *life = Life::Running(Hot::new_with(chart, vars, host, observer));
        }
        let Life::Running(machine) = life else { return };
        self.reload(machine, trail, host);
        for (event, sender) in inbox.drain(..) {
            machine.send_with(event, host, &mut (&mut self.heard, trail.observer(sender)));
        }
        machine.tick_with(host, &mut (&mut self.heard, trail.observer(None)));
        self.report(machine, host.entity);
    }

    pub fn stop<'a, P>(&mut self, brain: &mut Brain<M>, host: &mut Agent<'a, P>)
    where
        M: Runs<Agent<'a, P>>,
    {
        if let Life::Running(machine) = &mut brain.life {
            self.reload(machine, &mut brain.trail, host);
            machine.stop_with(host, &mut (&mut self.heard, brain.trail.observer(None)));
            self.report(machine, host.entity);
        }
    }

    /// Apart from the call that follows, because the states that it leaves are the old chart's.
    fn reload<'a, P>(&mut self, machine: &mut Hot<M>, trail: &mut Trail, host: &mut Agent<'a, P>)
    where
        M: Runs<Agent<'a, P>>,
    {
        if machine.is_outdated() {
            let old = machine.clone();
            machine.reload_with(host, &mut (&mut self.heard, trail.observer(None)));
            self.report(&old, host.entity);
            self.news.unmarked.push(host.entity);
        }
    }

    /// Turns what was heard from `machine` into news.
    fn report(&mut self, machine: &Hot<M>, entity: Entity) {
        for (state, is_entry) in self.heard.changes.drain(..) {
            let Some(state) = machine.compiled_id(state) else { continue };
            // An ended machine has left its final state, but goes on showing it.
            let is_shown_still = !is_entry && machine.is_ended() && machine.is_active(state);
            if state != StateId::ROOT && !is_shown_still {
                self.news.changes.push(StateChange::new(entity, state, is_entry));
            }
        }
        if let Some(fault) = self.heard.fault.take() {
            let state = machine.compiled_id(fault.state).unwrap_or(StateId::ROOT);
            let (name, state) = (M::TABLE.name, M::TABLE.states[state.index()].name);
            log::warn!("the `{name}` of {entity} had a fault in `{state}`: {}", fault.kind);
        }
    }
}
