use core::fmt;

use crate::{Observer, RowId, StateId};

/// The most steps in one call. A step is a signal offered, or a round in which `when` transitions fire.
pub const MAX_STEPS: u16 = 1000;

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// `/` or `%` of an `i32` by zero.
    DivisionByZero,
    /// `raise`, `send` or `done` found its queue full.
    QueueFull,
    /// The call took more than [`MAX_STEPS`] steps.
    TooManySteps,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::QueueFull => f.write_str("an event queue is full"),
            Self::TooManySteps => write!(f, "over {MAX_STEPS} steps in one call"),
        }
    }
}

/// Something that went wrong in a call. The machine stays usable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The state whose code was running.
    pub state: StateId,
    /// The transition whose code was running, or after too many steps the last that fired.
    pub row: Option<RowId>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in state {}", self.kind, self.state.0)?;
        self.row.map_or(Ok(()), |row| write!(f, ", transition {}", row.0))
    }
}

impl core::error::Error for Fault {}

/// How a call went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Report {
    taken: bool,
    fault: Option<Fault>,
}

impl Report {
    /// Whether a transition took the event or the `tick`, or a `buffer` holds it.
    #[inline]
    pub const fn taken(self) -> bool {
        self.taken
    }

    /// The call's first fault. An [`Observer`] hears them all.
    #[inline]
    pub const fn fault(self) -> Option<Fault> {
        self.fault
    }

    /// With the fault of `earlier`, which was part of the same call of the game's, if that had one.
    #[inline]
    pub(crate) fn after(self, earlier: Self) -> Self {
        Self { fault: earlier.fault.or(self.fault), ..self }
    }
}

/// The running count of one call's steps and faults.
#[derive(Debug, Default)]
pub struct StepCounter {
    steps: u16,
    last_fired: Option<(RowId, StateId)>,
    first_fault: Option<Fault>,
}

impl StepCounter {
    /// Counts a step. If it is one too many, reports that and says no.
    #[inline]
    pub fn step(&mut self, observer: &mut (impl Observer + ?Sized)) -> bool {
        self.steps += 1;
        if self.is_spent() {
            let (row, state) = self.last_fired.unzip();
            self.fault(FaultKind::TooManySteps, state.unwrap_or(StateId::ROOT), row, observer);
        }
        !self.is_spent()
    }

    /// Counts from zero again.
    #[inline]
    pub fn restart(&mut self) {
        self.steps = 0;
    }

    /// Whether the call has been cut short.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Notes and reports that a transition fires.
    #[inline]
    pub fn fired(&mut self, row: RowId, source: StateId, observer: &mut (impl Observer + ?Sized)) {
        self.last_fired = Some((row, source));
        observer.fired(row);
    }

    /// Notes and reports a fault.
    #[inline]
    pub fn fault(
        &mut self,
        kind: FaultKind,
        state: StateId,
        row: Option<RowId>,
        observer: &mut (impl Observer + ?Sized),
    ) {
        let fault = Fault { kind, state, row };
        self.first_fault.get_or_insert(fault);
        observer.fault(fault);
    }

    /// Takes on the fault of what was done before the call's own steps.
    #[inline]
    pub fn follow(&mut self, earlier: Report) {
        self.first_fault = earlier.fault;
    }

    /// The outcome of the call.
    #[inline]
    pub fn report(&self, taken: bool) -> Report {
        Report { taken, fault: self.first_fault }
    }
}
