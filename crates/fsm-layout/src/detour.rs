//! The shortest way around boxes, for an arrow that no simple arc gets through.

use emath::{Pos2, Rect};

use crate::curves::Path;

/// A path from `start` to `end` that keeps about `clearance` from each of `obstacles`.
pub fn around(start: Pos2, end: Pos2, obstacles: &[Rect], clearance: f32) -> Option<Path> {
    let corners = obstacles.iter().map(|rect| rect.expand(clearance)).flat_map(|rect| {
        [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()]
    });
    let points: Vec<Pos2> = [start, end].into_iter().chain(corners).collect();
    let is_clear = |a: Pos2, b: Pos2| !obstacles.iter().any(|rect| crosses(rect.expand(6.0), a, b));

    // A* over the corners that can see each other.
    let mut best: Vec<(f32, usize)> = vec![(f32::INFINITY, 0); points.len()];
    best[0].0 = 0.0;
    let mut open: Vec<usize> = (0..points.len()).collect();
    loop {
        let estimate = |point: usize| best[point].0 + points[point].distance(end);
        let nearest = open.swap_remove(
            (0..open.len()).min_by(|&a, &b| estimate(open[a]).total_cmp(&estimate(open[b])))?,
        );
        if best[nearest].0.is_infinite() {
            return None;
        }
        if nearest == 1 {
            break;
        }
        for &other in &open {
            let distance = best[nearest].0 + points[nearest].distance(points[other]);
            if distance < best[other].0 && is_clear(points[nearest], points[other]) {
                best[other] = (distance, nearest);
            }
        }
    }
    let mut path: Path =
        std::iter::successors(Some(1), |&point| (point != 0).then(|| best[point].1))
            .map(|point| points[point])
            .collect();
    path.reverse();
    Some(rounded(&path, clearance))
}

/// Whether the line from `a` to `b` passes through `rect`.
pub fn crosses(rect: Rect, a: Pos2, b: Pos2) -> bool {
    let side = |corner: Pos2| (b - a).rot90().dot(corner - a) > 0.0;
    let sides =
        [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()].map(side);
    Rect::from_two_pos(a, b).intersects(rect) && sides.contains(&true) && sides.contains(&false)
}

fn rounded(path: &[Pos2], radius: f32) -> Path {
    let bends = path.windows(3).flat_map(|bend| {
        let toward = |other: Pos2| bend[1].lerp(other, (radius / bend[1].distance(other)).min(0.5));
        let before = toward(bend[0]);
        let corner = bend[1];
        let after = toward(bend[2]);
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| before.lerp(corner, t).lerp(corner.lerp(after, t), t))
    });
    path.first().copied().into_iter().chain(bends).chain(path.last().copied()).collect()
}
