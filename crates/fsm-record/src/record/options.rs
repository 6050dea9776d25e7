use std::fs::File;
use std::io::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::Recorder;
use super::dump::OwnFile;
use crate::replace::{cannot_write, create_exclusive, is_special};
use crate::{LAST_TICK, Scene, Tick, lock};

/// How to record. The last call says where to, and starts the [`Recorder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) title: String,
    pub(super) scene: Scene,
    pub(super) first_tick: Tick,
    pub(super) block_ticks: u32,
    pub(super) buffer: usize,
    pub(super) is_lossless: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            title: String::new(),
            scene: Scene::default(),
            first_tick: 0,
            block_ticks: 256,
            buffer: 256 << 20,
            is_lossless: false,
        }
    }
}

impl Options {
    /// What the run is, for a title bar. Without one it goes by its first chart.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The world that the agents move in.
    pub fn scene(self, scene: Scene) -> Self {
        Self { scene, ..self }
    }

    /// The tick to count from, so that the recording's ticks can be the game's own. 0 unless set.
    pub fn first_tick(self, tick: Tick) -> Self {
        Self { first_tick: tick.min(LAST_TICK), ..self }
    }

    /// The most ticks in a block, which is also how often snapshots are taken. 256 unless set.
    pub fn block_ticks(self, ticks: u32) -> Self {
        Self { block_ticks: ticks.max(1), ..self }
    }

    /// The most memory for what waits to be packed and written. Rather than pass it,
    /// [`Recorder::tick`] waits, unless the disk has stalled: then there is a gap. 256 MB unless set,
    /// of which little is used while the recorder keeps up.
    pub fn buffer(self, bytes: usize) -> Self {
        Self { buffer: bytes, ..self }
    }

    /// Makes [`Recorder::tick`] wait even for a disk that has stalled, for as long as that lasts, and
    /// lets one tick take any amount of memory. This is for tools, which have no player to keep waiting.
    pub fn lossless(self) -> Self {
        Self { is_lossless: true, ..self }
    }

    /// Writes to a file as the game goes, in place of any that is there. A reader that has the old
    /// file open keeps it. It fails if another recorder is writing to `path`.
    pub fn create(self, path: impl AsRef<Path>) -> io::Result<Recorder> {
        let path = path.as_ref();
        let named = |cause| cannot_write(path, &cause);
        if is_special(path) {
            let file = Box::new(File::create(path).map_err(named)?);
            return Ok(self.stream(NamedFile { file, path: path.to_owned() }));
        }
        let file = create_exclusive(path).map_err(named)?;
        let mut recorder = self.stream(NamedFile { file, path: path.to_owned() });
        recorder.file = OwnFile::open(path).ok();
        lock(&recorder.block).is_file_empty = true;
        recorder.flush_first();
        Ok(recorder)
    }

    /// Writes the bytes of a file to `out` as the game goes.
    pub fn stream(self, out: impl Write + Send + 'static) -> Recorder {
        Recorder::start(self, Some(Box::new(out)), 0)
    }

    /// Keeps the latest chunk in `bytes` of memory, for [`Recorder::dump`]. Up to half of that is
    /// the [`buffer`](Self::buffer). Each living agent takes up to 5 KB besides.
    pub fn flight(self, bytes: usize) -> Recorder {
        let buffer = self.buffer.min(bytes / 2);
        Recorder::start(self.buffer(buffer), None, bytes - buffer)
    }

    /// Keeps the whole run in memory, packed, for [`Recorder::recording`]. It is
    /// [`lossless`](Self::lossless).
    pub fn in_memory(self) -> Recorder {
        Recorder::start(self.lossless(), None, usize::MAX)
    }
}

/// A file whose errors say which it is.
struct NamedFile<F> {
    file: F,
    path: PathBuf,
}

impl<F: Deref<Target = File>> Write for NamedFile<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.file).write(bytes).map_err(|cause| cannot_write(&self.path, &cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self.file).flush()
    }
}
