//! The game around each sample agent: its settings, its scene, and what happens to it.

pub mod battle;
pub mod gold_town;
pub mod level;
pub mod village;
pub mod yard;

use fsm_record::{Landmark, Scene, Track};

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
