//! What the editor draws over the picture: the selection, problems, handles and drags.

use std::collections::BTreeMap;

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, FontId, Id, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, WidgetInfo, vec2,
};
use fsm_chart::{Diagnostic, LineIndex, RowId, StateId};
use fsm_layout::{Arrow, Diagram};
use fsm_ui::theme::Palette;
use fsm_ui::{Picture, paint_arrow};

use super::gesture::{self, Gesture};
use super::hit::{Hit, fold_rect};
use crate::model::Session;
use crate::views::{colour_of, explain};
use fsm_ide::edit::{Edit, Selection};

pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub painter: &'a Painter,
    pub to_screen: TSTransform,
    pub session: &'a Session,
    /// The session's, or what a drag has made of it.
    pub diagram: &'a Diagram,
}

impl Overlay<'_> {
    fn palette(&self) -> Palette {
        Palette::of(self.ui)
    }

    fn rect(&self, state: StateId) -> Rect {
        self.to_screen * self.diagram.nodes[state.index()].rect
    }

    fn arrows(&self, row: RowId) -> impl Iterator<Item = &Arrow> {
        self.diagram.arrows.iter().filter(move |arrow| arrow.row == Some(row))
    }

    /// Where `row` is written in the picture: on its arrow, or as a line of its box.
    fn row_rect(&self, row: RowId) -> Option<Rect> {
        let node = &self.diagram.nodes[self.session.drawing().chart()[row].source.index()];
        let line =
            node.lines.iter().position(|line| line.row == Some(row)).filter(|_| node.is_drawn);
        let line = line.map(|line| node.line_rect(line).shrink2(vec2(4.0, 0.0)));
        Some(self.to_screen * self.arrows(row).next().map(|arrow| arrow.label_rect).or(line)?)
    }

    pub fn paint(&self) {
        let drawing = self.session.drawing();
        for state in drawing.chart().state_ids().skip(1) {
            if drawing.chart().has_substates(state) && drawing.node(state).is_drawn {
                self.fold_sign(state);
            }
        }
        self.outline(self.session.selection(), 1.0);
        // Errors come last, to cover a warning in the same place.
        for is_error in [false, true] {
            let problems =
                drawing.document().problems.iter().filter(|it| it.is_error() == is_error);
            problems.for_each(|problem| self.badge(problem));
        }
        let view = self.painter.clip_rect();
        if self.session.is_blank() {
            self.painter.rect_filled(view, 6.0, self.palette().canvas);
            self.invite(view.center());
        } else if let Some(error) = self.session.document().syntax_error() {
            self.painter.rect_filled(view, 6.0, self.palette().canvas.gamma_multiply(0.6));
            let line = LineIndex::new(self.session.text()).place(error.span.start).line;
            let text = format!("This picture is stale: line {line} of the text does not parse");
            let banner = self.tag(
                view.center_top() + vec2(0.0, 24.0),
                Align2::CENTER_CENTER,
                &text,
                self.palette().error,
            );
            self.announce(banner, Id::unique("stale"), Role::Alert, || text.clone());
        } else if drawing.chart().states.len() == 1 {
            let machine = drawing.node(StateId::ROOT);
            let below = (self.to_screen * machine.rect).center_bottom() + vec2(0.0, 30.0);
            self.invite(if machine.is_drawn { below } else { view.center() });
        }
    }

    /// Says how many agents are in each state, on the corner of its box.
    pub fn census(&self, counts: &BTreeMap<StateId, usize>) {
        for (&state, count) in counts.iter().filter(|it| self.diagram.nodes[it.0.index()].is_drawn)
        {
            let palette = self.palette();
            let galley = self.painter.layout_no_wrap(
                count.to_string(),
                FontId::proportional(12.0),
                palette.canvas,
            );
            let at = self.rect(state).left_top() - vec2(0.0, 2.0);
            let place = Align2::CENTER_CENTER.anchor_size(at, galley.size());
            self.painter.rect_filled(
                place.expand2(vec2(5.0, 0.0)),
                7.0,
                self.session.drawing().colours().solid(state, self.ui),
            );
            self.painter.galley(place.min, galley, palette.canvas);
            let name = || format!("{count} in {}", self.session.drawing().chart().path(state));
            self.announce(place, Id::unique(("census", state)), Role::Label, name);
        }
    }

    fn invite(&self, at: Pos2) {
        let text = "Double-click to add the first state";
        let font = FontId::proportional(16.0);
        self.painter.text(at, Align2::CENTER_CENTER, text, font, self.palette().muted);
    }

    /// Tells screen readers what is in view.
    pub fn describe(&self) {
        let chart = self.session.drawing().chart();
        for state in chart.state_ids().skip(1).filter(|it| self.diagram.nodes[it.index()].is_drawn)
        {
            let name = || format!("State {}", chart.path(state));
            self.announce(self.rect(state), Id::unique(("state", state)), Role::Image, name);
        }
        for (at, arrow) in self.diagram.arrows.iter().enumerate() {
            let name = || {
                format!(
                    "Arrow from {} to {}",
                    chart.path_or_name(arrow.source),
                    chart.path(arrow.target)
                )
            };
            self.announce(
                self.to_screen * arrow.label_rect,
                Id::unique(("arrow", at)),
                Role::Image,
                name,
            );
        }
    }

    fn announce(&self, rect: Rect, id: Id, role: Role, name: impl Fn() -> String) {
        if rect.intersects(self.painter.clip_rect()) {
            self.ui
                .interact(rect, id, Sense::hover())
                .widget_info(|| WidgetInfo::labeled(role, true, name()));
        }
    }

    fn fold_sign(&self, state: StateId) {
        let rect =
            self.to_screen * fold_rect(&self.diagram.nodes[state.index()]).shrink2(vec2(4.5, 6.5));
        let middle = rect.center();
        let stroke = Stroke::new(1.3, self.palette().muted);
        let points = [rect.left_top(), rect.center_bottom(), rect.right_top()];
        let is_shut = self.session.drawing().is_collapsed(state);
        let turned = points.map(|it| if is_shut { middle + (it - middle).rot90() } else { it });
        if rect.width() > 3.0 {
            self.painter.line(turned.into(), stroke);
        }
    }

    fn outline(&self, selection: &Selection, strength: f32) {
        let stroke = Stroke::new(2.0, self.palette().selected.gamma_multiply(strength));
        for &state in &selection.states {
            let is_round = self.session.drawing().chart()[state].kind.is_history();
            let radius = if is_round { 30.0 } else { 7.0 } * self.to_screen.scaling + 2.0;
            self.painter.rect_stroke(
                self.rect(state).expand(1.0),
                radius,
                stroke,
                StrokeKind::Outside,
            );
        }
        for &row in &selection.rows {
            for arrow in self.arrows(row) {
                self.handle(self.to_screen * arrow.path[arrow.path.len() - 1]);
                self.handle(self.to_screen * arrow.handle());
                if self.session.selection().rows.contains(&row) {
                    self.handle(self.to_screen * arrow.path[0]);
                }
            }
            if let Some(rect) = self.row_rect(row) {
                self.painter.rect_stroke(
                    rect,
                    4.0,
                    Stroke { width: 1.2, ..stroke },
                    StrokeKind::Outside,
                );
            }
        }
    }

    fn handle(&self, at: Pos2) {
        self.painter.circle(
            at,
            3.5,
            self.palette().canvas,
            Stroke::new(1.6, self.palette().selected),
        );
    }

    /// The state or transition that `problem` is in.
    fn subject_of(&self, problem: &Diagnostic) -> (StateId, Option<RowId>) {
        let (state, row) = self.session.drawing().document().at(problem.span.start);
        (self.diagram.nodes[state.index()].shown_as, row)
    }

    fn badge_place(&self, problem: &Diagnostic) -> Option<Pos2> {
        let (state, row) = self.subject_of(problem);
        let on_row =
            row.and_then(|row| self.row_rect(row)).map(|it| it.right_center() + vec2(5.0, 0.0));
        on_row.or_else(|| (state != StateId::ROOT).then(|| self.rect(state).right_top()))
    }

    fn badge(&self, problem: &Diagnostic) {
        let Some(at) =
            self.badge_place(problem).filter(|&it| self.painter.clip_rect().contains(it))
        else {
            return;
        };
        let colour = colour_of(problem, self.ui);
        let ink = self.palette().canvas;
        let radius = (14.0 * self.to_screen.scaling).clamp(3.5, 7.5);
        // The shape tells an error from a warning, as well as the colour.
        if problem.is_error() {
            self.painter.circle_filled(at, radius, colour);
        } else {
            let corners =
                [vec2(0.0, -1.2), vec2(1.15, 0.9), vec2(-1.15, 0.9)].map(|it| at + it * radius);
            self.painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
        }
        let mark = Stroke::new(0.25 * radius, ink);
        self.painter.vline(at.x, at.y - 0.55 * radius..=at.y + 0.2 * radius, mark);
        self.painter.circle_filled(at + vec2(0.0, 0.52 * radius), 0.15 * radius, ink);
    }

    pub fn hover(&self, hit: Hit) {
        match hit {
            Hit::State(state) | Hit::Edge(state) | Hit::Fold(state) => {
                let rect = self.rect(state);
                let sides = [
                    rect.center_top(),
                    rect.right_center(),
                    rect.center_bottom(),
                    rect.left_center(),
                ];
                sides.into_iter().for_each(|side| self.handle(side));
            }
            Hit::Space(_) => {}
            _ => self.outline(&hit.selection(self.session.drawing()), 0.6),
        }
    }

    /// The problems whose badge is at `point`, or else the text there in full.
    pub fn tooltip(&self, response: &Response, picture: &Picture<'_>, hit: Hit, point: Pos2) {
        let is_near = |at: Pos2| at.distance(self.to_screen * point) < 10.0;
        let all = self.session.drawing().document().problems.iter();
        let problems: Vec<_> = all.filter(|it| self.badge_place(it).is_some_and(is_near)).collect();
        let text = picture.text_at(point).filter(|_| !matches!(hit, Hit::Edge(_) | Hit::Tip(_)));
        if !problems.is_empty() {
            response.clone().on_hover_ui_at_pointer(|ui| {
                problems.iter().take(4).for_each(|it| explain(ui, it));
            });
        } else if let Some(text) = text {
            response.clone().on_hover_ui_at_pointer(|ui| _ = ui.monospace(text));
        }
    }

    /// Shows a drag, and says what letting go would do.
    pub fn drag(&self, gesture: &Gesture, stroke: gesture::Stroke) {
        let drawing = self.session.drawing();
        let colour = self.palette().selected;
        let [from, to] = [stroke.from, stroke.to].map(|point| self.to_screen * point);
        let arrow = |points: [Pos2; 2]| {
            paint_arrow(self.painter, points.into(), Stroke::new(1.8, colour), 10.0);
        };
        match *gesture {
            Gesture::Lasso { ref kept } => {
                let area = Rect::from_two_pos(from, to);
                let fill = colour.gamma_multiply(0.08);
                self.painter.rect(area, 0.0, fill, Stroke::new(1.0, colour), StrokeKind::Inside);
                self.outline(
                    &gesture::lassoed(drawing, kept, self.to_screen.inverse() * area),
                    0.6,
                );
            }
            Gesture::Link { .. } => arrow([from, to]),
            Gesture::Retarget { anchor, .. } => arrow([self.to_screen * anchor, to]),
            Gesture::HandOver { anchor, .. } => arrow([to, self.to_screen * anchor]),
            Gesture::Pan | Gesture::Carry { .. } | Gesture::Bend(_) | Gesture::MoveLabel(_) => {}
        }
        let (words, state) = match gesture.edit(drawing, stroke) {
            Some(Edit::Nest { parent: StateId::ROOT, .. }) => ("to the top level", StateId::ROOT),
            Some(Edit::Nest { parent, .. }) => ("into", parent),
            Some(Edit::AddState { .. }) => ("to a new state", StateId::ROOT),
            Some(Edit::AddRow { target: Some(to), .. } | Edit::Retarget { to, .. }) => ("to", to),
            Some(Edit::MoveRow { state, .. }) => ("from", state),
            _ => return,
        };
        self.outline(&Selection::state(state), 1.0);
        let text = format!("{words} {}", drawing.chart().path(state));
        self.tag(to + vec2(18.0, 22.0), Align2::LEFT_TOP, text.trim_end(), colour);
    }

    fn tag(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
        let galley =
            self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.5), colour);
        let rect = anchor.anchor_size(at, galley.size());
        let around = rect.expand2(vec2(8.0, 4.0));
        self.painter.rect(
            around,
            5.0,
            self.palette().panel,
            Stroke::new(1.0, colour),
            StrokeKind::Inside,
        );
        self.painter.galley(rect.min, galley, colour);
        around
    }
}
