//! One chart being edited: its text and history, its picture, the selection, and any trial run.

mod libraries;

use std::collections::HashMap;
use std::mem::replace;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Pos2;
use fsm_chart::StateId;
use fsm_chart::model::Symbol;

use super::history::{History, UndoGroup};
use super::identity::{Identities, Keys};
use super::library_changes::LibraryChanges;
use super::saved_names::SavedNames;
use super::{Drawing, Trial};
use fsm_ide::Buffers;
use fsm_ide::edit::{Document, Edit, EditError, Item, OldName, Page, PresetEdit, Selection, copy};

/// One chart being edited.
#[derive(Debug)]
pub struct Session {
    document: Arc<Document>,
    history: History,
    libraries: LibraryChanges,
    drawing: Drawing,
    selection: Selection,
    trial: Option<Trial>,
    cut: Option<Cut>,
    old_names: Vec<OldName>,
    saved_names: SavedNames,
    /// A library as it was last saved, with the keys of its items.
    saved_library: Option<(Arc<Document>, Keys)>,
    /// Of the chart in the picture.
    identities: Identities,
    /// The file that its libraries are found from.
    place: Option<PathBuf>,
    other_pages: HashMap<Page, (Drawing, Identities, SavedNames)>,
    /// The uses that were opened on the way to this page, each by its page and its path.
    trail: Vec<(Page, String)>,
}

/// States that were cut. Pasting them right away is a move, which keeps the transitions that led to them.
#[derive(Debug)]
struct Cut {
    before: Arc<Document>,
    keys: Keys,
    after: Arc<Document>,
    roots: Vec<(StateId, Pos2)>,
    text: String,
}

impl Session {
    pub fn new(text: &str) -> Self {
        Self::at(text, None)
    }

    /// For the text of the file at `place`.
    pub fn at(text: &str, place: Option<&Path>) -> Self {
        let document = Arc::new(Document::read(text, place, Page::Machine, &Buffers::default()));
        let mut session = Self {
            drawing: Drawing::new(document.clone()),
            saved_names: SavedNames::default(),
            saved_library: None,
            identities: Identities::new(&document.chart),
            document,
            history: History::default(),
            libraries: LibraryChanges::default(),
            selection: Selection::default(),
            trial: None,
            cut: None,
            old_names: Vec::new(),
            place: place.map(Path::to_owned),
            other_pages: HashMap::new(),
            trail: Vec::new(),
        };
        session.publish();
        session
    }

