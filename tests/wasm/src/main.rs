//! Records a compiled and an interpreted machine in each way that needs no file, and reads them back.

use std::io::{self, Cursor, Write};
use std::sync::mpsc::{self, Sender};

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_record::{Recorder, Recording};

fsm_core::machine! {
    machine Lamp {
        var blinks = 0;
        state Off { after 2 -> On { blinks += 1; } }
        state On { after 3 -> Off; }
    }
}

const TICKS: u64 = 1002;

fn play(recorder: &Recorder) {
    let [first, second] = &mut [(); 2].map(|()| recorder.track(Lamp::TABLE.source));
    let host = &mut |_: FnId, _: &[Value]| None;
    let mut compiled = Lamp::new_with(Default::default(), &mut (), first);
    let mut interpreted = Interpreter::start(load(Lamp::TABLE.source).unwrap(), &[], host, second);
    for _ in 0..TICKS {
        recorder.tick();
        compiled.tick_with(&mut (), first);
        interpreted.tick(host, second);
    }
}

fn check(file: Vec<u8>) {
    let recording = Recording::read(Cursor::new(file)).unwrap();
    let last = recording.crowd(TICKS);
    assert_eq!(last.len(), 2);
    for moment in last {
        assert_eq!(
            (&*moment.state_path(), moment.value("blinks").unwrap().to_f64()),
            ("On", 201.0)
        );
    }
}

struct Upload(Sender<Vec<u8>>);

impl Write for Upload {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn main() {
    for recorder in [Recorder::flight(1 << 20), Recorder::options().in_memory()] {
        play(&recorder);
        let mut file = Vec::new();
        recorder.recording().write(&mut file).unwrap();
        assert!(recorder.problems().is_empty());
        check(file);
    }
    assert!(Recorder::create("run.fsmrec").is_err());
    let flight = Recorder::flight(1 << 20);
    assert!(
        flight.dump("run.fsmrec").wait().is_err()
            && flight.listen(fsm_record::LIVE_ADDRESS).is_err()
    );
    let (sender, uploaded) = mpsc::channel();
    let recorder = Recorder::options().stream(Upload(sender));
    play(&recorder);
    recorder.finish().unwrap();
    check(uploaded.try_iter().flatten().collect());
}
