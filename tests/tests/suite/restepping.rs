//! A recording holds enough to step any tick again, exactly.

use std::mem;
use std::ops::ControlFlow;

use fsm_core::interpreter::{Interpreter, Snapshot, load};
use fsm_core::{EventId, FnId, Signal, StateId, Value, VarId};
use fsm_explain::replay::{Verdict, replay};
use fsm_record::{AgentId, Entry, Problem, Recorder, Recording, RestepError, Sample, Tick};
use fsm_tests::{Dice, Note, Trace, random};

/// Each tick alone, and then all of them at one go, must tell what the game's machine told.
fn assert_repeats(recording: &Recording, told: &[Vec<Note>]) {
    let agent = recording.agent(AgentId(0)).unwrap();
    let last = told.len() as Tick - 1;
    for ticks in (0..=last).map(|tick| tick..=tick).chain([0..=last]) {
        let mut heard = Trace::of_any_part();
        agent.restep(ticks.clone(), &mut heard).unwrap();
        let told = told[*ticks.start() as usize..=*ticks.end() as usize].concat();
        assert!(heard.notes == told, "{ticks:?} of {}", agent.at(0).unwrap().chart().source);
    }
}

#[test]
fn random_charts_repeat_their_recorded_runs() {
    for seed in 0..70 {
        let chart = load(&random::chart(seed)).unwrap();
        let recorder = Recorder::options().block_ticks(1 + seed as u32 % 7).in_memory();
        let mut inputs = Dice::new(seed);
        let mut answers = Dice::new(!seed);
        let host =
            &mut |function: FnId, _: &[Value]| chart[function].result.map(|ty| answers.value(ty));
        let observers = &mut (Trace::default(), recorder.track(&chart.source));
        let mut machine = Interpreter::start(chart.clone(), &[], host, observers);
        let mut told = Vec::new();
        let mut ends = Vec::new();
        while told.len() < 25 && !observers.0.is_livelocked() {
            if let Some(var) = chart.vars.first().filter(|_| inputs.percent(15)) {
                machine.set(VarId(0), inputs.value(var.ty()));
            }
            let event = inputs.event(&chart);
            if let Some((event, payload)) = event {
                machine.send(event, &payload, host, observers);
                continue;
            }
            told.push(mem::take(&mut observers.0.notes));
            ends.push(Vec::from_iter(machine.leaves()));
            recorder.tick();
            machine.tick(host, observers);
        }
        machine.stop(host, observers);
        told.push(mem::take(&mut observers.0.notes));

        let recording = recorder.recording();
        assert_repeats(&recording, &told);
        let agent = recording.agent(AgentId(0)).unwrap();
        for ((tick, leaves), notes) in (0..).zip(ends).zip(&told) {
            let (moment, Some(Note::End(vars))) = (agent.at(tick).unwrap(), notes.last()) else {
                panic!()
            };
            assert_eq!(Vec::from_iter(moment.leaves()), leaves, "seed {seed}, tick {tick}");
            for var in chart.var_ids() {
                let owner = chart[var].state;
                let expected = (owner == StateId::ROOT || moment.is_active(owner))
                    .then(|| Sample::Value(vars[var.index()]));
                assert_eq!(moment.value(&chart.var_path(var)), expected);
            }
        }
    }
}

fsm_core::machine! {
    #[allow(resets, hides)]
    machine Everything {
        event stun;
        event wake(how: i32);
        event ping(count: i32);
        var pings: i32 = 0;
        fn sees() -> bool;
        fn patience() -> i32;

        state Alive {
            history deep Back;
            history Roughly;
            on stun -> Stunned { send ping(pings) after 5; }
            on ping(count) { pings += count + 1; }
            state Rest { after patience() -> Work; }
            parallel Work {
                history Afresh;
                on tick if elapsed() > 9 -> Rest;
                state Eyes {
                    state Blind { on tick if sees() for 2 -> Seeing; }
                    state Seeing { var stare: i32 = 0; update { stare += 1; } when stare > 2 -> Blind; }
                }
                state Feet {
                    state Left { after 2 -> Right; }
                    state Right { after 3 -> Left; }
                }
            }
        }
        state Stunned {
            on wake(how) if how == 0 -> Alive.Roughly;
            on wake(how) if how == 1 -> Alive.Work.Afresh;
            after 2 -> Alive.Back;
        }
    }
}

impl everything::Host for Dice {
    fn sees(&mut self) -> bool {
        self.percent(70)
    }

    fn patience(&mut self) -> i32 {
        self.below(4) as i32
    }
}

