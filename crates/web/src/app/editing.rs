//! The editor in a page: its charts are opened in the background, and its draft outlives a reload.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{CentralPanel, Context, Ui};
use fsm_editor::model::Draft;
use fsm_editor::{Editor, Start};
use fsm_platform::fs;
use fsm_ui::Job;
use serde::{Deserialize, Serialize};

use super::page;
use crate::address::SharedChart;
use crate::files::file_name;

/// What the tab keeps. A reload loses the page's files, so those of the chart are here too.
#[derive(Serialize, Deserialize)]
struct Kept {
    name: String,
    draft: Draft,
    files: Vec<(PathBuf, String)>,
}

#[derive(Default)]
pub struct Editing {
    editor: Option<Editor>,
    /// In the order in which they were asked for.
    opening: VecDeque<Job<Start>>,
    /// The draft that was last kept, its files, and the revision of the page's files then.
    kept: Option<(Draft, Vec<PathBuf>, u64)>,
}

impl Editing {
    /// Goes on from the tab's draft, if it has one.
    pub fn restored() -> Self {
        let mut editing = Self::default();
        if let Some(Kept { name, draft, files }) =
            page::read_draft().and_then(|it| serde_json::from_str(&it).ok())
        {
            files.into_iter().for_each(|(path, text)| fs::hold(&path, text.into()));
            editing.begin(move || Ok(Start::recovered(&name, &draft)));
        }
        editing
    }

    fn begin(&mut self, open: impl FnOnce() -> Result<Start, String> + Send + 'static) {
        self.opening.push_back(Job::begin(move |_| open()));
    }

    pub fn open(&mut self, path: PathBuf) {
        self.begin(move || Start::open(&path));
    }

    /// The file of the chart that is open, if it has one.
    pub fn path(&self) -> Option<PathBuf> {
        self.files().into_iter().next()
    }

    pub fn open_shared(&mut self, SharedChart { name, source }: SharedChart) {
        self.begin(move || Ok(Start::unsaved(&name, &source)));
    }

    /// Whether the chart that is open has a library of this name.
    pub fn uses(&self, library: &Path) -> bool {
        self.files().iter().skip(1).any(|it| it.file_name() == library.file_name())
    }

    /// The chart's own file and then its libraries, if it has a file.
    fn files(&self) -> Vec<PathBuf> {
        let Some(session) = self.editor.as_ref().map(Editor::session) else { return Vec::new() };
        let files = session.document().expanded.files.iter();
        files.filter_map(|file| Some(file.source.beside(session.place()?))).collect()
    }

    pub fn shared(&self) -> Option<SharedChart> {
        let editor = self.editor.as_ref()?;
        Some(SharedChart {
            name: file_name(&editor.likely_path()),
            source: editor.session().document().expanded.source.clone(),
        })
    }

    pub fn is_opening(&self) -> bool {
        !self.opening.is_empty()
    }

    pub fn title(&self) -> &str {
        self.editor.as_ref().map_or("fsm editor", Editor::title)
    }

    pub fn update(&mut self, ctx: &Context) {
        while let Some(outcome) = self.opening.front().and_then(|job| job.wait(Duration::ZERO)) {
            self.opening.pop_front();
            match (outcome, &mut self.editor) {
                (Ok(start), Some(editor)) => editor.replace(ctx, start),
                (Ok(start), None) => self.editor = Some(Editor::new(ctx, start, None)),
                (Err(problem), _) => page::tell(&problem),
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if self.is_opening() {
            CentralPanel::default()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.weak("Opening the chart…")));
            return;
        }
        let editor =
            self.editor.get_or_insert_with(|| Editor::new(ui.ctx(), Start::villager(), None));
        eframe::App::logic(editor, ui.ctx(), frame);
        editor.show(ui);
        self.keep_draft();
    }

    fn keep_draft(&mut self) {
        let Some(editor) = &self.editor else { return };
        let now = (editor.draft(), self.files(), fs::revision());
        if self.kept.as_ref() == Some(&now) {
            return;
        }
        let draft = self.kept.insert(now).0.clone();
        let is_unsaved = draft.text != draft.saved || !draft.fields.is_empty();
        let read = |path: PathBuf| fsm_chart::read_library(&path).ok();
        let kept = Kept {
            name: file_name(&editor.likely_path()),
            draft,
            files: self.files().into_iter().filter_map(read).collect(),
        };
        page::write_draft(&serde_json::json!(kept).to_string(), is_unsaved);
    }
}
