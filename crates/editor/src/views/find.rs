//! Going to a state by its name.

use egui::{Atom, AtomExt as _, Button, Context, Key, Modifiers, RichText, vec2};
use fsm_chart::StateId;
use fsm_ui::dialog::{Reply, modal, text_field};

use crate::model::Drawing;
use fsm_ide::find_states;

const MAX_SHOWN: usize = 10;

pub struct Find {
    typed: String,
    picked: usize,
    wants_focus: bool,
}

impl Default for Find {
    fn default() -> Self {
        Self { typed: String::new(), picked: 0, wants_focus: true }
    }
}

impl Find {
    pub fn show(&mut self, ctx: &Context, drawing: &Drawing) -> Option<Reply<StateId>> {
        modal(ctx, "Find a state", 520.0, |ui| {
            let [down, up] = [Key::ArrowDown, Key::ArrowUp]
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
            ui.horizontal(|ui| {
                text_field(ui, "Name", &mut self.typed, f32::INFINITY, &mut self.wants_focus);
            });
            let chart = drawing.chart();
            let found = find_states(drawing.chart(), &self.typed);
            let last = found.len().min(MAX_SHOWN).saturating_sub(1);
            self.picked = (self.picked + down).saturating_sub(up).min(last);
            let mut chosen =
                found.get(self.picked).filter(|_| ui.input(|it| it.key_pressed(Key::Enter)));
            ui.spacing_mut().item_spacing.y = 2.0;
            // A steady height keeps the field from moving while it is typed into.
            ui.set_min_height((MAX_SHOWN + 1) as f32 * 24.0);
            for (at, state) in found.iter().enumerate().take(MAX_SHOWN) {
                let decl = &chart[*state].decl;
                let path = chart.path(*state);
                let parents = path.rsplit_once('.').map(|(parents, _)| parents);
                let about = Vec::from_iter(decl.label.as_deref().into_iter().chain(parents));
                let about = RichText::new(about.join(", in ").replace('\n', " ")).weak();
                // The name gives way last, as it tells the states apart.
                let words = (&*decl.name, about.atom_shrink(true), Atom::grow());
                let button = Button::selectable(at == self.picked, words).gap(12.0).truncate();
                if ui
                    .add(button.min_size(vec2(ui.available_width(), 0.0)))
                    .accessible_name(&path)
                    .clicked()
                {
                    chosen = Some(state);
                }
            }
            match found.len() {
                0 => _ = ui.weak("No state has that in its name, label or path."),
                1..=MAX_SHOWN => {}
                all => _ = ui.weak(format!("and {} more", all - MAX_SHOWN)),
            }
            chosen.copied().map(Reply::Given)
        })
    }
}
