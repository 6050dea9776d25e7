//! Carries out what the views and the keys ask for.

use std::sync::Arc;

use egui::{Context, Rect, ViewportCommand, vec2};
use fsm_chart::StateId;
use fsm_chart::model::{Appearance, Route, Symbol};
use fsm_chart::syntax::ast::StateKeyword;
use fsm_ui::{ConnectDialog, Settings};

use super::dialogs::Dialog;
use super::files::AfterClose;
use super::{Editor, HIDES_TEXT, Start};
use crate::commands::Command;
use crate::model::Session;
use crate::views::{Action, Export, Find, Notice, Tab};
use fsm_ide::edit::{Edit, EditError, Field, Item, Selection};

impl Editor {
    fn change_page(&mut self, change: impl FnOnce(&mut Session)) {
        self.finish_typing();
        change(&mut self.session);
        self.panels.canvas = Default::default();
        self.panels.canvas.reveal_selection();
    }

    pub(super) fn tell(&mut self, news: &str) {
        self.notice = Some(Notice::Done(news.to_owned()));
    }

    pub(super) fn perform(&mut self, ctx: &Context, mut actions: Vec<Action>) {
        let before = self.session.document().clone();
        let focused = self.panels.fields.focused.take();
        let is_busy = !actions.is_empty();
        if actions.iter().any(|action| matches!(action, Action::Select(_))) {
            self.notice = None;
        }
        // Typing goes first. It changes no id, so the other actions still mean what they did.
        let is_typing =
            |it: &mut Action| matches!(it, Action::TypeInto(..) | Action::CancelTyping(_));
        actions.extract_if(.., is_typing).for_each(|action| self.act(ctx, action));
        if focused.is_none_or(|field| !self.panels.fields.typing.is_in(field)) {
            self.finish_typing();
        }
        let drawn = self.session.document().clone();
        if is_busy || !Arc::ptr_eq(&before, &drawn) {
            ctx.request_repaint();
        }
        for action in actions {
            self.act(ctx, action);
            if !Arc::ptr_eq(&drawn, self.session.document()) {
                break;
            }
        }
    }

    /// Writes what a field holds into the text, as when it loses the focus. Says whether it was refused.
    pub(super) fn finish_typing(&mut self) -> bool {
        let refusal = self.panels.fields.typing.finish(&mut self.session);
        refusal.inspect(|refusal| self.refuse(refusal)).is_some()
    }

    fn refuse(&mut self, refusal: &EditError) {
        self.notice = Some(Notice::Error(format!("the chart was not changed: {refusal}")));
    }

