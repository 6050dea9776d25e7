//! The forms for constants, variables, events, functions, tasks and enums.

use egui::{Button, Id, Label, Ui};
use fsm_chart::model::Symbol;
use fsm_chart::{EnumId, StateId};
use fsm_ide::edit::{Declaration, Definition, Edit, Field, Literal, Signature, ValueType};

use super::{controls, heading, presets, remove_button};
use crate::views::{Action, View};

/// Each kind, with its heading and what one is called. A state has only the first two.
const KINDS: [(Declaration, &str, &str); 6] = [
    (Declaration::Const, "Constants", "a constant"),
    (Declaration::Var, "Variables", "a variable"),
    (Declaration::Event, "Events", "an event"),
    (Declaration::Function, "The game's functions", "a function"),
    (Declaration::Task, "The game's tasks", "a task"),
    (Declaration::Enum, "Enums", "an enum"),
];

const BUTTONS_WIDTH: f32 = 92.0;
const FORMULA: &str = "formula…";

pub fn all(ui: &mut Ui, view: &mut View<'_>, owner: StateId) {
    for &(what, title, one) in &KINDS[..if owner == StateId::ROOT { KINDS.len() } else { 2 }] {
        heading(ui, title, |ui| {
            if ui.button("Add").accessible_name(format!("Add {one}")).clicked() {
                view.edit(Edit::Declare { owner, what, name: None });
            }
        });
        for symbol in what.all_in(view.document(), owner) {
            ui.push_id(symbol, |ui| form(ui, view, what, symbol));
        }
    }
    if owner == StateId::ROOT {
        own_functions(ui, view);
        presets::table(ui, view);
        libraries(ui, view);
    }
}

/// Their bodies are code, which is left to the text.
fn own_functions(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.document();
    let functions = (0..document.chart.own_functions.len()).map(Symbol::OwnFunction);
    let functions =
        Vec::from_iter(functions.filter(|&it| document.holds(document.chart.decl(it).span)));
    if !functions.is_empty() {
        heading(ui, "The chart's functions", |_| ());
    }
    for symbol in functions {
        ui.push_id(symbol, |ui| name(ui, view, symbol));
    }
}

/// The values of the constants, to change while the chart runs.
pub fn tuning(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.document();
    let constants =
        document.chart.state_ids().flat_map(|state| Declaration::Const.all_in(document, state));
    let constants =
        Vec::from_iter(constants.filter_map(|symbol| Some((symbol, document.definition(symbol)?))));
    if !constants.is_empty() {
        heading(ui, "Constants", |_| ());
    }
    for (symbol, definition) in constants {
        let Definition::Value { literal, has_type } = definition else { continue };
        ui.push_id(symbol, |ui| {
            ui.horizontal(|ui| {
                let name = Label::new(&document.chart.decl(symbol).name).truncate();
                let size = egui::vec2(ui.available_width() - 118.0, ui.spacing().interact_size.y);
                ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
                    ui.set_min_size(size);
                    ui.add(name);
                });
                value(ui, view, symbol, &literal, has_type);
            });
        });
    }
}

fn form(ui: &mut Ui, view: &mut View<'_>, what: Declaration, symbol: Symbol) {
    let document = view.document();
    let decl = document.chart.decl(symbol);
    let as_text = Field::Definition(symbol);
    let is_typed_into = view.fields.wanted == Some(as_text)
        || view.fields.typing.get(view.session, as_text).is_some()
        || ui.memory(|memory| memory.has_focus(Id::unique(as_text)));
    name(ui, view, symbol);
    ui.indent("parts", |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        match (symbol, document.definition(symbol).filter(|_| !is_typed_into)) {
            (Symbol::Enum(of), _) => variants(ui, view, of),
            (_, Some(Definition::Value { literal, has_type })) => {
                ui.horizontal(|ui| typed_value(ui, view, symbol, &literal, has_type));
            }
            (_, Some(Definition::Signature(old))) => {
                let mut new = old.clone();
                signature(ui, view, what, &decl.name, &mut new);
                if new != old {
                    view.edit(Edit::Define(symbol, Definition::Signature(new)));
                }
            }
            (_, None) => {
                _ = view.field(
                    ui,
                    as_text,
                    &format!("Definition of {}", decl.name),
                    ui.available_width(),
                );
            }
        }
        view.refusal(ui, &[as_text]);
        for error in document.problems_in(decl.span).iter().filter(|problem| problem.is_error()) {
            view.explain_and_mend(ui, error);
        }
    });
    ui.add_space(4.0);
}

