//! What a reloader and its machines have in common.

use std::format;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::vec::Vec;

use fsm_chart::{Chart, ChartDiff};

use super::{FileWatch, Notice, NoticeKind, Refusal, refusal};
use crate::interpreter::{Diagnostics, Program};
use crate::{Loss, LossKind, Machine};

pub struct Shared<M> {
    /// Counts the reloads, so that a machine needs no lock to see that there has been none.
    generation: AtomicUsize,
    /// `None` while the compiled chart is the latest.
    program: Mutex<Option<Program<M>>>,
    compiled: OnceLock<Program<M>>,
    /// To the latest chart, from each that a machine has come from.
    diffs: Mutex<Vec<Arc<ChartDiff>>>,
    notices: Mutex<Vec<Notice>>,
    watch: Option<Mutex<FileWatch>>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<M: Machine> Shared<M> {
    pub fn new(file: Option<&str>) -> Arc<Self> {
        let shared = Self {
            generation: AtomicUsize::new(0),
            program: Mutex::new(None),
            compiled: OnceLock::new(),
            diffs: Mutex::default(),
            notices: Mutex::default(),
            watch: file.map(|path| Mutex::new(FileWatch::new(path, M::TABLE.source))),
        };
        // The file may have been edited since the build, and a save may have been made since that.
        shared.look();
        Arc::new(shared)
    }

    #[inline]
    pub fn generation(&self) -> usize {
        self.generation.load(Relaxed)
    }

    /// The latest chart unless that is the compiled one, and its edition.
    pub fn latest(&self) -> (Option<Program<M>>, usize) {
        let program = lock(&self.program);
        (program.clone(), self.generation())
    }

    /// The compiled chart, for the interpreter.
    pub fn compiled(&self) -> &Program<M> {
        self.compiled.get_or_init(|| Program::load(M::TABLE.source).expect("it has compiled"))
    }

    pub fn diff(&self, old: &Arc<Chart>, new: &Arc<Chart>) -> Arc<ChartDiff> {
        let mut diffs = lock(&self.diffs);
        diffs.retain(|diff| Arc::ptr_eq(&diff.new, new));
        diffs.iter().find(|diff| Arc::ptr_eq(&diff.old, old)).cloned().unwrap_or_else(|| {
            let diff = Arc::new(ChartDiff::new(old, new));
            diffs.push(diff.clone());
            diff
        })
    }

    /// Gives the chart's lints.
    pub fn load(&self, source: &str) -> Result<Diagnostics, Diagnostics> {
        let machine = M::TABLE.name;
        let loaded = Program::load_strict(source);
        let refused = loaded.as_ref().err().map(|errors| {
            let file = M::TABLE.file.and_then(|path| Path::new(path).file_name()?.to_str());
            Refusal {
                machine: machine.into(),
                source: source.into(),
                why: errors.render(file.unwrap_or(machine)),
            }
        });
        refusal::set(machine, refused);
        let (program, lints) = loaded?;
        self.set_program(program);
        Ok(lints)
    }

    pub fn set_program(&self, latest: Program<M>) {
        let mut program = lock(&self.program);
        *program = Some(latest);
        self.generation.fetch_add(1, Relaxed);
    }

    pub fn poll(&self) -> Vec<Notice> {
        self.look();
        std::mem::take(&mut lock(&self.notices))
    }

    fn look(&self) {
        let Some(mut watch) = self.watch.as_ref().map(lock) else { return };
        let Some(read) = watch.poll() else { return };
        let name = M::TABLE.name;
        let path = format!("{}", watch.path().display());
        let loaded = read
            .map_err(|cause| format!("cannot read {path}: {cause}"))
            .and_then(|source| self.load(&source).map_err(|errors| errors.render(&path)));
        let (kind, text) = match loaded {
            Ok(lints) if lints.list().is_empty() => {
                (NoticeKind::Reloaded, format!("reloaded `{name}` from {path}"))
            }
            Ok(lints) => {
                let lints = lints.render(&path);
                (NoticeKind::Reloaded, format!("reloaded `{name}` from {path}:\n{lints}"))
            }
            Err(why) => (NoticeKind::Refused, format!("`{name}` runs on unchanged:\n{why}")),
        };
        lock(&self.notices).push(Notice { kind, text, machines: 0 });
    }

    pub fn note(&self, loss: &Loss) {
        let name = M::TABLE.name;
        let (kind, text) = match loss.kind() {
            LossKind::FellBack => (NoticeKind::FellBack, format!("of `{name}` {loss}")),
            _ => (NoticeKind::Lost, format!("of `{name}` could not keep all: {loss}")),
        };
        let mut notices = lock(&self.notices);
        match notices.iter_mut().find(|notice| notice.text == text) {
            Some(same) => same.machines += 1,
            None => notices.push(Notice { kind, text, machines: 1 }),
        }
    }
}
