//! Searches, breakpoints and explanations, with no drawing.

use std::ops::ControlFlow;
use std::time::Duration;

use fsm_chart::{FnId, RowId, StateId, Value};
use fsm_core::interpreter::{Interpreter, load};
use fsm_demos::{Setup, WhatIf};
use fsm_inspector::model::{Command, Debugger, Request, SPEEDS, Session, TroubleSearch, WhyCache};
use fsm_record::{AgentId, Recorder, Tick};
use fsm_ui::Part;

use crate::{setup, villager};

const BELL: &str = "machine Bell {
    event ring;
    var n: i32 = 0;
    state Quiet { on ring if n < 20 -> Struck; on tick { n += 1; } }
    state Struck { when true -> Humming; }
    state Humming { on tick { n += 1; } }
}";

/// Three bells, for 60 ticks. Agent 0 rings agent 1 on tick 10, and agent 2 too late, on tick 30.
pub fn bells() -> Session {
    let recorder = Recorder::options().block_ticks(4).in_memory();
    let chart = load(BELL).unwrap();
    let (ring, mut host) = (chart.event_ids().next().unwrap(), |_: FnId, _: &[Value]| None);
    let mut bells = [(); 3].map(|()| {
        let mut track = recorder.track(BELL);
        (Interpreter::start(chart.clone(), &[], &mut host, &mut track), track)
    });
    for tick in 1..=60 {
        recorder.tick();
        for (place, (bell, track)) in bells.iter_mut().enumerate() {
            bell.tick(&mut host, track);
            if [(10, 1), (30, 2)].contains(&(tick, place)) {
                bell.send(ring, &[], &mut host, track.sent_by(AgentId(0)));
            }
        }
    }
    Session::of_recording(recorder.recording()).unwrap()
}

fn debugger(session: &Session, requests: impl IntoIterator<Item = Request>) -> Debugger {
    let mut debugger = Debugger::default();
    requests.into_iter().for_each(|request| debugger.apply(session, request));
    debugger
}

fn find(text: &str) -> Request {
    Request::Find(text.to_owned())
}

/// Plays until something pauses it, and gives where that is.
fn play(debugger: &mut Debugger, session: &mut Session) -> (u32, Tick) {
    if !session.playback().is_playing() {
        session.apply(Command::Toggle);
    }
    for _ in 0..10_000 {
        debugger.advance(session, 0.23);
        if !session.playback().is_playing() {
            return (session.agent().id().0, session.playback().cursor());
        }
    }
    panic!("nothing paused it");
}

#[test]
fn a_running_demo_pauses_on_the_exact_tick_at_any_speed() {
    for speed in SPEEDS {
        let mut session = villager();
        session.apply(Command::SetSpeed(speed));
        let mut debugger = debugger(&session, [find("sleep < 900"), Request::SetPausing(true)]);
        assert_eq!(play(&mut debugger, &mut session), (0, 101), "{speed}");
        assert_eq!(debugger.hit().unwrap().cause, "sleep < 900");
    }
}

fn crowd_at_top_speed() -> Session {
    let mut session = Session::of_demo(&Setup { agents: 4000, ..setup() });
    session.apply(Command::SetSpeed(100.0));
    session
}

#[test]
fn a_crowd_is_run_a_bounded_way_in_each_frame() {
    let mut session = crowd_at_top_speed();
    session.advance(0.25);
    assert!((24..=25).contains(&session.playback().cursor()));
}

#[test]
fn playback_waits_until_a_whole_crowd_has_been_checked() {
    let mut session = crowd_at_top_speed();
    let requests = [find("sleep < 985"), Request::SetPausing(true), Request::SetAllAgents(true)];
    let mut debugger = debugger(&session, requests);
    let mut waits = 0;
    while debugger.hit().is_none() {
        let cursor = session.playback().cursor();
        let is_behind = debugger.unchecked().is_some();
        debugger.advance(&mut session, 0.25);
        assert!(!is_behind || session.playback().cursor() <= cursor);
        waits += usize::from(is_behind);
    }
    assert_eq!((session.playback().cursor(), session.playback().is_playing()), (16, false));
    assert!(waits >= 2, "{waits}");

    session.apply(Command::GoTo(10));
    session.apply(Command::Toggle);
    debugger.advance(&mut session, 0.25);
    assert_eq!(debugger.unchecked(), Some(11));
    session.apply(Command::GoTo(3));
    debugger.advance(&mut session, 0.25);
    assert_eq!((debugger.unchecked(), session.playback().cursor()), (None, 3));
}

#[test]
fn the_earliest_breakpoint_wins_and_playing_on_passes_it() {
    let mut session = bells();
    session.apply(Command::SetSpeed(100.0));
    let struck = Request::ToggleBreakpoint(session.chart_id(), Part::State(StateId(2)));
    let requests =
        [find("n == 40"), Request::SetPausing(true), struck, Request::SetAllAgents(true)];
    let mut debugger = debugger(&session, requests);
    assert_eq!(play(&mut debugger, &mut session), (1, 10));
    assert_eq!(debugger.hit().unwrap().cause, "Struck is entered");
    assert_eq!(play(&mut debugger, &mut session), (0, 40));
    assert_eq!((play(&mut debugger, &mut session), debugger.hit()), ((0, 60), None));
}

#[test]
fn a_breakpoint_watches_the_shown_agent_until_it_is_removed() {
    let mut session = bells();
    let ring = Request::ToggleBreakpoint(session.chart_id(), Part::Row(RowId(0)));
    let mut debugger = debugger(&session, [ring.clone()]);
    assert_eq!(play(&mut debugger, &mut session), (0, 60));
    session.apply(Command::Select(AgentId(1)));
    assert_eq!(play(&mut debugger, &mut session), (1, 10));
    session.apply(Command::GoTo(0));
    debugger.apply(&session, ring);
    assert_eq!(play(&mut debugger, &mut session), (1, 60));
}

