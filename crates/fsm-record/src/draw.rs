//! Debug drawing: shapes that a game records for an agent, and the inspector shows in its world.

use serde::{Deserialize, Serialize};

use crate::Track;

/// Drawings are stored as shown values, under names that begin so.
const ONE_TICK: &str = "\0-";
const LASTING: &str = "\0+";

/// Something to draw, in the units of `x` and `y`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A line between two points.
    Line([f32; 2], [f32; 2]),
    /// A line with a head at the second point.
    Arrow([f32; 2], [f32; 2]),
    /// A centre and a radius.
    Circle([f32; 2], f32),
    /// A slice of a circle, such as a field of view.
    Cone {
        /// Its tip.
        origin: [f32; 2],
        /// Where its middle points. Any length will do.
        direction: [f32; 2],
        /// From one edge to the other, in radians.
        angle: f32,
        /// Its radius.
        range: f32,
    },
    /// A line through these points, with a dot on each.
    Path(Vec<[f32; 2]>),
    /// Words at a point.
    Text([f32; 2], String),
}

/// Draws for an agent. The shapes are made in closures, which run only if there is a [`Track`].
///
/// ```
/// use fsm_record::{Draw, Shape, Track};
///
/// let mut track: Option<Track> = None;
/// track.draw("hearing", || Shape::Circle([4.0, 2.0], 10.0));
/// track.draw_until_replaced("route", || [Shape::Path(vec![[4.0, 2.0], [9.0, 2.0]])]);
/// ```
pub trait Draw {
    /// Adds a shape for this tick alone.
    fn draw(&mut self, category: &str, shape: impl FnOnce() -> Shape);

    /// Draws shapes that stay until the next such call for `category`. Give none to erase them.
    fn draw_until_replaced<I: IntoIterator<Item = Shape>>(
        &mut self,
        category: &str,
        shapes: impl FnOnce() -> I,
    );
}

impl Draw for Track {
    fn draw(&mut self, category: &str, shape: impl FnOnce() -> Shape) {
        self.add_drawing(&[ONE_TICK, category].concat(), &encode([shape()]));
    }

    fn draw_until_replaced<I: IntoIterator<Item = Shape>>(
        &mut self,
        category: &str,
        shapes: impl FnOnce() -> I,
    ) {
        self.show_bytes(&[LASTING, category].concat(), &encode(shapes()));
    }
}

impl<T: Draw> Draw for Option<T> {
    #[inline]
    fn draw(&mut self, category: &str, shape: impl FnOnce() -> Shape) {
        if let Some(track) = self {
            track.draw(category, shape);
        }
    }

    #[inline]
    fn draw_until_replaced<I: IntoIterator<Item = Shape>>(
        &mut self,
        category: &str,
        shapes: impl FnOnce() -> I,
    ) {
        if let Some(track) = self {
            track.draw_until_replaced(category, shapes);
        }
    }
}

impl<T: Draw> Draw for &mut T {
    #[inline]
    fn draw(&mut self, category: &str, shape: impl FnOnce() -> Shape) {
        T::draw(self, category, shape);
    }

    #[inline]
    fn draw_until_replaced<I: IntoIterator<Item = Shape>>(
        &mut self,
        category: &str,
        shapes: impl FnOnce() -> I,
    ) {
        T::draw_until_replaced(self, category, shapes);
    }
}

fn encode(shapes: impl IntoIterator<Item = Shape>) -> Vec<u8> {
    shapes
        .into_iter()
        .fold(Vec::new(), |bytes, shape| postcard::to_extend(&shape, bytes).unwrap_or_default())
}

/// It ends at a shape that only a later release knows.
pub(crate) fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Shape> {
    std::iter::from_fn(move || {
        let (shape, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(shape)
    })
}

/// The category that the name of a shown value stands for, if it is that of drawings.
pub(crate) fn category(name: &str) -> Option<&str> {
    name.strip_prefix(ONE_TICK).or_else(|| name.strip_prefix(LASTING))
}
