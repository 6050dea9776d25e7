//! Text fields that stand for parts of the chart.

use egui::{
    Button, Color32, CompletionPopup, Id, Key, KeyboardShortcut, Modifiers, RectAlign, Response,
    RichText, ScrollArea, Sense, TextEdit, Ui,
};
use fsm_ui::dialog::focus_and_select;

use super::highlight::FONT;
use super::{Action, View};
use crate::model::Typing;
use fsm_ide::edit::{Field, Rule};
use fsm_ide::{choices, complete};

const MAX_SUGGESTIONS: usize = 50;

/// What the fields hold, and which has the keyboard.
#[derive(Default)]
pub struct Fields {
    pub typing: Typing,
    /// It takes the keyboard when it is next drawn.
    pub wanted: Option<Field>,
    /// The one that had the keyboard when it was drawn on this frame.
    pub focused: Option<Field>,
}

impl View<'_> {
    /// What `field` shows.
    pub(super) fn text_of(&self, field: Field) -> String {
        let typed = self.fields.typing.get(self.session, field);
        typed.map_or_else(|| self.document().get(field), |(text, _)| text.to_owned())
    }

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
        let document = self.document();
        let mut text = self.text_of(field);
        let is_untouched = !self.fields.typing.is_in(field);
        let before = text.clone();
        let edit = match field {
            Field::Hook(..) | Field::Actions(_) | Field::Docs(_) | Field::Note(_) => {
                TextEdit::multiline(&mut text).desired_rows(1)
            }
            Field::Label(_) => TextEdit::multiline(&mut text)
                .desired_rows(1)
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
            _ => TextEdit::singleline(&mut text),
        };
        let edit = match field {
            Field::Label(_) | Field::Docs(_) | Field::Note(_) => edit,
            _ => edit.font(FONT),
        };
        let edit = edit.desired_width(width).hint_text(RichText::new(hint(field)).italics());
        let popup = CompletionPopup::new(id).word_boundary(|c| !c.is_alphanumeric() && c != '_');
        let has_focus = ui.memory(|it| it.has_focus(id));
        let painter = ui.painter().clone();
        let shown = popup.align(RectAlign::BOTTOM_START).show(ui, edit, |query| {
            if !has_focus || (query.text == before && is_untouched) {
                return Vec::new();
            }
            let earlier: String = query.text.chars().take(query.word_range.start.0).collect();
            let found = complete(document, field, &earlier, query.word).into_iter();
            let found = found.map(|it| {
                let name = painter.layout_no_wrap(it.text.clone(), FONT, Color32::PLACEHOLDER);
                egui::Suggestion::new(it.text).content(name).description(it.detail)
            });
            found.take(MAX_SUGGESTIONS).collect()
        });
        let response = shown.text_edit.response.response.accessible_name(name);
        if response.has_focus() {
            self.fields.focused = Some(field);
        }
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.actions.push(Action::CancelTyping(field));
        } else if text != before {
            self.actions.push(Action::TypeInto(field, text));
        } else if self.fields.wanted.take_if(|wanted| *wanted == field).is_some() {
            focus_and_select(&response, &text);
            response.scroll_to_me(None);
        }
        response
    }

    /// Says why what was typed into one of `fields` is not in the chart.
    pub(super) fn refusal(&self, ui: &mut Ui, fields: &[Field]) {
        let typed = fields.iter().filter_map(|&field| self.fields.typing.get(self.session, field));
        for refusal in typed.filter_map(|(_, refusal)| refusal) {
            ui.label(fsm_ui::prose(&refusal.to_string(), ui.visuals().error_fg_color));
        }
    }

    /// A line of a form: the field's name, the field, and a menu of values for it if there are any.
    pub(super) fn labelled(&mut self, ui: &mut Ui, name: &str, field: Field) {
        const MENU_WIDTH: f32 = 30.0;
        let has_menu = !matches!(
            field,
            Field::Name(_)
                | Field::Label(_)
                | Field::Docs(_)
                | Field::Note(_)
                | Field::Attributes(_)
                | Field::Rate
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
        let document = self.document();
        let is_block = matches!(field, Field::Hook(..) | Field::Actions(_));
        let all = choices(document, field);
        if all.is_empty() {
            ui.weak("Nothing declared fits here");
        }
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for choice in all {
                if ui.add(Button::new(&choice.text).shortcut_text(&choice.detail)).clicked() {
                    let earlier = if is_block { self.text_of(field) } else { String::new() };
                    let text = format!("{earlier}\n{}", choice.text);
                    self.actions.push(Action::TypeInto(field, text.trim_start().to_owned()));
                }
            }
        });
    }
}

fn hint(field: Field) -> &'static str {
    match field {
        Field::Rate => "60 ticks a second",
        Field::Label(_) => "free text, shown for the name",
        Field::Note(_) => "free text, shown in its box",
        Field::Docs(_) => "shown when it is pointed at",
        Field::Attributes(_) => "written by the Fix buttons",
        Field::Entry(_) => "the first child",
        Field::Guard(_) => "always",
        Field::Params(_) => "none",
        Field::Behaviour(_) | Field::Run(_) => "pick one from the list",
        Field::Rule(_, Rule::Choose) => "by its transitions",
        Field::Rule(_, Rule::Score) => "how much it wants to run",
        Field::Rule(_, Rule::Buffer) => "holds no event back",
        Field::Targets(_) => "stays",
        _ => "",
    }
}
