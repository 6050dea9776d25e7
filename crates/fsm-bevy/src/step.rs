//! Calls one entity's machine, and gathers what it does.

use bevy_ecs::prelude::*;
use fsm_core::hot::{Hot, Reloader};
use fsm_core::{Fault, Machine, Observer, Runs, StateId};

use crate::brain::BrainState;
use crate::hosts::WithHost;
use crate::states::StateChanges;
use crate::tracks::TrackSlot;
use crate::{Brain, StateChange};

/// By the ids of whichever chart the machine runs.
#[derive(Default)]
struct Transitions {
    changes: Vec<(StateId, bool)>,
    fault: Option<Fault>,
}

impl Observer for Transitions {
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
    transitions: Transitions,
    pub pending: StateChanges<M>,
}

impl<M: Machine> Default for Calls<M> {
    fn default() -> Self {
        Self { transitions: Transitions::default(), pending: StateChanges::default() }
    }
}

/// One entity's part in a round.
pub struct Turn<'a, M: Machine> {
    pub calls: &'a mut Calls<M>,
    pub brain: &'a mut Brain<M>,
    pub entity: Entity,
    /// The chart to tick on, or `None` to stop.
    pub chart: Option<&'a Reloader<M>>,
}

impl<M: Machine> WithHost<M> for Turn<'_, M> {
    fn run<H>(self, host: &mut H)
    where
        M: Runs<H>,
    {
        match self.chart {
            Some(chart) => self.calls.tick(self.brain, chart, (host, self.entity)),
            None => self.calls.stop(self.brain, (host, self.entity)),
        }
    }
}

impl<M: Machine> Calls<M> {
    /// Starts the machine if need be, offers it its events, and ticks it.
    fn tick<H>(
        &mut self,
        brain: &mut Brain<M>,
        chart: &Reloader<M>,
        (host, entity): (&mut H, Entity),
    ) where
        M: Runs<H>,
    {
        let Brain { life, inbox, track_slot, is_marked } = brain;
        if !std::mem::replace(is_marked, true) {
            self.pending.unmarked.push(entity);
        }
        if let BrainState::NotStarted { vars, is_chosen } = life {
            let vars = if *is_chosen { vars.clone() } else { chart.default_vars() };
            let observer = &mut (&mut self.transitions, track_slot.observer(None));
            *life = BrainState::Running(Hot::new_with(chart, vars, host, observer));
        }
        let BrainState::Running(machine) = life else { return };
        self.reload(machine, track_slot, (host, entity));
        for (event, sender) in inbox.drain(..) {
            machine.send_with(
                event,
                host,
                &mut (&mut self.transitions, track_slot.observer(sender)),
            );
        }
        machine.tick_with(host, &mut (&mut self.transitions, track_slot.observer(None)));
        self.report(machine, entity);
    }

    fn stop<H>(&mut self, brain: &mut Brain<M>, (host, entity): (&mut H, Entity))
    where
        M: Runs<H>,
    {
        if let BrainState::Running(machine) = &mut brain.life {
            self.reload(machine, &mut brain.track_slot, (host, entity));
            machine.stop_with(host, &mut (&mut self.transitions, brain.track_slot.observer(None)));
            self.report(machine, entity);
        }
    }

    /// Apart from the call that follows, because the states that it leaves are the old chart's.
    fn reload<H>(
        &mut self,
        machine: &mut Hot<M>,
        track_slot: &mut TrackSlot,
        (host, entity): (&mut H, Entity),
    ) where
        M: Runs<H>,
    {
        if machine.is_outdated() {
            let old = machine.clone();
            machine.reload_with(host, &mut (&mut self.transitions, track_slot.observer(None)));
            self.report(&old, entity);
            self.pending.unmarked.push(entity);
        }
    }

    /// Turns what was heard from `machine` into news.
    fn report(&mut self, machine: &Hot<M>, entity: Entity) {
        for (state, is_entry) in self.transitions.changes.drain(..) {
            let Some(state) = machine.compiled_id(state) else { continue };
            // An ended machine has left its final state, but goes on showing it.
            let is_shown_still = !is_entry && machine.is_ended() && machine.is_active(state);
            if state != StateId::ROOT && !is_shown_still {
                self.pending.changes.push(StateChange::new(entity, state, is_entry));
            }
        }
        if let Some(fault) = self.transitions.fault.take() {
            let state = machine.compiled_id(fault.state).unwrap_or(StateId::ROOT);
            let name = M::TABLE.name;
            let state = M::TABLE.states[state.index()].name;
            log::warn!("the `{name}` of {entity} had a fault in `{state}`: {}", fault.kind);
        }
    }
}
