use fsm_core::{Observer, StateId, Step};
use fsm_demos::guard::{Action, Body, Event, Guard, Vars, event, state};
use fsm_demos::{Point, Setup};

use crate::{received, record, setup};

const WIND_UP: u32 = 18;
const COOLDOWN: u32 = 60;
const STUN: u32 = 90;

const BEAT: [Point; 2] = [Point::new(30.0, 0.0), Point::new(0.0, 0.0)];
const NEARBY: Point = Point::new(0.0, 140.0);

/// The leaves of the body that were entered, in order.
#[derive(Clone, Default)]
struct Doings(Vec<&'static str>);

impl Observer for Doings {
    fn entered(&mut self, state: StateId) {
        let state = &Guard::TABLE.states[state.index()];
        if state.kind.is_leaf() && !state.path.contains("Senses") {
            self.0.push(state.name);
        }
    }
}

#[derive(Clone)]
struct Watch {
    guard: Guard,
    body: Body,
    now: u32,
    doings: Doings,
    strikes: Vec<u32>,
}

impl Watch {
    fn new() -> Self {
        let mut body = Body::new(BEAT.to_vec(), 150.0);
        let mut doings = Doings::default();
        let guard = Guard::new_with(Vars::default(), &mut body, &mut doings);
        Self { guard, body, now: 0, doings, strikes: Vec::new() }
    }

    fn run(&mut self, ticks: u32, intruder: Option<Point>) {
        self.body.intruder = intruder;
        for _ in 0..ticks {
            self.now += 1;
            assert_eq!(self.guard.tick_with(&mut self.body, &mut self.doings).fault(), None);
            let strikes = self.body.actions.drain(..).filter(|it| matches!(it, Action::Strike));
            self.strikes.extend(strikes.map(|_| self.now));
        }
    }

    /// Runs up to tick `end` of a story in which an intruder comes, stands his ground, and goes.
    fn run_story(&mut self, end: u32) {
        while self.now < end {
            self.run(1, (130..520).contains(&self.now).then_some(NEARBY));
        }
    }

    fn send(&mut self, event: impl Into<Event>) -> bool {
        self.guard.send_with(event, &mut self.body, &mut self.doings).taken()
    }

    fn doing(&self) -> &'static str {
        self.doings.0.last().unwrap()
    }
}

#[test]
fn left_alone_it_walks_its_beat() {
    let mut watch = Watch::new();
    for post in BEAT.into_iter().cycle().take(4) {
        watch.run(30, None);
        assert_eq!((watch.doing(), watch.body.at), ("Look", post));
        watch.run(90, None);
    }
    assert!(watch.guard.is_in::<state::Calm>());
}

#[test]
fn a_stun_on_any_tick_resumes_and_repeats_no_strike() {
    const END: u32 = 1000;
    let mut watch = Watch::new();
    let mut interrupted = Vec::new();
    while watch.now < END {
        // A second stun comes on top of the first, and must not be what is resumed.
        for stuns in [1, 2] {
            let mut stunned = watch.clone();
            for pause in [10, STUN - 1].into_iter().skip(2 - stuns) {
                assert!(stunned.send(event::Stun));
                stunned.run_story(stunned.now + pause);
            }
            assert_eq!((stunned.doing(), stunned.body.at), ("Stunned", watch.body.at));
            assert_eq!(stunned.strikes, watch.strikes);

            let next = stunned.doings.0.len();
            let woken = stunned.now + 1;
            stunned.run_story(woken + 2 * (COOLDOWN + WIND_UP));
            assert_eq!(stunned.doings.0[next], watch.doing(), "stunned at {}", watch.now);
            let is_cooled = |pair: &[u32]| pair[1] - pair[0] >= COOLDOWN + WIND_UP;
            assert!(stunned.strikes.windows(2).all(is_cooled), "stunned at {}", watch.now);
            if watch.doing() == "Attack" && woken + WIND_UP < 520 {
                assert_eq!(stunned.strikes[watch.strikes.len()], woken + WIND_UP);
            }
        }
        interrupted.push(watch.doing());
        watch.run_story(watch.now + 1);
    }
    for doing in ["Walk", "Look", "Investigate", "Chase", "Attack"] {
        assert!(interrupted.contains(&doing), "{doing}");
    }
}

#[test]
fn it_dies_on_any_tick_and_does_nothing_until_it_respawns() {
    let mut watch = Watch::new();
    watch.send(event::Hit { damage: 99 });
    while watch.now < 400 {
        watch.run_story(watch.now + 1);
        let mut dead = watch.clone();
        dead.send(event::Hit { damage: 1 });
        assert!(!dead.send(event::Stun));
        dead.run(100, Some(NEARBY));
        assert_eq!((dead.doing(), dead.body.at), ("Dead", watch.body.at));
        assert_eq!(dead.strikes, watch.strikes);
        dead.send(event::Respawn);
        assert_eq!(*Step::vars(&dead.guard), Vars::default());
    }
    assert!(!watch.strikes.is_empty());
}

#[test]
fn a_call_reaches_the_own_squad_and_is_recorded_with_its_sender() {
    let recording = record(Setup { agents: 6, ..setup("guard") }.start(), 9000);
    for guard in recording.agents() {
        let alarms = received(&recording, guard, "alarm");
        assert!(!alarms.is_empty(), "{:?}", guard.name());
        for (tick, sender) in alarms {
            let caller = recording.agent(sender.unwrap()).unwrap();
            assert!(caller.id() != guard.id() && caller.id().0 / 3 == guard.id().0 / 3);
            assert!(caller.at(tick).unwrap().state_path().contains("Alert"));
        }
    }
}
