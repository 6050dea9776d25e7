//! A running machine for serde. Everything goes by name, so a save outlives added and reordered states.

mod names;
mod restore;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::part::{Part, Parts};
use crate::{Signal, StateId};
use names::Names;

const VERSION: u32 = 1;

/// The stored form. States are dotted paths. Values are text, which keeps an infinity or a 64-bit id
/// whole in any format.
#[derive(Default, Serialize, Deserialize)]
struct Save {
    version: u32,
    /// The leaves. Empty after `stop`.
    active: Vec<String>,
    vars: BTreeMap<String, String>,
    elapsed: BTreeMap<String, i32>,
    /// A state, one of its `for` rows by number, and that row's count.
    held: Vec<(String, u32, i32)>,
    /// For each state with a history, the deepest states that it remembers.
    history: BTreeMap<String, Vec<String>>,
    /// With the ticks left, in the order they will fire.
    waiting: Vec<(i32, Waiting)>,
}

#[derive(Serialize, Deserialize)]
enum Waiting {
    /// A state, and one of its timers by number.
    Timer(String, u32),
    /// An event's name and payload.
    Event(String, Vec<String>),
}

/// The `Serialize` of every compiled machine.
pub fn save<M: Parts, S: Serializer>(machine: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let names = Names(M::TABLE);
    let mut save = Save { version: VERSION, ..Save::default() };
    machine.parts(&mut |part| match part {
        Part::Active(state) if names.kind(state).is_leaf() => save.active.push(names.path(state)),
        // The machine itself is left only when it ends, so its own history is never used.
        Part::Active(_) | Part::Held(_, 0) | Part::Remembered(StateId::ROOT, _) => {}
        Part::Var(var, value) => _ = save.vars.insert(names.var_path(var), names.show(value)),
        Part::Elapsed(state, ticks) => _ = save.elapsed.insert(names.path(state), ticks),
        Part::Held(row, count) => {
            let state = M::TABLE.rows[row.index()].source;
            save.held.push((names.path(state), number_of(row, names.holds(state)), count));
        }
        Part::Remembered(parent, state) => {
            save.history.entry(names.path(parent)).or_default().push(names.path(state));
        }
        Part::Waiting(ticks, Signal::Event(event), payload) => {
            let payload = payload.iter().map(|&value| names.show(value)).collect();
            save.waiting
                .push((ticks, Waiting::Event(M::TABLE.events[event.index()].name.into(), payload)));
        }
        Part::Waiting(ticks, timer, _) => {
            let state = names.owner(timer);
            save.waiting.push((
                ticks,
                Waiting::Timer(names.path(state), number_of(timer, names.timers(state))),
            ));
        }
    });
    save.serialize(serializer)
}

fn number_of<T: Copy + PartialEq>(item: T, among: Vec<T>) -> u32 {
    among.into_iter().take_while(|other| *other != item).count() as u32
}

/// The `Deserialize` of every compiled machine.
pub fn load<'de, M: Parts, D: Deserializer<'de>>(deserializer: D) -> Result<M, D::Error> {
    restore::restore(&Save::deserialize(deserializer)?).map_err(|cause| {
        serde::de::Error::custom(format_args!(
            "this save does not fit `{}`: {cause}",
            M::TABLE.name
        ))
    })
}
