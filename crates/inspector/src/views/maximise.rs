//! The button that has a panel fill the window.

use egui::{Align2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use fsm_ui::theme::Palette;

use super::View;

const SIZE: Vec2 = Vec2::splat(22.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    World,
    Graph,
    Timeline,
    Side,
}

/// Among other widgets.
pub fn button(ui: &mut Ui, view: &mut View, area: Area) {
    let (_, place) = ui.allocate_space(SIZE);
    button_at(ui, view, area, place);
}

/// Over the top right corner of `picture`.
pub fn corner_button(ui: &Ui, view: &mut View, area: Area, picture: Rect) {
    button_at(ui, view, area, Align2::RIGHT_TOP.align_size_within_rect(SIZE, picture.shrink(4.0)));
}

fn button_at(ui: &Ui, view: &mut View, area: Area, place: Rect) {
    let is_maximised = view.maximised == Some(area);
    let words = match area {
        _ if is_maximised => "Show all panels",
        Area::World => "Maximise the world",
        Area::Graph => "Maximise the graph",
        Area::Timeline => "Maximise the timeline",
        Area::Side => "Maximise the side panel",
    };
    let response = ui.interact(place, ui.scope_id().with(words), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, words));
    let palette = Palette::of(ui);
    ui.painter().rect_filled(place, 4.0, ui.style().interact(&response).weak_bg_fill);
    let (corner, arm) = if is_maximised { (2.0, 3.5) } else { (5.5, -3.5) };
    for outward in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
        let corner = place.center() + corner * outward;
        let points =
            vec![corner + vec2(arm * outward.x, 0.0), corner, corner + vec2(0.0, arm * outward.y)];
        ui.painter().line(points, Stroke::new(1.3, palette.text));
    }
    if response.on_hover_text(words).clicked() {
        view.maximised = (!is_maximised).then_some(area);
    }
}
