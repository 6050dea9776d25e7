//! What `layout` says besides positions. None of it changes what a chart does.

use std::collections::HashMap;
use std::fmt;

use super::Chart;
use crate::syntax::quote;
use crate::{RowId, StateId};

/// How a state's box is shown. It displays as it is written, with a space before each part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub is_collapsed: bool,
    pub colour: Option<Colour>,
    pub note: Option<String>,
}

impl fmt::Display for Appearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_collapsed {
            f.write_str(" collapsed")?;
        }
        self.colour.iter().try_for_each(|colour| write!(f, " colour {}", colour.name()))?;
        self.note.iter().try_for_each(|note| write!(f, " note {}", quote(note)))
    }
}

/// Colours go by name, because each has a shade for either theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(usize);

impl Colour {
    pub const NAMES: [&str; 10] =
        ["blue", "red", "orange", "pink", "teal", "yellow", "violet", "green", "lime", "brown"];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len()).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|colour| colour.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.0]
    }

    /// Its place among the [`NAMES`](Self::NAMES).
    pub fn index(self) -> usize {
        self.0
    }
}

/// One arrow of a chart's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArrowId {
    pub source: StateId,
    pub target: StateId,
    /// Among the arrows with these ends, in written order from 1.
    pub number: usize,
}

/// Where an arrow has been put by hand. It displays as it is written, with a space before each part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// A point that it passes, measured from halfway between the middles of its boxes.
    pub via: Option<[f32; 2]>,
    /// The middle of its label, measured from there too.
    pub label: Option<[f32; 2]>,
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.via.iter().try_for_each(|[x, y]| write!(f, " via {x}, {y}"))?;
        self.label.iter().try_for_each(|[x, y]| write!(f, " label {x}, {y}"))
    }
}

impl Chart {
    /// One for each target of each written transition, then of each history state's default.
    pub fn arrows(&self) -> impl Iterator<Item = (ArrowId, Option<RowId>)> {
        let of_rows =
            self.written_row_ids().map(|row| (Some(row), self[row].source, &self[row].targets));
        let histories = self.state_ids().filter(|&state| self[state].kind.is_history());
        let of_histories = histories.map(|history| (None, history, &self[history].initial.targets));
        let ends = of_rows.chain(of_histories).flat_map(|(row, source, targets)| {
            targets.iter().map(move |&target| (row, source, target))
        });
        let mut counts = HashMap::new();
        ends.map(move |(row, source, target)| {
            let number =
                *counts.entry((source, target)).and_modify(|count| *count += 1).or_insert(1);
            (ArrowId { source, target, number }, row)
        })
    }
}
