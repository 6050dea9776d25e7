//! What has been put where, in a grid, so that a look-up does not go through everything.

use emath::{Pos2, Rect};
use fsm_chart::StateId;
use rustc_hash::FxHashMap;

const CELL: f32 = 96.0;

/// A box larger than this many cells is kept in a list, and looked at every time.
const MAX_CELLS: f32 = 256.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Box(StateId),
    /// A title with its lines, or the mark on an initial state.
    Header,
    /// The label of the arrow with this index.
    Label(usize),
    /// Its head.
    Tip(usize),
    /// A point on it.
    Stroke(usize),
}

#[derive(Default)]
pub struct Occupancy {
    occupants: Vec<(Rect, Obstacle)>,
    cells: FxHashMap<(i32, i32), Vec<(Rect, Obstacle)>>,
    vast: Vec<(Rect, Obstacle)>,
}

impl Occupancy {
    pub fn add(&mut self, rect: Rect, occupant: Obstacle) {
        self.occupants.push((rect, occupant));
        match cells(rect) {
            Some(cells) => {
                cells.for_each(|at| self.cells.entry(at).or_default().push((rect, occupant)));
            }
            None => self.vast.push((rect, occupant)),
        }
    }

    /// Takes out what `is_gone`, all of which lies in `area`.
    pub fn remove(&mut self, area: Rect, is_gone: impl Fn(Obstacle) -> bool) {
        let clear = |list: &mut Vec<(Rect, Obstacle)>| list.retain(|it| !is_gone(it.1));
        clear(&mut self.occupants);
        clear(&mut self.vast);
        match cells(area) {
            Some(cells) => cells.for_each(|at| self.cells.get_mut(&at).into_iter().for_each(clear)),
            None => self.cells.values_mut().for_each(clear),
        }
    }

    /// The things that may come within `margin` of a line. One may come more than once.
    pub fn along(
        &self,
        start: Pos2,
        end: Pos2,
        margin: f32,
    ) -> impl Iterator<Item = (Rect, Obstacle)> + '_ {
        const MAX_PARTS: f32 = 1000.0;
        let parts = (start.distance(end) / (4.0 * CELL)).ceil().clamp(1.0, MAX_PARTS);
        let point = move |part: usize| start.lerp(end, part as f32 / parts);
        (0..parts as usize).flat_map(move |part| {
            self.touching(Rect::from_two_pos(point(part), point(part + 1)).expand(margin))
        })
    }

    /// The things that touch `rect`. One may come more than once.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = (Rect, Obstacle)> + '_ {
        let cells = cells(rect);
        let others = if cells.is_some() { &self.vast } else { &self.occupants };
        let nearby = cells.into_iter().flatten().filter_map(|at| self.cells.get(&at)).flatten();
        nearby.chain(others).copied().filter(move |(other, _)| other.intersects(rect))
    }
}

/// The cells that `rect` touches, unless they are too many to go through.
fn cells(rect: Rect) -> Option<impl Iterator<Item = (i32, i32)>> {
    let cell = |coordinate: f32| (coordinate / CELL).floor() as i32;
    let rows = cell(rect.top())..=cell(rect.bottom());
    let all = (cell(rect.left())..=cell(rect.right()))
        .flat_map(move |x| rows.clone().map(move |y| (x, y)));
    (rect.expand(CELL / 2.0).area() <= MAX_CELLS * CELL * CELL).then_some(all)
}
