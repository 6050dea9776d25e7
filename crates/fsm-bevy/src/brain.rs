use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;
use fsm_core::hot::Hot;
#[cfg(feature = "serde")]
use fsm_core::{Loss, Save, SaveError};
use fsm_core::{Machine, State};

use crate::tracks::{Sender, TrackSlot};

/// An entity's machine. It starts on the next tick, by when the rest of the entity is in place.
///
/// Despawning the entity, or removing or replacing this component, runs the machine's `exit` blocks.
///
/// A clone goes on from where this one is, and is a new agent in a recording.
#[derive(Component, Debug)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Default, type_path = false)
)]
pub struct Brain<M: Machine> {
    /// The paths of its active leaves, for an inspector to show.
    #[cfg(feature = "reflect")]
    pub(crate) state: String,
    pub(crate) interval: u32,
    pub(crate) is_paused: bool,
    /// The ticks that have passed since its last step.
    pub(crate) owed: u32,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) life: BrainState<M>,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) inbox: Vec<(M::Event, Sender)>,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) track_slot: TrackSlot,
    /// Whether the entity's [`InState`](crate::InState) components have been set from this machine.
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) is_marked: bool,
}

impl<M: Machine> Clone for Brain<M> {
    fn clone(&self) -> Self {
        let life = match &self.life {
            BrainState::NotStarted { vars, is_chosen } => {
                BrainState::NotStarted { vars: vars.clone(), is_chosen: *is_chosen }
            }
            BrainState::Running(machine) => BrainState::Running(machine.clone()),
        };
        let Self { interval, is_paused, owed, .. } = *self;
        Self { interval, is_paused, owed, inbox: self.inbox.clone(), ..Self::with(life) }
    }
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
        Self {
            #[cfg(feature = "reflect")]
            state: String::new(),
            interval: 1,
            is_paused: false,
            owed: 0,
            life,
            inbox: Vec::new(),
            track_slot: TrackSlot::default(),
            is_marked: false,
        }
    }

    /// Has it take one long step in every `ticks`, from now on. It is 1 at first, and no tick is lost by a change.
    pub fn set_interval(&mut self, ticks: u32) {
        self.interval = ticks.max(1);
    }

    /// The ticks from one of its steps to the next.
    pub fn interval(&self) -> u32 {
        self.interval
    }

    /// Stops its time, or lets that go on. Events that are sent meanwhile wait.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether its time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Sends an event. Events are offered in order, on the chart's next tick, whatever the interval.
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

    /// Its track in the recording, if there is one, to [draw](fsm_record::Draw) on.
    #[cfg(feature = "record")]
    pub fn track(&mut self) -> Option<&mut fsm_record::Track> {
        self.track_slot.track()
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
        save.enclose_ticks(self.owed);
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
        brain.owed = save.enclosed_ticks();
        brain
    }
}
