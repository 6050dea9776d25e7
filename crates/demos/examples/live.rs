//! A game to follow live: twenty villagers, at ten times their usual pace.
//!
//! ```sh
//! cargo run --release -p fsm-demos --example live
//! cargo run --release -p fsm-inspector -- --connect
//! ```

use std::time::Duration;

use fsm_demos::{DEMOS, Run, Setup};

fn start() -> Run {
    let setup = Setup { agents: 20, ..Setup::new(&DEMOS[0]) };
    setup.start_with(setup.recorder_options().flight(64 << 20))
}

fn play_frame(run: &mut Run) {
    run.advance_to(run.recorder().now() + 10);
    std::thread::sleep(Duration::from_secs(1) / 60);
}

fn main() -> std::io::Result<()> {
    let mut run = start();
    println!("listening on {}", run.recorder().listen(fsm_record::LIVE_ADDRESS)?);
    loop {
        play_frame(&mut run);
    }
}

#[test]
fn a_link_sees_every_villager() {
    let mut run = start();
    let address = run.recorder().listen("127.0.0.1:0").unwrap();
    let mut link = fsm_record::Link::connect(&address.to_string(), None, || ());
    let mut seen = fsm_record::Recording::default();
    let has_seen_all = (0..3600).any(|_| {
        play_frame(&mut run);
        link.update(&mut seen);
        seen.agents().count() == 20
    });
    assert!(has_seen_all, "{}", link.status());
}
