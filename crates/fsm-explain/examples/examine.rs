//! Times the doctor on a recording.
//!
//! `cargo run --release -p fsm-explain --example examine REC`

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Instant;

use fsm_explain::doctor::examine;
use fsm_record::Recording;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a recording")?;
    let start = Instant::now();
    let recording = Recording::open(path)?;
    let report = examine(&recording, &mut |_| ControlFlow::Continue(()))?;
    report.findings.iter().for_each(|finding| println!("{}", finding.message));
    println!("{recording:?}: {} findings in {:.1?}", report.findings.len(), start.elapsed());
    Ok(())
}
