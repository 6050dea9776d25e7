//! The bar above the canvas that leads between the machine and its behaviours.

use std::collections::BTreeSet;

use egui::{Align, Label, Layout, RichText, Ui};
use fsm_ide::edit::Page;

use super::{Action, View};

/// Shows nothing for a chart with one page.
pub fn page_bar(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.document();
    let chart = &document.expanded;
    let files = BTreeSet::from_iter(chart.behaviours.iter().map(|it| chart.file_at(it.decl.span)));
    let title = |file: usize| match file {
        0 => "Behaviours",
        _ => chart.files[file].source.path(),
    };
    let machine = (!chart.is_library).then(|| (Page::Machine, chart.name()));
    let pages = Vec::from_iter(
        machine.into_iter().chain(files.into_iter().map(|it| (Page::Behaviours(it), title(it)))),
    );
    if pages.len() < 2 && view.session.opened_use().is_none() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (page, title) in pages {
            if ui.selectable_label(page == document.page, title).clicked() {
                view.actions.push(Action::TurnTo(page));
            }
        }
        if let Some(path) = view.session.opened_use()
            && ui.button(format!("Back to {path}")).clicked()
        {
            view.actions.push(Action::GoBack);
        }
    });
    if let Some((library, place)) = document.foreign_library().zip(view.session.place()) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Edit the library").clicked() {
                    view.actions.push(Action::OpenFile(place.with_file_name("").join(library)));
                }
                ui.add(Label::new(RichText::new("This page is another file.").weak()).truncate());
            });
        });
    }
}
