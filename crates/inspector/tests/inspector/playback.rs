//! The model, with nothing drawn.

use fsm_inspector::model::{Command, Session};

use crate::{setup, villager};

fn after(commands: &[Command]) -> Session {
    let mut session = villager();
    commands.iter().for_each(|&command| session.apply(command));
    session
}

fn finished(ticks: u64) -> Session {
    let mut run = setup().start();
    run.advance_to(ticks);
    Session::of_recording(run.recorder().recording()).unwrap()
}

#[test]
fn it_opens_playing_and_changes_state_within_four_seconds() {
    let mut session = villager();
    (0..240).for_each(|_| session.advance(1.0 / 60.0));
    assert!(session.playback().is_following());
    assert_eq!(session.history().transitions()[0].0, 992);
}

#[test]
fn scrubbing_back_never_disturbs_the_run() {
    let mut session =
        after(&[Command::GoTo(2500), Command::Scrub(10), Command::Step(-1), Command::Toggle]);
    session.advance(2.0);
    assert_eq!((session.playback().cursor(), session.playback().now()), (609, 2500));
    session.apply(Command::Follow);
    session.advance(5.0);
    assert_eq!(session.playback().cursor(), 4000);

    let mut undisturbed = setup().start();
    undisturbed.advance_to(4000);
    let mut files = [Vec::new(), Vec::new()];
    session.recording().write(&mut files[0]).unwrap();
    undisturbed.recorder().recording().write(&mut files[1]).unwrap();
    assert_eq!(files[0], files[1]);
}

#[test]
fn stepping_stops_at_the_start_and_runs_a_live_end_on() {
    assert_eq!(after(&[Command::Step(-1)]).playback().cursor(), 0);
    assert_eq!(after(&[Command::Step(1), Command::Step(1)]).recording().last_tick(), 2);
    assert_eq!(after(&[Command::GoTo(5), Command::Scrub(900)]).playback().cursor(), 5);
}

#[test]
fn transitions_are_jumped_between() {
    use Command::{NextTransition as Next, PreviousTransition as Previous};
    let cursor = |commands: &[Command]| after(commands).playback().cursor();
    assert_eq!(
        [cursor(&[Next]), cursor(&[Next, Next, Previous]), cursor(&[Next, Previous])],
        [992, 992, 0]
    );
    let mut file = finished(1000);
    file.apply(Next);
    file.apply(Next);
    assert_eq!(file.playback().cursor(), 1000);
}

#[test]
fn slow_playback_adds_up_fractions_of_a_tick() {
    let mut session = after(&[Command::ShiftSpeed(-99)]);
    (0..64).for_each(|_| session.advance(1.0 / 60.0));
    assert_eq!((session.playback().speed(), session.playback().cursor()), (0.1, 6));
}

#[test]
fn a_file_stops_at_its_end_and_then_plays_from_the_start() {
    let mut session = finished(100);
    session.advance(60.0);
    assert_eq!((session.playback().cursor(), session.playback().is_playing()), (100, false));
    session.apply(Command::Toggle);
    assert_eq!((session.playback().cursor(), session.playback().is_playing()), (0, true));
}

#[test]
fn zooming_keeps_its_pivot_in_place() {
    let share = |session: &Session| {
        (2000.0 - session.playback().window().start) / session.playback().window().span
    };
    let before = after(&[Command::GoTo(3000)]);
    let zoomed = after(&[Command::GoTo(3000), Command::Zoom(8.0, Some(2000.0))]);
    assert!((share(&before) - share(&zoomed)).abs() < 1e-9);
    assert_eq!(zoomed.playback().window().span * 8.0, before.playback().window().span);
}

#[test]
fn the_window_trails_the_cursor_until_it_is_panned_away() {
    let mut session = villager();
    session.advance(60.0);
    assert!(session.playback().window().ticks(u64::MAX).contains(&18_000));
    session.apply(Command::Pan(-1e9));
    session.advance(1.0);
    assert_eq!(session.playback().window().start, 0.0);
    session.apply(Command::Follow);
    assert!(session.playback().window().ticks(u64::MAX).contains(&18_300));
}

#[test]
fn a_far_tick_is_reached_over_several_frames() {
    let mut session = after(&[Command::GoTo(250_000)]);
    let mut cursors = vec![session.playback().cursor()];
    while session.is_moving() {
        session.apply(Command::Zoom(2.0, None));
        session.advance(0.01);
        cursors.push(session.playback().cursor());
    }
    assert_eq!(cursors, [100_000, 200_000, 250_000]);
    assert_eq!(session.recording().last_tick(), 250_000);
}

#[test]
fn moving_the_cursor_ends_a_journey() {
    for (command, cursor) in [(Command::Cancel, 100_000), (Command::Scrub(5), 5)] {
        let mut session = after(&[Command::GoTo(u64::MAX), command]);
        session.advance(1.0);
        assert_eq!((session.pending_seek(), session.playback().cursor()), (None, cursor));
    }
}

#[test]
fn a_demo_in_the_background_ends_where_one_in_the_foreground_does() {
    let setup = fsm_demos::Setup { agents: 40, ..fsm_demos::Setup::new(&fsm_demos::DEMOS[0]) };
    let [mut here, mut behind] = [(); 2].map(|()| Session::of_demo(&setup));
    behind.run_in_background();
    behind.apply(Command::GoTo(700));
    assert_eq!(behind.recording().last_tick(), 0, "the command itself runs nothing");
    for command in [
        Command::GoTo(700),
        Command::NextTransition,
        Command::Step(1),
        Command::GoTo(5000),
        Command::Step(-9),
    ] {
        let [expected, found] = [&mut here, &mut behind].map(|session| {
            session.apply(command);
            while session.pending_seek().is_some() {
                session.advance(0.0);
            }
            let moment = session.moment().unwrap();
            (session.playback().cursor(), moment.state_path(), moment.value("hunger"))
        });
        assert_eq!(found, expected, "{command:?}");
    }
    behind.apply(Command::Follow);
    while behind.playback().cursor() < 5500 {
        behind.advance(1.0 / 60.0);
        assert!(behind.moment().is_some());
    }
}
