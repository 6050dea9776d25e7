use crate::sandbox::{DOOR, Sandbox};

fn trace(demo_options: &str, trace_options: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.fsm(&format!("demo villager {demo_options} -o run.fsmrec"), 0);
    sandbox.fsm(&format!("trace run.fsmrec --csv {trace_options}"), 0).out
}

fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let mut lines = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let at = lines.next().unwrap().iter().position(|&title| title == name).unwrap();
    lines.map(|cells| cells[at]).collect()
}

#[test]
fn a_trace_has_a_line_per_tick_and_agent() {
    let all = trace("--ticks 2 --agents 2", "");
    assert!(all.starts_with("tick,agent,state,"), "{all}");
    assert_eq!(column(&all, "tick"), ["0", "0", "1", "1", "2", "2"]);
    assert_eq!(column(&trace("--ticks 2 --agents 2", "--agent 1"), "agent"), ["1"; 3]);
}

#[test]
fn the_seed_decides_the_run() {
    let run = |seed: u32| trace(&format!("--ticks 200 --seed {seed}"), "");
    assert_eq!(run(7), run(7));
    assert_ne!(run(7), run(8));
}

#[test]
fn set_changes_a_start_value() {
    assert_eq!(column(&trace("--ticks 1 --set hunger=500", ""), "hunger"), ["500", "499"]);
}

#[test]
fn a_run_can_be_recorded() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    sandbox.fsm("run door.fsm --record run.fsmrec tick open 'wait 61'", 0);
    let csv = sandbox.fsm("trace run.fsmrec", 0).out;
    let mut states = column(&csv, "state");
    states.dedup();
    assert_eq!(states, ["Shut", "Open", "Shut"]);
}

#[test]
fn a_demo_that_is_killed_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.fsm("demo villager --ticks 5 -o run.fsmrec", 0);
    let old = std::fs::read(sandbox.path("run.fsmrec")).unwrap();
    let mut demo =
        sandbox.command("demo villager --ticks 2000000000 -o run.fsmrec").spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(demo.try_wait().unwrap().is_none());
    demo.kill().unwrap();
    demo.wait().unwrap();
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    assert_eq!(std::fs::read(sandbox.path("run.fsmrec")).unwrap(), old);
}
