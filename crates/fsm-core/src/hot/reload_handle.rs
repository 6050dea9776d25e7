//! Moves a machine to its reloader's latest chart.

use std::boxed::Box;
use std::sync::Arc;

use super::machine::Form;
use super::shared::Shared;
use crate::interpreter::{Interpreted, Interpreter, Migration, Program, migrate};
use crate::{Machine, Observer, Report, Runs, Snapshot};

/// One machine's tie to its reloader.
#[derive(Clone)]
pub struct ReloadHandle<M> {
    shared: Arc<Shared<M>>,
    generation: usize,
}

impl<M: Machine> ReloadHandle<M> {
    /// Also gives the chart to begin with.
    pub fn new(shared: &Arc<Shared<M>>) -> (Self, Option<Program<M>>) {
        let (program, generation) = shared.latest();
        (Self { shared: shared.clone(), generation }, program)
    }

    /// For a machine that has the chart of another reloader.
    pub fn behind(shared: &Arc<Shared<M>>) -> Self {
        Self { shared: shared.clone(), generation: usize::MAX }
    }

    #[inline]
    pub fn is_behind(&self) -> bool {
        self.generation != self.shared.generation()
    }

    /// States are left on the old chart, which has their `exit` blocks. Entries are left to the
    /// machine's next call.
    #[cold]
    pub fn catch_up<H: ?Sized>(
        &mut self,
        form: &mut Form<M>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        let shared = &*self.shared;
        let (latest, generation) = self.shared.latest();
        self.generation = generation;
        let (old, before, vars) = match &*form {
            Form::Compiled(_) if latest.is_none() => return Report::default(),
            Form::Compiled(machine) => (shared.compiled(), Snapshot::of(machine), machine.vars()),
            Form::Loaded(machine) => (machine.program(), machine.snapshot(), machine.vars()),
        };
        let new = latest.as_ref().unwrap_or_else(|| shared.compiled());
        let diff = shared.diff(old.chart(), new.chart());
        let resume = |program: &Program<M>, snapshot: &Snapshot, vars: &M::Vars| {
            let interpreter = Interpreter::migrated(program.chart().clone(), snapshot);
            Interpreted::around(program, interpreter, vars.clone())
        };

        let mut vars = vars.clone();
        let mut report = Report::default();
        let mut migration = migrate(&diff, &before);
        if !migration.left.is_empty() {
            let mut leaving = resume(old, &before, &vars);
            report = leaving.leave(&migration.left, host, observer);
            let Snapshot { vars: written, remembered, waiting, .. } = leaving.snapshot();
            migration = migrate(&diff, &Snapshot { vars: written, remembered, waiting, ..before });
            vars.clone_from(leaving.vars());
        }
        let Migration { snapshot, losses, .. } = migration;
        losses.iter().for_each(|loss| shared.note(loss));
        *form = Form::Loaded(Box::new(resume(new, &snapshot, &vars)));
        report
    }
}
