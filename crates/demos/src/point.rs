/// A place in a demo's world. y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// From the left edge.
    pub x: f32,
    /// From the top edge.
    pub y: f32,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// How far it is to `other`. Unlike `hypot`, this gives the same bits on every computer.
    pub fn distance(self, other: Self) -> f32 {
        let across = other.x - self.x;
        let down = other.y - self.y;
        (across * across + down * down).sqrt()
    }

    /// The direction to `other`, of length 1. `None` if they are the same.
    pub fn direction_to(self, other: Self) -> Option<Self> {
        let distance = self.distance(other);
        (distance > 0.0)
            .then(|| Self::new((other.x - self.x) / distance, (other.y - self.y) / distance))
    }

    /// Moves `step` toward `goal`, or exactly onto it if that is nearer.
    pub fn approach(&mut self, goal: Self, step: f32) {
        let distance = self.distance(goal);
        if distance <= step {
            *self = goal;
        } else {
            self.x += (goal.x - self.x) * step / distance;
            self.y += (goal.y - self.y) * step / distance;
        }
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, offset: Self) -> Self {
        Self::new(self.x + offset.x, self.y + offset.y)
    }
}
