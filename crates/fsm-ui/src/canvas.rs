//! A chart's picture as a widget, to look at and not to change.

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use fsm_chart::{Chart, StateId};
use fsm_layout::Diagram;
use fsm_layout::metrics::TITLE_HEIGHT;

use crate::theme::Palette;
use crate::{Camera, Highlights, Part, Picture, StateColours};

/// A chart's picture, with its pan and zoom.
#[derive(Clone, Debug)]
pub struct Canvas {
    diagram: Diagram,
    camera: Camera,
    aspect: f32,
    /// The uses of behaviours that are drawn as one box.
    closed: Vec<StateId>,
}

impl Canvas {
    /// Lays out `chart`, for a panel that is about `aspect` times as wide as it is high.
    pub fn new(chart: &Chart, aspect: f32) -> Self {
        let closed = Vec::from_iter(openable(chart));
        Self {
            diagram: Diagram::collapsed(chart, &closed, aspect),
            camera: Camera::default(),
            aspect,
            closed,
        }
    }

    /// Leaves the arrows bare.
    #[must_use]
    pub fn without_labels(mut self) -> Self {
        for arrow in &mut self.diagram.arrows {
            (arrow.label, arrow.label_rect) =
                (String::new(), Rect::from_pos(arrow.path[arrow.path.len() / 2]));
        }
        self
    }

    /// The state or row at `pointer` on the screen, as it was last shown.
    pub fn part_at(&self, pointer: Pos2) -> Option<Part> {
        const REACH: f32 = 4.0;
        let from_screen = self.camera.to_screen().inverse();
        Part::at(&self.diagram, from_screen * pointer, REACH * from_screen.scaling)
    }

    /// Has a button in the corner of each use of a behaviour.
    fn open_or_close(&mut self, ui: &Ui, chart: &Chart, view: Rect) {
        const MIN_SIZE: f32 = 12.0;
        let to_screen = self.camera.to_screen();
        let mut clicked = None;
        for state in openable(chart).filter(|it| self.diagram.nodes[it.index()].is_drawn) {
            let corner = self.diagram.nodes[state.index()].rect.right_top();
            let middle = to_screen * (corner + vec2(-0.5, 0.5) * TITLE_HEIGHT);
            let place = Rect::from_center_size(
                middle,
                egui::Vec2::splat((17.0 * to_screen.scaling).max(MIN_SIZE)),
            );
            if !view.contains_rect(place) {
                continue;
            }
            let is_closed = self.closed.contains(&state);
            let words =
                format!("{} {}", if is_closed { "Open" } else { "Close" }, chart.path(state));
            let button = ui.interact(place, ui.scope_id().with(("use", state)), Sense::click());
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &words));
            let palette = Palette::of(ui);
            let stroke =
                egui::Stroke::new(1.3, if button.hovered() { palette.text } else { palette.muted });
            let sign = place.shrink(0.27 * place.width());
            ui.painter().rect(
                place,
                3.0,
                palette.card,
                egui::Stroke::new(1.0, palette.rule),
                egui::StrokeKind::Inside,
            );
            ui.painter().hline(sign.x_range(), middle.y, stroke);
            if is_closed {
                ui.painter().vline(middle.x, sign.y_range(), stroke);
            }
            clicked = clicked.or(button
                .on_hover_cursor(CursorIcon::PointingHand)
                .on_hover_text(words)
                .clicked()
                .then_some(state));
        }
        if let Some(state) = clicked {
            if self.closed.extract_if(.., |it| *it == state).count() == 0 {
                self.closed.push(state);
            }
            self.diagram = Diagram::collapsed(chart, &self.closed, self.aspect);
            self.camera = Camera::default();
            ui.ctx().request_repaint();
        }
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
        let response =
            match response.hover_pos().and_then(|at| picture.text_at(to_screen.inverse() * at)) {
                Some(text) => response.on_hover_ui_at_pointer(|ui| _ = ui.monospace(text)),
                None => response,
            };
        self.open_or_close(ui, chart, response.rect);
        response
    }
}

fn openable(chart: &Chart) -> impl Iterator<Item = StateId> {
    chart
        .state_ids()
        .filter(|&state| chart[state].behaviour.is_some() && chart.has_substates(state))
}