    fn act(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Run(command) => self.run(ctx, command),
            Action::OpenSample(sample) => {
                self.leave(ctx, AfterClose::For(Box::new(Start::sample(sample))));
            }
            Action::OpenFile(path) => self.open_file(ctx, &path),
            Action::Edit(edit) => self.edit(&edit),
            Action::BeginChart => {
                self.session.set_text(&super::start::empty_machine(&self.likely_path()), None);
                self.add_state(StateId::ROOT, egui::Pos2::ZERO);
                self.panels.canvas.camera().fit();
            }
            Action::Type(text, undo_group) => {
                self.panels.canvas.hold();
                self.finish_typing();
                self.session.set_text(&text, Some(undo_group));
                self.notice = None;
            }
            Action::TypeInto(field, text) => {
                if !self.panels.fields.typing.is_in(field) {
                    self.finish_typing();
                }
                self.panels.canvas.hold();
                self.panels.fields.typing.note(&self.session, field, text);
                self.panels.fields.typing.write(&mut self.session);
                self.panels.canvas.pan_to_selection();
                self.notice = None;
            }
            Action::CancelTyping(field) => {
                self.panels.fields.typing.cancel(&mut self.session, field);
            }
            Action::DiscardRefused => self.panels.fields.typing.discard_first(),
            Action::OpenUse(state) => self.change_page(|session| session.open_use(state)),
            Action::GoBack => self.change_page(Session::go_back),
            Action::TurnTo(page) => self.change_page(|session| session.turn_to(page)),
            Action::IgnoreFormers => self.session.ignore_old_names(),
            Action::Select(selection) => self.select(selection),
            Action::Show(selection) => {
                self.select(selection);
                self.panels.canvas.reveal_selection();
            }
            Action::PutCursor(offset) => {
                let before = self.session.selection().clone();
                self.session.select_at(offset);
                if *self.session.selection() != before {
                    self.panels.canvas.reveal_selection();
                }
            }
            Action::Jump(span) => {
                self.session.select_at(span.start);
                self.panels.canvas.reveal_selection();
                self.panels.hides_text = Some(false);
                self.panels.text.jump_to(span);
            }
            Action::Focus(field) => self.focus(field),
            Action::SwitchTo(tab) => {
                self.panels.tab = tab;
                self.panels.is_trying |= tab == Tab::Try;
            }
            Action::Adjust(edit, undo_group) => {
                self.panels.canvas.hold();
                self.notice = None;
                if let Err(refusal) = self.session.edit(&edit, Some(undo_group)) {
                    self.refuse(&refusal);
                }
            }
            Action::UseLibrary(path) => self.session.use_library(&path),
            Action::FindUses(name) => self.dialog = Some(Dialog::Find(Find::new(name))),
            Action::Reveal(item) => self.reveal(item),
            Action::Follow(agent) => {
                self.game.iter_mut().for_each(|game| game.chosen = Some(agent));
            }
            Action::SaveTrial(name) => self.save_trial(&name),
            Action::InspectTest(test) => self.inspect_test(test),
            Action::Disconnect => self.game = None,
            Action::Step(step) => self.session.trial_mut().take(&step),
        }
    }

    fn select(&mut self, selection: Selection) {
        if self.panels.tab == Tab::Declarations && !selection.is_empty() {
            self.panels.tab = Tab::Selection;
        }
        self.session.select(selection);
        self.panels.text.reveal_selection();
    }

    fn reveal(&mut self, item: Item) {
        match item {
            Item::Symbol(Symbol::State(_)) | Item::Row(_) => {
                self.select(Selection::from_iter([item]));
            }
            Item::Symbol(symbol) => {
                let owner = item.owner(self.session.drawing().chart());
                self.select(Selection::states(owner));
                self.panels.tab = if self.session.selection().is_empty() {
                    Tab::Declarations
                } else {
                    Tab::Selection
                };
                self.panels.fields.wanted = Some(Field::Name(symbol));
            }
        }
        self.panels.canvas.reveal_selection();
    }

    fn focus(&mut self, field: Field) {
        if let Some(row) = field.row() {
            self.select(Selection::row(row));
            self.panels.tab = Tab::Selection;
        }
        self.panels.fields.wanted = Some(field);
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        self.panels.canvas.hold();
        self.finish_typing();
        match self.session.edit(edit, None) {
            Ok(notes) => {
                self.notice = (!notes.is_empty()).then(|| Notice::Done(notes.join("; ")));
                self.follow_up(edit);
            }
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// Puts the keyboard where the user will want it after `edit`.
    fn follow_up(&mut self, edit: &Edit) {
        let selection = self.session.selection();
        let chart = self.session.drawing().chart();
        match (edit, selection.only_state(), selection.only_row()) {
            (Edit::AddState { from, .. }, Some(state), _) => {
                let drawn =
                    chart.row_ids().find(|&row| from.is_some() && chart[row].targets == [state]);
                self.panels.canvas.rename(state, drawn.map(Field::Trigger));
            }
            (Edit::Group(_), Some(state), _) => self.panels.canvas.rename(state, None),
            (Edit::AddRow { source, .. }, _, Some(row)) if chart[row].source == *source => {
                self.focus(Field::Trigger(row));
            }
            (&Edit::Declare { owner, what, name: None }, ..) => {
                let added = what.all_in(self.session.document(), owner).pop();
                added.into_iter().for_each(|symbol| self.focus(Field::Name(symbol)));
            }
            _ => {}
        }
        if !edit.is_of_layout() {
            self.panels.text.reveal_selection();
            self.panels.canvas.pan_to_selection();
        }
    }

    pub(super) fn run(&mut self, ctx: &Context, command: Command) {
        // Typing that is refused is taken back already, which is all that Undo should do.
        let is_undone = self.finish_typing() && command == Command::Undo;
        if is_undone || !command.applies_to(&self.session) {
            return;
        }
        ctx.request_repaint();
        match command {
            Command::New => self.leave(ctx, AfterClose::For(Box::new(Start::empty()))),
            Command::Open => self.ask_to_open(),
            Command::Save => self.save(ctx, None),
            Command::SaveAs => self.ask_to_save_as(None),
            Command::Quit => self.leave(ctx, AfterClose::Quit),
            Command::Export => {
                let export =
                    Export::new(ctx, &self.session, self.likely_path(), self.storage.inputs());
                self.dialog = Some(Dialog::Export(export));
            }
            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    self.session.undo();
                } else {
                    self.session.redo();
                }
                self.notice = None;
            }
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::SelectAll => {
                let drawing = self.session.drawing();
                let shown = drawing.chart().state_ids().filter(|&it| drawing.node(it).is_drawn);
                self.session.select(Selection::states(shown));
            }
            Command::Find => self.dialog = Some(Dialog::Find(Find::new(String::new()))),
            Command::AddState => {
                let (parent, at) = self.panels.canvas.spot(self.session.drawing());
                self.add_state(parent, at);
            }
            Command::Arrange => {
                self.edit(&self.session.arrangement());
                self.panels.canvas.fit();
            }
            Command::Format => {
                if let Ok(tidy) = fsm_chart::format(self.session.text()) {
                    self.session.set_text(&tidy, None);
                }
            }
            Command::Try => {
                self.panels.is_trying = !self.panels.is_trying;
                self.panels.tab = if self.panels.is_trying { Tab::Try } else { Tab::Selection };
            }
            Command::Fit => self.panels.canvas.fit(),
            Command::Connect => {
                self.dialog = Some(Dialog::Connect(ConnectDialog::new(self.last_game.clone())));
            }
            Command::ExtractToLibrary => self.ask_for_a_library(),
            Command::ZoomIn => self.panels.canvas.camera().zoom(1.25, None),
            Command::ZoomOut => self.panels.canvas.camera().zoom(0.8, None),
            Command::ToggleText => {
                self.panels.hides_text = self.panels.hides_text.map(|it| !it);
                Settings::of(ctx).set(HIDES_TEXT, self.panels.hides_text);
            }
            _ => self.run_on_selection(ctx, command),
        }
    }

    fn run_on_selection(&mut self, ctx: &Context, command: Command) {
        let selection = self.session.selection().clone();
        let drawing = self.session.drawing();
        let chart = drawing.chart();
        let roots = selection.roots(drawing.chart());
        let state = self.session.subject().unwrap_or(StateId::ROOT);
        match command {
            Command::Delete => self.edit(&Edit::Delete(selection)),
            Command::AddChild => self.add_state(state, drawing.position_beside(state)),
            Command::AddRow => self.edit(&Edit::AddRow { source: state, target: None }),
            Command::Rename => self.panels.canvas.rename(state, None),
            Command::Group => self.edit(&Edit::Group(self.session.selected_places())),
            Command::Extract => self.edit(&Edit::Extract(self.session.selected_places())),
            Command::MakeInitial => self.edit(&Edit::MakeInitial(state)),
            Command::Collapse => self.toggle_collapsed(&roots),
            Command::ResetArrows => {
                let arrows =
                    self.session.selected_arrows().map(|arrow| (arrow.id(), Route::default()));
                self.edit(&Edit::PlaceArrows(arrows.collect()));
            }
            Command::Cut => {
                self.panels.canvas.hold();
                match self.session.cut() {
                    Ok((text, notes)) => {
                        ctx.copy_text(text);
                        self.tell(
                            &[&notes[..], &["pasting next makes this a move".to_owned()]]
                                .concat()
                                .join("; "),
                        );
                    }
                    Err(refusal) => self.refuse(&refusal),
                }
            }
            _ => match self.session.copy() {
                Err(refusal) => self.refuse(&refusal),
                Ok(text) if command == Command::Duplicate => {
                    let parent = chart[roots[0]].parent;
                    let siblings = roots.iter().filter(|&&root| chart[root].parent == parent);
                    let boxes = siblings.map(|&root| drawing.node(root));
                    let boxes = boxes.map(|it| Rect::from_min_size(it.position, it.rect.size()));
                    let at = boxes.fold(Rect::NOTHING, Rect::union).left_bottom() + vec2(0.0, 50.0);
                    self.edit(&Edit::Paste { text, parent: parent.unwrap_or(StateId::ROOT), at });
                }
                Ok(text) => ctx.copy_text(text),
            },
        }
    }

    fn toggle_collapsed(&mut self, states: &[StateId]) {
        let drawing = self.session.drawing();
        let chart = drawing.chart();
        let parents =
            Vec::from_iter(states.iter().copied().filter(|&state| chart.has_substates(state)));
        let is_collapsed = parents.iter().any(|&parent| !drawing.is_collapsed(parent));
        let appearances = parents
            .iter()
            .map(|&it| (it, Appearance { is_collapsed, ..chart[it].appearance.clone() }));
        let edit = Edit::SetAppearances(appearances.collect());
        self.panels.canvas.hold();
        if !self.session.is_stale() && self.session.document().foreign_library().is_none() {
            self.edit(&edit);
        }
        self.session.set_collapsed(&parents, is_collapsed);
    }

    fn add_state(&mut self, parent: StateId, at: egui::Pos2) {
        self.edit(&Edit::AddState { parent, kind: StateKeyword::State, at, from: None });
    }

    pub(super) fn paste(&mut self, text: String) {
        let (parent, at) = self.panels.canvas.spot(self.session.drawing());
        self.edit(&Edit::Paste { text, parent, at });
    }
}
