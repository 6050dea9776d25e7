//! The chart's tests with their results, and the field that makes one of a trial.

use egui::{Align, Button, Id, Label, Layout, RichText, TextEdit, Ui};
use fsm_chart::LineIndex;
use fsm_chart::syntax::visible;
use fsm_ide::edit::Edit;
use fsm_test::Failure;
use fsm_ui::theme::Palette;

use super::{Tab, heading, remove_button};
use crate::views::{Action, View};

pub fn list(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.session.document();
    let tests = &document.expanded.tests;
    let runs = view.tests;
    if document.expanded.is_library {
        ui.weak("A library has no tests of its own. Open a machine that uses it.");
        return;
    } else if tests.is_empty() {
        ui.weak("This chart has no tests. Play a run in Try it, and save it as one.");
        view.actions
            .extend(ui.button("Go to Try it").clicked().then_some(Action::SwitchTo(Tab::Try)));
        return;
    }
    match document.first_error() {
        Some(error) => {
            ui.label("The tests will run as soon as the chart's errors are mended.");
            view.explain_and_mend(ui, error);
        }
        None => {
            let passed =
                (0..tests.len()).filter(|&it| matches!(runs.outcome(it), Some(Ok(())))).count();
            heading(ui, &format!("{passed} of {} pass", tests.len()), |_| ());
        }
    }
    for (at, test) in tests.iter().enumerate() {
        let name = visible(&test.name);
        let (verdict, colour) = match runs.outcome(at) {
            Some(Ok(())) => ("passes", Palette::of(ui).muted),
            Some(Err(_)) => ("fails", Palette::of(ui).error),
            None => ("…", Palette::of(ui).muted),
        };
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            view.actions
                .extend(remove_button(ui, &name).then_some(Action::Edit(Edit::RemoveTest(at))));
            ui.add_sized(
                [42.0, ui.spacing().interact_size.y],
                Label::new(RichText::new(verdict).color(colour)),
            );
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                let button = ui.add(Button::new(&*name).frame_when_inactive(false).wrap());
                view.actions.extend(
                    button
                        .on_hover_text("Show it in the text")
                        .clicked()
                        .then_some(Action::Jump(test.name_span)),
                );
            });
        });
        if let Some(Err(failure)) = runs.outcome(at) {
            ui.indent(at, |ui| why(ui, view, at, failure));
        }
    }
}

fn why(ui: &mut Ui, view: &mut View<'_>, test: usize, failure: &Failure) {
    let chart = &view.session.document().expanded;
    let step = failure.diagnostic.span;
    let line = LineIndex::new(&chart.source).place(step.start).line;
    if ui.link(format!("Line {line}, on tick {}", failure.tick)).clicked() {
        view.actions.push(Action::Jump(step));
    }
    ui.add(Label::new(fsm_ui::prose(&failure.cause, Palette::of(ui).error)).wrap());
    for line in failure.diagnostic.help.iter().flat_map(|help| help.lines()) {
        ui.add(Label::new(fsm_ui::prose(line.trim(), Palette::of(ui).muted)).wrap());
    }
    view.actions
        .extend(ui.button("Open in the inspector").clicked().then_some(Action::InspectTest(test)));
}

pub fn save_trial(ui: &mut Ui, view: &mut View<'_>) {
    heading(ui, "Keep this run as a test", |_| ());
    let id = Id::unique("name of the test");
    let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let button = ui
            .add_enabled(!name.trim().is_empty(), Button::new("Save"))
            .accessible_name("Save as a test");
        let field =
            TextEdit::singleline(&mut name).hint_text("what it shows").desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Name of the test");
        let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter));
        if (button.clicked() || is_entered) && !name.trim().is_empty() {
            view.actions.push(Action::SaveTrial(name.trim().to_owned()));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, name));
}
