//! A game to follow live: twenty villagers, at ten times their usual pace.
//!
//! ```sh
//! cargo run --release -p fsm-demos --example live
//! cargo run --release -p fsm-inspector -- --connect
//! ```

use std::time::Duration;

use fsm_demos::{DEMOS, Setup};

fn main() -> std::io::Result<()> {
    let setup = Setup { agents: 20, ..Setup::new(&DEMOS[0]) };
    let mut run = setup.start_with(setup.recorder_options().flight(64 << 20));
    println!("listening on {}", run.recorder().listen(fsm_record::LIVE_ADDRESS)?);
    loop {
        run.advance_to(run.recorder().now() + 10);
        std::thread::sleep(Duration::from_secs(1) / 60);
    }
}
