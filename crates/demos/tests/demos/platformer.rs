use std::ops::Range;

use fsm_demos::platformer::{Body, Platformer, Vars, event};
use fsm_record::Recording;

use crate::{record, setup};

/// The frames on which it leaps, if it is off the ground on the frames `airborne`, and the button
/// goes down on the frames `presses`.
fn leaps(airborne: Range<i32>, presses: &[i32]) -> Vec<i32> {
    let mut body = Body { is_grounded: true, ..Body::default() };
    let mut player = Platformer::new(Vars::default(), &mut body);
    let mut leaps = Vec::new();
    for frame in 0..60 {
        body.is_grounded = !airborne.contains(&frame) && leaps.is_empty();
        body.fall = 0.0;
        if presses.contains(&frame) {
            assert!(player.send(event::Jump, &mut body).taken());
        }
        player.tick(&mut body);
        leaps.extend((body.fall < 0.0).then_some(frame));
    }
    leaps
}

#[test]
fn a_jump_works_for_six_frames_after_the_one_that_leaves_the_ledge() {
    for press in 5..30 {
        let expected = Vec::from_iter((press <= 10 + 6).then_some(press));
        assert_eq!(leaps(10..60, &[press]), expected, "pressed on frame {press}");
    }
}

#[test]
fn a_press_is_kept_for_six_frames_counting_its_own() {
    for press in 20..45 {
        let expected = Vec::from_iter((press + 6 > 40).then_some(press.max(40)));
        assert_eq!(leaps(1..40, &[press]), expected, "pressed on frame {press}");
    }
}

fn play(change: impl Fn(&str) -> String) -> Recording {
    let source = change(Platformer::TABLE.source);
    record(fsm_demos::Setup::for_chart(fsm_demos::DEMOS, &source).unwrap().start(), 3000)
}

/// The least and the greatest value of a coordinate.
fn range(recording: &Recording, axis: &str) -> (f64, f64) {
    let values = recording.agents().next().unwrap().values(axis, recording.ticks());
    let values = values.into_iter().map(|(_, value)| value.to_f64());
    values.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

#[test]
fn the_script_needs_both_kindnesses() {
    let whole = record(setup("platformer").start(), 3000);
    let (highest, lowest) = range(&whole, "y");
    assert!(range(&whole, "x") == (41.0, 599.0) && lowest < 300.0);

    let no_coyote = play(|source| source.replace("COYOTE = 100ms", "COYOTE = 1"));
    assert!(range(&no_coyote, "x").1 < 238.0 && range(&no_coyote, "y").1 > 380.0);

    let on_the_high_ledge = |recording: &Recording| {
        let heights = recording.agents().next().unwrap().values("y", recording.ticks());
        heights
            .iter()
            .filter(|(ticks, y)| y.to_f64() == 220.0 && ticks.end - ticks.start > 3)
            .count()
    };
    let no_buffer = play(|source| source.replace("BUFFER = 100ms", "BUFFER = 1"));
    assert!(highest < 220.0 && 2 * on_the_high_ledge(&no_buffer) < on_the_high_ledge(&whole));
}
