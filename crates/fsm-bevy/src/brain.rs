use bevy_ecs::prelude::*;
use fsm_core::hot::Hot;
#[cfg(feature = "serde")]
use fsm_core::{Loss, Save, SaveError};
use fsm_core::{Machine, State};

use crate::tracks::{Sender, TrackSlot};

/// An entity's machine. It starts on the next tick, by when the rest of the entity is in place.
///
/// Despawning the entity, or removing or replacing this component, runs the machine's `exit` blocks.
#[derive(Component, Debug)]
pub struct Brain<M: Machine> {
    pub(crate) life: BrainState<M>,
    pub(crate) inbox: Vec<(M::Event, Sender)>,
    pub(crate) track_slot: TrackSlot,
    /// Whether the entity's [`InState`](crate::InState) components have been set from this machine.
    pub(crate) is_marked: bool,
}

#[derive(Debug)]
pub enum BrainState<M: Machine> {
    /// Unless the variables have been chosen, it will start with those of the latest chart.
    NotStarted {
        vars: M::Vars,
        is_chosen: bool,
    },
    Running(Hot<M>),
}

/// With the chart's own start values.
impl<M: Machine> Default for Brain<M> {
    fn default() -> Self {
        Self::with(BrainState::NotStarted { vars: M::Vars::default(), is_chosen: false })
    }
}

impl<M: Machine> Brain<M> {
    /// With start values of its own.
    pub fn new(vars: M::Vars) -> Self {
        Self::with(BrainState::NotStarted { vars, is_chosen: true })
    }

    fn with(life: BrainState<M>) -> Self {
        Self { life, inbox: Vec::new(), track_slot: TrackSlot::default(), is_marked: false }
    }

    /// Sends an event. Events are offered in order, just before the machine's next tick.
    pub fn send(&mut self, event: impl Into<M::Event>) {
        self.inbox.push((event.into(), Sender::default()));
    }

    /// Its variables.
    pub fn vars(&self) -> &M::Vars {
        match &self.life {
            BrainState::NotStarted { vars, .. } => vars,
            BrainState::Running(machine) => machine.vars(),
        }
    }

    /// Its variables, to write.
    pub fn vars_mut(&mut self) -> &mut M::Vars {
        match &mut self.life {
            BrainState::NotStarted { vars, is_chosen } => {
                *is_chosen = true;
                vars
            }
            BrainState::Running(machine) => machine.vars_mut(),
        }
    }

    /// Whether the state `S` is active.
    pub fn is_in<S: State<Machine = M>>(&self) -> bool {
        self.running().is_some_and(Hot::is_in::<S>)
    }

    /// The active leaf, or the outermost active parallel state. `None` before it has started.
    pub fn state(&self) -> Option<M::State> {
        self.running()?.state()
    }

    /// Whether it has reached a top-level final state.
    pub fn is_ended(&self) -> bool {
        self.running().is_some_and(Hot::is_ended)
    }

    /// Notes a value of the game's in the recording, if there is one. `x` and `y` place the agent.
    pub fn show(&mut self, name: &str, value: impl fsm_core::Scalar) {
        self.track_slot.show(name, value);
    }

    pub(crate) fn running(&self) -> Option<&Hot<M>> {
        match &self.life {
            BrainState::NotStarted { .. } => None,
            BrainState::Running(machine) => Some(machine),
        }
    }
}

#[cfg(feature = "serde")]
impl<M: Machine> Brain<M> {
    /// All that it remembers, and the events that it has yet to be offered. It is always `Some`, also
    /// before the first tick.
    pub fn save(&self) -> Option<Save> {
        let mut save = match &self.life {
            BrainState::NotStarted { vars, is_chosen } => {
                Save::unstarted::<M>(is_chosen.then_some(vars))
            }
            BrainState::Running(machine) => machine.save(),
        };
        self.inbox.iter().for_each(|&(event, _)| save.enclose::<M>(event));
        Some(save)
    }

    /// One that goes on as the saved one would, unless something would be lost.
    pub fn restore(chart: &crate::LatestChart<M>, save: &Save) -> Result<Self, SaveError> {
        Ok(Self::restored(save, Hot::restore(&chart.0, save)?, save.enclosed::<M>()?))
    }

    /// One with all of the save that fits, and what did not.
    pub fn restore_lossy(chart: &crate::LatestChart<M>, save: &Save) -> (Self, Vec<Loss>) {
        let (machine, mut losses) = Hot::restore_lossy(&chart.0, save);
        let (events, lost_events) = save.enclosed_lossy::<M>();
        losses.extend(lost_events);
        (Self::restored(save, machine, events), losses)
    }

    fn restored(save: &Save, machine: Hot<M>, events: Vec<M::Event>) -> Self {
        let mut brain = match save.is_started() {
            true => Self::with(BrainState::Running(machine)),
            false => Self::new(machine.vars().clone()),
        };
        events.into_iter().for_each(|event| brain.send(event));
        brain
    }
}
