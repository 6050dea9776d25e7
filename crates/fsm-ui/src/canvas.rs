//! A chart's picture as a widget, to look at and not to change.

use std::sync::Arc;

use egui::{
    Align2, CursorIcon, FontId, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use fsm_chart::{Chart, StateId};
use fsm_layout::Diagram;
use fsm_layout::metrics::TITLE_HEIGHT;

use crate::camera::{READABLE, middle_showing};
use crate::folding::{self, Folding};
use crate::theme::{MIN_TEXT, Palette};
use crate::{Camera, Highlights, Part, Picture, StateColours};

const BUTTON_SIZE: f32 = 17.0;

/// A chart's picture, with its pan and zoom. One too large to read whole follows the active state.
#[derive(Clone, Debug)]
pub struct Canvas {
    folding: Folding,
    diagram: Arc<Diagram>,
    full_width: f32,
    camera: Camera,
    /// The point of the diagram that is in the middle of the view, while that follows.
    middle: Option<Pos2>,
    /// The active leaves, the one entered last first.
    leaves: Vec<StateId>,
    /// The state last opened or closed. It is kept in view until another is entered.
    clicked: Option<StateId>,
}

impl Canvas {
    /// Lays out `chart`, for a panel that is about `aspect` times as wide as it is high.
    pub fn new(chart: &Chart, aspect: f32, has_labels: bool) -> Self {
        let mut folding = Folding::new(chart, aspect, has_labels);
        let diagram = folding.diagram(chart);
        let full_width = if folding.follows() {
            f32::INFINITY
        } else {
            Camera::view_size(diagram.bounds.size(), READABLE).x.ceil()
        };
        Self {
            diagram,
            full_width,
            folding,
            camera: Camera::default(),
            middle: None,
            leaves: Vec::new(),
            clicked: None,
        }
    }

    /// The width that it needs to leave nothing out.
    pub fn full_width(&self) -> f32 {
        self.full_width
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
        let leaves =
            Vec::from_iter(lit.active.iter().copied().filter(|&state| chart[state].kind.is_leaf()));
        response.widget_info(|| {
            let paths = Vec::from_iter(leaves.iter().map(|&state| chart.path(state)));
            WidgetInfo::labeled(Role::Image, true, format!("State graph, in {}", paths.join(", ")))
        });

        let room = Camera::room(response.rect, READABLE);
        let diagram = self.folding.fitted(chart, &lit.active, room);
        let is_new = !Arc::ptr_eq(&diagram, &self.diagram);
        self.diagram = diagram;
        if is_new || response.double_clicked() {
            self.middle = None;
            self.camera.fit();
        }
        self.camera.aim(response.rect, self.diagram.bounds, 1.5);
        self.follow(ui, &leaves, room);
        if response.dragged() {
            self.camera.pan(response.drag_delta());
        }
        self.camera.zoom_on_scroll(ui, &response);
        let to_screen = self.camera.to_screen();

        painter.rect_filled(response.rect, 6.0, Palette::of(ui).canvas);
        let picture = Picture { chart, diagram: &self.diagram, colours, lit, min_text: MIN_TEXT };
        picture.paint(ui, &painter, to_screen);
        let response =
            match response.hover_pos().and_then(|at| picture.text_at(to_screen.inverse() * at)) {
                Some(text) => response.on_hover_ui_at_pointer(|ui| _ = ui.monospace(text)),
                None => response,
            };
        for state in folding::parents(chart) {
            if self.buttons(ui, chart, state, response.rect) {
                self.clicked = Some(state);
                ui.ctx().request_repaint();
            }
        }
        response
    }

    fn follow(&mut self, ui: &Ui, leaves: &[StateId], room: Vec2) {
        self.leaves.retain(|leaf| leaves.contains(leaf));
        for &leaf in leaves {
            if !self.leaves.contains(&leaf) {
                self.leaves.insert(0, leaf);
                self.clicked = None;
            }
        }
        let wanted = self.clicked.as_ref().map_or(&self.leaves[..], std::slice::from_ref);
        let mut boxes = wanted.iter().map(|state| self.diagram.nodes[state.index()].rect);
        let first = boxes.next().unwrap_or(self.diagram.bounds);
        // As many of the active leaves as fit together.
        let part = boxes.fold(first, |part, next| {
            let both = part.union(next);
            if both.width() <= room.x && both.height() <= room.y { both } else { part }
        });
        let middle =
            middle_showing(part, self.diagram.bounds, room, self.middle.unwrap_or(part.center()));
        let seconds = if self.middle.replace(middle).is_some() {
            2.0 * ui.style().animation_time
        } else {
            0.0
        };
        let [x, y] = [0, 1].map(|axis| {
            ui.ctx().animate_value_with_time(
                ui.scope_id().with(("follow", axis)),
                middle[axis],
                seconds,
            )
        });
        self.camera.keep_readable(if seconds > 0.0 { Pos2::new(x, y) } else { middle }, READABLE);
    }

    /// Draws the buttons in the corner of a parent, and says whether one was clicked.
    fn buttons(&mut self, ui: &Ui, chart: &Chart, state: StateId, view: Rect) -> bool {
        let node = &self.diagram.nodes[state.index()];
        let to_screen = self.camera.to_screen();
        let size = BUTTON_SIZE * to_screen.scaling.min(1.2);
        let middle = to_screen * (node.rect.right_top() + vec2(-0.5, 0.5) * TITLE_HEIGHT);
        let place = Rect::from_center_size(middle, Vec2::splat(size));
        if !node.is_drawn || size < MIN_TEXT || !view.contains_rect(place) {
            return false;
        }
        let is_open = self.diagram.nodes[state.index() + 1].is_drawn;
        let (sign, verb) = if is_open { ("−", "Close") } else { ("+", "Open") };
        if button(ui, place, sign, &format!("{verb} {}", chart.path(state)), false) {
            self.folding.set_open(state, !is_open);
            return true;
        }
        let beside = place.translate(vec2(-size - 3.0, 0.0));
        let can_pin = is_open && self.folding.follows() && view.contains_rect(beside);
        if can_pin
            && button(
                ui,
                beside,
                "📌",
                &format!("Keep {} open", chart.path(state)),
                self.folding.is_pinned(state),
            )
        {
            self.folding.toggle_pin(state);
            return true;
        }
        false
    }
}

fn button(ui: &Ui, place: Rect, sign: &str, words: &str, is_on: bool) -> bool {
    let palette = Palette::of(ui);
    let response = ui.interact(place, ui.scope_id().with(words), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, words));
    let ink = match (is_on, response.hovered()) {
        (true, _) => palette.accent,
        (false, true) => palette.text,
        (false, false) => palette.muted,
    };
    ui.painter().rect(place, 3.0, palette.card, Stroke::new(1.0, palette.rule), StrokeKind::Inside);
    ui.painter().text(place.center(), Align2::CENTER_CENTER, sign, FontId::proportional(12.0), ink);
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(words).clicked()
}
