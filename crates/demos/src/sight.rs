use fsm_record::Shape;

use crate::Point;

/// What an agent can see: what is in a cone ahead of it, and whatever is so near that it is heard.
#[derive(Clone, Copy, Debug)]
pub struct FieldOfView {
    facing: Point,
}

impl FieldOfView {
    /// The cosine of half the cone's angle. Unlike `cos`, it is the same on every computer.
    const HALF_ANGLE_COSINE: f32 = 0.25;
    /// The share of the range within which an agent notices what is behind it.
    const HEARING: f32 = 0.4;

    /// Turns toward `goal`.
    pub fn face(&mut self, at: Point, goal: Point) {
        self.facing = at.direction_to(goal).unwrap_or(self.facing);
    }

    pub fn covers(self, at: Point, range: f32, target: Point) -> bool {
        let ahead =
            at.direction_to(target).map_or(1.0, |it| it.x * self.facing.x + it.y * self.facing.y);
        let reach = if ahead >= Self::HALF_ANGLE_COSINE { range } else { Self::HEARING * range };
        at.distance(target) <= reach
    }

    /// In round numbers, which pack smaller.
    pub fn shapes(self, at: Point, range: f32) -> [Shape; 2] {
        let origin = [at.x.round(), at.y.round()];
        let direction = [self.facing.x, self.facing.y].map(|it| (64.0 * it).round());
        let angle = (200.0 * Self::HALF_ANGLE_COSINE.acos()).round() / 100.0;
        [
            Shape::Cone { origin, direction, angle, range },
            Shape::Circle(origin, Self::HEARING * range),
        ]
    }
}

impl Default for FieldOfView {
    fn default() -> Self {
        Self { facing: Point::new(-1.0, 0.0) }
    }
}
