use fsm_demos::{DEMOS, Setup};
use fsm_record::{FileError, Recording};

fn village(ticks: u64, agents: usize) -> Recording {
    let mut run = Setup { agents, ..Setup::new(&DEMOS[0]) }.start();
    run.advance_to(ticks);
    run.recording().clone()
}

fn csv(recording: &Recording) -> String {
    let mut bytes = Vec::new();
    recording.write_csv(0..usize::MAX, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_saved_run_opens_the_same() {
    let (saved, folder) = (village(4000, 2), tempfile::tempdir().unwrap());
    let path = folder.path().join("村 run.fsmrec");
    saved.save(&path).unwrap();
    let opened = Recording::open(&path).unwrap();
    assert_eq!(
        (csv(&opened), &opened.scene, &opened.title),
        (csv(&saved), &saved.scene, &saved.title)
    );
    for (opened, saved) in opened.tracks().iter().zip(saved.tracks()) {
        assert_eq!(opened.transitions(), saved.transitions());
        assert!((0..=4000).all(|tick| opened.acting(tick) == saved.acting(tick)));
    }
}

#[test]
fn an_agent_runs_the_same_alone_as_in_a_crowd() {
    let (alone, crowd) = (village(100, 1), village(100, 3));
    assert_eq!(alone.tracks()[0].columns(), crowd.tracks()[0].columns());
    assert_ne!(crowd.tracks()[0].columns(), crowd.tracks()[1].columns());
}

#[test]
fn a_cut_or_changed_file_is_an_error_and_never_another_run() {
    let recording = village(200, 1);
    let bytes = recording.to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert!(Recording::read(&bytes[..at]).is_err(), "cut at {at}");
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(
            Recording::read(&changed[..]).map_or(true, |read| csv(&read) == csv(&recording)),
            "changed at {at}"
        );
    }
}

#[test]
fn another_version_or_kind_of_file_is_refused_by_name() {
    assert!(matches!(Recording::read(&b"FSMREC\x07\0"[..]), Err(FileError::Version(7))));
    assert!(matches!(Recording::read(&b"machine M {}"[..]), Err(FileError::NotARecording)));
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
    let mut recording = Recording::new(Kettle::TABLE.source).unwrap();
    let track = recording.add_track();
    let mut kettle = Kettle::new_with(Default::default(), &mut (), track);
    for tick in 1..=3 {
        kettle.tick_with(&mut (), track);
        if tick == 2 {
            track.show("=steam, hot", true);
        }
    }
    insta::assert_snapshot!(csv(&recording), @r#"
    tick,agent,state,light,Working.Heat.degrees,"'=steam, hot"
    0,0,Working.Heat+Working.Hum,Off,20.0,
    1,0,Working.Heat+Working.Hum,On,20.5,
    2,0,Done,On,,true
    3,0,Done,On,,true
    "#);
}
