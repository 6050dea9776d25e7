//! The calls between Rust and the page's scripts.

// wasm-bindgen marks its support for JSPI as experimental in this way.
#![expect(deprecated)]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::Context;
use fsm_platform::Page;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::{Received, Request, Site, shown_text};
use crate::files::opening;

/// How long work may keep the page waiting.
const SLICE: Duration = Duration::from_millis(20);

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    /// Shows a message over the apps, until it is dismissed.
    pub fn tell(message: &str);
    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(fragment: &str);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = linkTo)]
    pub fn link_to(fragment: &str) -> String;
    #[wasm_bindgen(js_name = readDraft)]
    pub fn read_draft() -> Option<String>;
    #[wasm_bindgen(js_name = writeDraft)]
    pub fn write_draft(draft: &str, is_unsaved: bool);
    #[wasm_bindgen(js_name = readSettings)]
    fn read_settings() -> Option<String>;
    #[wasm_bindgen(js_name = writeSettings)]
    fn write_settings(settings: &str);
    fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = copyPng)]
    fn copy_png(png: &[u8]);
}

#[wasm_bindgen(raw_module = "./svg.js")]
extern "C" {
    #[wasm_bindgen(suspending, js_name = renderSvg)]
    fn render_svg(svg: String, scale: f32) -> Option<Vec<u8>>;
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = chooseFiles)]
    fn choose_files();
    #[wasm_bindgen(js_name = fetchFiles)]
    pub fn fetch_files(urls: Vec<String>);
}

#[wasm_bindgen(raw_module = "./jobs.js")]
extern "C" {
    #[wasm_bindgen(js_name = scheduleJob)]
    fn schedule_job();
    #[wasm_bindgen(suspending)]
    fn pause();
    #[wasm_bindgen(suspending, js_name = callInWorker)]
    fn call_in_worker(module: JsValue, name: &str, args: Vec<JsValue>) -> Option<Vec<u8>>;
}

thread_local! {
    static CONTEXT: RefCell<Option<Context>> = RefCell::default();
    static REQUESTS: RefCell<VecDeque<Request>> = RefCell::default();
    static JOBS: RefCell<VecDeque<Box<dyn FnOnce() + Send>>> = RefCell::default();
    /// When the running job must next let the page draw. `None` outside a job.
    static DEADLINE: Cell<Option<Instant>> = Cell::default();
}

pub fn next_request_if(is_ready: impl FnOnce(&mut Request) -> bool) -> Option<Request> {
    REQUESTS.with_borrow_mut(|requests| requests.pop_front_if(is_ready))
}

fn request(request: Request) {
    REQUESTS.with_borrow_mut(|requests| requests.push_back(request));
    repaint();
}

fn repaint() {
    CONTEXT.with_borrow(|ctx| ctx.iter().for_each(Context::request_repaint));
}

/// Suspends the running job for `wait`. Outside a job, it does nothing.
fn suspended<T>(wait: impl FnOnce() -> T) -> Option<T> {
    DEADLINE.take()?;
    let outcome = wait();
    DEADLINE.set(Some(Instant::now() + SLICE));
    Some(outcome)
}

/// Calls a function of [`worker`](super::worker).
fn in_worker(name: &str, args: Vec<JsValue>) -> Option<Vec<u8>> {
    suspended(|| call_in_worker(wasm_bindgen::module(), name, args))?
}

struct Browser;

impl Page for Browser {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        JOBS.with_borrow_mut(|jobs| jobs.push_back(work));
        schedule_job();
    }

    fn yield_now(&self) {
        if DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline) {
            suspended(pause);
        }
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        download(name, bytes);
    }

    fn copy_png(&self, png: &[u8]) {
        copy_png(png);
    }

    fn choose_files(&self) {
        choose_files();
    }

    fn open_editor(&self, chart: &Path) {
        request(Request::Edit(chart.to_owned()));
    }

    fn open_inspector(&self, recording: &Path, tick: u64) {
        request(Request::Explain(recording.to_owned(), tick));
    }

    fn render_svg_in_browser(&self, svg: &str, scale: f32) -> Option<Vec<u8>> {
        suspended(|| render_svg(svg.to_owned(), scale))?
    }

    fn render_svg_in_worker(&self, svg: &str, scale: f32) -> Option<Vec<u8>> {
        in_worker("renderSvg", vec![svg.into(), scale.into()])
    }

    fn export_rust_in_worker(&self, source: &str) -> Option<String> {
        String::from_utf8(in_worker("exportRust", vec![source.into()])?).ok()
    }

    fn read_settings(&self) -> Option<String> {
        read_settings()
    }

    fn write_settings(&self, settings: &str) {
        write_settings(settings);
    }
}

#[wasm_bindgen]
pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    fsm_platform::install(&Browser);
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        let ctx = &context.egui_ctx;
        let settings = fsm_ui::Settings::kept_by(&Browser);
        ctx.set_theme(fsm_ui::theme::remembered(&settings));
        settings.install(ctx);
        CONTEXT.set(Some(ctx.clone()));
        Ok(Box::new(Site::new(ctx)))
    });
    eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), create).await
}

#[wasm_bindgen(jspi, js_name = runJob)]
pub fn run_job() {
    let Some(work) = JOBS.with_borrow_mut(VecDeque::pop_front) else { return };
    DEADLINE.set(Some(Instant::now() + SLICE));
    work();
    DEADLINE.set(None);
    repaint();
}

#[wasm_bindgen]
pub fn visit(fragment: String) {
    request(Request::Visit(fragment));
}

/// Opens files that have been [received](IncomingFile). `urls` are those that they were fetched from, if any.
#[wasm_bindgen(js_name = openFiles)]
pub fn open_files(paths: Vec<String>, urls: Vec<String>) {
    let paths = Vec::from_iter(paths.into_iter().map(PathBuf::from));
    let received = Received { paths, urls, revision: fsm_platform::fs::revision() };
    // To tell what a file is may take a whole check or import.
    Browser.spawn(Box::new(move || {
        if let Some(opening) = opening(&received.paths) {
            request(Request::Open(opening, received));
        }
    }));
}

/// For tests, since a canvas cannot be read: as JSON, each text of the last frame since the first call.
#[wasm_bindgen(js_name = shownText)]
pub fn shown_text() -> String {
    CONTEXT.with_borrow(|ctx| ctx.as_ref().map_or_else(|| "[]".to_owned(), shown_text::as_json))
}

/// A file that comes piece by piece, so that the page never stalls on it.
#[wasm_bindgen]
pub struct IncomingFile(Vec<u8>);

#[wasm_bindgen]
impl IncomingFile {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize) -> Result<Self, JsError> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).map_err(|_| JsError::new("the page has no room for it"))?;
        Ok(Self(bytes))
    }

    pub fn append(&mut self, piece: &[u8]) {
        self.0.extend_from_slice(piece);
    }

    pub fn finish(self, path: &str) {
        fsm_platform::fs::hold(Path::new(path), self.0);
    }
}