fn name(ui: &mut Ui, view: &mut View<'_>, symbol: Symbol) {
    let name = &view.document().chart.decl(symbol).name;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        view.field(
            ui,
            Field::Name(symbol),
            &format!("Name of {name}"),
            ui.available_width() - BUTTONS_WIDTH,
        );
        if ui
            .add(Button::new("Uses").frame_when_inactive(false))
            .accessible_name(format!("Uses of {name}"))
            .clicked()
        {
            view.actions.push(Action::FindUses(name.clone()));
        }
        if remove_button(ui, name) {
            view.edit(Edit::Undeclare(symbol));
        }
    });
    view.refusal(ui, &[Field::Name(symbol)]);
}

fn typed_value(
    ui: &mut Ui,
    view: &mut View<'_>,
    symbol: Symbol,
    literal: &Literal,
    has_type: bool,
) {
    let chart = &view.document().chart;
    let label = format!("Type of {}", chart.decl(symbol).name);
    match controls::type_list(ui, &label, Some(&literal.ty()), ValueType::all(chart), Some(FORMULA))
    {
        Some(Some(ty)) => {
            let has_type = has_type || ty == ValueType::Id;
            view.edit(Edit::Define(
                symbol,
                Definition::Value { literal: ty.convert(chart, Some(literal)), has_type },
            ));
        }
        Some(None) => view.actions.push(Action::Focus(Field::Definition(symbol))),
        None => {}
    }
    value(ui, view, symbol, literal, has_type);
}

fn value(ui: &mut Ui, view: &mut View<'_>, symbol: Symbol, old: &Literal, has_type: bool) {
    let chart = &view.document().chart;
    if let Some((literal, undo_group)) =
        controls::literal(ui, chart, &format!("Value of {}", chart.decl(symbol).name), old)
    {
        view.actions.push(Action::Adjust(
            Edit::Define(symbol, Definition::Value { literal, has_type }),
            undo_group,
        ));
    }
}

fn signature(
    ui: &mut Ui,
    view: &View<'_>,
    what: Declaration,
    name: &str,
    signature: &mut Signature,
) {
    // Only a value can be written in seconds.
    let types = || {
        Vec::from_iter(
            ValueType::all(&view.document().chart)
                .into_iter()
                .filter(|it| *it != ValueType::Duration),
        )
    };
    let mut place = 0;
    signature.params.retain_mut(|(param, ty)| {
        place += 1;
        let row = ui.horizontal(|ui| {
            let typed = controls::name_field(
                ui,
                &format!("Name of value {place} of {name}"),
                param,
                ui.available_width() - 170.0,
            );
            let picked = controls::type_list(
                ui,
                &format!("Type of value {place} of {name}"),
                Some(ty),
                types(),
                None,
            );
            *param = typed.unwrap_or(param.clone());
            *ty = picked.flatten().unwrap_or(ty.clone());
            !remove_button(ui, &format!("value {place} of {name}"))
        });
        row.inner
    });
    ui.horizontal(|ui| {
        if ui.button("Add a value").accessible_name(format!("Add a value to {name}")).clicked() {
            let mut names =
                (1..).map(
                    |number| {
                        if number == 1 { "value".to_owned() } else { format!("value{number}") }
                    },
                );
            let free = names.find(|name| signature.params.iter().all(|it| it.0 != *name));
            signature.params.extend(free.map(|name| (name, ValueType::Integer)));
        }
        if what == Declaration::Function {
            ui.weak("answers");
            let picked = controls::type_list(
                ui,
                &format!("Answer of {name}"),
                signature.result.as_ref(),
                types(),
                Some("nothing"),
            );
            signature.result = picked.unwrap_or(signature.result.clone());
        }
    });
}

fn variants(ui: &mut Ui, view: &mut View<'_>, of: EnumId) {
    let declared = &view.document().chart[of];
    (0..).take(declared.variants.len()).for_each(|at| name(ui, view, Symbol::Variant(of, at)));
    if ui.button("Add a variant").clicked() {
        view.edit(Edit::AddVariant(of));
    }
}

fn libraries(ui: &mut Ui, view: &mut View<'_>) {
    heading(ui, "Libraries", |ui| {
        let found = Id::unique("libraries on hand");
        let menu = ui.menu_button("Add", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let names: Vec<String> = ui.data(|data| data.get_temp(found)).unwrap_or_default();
            if names.is_empty() {
                ui.weak("Save the chart in a folder that has a library.");
            }
            view.actions.extend(
                names.into_iter().filter(|name| ui.button(name).clicked()).map(Action::UseLibrary),
            );
        });
        if menu.response.accessible_name("Add a library").clicked() {
            let names = view.session.unused_libraries();
            ui.data_mut(|data| data.insert_temp(found, names));
        }
    });
    view.document()
        .expanded
        .files
        .iter()
        .skip(1)
        .for_each(|file| _ = ui.add(Label::new(file.source.path()).wrap()));
}
