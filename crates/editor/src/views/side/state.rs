//! The form for one state, or for the machine.

use egui::{Button, Checkbox, CollapsingHeader, ComboBox, RichText, Ui};
use fsm_chart::model::{Appearance, Colour, Symbol};
use fsm_chart::syntax::ast::Hook;
use fsm_chart::{StateId, StateKind};

use super::{declarations, form_line, heading, rows};
use crate::commands::Command;
use crate::views::{KINDS, View};
use fsm_ide::edit::{Edit, Field, Rule};

pub fn form(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let chart = &view.document().chart;
    if state == StateId::ROOT && chart.is_library {
        ui.weak("Select a behaviour, or double-click the canvas to add one.");
        return;
    }
    view.labelled(
        ui,
        if state == StateId::ROOT { "Machine" } else { "Name" },
        Field::Name(Symbol::State(state)),
    );
    view.labelled(ui, "Label", Field::Label(state));
    match chart[state].parent {
        Some(_) if chart.is_definition(state) => {
            view.labelled(ui, "Arguments", Field::Params(state));
        }
        Some(parent) => form_line(ui, "Kind", |ui| kind(ui, view, state, parent)),
        None => view.labelled(ui, "Rate", Field::Rate),
    }
    for (name, field) in extras(view, state, true) {
        extra(ui, view, name, field);
    }
    if view.document().definition_of(state).is_some() {
        form_line(ui, "", |ui| {
            if ui.button("Open its behaviour").clicked() {
                view.actions.push(crate::views::Action::OpenUse(state));
            }
        });
    }
    if chart[state].kind.is_history() {
        view.labelled(ui, "Default", Field::Entry(state));
    }
    let own = view.document().problems.iter().filter(|it| it.span == chart[state].decl.name_span);
    own.for_each(|problem| view.explain_and_mend(ui, problem));

    if !chart[state].kind.is_history() {
        heading(ui, "Transitions, first wins", |ui| {
            if ui
                .add(Button::new("Add a transition"))
                .on_hover_text("Or drag from the state's edge (R)")
                .clicked()
            {
                view.actions.push(crate::views::Action::Run(Command::AddRow));
            }
        });
        rows::own(ui, view, state);
        rows::inherited(ui, view, state);
        heading(ui, "Actions", |_| ());
        for (name, hook) in [("Enter", Hook::Enter), ("Update", Hook::Update), ("Exit", Hook::Exit)]
        {
            view.labelled(ui, name, Field::Hook(state, hook));
            let problems = view
                .document()
                .span_of(Field::Hook(state, hook))
                .map(|it| view.document().problems_in(it));
            problems.into_iter().flatten().for_each(|problem| view.explain_and_mend(ui, problem));
        }
    }
    ui.add_space(6.0);
    more(ui, view, state);
}

/// The fields for arguments, a behaviour and a task, as far as `state` can have them.
fn extras(view: &View<'_>, state: StateId, are_written: bool) -> Vec<(&'static str, Field)> {
    let chart = &view.document().chart;
    let is_state = state != StateId::ROOT && !chart[state].kind.is_history();
    let is_behaviour = chart.is_definition(state);
    let is_use = view.document().span_of(Field::Behaviour(state)).is_some();
    let fields = [
        (!is_behaviour, "Arguments", Field::Params(state)),
        (
            is_use || !is_behaviour && chart[state].kind == StateKind::Leaf,
            "Behaviour",
            Field::Behaviour(state),
        ),
        (!is_use, "Task", Field::Run(state)),
        (true, "Score", Field::Rule(state, Rule::Score)),
        (chart[state].kind == StateKind::Compound, "Choose", Field::Rule(state, Rule::Choose)),
        (true, "Buffer", Field::Rule(state, Rule::Buffer)),
    ];
    let fitting =
        fields.into_iter().filter(|it| is_state && it.0).map(|(_, name, field)| (name, field));
    fitting.filter(|it| view.document().span_of(it.1).is_some() == are_written).collect()
}

fn extra(ui: &mut Ui, view: &mut View<'_>, name: &str, field: Field) {
    view.labelled(ui, name, field);
    let problems = view.document().span_of(field).map(|it| view.document().problems_in(it));
    problems.into_iter().flatten().for_each(|problem| view.explain_and_mend(ui, problem));
}

fn kind(ui: &mut Ui, view: &mut View<'_>, state: StateId, parent: StateId) {
    let chart = &view.document().chart;
    let keyword = view.document().keyword(state);
    let current = KINDS.iter().find(|(kind, _)| *kind == keyword).map_or("", |(_, name)| name);
    let menu = ComboBox::from_id_salt("kind").selected_text(current).show_ui(ui, |ui| {
        for (kind, name) in KINDS {
            if ui.selectable_label(kind == keyword, name).clicked() {
                view.edit(Edit::SetKind(state, kind));
            }
        }
    });
    menu.response.accessible_name("Kind of state");
    if chart[parent].kind == StateKind::Compound {
        ui.add_space(8.0);
        let mut is_initial = view.session.drawing().node(state).is_initial;
        let checkbox = ui.add(Checkbox::new(&mut is_initial, "Initial"));
        if checkbox.on_hover_text("Its parent starts in it. To clear this, mark another.").clicked()
        {
            view.edit(Edit::MakeInitial(state));
        }
    }
}

fn colour(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let appearance = &view.document().chart[state].appearance;
    let name = |ui: &Ui, colour: Option<Colour>| match colour {
        Some(colour) => RichText::new(colour.name()).color(fsm_ui::shade(colour.into(), ui)),
        None => RichText::new("automatic"),
    };
    let menu = ComboBox::from_id_salt("colour")
        .height(320.0)
        .selected_text(name(ui, appearance.colour))
        .show_ui(ui, |ui| {
            for colour in [None].into_iter().chain(Colour::all().map(Some)) {
                if ui.selectable_label(colour == appearance.colour, name(ui, colour)).clicked() {
                    view.edit(Edit::SetAppearances(vec![(
                        state,
                        Appearance { colour, ..appearance.clone() },
                    )]));
                }
            }
        });
    menu.response.accessible_name("Colour of state");
}

/// What most states do without.
fn more(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let chart = &view.document().chart;
    let has_values = state != StateId::ROOT && !chart[state].kind.is_history();
    let is_used =
        has_values && chart[state].vars.iter().any(|&it| chart.is_declared(Symbol::Var(it)));
    CollapsingHeader::new("More").id_salt(("more", state)).default_open(is_used).show_unindented(
        ui,
        |ui| {
            for (name, field) in extras(view, state, false) {
                extra(ui, view, name, field);
            }
            if state != StateId::ROOT {
                form_line(ui, "Colour", |ui| colour(ui, view, state));
                view.labelled(ui, "Note", Field::Note(state));
            }
            view.labelled(ui, "Docs", Field::Docs(state));
            view.labelled(ui, "Attributes", Field::Attributes(state));
            if !chart[state].children.is_empty() {
                view.labelled(ui, "Starts in", Field::Entry(state));
            }
            if has_values {
                declarations::all(ui, view, state);
            }
        },
    );
}
