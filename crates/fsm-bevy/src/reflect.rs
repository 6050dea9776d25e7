//! What `Reflect` needs besides its derive, which would ask the machine's type to be reflected too.

use std::any::type_name;

use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use fsm_core::Machine;

use crate::Brain;

impl<M: Machine> TypePath for Brain<M> {
    fn type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("fsm_bevy::Brain<{}>", type_name::<M>()))
    }

    fn short_type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("Brain<{}>", M::TABLE.name))
    }

    fn type_ident() -> Option<&'static str> {
        Some("Brain")
    }
}

impl<M: Machine> Brain<M> {
    /// Writes the paths of its active leaves where an inspector finds them.
    pub(crate) fn show_state(&mut self) {
        let mut shown = std::mem::take(&mut self.state);
        shown.clear();
        for (id, state) in (0..).map(fsm_core::StateId).zip(M::TABLE.states) {
            if state.kind.is_leaf() && self.running().is_some_and(|machine| machine.is_active(id)) {
                shown.extend([if shown.is_empty() { "" } else { ", " }, state.path]);
            }
        }
        self.state = shown;
    }
}
