//! One chart being edited: its text and history, its picture, the selection, and any trial run.

use std::sync::Arc;

use egui::Pos2;
use fsm_chart::StateId;

use super::history::{History, UndoGroup};
use super::identity::{Identities, Keys};
use super::saved_names::SavedNames;
use super::{Drawing, Trial};
use fsm_ide::edit::{Document, Edit, EditError, Item, OldName, Selection, copy};

/// One chart being edited.
#[derive(Debug)]
pub struct Session {
    document: Arc<Document>,
    history: History,
    drawing: Drawing,
    selection: Selection,
    trial: Option<Trial>,
    cut: Option<Cut>,
    old_names: Vec<OldName>,
    saved_names: SavedNames,
    /// Of the chart in the picture.
    identities: Identities,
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
        let document = Arc::new(Document::new(text));
        let (history, selection) = Default::default();
        let mut session = Self {
            drawing: Drawing::new(document.clone()),
            saved_names: SavedNames::default(),
            identities: Identities::new(&document.chart),
            document,
            history,
            selection,
            trial: None,
            cut: None,
            old_names: Vec::new(),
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
            let (state, row) = self.document.at(offset);
            self.select(row.map_or_else(|| Selection::state(state), Selection::row));
        }
    }

    /// Hides or shows the insides of `states`. That is no part of the file.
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

    /// The selected states, as text for the clipboard.
    pub fn copy(&self) -> Result<String, EditError> {
        let roots = self.selection.roots(self.drawing.chart());
        copy(self.drawing.document(), &roots, |state| self.drawing.node(state).position)
    }

    /// Deletes the selection. Gives it as text for the clipboard, and says what else had to change.
    pub fn cut(&mut self) -> Result<(String, Vec<String>), EditError> {
        let before = self.document.clone();
        let text = self.copy()?;
        let roots = self.selection.roots(self.drawing.chart()).into_iter();
        let roots = roots.map(|root| (root, self.drawing.node(root).position)).collect();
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
        self.change(&Arc::new(Document::new(text)), Keys::default(), undo_group);
    }

    /// The edit that gives every state the position that automatic layout finds for it.
    pub fn arrangement(&self) -> Edit {
        let chart = self.drawing.chart();
        Edit::Place(chart.state_ids().zip(fsm_layout::arrange(chart)).collect())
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
            self.show(&Arc::new(Document::new(&text)), Keys::default());
        }
    }

    /// Makes the last undone change again.
    pub fn redo(&mut self) {
        if let Some(text) = self.history.redo(self.document.text()) {
            self.show(&Arc::new(Document::new(&text)), Keys::default());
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

    fn change(&mut self, document: &Arc<Document>, kept: Keys, undo_group: Option<UndoGroup>) {
        if document.text() != self.text() {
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
