//! A lane's stays as blocks that are wide enough to see.

use fsm_chart::{Chart, StateId, StateKind};
use fsm_record::{ChartId, Stay, Tick};

use super::TimeWindow;

/// One stay, or several short ones together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub chart: ChartId,
    /// The state, or the first of them.
    pub state: StateId,
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
    pub stays: usize,
}

/// The blocks in `window`, when that is `pixels` wide. Neighbours narrower than 4 pixels merge.
pub fn blocks(lane: &[Stay], window: TimeWindow, now: Tick, pixels: f32) -> Vec<Block> {
    let narrow = 4.0 * window.span / f64::from(pixels.max(1.0));
    let mut blocks: Vec<Block> = Vec::new();
    let mut follows_narrow = false;
    let (first, last) = window.ticks(now).into_inner();
    let from_first = &lane[lane.partition_point(|stay| stay.until <= first)..];
    for stay in from_first.iter().take_while(|stay| stay.from <= last) {
        let until = stay.until;
        let is_narrow = ((until - stay.from) as f64) < narrow;
        match blocks.last_mut() {
            Some(last)
                if is_narrow && follows_narrow && ((stay.from - last.until) as f64) < narrow =>
            {
                (last.until, last.stays) = (until, last.stays + 1);
            }
            _ => blocks.push(Block {
                chart: stay.chart,
                state: stay.state,
                from: stay.from,
                until,
                stays: 1,
            }),
        }
        follows_narrow = is_narrow;
    }
    blocks
}

/// The region whose lane says most about `state`: its own. If the machine starts in a parallel state,
/// the machine's lane says little, and the first region's stands in for it.
pub fn telling(chart: &Chart, state: StateId) -> StateId {
    let starts_parallel = chart[StateId::ROOT]
        .initial
        .targets
        .iter()
        .any(|&first| chart[first].kind == StateKind::Parallel);
    let stand_in = chart.regions().nth(usize::from(starts_parallel)).unwrap_or(StateId::ROOT);
    chart.region_of(state).max(stand_in)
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
    use fsm_record::Recorder;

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
        let recorder = Recorder::options().in_memory();
        let track = &mut recorder.track(Flicker::TABLE.source);
        let mut machine = Flicker::new_with(Default::default(), &mut (), track);
        for _ in 0..200 {
            recorder.tick();
            machine.tick_with(&mut (), track);
        }
        let lane = recorder.recording().agent(track.id()).unwrap().stays(0..=200);
        let at = |pixels| blocks(&lane, TimeWindow { start: 0.0, span: 200.0 }, 200, pixels);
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
