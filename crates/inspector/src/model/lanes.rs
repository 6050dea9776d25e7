//! A lane's stays as blocks that are wide enough to see.

use fsm_chart::{Chart, StateId, StateKind};
use fsm_record::{Lane, Tick, Track};

use super::TimeWindow;

/// One stay, or several short ones together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The state, or the first of them.
    pub state: StateId,
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
    pub stays: usize,
}

/// The blocks in `window`, when that is `pixels` wide. Neighbours narrower than 4 pixels merge.
pub fn blocks(lane: &Lane, window: TimeWindow, now: Tick, pixels: f32) -> Vec<Block> {
    let narrow = 4.0 * window.span / f64::from(pixels.max(1.0));
    let mut blocks: Vec<Block> = Vec::new();
    let mut follows_narrow = false;
    for stay in lane.stays(window.ticks(now)) {
        let until = stay.until.unwrap_or(now + 1);
        let is_narrow = ((until - stay.from) as f64) < narrow;
        match blocks.last_mut() {
            Some(last)
                if is_narrow && follows_narrow && ((stay.from - last.until) as f64) < narrow =>
            {
                (last.until, last.stays) = (until, last.stays + 1);
            }
            _ => blocks.push(Block { state: stay.state, from: stay.from, until, stays: 1 }),
        }
        follows_narrow = is_narrow;
    }
    blocks
}

/// The lane that says most about `state`: its region's. If the machine starts in a parallel state,
/// its own lane says little, and the first region's stands in for it.
pub fn telling<'a>(chart: &Chart, track: &'a Track, state: StateId) -> &'a Lane {
    let starts_parallel = chart[StateId::ROOT]
        .initial
        .targets
        .iter()
        .any(|&first| chart[first].kind == StateKind::Parallel);
    let region = chart.region_of(state);
    let own = track.lanes().partition_point(|lane| lane.region() < region);
    &track.lanes()[own.max(usize::from(starts_parallel))]
}

/// Round ticks for a ruler, at least `spacing` apart.
pub fn ruler_marks(window: TimeWindow, spacing: f64) -> impl Iterator<Item = Tick> {
    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit: Tick| digit * 10_u64.pow(power)));
    let step = steps.into_iter().find(|&step| step as f64 >= spacing).unwrap_or(Tick::MAX);
    ((window.start / step as f64).ceil() as Tick..=window.end() as Tick / step)
        .map(move |mark| mark * step)
}

#[cfg(test)]
mod tests {
    use fsm_record::Recording;

    use super::*;

    fsm_core::machine! {
        machine Flicker {
            state Calm { after 100 -> Busy; }
            state Busy {
                after 20 -> Calm;
                state On { on tick -> Off; }
                state Off { on tick -> On; }
            }
        }
    }

    #[test]
    fn short_stays_merge_until_the_window_has_room_for_them() {
        let mut recording = Recording::new(Flicker::TABLE.source).unwrap();
        let track = recording.add_track();
        let mut machine = Flicker::new_with(Default::default(), &mut (), track);
        (0..200).for_each(|_| _ = machine.tick_with(&mut (), track));
        let at =
            |pixels| blocks(&track.lanes()[0], TimeWindow { start: 0.0, span: 200.0 }, 200, pixels);
        let merged: Vec<_> =
            at(200.0).iter().map(|block| (block.from, block.until, block.stays)).collect();
        assert_eq!(merged, [(0, 100, 1), (100, 120, 20), (120, 201, 1)]);
        assert_eq!(at(2000.0).len(), 22);
    }

    #[test]
    fn the_ruler_marks_round_ticks() {
        let marks: Vec<_> = ruler_marks(TimeWindow { start: 130.0, span: 700.0 }, 110.0).collect();
        assert_eq!(marks, [200, 400, 600, 800]);
    }
}
