//! Text fields that stand for parts of the chart.
//!
//! A field shows its part of the text, except while it is typed into. What does not parse stays in
//! the field, with the reason, and never reaches the text.

use egui::{
    Button, Color32, CompletionPopup, Context, Id, Key, RectAlign, Response, RichText, ScrollArea,
    Sense, TextEdit, Ui,
};
use fsm_ui::dialog::focus_and_select;

use super::View;
use super::highlight::FONT;
use crate::edit::{Edit, Field, Refusal};
use crate::model::{Burst, choices, complete};

const MOST_SUGGESTIONS: usize = 50;

/// The field being typed into.
#[derive(Default)]
pub struct Fields {
    typing: Option<Typing>,
    wanted: Option<Field>,
    bursts: u64,
}

struct Typing {
    id: Id,
    field: Field,
    text: String,
    is_unwritten: bool,
    refusal: Option<Refusal>,
    burst: Burst,
}

impl Fields {
    /// Has `field` take the keyboard when it is next drawn.
    pub fn focus(&mut self, field: Field) {
        self.wanted = Some(field);
    }

    pub fn has_focus(&self, ctx: &Context) -> bool {
        self.typing.as_ref().is_some_and(|typing| ctx.memory(|it| it.has_focus(typing.id)))
    }

    /// Drops what was typed, since the text has changed some other way.
    pub fn forget(&mut self) {
        self.typing = None;
    }

    /// The edit that typing has come to, if it is time to make it.
    pub fn take_edit(&mut self, is_finished: bool) -> Option<(Edit, Burst)> {
        self.typing.take_if(|it| is_finished && !it.is_unwritten && it.refusal.is_none());
        // Half a name would rename, and half a declaration would break all that uses it.
        let waits = |field| {
            matches!(
                field,
                Field::Name(_) | Field::Definition(_) | Field::Attributes(_) | Field::Entry(_)
            )
        };
        let typing = self
            .typing
            .as_mut()
            .filter(|it| it.is_unwritten && (is_finished || !waits(it.field)))?;
        typing.is_unwritten = false;
        Some((Edit::Set(typing.field, typing.text.clone()), typing.burst))
    }

    /// Says how the edit from [`Self::take_edit`] went.
    pub fn answer(&mut self, refusal: Option<Refusal>) {
        if let Some(typing) = &mut self.typing {
            typing.refusal = refusal;
        }
    }

    fn note(&mut self, id: Id, field: Field, text: String) {
        let (burst, refusal) = match self.typing.take().filter(|typing| typing.id == id) {
            Some(typing) => (typing.burst, typing.refusal),
            None => {
                // The text pane counts its bursts up from zero.
                self.bursts += 1;
                (Burst(u64::MAX - self.bursts), None)
            }
        };
        self.typing = Some(Typing { id, field, text, is_unwritten: true, refusal, burst });
    }
}

impl View<'_> {
    /// Draws `field`, `width` wide. `name` is what a screen reader calls it.
    pub(super) fn field(&mut self, ui: &mut Ui, field: Field, name: &str, width: f32) -> Response {
        self.field_as(ui, Id::unique(field), field, name, width)
    }

    /// The same, for a field that may be in the window twice.
    pub(super) fn field_as(
        &mut self,
        ui: &mut Ui,
        id: Id,
        field: Field,
        name: &str,
        width: f32,
    ) -> Response {
        let reading = self.reading();
        let typed = self.fields.typing.as_ref().filter(|typing| typing.id == id);
        let mut text = typed.map_or_else(|| reading.get(field), |typing| typing.text.clone());
        let before = text.clone();
        let edit = match field {
            Field::Hook(..) | Field::Actions(_) | Field::Notes(_) => {
                TextEdit::multiline(&mut text).desired_rows(1)
            }
            _ => TextEdit::singleline(&mut text),
        };
        let edit = match field {
            Field::Label(_) | Field::Notes(_) => edit,
            _ => edit.font(FONT),
        };
        let edit = edit.desired_width(width).hint_text(RichText::new(hint(field)).italics());
        let popup = CompletionPopup::new(id).word_boundary(|c| !c.is_alphanumeric() && c != '_');
        let (has_focus, painter) = (ui.memory(|it| it.has_focus(id)), ui.painter().clone());
        let shown = popup.align(RectAlign::BOTTOM_START).show(ui, edit, |query| {
            if !has_focus || (query.text == before && typed.is_none()) {
                return Vec::new();
            }
            let earlier: String = query.text.chars().take(query.word_range.start.0).collect();
            let found = complete(reading, field, &earlier, query.word).into_iter();
            let found = found.map(|it| {
                let name = painter.layout_no_wrap(it.text.clone(), FONT, Color32::PLACEHOLDER);
                egui::Suggestion::new(it.text).content(name).description(it.detail)
            });
            found.take(MOST_SUGGESTIONS).collect()
        });
        let response = shown.text_edit.response.response.accessible_name(name);
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.fields.forget();
        } else if text != before {
            self.fields.note(id, field, text);
        } else if self.fields.wanted.take_if(|wanted| *wanted == field).is_some() {
            focus_and_select(&response, &text);
            response.scroll_to_me(None);
        }
        response
    }

    /// Says why what was typed into one of `fields` is not in the chart.
    pub(super) fn refusal(&self, ui: &mut Ui, fields: &[Field]) {
        let typing = self.fields.typing.as_ref().filter(|typing| fields.contains(&typing.field));
        if let Some(refusal) = typing.and_then(|typing| typing.refusal.as_ref()) {
            ui.colored_label(ui.visuals().error_fg_color, refusal.to_string());
        }
    }

    /// A line of a form: the field's name, the field, and a menu of values for it if there are any.
    pub(super) fn labelled(&mut self, ui: &mut Ui, name: &str, field: Field) {
        const MENU_WIDTH: f32 = 30.0;
        let has_menu = !matches!(
            field,
            Field::Name(_) | Field::Label(_) | Field::Notes(_) | Field::Attributes(_) | Field::Rate
        );
        super::side::form_line(ui, name, |ui| {
            let width = ui.available_width() - if has_menu { MENU_WIDTH } else { 0.0 };
            self.field(ui, field, name, width);
            if has_menu {
                ui.spacing_mut().button_padding.x = 4.0;
                // Tab passes it by: the keyboard has completion.
                let button = egui::containers::menu::MenuButton::from_button(
                    Button::new("⏷").sense(Sense::CLICK),
                );
                let (menu, _) = button.ui(ui, |ui| self.choices(ui, field));
                menu.accessible_name(format!("Pick for {name}"));
            }
        });
        self.refusal(ui, &[field]);
    }

    fn choices(&mut self, ui: &mut Ui, field: Field) {
        let (reading, is_block) =
            (self.reading(), matches!(field, Field::Hook(..) | Field::Actions(_)));
        let all = choices(reading, field);
        if all.is_empty() {
            ui.weak("Nothing declared fits here");
        }
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for choice in all {
                if ui.add(Button::new(&choice.text).shortcut_text(&choice.detail)).clicked() {
                    let earlier = if is_block { reading.get(field) } else { String::new() };
                    self.edit(Edit::Set(field, format!("{earlier}\n{}", choice.text)));
                }
            }
        });
    }
}

fn hint(field: Field) -> &'static str {
    match field {
        Field::Rate => "60 ticks a second",
        Field::Label(_) => "free text, shown for the name",
        Field::Attributes(_) => "#[allow(…)] #[was(…)]",
        Field::Entry(_) => "the first child",
        Field::Guard(_) => "always",
        Field::Targets(_) => "stays",
        _ => "",
    }
}
