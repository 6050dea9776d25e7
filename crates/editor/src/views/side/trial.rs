//! "Try it": the user plays the game's part.

use egui::{
    Align, Button, ComboBox, DragValue, Grid, Id, Label, Layout, ProgressBar, Response, RichText,
    TextWrapMode, Ui, vec2,
};
use fsm_chart::{Chart, EventId, StateId, Status, Value};
use fsm_core::Variables;
use fsm_core::interpreter::Interpreter;

use super::{declarations, heading};
use crate::model::{Countdown, Step, Trial};
use crate::views::trial_bar::seconds;
use crate::views::{Action, View};

const MAX_LINES: usize = 40;
const MIN_CELL_WIDTH: f32 = 110.0;

pub fn controls(ui: &mut Ui, view: &mut View<'_>) {
    let running = view.session.trial().and_then(|trial| Some((trial, trial.machine()?)));
    let Some((trial, machine)) = running else {
        if view.document().expanded.is_library {
            ui.weak("A library does not run by itself. Open a machine that uses it.");
            return;
        }
        if let Some(error) = view.document().first_error() {
            ui.label("The chart will run as soon as its errors are mended.");
            view.explain_and_mend(ui, error);
        }
        return;
    };
    let mut steps = Vec::new();

    events(ui, machine.chart(), &mut steps);
    variables(ui, machine, &mut steps);
    answers(ui, trial, machine.chart(), &mut steps);
    declarations::tuning(ui, view);
    super::tests::save_trial(ui, view);
    // What comes and goes is last, so that it moves no control.
    tasks(ui, machine, &mut steps);
    countdowns(ui, trial, machine.chart());
    log(ui, trial, machine.chart());
    view.actions.extend(steps.into_iter().map(Action::Step));
}

fn tasks(ui: &mut Ui, machine: &Interpreter, steps: &mut Vec<Step>) {
    let chart = machine.chart();
    let running =
        Vec::from_iter(machine.active().iter().filter_map(|&state| chart[state].task.as_ref()));
    if !running.is_empty() {
        heading(ui, "Tasks", |_| ());
    }
    for task in running {
        let name = &chart[task.function].decl.name;
        ui.horizontal(|ui| {
            for (verb, status) in [("Finish", Status::Done), ("Fail", Status::Failed)] {
                if ui.button(verb).accessible_name(format!("{verb} {name}")).clicked() {
                    steps.push(Step::EndTask(task.function, status));
                }
            }
            ui.add(Label::new(RichText::new(chart.excerpt(task.span)).monospace()).wrap());
        });
    }
}

fn countdowns(ui: &mut Ui, trial: &Trial, chart: &Chart) {
    let all = trial.countdowns();
    if !all.is_empty() {
        heading(ui, "Timers", |_| ());
    }
    for Countdown { what, ticks_left, ticks } in all {
        ui.add(Label::new(RichText::new(what).monospace().size(11.5)).wrap());
        let left = format!("{} left ({ticks_left} ticks)", seconds(ticks_left.into(), chart.rate));
        let share = ticks.map_or(0.0, |ticks| ticks_left as f32 / ticks as f32);
        ui.add(ProgressBar::new(share).text(left).corner_radius(4).desired_height(18.0));
    }
}

fn events(ui: &mut Ui, chart: &Chart, steps: &mut Vec<Step>) {
    if chart.events.is_empty() {
        return;
    }
    heading(ui, "Send an event", |_| ());
    let (bare, laden): (Vec<EventId>, _) =
        chart.event_ids().partition(|&it| chart[it].params.is_empty());
    ui.horizontal_wrapped(|ui| bare.into_iter().for_each(|it| steps.extend(event(ui, chart, it))));
    for it in laden {
        ui.horizontal_wrapped(|ui| steps.extend(event(ui, chart, it)));
    }
}

/// Only a name that is wider than the panel is cut short. Any other moves to the next line.
fn wrap_mode(ui: &Ui, name: &str) -> TextWrapMode {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let text = ui.painter().layout_no_wrap(name.to_owned(), font, egui::Color32::PLACEHOLDER);
    let room = ui.max_rect().width() - 2.0 * ui.spacing().button_padding.x;
    if text.size().x > room { TextWrapMode::Truncate } else { TextWrapMode::Extend }
}

/// A button that sends `event`, and fields for its payload.
fn event(ui: &mut Ui, chart: &Chart, event: EventId) -> Option<Step> {
    let name = &chart[event].decl.name;
    let button = ui
        .add(Button::new(name).wrap_mode(wrap_mode(ui, name)))
        .accessible_name(format!("Send {name}"));
    let payload = chart[event].params.iter().map(|param| {
        let id = Id::unique(("payload", name, &param.name));
        let kept = ui.data(|data| data.get_temp::<Value>(id)).filter(|it| it.ty() == param.ty);
        let mut value = kept.unwrap_or(param.ty.zero());
        ui.weak(&param.name);
        value_field(ui, chart, &format!("{} of {name}", param.name), &mut value);
        ui.data_mut(|data| data.insert_temp(id, value));
        value
    });
    let payload = payload.collect();
    button.clicked().then_some(Step::Send(event, payload))
}

