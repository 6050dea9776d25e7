use core::fmt;
use core::marker::PhantomData;

use super::Notice;
use crate::Machine;

/// The latest chart for the [`Hot`](super::Hot) machines of the compiled `M`.
pub struct Reloader<M> {
    #[cfg(feature = "hot-reload")]
    pub(super) shared: std::sync::Arc<super::shared::Shared<M>>,
    machine: PhantomData<fn() -> M>,
}

impl<M: Machine> Reloader<M> {
    /// Watches the files that `machine!` read, and starts on what is in them now. An inline chart has none.
    pub fn new() -> Self {
        Self::of(M::TABLE.file)
    }

    /// Watches the file at `path`, for a game that runs where it was not built.
    pub fn watching(path: &str) -> Self {
        Self::of(Some(path))
    }

    /// Watches nothing.
    pub fn unwatched() -> Self {
        Self::of(None)
    }

    #[cfg_attr(not(feature = "hot-reload"), expect(unused_variables))]
    fn of(file: Option<&str>) -> Self {
        Self {
            #[cfg(feature = "hot-reload")]
            shared: super::shared::Shared::new(file),
            machine: PhantomData,
        }
    }

    /// Looks at the file, and tells what has happened since it was last asked. Call it every frame.
    #[must_use = "the notices say why a chart was refused"]
    pub fn poll(&self) -> impl Iterator<Item = Notice> + use<M> {
        #[cfg(feature = "hot-reload")]
        return self.shared.poll().into_iter();
        #[cfg(not(feature = "hot-reload"))]
        core::iter::empty()
    }

    /// Makes `source` the latest chart, unless `machine!` would refuse it or it needs what the game lacks.
    #[cfg(feature = "hot-reload")]
    pub fn load(&self, source: &str) -> Result<(), crate::interpreter::Diagnostics> {
        self.shared.load(source).map(drop)
    }

    /// Makes `program` the latest chart, whatever lints it has.
    #[cfg(feature = "hot-reload")]
    pub fn set_program(&self, program: crate::interpreter::Program<M>) {
        self.shared.set_program(program);
    }

    /// The variables with the latest chart's start values.
    pub fn default_vars(&self) -> M::Vars {
        #[cfg(feature = "hot-reload")]
        if let Some(program) = self.shared.latest().0 {
            return program.default_vars();
        }
        M::Vars::default()
    }

    /// As [`default_vars`](Self::default_vars), with a preset.
    pub fn preset_vars(&self, preset: impl crate::Preset<Machine = M>) -> M::Vars {
        #[cfg(feature = "hot-reload")]
        if let Some(program) = self.shared.latest().0 {
            return program.preset_vars(preset);
        }
        crate::preset::start_vars::<M>(preset.to_value().to_bits() as usize)
    }

    /// The latest chart's ticks a second.
    pub fn rate(&self) -> u32 {
        #[cfg(feature = "hot-reload")]
        if let Some(program) = self.shared.latest().0 {
            return program.chart().rate;
        }
        M::TABLE.rate
    }
}

impl<M: Machine> Default for Reloader<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine> fmt::Debug for Reloader<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reloader").field(&M::TABLE.name).finish()
    }
}
