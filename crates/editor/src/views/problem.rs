//! How a problem is told.

use egui::{Color32, Ui};
use fsm_chart::{Code, Diagnostic, Lint};
use fsm_ui::prose;
use fsm_ui::theme::Palette;

pub fn colour_of(problem: &Diagnostic, ui: &Ui) -> Color32 {
    if problem.is_error() { Palette::of(ui).error } else { Palette::of(ui).warning }
}

/// Its message, and the control that mends it.
pub fn explain(ui: &mut Ui, problem: &Diagnostic) {
    let help = match problem.code {
        Code::Lint(lint) => hint(lint),
        _ => None,
    };
    show(ui, problem, help.or(problem.help.as_deref().filter(|_| !problem.is_help_for_text)));
}

/// Its message, and what to type.
pub fn explain_for_text(ui: &mut Ui, problem: &Diagnostic) {
    show(ui, problem, problem.help.as_deref());
}

fn show(ui: &mut Ui, problem: &Diagnostic, help: Option<&str>) {
    ui.label(prose(&problem.message, colour_of(problem, ui)));
    if let Some(help) = help {
        ui.label(prose(help, Palette::of(ui).muted));
    }
}

fn hint(lint: Lint) -> Option<&'static str> {
    Some(match lint {
        Lint::Unreachable => "drag a transition to it, or tick Initial",
        Lint::DeadEnd => "drag a transition from its edge, or set its Kind to Final",
        Lint::Shadowed => "drag it higher in the list, or give the one that wins a Guard",
        Lint::Restart => "drag its tail to a parent that does not hold its target",
        Lint::Hides => "give it a Guard, or delete it",
        Lint::Resets => "put a dot before its Target",
        Lint::Stranded => "add a transition with the same Trigger and no Guard",
        Lint::Preempted => "shorten its wait, or lengthen the one that ends its state",
        Lint::Unheard => "add a transition here or in a parent, and pick failed as its Trigger",
        _ => return None,
    })
}