/// The first cell of a grid's line, which leaves room for the value however long the name is.
fn name_cell(ui: &mut Ui, name: RichText, line: f32) {
    let size =
        vec2(line - MIN_CELL_WIDTH - ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
    let layout = Layout::left_to_right(Align::Center);
    ui.allocate_ui_with_layout(size, layout, |ui| ui.add(Label::new(name).truncate()));
}

fn variables(ui: &mut Ui, machine: &Interpreter, steps: &mut Vec<Step>) {
    let chart = machine.chart();
    if !chart.vars.is_empty() {
        heading(ui, "Variables", |_| ());
    }
    let line = ui.available_width();
    Grid::new("variables").num_columns(2).min_col_width(MIN_CELL_WIDTH).show(ui, |ui| {
        for (var, mut value) in chart
            .var_ids()
            .filter(|&var| chart[var].kind.is_written() || Some(var) == chart.preset_var)
            .filter_map(|var| Some((var, machine.get(var)?)))
        {
            let owner = chart[var].state;
            let name = &chart[var].decl.name;
            if owner == StateId::ROOT {
                name_cell(ui, name.into(), line);
                if value_field(ui, chart, &format!("Value of {name}"), &mut value).changed() {
                    steps.push(Step::Set(var, value));
                }
            } else {
                // A state's variables are its own: the game cannot write them either.
                name_cell(
                    ui,
                    RichText::new(format!("{}.{name}", chart[owner].decl.name)).weak(),
                    line,
                );
                ui.weak(if machine.is_active(owner) {
                    chart.show(value)
                } else {
                    "not active".to_owned()
                });
            }
            ui.end_row();
        }
    });
}

fn answers(ui: &mut Ui, trial: &Trial, chart: &Chart, steps: &mut Vec<Step>) {
    let answers: Vec<_> = chart
        .function_ids()
        .filter(|&it| chart[it].task.is_none())
        .filter_map(|it| Some((it, trial.answer(it)?)))
        .collect();
    if !answers.is_empty() {
        heading(ui, "The game's answers", |_| ());
    }
    let line = ui.available_width();
    Grid::new("answers").num_columns(2).min_col_width(MIN_CELL_WIDTH).show(ui, |ui| {
        for (function, mut value) in answers {
            let name = &chart[function].decl.name;
            name_cell(ui, format!("{name}()").into(), line);
            if value_field(ui, chart, &format!("Answer of {name}"), &mut value).changed() {
                steps.push(Step::Answer(function, value));
            }
            ui.end_row();
        }
    });
}

fn value_field(ui: &mut Ui, chart: &Chart, name: &str, value: &mut Value) -> Response {
    // While it is typed into, the running machine must not write over it.
    let frozen = Id::unique(("typed value", name));
    *value = ui
        .data(|data| data.get_temp::<Value>(frozen))
        .filter(|it| it.ty() == value.ty())
        .unwrap_or(*value);
    let before = *value;
    let mut response = match value {
        Value::Bool(value) => ui.checkbox(value, if *value { "true" } else { "false" }),
        Value::I32(value) => ui.add(DragValue::new(value).update_while_editing(false)),
        Value::F32(value) => ui.add(DragValue::new(value).speed(0.1).update_while_editing(false)),
        Value::Id(id) => {
            let is_none = *id == fsm_chart::Id::NONE;
            let mut number = if is_none { -1 } else { id.0 as i64 };
            let field = DragValue::new(&mut number).range(-1..=i64::from(i32::MAX)).speed(0.1);
            let field =
                field.custom_formatter(
                    |it, _| if it < 0.0 { "none".to_owned() } else { it.to_string() },
                );
            let response = ui.add(field);
            *id = u64::try_from(number).map_or(fsm_chart::Id::NONE, fsm_chart::Id);
            response
        }
        Value::Enum(of, picked) => {
            let menu = ComboBox::from_id_salt(name).selected_text(chart.show(before)).truncate();
            let variants = chart[*of].variants.iter().zip(0..);
            menu.show_ui(ui, |ui| {
                variants.for_each(|(it, at)| _ = ui.selectable_value(picked, at, &it.name));
            })
            .response
        }
    };
    if value.to_bits() != before.to_bits() {
        response.mark_changed();
    }
    let is_typed_into = response.has_focus() && ui.ctx().text_edit_focused();
    ui.data_mut(|data| {
        if is_typed_into {
            data.insert_temp(frozen, *value);
        } else {
            data.remove::<Value>(frozen);
        }
    });
    response.accessible_name(name)
}

fn log(ui: &mut Ui, trial: &Trial, chart: &Chart) {
    heading(ui, "What happened, latest first", |_| ());
    if trial.log().is_empty() {
        ui.weak("Nothing yet.");
    }
    for log_line in trial.log().iter().rev().take(MAX_LINES) {
        let times =
            if log_line.times > 1 { format!(" ({} times)", log_line.times) } else { String::new() };
        let text = RichText::new(format!("{}{times}", log_line.text)).monospace().size(11.5);
        let text = if log_line.is_trouble { text.color(ui.visuals().warn_fg_color) } else { text };
        ui.horizontal_top(|ui| {
            let when =
                format!("{:>5} {:>7}", log_line.tick, seconds(log_line.tick as f64, chart.rate));
            ui.label(RichText::new(when).monospace().size(11.5).weak());
            ui.add(Label::new(text).wrap());
        });
    }
}