#[test]
fn breakpoints_and_past_transitions_outlive_a_change_of_chart() {
    for part in [Part::State(StateId(3)), Part::Row(RowId(1))] {
        let mut session = villager();
        let debugger = debugger(&session, [Request::ToggleBreakpoint(session.chart_id(), part)]);
        session.branch(WhatIf::read(&setup(), "2100:MIN_SLEEP=500").unwrap());
        let mut debugger = debugger.carried_to(&session);
        assert_eq!(play(&mut debugger, &mut session), (0, 2544));
        let ticks = Vec::from_iter(session.history().transitions().iter().map(|it| it.0));
        assert_eq!(ticks, [992, 2042, 2544]);
    }
}

#[test]
fn the_shortest_slices_find_what_one_long_one_does_while_the_recording_grows() {
    let found = |slice| {
        let mut session = Session::of_demo(&Setup { agents: 5, ..setup() });
        let mut debugger =
            debugger(&session, [Request::SetAllAgents(true), find("hunger % 200 < 70")]);
        for tick in [300, 301, 700, 1500] {
            session.apply(Command::GoTo(tick));
            (0..3).for_each(|_| debugger.search(&session, slice));
        }
        (0..100).for_each(|_| debugger.search(&session, slice));
        assert!(!debugger.is_busy(&session));
        let search_progress = debugger.search_progress().unwrap();
        assert_eq!(search_progress.starts().len(), search_progress.search().count());
        (search_progress.starts().to_vec(), search_progress.stretches().to_vec())
    };
    let whole = found(Duration::MAX);
    assert!(whole.0.len() > 20);
    assert_eq!(found(Duration::ZERO), whole);
}

#[test]
fn a_cancelled_search_rests_with_what_it_has_and_can_go_on() {
    let session = bells();
    let mut debugger = debugger(&session, [find("n % 10 == 1")]);
    debugger.search(&session, Duration::ZERO);
    debugger.apply(&session, Request::Cancel);
    debugger.search(&session, Duration::MAX);
    let search_progress = debugger.search_progress().unwrap();
    assert_eq!(
        (search_progress.starts(), search_progress.progress(session.recording())),
        (&[1][..], Some(4.0 / 61.0))
    );
    assert!(!debugger.is_busy(&session));
    debugger.apply(&session, Request::Resume);
    debugger.search(&session, Duration::MAX);
    assert_eq!(debugger.search_progress().unwrap().starts(), [1, 11, 21, 31, 41, 51]);
}

#[test]
fn a_search_of_one_agent_follows_the_selection() {
    let mut session = bells();
    let mut debugger = debugger(&session, [find("in(Humming)")]);
    for (agent, starts) in [(0, &[][..]), (1, &[10])] {
        session.apply(Command::Select(AgentId(agent)));
        debugger.search(&session, Duration::MAX);
        assert_eq!(debugger.search_progress().unwrap().starts(), starts);
    }
}

#[test]
fn looking_back_in_slices_ends_on_the_step_that_went_wrong() {
    let mut session = bells();
    let look = |only, tick| {
        let mut backtrack = TroubleSearch::new(only, tick);
        let mut slices = (0..100).map(|_| backtrack.work(session.recording(), Duration::ZERO));
        slices.find_map(ControlFlow::break_value).unwrap()
    };
    assert_eq!([look(Some(AgentId(1)), 60), look(None, 30), look(None, 0)], [None, None, None]);
    let trouble = look(None, 60).unwrap();
    let mut why_cache = WhyCache::default();
    why_cache.expect(&trouble);
    session.apply(Command::Select(trouble.agent));
    session.apply(Command::GoTo(trouble.tick));
    why_cache.update(&session);
    assert_eq!((trouble.agent, trouble.tick), (AgentId(2), 30));
    assert_eq!(why_cache.step().unwrap().title(), "event ring from agent 0");
    session.apply(Command::Step(1));
    why_cache.update(&session);
    assert_eq!(why_cache.chosen(), None);
}

#[test]
fn following_a_game_stops_at_a_hit_in_a_tick_that_came_in_two_parts() {
    let recorder = Recorder::options().in_memory();
    let chart = load(BELL).unwrap();
    let (ring, mut host) = (chart.event_ids().next().unwrap(), |_: FnId, _: &[Value]| None);
    let mut track = recorder.track(BELL);
    let mut bell = Interpreter::start(chart, &[], &mut host, &mut track);
    recorder.tick();
    bell.tick(&mut host, &mut track);
    let mut session = Session::of_game(recorder.recording()).unwrap();
    let struck = Request::ToggleBreakpoint(session.chart_id(), Part::State(StateId(2)));
    let mut debugger = debugger(&session, [struck]);
    let mut why_cache = WhyCache::default();
    why_cache.update(&session);
    let feed = |session: &mut Session| {
        session.feed(|recording| {
            recorder.update(recording);
            true
        })
    };

    bell.send(ring, &[], &mut host, &mut track);
    recorder.skip_to(9);
    bell.tick(&mut host, &mut track);
    debugger.follow(&mut session, feed);
    why_cache.update(&session);
    assert_eq!((session.playback().cursor(), session.playback().is_playing()), (1, false));
    assert_eq!(why_cache.steps()[1].title(), "event ring");

    session.apply(Command::Follow);
    recorder.skip_to(20);
    bell.tick(&mut host, &mut track);
    debugger.follow(&mut session, feed);
    assert_eq!(session.playback().cursor(), 20);
}
