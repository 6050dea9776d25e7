//! The things that stand in the world: landmarks, ground, the agent and its caption.

use std::sync::Arc;

use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};
use fsm_record::Landmark;
use fsm_ui::Swatch;
use fsm_ui::theme::{MIN_TEXT, Palette};

use super::text::one_line;

pub fn ground_colour(palette: Palette) -> Color32 {
    palette.canvas.blend(palette.card.gamma_multiply(0.6))
}

pub struct Sprites<'a> {
    painter: &'a Painter,
    palette: Palette,
    /// They grow with the view, not with its zoom, so that zooming in separates them.
    size: f32,
    /// What no label is to cover.
    taken: Vec<Rect>,
}

impl<'a> Sprites<'a> {
    pub fn new(painter: &'a Painter, palette: Palette) -> Self {
        let eighths = (8.0 * painter.clip_rect().size().min_elem() / 380.0).round();
        Self { painter, palette, size: (eighths / 8.0).clamp(0.75, 1.5), taken: Vec::new() }
    }

    /// Keeps later labels off `place`.
    pub fn reserve(&mut self, place: Rect) {
        self.taken.push(place);
    }

    /// The first of `places` that covers least, moved into view, and the area that it covers.
    fn least_covering(&self, places: impl IntoIterator<Item = Rect>) -> (Rect, f32) {
        let view = self.painter.clip_rect().shrink(4.0);
        let places = places.into_iter().map(|place| {
            let place = Rect::from_min_size(
                place.min.min(view.max - place.size()).max(view.min),
                place.size(),
            );
            let overlaps =
                self.taken.iter().map(|taken| taken.intersect(place)).filter(Rect::is_positive);
            (place, overlaps.map(|it| it.area()).sum::<f32>())
        });
        places.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Rect::NOTHING, f32::INFINITY))
    }

    fn by(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, y) * self.size
    }

    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.size.clamp(0.9, 1.25)).max(MIN_TEXT))
    }

    /// It stands behind its spot, so that an agent on the spot is at its door.
    pub fn landmark(&mut self, landmark: &Landmark, spot: Pos2) {
        let Self { painter, palette, size, .. } = *self;
        let tile = Rect::from_center_size(spot - self.by(0.0, 38.0), self.by(38.0, 38.0));
        let edge = Stroke::new(1.0, palette.muted);
        painter.add(Shape::ellipse_stroke(spot, self.by(15.0, 6.0), edge));
        painter.rect(tile, 8.0, palette.panel, edge, StrokeKind::Inside);
        painter.text(
            tile.center(),
            Align2::CENTER_CENTER,
            landmark.icon,
            FontId::proportional(23.0 * size),
            palette.text,
        );
        let name = painter.layout_no_wrap(landmark.label.clone(), self.font(12.5), palette.muted);
        let room = Align2::CENTER_TOP.anchor_size(spot + self.by(0.0, 9.0), name.size());
        // A crowd gathers here, and its dots would drown the name.
        painter.rect_filled(room.expand2(vec2(2.0, 0.0)), 3.0, ground_colour(palette));
        painter.galley(room.min, name, palette.muted);
        self.taken.extend([tile, room]);
    }

    /// A wall, or ground.
    pub fn solid(&self, rect: Rect) {
        let fill = self.palette.muted.gamma_multiply(0.35);
        let edge = (1.0, self.palette.muted);
        self.painter.rect(rect, 2.0, fill, edge, StrokeKind::Inside);
    }

    /// Something that is no agent, such as a target.
    pub fn thing(&mut self, at: Pos2) {
        let corners = [(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)];
        let corners = corners.map(|(x, y)| at + self.by(x, y)).to_vec();
        let edge = Stroke::new(1.0, self.palette.canvas);
        self.painter.add(Shape::convex_polygon(corners, self.palette.text, edge));
        self.reserve(Rect::from_center_size(at, self.by(12.0, 12.0)));
    }

    /// A small name beside a dot, unless there is no room for it.
    pub fn tag(&mut self, name: &str, at: Pos2, colour: Color32) {
        if self.painter.clip_rect().contains(at) {
            let text = one_line(self.painter, name, self.font(11.5), colour, 160.0);
            let around = [9.0, 24.0].map(|gap| beside(Rect::from_pos(at).expand(gap), text.size()));
            self.write_if_clear(
                text,
                around
                    .into_iter()
                    .flat_map(|[below, above, right, left]| [left, right, above, below]),
            );
        }
    }

    /// Writes in a corner of `room`, unless none is clear.
    pub fn footnote(&mut self, text: String, room: Rect) {
        let text =
            self.painter.layout_no_wrap(text, FontId::monospace(MIN_TEXT), self.palette.muted);
        let corners =
            [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let corners = corners.map(|corner| corner.align_size_within_rect(text.size(), room));
        self.write_if_clear(text, corners);
    }

    fn write_if_clear(&mut self, text: Arc<Galley>, places: impl IntoIterator<Item = Rect>) {
        if let (place, 0.0) = self.least_covering(places) {
            self.painter.galley(place.min, text, self.palette.text);
            self.reserve(place);
        }
    }

    /// Sets a figure off from the crowd around it, which still shows through.
    pub fn halo(&self, feet: Pos2) {
        let fill = self.palette.canvas.gamma_multiply(0.7);
        let edge = (1.5, self.palette.accent);
        let room = self.around_figure(feet);
        self.painter.circle(room.center(), room.width() / 2.0, fill, edge);
    }

    fn around_figure(&self, feet: Pos2) -> Rect {
        Rect::from_center_size(feet - self.by(0.0, 11.5), self.by(38.0, 38.0))
    }

    /// A little person, mid-stride when it is moving.
    pub fn figure(&self, feet: Pos2, swatch: Swatch, is_moving: bool) {
        let Self { painter, size, .. } = *self;
        let hip = feet - self.by(0.0, 6.0);
        let outline = Stroke::new(1.5, swatch.on_solid);
        painter.add(Shape::ellipse_filled(feet, self.by(8.0, 3.0), Color32::from_black_alpha(60)));
        let stride = if is_moving { 5.0 } else { 2.0 };
        for side in [-1.0, 1.0] {
            let leg = [hip + self.by(2.0 * side, 0.0), feet + self.by(stride * side, 0.0)];
            painter.line_segment(leg, Stroke::new(2.6 * size, swatch.solid));
        }
        let body = Rect::from_min_max(hip + self.by(-5.0, -10.0), hip + self.by(5.0, 1.0));
        painter.rect(body, 4.0 * size, swatch.solid, outline, StrokeKind::Outside);
        painter.circle(hip - self.by(0.0, 15.0), 4.6 * size, swatch.solid, outline);
    }

    /// The state's name and what the agent is doing, beside it where that covers least.
    pub fn bubble(&mut self, feet: Pos2, name: &str, caption: Option<&str>, swatch: Swatch) {
        let Self { painter, palette, size, .. } = *self;
        let view = painter.clip_rect().shrink(4.0);
        let widest = (view.width() - 16.0).clamp(40.0, 220.0 * size);
        let name = one_line(painter, name, self.font(14.0), swatch.solid, widest);
        let caption =
            caption.map(|text| one_line(painter, text, self.font(12.0), palette.text, widest));
        let below = caption.as_ref().map_or(Vec2::ZERO, |caption| caption.size());
        let extent = vec2(name.size().x.max(below.x), name.size().y + below.y) + vec2(16.0, 8.0);

        let figure = self.around_figure(feet);
        self.reserve(figure);
        let places = [4.0, 22.0, 54.0].map(|gap| beside(figure.expand(gap * size), extent));
        let (rect, _) = self.least_covering(places.into_iter().flatten());
        painter.rect(rect, 6.0, swatch.wash, Stroke::new(1.0, swatch.solid), StrokeKind::Inside);
        let corner = rect.min + vec2(8.0, 4.0);
        if let Some(caption) = caption {
            painter.galley(corner + vec2(0.0, name.size().y), caption, palette.text);
        }
        painter.galley(corner, name, swatch.solid);
        self.reserve(rect);
    }
}

/// Room of this `size` below, above, to the right and to the left of `rect`.
fn beside(rect: Rect, size: Vec2) -> [Rect; 4] {
    [
        Align2::CENTER_TOP.anchor_size(rect.center_bottom(), size),
        Align2::CENTER_BOTTOM.anchor_size(rect.center_top(), size),
        Align2::LEFT_CENTER.anchor_size(rect.right_center(), size),
        Align2::RIGHT_CENTER.anchor_size(rect.left_center(), size),
    ]
}
