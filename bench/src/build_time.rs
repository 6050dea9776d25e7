//! What `machine!` adds to a debug build of a game.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use crate::race::median;

const PARENTS: usize = 20;
const LEAVES: usize = 9;
const EVENTS: usize = 12;
const ROUNDS: usize = 5;

const MAIN: &str = "
fsm_core::machine!(\"game.fsm\");

impl game::Host for () {
    fn ready(&mut self) -> bool { std::hint::black_box(true) }
    fn act(&mut self, state: i32) { std::hint::black_box(state); }
}

fn main() {
    let mut game = Game::new(game::Vars::default(), &mut ());
    game.tick(&mut ());
    game.send(game::event::E0, &mut ());
}";

/// Each leaf has an `enter`, a guarded tick, an event and a timer, and each parent has an event.
fn chart(parents: usize, leaves: usize) -> String {
    let mut text = "#[allow(unused)] machine Game { var n: i32 = 0;\n".to_owned();
    text += "fn ready() -> bool; fn act(state: i32);\n";
    (0..EVENTS).for_each(|event| _ = writeln!(text, "event e{event};"));
    for parent in 0..parents {
        _ = writeln!(text, "state P{parent} {{ on e0 -> P{};", (parent + 1) % parents);
        for leaf in 0..leaves {
            let [own, next, far] = [0, 1, 4].map(|step| (leaf + step) % leaves + parent * leaves);
            let event = 1 + own % (EVENTS - 1);
            _ = writeln!(
                text,
                "state S{own} {{ enter {{ act({own}); }} on tick if n > {leaf} && ready() -> S{next};
                    on e{event} -> S{far} {{ n += 1; }} after 30 -> S{next}; }}"
            );
        }
        text += "}\n";
    }
    text + "}\n"
}

fn seconds_to_build(game: &Path, chart: &str) -> io::Result<f64> {
    fs::write(game.join("game.fsm"), chart)?;
    let start = Instant::now();
    let built = Command::new(env!("CARGO"))
        .arg("build")
        .env("CARGO_INCREMENTAL", "0")
        .current_dir(game)
        .output()?;
    match built.status.success() {
        true => Ok(start.elapsed().as_secs_f64()),
        false => Err(io::Error::other(String::from_utf8_lossy(&built.stderr))),
    }
}

pub fn compare() -> io::Result<String> {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
    let game = bench.join("target/game");
    fs::create_dir_all(game.join("src"))?;
    fs::write(game.join("src/main.rs"), MAIN)?;
    fs::write(
        game.join("Cargo.toml"),
        "workspace = {}\npackage = { name = 'game', edition = '2024' }\n\
         dependencies.fsm-core.path = '../../../crates/fsm-core'\n",
    )?;
    let tiny = chart(1, 2);
    let large = chart(PARENTS, LEAVES);
    seconds_to_build(&game, &tiny)?;
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push((seconds_to_build(&game, &large)?, seconds_to_build(&game, &tiny)?));
    }
    Ok(format!(
        "a debug build: {:.2} s with 3 states, and {:.2} s more with {} states and {} rows",
        median(rounds.iter().map(|&(_, tiny)| tiny)),
        median(rounds.iter().map(|(large, tiny)| large - tiny)),
        PARENTS * (LEAVES + 1),
        PARENTS * (3 * LEAVES + 1),
    ))
}
