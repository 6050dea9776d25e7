//! Runs the toolkit and its peers side by side, and prints ratios.
//!
//! ```sh
//! npm --prefix bench/xstate install    # optional
//! cargo run --release --manifest-path bench/Cargo.toml
//! ```

mod build_time;
mod crowd;
mod dice;
mod fighter;
mod ours;
mod race;
mod recorder;
mod sentry;
mod villager;
mod xstate;

use clap::Parser;

use crowd::{Contender, Load};
use race::Race;

/// In a round. With fewer, much of it goes on refilling the caches and waking the second core.
const MIN_TICKS: u32 = 100;

/// Runs fsm and its peers side by side, and prints ratios.
#[derive(Parser)]
struct Args {
    /// The sizes of crowd
    #[arg(long, value_delimiter = ',', default_value = "1000,100000")]
    agents: Vec<u32>,
    /// Each contender runs once a round, and the median round is shown
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Agent-ticks in a round, which also has at least 100 ticks
    #[arg(long, default_value_t = 1_000_000)]
    work: u32,
    /// Only this load
    #[arg(long, value_parser = [villager::Village::NAME, sentry::Watch::NAME, fighter::Battle::NAME])]
    load: Option<String>,
    /// Only these contenders, as for a profiler
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// In place of the race, time a debug build with a chart of 200 states, with and without any-state transitions
    #[arg(long)]
    build_time: bool,
    /// In place of the race, time the recorder's thread and weigh its file, on agents with `f32` answers
    #[arg(long)]
    recorder: bool,
}

fn compare<L: Load>(args: &Args) -> Result<(), String> {
    if args.load.as_ref().is_some_and(|load| load != L::NAME) {
        return Ok(());
    }
    let in_rust = || L::peers().into_iter().chain(ours::contenders::<L>());
    let is_wanted = |it: &Contender| args.only.is_empty() || args.only.contains(&it.name.into());
    for &agents in &args.agents {
        let race = |work: u32, contenders: Vec<Contender>| {
            let ticks = (work / agents.max(1)).max(MIN_TICKS);
            let table = Race { agents, ticks, rounds: args.rounds }.run(&contenders)?;
            println!("{}, {agents} agents, {ticks} ticks a round\n{table}", L::NAME);
            Ok::<_, String>(())
        };
        race(args.work, in_rust().filter(is_wanted).collect())?;
        if let Some(xstate) = xstate::contender::<L>(agents).filter(is_wanted) {
            let rivals = in_rust().filter(|it| ["match", ours::INTERPRETED].contains(&it.name));
            race(args.work / xstate::SHORTER_ROUNDS, rivals.chain([xstate]).collect())?;
        }
    }
    Ok(())
}

fn main() -> Result<(), String> {
    let args = Args::parse();
    if args.build_time {
        println!("{}", build_time::compare().map_err(|error| error.to_string())?);
        return Ok(());
    }
    if args.recorder {
        recorder::measure(args.rounds);
        return Ok(());
    }
    compare::<villager::Village>(&args)?;
    compare::<sentry::Watch>(&args)?;
    compare::<fighter::Battle>(&args)
}
