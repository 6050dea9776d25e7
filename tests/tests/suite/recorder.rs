//! The recorder on bad days: full and slow disks, hangs, panics and little memory.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{panic, thread};

use fsm_core::Value;
use fsm_record::{AgentId, Cause, Problem, Recorder, Recording, Sample, Tick, Track};

fsm_core::machine! {
    machine Counter {
        var count: i32 = 0;
        update { count += 1; }
        state Low { after 50 -> High; }
        state High { after 50 -> Low; }
    }
}

struct Game {
    recorder: Recorder,
    agents: Vec<(Counter, Track)>,
}

impl Game {
    fn new(recorder: Recorder, agents: usize) -> Self {
        let spawn = |_| {
            let mut track = recorder.track(Counter::TABLE.source);
            (Counter::new_with(Default::default(), &mut (), &mut track), track)
        };
        Self { agents: (0..agents).map(spawn).collect(), recorder }
    }

    fn play(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            self.recorder.tick();
            self.agents
                .iter_mut()
                .for_each(|(machine, track)| _ = machine.tick_with(&mut (), track));
        }
    }

    /// Waits until the recorder's thread has caught up.
    fn rest(&self) {
        self.recorder.recording();
    }
}

/// On every tick each agent is either right or in a marked gap.
fn assert_right_or_marked(recording: &Recording) {
    let all_gaps = recording.gaps();
    for agent in recording.agents() {
        let gaps = agent.gaps(recording.ticks());
        for tick in recording.ticks() {
            let is_marked = |gaps: &[fsm_record::Gap]| {
                gaps.iter().any(|gap| (gap.from..gap.until).contains(&tick))
            };
            match agent.at(tick) {
                Some(moment) => {
                    assert_eq!(moment.value("count"), Some(Sample::Value(Value::I32(tick as i32))));
                    assert_eq!(moment.state_path(), ["Low", "High"][tick as usize / 50 % 2]);
                    assert!(!is_marked(&gaps));
                }
                None => assert!(is_marked(&gaps) && is_marked(&all_gaps), "tick {tick}"),
            }
        }
    }
}

/// Takes bytes while it has room, and only while nobody holds its gate.
#[derive(Clone, Default)]
struct Disk {
    bytes: Arc<Mutex<Vec<u8>>>,
    room: Arc<Mutex<Option<usize>>>,
    gate: Arc<Mutex<()>>,
}

impl Disk {
    fn open(&self) -> Recording {
        Recording::read(Cursor::new(self.bytes.lock().unwrap().clone())).unwrap()
    }
}

