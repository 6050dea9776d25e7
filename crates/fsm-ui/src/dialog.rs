//! Modal dialogs.

use egui::text::CCursorRange;
use egui::{Button, Context, Frame, Id, Key, Modal, Response, TextEdit, Ui};

pub use crate::path_dialog::{FileKind, PathDialog};

/// How a dialog was closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<T> {
    /// By Cancel, Escape or a click outside it.
    Cancelled,
    Given(T),
}

impl<T> Reply<T> {
    /// The same reply, with its answer changed.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Reply<U> {
        match self {
            Self::Cancelled => Reply::Cancelled,
            Self::Given(answer) => Reply::Given(change(answer)),
        }
    }
}

/// Shows `contents` over everything else, under a heading. It gives the reply, once there is one.
pub fn modal<T>(
    ctx: &Context,
    heading: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Option<Reply<T>>,
) -> Option<Reply<T>> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(16);
    let shown = Modal::new(Id::unique(("dialog", heading))).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(heading);
        contents(ui)
    });
    if shown.should_close() { Some(Reply::Cancelled) } else { shown.inner }
}

/// The main button, which gives `answer` if there is one, and Cancel.
pub fn buttons<T>(
    ui: &mut Ui,
    verb: &str,
    answer: Option<T>,
    takes_enter: bool,
) -> Option<Reply<T>> {
    let row = ui.horizontal(|ui| {
        let main = ui.add_enabled(answer.is_some(), Button::new(verb).selected(true));
        if ui.button("Cancel").clicked() {
            return Some(Reply::Cancelled);
        }
        let has_entered = takes_enter && ui.input(|input| input.key_pressed(Key::Enter));
        answer.filter(|_| main.clicked() || has_entered).map(Reply::Given)
    });
    row.inner
}

/// A labelled line of text. While `wants_focus` is set, it takes the focus and selects itself.
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, width: f32, wants_focus: &mut bool) {
    let label = ui.label(label);
    let field = ui.add(TextEdit::singleline(text).desired_width(width)).labelled_by(label.id);
    if !ui.is_sizing_pass() && std::mem::take(wants_focus) {
        focus_and_select(&field, text);
    }
    // If Enter does not close the dialog, typing goes on.
    *wants_focus |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
}

/// Gives the focus to a text field that holds `text`, with all of it selected.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(&field.ctx, field.id);
    field.ctx.request_repaint();
}

/// An error. One of several lines quotes a file, with carets that must line up.
pub fn error_text(ui: &mut Ui, problem: &str) {
    let colour = ui.visuals().error_fg_color;
    if problem.contains('\n') {
        let quote =
            egui::Label::new(egui::RichText::new(problem).color(colour).monospace()).extend();
        egui::ScrollArea::both().max_height(220.0).show(ui, |ui| ui.add(quote));
    } else {
        ui.label(crate::prose(problem, colour));
    }
}

/// Lines that are not to be wrapped, in room for one whole diagnostic.
pub fn details(ui: &mut Ui, text: egui::RichText) {
    const HEIGHT: f32 = 112.0;
    let area = egui::ScrollArea::both().max_height(HEIGHT).min_scrolled_height(HEIGHT);
    area.auto_shrink([false, true]).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
}
