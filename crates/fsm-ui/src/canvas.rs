//! A chart's picture as a widget, to look at and not to change.

use egui::{Pos2, Response, Role, Sense, Ui, WidgetInfo};
use fsm_chart::Chart;
use fsm_layout::Diagram;

use crate::theme::Palette;
use crate::{Camera, Highlights, Part, Picture, StateColours};

/// A chart's picture, with its pan and zoom.
#[derive(Clone, Debug)]
pub struct Canvas {
    diagram: Diagram,
    camera: Camera,
}

impl Canvas {
    /// Lays out `chart`, for a panel that is about `aspect` times as wide as it is high.
    pub fn new(chart: &Chart, aspect: f32) -> Self {
        Self { diagram: Diagram::new(chart, aspect), camera: Camera::default() }
    }

    /// Leaves the arrows bare.
    #[must_use]
    pub fn without_labels(mut self) -> Self {
        for arrow in &mut self.diagram.arrows {
            (arrow.label, arrow.label_rect) =
                (String::new(), egui::Rect::from_pos(arrow.path[arrow.path.len() / 2]));
        }
        self
    }

    /// The state or row at `pointer` on the screen, as it was last shown.
    pub fn part_at(&self, pointer: Pos2) -> Option<Part> {
        const REACH: f32 = 4.0;
        let from_screen = self.camera.to_screen().inverse();
        Part::at(&self.diagram, from_screen * pointer, REACH * from_screen.scaling)
    }

    /// Fills the rest of `ui`. `chart` must be the one that it was made with.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        chart: &Chart,
        colours: &StateColours,
        lit: &Highlights,
    ) -> Response {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| {
            let leaves: Vec<_> = lit
                .active
                .iter()
                .filter(|&&state| chart[state].kind.is_leaf())
                .map(|&state| chart.path(state))
                .collect();
            WidgetInfo::labeled(Role::Image, true, format!("State graph, in {}", leaves.join(", ")))
        });
        let to_screen = self.camera.update(ui, &response, self.diagram.bounds, 1.5);
        painter.rect_filled(response.rect, 6.0, Palette::of(ui).canvas);
        let picture = Picture { chart, diagram: &self.diagram, colours, lit };
        picture.paint(ui, &painter, to_screen);
        match response.hover_pos().and_then(|at| picture.text_at(to_screen.inverse() * at)) {
            Some(text) => response.on_hover_ui_at_pointer(|ui| _ = ui.monospace(text)),
            None => response,
        }
    }
}
