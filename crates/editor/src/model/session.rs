//! One chart being edited: its text and history, its picture, the selection, and any trial run.

use std::sync::Arc;

use egui::Pos2;
use fsm_chart::{RowId, StateId};

use super::history::{Burst, History};
use super::{Drawing, Trial};
use crate::edit::{Edit, Field, Former, Reading, Refusal, Selection, copy};

/// One chart being edited.
#[derive(Debug)]
pub struct Session {
    reading: Arc<Reading>,
    history: History,
    drawing: Drawing,
    selection: Selection,
    trial: Option<Trial>,
    cut: Option<Cut>,
    formers: Vec<Former>,
    /// The text as it was opened or last saved, whose names a game may know.
    published: Arc<Reading>,
}

/// States that were cut. Pasting them right away is a move, which keeps the rows that led to them.
#[derive(Debug)]
struct Cut {
    before: Arc<Reading>,
    after: Arc<Reading>,
    roots: Vec<(StateId, Pos2)>,
    text: String,
}

impl Session {
    /// Starts on any text.
    pub fn new(text: &str) -> Self {
        let reading = Arc::new(Reading::new(text));
        let (history, selection) = Default::default();
        Self {
            drawing: Drawing::new(reading.clone()),
            published: reading.clone(),
            reading,
            history,
            selection,
            trial: None,
            cut: None,
            formers: Vec::new(),
        }
    }

    /// The document, exactly as it would be saved.
    pub fn text(&self) -> &str {
        self.reading.text()
    }

    /// The text, read.
    pub fn reading(&self) -> &Arc<Reading> {
        &self.reading
    }

    /// The picture of the last text that parsed.
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// Whether the text is broken, so that the picture is of an earlier one.
    pub fn is_stale(&self) -> bool {
        self.reading.is_broken()
    }

    /// Whether there is no text yet, as in a file that has just been made.
    pub(crate) fn is_blank(&self) -> bool {
        self.text().trim_start().is_empty()
    }

    /// In the ids of the drawing.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The one state that the selection is about: a selected row's own, or with nothing selected the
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

    /// Selects the state or row that is written at `offset`.
    pub fn select_at(&mut self, offset: usize) {
        if !self.is_stale() {
            let (state, row) = self.reading.at(offset);
            self.select(row.map_or_else(|| Selection::state(state), Selection::row));
        }
    }

    /// Hides or shows the insides of `states`. That is no part of the file.
    pub fn set_collapsed(&mut self, states: &[StateId], is_collapsed: bool) {
        self.drawing.set_collapsed(states, is_collapsed);
        self.selection.states.retain(|&state| self.drawing.node(state).is_drawn);
    }

    /// Makes an edit, and says what else had to change.
    pub fn edit(&mut self, edit: &Edit, burst: Option<Burst>) -> Result<Vec<String>, Refusal> {
        let as_move = self.as_move(edit);
        let (edit, before) = as_move.as_ref().map_or((edit, &self.reading), |it| (&it.0, it.1));
        let edited = edit.apply(before)?;
        let (new, mut formers) = (&edited.reading.chart, Vec::new());
        // These change no id, so the names from before them still hold. The first is the one in use.
        if matches!(edit, Edit::Set(Field::Name(_), _) | Edit::Place(_)) {
            formers.clone_from(&self.formers);
        }
        for former in edit.formers(&before.chart, new) {
            if former.is_in(&self.published)
                && formers.iter().all(|other| other.symbol != former.symbol)
            {
                formers.push(former);
            }
        }
        if !matches!(edit, Edit::Nest { .. } | Edit::Place(_)) {
            formers.retain(|former| former.name != new.decl(former.symbol).name);
        }
        self.change(&edited.reading, burst);
        self.formers = formers;
        if let Some(selection) = edited.selection {
            self.select(selection);
        }
        Ok(edited.notes)
    }

