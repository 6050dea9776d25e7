//! The game around each sample agent: its settings, its scene, and what happens to it.

pub mod battle;
pub mod gold_town;
pub mod level;
pub mod village;
pub mod yard;

use fsm_record::{Draw, Landmark, Scene, Shape, Track};

use crate::Point;

fn scene(far_corner: Point, landmarks: &[(&str, char, Point)]) -> Scene {
    let landmarks =
        landmarks.iter().map(|&(label, icon, at)| Landmark::new(label, icon, at.x, at.y));
    Scene::default().with_bounds([0.0, 0.0], [far_corner.x, far_corner.y]).with_landmarks(landmarks)
}

/// Shows whole units, which pack many times smaller than fractions do.
fn show(track: &mut Track, [x, y]: [&str; 2], at: Option<Point>) {
    track.show(x, at.map_or(f32::NAN, |at| at.x.round()));
    track.show(y, at.map_or(f32::NAN, |at| at.y.round()));
}

/// The names of an agent's own position.
const OWN: [&str; 2] = ["x", "y"];

/// Draws what an agent sees, and the way that it is going. The drawings of a whole crowd would be most of its
/// recording, so only the first agents have any.
fn draw(track: &mut Track, sight: Option<[Shape; 2]>, path: &[Point]) {
    const MAX_DRAWN: u32 = 28;
    if track.id().0 < MAX_DRAWN {
        track.draw_until_replaced("sight", || sight.into_iter().flatten());
        let path = Vec::from_iter(path.iter().map(|point| [point.x.round(), point.y.round()]));
        track.draw_until_replaced("path", || (path.len() > 1).then_some(Shape::Path(path)));
    }
}
