//! `fsm doctor`, and logs on the command line.

use serde_json::{Value, json};

use crate::sandbox::{DOOR, SCXML, Sandbox};

fn examine(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.fsm(&format!("doctor {arguments} --json"), 0).json_lines().remove(0)
}

#[test]
fn a_trace_gets_the_same_findings_as_its_recording() {
    let sandbox = Sandbox::new();
    for (speed, is_healthy) in [(2, true), (20, false)] {
        sandbox
            .fsm(&format!("demo villager --agents 5 --ticks 4000 --set speed={speed} -o run"), 0);
        sandbox.write("log", sandbox.fsm("trace run", 0).out);
        let report = examine(&sandbox, "run");
        assert_eq!(report["findings"].as_array().unwrap().is_empty(), is_healthy);
        assert_eq!(examine(&sandbox, "log")["findings"], report["findings"]);
    }
}

#[test]
fn flicker_in_a_log_is_told_in_the_logs_own_words() {
    let row = |tick: usize| {
        let state =
            if (100..140).contains(&tick) { ["Run away", "Fight"][tick % 2] } else { "Walk" };
        format!("{tick};12;Walk\n{tick};70;{state}\n")
    };
    let sandbox =
        Sandbox::with("log", format!("tick;agent;state\n{}", String::from_iter((0..300).map(row))));
    let finding = &examine(&sandbox, "log")["findings"][0];
    assert_eq!([&finding["agent"], &finding["from"], &finding["to"]], [70, 100, 140]);
    assert_eq!(finding["states"], json!(["Run away", "Fight"]));
}

#[test]
fn an_agent_that_falls_silent_in_a_log_of_changes_is_stuck() {
    let rows = (0..60).flat_map(|step| {
        let agents = ["ann", "bob"].into_iter().filter(move |&agent| agent == "ann" || step < 10);
        agents.map(move |agent| format!("{},{agent},{}\n", step * 100, ["Walk", "Look"][step % 2]))
    });
    let sandbox = Sandbox::with("log", format!("tick,agent,state\n{}", String::from_iter(rows)));
    assert_eq!(
        sandbox.fsm("doctor log", 0).out,
        "warning[stuck]: agent bob, ticks 900 to 5900: stays in `Look` for 5001 ticks, where about 100 is usual\n\
         1 warning in 5900 ticks of 2 agents\n"
    );
}

#[test]
fn what_a_run_left_unused_is_listed() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    sandbox.fsm("run door.fsm --record run 'knock(2)' tick", 0);
    assert_eq!(
        sandbox.fsm("doctor run", 0).out,
        "not used in this run:\n  state      Open\n  transition Shut: on open if !locked() -> Open\n\
         checked: fault, always, nan, overflow, deadlock, early_event, task, starved, flicker, stuck, timer_reset, \
         no_progress, dropped\n\
         could not judge stopped, dither: no agent has values named `x` and `y`\n\
         nothing looks wrong in 1 tick of 1 agent\n"
    );
}

#[test]
fn a_logs_chart_may_be_in_any_format() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.write("log", "tick,state\n0,lit-up\n");
    assert_eq!(
        sandbox.fsm("trace log --chart lamp.scxml", 0).out,
        "tick,agent,state\n0,0,lit_up\n"
    );
    assert_eq!(examine(&sandbox, "log --chart lamp.scxml")["unused"][0]["name"], "off");
    sandbox.write("bad.fsm", "machine M { state A { after 1 -> B; } }");
    assert!(sandbox.fsm("doctor log --chart bad.fsm", 1).err.contains("bad.fsm:1:"));
}

#[test]
fn an_agent_named_by_a_number_is_found_by_no_other() {
    let sandbox = Sandbox::with("log", "tick,agent,state\n0,-1204,A\n0,5,B\n0,9,C\n");
    assert_eq!(sandbox.fsm("trace log --agent -1204", 0).out, "tick,agent,state\n0,'-1204,A\n");
    assert!(sandbox.fsm("trace log --agent 2", 1).err.contains("has no agent 2"));
}
