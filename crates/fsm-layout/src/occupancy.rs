//! What has been put where, in a grid, so that a look-up does not go through everything.

use std::collections::HashMap;

use emath::Rect;
use fsm_chart::StateId;

const CELL: f32 = 96.0;

/// A box larger than this many cells is kept in a list, and looked at every time.
const MOST_CELLS: f32 = 4096.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    Box(StateId),
    /// A title with its lines, or the mark on an initial state.
    Header,
    Label,
    /// A point on an arrow.
    Stroke,
}

#[derive(Default)]
pub struct Occupancy {
    cells: HashMap<(i32, i32), Vec<(Rect, Thing)>>,
    vast: Vec<(Rect, Thing)>,
}

impl Occupancy {
    pub fn add(&mut self, rect: Rect, thing: Thing) {
        if rect.area() > MOST_CELLS * CELL * CELL {
            return self.vast.push((rect, thing));
        }
        cells(rect).for_each(|cell| self.cells.entry(cell).or_default().push((rect, thing)));
    }

    /// The things that touch `rect`. One may come more than once.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = (Rect, Thing)> + '_ {
        let nearby = cells(rect).filter_map(|cell| self.cells.get(&cell)).flatten();
        nearby.chain(&self.vast).copied().filter(move |(other, _)| other.intersects(rect))
    }
}

fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    let cell = |coordinate: f32| (coordinate / CELL).floor() as i32;
    (cell(rect.left())..=cell(rect.right()))
        .flat_map(move |x| (cell(rect.top())..=cell(rect.bottom())).map(move |y| (x, y)))
}