    /// The document, exactly as it would be saved.
    pub fn text(&self) -> &str {
        self.document.text()
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    /// The picture of the last text that parsed.
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// Whether the text is broken, so that the picture is of an earlier one.
    pub fn is_stale(&self) -> bool {
        self.document.is_broken()
    }

    /// Whether there is no text yet, as in a file that has just been made.
    pub(crate) fn is_blank(&self) -> bool {
        self.text().trim_start().is_empty()
    }

    /// In the ids of the drawing.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The one state that the selection is about: a selected transition's own, or with nothing selected the
    /// machine.
    pub fn subject(&self) -> Option<StateId> {
        let of_row = self.selection.only_row().map(|row| self.drawing.chart()[row].source);
        let machine = self.selection.is_empty().then_some(StateId::ROOT);
        self.selection.only_state().or(of_row).or(machine)
    }

    /// Selects, and opens whatever hides the selection.
    pub fn select(&mut self, selection: Selection) {
        let chart = self.drawing.chart();
        let sources = selection.rows.iter().map(|&row| chart[row].source);
        let states = selection.states.iter().copied().chain(sources);
        let above: Vec<StateId> = states.flat_map(|state| chart.lineage(state).skip(1)).collect();
        self.drawing.set_collapsed(&above, false);
        self.selection = selection;
    }

    /// Selects the state or transition that is written at `offset`.
    pub fn select_at(&mut self, offset: usize) {
        if !self.is_stale() {
            self.document.page_at(offset).into_iter().for_each(|page| self.turn_to(page));
            let (state, row) = self.document.at(offset);
            self.select(row.map_or_else(|| Selection::state(state), Selection::row));
        }
    }

    /// Reads its libraries again, as those of the file at `place`.
    pub fn read_libraries(&mut self, place: Option<&Path>) {
        self.place = place.map(Path::to_owned);
        let document = self.read(self.text());
        if document.chart.source != self.document.chart.source {
            self.show(&document, Keys::default());
        }
    }

    pub fn place(&self) -> Option<&Path> {
        self.place.as_deref()
    }

    pub fn turn_to(&mut self, page: Page) {
        if page != self.document.page && !self.is_stale() {
            self.trail.clear();
            self.show(
                &Arc::new(Document::read(self.text(), self.place(), page, &self.buffers())),
                Keys::default(),
            );
        }
    }

    /// Shows the behaviour that `state` uses, if it uses one.
    pub fn open_use(&mut self, state: StateId) {
        let Some((page, name)) = self.document.definition_of(state).filter(|_| !self.is_stale())
        else {
            return;
        };
        let mut trail = std::mem::take(&mut self.trail);
        trail.push((self.document.page, self.document.chart.path(state)));
        self.turn_to(page);
        self.trail = trail;
        self.select(Selection::state(self.document.at(name.start).0));
    }

    /// The path of the use that was opened last.
    pub fn opened_use(&self) -> Option<&str> {
        self.trail.last().map(|(_, path)| path.as_str())
    }

    /// Returns to the use that was opened last, or else to the machine.
    pub fn go_back(&mut self) {
        let mut trail = std::mem::take(&mut self.trail);
        let (page, path) = trail.pop().unwrap_or((Page::Machine, String::new()));
        self.turn_to(page);
        self.trail = trail;
        self.select(Selection::states(self.drawing.document().state_at(&path)));
    }

    /// Hides or shows the insides of `states`, whatever `layout` says.
    pub fn set_collapsed(&mut self, states: &[StateId], is_collapsed: bool) {
        self.drawing.set_collapsed(states, is_collapsed);
        self.selection.states.retain(|&state| self.drawing.node(state).is_drawn);
    }

    /// Makes an edit, and says what else had to change.
    pub fn edit(
        &mut self,
        edit: &Edit,
        undo_group: Option<UndoGroup>,
    ) -> Result<Vec<String>, EditError> {
        let as_move = self.as_move(edit);
        let (edit, before, keys) = match &as_move {
            Some((edit, cut)) => (edit, &cut.before, &cut.keys),
            None => (edit, &self.document, self.keys()),
        };
        let edited = edit.apply(before)?;
        let mut kept = Keys::default();
        edited.survivors(before).for_each(|(was, is)| kept.pair(is, keys.of(was)));
        if let (
            Edit::Define(Symbol::Const(_), _) | Edit::Preset(PresetEdit::Set { .. }),
            Some(trial),
        ) = (edit, &mut self.trial)
        {
            trial.tune(&edited.document);
        }
        self.change(&edited.document, kept, undo_group);
        if let Some(selection) = edited.selection {
            self.select(selection);
        }
        Ok(edited.notes)
    }

    /// Notes that the text has been saved.
    pub(crate) fn publish(&mut self) {
        if !self.is_stale() {
            self.saved_names.add(&self.document.chart, self.identities.keys());
            self.saved_library =
                self.own_library().map(|(document, keys)| (document.clone(), keys.clone()));
        }
    }

    /// Stops offering the [`old_names`](Self::old_names) that there are now.
    pub(crate) fn ignore_old_names(&mut self) {
        self.saved_names.forget(&self.old_names, self.identities.keys());
        self.old_names.clear();
    }

    pub(super) fn keys(&self) -> &Keys {
        self.identities.keys()
    }

    /// The names that the chart has had in its file, and has lost since with no `#[was]`.
    pub fn old_names(&self) -> &[OldName] {
        &self.old_names
    }

    /// The outermost selected states, each with its position.
    pub fn selected_places(&self) -> Vec<(StateId, Pos2)> {
        let roots = self.selection.roots(self.drawing.chart()).into_iter();
        roots.map(|root| (root, self.drawing.node(root).position)).collect()
    }

    /// Those of the selected transitions, and of the selected history states.
    pub fn selected_arrows(&self) -> impl Iterator<Item = &fsm_layout::Arrow> {
        let Selection { states, rows } = &self.selection;
        let arrows = self.drawing.diagram().arrows.iter();
        arrows.filter(|arrow| {
            arrow.row.map_or_else(|| states.contains(&arrow.source), |row| rows.contains(&row))
        })
    }

    /// The selected states, as text for the clipboard.
    pub fn copy(&self) -> Result<String, EditError> {
        let roots = self.selection.roots(self.drawing.chart());
        copy(self.drawing.document(), &roots, |state| self.drawing.node(state).position)
    }

    /// Deletes the selection. Gives it as text for the clipboard, and says what else had to change.
    pub fn cut(&mut self) -> Result<(String, Vec<String>), EditError> {
        let before = self.document.clone();
        let text = self.copy()?;
        let roots = self.selected_places();
        let keys = self.keys().clone();
        let notes = self.edit(&Edit::Delete(self.selection.clone()), None)?;
        self.cut =
            Some(Cut { before, keys, after: self.document.clone(), roots, text: text.clone() });
        Ok((text, notes))
    }

    /// If `edit` pastes what has just been cut: the move that the two come to, and that cut.
    fn as_move(&self, edit: &Edit) -> Option<(Edit, &Cut)> {
        let Edit::Paste { text, parent, at } = edit else { return None };
        let cut = self.cut.as_ref().filter(|cut| Arc::ptr_eq(&cut.after, &self.document))?;
        let parent = cut.before.state_at(&self.document.chart.path(*parent))?;
        let corner = cut.roots.iter().map(|root| root.1).reduce(Pos2::min)?;
        let states = cut.roots.iter().map(|&(root, was)| (root, *at + (was - corner))).collect();
        // The system's clipboard may change line ends.
        text.lines().eq(cut.text.lines()).then_some((Edit::Nest { states, parent }, cut))
    }

    /// Takes another text, which may be anything. That can be undone.
    pub fn set_text(&mut self, text: &str, undo_group: Option<UndoGroup>) {
        self.change(&self.read(text), Keys::default(), undo_group);
    }

    /// The edit that gives every state the position that automatic layout finds for it.
    pub fn arrangement(&self) -> Edit {
        let chart = self.drawing.chart();
        Edit::Arrange(chart.state_ids().zip(fsm_layout::arrange(chart)).collect())
    }

    /// Whether there is a change to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a change to redo.
    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.history.undo(self.document.text()) {
            self.show(&self.read(&text), Keys::default());
        }
    }