impl Write for Disk {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let _turn = self.gate.lock().unwrap();
        let mut room = self.room.lock().unwrap();
        let count = more.len().min(room.unwrap_or(usize::MAX));
        *room = room.map(|room| room - count);
        self.bytes.lock().unwrap().extend(&more[..count]);
        if count == 0 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_and_leaves_a_gap_until_there_is_room() {
    let disk = Disk::default();
    let mut game = Game::new(Recorder::options().block_ticks(100).stream(disk.clone()), 2);
    for room in [None, Some(30), None] {
        *disk.room.lock().unwrap() = room;
        game.play(400);
        game.rest();
        let problems = game.recorder.problems();
        let is_full = matches!(&problems[..], [Problem::Write(it)] if it.kind() == io::ErrorKind::StorageFull);
        assert!(if room.is_some() { is_full } else { problems.is_empty() }, "{problems:?}");
    }
    assert!(matches!(game.recorder.finish(), Err(Problem::Write(_))));
    let recording = disk.open();
    assert_eq!(Vec::from_iter(recording.gaps().iter().map(|gap| gap.cause)), [Cause::Missing]);
    assert_eq!((recording.last_tick(), recording.is_cut_short()), (1200, false));
    assert_right_or_marked(&recording);
}

#[test]
fn a_stalled_disk_leaves_a_gap_and_lets_the_game_go_on() {
    let disk = Disk::default();
    let gate = disk.gate.lock().unwrap();
    let mut game = Game::new(Recorder::options().buffer(64 << 10).stream(disk.clone()), 3);
    game.agents[0].1.show("team", 3);
    game.play(5000);
    assert!(matches!(game.recorder.problems()[..], [Problem::Overrun]));
    game.agents[1].1.show_text("squad", "red");
    drop(gate);
    for _ in 0..6 {
        game.rest();
        game.play(100);
    }
    assert!(matches!(game.recorder.finish(), Err(Problem::Overrun)));
    let recording = disk.open();
    assert_eq!(Vec::from_iter(recording.gaps().iter().map(|gap| gap.cause)), [Cause::NotKept]);
    assert_right_or_marked(&recording);
    for agent in recording.agents() {
        let resumed = agent.gaps(recording.ticks())[0].until;
        assert!(agent.restep(resumed..=5600, &mut ()).is_ok());
    }
    let shown =
        |agent, name| recording.agent(AgentId(agent)).unwrap().at(5600).unwrap().value(name);
    assert_eq!(shown(0, "team"), Some(Sample::Value(Value::I32(3))));
    assert_eq!(shown(1, "squad"), Some(Sample::Text("red".into())));
}

#[test]
fn a_game_that_runs_flat_out_waits_for_a_slow_disk_and_loses_nothing() {
    struct Slow(Disk);

    impl Write for Slow {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            thread::sleep(Duration::from_millis(2));
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let disk = Disk::default();
    let mut game = Game::new(Recorder::options().buffer(256 << 10).stream(Slow(disk.clone())), 20);
    game.play(6000);
    game.recorder.finish().unwrap();
    let recording = disk.open();
    assert_eq!((recording.ticks(), recording.gaps()), (0..=6000, vec![]));
    assert_right_or_marked(&recording);
}

#[test]
fn a_file_opens_from_its_first_tick_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("short.fsmrec");
    let recorder = Recorder::create(&path).unwrap();
    assert_eq!(Recording::open(&path).unwrap().agents().len(), 0);
    let mut game = Game::new(recorder, 3);
    game.play(1);
    assert_eq!(Recording::open(&path).unwrap().crowd(0).len(), 3);
}

#[test]
fn a_reader_keeps_its_run_and_a_second_writer_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.fsmrec");
    let mut first = Game::new(Recorder::create(&path).unwrap(), 2);
    first.play(2000);
    let refused = Recorder::create(&path).unwrap_err().to_string();
    assert!(refused.contains("run.fsmrec: another recorder is writing to it"), "{refused}");
    assert!(Recorder::flight(1 << 20).dump(&path).wait().is_err());
    first.recorder.finish().unwrap();

    let reader = Recording::open(&path).unwrap();
    let mut second = Game::new(Recorder::create(&path).unwrap(), 2);
    second.agents.iter_mut().for_each(|(machine, _)| machine.vars_mut().count = 5000);
    second.play(2000);
    second.recorder.finish().unwrap();
    assert_right_or_marked(&reader);
    assert_eq!(reader.gaps(), []);
    let count = Recording::open(&path).unwrap().crowd(9)[0].value("count");
    assert_eq!(count, Some(Sample::Value(Value::I32(5009))));
}

#[test]
fn a_dump_of_a_file_recorder_has_the_whole_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.fsmrec");
    for dumped in [folder.path().join("crash.fsmrec"), folder.path().join("./run.fsmrec")] {
        let mut game = Game::new(Recorder::create(&path).unwrap(), 2);
        game.recorder.dump_on_panic(&dumped);
        game.play(1025);
        assert!(panic::catch_unwind(|| panic!("a bug in the game")).is_err());
        let recording = Recording::open(&dumped).unwrap();
        assert_eq!((recording.ticks(), recording.gaps()), (0..=1025, vec![]));
        assert_right_or_marked(&recording);

        game.play(75);
        game.recorder.finish().unwrap();
        assert_eq!(Recording::open(&path).unwrap().ticks(), 0..=1100);
    }
}

#[test]
fn values_may_have_the_names_of_a_trace_s_own_columns() {
    let mut game = Game::new(Recorder::options().in_memory(), 1);
    for name in ["tick", "State", "agent", "tick (value)"] {
        game.agents[0].1.show(name, 1);
    }
    let mut csv = Vec::new();
    game.recorder.recording().write_csv(None, &mut csv).unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap().lines().next(),
        Some(
            "tick,agent,state,count,tick (value) (value),State (value),agent (value),tick (value)"
        )
    );
}

#[test]
fn a_game_that_hangs_has_its_last_tick_written_and_may_go_on() {
    let disk = Disk::default();
    let mut game = Game::new(Recorder::options().stream(disk.clone()), 1);
    game.play(300);
    game.rest();
    let is_written = |_| {
        thread::sleep(Duration::from_millis(100));
        disk.open().last_tick() == 300
    };
    assert!((0..600).any(is_written));
    game.play(300);
    game.rest();
    let killed = disk.open();
    assert!(killed.is_cut_short() && killed.gaps().is_empty() && killed.last_tick() >= 600 - 256);
    assert_right_or_marked(&killed);
}

