//! Recordings to ask about.

use std::ops::ControlFlow;

use fsm_chart::{FnId, StateId, Value};
use fsm_core::interpreter::{Interpreter, load};
use fsm_record::{Agent, AgentId, Recorder, Recording, Tick, Track};

pub fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn first(recording: &Recording) -> Agent<'_> {
    recording.agent(AgentId(0)).unwrap()
}

pub fn recorder() -> Recorder {
    Recorder::options().block_ticks(4).in_memory()
}

/// An agent whose host says yes on even ticks, and gives the tick for a number.
pub struct Player {
    pub machine: Interpreter,
    pub track: Track,
}

fn host(
    machine: &fsm_chart::Chart,
    tick: Tick,
) -> impl FnMut(FnId, &[Value]) -> Option<Value> + use<> {
    let results: Vec<_> = machine.functions.iter().map(|function| function.result).collect();
    move |function, _| match results[function.index()]? {
        fsm_chart::Type::Bool => Some(Value::Bool(tick.is_multiple_of(2))),
        _ => Some(Value::I32(tick as i32)),
    }
}

impl Player {
    pub fn new(recorder: &Recorder, source: &str) -> Self {
        let chart = load(source).unwrap();
        let mut track = recorder.track(source);
        let machine = Interpreter::start(chart.clone(), &[], &mut host(&chart, 0), &mut track);
        Self { machine, track }
    }

    /// Its track hears of it only from tick `unheard` on, as a flight recorder's dump does.
    pub fn joined_late(recorder: &Recorder, source: &str, unheard: Tick) -> Self {
        let chart = load(source).unwrap();
        let mut machine = Interpreter::start(chart.clone(), &[], &mut host(&chart, 0), &mut ());
        (1..=unheard).for_each(|tick| _ = machine.tick(&mut host(&chart, tick), &mut ()));
        recorder.skip_to(unheard);
        Self { machine, track: recorder.track(source) }
    }

    pub fn tick(&mut self, tick: Tick) {
        self.machine.tick(&mut host(self.machine.chart(), tick), &mut self.track);
    }

    pub fn run(&mut self, recorder: &Recorder, ticks: Tick) {
        for _ in 0..ticks {
            recorder.tick();
            self.tick(recorder.now());
        }
    }

    pub fn send(&mut self, name: &str, payload: &[Value]) {
        let chart = self.machine.chart().clone();
        let event = chart.event_ids().find(|&event| chart.event_name(event) == name).unwrap();
        self.machine.send(event, payload, &mut host(&chart, 0), &mut self.track);
    }
}

pub fn record(source: &str, ticks: Tick) -> Recording {
    let recorder = recorder();
    let mut player = Player::new(&recorder, source);
    player.run(&recorder, ticks);
    recorder.recording()
}

/// In `A` from tick 0, in `B` from tick 10 and in `A` again from a far tick.
pub fn log() -> Recording {
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track("machine Log { state A; state B; }");
    for (tick, state, gold, mood) in
        [(0, 1, 16_777_216.0, "calm"), (10, 2, 16_777_217.0, "cross"), (5000, 1, -2.5, "calm")]
    {
        recorder.skip_to(tick);
        track.set_states(&[StateId(state)]);
        track.show_number("gold coins", gold);
        track.show_text("mood", mood);
    }
    recorder.recording()
}

/// A run of 40 ticks with a block in the middle that cannot be read.
pub fn damaged(source: &str) -> Recording {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.fsmrec");
    let recorder = Recorder::options().block_ticks(4).lossless().create(&path).unwrap();
    let mut player = Player::new(&recorder, source);
    player.run(&recorder, 40);
    recorder.finish().unwrap();
    let sound = std::fs::read(path).unwrap();
    let spoilt = (sound.len() / 2..sound.len()).map(|at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 0xff;
        Recording::read(std::io::Cursor::new(bytes)).unwrap()
    });
    spoilt.into_iter().find(|it| !first(it).gaps(0..=36).is_empty()).unwrap()
}
