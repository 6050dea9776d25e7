//! What the tools need of the system, on a desktop or in a web page.
//!
//! All of it is `std`'s own until a [`Page`] is [installed](install). From then on, the files are those that the
//! page was given, and long work takes turns with the page.
//!
//! Any release may change this library.

pub mod fs;

use std::path::Path;
use std::sync::OnceLock;
use std::{io, thread};

/// What a web page does in place of the system.
pub trait Page: Sync {
    /// Does `work` soon, in slices that end at a [`yield_now`].
    fn spawn(&self, work: Box<dyn FnOnce() + Send>);

    fn yield_now(&self);

    /// Hands a file to the user.
    fn download(&self, name: &str, bytes: &[u8]);

    /// Puts a picture on the clipboard. The page draws on while the browser decodes it.
    fn copy_png(&self, png: &[u8]);

    /// Opens the browser's dialog for files.
    fn choose_files(&self);

    /// Turns to the editor, with this chart.
    fn open_editor(&self, chart: &Path);

    /// Turns to the inspector, with the explanation of this tick.
    fn open_inspector(&self, recording: &Path, tick: u64);

    /// The picture as a PNG file, in the browser's fonts. Only work that was spawned can wait for this and the next two.
    fn render_svg_in_browser(&self, svg: &str, scale: f32) -> Option<Vec<u8>>;

    /// The same, in the apps' fonts. The page draws on meanwhile.
    fn render_svg_in_worker(&self, svg: &str, scale: f32) -> Option<Vec<u8>>;

    /// The chart as Rust.
    fn export_rust_in_worker(&self, source: &str) -> Option<String>;

    fn read_settings(&self) -> Option<String>;

    fn write_settings(&self, settings: &str);
}

static PAGE: OnceLock<&dyn Page> = OnceLock::new();

/// Only the first call counts.
pub fn install(page: &'static dyn Page) {
    PAGE.get_or_init(|| page);
}

/// The page that the program runs in, if any.
pub fn page() -> Option<&'static dyn Page> {
    PAGE.get().copied()
}

/// Whether there are other programs, sockets, and paths that mean something to the user.
pub fn is_desktop() -> bool {
    page().is_none()
}

/// Does `work` in the background.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    /// Laying out a long chain of states recurses deeply.
    const STACK_BYTES: usize = 16 << 20;
    match page() {
        Some(page) => page.spawn(Box::new(work)),
        None => _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?,
    }
    Ok(())
}

/// Lets a page draw, if [spawned](spawn) work has kept it waiting. The caller must hold no lock.
pub fn yield_now() {
    if let Some(page) = page() {
        page.yield_now();
    }
}
