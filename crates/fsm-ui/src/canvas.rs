//! Draws a chart as boxes and arrows.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind,
    Ui, WidgetInfo, vec2,
};
use fsm_chart::{Chart, RowId, StateId, StateKind};
use fsm_layout::metrics::{CODE_FONT, INSET, TITLE_FONT, TITLE_HEIGHT};
use fsm_layout::{Arrow, Diagram, Node, arrowhead};

use crate::theme::Palette;
use crate::{Camera, StateColours};

/// What to light up.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    /// The active states, in written order.
    pub active: Vec<StateId>,
    /// Rows that have fired, each with its brightness from 0 to 1.
    pub rows: Vec<(RowId, f32)>,
}

impl Highlights {
    fn glow(&self, row: RowId) -> f32 {
        self.rows.iter().filter(|(lit, _)| *lit == row).map(|&(_, glow)| glow).fold(0.0, f32::max)
    }
}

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
        let pen = Pen { ui, painter, to_screen, palette: Palette::of(ui), chart, colours, lit };
        pen.painter.rect_filled(response.rect, 6.0, pen.palette.canvas);

        let is_visible = |rect: Rect| (to_screen * rect.expand(30.0)).intersects(response.rect);
        for (state, node) in chart
            .state_ids()
            .zip(&self.diagram.nodes)
            .filter(|(_, node)| node.is_drawn && is_visible(node.rect))
        {
            pen.node(state, node);
        }
        let arrows = || {
            self.diagram
                .arrows
                .iter()
                .filter(|arrow| is_visible(Rect::from_points(&arrow.path).union(arrow.label_rect)))
        };
        arrows().for_each(|arrow| pen.arrow(arrow));
        arrows().for_each(|arrow| pen.label(arrow));

        match response
            .hover_pos()
            .and_then(|pointer| self.text_at(chart, to_screen.inverse() * pointer))
        {
            Some(text) => response.on_hover_ui_at_pointer(|ui| _ = ui.monospace(text)),
            None => response,
        }
    }

    /// In full, whatever may have been shortened at `point`.
    fn text_at(&self, chart: &Chart, point: Pos2) -> Option<String> {
        if let Some(arrow) =
            self.diagram.arrows.iter().find(|arrow| arrow.label_rect.contains(point))
        {
            return Some(chart.excerpt(chart[arrow.row].span));
        }
        let (state, node) = chart
            .state_ids()
            .zip(&self.diagram.nodes)
            .find(|(_, node)| node.is_drawn && node.header().contains(point))?;
        let line = (0..node.lines.len()).find(|&line| node.line_rect(line).contains(point));
        Some(match line.and_then(|line| node.lines[line].row) {
            Some(row) => chart.excerpt(chart[row].span),
            None => format!("{}\n{}", chart.path_or_name(state), chart[state].decl.docs)
                .trim_end()
                .to_owned(),
        })
    }
}

struct Pen<'a> {
    ui: &'a Ui,
    painter: Painter,
    to_screen: TSTransform,
    palette: Palette,
    chart: &'a Chart,
    colours: &'a StateColours,
    lit: &'a Highlights,
}

