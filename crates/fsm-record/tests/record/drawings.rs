//! Shapes that a game draws for an agent.

use fsm_record::{Draw, Recorder, Shape, Track};

#[test]
fn a_drawing_lasts_one_tick_or_until_it_is_replaced() {
    let ring = || Shape::Circle([1.0, 2.0], 3.0);
    let words = || Shape::Text([0.0, 0.0], "=1+1, 村".to_owned());
    let route = || Shape::Path(vec![[0.0, 0.0], [5.0, 5.0]]);
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track("machine M { state S; }");
    track.set_states(&[fsm_core::StateId(1)]);
    for tick in 1..=3000 {
        recorder.tick();
        match tick {
            5 => [ring(), words()].into_iter().for_each(|shape| track.draw("noise", || shape)),
            9 => track.draw_until_replaced("route", || [route()]),
            2500 => track.draw_until_replaced("route", || None),
            _ => {}
        }
    }
    let recording = recorder.recording();
    let at = |tick| recording.agent(track.id()).unwrap().at(tick).unwrap();
    assert_eq!(at(5).drawings(), [("noise", ring()), ("noise", words())]);
    assert_eq!(at(2499).drawings(), [("route", route())]);
    assert_eq!([4, 6, 2500].map(|tick| at(tick).drawings().len()), [0; 3]);
    assert_eq!((at(5).columns().count(), recording.column_names().len()), (0, 0));
}

#[test]
fn with_no_track_no_shape_is_made() {
    let mut is_made = false;
    None::<Track>.draw("noise", || {
        is_made = true;
        Shape::Circle([0.0; 2], 1.0)
    });
    assert!(!is_made);
}
