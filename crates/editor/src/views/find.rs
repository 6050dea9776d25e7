//! Going to a state, a declaration or a use by a part of its text.

use egui::{Atom, AtomExt as _, Button, Context, Key, Modifiers, RichText, ScrollArea, vec2};

use fsm_ui::dialog::{Reply, modal, text_field};

use crate::model::Drawing;
use fsm_chart::model::Symbol;
use fsm_ide::edit::Item;

const HEIGHT: f32 = 260.0;

pub struct Find {
    typed: String,
    picked: usize,
    wants_focus: bool,
}

impl Find {
    pub fn new(typed: String) -> Self {
        Self { typed, picked: 0, wants_focus: true }
    }

    pub fn show(&mut self, ctx: &Context, drawing: &Drawing) -> Option<Reply<Item>> {
        modal(ctx, "Find", 620.0, |ui| {
            let [down, up] = [Key::ArrowDown, Key::ArrowUp]
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
            ui.horizontal(|ui| {
                text_field(ui, "Name", &mut self.typed, f32::INFINITY, &mut self.wants_focus);
            });
            let chart = drawing.chart();
            let found = fsm_ide::find(drawing.document(), &self.typed);
            let last = found.len().saturating_sub(1);
            self.picked = (self.picked + down).saturating_sub(up).min(last);
            let mut chosen =
                found.get(self.picked).filter(|_| ui.input(|it| it.key_pressed(Key::Enter)));
            ui.spacing_mut().item_spacing.y = 2.0;
            // A steady height keeps the field from moving while it is typed into.
            let mut area = ScrollArea::vertical()
                .max_height(HEIGHT)
                .min_scrolled_height(HEIGHT)
                .auto_shrink(false);
            let row_height = ui.spacing().interact_size.y;
            if down + up > 0 {
                area = area.vertical_scroll_offset(
                    (self.picked as f32 * (row_height + 2.0) - HEIGHT / 2.0).max(0.0),
                );
            }
            area.show_rows(ui, row_height, found.len(), |ui, rows| {
                for (at, it) in rows.clone().zip(&found[rows]) {
                    let name = match it.item {
                        Item::Symbol(Symbol::State(state)) if it.text == chart[state].decl.name => {
                            chart.path(state)
                        }
                        _ => format!("{}, {}", it.text, it.detail),
                    };
                    let text = RichText::new(&it.text).atom_max_width(0.7 * ui.available_width());
                    let detail = RichText::new(it.detail.replace('\n', " ")).weak();
                    let button = Button::selectable(
                        at == self.picked,
                        (text, detail.atom_shrink(true), Atom::grow()),
                    );
                    let button =
                        button.gap(12.0).truncate().min_size(vec2(ui.available_width(), 0.0));
                    if ui.add(button).accessible_name(name).clicked() {
                        chosen = Some(it);
                    }
                }
            });
            ui.weak(match found.len() {
                0 => "Nothing in the chart has that in it.",
                _ => "The whole name of an event, a variable or a function finds its uses.",
            });
            chosen.map(|it| Reply::Given(it.item))
        })
    }
}
