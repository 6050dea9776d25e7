//! Constants, variables, enums, events and functions.

use egui::Ui;
use fsm_chart::model::Symbol;
use fsm_chart::{EnumId, StateId};

use super::{heading, remove_button};
use crate::views::{View, explain};
use fsm_ide::edit::{Declaration, Edit, Field};

/// Each kind, with its heading and what one is called. A state has only the first two.
const KINDS: [(Declaration, &str, &str); 5] = [
    (Declaration::Const, "Constants", "a constant"),
    (Declaration::Var, "Variables", "a variable"),
    (Declaration::Event, "Events", "an event"),
    (Declaration::Function, "The game's functions", "a function"),
    (Declaration::Enum, "Enums", "an enum"),
];

const REMOVE_WIDTH: f32 = 28.0;

pub fn all(ui: &mut Ui, view: &mut View<'_>, owner: StateId) {
    for &(what, title, one) in &KINDS[..if owner == StateId::ROOT { KINDS.len() } else { 2 }] {
        heading(ui, title, |ui| {
            if ui.button("Add").accessible_name(format!("Add {one}")).clicked() {
                view.edit(Edit::Declare { owner, what, name: None });
            }
        });
        for symbol in what.all_in(view.document(), owner) {
            line(ui, view, symbol);
            if let Symbol::Enum(of) = symbol {
                ui.indent(of, |ui| variants(ui, view, of));
            }
        }
    }
}

fn line(ui: &mut Ui, view: &mut View<'_>, symbol: Symbol) {
    let document = view.document();
    let decl = view.document().chart.decl(symbol);
    let name = Field::Name(symbol);
    let definition = Field::Definition(symbol);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let has_definition = !matches!(symbol, Symbol::Enum(_) | Symbol::Variant(..));
        let room = ui.available_width() - REMOVE_WIDTH;
        let share = if matches!(symbol, Symbol::Function(_)) { 0.56 } else { 0.42 };
        let width = if has_definition { share * room } else { room };
        view.field(ui, name, &format!("Name of {}", decl.name), width);
        if has_definition {
            let width = ui.available_width() - REMOVE_WIDTH;
            view.field(ui, definition, &format!("Definition of {}", decl.name), width);
        }
        if remove_button(ui, &decl.name) {
            view.edit(Edit::Undeclare(symbol));
        }
    });
    view.refusal(ui, &[name, definition]);
    let errors = document.problems_in(decl.span).iter().filter(|problem| problem.is_error());
    errors.for_each(|error| explain(ui, error));
}

fn variants(ui: &mut Ui, view: &mut View<'_>, of: EnumId) {
    let declared = &view.document().chart[of];
    (0..).take(declared.variants.len()).for_each(|at| line(ui, view, Symbol::Variant(of, at)));
    if ui.button("Add a variant").clicked() {
        view.edit(Edit::AddVariant(of));
    }
}
