//! What a reloader and its machines have in common.

use std::boxed::Box;
use std::format;
use std::string::String;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

use super::machine::Form;
use super::{FileWatch, Notice, NoticeKind};
use crate::Machine;
use crate::interpreter::{Diagnostics, Interpreted, Program};
use crate::save::{Fit, Loss};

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
        Arc::new(Self {
            edition: AtomicUsize::new(0),
            program: Mutex::new(None),
            notices: Mutex::default(),
            watch: file.map(|path| Mutex::new(FileWatch::new(path, M::TABLE.source))),
        })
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
        if let Some(mut watch) = self.watch.as_ref().map(lock)
            && let Some(read) = watch.poll()
        {
            let path = format!("{}", watch.path().display());
            let loaded = read
                .map_err(|cause| format!("cannot read {path}: {cause}"))
                .and_then(|source| self.load(&source).map_err(|errors| errors.render(&path)));
            let (kind, text) = match loaded {
                Ok(()) => {
                    (NoticeKind::Reloaded, format!("reloaded `{}` from {path}", M::TABLE.name))
                }
                Err(why) => {
                    (NoticeKind::Refused, format!("`{}` runs on unchanged:\n{why}", M::TABLE.name))
                }
            };
            lock(&self.notices).push(Notice { kind, text, machines: 0 });
        }
        std::mem::take(&mut lock(&self.notices))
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
            match fallback.map(|state| chart.path_or_name(state)) {
                Some(state) => {
                    shared.note(
                        NoticeKind::FellBack,
                        format!("of `{name}` fell back to `{state}`: {cause}"),
                    );
                }
                None => shared
                    .note(NoticeKind::Lost, format!("of `{name}` could not keep all: {cause}")),
            }
        }
        *form =
            Form::Loaded(Box::new(Interpreted::fitted(&program, &snapshot, form.vars().clone())));
    }
}
