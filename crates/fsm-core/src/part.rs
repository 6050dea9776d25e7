//! A machine's memory as plain parts, so that code which knows only its chart can save it.

use crate::{Deferred, RowId, Signal, StateId, Value, VarId};

/// One thing that a machine remembers between calls.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part<'a> {
    /// A state is active. A parent is put before its children.
    Active(StateId),
    /// A variable's value.
    Var(VarId, Value),
    /// A state's `elapsed()`.
    Elapsed(StateId, i32),
    /// The ticks for which the guard of a `for` transition has held.
    Held(RowId, i32),
    /// When the first state was last left, the second was active.
    Remembered(StateId, StateId),
    /// A timer or a delayed event is due in this many ticks. They come in the order they will fire.
    Waiting(i32, Signal, &'a [Value]),
    /// The next call begins with this.
    Deferred(Deferred),
}

/// Puts a compiled machine together from its [`parts`](crate::Variables::parts).
pub trait Parts {
    /// A machine with no active state. Its clock is far enough on for any `elapsed()`.
    fn blank() -> Self;

    /// Adds a part, or says that it has no room for such a one. Whether the parts make sense
    /// together is for the caller to check.
    fn put(&mut self, part: Part<'_>) -> bool;
}

/// Gives a generated machine `save`, `restore` and serde's traits, if `fsm-core` has the feature.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($machine:ty, $vars:ty, $fields:expr) => {
        const _: () = {
            use $crate::__private::serde;

            impl serde::Serialize for $vars {
                fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                    $crate::__private::serialize_vars::<$machine, S>(self, $fields, out)
                }
            }

            impl<'de> serde::Deserialize<'de> for $vars {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    $crate::__private::deserialize_vars::<$machine, D>($fields, input)
                }
            }

            impl $machine {
                /// All that it remembers, by name.
                pub fn save(&self) -> $crate::Save {
                    $crate::Step::save(self)
                }

                /// A machine that goes on as the saved one would, unless something would be lost.
                pub fn restore(save: &$crate::Save) -> Result<Self, $crate::SaveError> {
                    $crate::Machine::restore(save)
                }

                /// A machine with all of the save that fits, and what did not.
                pub fn restore_lossy(
                    save: &$crate::Save,
                ) -> (Self, $crate::__private::Vec<$crate::Loss>) {
                    $crate::Machine::restore_lossy(save)
                }
            }

            impl serde::Serialize for $machine {
                fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&self.save(), out)
                }
            }

            impl<'de> serde::Deserialize<'de> for $machine {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    let save = serde::Deserialize::deserialize(input)?;
                    Self::restore(&save).map_err(serde::de::Error::custom)
                }
            }
        };
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($($any:tt)*) => {};
}
