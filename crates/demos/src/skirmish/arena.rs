//! Walls, and the lines of sight and the paths between them.

use std::sync::LazyLock;

use crate::Point;

/// The arena's far corner.
pub const SIZE: Point = Point::new(640.0, 440.0);

/// Where the hero rests.
pub const KEEP: Point = Point::new(40.0, 40.0);

/// Where the townsfolk work.
pub const FIELD: Point = Point::new(70.0, 190.0);
/// Where they eat.
pub const INN: Point = Point::new(440.0, 200.0);
/// Where they meet.
pub const WELL: Point = Point::new(300.0, 390.0);
/// Each by its top left and bottom right corners.
pub const WALLS: [[[f32; 2]; 2]; 5] = [
    [[130.0, 0.0], [146.0, 130.0]],
    [[90.0, 250.0], [250.0, 266.0]],
    [[300.0, 110.0], [316.0, 330.0]],
    [[400.0, 130.0], [560.0, 146.0]],
    [[470.0, 280.0], [486.0, 440.0]],
];

/// Just outside the walls' corners. A shortest path turns nowhere else.
static CORNERS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    const CLEARANCE: f32 = 10.0;
    let around = |[[left, top], [right, bottom]]: [[f32; 2]; 2]| {
        [left - CLEARANCE, right + CLEARANCE]
            .map(|x| [top - CLEARANCE, bottom + CLEARANCE].map(|y| Point::new(x, y)))
    };
    WALLS.into_iter().flat_map(around).flatten().filter(|&corner| is_open(corner)).collect()
});

/// Whether `point` is in the arena, and in no wall.
pub fn is_open(point: Point) -> bool {
    (0.0..SIZE.x).contains(&point.x) && (0.0..SIZE.y).contains(&point.y) && is_clear(point, point)
}

/// Whether no wall stands between the two.
pub fn is_clear(from: Point, to: Point) -> bool {
    WALLS.iter().all(|[min, max]| {
        // The stretch of the line, from 0 to 1, that is between the wall's sides on both axes.
        let mut first = 0.0_f32;
        let mut last = 1.0_f32;
        for (axis, (start, end)) in [(from.x, to.x), (from.y, to.y)].into_iter().enumerate() {
            let [a, b] = [min[axis], max[axis]].map(|side| (side - start) / (end - start));
            first = first.max(a.min(b));
            last = last.min(a.max(b));
        }
        first > last
    })
}

/// The points of the shortest way, the first one last. `None` if `to` is in a wall or outside.
pub fn path(from: Point, to: Point) -> Option<Vec<Point>> {
    is_open(to).then_some(())?;
    // Each point that is still to be reached, with the best way so far that ends there.
    let mut waiting = Vec::from_iter(
        CORNERS.iter().chain([&to]).map(|&point| (point, f32::INFINITY, Vec::new())),
    );
    let mut reached = (from, 0.0, Vec::new());
    while reached.0 != to {
        for (point, length, way) in &mut waiting {
            let through = reached.1 + reached.0.distance(*point);
            if through < *length && is_clear(reached.0, *point) {
                *length = through;
                *way = [&[*point], &reached.2[..]].concat();
            }
        }
        let estimate = |at: usize| waiting[at].1 + waiting[at].0.distance(to);
        let nearest = (0..waiting.len()).min_by(|&a, &b| estimate(a).total_cmp(&estimate(b)));
        reached = waiting.swap_remove(nearest.filter(|&at| estimate(at).is_finite())?);
    }
    Some(reached.2)
}

/// Takes one `step` along `path`, and says whether that was its end.
pub fn follow(at: &mut Point, path: &mut Vec<Point>, mut step: f32) -> bool {
    while let Some(&next) = path.last().filter(|_| step > 0.0) {
        let way = at.distance(next);
        at.approach(next, step);
        path.pop_if(|_| *at == next);
        step = if *at == next { step - way } else { 0.0 };
    }
    path.is_empty()
}
