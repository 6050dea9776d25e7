//! Every demo is healthy, repeats exactly, and can be branched and reloaded.

use std::ops::ControlFlow::Continue;

use fsm_core::interpreter::load;
use fsm_demos::{DEMOS, Run, Setup, WhatIf};
use fsm_explain::doctor::{Part, examine};
use fsm_explain::replay::{Verdict, replay};
use fsm_record::{Recording, Tick};

use crate::{record, setup};

fn trace(run: Run, ticks: Tick) -> Vec<String> {
    let mut csv = Vec::new();
    record(run, ticks).write_csv(None, &mut csv).unwrap();
    String::from_utf8(csv).unwrap().lines().map(str::to_owned).collect()
}

/// The tick and the agent on the first line that differs.
fn first_difference(a: Run, b: Run) -> Option<(Tick, String)> {
    let (line, _) = trace(a, 1500).into_iter().zip(trace(b, 1500)).find(|(a, b)| a != b)?;
    let mut cells = line.split(',');
    Some((cells.next()?.parse().unwrap(), cells.next()?.to_owned()))
}

#[test]
fn a_long_run_is_healthy_visits_every_state_and_replays_the_same() {
    for demo in DEMOS {
        let recording = record(
            Setup { agents: (2 * demo.group_size).max(4), ..Setup::new(demo) }.start(),
            12_000,
        );
        let report = examine(&recording, &mut |_| Continue(())).unwrap();
        assert_eq!(Vec::from_iter(report.findings.iter().map(|it| &it.message)), [""; 0]);
        // Which uses of a behaviour come to each of its states is left to chance.
        let is_missed = |it: &&fsm_explain::doctor::Unused| matches!(it.part, Part::State(state) if recording.chart(it.chart).unwrap()[state].owner.is_none());
        assert_eq!(report.unused.iter().find(is_missed), None, "{}", demo.name);
        for sample in demo.samples {
            let chart = load(sample.table.source).unwrap();
            let replayed = replay(&recording, &chart, None, &mut |_| Continue(())).unwrap();
            assert_eq!(replayed.verdict, Verdict::Same, "{}", sample.file);
        }
    }
}

#[test]
fn the_seed_decides_the_run() {
    for setup in DEMOS.iter().map(|demo| setup(demo.name)) {
        assert_eq!(first_difference(setup.start(), setup.branch(WhatIf::after(400))), None);
        assert!(first_difference(setup.start(), Setup { seed: 2, ..setup }.start()).is_some());
    }
}

#[test]
fn every_setting_changes_a_run_from_the_start_and_from_a_branch() {
    for usual in DEMOS.iter().map(|demo| setup(demo.name)) {
        for setting in usual.demo.settings {
            let assignment = format!("{}=1", setting.name);
            let mut changed = usual.clone();
            changed.set(&assignment).unwrap();
            assert!(first_difference(usual.start(), changed.start()).is_some(), "{assignment}");
            let branch = usual.branch(WhatIf::read(&usual, &format!("50:{assignment}")).unwrap());
            assert!(first_difference(usual.start(), branch).unwrap().0 > 50, "{assignment}");
        }
    }
}

#[test]
fn a_branch_reaches_either_of_two_charts() {
    let setup = setup("miner");
    let first_changed = |typed| {
        let branch = setup.branch(WhatIf::read(&setup, typed).unwrap());
        first_difference(setup.start(), branch).unwrap().1
    };
    assert_eq!([first_changed("9:thirst=9"), first_changed("9:STAMINA=2")], ["miner 0", "wife 0"]);
    let stranger = WhatIf::after(0).use_chart(&setup, "machine Dog { state Sit; }").unwrap_err();
    assert!(stranger.to_string().ends_with("one of: Miner, Wife"), "{stranger}");
}

fn edited(setup: &Setup, old: &str, new: &str) -> String {
    let mut sources = setup.demo.samples.iter().map(|sample| sample.table.source);
    sources.find(|source| source.contains(old)).unwrap().replace(old, new)
}

#[test]
fn a_reload_that_changes_no_rule_changes_no_run() {
    for setup in DEMOS.iter().map(|demo| setup(demo.name)) {
        let mut run = setup.start();
        for tick in (0..1500).step_by(97) {
            run.advance_to(tick);
            for sample in setup.demo.samples {
                run.reload(&format!("// {tick}\n{}", sample.table.source)).unwrap();
            }
        }
        assert_eq!(first_difference(setup.start(), run), None, "{}", setup.demo.name);
    }
}

#[test]
fn reloads_are_repeated_by_a_restart_and_by_a_branch() {
    let usual = setup("villager");
    let reloaded = || {
        let mut run = usual.start();
        run.advance_to(300);
        assert_eq!(run.reload(&edited(&usual, "sleep -= 1", "sleep -= 2")).unwrap(), 301);
        run.advance_to(500);
        run.reload(&edited(&usual, "hunger -= 1", "hunger -= 3")).unwrap();
        run
    };
    let again = reloaded().setup().clone();
    assert_eq!(first_difference(usual.start(), reloaded()).unwrap().0, 301);
    assert_eq!(first_difference(reloaded(), again.start()), None);
    for tick in [100, 300, 400, 900] {
        assert_eq!(first_difference(reloaded(), again.branch(WhatIf::after(tick))), None);
    }

    // The branch's constant outlasts both reloads.
    let branch = record(again.branch(WhatIf::read(&again, "100:MIN_SLEEP=200").unwrap()), 700);
    assert_eq!(state_at(&branch, 700), "Sleep");
    assert_eq!(state_at(&record(again.start(), 700), 700), "Hang");
}

fn state_at(recording: &Recording, tick: Tick) -> String {
    recording.crowd(tick)[0].state_path()
}

#[test]
fn a_chart_picks_its_demo_and_gives_the_start_values() {
    let setup =
        Setup::for_chart(DEMOS, &edited(&setup("guard"), "health: i32 = 100", "health: i32 = 7"))
            .unwrap();
    assert_eq!(setup.demo.name, "guard");
    assert_eq!(record(setup.start(), 1).crowd(0)[0].value("health").unwrap().to_f64(), 7.0);
}

#[test]
fn the_ground_is_kept_in_a_file_with_or_without_its_index() {
    let recording = record(setup("platformer").start(), 10);
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    assert_eq!(recording.scene().solids.len(), 4);
    for length in [bytes.len(), bytes.len() - 1] {
        let read = Recording::read(std::io::Cursor::new(bytes[..length].to_vec())).unwrap();
        assert_eq!(read.scene(), recording.scene());
    }
}
