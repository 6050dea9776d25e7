//! The list of names at the cursor of the text pane. egui's own stands at the edge of its field.

use std::ops::Range;

use egui::{Area, Button, Frame, Id, Key, Modifiers, Order, Pos2, RichText, Ui};
use fsm_ide::edit::Document;
use fsm_ide::{Suggestion, complete_in_text};

use super::highlight::FONT;

const MAX_SHOWN: usize = 8;

pub struct TextCompletion {
    suggestions: Vec<Suggestion>,
    selected: usize,
    /// The characters that a suggestion would replace.
    pub word: Range<usize>,
}

pub enum Reply {
    Accepted(String),
    Dismissed,
}

impl TextCompletion {
    /// For the word that ends at the character `cursor` of `text`, if anything fits.
    pub fn new(document: &Document, text: &str, cursor: usize) -> Option<Self> {
        let typed = &text[..text.char_indices().nth(cursor).map_or(text.len(), |it| it.0)];
        let earlier = typed.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        let word = &typed[earlier.len()..];
        let mut suggestions = complete_in_text(document, earlier, word);
        suggestions.truncate(MAX_SHOWN);
        let word = cursor.saturating_sub(word.chars().count())..cursor;
        (!suggestions.is_empty()).then_some(Self { suggestions, selected: 0, word })
    }

    /// Takes its keys, before the text sees them.
    pub fn take_keys(&mut self, ui: &Ui) -> Option<Reply> {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let count = self.suggestions.len();
        self.selected = (self.selected + presses(Key::ArrowDown) + count
            - presses(Key::ArrowUp) % count)
            % count;
        if presses(Key::Enter) + presses(Key::Tab) > 0 {
            return Some(Reply::Accepted(self.suggestions[self.selected].text.clone()));
        }
        (presses(Key::Escape) > 0).then_some(Reply::Dismissed)
    }

    /// Draws it below `corner`. Gives a suggestion that was clicked, and says whether the pointer is on it.
    pub fn show(&self, ui: &Ui, corner: Pos2) -> (Option<Reply>, bool) {
        let area =
            Area::new(Id::unique("text completion")).order(Order::Foreground).fixed_pos(corner);
        let shown = area.show(ui.ctx(), |ui| {
            let list = Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(280.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                let mut clicked = None;
                for (at, Suggestion { text, detail }) in self.suggestions.iter().enumerate() {
                    let button =
                        Button::selectable(at == self.selected, RichText::new(text).font(FONT));
                    let button = button
                        .shortcut_text(detail)
                        .truncate()
                        .min_size([ui.available_width(), 0.0].into());
                    if ui.add(button).clicked() {
                        clicked = Some(Reply::Accepted(text.clone()));
                    }
                }
                clicked
            });
            list.inner
        });
        (shown.inner, shown.response.contains_pointer())
    }
}
