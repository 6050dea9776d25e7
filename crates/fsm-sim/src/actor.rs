//! What every world is built from: recorded agents, in groups.

use fsm_core::hot::{Hot, Reloader};
use fsm_core::{Machine, Runs, State, StateId, Value, VarId};
use fsm_record::{AgentId, Recorder, Track};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::chart_slot::ChartSlot;
use crate::{Setup, WhatIf};

/// Agents that have to do with each other, and their part of the world.
pub trait Group: Send {
    fn tick(&mut self);

    /// Records where everything is.
    fn show(&mut self);

    /// Changes one of the demo's settings that is not a variable.
    fn set(&mut self, setting: &str, value: i32);

    fn actors(&mut self) -> Vec<&mut dyn AnyActor>;
}

/// An [`Actor`] of any machine.
pub trait AnyActor {
    fn id(&self) -> AgentId;

    /// Writes the variable called `name`, if it has one. An enum is by the compiled chart.
    fn set(&mut self, name: &str, value: Value);
}

/// A machine, its host and its track.
pub struct Actor<M: Machine, H> {
    machine: Hot<M>,
    pub body: H,
    pub track: Track,
}

impl<M: Runs<H>, H> Actor<M, H> {
    pub fn tick(&mut self) {
        self.machine.tick_with(&mut self.body, &mut self.track);
    }

    pub fn send(&mut self, event: impl Into<M::Event>, sender: Option<AgentId>) {
        if let Some(sender) = sender {
            self.track.sent_by(sender);
        }
        self.machine.send_with(event, &mut self.body, &mut self.track);
    }

    pub fn is_in<S: State<Machine = M>>(&self) -> bool {
        self.machine.is_in::<S>()
    }
}

impl<M: Machine, H> AnyActor for Actor<M, H> {
    fn id(&self) -> AgentId {
        self.track.id()
    }

    fn set(&mut self, name: &str, value: Value) {
        set_var::<M>(self.machine.vars_mut(), name, value);
    }
}

/// Writes the variable called `name`, if `M` has one.
pub fn set_var<M: Machine>(vars: &mut M::Vars, name: &str, value: Value) {
    let place = M::TABLE.vars.iter().position(|it| it.state == StateId::ROOT && it.name == name);
    place.inspect(|&place| _ = M::set_var(vars, VarId::at(place), value));
}

/// What a world needs to make its agents.
pub struct Spawner<'a> {
    setup: &'a Setup,
    what_if: Option<&'a WhatIf>,
    recorder: &'a Recorder,
    slots: &'a [ChartSlot],
    dice: Xoshiro256PlusPlus,
}

impl<'a> Spawner<'a> {
    pub(crate) fn new(
        setup: &'a Setup,
        what_if: Option<&'a WhatIf>,
        recorder: &'a Recorder,
        slots: &'a [ChartSlot],
    ) -> Self {
        let dice = Xoshiro256PlusPlus::seed_from_u64(setup.seed);
        Self { setup, what_if, recorder, slots, dice }
    }

    pub fn setting(&self, name: &str) -> i32 {
        self.setup.values[self.setup.demo.setting(name).expect("a demo knows its own settings")]
    }

    pub fn dice(&mut self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::from_rng(&mut self.dice)
    }

    /// Starts an agent. With no name it goes by its number.
    pub fn actor<M: Runs<H>, H>(&self, name: Option<String>, mut body: H) -> Actor<M, H> {
        let (machine, track) = self.start(name, Reloader::default_vars, &mut body);
        Actor { machine, body, track }
    }

    /// As [`actor`](Self::actor), for a world that keeps its machines in another way.
    pub fn start<M: Runs<H>, H>(
        &self,
        name: Option<String>,
        vars: impl FnOnce(&Reloader<M>) -> M::Vars,
        host: &mut H,
    ) -> (Hot<M>, Track) {
        let mut track = self.recorder.track(M::TABLE.source);
        if let Some(name) = name {
            track = track.named(&name);
        }
        let is_branched = self.what_if.is_some_and(|what_if| what_if.is_for(track.id()));
        let mut slots = self.slots.iter().filter(|slot| slot.is_branched == is_branched);
        let reloader =
            slots.find_map(ChartSlot::reloader::<M>).expect("a demo lists its agents' charts");
        let mut vars = vars(reloader);
        for (setting, value) in self.setup.changed() {
            set_var::<M>(&mut vars, setting.name, Value::I32(value));
        }
        (Hot::new_with(reloader, vars, host, &mut track), track)
    }
}
