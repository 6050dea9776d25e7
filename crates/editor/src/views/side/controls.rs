//! The controls that stand for a type, a value and a name.

use egui::{ComboBox, DragValue, Id, Response, TextEdit, Ui};
use fsm_chart::Chart;
use fsm_ide::edit::{Literal, ValueType};

use crate::model::UndoGroup;

/// A checkbox, a number, a duration or a list. Gives the new value, and the group to undo that with.
pub fn literal(
    ui: &mut Ui,
    chart: &Chart,
    name: &str,
    old: &Literal,
) -> Option<(Literal, UndoGroup)> {
    fn number<T: egui::emath::Numeric>(value: &mut T) -> DragValue<'_> {
        DragValue::new(value).update_while_editing(false)
    }
    let mut new = old.clone();
    let response = match &mut new {
        Literal::Bool(value) => ui.checkbox(value, ""),
        Literal::Integer(value) => ui.add(number(value).speed(0.3)),
        Literal::Number(value) => ui.add(number(value).speed(0.05).min_decimals(1)),
        Literal::Seconds(value) => ui.add(
            number(value)
                .speed(0.02)
                .max_decimals(3)
                .suffix(" s")
                .range(0.001..=1e6)
                .clamp_existing_to_range(false),
        ),
        Literal::NoId => ui.weak("none"),
        Literal::Variant(of, picked) => {
            let variants =
                chart.enums.iter().filter(|it| it.decl.name == *of).flat_map(|it| &it.variants);
            let list = ComboBox::from_id_salt(name).selected_text(&*picked).width(60.0).truncate();
            list.show_ui(ui, |ui| {
                variants.for_each(|it| _ = ui.selectable_value(picked, it.name.clone(), &it.name));
            })
            .response
        }
    };
    let undo_group = undo_group(&response);
    response.accessible_name(name);
    (new != *old).then_some((new, undo_group))
}

/// The same for all changes of one drag.
fn undo_group(response: &Response) -> UndoGroup {
    let ctx = &response.ctx;
    let pressed_at =
        ctx.input(|input| input.pointer.press_start_time()).filter(|_| response.dragged());
    UndoGroup(pressed_at.unwrap_or_else(|| ctx.input(|input| input.time)).to_bits())
}

/// A list of `choices` and, under the name `other`, of none of them. Gives what was picked.
pub fn type_list(
    ui: &mut Ui,
    name: &str,
    old: Option<&ValueType>,
    choices: Vec<ValueType>,
    other: Option<&str>,
) -> Option<Option<ValueType>> {
    let mut picked = None;
    let shown = old.map(ValueType::title).or(other).unwrap_or_default();
    ui.allocate_ui([126.0, ui.spacing().interact_size.y].into(), |ui| {
        let list = ComboBox::from_id_salt(name)
            .selected_text(shown)
            .width(126.0)
            .height(400.0)
            .truncate()
            .show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for choice in choices.into_iter().map(Some).chain(other.map(|_| None)) {
                    let title = choice
                        .as_ref()
                        .map(ValueType::title)
                        .or(other)
                        .unwrap_or_default()
                        .to_owned();
                    if ui.selectable_label(choice.as_ref() == old, title).clicked()
                        && choice.as_ref() != old
                    {
                        picked = Some(choice);
                    }
                }
            });
        list.response.accessible_name(name);
    });
    picked
}

/// A field for a name. Gives what was typed, once the field is left.
pub fn name_field(ui: &mut Ui, label: &str, old: &str, width: f32) -> Option<String> {
    let id = Id::unique(("name", label));
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| old.to_owned());
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .font(crate::views::highlight::FONT)
        .desired_width(width);
    let response = ui.add(field).accessible_name(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_cancelled && text.trim() != old).then(|| text.trim().to_owned())
}