    /// Makes the last undone change again.
    pub fn redo(&mut self) {
        if let Some(text) = self.history.redo(self.document.text()) {
            self.show(&self.read(&text), Keys::default());
        }
    }

    /// The run of the chart in the picture, if it has been tried.
    pub fn trial(&self) -> Option<&Trial> {
        self.trial.as_ref()
    }

    /// The same, to step. It starts when it is first asked for.
    pub fn trial_mut(&mut self) -> &mut Trial {
        self.trial.get_or_insert_with(|| Trial::new(self.drawing.document()))
    }

    fn read(&self, text: &str) -> Arc<Document> {
        Arc::new(Document::read(text, self.place(), self.drawing.document().page, &self.buffers()))
    }

    /// Takes up the picture and the names of the page of `document`, as they were when it was last shown.
    fn swap_page(&mut self, document: &Arc<Document>) {
        let (drawing, identities, saved_names) =
            self.other_pages.remove(&document.page).unwrap_or_else(|| {
                let identities = Identities::new(&document.chart);
                let mut saved_names = SavedNames::default();
                saved_names.add(&document.chart, identities.keys());
                (Drawing::new(document.clone()), identities, saved_names)
            });
        let left = self.drawing.document().page;
        let state = (
            replace(&mut self.drawing, drawing),
            replace(&mut self.identities, identities),
            replace(&mut self.saved_names, saved_names),
        );
        self.other_pages.insert(left, state);
        self.selection = Selection::default();
    }

    fn change(&mut self, document: &Arc<Document>, kept: Keys, undo_group: Option<UndoGroup>) {
        if document.text() != self.text() {
            self.libraries.truncate(self.history.steps());
            self.history.record(self.document.text(), document.text(), undo_group);
            self.show(document, kept);
        }
    }

    fn show(&mut self, document: &Arc<Document>, kept: Keys) {
        self.document = document.clone();
        self.old_names.clear();
        if document.is_broken() {
            return;
        }
        let kept = if document.page == self.drawing.document().page {
            kept
        } else {
            self.swap_page(document);
            Keys::default()
        };
        let old = self.drawing.document().clone();
        let became = self.drawing.update(document.clone());
        let states = self.selection.states.iter().map(|&state| Item::state(state));
        let selected = states.chain(self.selection.rows.iter().copied().map(Item::Row));
        let selected: Vec<_> = selected.map(|item| self.keys().of(item)).collect();
        self.identities.follow(&old.chart, &document.chart, kept, &became);
        self.selection = selected.into_iter().filter_map(|key| self.keys().item(key)).collect();
        // The names of a file that was opened with a syntax error are known once it parses.
        if old.is_broken() && !old.text().trim().is_empty() {
            self.publish();
        }
        self.old_names = self.saved_names.old_names(&document.chart, self.keys());
        if let Some(trial) = &mut self.trial {
            trial.follow(document);
        }
    }
}
