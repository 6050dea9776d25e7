use std::marker::PhantomData;

use bevy_app::prelude::*;
use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use fsm_core::hot::{NoticeKind, Reloader};
use fsm_core::{Machine, Runs};

use crate::clock::{Beat, Clock};
use crate::states::{Marks, News};
use crate::step::Heard;
use crate::trail::Trails;
use crate::{Agent, Brain, StateChange};

/// Runs every [`Brain<M>`], with [`Agent<P>`] as its host.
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
pub struct MachinePlugin<M, P = ()> {
    file: Option<String>,
    types: PhantomData<fn() -> (M, P)>,
}

// With these bounds the compiler names a missing `Host`, where `add_plugins` would hide it.
impl<M, P> Default for MachinePlugin<M, P>
where
    P: SystemParam + 'static,
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    fn default() -> Self {
        Self { file: None, types: PhantomData }
    }
}

impl<M, P> MachinePlugin<M, P>
where
    P: SystemParam + 'static,
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    /// Has hot reload watch `path`, and not the file that `machine!` read.
    pub fn watching(path: impl Into<String>) -> Self {
        Self { file: Some(path.into()), types: PhantomData }
    }
}

/// The chart that each `Brain<M>` runs: the compiled one, until hot reload finds another.
#[derive(Resource, Debug)]
pub struct LatestChart<M: Machine>(pub(crate) Reloader<M>);

impl<M: Machine> LatestChart<M> {
    /// The variables with its start values.
    pub fn default_vars(&self) -> M::Vars {
        self.0.default_vars()
    }

    /// Logs what hot reload has to tell, and says whether there is a new chart.
    fn poll(&self) -> bool {
        self.0.poll().fold(false, |is_new, notice| {
            let is_reload = notice.kind() == NoticeKind::Reloaded;
            log::log!(if is_reload { log::Level::Info } else { log::Level::Warn }, "{notice}");
            is_new || is_reload
        })
    }
}

impl<M, P> Plugin for MachinePlugin<M, P>
where
    P: SystemParam + 'static,
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    fn build(&self, app: &mut App) {
        let turn = Clock::join(app, M::TABLE.rate);
        let is_due = move |mut clock: ResMut<Clock>, chart: Res<LatestChart<M>>| {
            clock.is_due(turn, chart.0.rate())
        };
        let reloader = self.file.as_deref().map_or_else(Reloader::new, Reloader::watching);
        app.insert_resource(LatestChart::<M>(reloader))
            .init_resource::<Marks<M>>()
            .add_message::<StateChange<M>>()
            .add_systems(Beat, is_due.pipe(tick::<M, P>).in_set(turn))
            .add_observer(stop::<M, P>);
    }
}

fn tick<M, P>(
    In(is_due): In<bool>,
    (chart, trails): (Res<LatestChart<M>>, Trails),
    mut brains: Query<(Entity, &mut Brain<M>, Option<&Name>)>,
    world: StaticSystemParam<P>,
    mut commands: Commands,
) where
    P: SystemParam + 'static,
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    if !is_due {
        return;
    }
    let (is_reloaded, world) = (chart.poll(), &mut world.into_inner());
    let (mut heard, mut news) = (Heard::default(), News::default());
    for (entity, mut brain, name) in &mut brains {
        trails.join(&mut brain.trail, M::TABLE, entity, name);
        if !std::mem::replace(&mut brain.is_marked, true) || is_reloaded {
            news.unmarked.push(entity);
        }
        let sender = brain.trail.as_sender();
        let mut host = Agent { entity, world, commands: commands.reborrow(), sender };
        brain.tick(&chart.0, &mut host, &mut heard);
        brain.report(entity, &mut heard, &mut news);
    }
    news.publish(&mut commands);
}

/// Bevy runs this while the entity still has all its components.
fn stop<M, P>(
    discarded: On<Discard<Brain<M>>>,
    mut brains: Query<&mut Brain<M>>,
    world: StaticSystemParam<P>,
    mut commands: Commands,
) where
    P: SystemParam + 'static,
    M: Machine + for<'a, 'w, 's> Runs<Agent<'a, SystemParamItem<'w, 's, P>>>,
{
    let entity = discarded.entity;
    let Ok(mut brain) = brains.get_mut(entity) else { return };
    let (world, sender) = (&mut world.into_inner(), brain.trail.as_sender());
    let (mut heard, mut news) = (Heard::default(), News::default());
    brain.stop(&mut Agent { entity, world, commands: commands.reborrow(), sender }, &mut heard);
    brain.report(entity, &mut heard, &mut news);
    news.unmarked.push(entity);
    news.publish(&mut commands);
}
