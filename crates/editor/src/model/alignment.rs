//! Lining states up, and spacing them evenly.

use egui::{Rect, Vec2};
use fsm_chart::StateId;
use fsm_ide::edit::Edit;

use super::Drawing;

/// Axis 0 is across, and 1 is down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    /// At this share of their extent: 0 for the left or top edges, and 1 for the others.
    Align { axis: usize, share: f32 },
    /// With equal gaps between the outermost two.
    Distribute { axis: usize },
}

impl Alignment {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Align { axis: 0, share: 0.0 }, "Align left"),
        (Self::Align { axis: 0, share: 0.5 }, "Align centres"),
        (Self::Align { axis: 0, share: 1.0 }, "Align right"),
        (Self::Align { axis: 1, share: 0.0 }, "Align top"),
        (Self::Align { axis: 1, share: 0.5 }, "Align middles"),
        (Self::Align { axis: 1, share: 1.0 }, "Align bottom"),
        (Self::Distribute { axis: 0 }, "Distribute across"),
        (Self::Distribute { axis: 1 }, "Distribute down"),
    ];

    pub fn edit(self, drawing: &Drawing, states: &[StateId]) -> Edit {
        let (Self::Align { axis, .. } | Self::Distribute { axis }) = self;
        let mut boxes =
            Vec::from_iter(states.iter().map(|&state| (state, drawing.node(state).rect)));
        boxes.sort_by(|a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));
        let all = boxes.iter().fold(Rect::NOTHING, |all, it| all.union(it.1));
        let spare = all.size()[axis] - boxes.iter().map(|it| it.1.size()[axis]).sum::<f32>();
        let gap = spare / (boxes.len() - 1).max(1) as f32;
        let mut next = all.min[axis];
        let places = boxes.into_iter().map(|(state, rect)| {
            let start = match self {
                Self::Align { share, .. } => {
                    all.min[axis] + share * (all.size()[axis] - rect.size()[axis])
                }
                Self::Distribute { .. } => next,
            };
            next += rect.size()[axis] + gap;
            let mut shift = Vec2::ZERO;
            shift[axis] = start - rect.min[axis];
            (state, drawing.node(state).position + shift)
        });
        Edit::Place(places.collect())
    }
}