#[test]
fn a_compiled_machine_is_repeated_by_the_interpreter_even_after_a_rollback() {
    use everything::event::{Stun, Wake};
    let recorder = Recorder::options().block_ticks(3).in_memory();
    let mut inputs = Dice::new(1);
    let host = &mut Dice::new(2);
    let observers = &mut (Trace::of_any_part(), recorder.track(Everything::TABLE.source));
    let mut machine = Everything::new_with(everything::Vars { pings: 7 }, host, observers);
    let mut told = vec![mem::take(&mut observers.0.notes)];
    let mut saved = machine.clone();
    for _ in 0..900 {
        recorder.tick();
        machine.tick_with(host, observers);
        match inputs.below(25) {
            0 | 1 => _ = machine.send_with(Stun, host, observers),
            2..6 => _ = machine.send_with(Wake { how: inputs.below(2) as i32 }, host, observers),
            6 => machine.vars_mut().pings = 0,
            7 => saved = machine.clone(),
            8 => {
                machine = saved.clone();
                observers.1.machine_replaced();
            }
            _ => {}
        }
        told.push(mem::take(&mut observers.0.notes));
    }
    let recording = recorder.recording();
    assert_repeats(&recording, &told);
    let mut journal = recording.agent(AgentId(0)).unwrap().journal(recording.ticks());
    assert!(journal.any(|noted| noted.entry == Entry::Replaced));
    assert!(journal.any(|noted| noted.entry == Entry::Write(VarId(0), Value::I32(0))));
}

#[test]
fn a_machine_that_was_stepped_unheard_is_not_guessed_at() {
    let recorder = Recorder::options().in_memory();
    let host = &mut Dice::new(2);
    let mut track = recorder.track(Everything::TABLE.source);
    let mut machine = Everything::new_with(Default::default(), host, &mut track);
    (0..4).for_each(|_| _ = machine.send(everything::event::Stun, host));
    for _ in 0..9 {
        recorder.tick();
        machine.tick_with(host, &mut track);
    }
    let recording = recorder.recording();
    let restep = |tick| recording.agent(track.id()).unwrap().restep(tick..=tick, &mut ()).err();
    assert_eq!(restep(9), Some(RestepError::Unknown(9)));
    assert_eq!(restep(10), Some(RestepError::Unknown(10)));
}

fsm_core::machine! {
    machine Door {
        event slam;
        state Open { on slam -> Shut; }
        state Shut { on slam -> Open; }
    }
}

#[test]
fn ticks_that_a_machine_contradicts_are_a_gap_with_its_cause() {
    let slips: [fn(&mut Door, Door); 2] =
        [|door, _| _ = door.send(door::event::Slam, &mut ()), |door, earlier| *door = earlier];
    for slip in slips {
        let recorder = Recorder::options().in_memory();
        let mut track = recorder.track(Door::TABLE.source);
        let mut door = Door::new_with(Default::default(), &mut (), &mut track);
        let earlier = door.clone();
        let mut states = vec![door.state()];
        for tick in 1..=600 {
            recorder.tick();
            door.tick_with(&mut (), &mut track);
            match tick {
                5 => _ = door.send_with(door::event::Slam, &mut (), &mut track),
                10 => slip(&mut door, earlier.clone()),
                _ => {}
            }
            states.push(door.state());
        }
        let recording = recorder.recording();
        let agent = recording.agent(track.id()).unwrap();
        for (tick, state) in (0..).zip(states) {
            let shown = agent.at(tick).map(|moment| moment.state_path());
            assert_eq!(shown, (!(5..256).contains(&tick)).then(|| format!("{:?}", state.unwrap())));
        }
        let cause = "the machine of agent 0 was called without its track, or replaced without `machine_replaced()`";
        assert_eq!(recording.gaps()[0].to_string(), format!("a gap in ticks 5 to 255: {cause}"));
        assert!(matches!(recorder.problems()[..], [Problem::Untracked { since: 5, .. }]));

        let chart = load(Door::TABLE.source).unwrap();
        let replayed =
            replay(&recording, &chart, None, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(replayed.verdict, Verdict::CannotTell);
        assert!(replayed.to_string().contains(cause), "{replayed}");
    }
}

#[test]
fn a_snapshot_that_no_machine_could_give_is_refused() {
    let chart = load(Everything::TABLE.source).unwrap();
    let state = |path| chart.state_at(path).unwrap();
    let sound = Snapshot::of(&Everything::new(Default::default(), &mut Dice::new(0)));
    let spoilers: [&dyn Fn(&mut Snapshot); 6] = [
        &|it| it.active.push(state("Stunned")),
        &|it| it.active = vec![state("Alive.Work.Eyes.Blind")],
        &|it| it.active.push(StateId(999)),
        &|it| it.vars[0].1 = Value::Bool(true),
        &|it| it.remembered.push((state("Alive"), state("Stunned"))),
        &|it| it.waiting.push((1, Signal::Event(EventId(2)), Vec::new())),
    ];
    assert!(Interpreter::resume(chart.clone(), &sound).is_ok());
    for spoil in spoilers {
        let mut snapshot = sound.clone();
        spoil(&mut snapshot);
        assert!(Interpreter::resume(chart.clone(), &snapshot).is_err(), "{snapshot:?}");
    }
}
