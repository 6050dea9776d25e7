use std::marker::PhantomData;
use std::mem;

use bevy_app::prelude::*;
use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{
    RegisteredSystemError, StaticSystemParam, SystemParam, SystemParamValidationError,
};
use bevy_ecs::world::DeferredWorld;
use fsm_core::Machine;
use fsm_core::hot::{NoticeKind, Reloader};

use crate::agent::Inboxes;
use crate::clock::{ChartSchedule, Clock};
use crate::hosts::{Caller, Current, HostKind, InAgent, Itself};
use crate::states::Markers;
use crate::step::{Calls, Turn, Work};
use crate::tracks::Tracks;
use crate::{Brain, StateChange};

/// Runs every [`Brain<M>`], with [`Agent<P>`](crate::Agent) as its host.
///
/// `P` is any system parameter that leaves `Brain<M>` alone. To see what others of the same chart
/// are doing, it can query [`InState`](crate::InState).
///
/// There is no plugin until `Agent<P>` implements the chart's `Host`, even an empty one:
///
/// ```compile_fail,E0599
/// fsm_core::machine! { machine Lamp { state On; } }
/// let plugin = fsm_bevy::MachinePlugin::<Lamp>::default();
/// ```
pub struct MachinePlugin<M, P = (), K = InAgent> {
    file: Option<String>,
    is_on_one_thread: bool,
    types: PhantomData<Types<M, P, K>>,
}

type Types<M, P, K> = fn() -> (M, P, K);

/// Runs every [`Brain<M>`], with the system parameter `P` itself as its host.
///
/// Rust lets only the crate of a chart implement its `Host` for [`Agent`](crate::Agent). With this plugin
/// any crate implements it for a type of its own, which learns the agent from a [`Me`](crate::Me) field.
pub type HostPlugin<M, P> = MachinePlugin<M, P, Itself>;

// With these bounds the compiler names a missing `Host`, where `add_plugins` would hide it.
impl<M, P, K> Default for MachinePlugin<M, P, K>
where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    fn default() -> Self {
        Self { file: None, is_on_one_thread: false, types: PhantomData }
    }
}

impl<M, P, K> MachinePlugin<M, P, K>
where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    /// Has hot reload watch `path`, and not the file that `machine!` read.
    pub fn watching(path: impl Into<String>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    /// Has a [`ParallelPlugin`](crate::ParallelPlugin) tick its machines one at a time, as the others do.
    #[must_use]
    pub fn on_one_thread(self) -> Self {
        Self { is_on_one_thread: true, ..self }
    }
}

/// The chart that each `Brain<M>` runs: the compiled one, until hot reload finds another.
#[derive(Resource, Debug)]
pub struct LatestChart<M: Machine>(pub(crate) Reloader<M>);

/// How many ticks the chart `M` has had, which wraps around.
#[derive(Resource)]
pub(crate) struct Ticks<M: Machine>(pub u32, PhantomData<fn() -> M>);

impl<M: Machine> LatestChart<M> {
    /// The variables with its start values.
    pub fn default_vars(&self) -> M::Vars {
        self.0.default_vars()
    }

    /// The variables with its start values for a preset.
    pub fn preset_vars(&self, preset: impl fsm_core::Preset<Machine = M>) -> M::Vars {
        self.0.preset_vars(preset)
    }

    fn log_notices(&self) {
        for notice in self.0.poll() {
            let is_reload = notice.kind() == NoticeKind::Reloaded;
            log::log!(if is_reload { log::Level::Info } else { log::Level::Warn }, "{notice}");
        }
    }
}

impl<M, P, K> Plugin for MachinePlugin<M, P, K>
where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    fn build(&self, app: &mut App) {
        let turn = Clock::join(app, M::TABLE.rate, size_of::<P::State>() > 0);
        let is_on_one_thread = self.is_on_one_thread;
        let on_beat = move |world: &mut World, mut is_stalled: Local<bool>| {
            let rate = world.resource::<LatestChart<M>>().0.rate();
            match world.resource_mut::<Clock>().is_due(turn, rate) {
                true => take_turn::<M, P, K>(world, &mut is_stalled, is_on_one_thread),
                false => Ok(()),
            }
        };
        let reloader = self.file.as_deref().map_or_else(Reloader::new, Reloader::watching);
        app.world_mut().get_resource_or_init::<Inboxes>().add::<M>();
        #[cfg(feature = "reflect")]
        app.register_type::<Brain<M>>();
        app.insert_resource(LatestChart::<M>(reloader))
            .insert_resource(Ticks::<M>(0, PhantomData))
            .init_resource::<Current>()
            .init_resource::<Markers<M>>()
            .add_message::<StateChange<M>>()
            .add_systems(ChartSchedule, on_beat.in_set(turn))
            .add_observer(stop::<M, P, K>);
    }
}

