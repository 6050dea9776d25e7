//! Each form of the toolkit's machines, on any load.

use fsm_core::interpreter::{Interpreted, Program};
use fsm_core::{Machine, Observer, Runs, Step};
use fsm_record::{Recorder, Track};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::crowd::{Agents, Checksum, Contender, Crowd, Load, Vars};

pub const INTERPRETED: &str = "interpreted";
const COMPILED: &str = "compiled";

pub fn contenders<L: Load>() -> [Contender; 5] {
    let program = Program::<L::Machine>::load(L::Machine::TABLE.source).expect("it has compiled");
    let interpreted = Contender::serial::<L, _>(
        INTERPRETED,
        move |vars, body| Interpreted::new(&program, vars, body),
        |machine, body| {
            L::sense(body).map(|event| machine.send(event, body));
            machine.tick(body);
        },
    );
    [
        Contender::serial::<L, _>(COMPILED, start::<L>, |machine, body| {
            step::<L>(machine, body, &mut ())
        })
        .against("statig")
        .against("smlang")
        .against("bonsai-bt"),
        Contender::new("two threads", Threaded::<L>::new).against(COMPILED),
        Contender::new("recorded", Recorded::<L, false>::new).against(COMPILED),
        Contender::new("recorded, x and y", Recorded::<L, true>::new).against(COMPILED),
        interpreted,
    ]
}

fn start<L: Load>(vars: Vars<L>, body: &mut L::Body) -> L::Machine {
    L::Machine::new_with(vars, body, &mut ())
}

#[inline(always)]
fn step<L: Load>(machine: &mut L::Machine, body: &mut L::Body, observer: &mut impl Observer) {
    if let Some(event) = L::sense(body) {
        machine.send_with(event, body, observer);
    }
    machine.tick_with(body, observer);
}

/// The threads join at the end of each tick, as a game's do.
struct Threaded<L: Load>(Agents<L, L::Machine>, ThreadPool);

impl<L: Load> Threaded<L> {
    fn new(count: u32) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().expect("two threads start");
        Self(Agents::new(count, start::<L>), pool)
    }
}

impl<L: Load> Crowd for Threaded<L> {
    fn run(&mut self, ticks: u32) {
        let Self(Agents(agents), pool) = self;
        let step = |(machine, body): &mut _| step::<L>(machine, body, &mut ());
        pool.install(|| (0..ticks).for_each(|_| agents.par_iter_mut().for_each(step)));
    }

    fn checksum(&mut self) -> Checksum {
        self.0.checksum()
    }
}

/// Only the game's thread is timed. The recorder's own works meanwhile, and catches up between rounds.
struct Recorded<L: Load, const SHOWS: bool>(Agents<L, (L::Machine, Track)>, Recorder);

impl<L: Load, const SHOWS: bool> Recorded<L, SHOWS> {
    fn new(count: u32) -> Self {
        let recorder = Recorder::options().buffer(4 << 30).stream(std::io::sink());
        let agents = Agents::new(count, |vars, body| {
            let mut track = recorder.track(L::Machine::TABLE.source);
            (L::Machine::new_with(vars, body, &mut track), track)
        });
        Self(agents, recorder)
    }
}

impl<L: Load, const SHOWS: bool> Crowd for Recorded<L, SHOWS> {
    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.1.tick();
            self.0.each(|(machine, track), body| {
                step::<L>(machine, body, track);
                if SHOWS {
                    L::show(body, track);
                }
            });
        }
    }

    fn checksum(&mut self) -> Checksum {
        self.1.recording();
        let problems = self.1.problems();
        assert!(problems.is_empty(), "not all was recorded: {problems:?}");
        self.0.checksum()
    }
}
