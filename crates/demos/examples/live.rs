//! A demo as a game to follow live. Saving one of its charts changes it.
//!
//! ```sh
//! cargo run --release -p fsm-demos --example live    # or `-- skirmish`, or another demo
//! cargo run --release -p fsm-inspector -- --connect
//! cargo run --release -p fsm-editor -- crates/demos/charts/skirmish/grunt.fsm --connect
//! ```

use std::error::Error;
use std::time::Duration;

use fsm_core::hot::FileWatch;
use fsm_demos::{DEMOS, Demo, Run, Setup};

fn start(demo: &'static Demo) -> Run {
    let setup = Setup { agents: 20, ..Setup::new(demo) };
    setup.start_with(setup.recorder_options().flight(64 << 20))
}

fn play_frame(run: &mut Run) {
    run.advance_to(run.recorder().now() + run.setup().demo.speed.ceil() as u64);
    std::thread::sleep(Duration::from_secs(1) / 60);
}

fn main() -> Result<(), Box<dyn Error>> {
    let demo = std::env::args().nth(1).map_or(Ok(&DEMOS[0]), |name| Demo::find(DEMOS, &name))?;
    let mut run = start(demo);
    let tables = demo.samples.iter().map(|sample| sample.table);
    let mut watches =
        Vec::from_iter(tables.filter_map(|it| Some(FileWatch::new(it.file?, it.source))));
    println!("listening on {}", run.recorder().listen(fsm_record::LIVE_ADDRESS)?);
    loop {
        for source in watches.iter_mut().filter_map(FileWatch::poll).flatten() {
            if let Err(refusal) = run.reload(&source) {
                eprintln!("{refusal}");
            }
        }
        play_frame(&mut run);
    }
}

#[test]
fn a_link_sees_every_villager() {
    let mut run = start(&DEMOS[0]);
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
