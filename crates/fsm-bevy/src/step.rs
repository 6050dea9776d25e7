//! Calls one entity's machine, and gathers what it does.

use std::mem::take;

use bevy_ecs::prelude::*;
use fsm_core::hot::{Hot, Reloader};
use fsm_core::{Fault, Machine, Observer, Runs, StateId};

use crate::brain::BrainState;
use crate::hosts::WithHost;
use crate::pace::is_turn_of;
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

/// What is done with one host.
#[derive(Clone, Copy)]
pub enum Work {
    /// Starts the machine if need be, and offers it its events.
    Events,
    Advance(u32),
    Stop,
}

impl Work {
    /// What `brain` has to do on its chart's tick `now`, which is then no longer owed.
    #[inline]
    pub fn due<M: Machine>(brain: &mut Brain<M>, entity: Entity, now: u32) -> [Option<Self>; 3] {
        if brain.is_paused {
            return [None; 3];
        }
        let has_events = !brain.inbox.is_empty() || !brain.is_marked;
        let arrears = (!brain.inbox.is_empty() && brain.owed > 0)
            .then(|| Self::Advance(take(&mut brain.owed)));
        brain.owed = brain.owed.saturating_add(1);
        let is_due = brain.owed >= brain.interval || is_turn_of(entity, brain.interval, now);
        [
            arrears,
            has_events.then_some(Self::Events),
            is_due.then(|| Self::Advance(take(&mut brain.owed))),
        ]
    }

    pub fn ticks(self) -> u32 {
        if let Self::Advance(ticks) = self { ticks } else { 1 }
    }
}

/// One entity's part in a round.
pub struct Turn<'a, M: Machine> {
    pub calls: &'a mut Calls<M>,
    pub brain: &'a mut Brain<M>,
    pub entity: Entity,
    pub work: Work,
    /// The chart to start on.
    pub chart: Option<&'a Reloader<M>>,
}

impl<M: Machine> WithHost<M> for Turn<'_, M> {
    fn run<H>(self, host: &mut H)
    where
        M: Runs<H>,
    {
        let Self { calls, brain, entity, work, chart } = self;
        let reported = (calls.pending.changes.len(), calls.pending.unmarked.len());
        let Brain { life, inbox, track_slot, is_marked, .. } = brain;
        if let (BrainState::NotStarted { vars, is_chosen }, Some(chart)) = (&*life, chart) {
            let vars = if *is_chosen { vars.clone() } else { chart.default_vars() };
            let observer = &mut (&mut calls.transitions, track_slot.observer(None));
            *life = BrainState::Running(Hot::new_with(chart, vars, host, observer));
        }
        let BrainState::Running(machine) = life else { return };
        if !std::mem::replace(is_marked, true) {
            calls.pending.unmarked.push(entity);
        }
        calls.reload(machine, track_slot, (host, entity));
        let heard = &mut calls.transitions;
        match work {
            Work::Events => {
                for (event, sender) in inbox.drain(..) {
                    machine.send_with(event, host, &mut (&mut *heard, track_slot.observer(sender)));
                }
            }
            Work::Advance(ticks) => {
                _ = machine.advance_with(ticks, host, &mut (heard, track_slot.observer(None)));
            }
            Work::Stop => _ = machine.stop_with(host, &mut (heard, track_slot.observer(None))),
        }
        calls.report(machine, entity);
        if reported != (calls.pending.changes.len(), calls.pending.unmarked.len()) {
            #[cfg(feature = "reflect")]
            brain.show_state();
        }
    }
}

impl<M: Machine> Calls<M> {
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
