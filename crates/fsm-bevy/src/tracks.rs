//! An agent's place in the recording. Without the feature `record` it is empty, and so costs nothing.

pub use chosen::{Sender, TrackSlot, Tracks};

#[cfg(feature = "record")]
mod chosen {
    use bevy_ecs::prelude::*;
    use bevy_ecs::system::SystemParam;
    use fsm_core::{Observer, Scalar, Table};
    use fsm_record::{AgentId, Track};

    use crate::MachineRecorder;

    pub type Sender = Option<AgentId>;

    #[derive(Debug, Default)]
    pub struct TrackSlot(Option<Track>);

    impl TrackSlot {
        pub fn as_sender(&self) -> Sender {
            self.0.as_ref().map(Track::id)
        }

        pub fn observer(&mut self, sender: Sender) -> impl Observer {
            self.0.as_mut().map(|track| match sender {
                Some(sender) => track.sent_by(sender),
                None => track,
            })
        }

        pub fn track(&mut self) -> Option<&mut Track> {
            self.0.as_mut()
        }

        pub fn show(&mut self, name: &str, value: impl Scalar) {
            self.0.iter_mut().for_each(|track| track.show(name, value));
        }
    }

    #[derive(SystemParam)]
    pub struct Tracks<'w> {
        recorder: Option<Res<'w, MachineRecorder>>,
    }

    impl Tracks<'_> {
        pub fn is_recording(&self) -> bool {
            self.recorder.is_some()
        }

        /// Gives `track_slot` a track in the current recording, or none if there is no such thing.
        pub fn join(
            &self,
            track_slot: &mut TrackSlot,
            table: &Table,
            entity: Entity,
            name: Option<&Name>,
        ) {
            let Some(recorder) = &self.recorder else { return track_slot.0 = None };
            if !track_slot.0.as_ref().is_some_and(|track| recorder.0.owns(track)) {
                let name = name.map_or_else(|| format!("{} {entity}", table.name), Name::to_string);
                track_slot.0 = Some(recorder.0.track(table.source).named(&name));
            }
        }
    }
}

#[cfg(not(feature = "record"))]
mod chosen {
    use bevy_ecs::prelude::*;
    use bevy_ecs::system::SystemParam;
    use fsm_core::{Observer, Scalar, Table};

    pub type Sender = Option<core::convert::Infallible>;

    #[derive(Debug, Default)]
    pub struct TrackSlot {}

    impl TrackSlot {
        pub fn as_sender(&self) -> Sender {
            None
        }

        pub fn observer(&mut self, _: Sender) -> impl Observer {}

        pub fn show(&mut self, _: &str, _: impl Scalar) {}
    }

    #[derive(SystemParam)]
    pub struct Tracks {}

    impl Tracks {
        pub fn is_recording(&self) -> bool {
            false
        }

        pub fn join(&self, _: &mut TrackSlot, _: &Table, _: Entity, _: Option<&Name>) {}
    }
}
