//! A test's run, for the inspector.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use fsm_chart::Chart;
use fsm_chart::model::Test;
use fsm_core::{Call, Observer, Variables};
use fsm_record::{Recorder, Tick};

use crate::runner::Runner;
use crate::subject::Interpreted;

/// Keeps the recorder's tick level with the machine's.
struct Clock<'a> {
    recorder: &'a Recorder,
    tick: Tick,
}

impl Observer for Clock<'_> {
    fn begin(&mut self, call: Call<'_>, _: &dyn Variables) {
        self.tick += u64::from(call.ticks());
        self.recorder.skip_to(self.tick);
    }
}

/// Runs a test as far as it goes, as one agent of `recorder`. Gives the tick that it ends on.
pub fn record(chart: &Arc<Chart>, test: &Test, recorder: &Recorder) -> Tick {
    let mut observers = (Clock { recorder, tick: 0 }, recorder.track(&chart.source));
    // To the recording, a machine that did not begin in its initial states is one that was restored.
    let mut runner = Runner::<Interpreted>::start(
        chart,
        test,
        &mut test.start.is_none().then_some(&mut observers),
    );
    _ = runner.finish(&mut observers);
    runner.tick()
}

/// [Records](record) a test into a new file in the system's folder for temporary ones, which is kept.
pub fn record_to_temp_file(chart: &Arc<Chart>, test: &Test) -> io::Result<(PathBuf, Tick)> {
    let recorder = Recorder::options().in_memory();
    let last = record(chart, test, &recorder);
    let mut bytes = Vec::new();
    recorder.recording().write(&mut bytes)?;
    let path = if fsm_platform::is_desktop() {
        let (mut file, path) =
            tempfile::Builder::new().prefix("test-").suffix(".fsmrec").tempfile()?.keep()?;
        file.write_all(&bytes)?;
        path
    } else {
        let path = PathBuf::from("test.fsmrec");
        fsm_platform::fs::hold(&path, bytes);
        path
    };
    Ok((path, last))
}