    /// Notes that the text has been saved.
    pub(crate) fn publish(&mut self) {
        self.published = self.reading.clone();
    }

    /// The names that the latest edits have taken away, until the text is changed in another way.
    pub fn formers(&self) -> &[Former] {
        &self.formers
    }

    /// The selected states, as text for the clipboard.
    pub fn copy(&self) -> Result<String, Refusal> {
        let roots = self.selection.roots(self.drawing.chart());
        copy(self.drawing.reading(), &roots, |state| self.drawing.node(state).position)
    }

    /// Deletes the selection. Gives it as text for the clipboard, and says what else had to change.
    pub fn cut(&mut self) -> Result<(String, Vec<String>), Refusal> {
        let (before, text) = (self.reading.clone(), self.copy()?);
        let roots = self.selection.roots(self.drawing.chart()).into_iter();
        let roots = roots.map(|root| (root, self.drawing.node(root).position)).collect();
        let notes = self.edit(&Edit::Delete(self.selection.clone()), None)?;
        self.cut = Some(Cut { before, after: self.reading.clone(), roots, text: text.clone() });
        Ok((text, notes))
    }

    /// If `edit` pastes what has just been cut: the move that the two come to, and the text to make it in.
    fn as_move(&self, edit: &Edit) -> Option<(Edit, &Arc<Reading>)> {
        let Edit::Paste { text, parent, at } = edit else { return None };
        let cut = self.cut.as_ref().filter(|cut| Arc::ptr_eq(&cut.after, &self.reading))?;
        let parent = cut.before.state_at(&self.reading.chart.path(*parent))?;
        let corner = cut.roots.iter().map(|root| root.1).reduce(Pos2::min)?;
        let states = cut.roots.iter().map(|&(root, was)| (root, *at + (was - corner))).collect();
        // The system's clipboard may change line ends.
        text.lines().eq(cut.text.lines()).then_some((Edit::Nest { states, parent }, &cut.before))
    }

    /// Takes another text, which may be anything. That can be undone.
    pub fn set_text(&mut self, text: &str, burst: Option<Burst>) {
        self.change(&Arc::new(Reading::new(text)), burst);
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

    /// Takes back the last change.
    pub fn undo(&mut self) {
        if let Some(text) = self.history.undo(self.reading.text()) {
            self.show(&Arc::new(Reading::new(&text)));
        }
    }

    /// Makes the last undone change again.
    pub fn redo(&mut self) {
        if let Some(text) = self.history.redo(self.reading.text()) {
            self.show(&Arc::new(Reading::new(&text)));
        }
    }

    /// The run of the chart in the picture, if it has been tried.
    pub fn trial(&self) -> Option<&Trial> {
        self.trial.as_ref()
    }

    /// The same, to step. It starts when it is first asked for.
    pub fn trial_mut(&mut self) -> &mut Trial {
        self.trial.get_or_insert_with(|| Trial::new(self.drawing.reading()))
    }

    fn change(&mut self, reading: &Arc<Reading>, burst: Option<Burst>) {
        if reading.text() != self.text() {
            self.history.record(self.reading.text(), reading.text(), burst);
            self.show(reading);
        }
    }

    fn show(&mut self, reading: &Arc<Reading>) {
        self.reading = reading.clone();
        self.formers.clear();
        if reading.is_broken() {
            return;
        }
        let (old, new) = (self.drawing.reading().chart.clone(), reading.chart.clone());
        let became = self.drawing.update(reading.clone());
        let same_place = |row: RowId| {
            let source = old[row].source;
            let rank = old[source].rows.iter().position(|&other| other == row)?;
            new[became[source.index()]?].rows.get(rank).copied()
        };
        self.selection = Selection {
            states: self.selection.states.iter().filter_map(|it| became[it.index()]).collect(),
            rows: self.selection.rows.iter().copied().filter_map(same_place).collect(),
        };
        if let Some(trial) = &mut self.trial {
            trial.follow(reading);
        }
    }
}
