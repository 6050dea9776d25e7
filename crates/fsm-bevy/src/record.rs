//! Recording and the live link. What goes wrong with either is logged, and the game goes on.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy_app::OnAppExitSystems;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_record::{LIVE_ADDRESS, Recorder};

use crate::clock::{ChartSchedule, ChartStep};

/// What a game that is followed live, and writes no file, keeps of its past.
const FLIGHT_BYTES: usize = 64 << 20;

/// While this resource is there, every machine is recorded. Insert it yourself for a recorder with
/// a scene, a flight recorder, or one that starts in the middle of a game.
#[derive(Resource, Debug)]
pub struct MachineRecorder(pub Recorder);

/// Records every machine to a file, which is finished when the app exits.
pub struct RecordPlugin(PathBuf);

impl RecordPlugin {
    /// Writes to `path`, in place of any file that is there.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }
}

impl Plugin for RecordPlugin {
    fn build(&self, app: &mut App) {
        match Recorder::create(&self.0) {
            Ok(recorder) => _ = app.insert_resource(MachineRecorder(recorder)),
            Err(cause) => log::error!("cannot record to {}: {cause}", self.0.display()),
        }
    }
}

/// Lets `fsm-inspector --connect` follow every machine, with or without a [`RecordPlugin`].
pub struct LivePlugin(String);

/// At the address where the inspector looks first.
impl Default for LivePlugin {
    fn default() -> Self {
        Self::at(LIVE_ADDRESS)
    }
}

impl LivePlugin {
    /// At another loopback address. For any other, call `listen_with_token` on a [`MachineRecorder`].
    pub fn at(address: impl Into<String>) -> Self {
        Self(address.into())
    }
}

/// Where the [`LivePlugin`] listens, once it does.
#[derive(Resource, Clone, Copy, Debug)]
pub struct LiveAddress(pub SocketAddr);

impl Plugin for LivePlugin {
    fn build(&self, app: &mut App) {
        let address = self.0.clone();
        // By then any other recorder is in place, whatever the order of the plugins.
        app.add_systems(PostStartup, move |world: &mut World| {
            let recorder = world
                .get_resource_or_insert_with(|| MachineRecorder(Recorder::flight(FLIGHT_BYTES)));
            match recorder.0.listen(&address) {
                Ok(address) => world.insert_resource(LiveAddress(address)),
                Err(cause) => log::error!("cannot open the live link at {address}: {cause}"),
            }
        });
    }
}

pub fn keep_time(app: &mut App) {
    app.add_systems(ChartSchedule, begin_tick.before(ChartStep(0)))
        .add_systems(Last, finish.in_set(OnAppExitSystems).run_if(on_message::<AppExit>));
}

fn begin_tick(recorder: Option<Res<MachineRecorder>>) {
    let Some(recorder) = recorder else { return };
    recorder.0.tick();
    recorder.0.problems().iter().for_each(|problem| log::warn!("recording: {problem}"));
}

/// Not every runner drops the app.
fn finish(world: &mut World) {
    if let Some(Err(problem)) = world.remove_resource::<MachineRecorder>().map(|it| it.0.finish()) {
        log::error!("recording: {problem}");
    }
}