/// The host's system runs only when the chart is due, so its `Changed` filters go from tick to tick.
fn take_turn<M, P, K>(world: &mut World, is_stalled: &mut bool, is_on_one_thread: bool) -> Result
where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    world.resource::<LatestChart<M>>().log_notices();
    let has_agents = world.run_system_cached(join_recording::<M>)?;
    let now = &mut world.resource_mut::<Ticks<M>>().into_inner().0;
    *now = now.wrapping_add(1);
    let ran = if is_on_one_thread {
        world.run_system_cached(tick::<M, P, K>)
    } else {
        K::tick_all(world)
    };
    match ran {
        Err(RegisteredSystemError::Skipped(cause)) => {
            if has_agents && !mem::replace(is_stalled, true) {
                log::warn!("every `{}` stands still: {}", M::TABLE.name, no_host(&cause));
            }
        }
        ran => {
            ran?;
            if mem::take(is_stalled) {
                log::info!("every `{}` runs again", M::TABLE.name);
            }
        }
    }
    Ok(())
}

fn no_host(cause: &SystemParamValidationError) -> String {
    format!(
        "Bevy has no value for the host's parameter ({}). Wrap what may be missing in `Option`, as in `Option<Single<…>>`",
        cause.message
    )
}

/// Says whether the chart has any agents. A system of its own, so that a host may write `Name`.
fn join_recording<M: Machine>(
    tracks: Tracks,
    mut was_recording: Local<bool>,
    mut brains: Query<(Entity, &mut Brain<M>, Option<&Name>)>,
) -> bool {
    // With no recorder, a crowd is not gone through for nothing.
    if !tracks.is_recording() && !mem::take(&mut *was_recording) {
        return !brains.is_empty();
    }
    *was_recording = tracks.is_recording();
    for (entity, mut brain, name) in &mut brains {
        tracks.join(&mut brain.bypass_change_detection().track_slot, M::TABLE, entity, name);
    }
    !brains.is_empty()
}

pub(crate) fn tick<M, P, K>(
    chart: Res<LatestChart<M>>,
    now: Res<Ticks<M>>,
    mut brains: Query<(Entity, &mut Brain<M>)>,
    world: StaticSystemParam<P>,
    current: Res<Current>,
    mut commands: Commands,
) where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    let world = &mut world.into_inner();
    let mut calls = Calls::default();
    for (entity, mut brain) in &mut brains {
        for work in Work::due(brain.bypass_change_detection(), entity, now.0).into_iter().flatten()
        {
            let sender = brain.track_slot.as_sender();
            let caller = Caller {
                entity,
                ticks: work.ticks(),
                sender,
                commands: commands.reborrow(),
                current: &current,
            };
            K::lend(
                world,
                caller,
                Turn { calls: &mut calls, brain: &mut brain, entity, work, chart: Some(&chart.0) },
            );
        }
    }
    calls.pending.publish(&mut commands);
}

type Optional<P> = StaticSystemParam<'static, 'static, Result<P, SystemParamValidationError>>;

type HostIfAny<P> = (Optional<P>, Res<'static, Current>);

/// Bevy runs this while the entity still has all its components. The brain is reached through the
/// world, because a query would pass over a disabled entity.
fn stop<M, P, K>(
    discarded: On<Discard<Brain<M>>>,
    mut access: ParamSet<(DeferredWorld, HostIfAny<P>)>,
    mut commands: Commands,
) where
    P: SystemParam + 'static,
    M: Machine,
    K: HostKind<M, P>,
{
    let entity = discarded.entity;
    let taken = access.p0().get_mut::<Brain<M>>(entity).map(|mut brain| mem::take(&mut *brain));
    let Some(mut brain) = taken else { return };
    let mut calls = Calls::default();
    let (world, current) = access.p1();
    match world.into_inner() {
        Ok(mut world) => {
            let caller = Caller {
                entity,
                ticks: 1,
                sender: brain.track_slot.as_sender(),
                commands: commands.reborrow(),
                current: &current,
            };
            K::lend(
                &mut world,
                caller,
                Turn {
                    calls: &mut calls,
                    brain: &mut brain,
                    entity,
                    work: Work::Stop,
                    chart: None,
                },
            );
        }
        Err(cause) if brain.running().is_some_and(|machine| !machine.is_ended()) => {
            log::warn!("the `{}` of {entity} runs no `exit`: {}", M::TABLE.name, no_host(&cause));
        }
        Err(_) => {}
    }
    if let Some(mut place) = access.p0().get_mut::<Brain<M>>(entity) {
        *place = brain;
    }
    calls.pending.unmarked.push(entity);
    calls.pending.publish(&mut commands);
}
