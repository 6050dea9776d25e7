//! Records a small game: compiled guards on one thread, and on another wolves that come and go,
//! whose chart is loaded as text.
//!
//! `cargo run -p fsm-record --example castle` writes `castle.fsmrec`.

use std::error::Error;
use std::path::Path;
use std::thread;

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_record::{Landmark, Recorder, Scene, Track};

fsm_core::machine! {
    machine Guard {
        event howl(from: f32);
        var post: f32 = 0.0;
        var noise: f32 = 0.0;
        fn walk_to(x: f32) -> bool;

        state Watching { on howl(from) -> Chasing { noise = from; } }
        state Chasing { on tick if walk_to(noise) -> Returning; }
        state Returning { on tick if walk_to(post) -> Watching; }
    }
}

const WOLF: &str = "
machine Wolf {
    fn prowl();
    fn howl();

    state Prowling { update { prowl(); } after 2s -> Howling; }
    state Howling { enter { howl(); } after 1s -> Gone; }
    final Gone;
}";

struct Legs {
    x: f32,
}

impl guard::Host for Legs {
    fn walk_to(&mut self, x: f32) -> bool {
        self.x += (x - self.x).clamp(-1.5, 1.5);
        self.x == x
    }
}

struct Sentry {
    mind: Guard,
    legs: Legs,
    track: Track,
}

impl Sentry {
    fn new(name: &str, post: f32, recorder: &Recorder) -> Self {
        let mut track = recorder.track(Guard::TABLE.source).named(name);
        let mut legs = Legs { x: post };
        let mind = Guard::new_with(guard::Vars { post, noise: 0.0 }, &mut legs, &mut track);
        track.show("x", post);
        track.show("y", 20.0);
        Self { mind, legs, track }
    }

    fn tick(&mut self) {
        self.mind.tick_with(&mut self.legs, &mut self.track);
        self.track.show("x", self.legs.x);
    }
}

struct Wolf {
    mind: Interpreter,
    x: f32,
    is_howling: bool,
    track: Track,
}

impl Wolf {
    fn tick(&mut self) {
        let mut host = |function: FnId, _: &[Value]| {
            match function.index() {
                0 => self.x += 1.0,
                _ => self.is_howling = true,
            }
            None
        };
        self.mind.tick(&mut host, &mut self.track);
        self.track.show("x", self.x);
        self.track.show("y", 90.0);
    }
}

fn play(path: &Path) -> Result<(), Box<dyn Error>> {
    let gate = Landmark::new("Gate", '🏰', 150.0, 0.0);
    let scene = Scene::default().with_bounds([0.0, 0.0], [300.0, 120.0]).with_landmarks([gate]);
    let recorder = Recorder::options().title("Castle").scene(scene).create(path)?;

    let mut guards = [Sentry::new("west", 60.0, &recorder), Sentry::new("east", 280.0, &recorder)];
    let wolf_chart = load(WOLF)?;
    let mut wolves = Vec::new();
    for tick in 1..=900 {
        recorder.tick();
        if tick % 150 == 1 {
            let mut track = recorder.track(WOLF);
            let host = &mut |_: FnId, _: &[Value]| None;
            let mind = Interpreter::start(wolf_chart.clone(), &[], host, &mut track);
            wolves.push(Wolf { mind, x: 0.0, is_howling: false, track });
        }
        thread::scope(|threads| {
            threads.spawn(|| wolves.iter_mut().for_each(Wolf::tick));
            guards.iter_mut().for_each(Sentry::tick);
        });
        for wolf in wolves.iter_mut().filter(|wolf| wolf.is_howling) {
            wolf.is_howling = false;
            for Sentry { mind, legs, track } in &mut guards {
                let howl = guard::event::Howl { from: wolf.x };
                mind.send_with(howl, legs, track.sent_by(wolf.track.id()));
            }
        }
        // A wolf's track goes with it, and that ends its part of the recording.
        wolves.retain(|wolf| !wolf.mind.is_ended());
        recorder.problems().iter().for_each(|problem| eprintln!("recording: {problem}"));
    }
    Ok(recorder.finish()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    play(Path::new("castle.fsmrec"))?;
    println!("`fsm-inspector castle.fsmrec` shows the run");
    Ok(())
}

#[cfg(test)]
mod tests {
    use fsm_core::{EventId, Variables};
    use fsm_record::{AgentId, Entry, Recording};

    use super::*;

    fn assert_is_the_castle(recording: &Recording) {
        assert_eq!((recording.title(), recording.ticks()), ("Castle", 0..=900));
        assert_eq!((recording.gaps(), recording.is_cut_short()), (vec![], false));
        assert_eq!(recording.scene().landmarks[0].icon, '🏰');
        let lives: Vec<_> = recording.agents().map(|agent| agent.life()).collect();
        assert_eq!(lives[..4], [0..=900, 0..=900, 1..=180, 151..=330]);

        let crowd = recording.crowd(170);
        let seen = crowd.iter().map(|it| (it.state_path(), it.position().unwrap()));
        let expected = [
            ("Returning", [105.0, 20.0]),
            ("Chasing", [205.0, 20.0]),
            ("Howling", [120.0, 90.0]),
            ("Prowling", [20.0, 90.0]),
        ];
        assert_eq!(Vec::from_iter(seen), expected.map(|(state, place)| (state.to_owned(), place)));

        // The second howl finds the east guard on its way back, and is dropped.
        let east = recording.find_agent("east").unwrap();
        let howl = vec![Value::F32(120.0)];
        assert_eq!(
            Vec::from_iter(east.incidents(270..=270).map(|noted| noted.entry)),
            [
                Entry::Send(EventId(0), howl.clone(), Some(AgentId(3))),
                Entry::Dropped(EventId(0), howl)
            ]
        );
        for agent in recording.agents() {
            let machine = agent.restep(agent.life(), &mut ()).unwrap();
            let last = *agent.life().end();
            assert!(machine.leaves().eq(agent.at(last).unwrap().leaves()));
        }
        let machine = east.restep(500..=500, &mut ()).unwrap();
        assert_eq!(machine.get(fsm_core::VarId(0)), Some(Value::F32(280.0)));
    }

    #[test]
    fn the_recording_has_the_whole_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("城 run.fsmrec");
        play(&path).unwrap();
        assert_is_the_castle(&Recording::open(path).unwrap());
    }

    /// Never write these files again: every later release must open them as they are.
    #[test]
    fn the_recordings_of_every_format_still_open() {
        for file in ["castle-v1.fsmrec", "castle-v2.fsmrec"] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(file);
            assert_is_the_castle(&Recording::open(path).unwrap());
        }
    }
}
