//! What a recording answers.

use std::io::Cursor;

use fsm_core::interpreter::{Interpreted, Program};
use fsm_core::{StateId, Value};
use fsm_demos::{DEMOS, Setup};
use fsm_record::{AgentId, ChartId, Recorder, Recording, RestepError, Sample, Tick};

fn village(ticks: Tick, agents: usize) -> Recording {
    let mut run = Setup { agents, ..Setup::new(&DEMOS[0]) }.start();
    run.advance_to(ticks);
    run.recorder().recording()
}

fn csv(recording: &Recording, only: Option<u32>) -> String {
    let mut bytes = Vec::new();
    recording.write_csv(only.map(AgentId), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn bytes(recording: &Recording) -> Vec<u8> {
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_saved_run_opens_the_same() {
    let saved = village(4000, 2);
    let opened = Recording::read(Cursor::new(bytes(&saved))).unwrap();
    assert_eq!(
        (csv(&opened, None), opened.scene(), opened.title()),
        (csv(&saved, None), saved.scene(), "villager, seed 1")
    );
    for (opened, saved) in opened.agents().zip(saved.agents()) {
        assert!(opened.journal(0..=4000).eq(saved.journal(0..=4000)));
    }
}

#[test]
fn a_run_that_is_read_as_it_goes_ends_up_the_same() {
    let mut run = Setup::new(&DEMOS[0]).start();
    let mut recording = Recording::default();
    for tick in (0..=1200).step_by(25).chain([1279, 1280, 2000]) {
        run.advance_to(tick);
        run.recorder().update(&mut recording);
        assert_eq!((recording.last_tick(), recording.crowd(tick).len()), (tick, 1));
    }
    assert_eq!(bytes(&recording), bytes(&village(2000, 1)));
}

#[test]
fn an_agent_runs_the_same_alone_as_in_a_crowd() {
    let alone = village(100, 1);
    let crowd = village(100, 3);
    assert_eq!(csv(&alone, None), csv(&crowd, Some(0)));
    let walk = |agent| crowd.agent(AgentId(agent)).unwrap().values("x", 0..=100);
    assert_ne!(walk(0), walk(1));
}

#[test]
fn villagers_take_under_six_tenths_of_a_byte_a_tick() {
    assert!(bytes(&village(6000, 32)).len() < 6000 * 32 * 6 / 10);
}

#[test]
fn the_census_and_the_lanes_agree_with_the_crowd_on_every_tick() {
    let recording = village(2400, 40);
    let counts =
        [0, 1, 2, 3].map(|state| recording.census(ChartId(0), StateId(state), 0..=2400, 9999));
    let lanes: Vec<_> = recording.agents().map(|agent| agent.stays(0..=2400)).collect();
    for tick in (0..=2400).step_by(37) {
        let crowd = recording.crowd(tick);
        for (state, counts) in (0..).map(StateId).zip(&counts) {
            let count = crowd.iter().filter(|agent| agent.is_active(state)).count();
            assert_eq!(counts[tick as usize].last, count as f64);
        }
        for (moment, lane) in crowd.iter().zip(&lanes) {
            let now = moment.stays().next().unwrap();
            let whole = lane.iter().find(|it| tick < it.until).unwrap();
            assert_eq!((now.state, now.length()), (whole.state, tick + 1 - whole.from));
        }
    }
    assert!(
        lanes.iter().all(|lane| lane.len() == 3 && (lane[0].until, lane[2].until) == (992, 2401))
    );
}

#[test]
fn a_spike_of_one_tick_shows_in_an_hour() {
    let recorder = Recorder::options().in_memory();
    let mut track = recorder.track("machine M { state S; }");
    for tick in 0..216_000 {
        recorder.skip_to(tick);
        track.show(
            "load",
            match tick {
                31_337 => 99.5,
                31_338 => f32::NAN,
                200_001 => -3.0,
                _ => 1.0,
            },
        );
    }
    let recording = recorder.recording();
    let outline = recording.agent(track.id()).unwrap().outline("load", 0..=215_999, 1000);
    let extremes = outline.iter().flat_map(|it| [it.low, it.high]).filter(|it| it.value != 1.0);
    assert_eq!(
        Vec::from_iter(extremes.map(|it| (it.tick, it.value))),
        [(31_337, 99.5), (200_001, -3.0)]
    );
    assert!(outline.len() <= 1000 && outline.is_sorted_by(|a, b| a.until == b.from));
}

fsm_core::machine! {
    machine Kettle {
        enum Light { Off, On }
        var light: Light = Light::Off;
        parallel Working {
            after 2 -> Done;
            state Heat { var degrees: f32 = 20.0; update { degrees += 0.5; light = Light::On; } }
            state Hum;
        }
        final Done;
    }
}

#[test]
fn a_trace_has_every_leaf_and_only_the_values_that_exist() {
    let recorder = Recorder::options().in_memory();
    let track = &mut recorder.track(Kettle::TABLE.source);
    let mut kettle = Kettle::new_with(Default::default(), &mut (), track);
    for tick in 1..=3 {
        recorder.tick();
        kettle.tick_with(&mut (), track);
        if tick == 2 {
            track.show("=steam, hot", true);
            track.show("light", -1);
        }
    }
    let recording = recorder.recording();
    insta::assert_snapshot!(csv(&recording, None), @r#"
    tick,agent,state,light,Working.Heat.degrees,"'=steam, hot",light (shown)
    0,0,Working.Heat+Working.Hum,Off,20.0,,
    1,0,Working.Heat+Working.Hum,On,20.5,,
    2,0,Done,On,,true,-1
    3,0,Done,On,,true,-1
    "#);
    let degrees = recording.agent(track.id()).unwrap().values("Working.Heat.degrees", 1..=3);
    assert_eq!(degrees, [(1..2, Sample::Value(Value::F32(20.5)))]);
}

#[test]
fn a_chart_may_change_in_the_middle_of_a_run() {
    let edited = Kettle::TABLE.source.replace("Hum", "Whistle").replace("0.5", "5.0");
    let recorder = Recorder::options().in_memory();
    let track = &mut recorder.track(Kettle::TABLE.source);
    let mut kettle = Kettle::new_with(Default::default(), &mut (), track);
    track.show("x", 4);
    recorder.tick();
    kettle.tick_with(&mut (), track);
    recorder.tick();
    kettle.tick_with(&mut (), track);
    track.chart_replaced(&edited);
    let program = Program::<Kettle>::load(&edited).unwrap();
    let mut kettle = Interpreted::new_with(&program, program.default_vars(), &mut (), track);
    recorder.tick();
    kettle.tick_with(&mut (), track);

    let recording = recorder.recording();
    insta::assert_snapshot!(csv(&recording, None), @"
    tick,agent,state,light,Working.Heat.degrees,x
    0,0,Working.Heat+Working.Hum,Off,20.0,4
    1,0,Working.Heat+Working.Hum,On,20.5,4
    2,0,Working.Heat+Working.Whistle,Off,20.0,4
    3,0,Working.Heat+Working.Whistle,On,25.0,4
    ");
    let agent = recording.agent(track.id()).unwrap();
    let transitions = agent.transitions(0..=3).map(|it| (it.tick, it.chart));
    assert_eq!(Vec::from_iter(transitions), [(2, ChartId(0))]);
    assert_eq!(agent.restep(1..=3, &mut ()).unwrap().chart().source, edited);
    let running = |chart| recording.census(ChartId(chart), StateId::ROOT, 0..=3, 4);
    assert_eq!(Vec::from_iter(running(1).iter().map(|it| it.last)), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_log_needs_no_machine_and_may_skip_ticks() {
    const FAR: Tick = 1_700_000_000_000;
    let source = "machine Log { state Idle; state Fight { state Melee; } }";
    let recorder = Recorder::options().first_tick(10).block_ticks(2).in_memory();
    let mut tracks = ["=orc", "elf"].map(|name| recorder.track(source).named(name));
    for (tick, agent, state, note) in
        [(10, 0, 1, "@home"), (15, 1, 3, "hi"), (40, 0, 3, "-"), (FAR, 1, 1, "hi")]
    {
        recorder.skip_to(tick);
        tracks[agent].set_states(&[StateId(state)]);
        tracks[agent].show_text("note", note);
        tracks[agent].show_number("gold", tick as f64 - 20.1);
    }
    tracks[1].show("note", 3);
    let recording = recorder.recording();
    insta::assert_snapshot!(csv(&recording, None), @"
    tick,agent,state,note,gold
    10,'=orc,Idle,'@home,-10.100000000000001
    15,elf,Fight.Melee,hi,-5.100000000000001
    40,'=orc,Fight.Melee,'-,19.9
    1700000000000,elf,Idle,3,1699999999979.9
    ");
    let elf = recording.find_agent("elf").unwrap();
    assert_eq!(elf.at(99_999).unwrap().value("note"), Some(Sample::Text("hi".into())));
    assert_eq!(Vec::from_iter(elf.stays(0..=FAR).iter().map(|it| it.from)), [15, FAR]);
    assert!(elf.outline("gold", recording.ticks(), 100).len() <= 100);
    assert_eq!(elf.restep(20..=20, &mut ()).err(), Some(RestepError::NoInputs(20)));
}
