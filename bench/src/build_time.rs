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
const ANY_STATE: usize = 30;
const ROUNDS: usize = 3;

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
/// `any_state` more events each lead from anywhere to one leaf, if `guard` holds.
fn chart(parents: usize, leaves: usize, any_state: usize, guard: &str) -> String {
    let mut text = "#[allow(unused)] machine Game { var n: i32 = 0;\n".to_owned();
    text += "fn ready() -> bool; fn act(state: i32);\n";
    (0..EVENTS).for_each(|event| _ = writeln!(text, "event e{event};"));
    for at in 0..any_state {
        _ = writeln!(text, "event any{at}; on any{at} {guard} -> S{};", at * 5);
    }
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
    let large = |any_state, guard| chart(PARENTS, LEAVES, any_state, guard);
    let charts =
        [chart(1, 2, 0, ""), large(0, ""), large(ANY_STATE, ""), large(ANY_STATE, "if n > 0")];
    seconds_to_build(&game, &charts[0])?;
    let round = || charts.iter().map(|chart| seconds_to_build(&game, chart)).collect();
    let rounds = (0..ROUNDS).map(|_| round()).collect::<io::Result<Vec<Vec<f64>>>>()?;
    let beside_large = |at: usize| median(rounds.iter().map(|it| it[at] / it[1]));
    Ok(format!(
        "a debug build: {:.2} s with 3 states, and {:.2} s more with {} states and {} transitions\n\
         with {ANY_STATE} any-state transitions: {:.2} × that, or {:.2} × if each has a guard",
        median(rounds.iter().map(|it| it[0])),
        median(rounds.iter().map(|it| it[1] - it[0])),
        PARENTS * (LEAVES + 1),
        PARENTS * (3 * LEAVES + 1),
        beside_large(2),
        beside_large(3),
    ))
}
