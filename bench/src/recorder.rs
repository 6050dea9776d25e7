//! The recorder on agents whose answers and places are `f32`: the time of its thread, and the size of its file.

use cpu_time::{ProcessTime, ThreadTime};
use fsm_record::Recorder;

use crate::dice::Dice;
use crate::race::median;

const AGENTS: u32 = 500;
const TICKS: u32 = 2048;

fsm_core::machine! {
    machine Hunter {
        var alarm: f32 = 0.0;
        fn distance() -> f32;
        fn bearing() -> f32;
        fn loudness() -> f32;
        fn steer(turn: f32);

        state Roam {
            update { alarm = alarm * 0.98 + loudness(); }
            on tick if distance() < 150.0 -> Chase;
            on tick { steer(bearing() * 0.1); }
        }
        state Chase {
            on tick if distance() > 250.0 && loudness() < 0.5 -> Roam;
            on tick { steer(bearing()); }
        }
    }
}

/// It flies in curves, after a quarry that circles.
struct Body {
    place: [f32; 2],
    heading: f32,
    quarry: f32,
    senses: [f32; 3],
    dice: Dice,
}

impl Body {
    fn fly(&mut self, is_noisy: bool) {
        let (sin, cos) = self.heading.sin_cos();
        self.place = [self.place[0] + 1.3 * cos, self.place[1] + 1.3 * sin];
        self.quarry += 0.006;
        let x = 600.0 + 300.0 * self.quarry.cos() - self.place[0];
        let y = 400.0 + 300.0 * self.quarry.sin() - self.place[1];
        let distance = x.hypot(y);
        self.senses = [distance, (y * cos - x * sin) / distance, 50.0 / (50.0 + distance)];
        if is_noisy {
            let mut noise = |it: f32| it * (1.0 + self.dice.throw() as f32 / 4e10);
            self.senses = self.senses.map(&mut noise);
        }
    }
}

impl hunter::Host for Body {
    fn distance(&mut self) -> f32 {
        self.senses[0]
    }

    fn bearing(&mut self) -> f32 {
        self.senses[1]
    }

    fn loudness(&mut self) -> f32 {
        self.senses[2]
    }

    fn steer(&mut self, turn: f32) {
        self.heading += 0.05 * turn;
    }
}

/// For an agent's tick: the nanoseconds of the game's thread and of the recorder's, and the bytes.
fn round(is_noisy: bool) -> [f64; 3] {
    let recorder = Recorder::options().buffer(1 << 30).in_memory();
    let mut agents = Vec::from_iter((0..AGENTS).map(|seed| {
        let mut dice = Dice::new(seed);
        let [x, y, heading, quarry] = [1200, 800, 6, 6].map(|most| (dice.throw() % most) as f32);
        let mut body = Body { place: [x, y], heading, quarry, senses: [0.0; 3], dice };
        let mut track = recorder.track(Hunter::TABLE.source);
        (Hunter::new_with(Default::default(), &mut body, &mut track), track, body)
    }));
    let process = ProcessTime::now();
    let thread = ThreadTime::now();
    let mut game = 0.0;
    for _ in 0..TICKS {
        agents.iter_mut().for_each(|(_, _, body)| body.fly(is_noisy));
        let recorded = ThreadTime::now();
        recorder.tick();
        for (machine, track, body) in &mut agents {
            machine.tick_with(body, track);
            track.show("x", body.place[0]);
            track.show("y", body.place[1]);
        }
        game += recorded.elapsed().as_secs_f64();
    }
    let recording = recorder.recording();
    let packing = process.elapsed().as_secs_f64() - thread.elapsed().as_secs_f64();
    let mut file = Vec::new();
    recording.write(&mut file).expect("memory takes it");
    assert!(recorder.problems().is_empty(), "not all was recorded");
    [game * 1e9, packing * 1e9, file.len() as f64].map(|it| it / f64::from(AGENTS * TICKS))
}

pub fn measure(rounds: u32) {
    println!("{AGENTS} agents with f32 answers and places, for an agent's tick");
    for (name, is_noisy) in [("smooth", false), ("noisy", true)] {
        let rounds = Vec::from_iter((0..rounds).map(|_| round(is_noisy)));
        let [game, packing, bytes] = [0, 1, 2].map(|at| median(rounds.iter().map(|it| it[at])));
        let ratio = median(rounds.iter().map(|it| it[1] / it[0]));
        println!(
            "  {name:8} game {game:.0} ns, recorder {packing:.0} ns ({ratio:.2} ×), {bytes:.2} bytes"
        );
    }
}
