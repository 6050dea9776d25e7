//! Memory in a game whose agents come and go. This has its own program, to count every thread's heap.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use fsm_explain::doctor::examine;
use fsm_record::{Recorder, Recording, Tick};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const MB: usize = 1 << 20;

fsm_core::machine! {
    #[allow(unused)]
    machine Bullet {
        var flown: i32 = 0;
        event graze;
        state Fly { update { flown += 1; } after 15 -> Fade; }
        state Fade { after 99 -> Fly; }
    }
}

/// 28 bullets a tick, each of which lives for 20 and drops an event.
fn shoot(recorder: &Recorder, ticks: Tick) {
    let mut bullets = VecDeque::new();
    for _ in 0..ticks {
        recorder.tick();
        bullets.drain(..bullets.len().saturating_sub(28 * 19));
        for _ in 0..28 {
            let mut track = recorder.track(Bullet::TABLE.source);
            let mut bullet = Bullet::new_with(Default::default(), &mut (), &mut track);
            bullet.send_with(bullet::Event::Graze, &mut (), &mut track);
            bullets.push_back((bullet, track));
        }
        bullets.iter_mut().for_each(|(bullet, track)| _ = bullet.tick_with(&mut (), track));
    }
}

fn peak_of(work: impl FnOnce()) -> usize {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    work();
    HEAP.peak_usage() - before
}

#[test]
fn memory_follows_the_agents_that_are_alive_at_once() {
    const TICKS: Tick = 2500;
    const FOR_THE_LIVING: usize = 28 * 20 * (5 << 10);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bullets.fsmrec");

    let to_a_file = peak_of(|| {
        let recorder = Recorder::options().buffer(8 * MB).create(&path).unwrap();
        shoot(&recorder, TICKS);
        recorder.finish().unwrap();
    });
    assert!(to_a_file < 8 * MB + FOR_THE_LIVING, "{to_a_file}");

    let in_flight = peak_of(|| {
        let recorder = Recorder::flight(8 * MB);
        shoot(&recorder, TICKS);
        assert_eq!(recorder.recording().gaps(), []);
    });
    assert!(in_flight < 8 * MB + FOR_THE_LIVING, "{in_flight}");

    let recording = Recording::open(&path).unwrap();
    assert_eq!((recording.agents().len() as Tick, recording.gaps()), (28 * TICKS, vec![]));
    let of_the_doctor = peak_of(|| {
        let report = examine(&recording, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.agents)), [70_000]);
    });
    assert!(of_the_doctor < 8 * MB, "{of_the_doctor}");
}
