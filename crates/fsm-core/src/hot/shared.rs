//! What a reloader and its machines have in common.

use std::boxed::Box;
use std::string::String;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec::Vec;
use std::{format, io};

use fsm_chart::Chart;

use super::machine::Form;
use super::{FileWatch, Notice, NoticeKind};
use crate::interpreter::{Diagnostics, Interpreted, Program};
use crate::save::{Fit, Loss};
use crate::{Machine, Snapshot, StateId};

pub struct Shared<M> {
    /// Counts the reloads, so that a machine needs no lock to see that there has been none.
    edition: AtomicUsize,
    /// `None` while the compiled chart is the latest.
    program: Mutex<Option<Program<M>>>,
    notices: Mutex<Vec<Notice>>,
    watch: Option<Mutex<FileWatch>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<M: Machine> Shared<M> {
    pub fn new(file: Option<&str>) -> Arc<Self> {
        let shared = Self {
            edition: AtomicUsize::new(0),
            program: Mutex::new(None),
            notices: Mutex::default(),
            watch: file.map(|path| Mutex::new(FileWatch::new(path, M::TABLE.source))),
        };
        // The file may have been edited since the build, and a save may have been made since that.
        shared.look(FileWatch::look_now);
        Arc::new(shared)
    }

    pub fn program(&self) -> Option<Program<M>> {
        lock(&self.program).clone()
    }

    pub fn load(&self, source: &str) -> Result<(), Diagnostics> {
        let loaded = Program::load(source)?;
        let mut program = lock(&self.program);
        *program = Some(loaded);
        self.edition.fetch_add(1, Relaxed);
        Ok(())
    }

    pub fn poll(&self) -> Vec<Notice> {
        self.look(FileWatch::poll);
        std::mem::take(&mut lock(&self.notices))
    }

    fn look(&self, read: fn(&mut FileWatch) -> Option<io::Result<String>>) {
        let Some(mut watch) = self.watch.as_ref().map(lock) else { return };
        let Some(read) = read(&mut watch) else { return };
        let (name, path) = (M::TABLE.name, format!("{}", watch.path().display()));
        let loaded = read
            .map_err(|cause| format!("cannot read {path}: {cause}"))
            .and_then(|source| self.load(&source).map_err(|errors| errors.render(&path)));
        let (kind, text) = match loaded {
            Ok(()) => (NoticeKind::Reloaded, format!("reloaded `{name}` from {path}")),
            Err(why) => (NoticeKind::Refused, format!("`{name}` runs on unchanged:\n{why}")),
        };
        lock(&self.notices).push(Notice { kind, text, machines: 0 });
    }

    fn note(&self, kind: NoticeKind, text: String) {
        let mut notices = lock(&self.notices);
        match notices.iter_mut().find(|notice| notice.text == text) {
            Some(same) => same.machines += 1,
            None => notices.push(Notice { kind, text, machines: 1 }),
        }
    }
}

/// One machine's tie to its reloader.
#[derive(Clone)]
pub struct Follower<M> {
    shared: Arc<Shared<M>>,
    edition: usize,
}

impl<M: Machine> Follower<M> {
    /// Also gives the chart to begin with.
    pub fn new(shared: &Arc<Shared<M>>) -> (Self, Option<Program<M>>) {
        let program = lock(&shared.program);
        (Self { shared: shared.clone(), edition: shared.edition.load(Relaxed) }, program.clone())
    }

    #[inline]
    pub fn catch_up(&mut self, form: &mut Form<M>) {
        if self.edition != self.shared.edition.load(Relaxed) {
            self.follow(&self.shared.clone(), form);
        }
    }

    #[cold]
    pub fn follow(&mut self, shared: &Arc<Shared<M>>, form: &mut Form<M>) {
        let (follower, program) = Self::new(shared);
        *self = follower;
        let program = match (program, &form) {
            (Some(program), _) => program,
            (None, Form::Compiled(_)) => return,
            (None, Form::Loaded(_)) => Program::load(M::TABLE.source).expect("it has compiled"),
        };
        let (chart, name) = (&**program.chart(), M::TABLE.name);
        let Fit { snapshot, losses, .. } = Fit::new(chart, &form.save());
        for Loss { cause, fallback } in losses {
            let (kind, outcome) = match fallback {
                Some(parent) => (NoticeKind::FellBack, fall(chart, &snapshot, parent)),
                None => (NoticeKind::Lost, "could not keep all".into()),
            };
            shared.note(kind, format!("of `{name}` {outcome}: {cause}"));
        }
        *form =
            Form::Loaded(Box::new(Interpreted::fitted(&program, &snapshot, form.vars().clone())));
    }
}

/// Says where a machine is, now that it has fallen back to `parent`.
fn fall(chart: &Chart, snapshot: &Snapshot, parent: StateId) -> String {
    let is_inside = |state: &StateId| parent < *state && *state <= chart[parent].last;
    let leaves = snapshot.active.iter().copied().filter(|&state| chart[state].last == state);
    let leaves: Vec<_> = leaves.filter(is_inside).map(|it| chart[it].decl.name.as_str()).collect();
    let parent = chart.path_or_name(parent);
    match leaves.is_empty() {
        true => format!("fell back to `{parent}`"),
        false => format!("fell back to `{}` in `{parent}`", leaves.join("` and `")),
    }
}
