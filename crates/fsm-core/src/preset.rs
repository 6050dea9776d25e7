//! The presets of a compiled machine.

use core::fmt;

use crate::{Machine, Scalar, Value, VarId};

/// The `Preset` enum of a machine.
pub trait Preset: Scalar + Eq + fmt::Debug {
    /// The machine that declares it.
    type Machine: Machine;
}

/// An agent's preset, as a field of its `Vars`.
///
/// Start values follow the preset, so this is not written by itself: start from `Preset::Elite.vars()`.
/// Afterwards the chart changes it with `become`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ActivePreset<P>(P);

impl<P: Copy> ActivePreset<P> {
    /// Which it is.
    #[inline]
    pub fn get(self) -> P {
        self.0
    }
}

impl<P: PartialEq> PartialEq<P> for ActivePreset<P> {
    fn eq(&self, other: &P) -> bool {
        self.0 == *other
    }
}

impl<P: fmt::Debug> fmt::Debug for ActivePreset<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<P: Scalar> Scalar for ActivePreset<P> {
    #[inline]
    fn to_value(self) -> Value {
        self.0.to_value()
    }

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        P::from_value(value).map(Self)
    }
}

/// Wraps `preset`.
#[inline]
pub fn active<P>(preset: P) -> ActivePreset<P> {
    ActivePreset(preset)
}

/// The start values with the preset of this number, where 0 is none.
pub fn start_vars<M: Machine>(preset: usize) -> M::Vars {
    let mut vars = M::Vars::default();
    for (id, var) in (0..).map(VarId).zip(M::TABLE.vars) {
        if let Some(&value) = var.by_preset.get(preset) {
            M::set_var(&mut vars, id, value);
        }
    }
    vars
}
