//! What a migration could not keep.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// What kind of thing a [`Loss`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LossKind {
    /// An active state is gone, and the machine is in the nearest state around it that remains.
    FellBack,
    /// The chart no longer has a variable, an event, a timer or a remembered state.
    Removed,
    /// A value does not fit its type, a name could mean two things, or the save makes no sense.
    Mismatch,
}

/// Something of a running machine's that has no place in an edited chart. It displays as its cause,
/// and where the machine fell back to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    pub(crate) kind: LossKind,
    pub(crate) cause: String,
    /// In words, as in "`Look` in `Duty`".
    pub(crate) fallback: Option<String>,
}

impl Loss {
    pub(super) fn removed(cause: String) -> Self {
        Self { kind: LossKind::Removed, cause, fallback: None }
    }

    pub(super) fn mismatch(cause: String) -> Self {
        Self { kind: LossKind::Mismatch, cause, fallback: None }
    }

    /// What kind of thing it is.
    pub fn kind(&self) -> LossKind {
        self.kind
    }

    /// What did not fit, and why.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fallback {
            Some(fallback) => write!(f, "fell back to {fallback}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A save cannot be matched to the chart, or describes what no machine of it could be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError {
    machine: String,
    cause: String,
}

impl SaveError {
    /// Refuses what was restored to the chart `machine` if anything was lost.
    pub(crate) fn if_lossy<T>(
        machine: &str,
        (restored, losses): (T, Vec<Loss>),
    ) -> Result<T, Self> {
        match losses.into_iter().next() {
            Some(loss) => Err(Self { machine: machine.into(), cause: loss.cause }),
            None => Ok(restored),
        }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this save does not fit `{}`: {}", self.machine, self.cause)
    }
}

impl core::error::Error for SaveError {}