impl Pen<'_> {
    fn scaled(&self, length: f32) -> f32 {
        length * self.to_screen.scaling
    }

    fn text(&self, at: Pos2, anchor: Align2, text: &str, font: FontId, colour: Color32) {
        const SMALLEST: f32 = 4.0;
        // Quarter points keep zooming from filling the font atlas with sizes.
        let size = (self.scaled(font.size) * 4.0).floor() / 4.0;
        if size >= SMALLEST {
            self.painter.text(self.to_screen * at, anchor, text, FontId { size, ..font }, colour);
        }
    }

    fn node(&self, state: StateId, node: &Node) {
        let (kind, palette, swatch) =
            (self.chart[state].kind, self.palette, self.colours.of(state, self.ui));
        let (rect, radius) = (self.to_screen * node.rect, self.scaled(7.0));
        let is_active = self.lit.active.binary_search(&state).is_ok();
        if let Some(mark) = node.start_mark().map(|mark| self.to_screen * mark) {
            let dot = mark.left_center() + vec2(self.scaled(4.0), 0.0);
            self.painter.circle_filled(dot, self.scaled(3.5), palette.muted);
            self.line_with_head(vec![dot, mark.right_center()], Stroke::new(1.2, palette.muted));
        }
        if kind.is_history() {
            self.painter.circle(
                rect.center(),
                rect.width() / 2.0,
                palette.card,
                Stroke::new(1.2, palette.muted),
            );
            return self.text(
                node.rect.center(),
                Align2::CENTER_CENTER,
                &node.title,
                FontId::proportional(TITLE_FONT),
                palette.text,
            );
        }

        let quiet = if kind.is_leaf() {
            palette.rule.lerp_to_gamma(swatch.solid, 0.45)
        } else {
            palette.rule
        };
        let (fill, border, title) = match (kind.is_leaf(), is_active) {
            (true, true) => (swatch.wash, Stroke::new(2.0, swatch.solid), swatch.on_solid),
            (true, false) => (palette.card, Stroke::new(1.0, quiet), swatch.solid),
            (false, true) => (
                palette.canvas.lerp_to_gamma(swatch.wash, 0.3),
                Stroke::new(1.6, swatch.solid),
                swatch.solid,
            ),
            (false, false) => (palette.canvas, Stroke::new(1.2, quiet), palette.muted),
        };
        self.painter.rect_filled(rect, radius, fill);
        if kind.is_leaf() && is_active {
            let bar = rect.with_max_y(rect.top() + self.scaled(TITLE_HEIGHT));
            self.painter.with_clip_rect(bar.intersect(self.painter.clip_rect())).rect_filled(
                rect,
                radius,
                swatch.solid,
            );
        }
        if self.chart.is_region(state) && !kind.is_leaf() && rect.size().max_elem() < 20_000.0 {
            let corners = [
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ];
            self.painter.extend(Shape::dashed_line(
                &corners,
                Stroke { width: 1.2, ..border },
                6.0,
                4.0,
            ));
        } else {
            self.painter.rect_stroke(rect, radius, border, StrokeKind::Inside);
        }
        if kind == StateKind::Final {
            self.painter.rect_stroke(
                rect.expand(self.scaled(3.0)),
                radius * 1.4,
                border,
                StrokeKind::Outside,
            );
        }

        let title_at = node.rect.left_top() + vec2(INSET, TITLE_HEIGHT / 2.0);
        self.text(
            title_at,
            Align2::LEFT_CENTER,
            &node.title,
            FontId::proportional(TITLE_FONT),
            title,
        );
        for (at, line) in node.lines.iter().enumerate() {
            let (area, is_firing) =
                (node.line_rect(at), line.row.is_some_and(|row| self.lit.glow(row) > 0.0));
            if is_firing {
                self.painter.rect_filled(
                    self.to_screen * area.shrink2(vec2(4.0, 0.0)),
                    self.scaled(3.0),
                    swatch.solid.gamma_multiply(0.28),
                );
            }
            let colour = if is_firing { palette.text } else { palette.muted };
            self.text(
                area.left_center() + vec2(INSET, 0.0),
                Align2::LEFT_CENTER,
                &line.text,
                FontId::monospace(CODE_FONT),
                colour,
            );
        }
    }

    fn ink(&self, arrow: &Arrow) -> (f32, Color32) {
        let glow = self.lit.glow(arrow.row);
        (glow, self.palette.muted.lerp_to_gamma(self.palette.accent, (2.5 * glow).min(1.0)))
    }

    fn arrow(&self, arrow: &Arrow) {
        let (glow, colour) = self.ink(arrow);
        let points: Vec<Pos2> = arrow.path.iter().map(|&point| self.to_screen * point).collect();
        if glow > 0.0 {
            self.painter
                .line(points.clone(), Stroke::new(9.0 * glow, colour.gamma_multiply(0.3 * glow)));
        }
        self.line_with_head(points, Stroke::new(1.2 + 1.4 * glow, colour));
    }

    fn line_with_head(&self, points: Vec<Pos2>, stroke: Stroke) {
        let (shaft, head) = arrowhead(points, self.scaled(7.0) + stroke.width);
        self.painter.line(shaft, stroke);
        self.painter.add(Shape::convex_polygon(head.into(), stroke.color, Stroke::NONE));
    }

    fn label(&self, arrow: &Arrow) {
        self.painter.rect_filled(
            self.to_screen * arrow.label_rect,
            self.scaled(4.0),
            self.palette.canvas.gamma_multiply(0.9),
        );
        self.text(
            arrow.label_rect.center(),
            Align2::CENTER_CENTER,
            &arrow.label,
            FontId::monospace(CODE_FONT),
            self.ink(arrow).1,
        );
    }
}