#[test]
fn a_flight_recorder_keeps_the_latest_stretch_within_its_memory() {
    const MEMORY: usize = 16 << 10;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flight.fsmrec");
    let mut game = Game::new(Recorder::flight(MEMORY), 1);
    for _ in 0..200 {
        game.play(101);
        game.rest();
    }
    game.recorder.dump(&path).wait().unwrap();
    assert!(path.metadata().unwrap().len() < MEMORY as u64);
    let recording = Recording::open(&path).unwrap();
    assert!((1000..19_000).contains(&recording.first_tick()), "{recording:?}");
    assert_eq!((recording.last_tick(), recording.gaps()), (20_200, vec![]));
    assert_right_or_marked(&recording);
    assert!(recording.agent(AgentId(0)).unwrap().restep(recording.ticks(), &mut ()).is_ok());

    assert!(game.recorder.dump(folder.path().join("absent/out")).wait().is_err());
    assert!(matches!(game.recorder.problems()[..], [Problem::Write(_)]));
}

#[test]
fn a_panic_dumps_every_agent_up_to_its_last_call() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crash.fsmrec");
    let mut game = Game::new(Recorder::flight(8 << 20), 40);
    game.recorder.dump_on_panic(&path);
    game.play(333);
    // The game is not unwound, as with `panic = "abort"`.
    assert!(panic::catch_unwind(|| panic!("a bug in the game")).is_err());
    let recording = Recording::open(&path).unwrap();
    assert_eq!((recording.ticks(), recording.crowd(333).len()), (0..=333, 40));
    assert_right_or_marked(&recording);
}

#[test]
fn a_game_that_never_ticks_its_recorder_is_told() {
    let mut game = Game::new(Recorder::flight(64 << 10), 1);
    let (machine, track) = &mut game.agents[0];
    (0..10_000).for_each(|_| _ = machine.tick_with(&mut (), track));
    assert!(game.recorder.problems()[0].to_string().contains("`Recorder::tick`"));
}

#[test]
fn a_machine_corrects_the_chart_that_its_track_was_given() {
    let recorder = Recorder::options().in_memory();
    let mut tracks = ["machine {", "machine Small { state Only; }"].map(|it| recorder.track(it));
    for track in &mut tracks {
        let mut machine = Counter::new_with(Default::default(), &mut (), track);
        (0..200).for_each(|_| _ = machine.tick_with(&mut (), track));
    }
    let recording = recorder.recording();
    assert!(recorder.problems().is_empty() && recording.gaps().is_empty());
    let charts = recording.crowd(0).into_iter().map(|it| it.chart().name().to_owned());
    assert_eq!(Vec::from_iter(charts), ["Counter"; 2]);
}

#[test]
fn a_broken_chart_with_no_machine_is_a_gap() {
    let recorder = Recorder::options().in_memory();
    let mut tracks = ["machine {", "machine Small { state Only; }"].map(|it| recorder.track(it));
    for track in &mut tracks {
        track.set_states(&[fsm_core::StateId(1)]);
    }
    let recording = recorder.recording();
    assert!(matches!(recorder.problems()[..], [Problem::Chart(_)]));
    assert_eq!((recording.gaps().len(), recording.crowd(0).len()), (1, 1));
}

#[test]
fn a_thread_that_runs_free_of_the_clock_loses_no_call() {
    let Game { recorder, mut agents } =
        Game::new(Recorder::options().block_ticks(2).in_memory(), 1);
    let (started, has_started) = mpsc::channel();
    thread::scope(|threads| {
        let (machine, track) = &mut agents[0];
        let stepping = threads.spawn(move || {
            started.send(()).unwrap();
            (0..50_000).for_each(|_| _ = machine.tick_with(&mut (), track));
        });
        has_started.recv().unwrap();
        while !stepping.is_finished() {
            recorder.tick();
        }
    });
    let recording = recorder.recording();
    let journal = recording.agent(AgentId(0)).unwrap().journal(recording.ticks());
    assert_eq!(journal.filter(|noted| noted.entry == fsm_record::Entry::Tick).count(), 50_000);
}
