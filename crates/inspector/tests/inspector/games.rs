//! Recordings as real games leave them: damaged, cut, late, and of several charts.

use std::io::Cursor;

use egui_kittest::kittest::Queryable;
use fsm_core::StateId;
use fsm_inspector::model::{Command, Session};
use fsm_record::{AgentId, Recorder, Recording};

use crate::setup;
use crate::widgets::{open, painted};

fn session(recording: Recording, commands: &[Command]) -> Session {
    let mut session = Session::of_recording(recording).unwrap();
    commands.iter().for_each(|&command| session.apply(command));
    session
}

#[test]
fn damage_is_a_gap_in_the_timeline_and_a_cut_is_told() {
    let mut run = setup().start();
    let mut bytes = Vec::new();
    run.advance_to(900);
    run.recorder().recording().write(&mut bytes).unwrap();
    bytes.pop();
    let marks: Vec<_> =
        (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"\xF5fr\x9A\x02")).collect();
    bytes[marks[1]] = 0;
    let mut app =
        open(session(Recording::read(Cursor::new(bytes)).unwrap(), &[Command::GoTo(300)]));
    for label in ["There is a gap in ticks 256 to 511", "Plot of hunger, now –", "Cut short"] {
        assert!(app.query_by_label_contains(label).is_some(), "{label}");
    }
    assert!(painted(&app).contains(&"Gap"));
    crate::widgets::click(&mut app, "Side panel");
    crate::widgets::click(&mut app, "Why");
    assert!(app.query_by_label_contains("cannot be stepped again, because of a gap").is_some());
}

#[test]
fn the_graph_is_that_of_the_agent_at_the_cursor_and_time_starts_where_the_recording_does() {
    let at = |commands: &[Command]| {
        let recorder = Recorder::options().first_tick(5000).in_memory();
        let mut first = recorder.track("machine A { state Old; state Older; }");
        first.set_states(&[StateId(2)]);
        recorder.skip_to(5100);
        let mut second = recorder.track("machine B { state Other; }");
        first.chart_replaced("machine A { state New; }");
        for track in [&mut first, &mut second] {
            track.set_states(&[StateId(1)]);
            track.show_text("mood", "fine");
        }
        open(session(recorder.recording(), commands))
    };
    let end = Command::GoTo(5100);
    let second = Command::Select(AgentId(1));
    for (commands, state) in
        [(&[Command::GoTo(0)][..], "Older"), (&[end], "New"), (&[end, second], "Other")]
    {
        assert!(
            at(commands).query_by_label(&format!("State graph, in {state}")).is_some(),
            "{state}"
        );
    }
    assert_eq!(
        at(&[Command::GoTo(0), second]).state().session().unwrap().playback().cursor(),
        5000
    );
}
