//! What a machine config becomes, and what it then does.

use fsm_formats::Imported;
use serde_json::{Value, json};

use crate::{import, play, show};

#[track_caller]
fn machine(config: &Value) -> Imported {
    import(&format!("{config:#}"), "Test.json")
}

#[test]
fn version_5() {
    let config = json!({
        "id": "Gate keeper",
        "description": "Lets people in.",
        "context": { "coins": 0, "mood": 1, "angry": false, "name": "Bo" },
        "initial": "On duty",
        "states": {
            "On duty": {
                "tags": ["busy"],
                "entry": [{ "type": "wave" }, { "type": "say", "params": { "line": "Halt" } }],
                "invoke": { "src": "watch", "input": { "range": 3 }, "onDone": "gone", "onError": {} },
                "after": { "1500": "gone", "PATIENCE": { "target": "gone", "guard": "isBored" } },
                "on": {
                    "coin.paid": {
                        "description": "One at a time.",
                        "actions": [
                            { "type": "xstate.assign", "params": { "coins": "{{ context.coins + 1 }}", "mood": 0.5 } },
                            { "type": "xstate.assign", "assignment": { "name": "Al" } },
                            { "type": "xstate.log", "params": { "message": "paid" } },
                        ],
                    },
                    "tick": { "target": "nowhere", "meta": { "colour": "red" } },
                },
            },
            "gone": { "type": "final", "output": { "ok": true }, "meta": { "view": "Bye" } },
        },
    });
    insta::assert_snapshot!(show(&machine(&config)));
}

#[test]
fn version_4_and_before() {
    let config = json!({
        "key": "radio",
        "parallel": true,
        "states": {
            "power": {
                "initial": "off",
                "states": {
                    "off": { "onEntry": "dim", "on": { "FLIP": { "on": { "cond": "plugged" } }, "TUNE": null } },
                    "on": { "activities": ["hum"], "after": [{ "delay": 60_000, "target": "off" }] },
                    "last": { "history": "deep", "target": "on" },
                },
            },
            "band": {
                "states": {
                    "am": { "on": [{ "event": "TUNE", "target": "fm", "in": "power.on" }] },
                    "fm": { "on": { "": { "target": "am", "cond": { "type": "xstate.guard", "name": "static" } } } },
                },
            },
        },
    });
    insta::assert_snapshot!(show(&machine(&config)));
}

#[test]
fn targets_are_siblings_children_or_ids() {
    let chart = machine(&json!({
        "id": "m",
        "initial": "a",
        "states": {
            "a": {
                "initial": "x",
                "states": { "x": {}, "y": {} },
                "on": {
                    "CHILD": ".y", "DEEP": "b.y", "ID": "#bee.y", "PATH": "#m.b.x", "DOTS": "v1.2.y",
                    "ESCAPED": "#m.v1\\.2", "BOTH": { "target": ["p.l.on", "#m.p.r.on"] },
                },
            },
            "b": { "id": "bee", "initial": "x", "states": { "x": {}, "y": { "on": { "ROOT": "#m" } } } },
            "v1.2": { "initial": "x", "states": { "x": {}, "y": {} } },
            "p": { "type": "parallel", "states": {
                "l": { "initial": "off", "states": { "off": {}, "on": {} } },
                "r": { "initial": "off", "states": { "off": {}, "on": {} } },
            } },
        },
    }));
    assert_eq!(chart.warnings, []);
    for (steps, expected) in [
        ("CHILD", "a.y"),
        ("DEEP", "b.y"),
        ("ID", "b.y"),
        ("PATH", "b.x"),
        ("DOTS", "v1_2.y"),
        ("ESCAPED", "v1_2.x"),
        ("BOTH", "p.l.on p.r.on"),
        ("DEEP, ROOT", "a.x"),
    ] {
        assert_eq!(play(&chart, steps), expected, "{steps}");
    }
}

#[test]
fn a_state_is_left_only_if_its_version_would_leave_it() {
    for (transition, expected) in [
        (json!("a"), "a.x"),
        (json!({ "target": "a", "reenter": true }), "bye() a.x"),
        (json!("#m.a.y"), "a.y"),
        (json!({ "target": ".y", "reenter": true }), "bye() a.y"),
        (json!([{ "target": "a", "cond": "never" }, "a"]), "bye() a.x"),
        (json!([{ "target": "a", "cond": "never" }, ".y"]), "a.y"),
        (json!({ "target": ".y", "internal": false }), "bye() a.y"),
    ] {
        let a = json!({ "exit": "bye", "initial": "x", "states": { "y": {}, "x": {} }, "on": { "GO": transition } });
        assert_eq!(
            play(&machine(&json!({ "id": "m", "states": { "a": a } })), "GO"),
            expected,
            "{transition}"
        );
    }
}

#[test]
fn an_event_goes_to_its_own_name_then_the_longest_wildcard() {
    let chart = machine(&json!({ "initial": "a", "states": {
        "a": { "on": { "*": "any", "hit.*": "hit", "hit.head.*": "head", "hit.head.hard": "out" } },
        "any": { "on": { "hit.leg": "a", "hit.head.soft": "a", "hitch": "a" } },
        "hit": {}, "head": {}, "out": {},
    } }));
    for (event, expected) in [
        ("hit.head.hard", "out"),
        ("hit.head.soft", "head"),
        ("hit.leg", "hit"),
        ("hit", "hit"),
        ("hitch", "any"),
        ("unheard of", "any"),
        ("wait 1", "a"),
    ] {
        assert_eq!(play(&chart, event), expected, "{event}");
    }
}

#[test]
fn guards_combine() {
    let guard = json!({ "type": "and", "guards": [
        { "type": "or", "params": { "guards": ["armed", { "type": "angry" }] } },
        { "type": "xstate.not", "guards": [{ "type": "stateIn", "stateValue": { "legs": "sitting" } }] },
    ] });
    let chart = machine(&json!({ "type": "parallel", "states": {
        "legs": { "initial": "sitting", "states": { "sitting": { "on": { "UP": "standing" } }, "standing": {} } },
        "arms": { "on": { "HIT": { "guard": guard, "actions": "strike" } } },
    } }));
    assert!(chart.chart.contains("if (armed() || angry()) && !in(sitting)"), "{}", chart.chart);
    for (steps, strikes) in [("+angry, HIT", false), ("UP, HIT", false), ("+angry, UP, HIT", true)]
    {
        assert_eq!(play(&chart, steps).starts_with("strike()"), strikes, "{steps}");
    }
}

#[test]
fn an_invocation_starts_stops_and_ends_by_events_of_its_own() {
    let chart = machine(&json!({ "initial": "idle", "states": {
        "idle": { "on": { "GO": "job" } },
        "job": { "initial": "walk", "onDone": "idle", "on": { "error.platform.path": "idle" }, "states": {
            "walk": { "invoke": { "id": "path", "src": "find", "onDone": "back" } },
            "back": { "invoke": [{ "src": "path", "onDone": "home" }] },
            "home": { "type": "final" },
        } },
    } }));
    assert_eq!(play(&chart, "GO, path_error"), "start_path() stop_path() idle");
    assert!(play(&chart, "GO, path_done, path_done").ends_with("start_path_back() job.back"));
    assert!(play(&chart, "GO, path_done, path_back_done").ends_with("stop_path_back() idle"));
}

#[test]
fn events_are_raised_delayed_and_cancelled() {
    let chart = machine(&json!({ "initial": "lit", "states": {
        "lit": {
            "entry": { "type": "xstate.raise", "params": { "event": { "type": "BANG" }, "delay": 500, "id": "fuse" } },
            "on": {
                "BANG": "gone",
                "SNUFF": { "actions": { "type": "xstate.cancel", "sendId": "fuse" } },
                "KICK": { "actions": { "type": "raise", "event": "BANG" } },
            },
        },
        "gone": {},
    } }));
    for (steps, expected) in
        [("wait 29", "lit"), ("wait 30", "gone"), ("SNUFF, wait 30", "lit"), ("KICK", "gone")]
    {
        assert_eq!(play(&chart, steps), expected, "{steps}");
    }
}

#[test]
fn an_assign_reads_only_old_values() {
    let swap =
        json!({ "type": "assign", "params": { "a": "{{context.b}}", "b": "{{context.a}}" } });
    let chart =
        machine(&json!({ "context": { "a": 1, "b": 2 }, "states": { "s": { "entry": swap } } }));
    assert!(
        chart.chart.split_whitespace().collect::<String>().contains("letnext_a=b;b=a;a=next_a;"),
        "{}",
        chart.chart
    );
}

#[test]
fn a_repeated_key_means_its_last_value() {
    let chart = import(
        r#"{"states": {"a": {"on": {"GO": "a", "G\u004f": "b"}}, "b": {}}, "initial": "a"}"#,
        "m",
    );
    assert_eq!(play(&chart, "GO"), "b");
    assert!(chart.warning_lines()[0].starts_with("1:26: this key comes again"));
}

#[test]
fn a_machine_turned_into_json_has_its_timers_and_invocations() {
    let to_end =
        json!([{ "target": ["#m.end"], "source": "#m.load", "actions": [], "reenter": false }]);
    let chart = machine(&json!({ "id": "m", "initial": { "target": ["#m.load"] }, "states": {
        "end": { "id": "m.end", "type": "atomic", "history": false, "states": {} },
        "load": {
            "id": "m.load",
            "order": 1,
            "entry": [{ "type": "xstate.raise" }],
            "exit": [{ "type": "xstate.cancel" }],
            "invoke": [{ "src": "fetch", "type": "xstate.invoke", "id": "0.m.load" }],
            "on": {
                "xstate.done.actor.0.m.load": to_end,
                "xstate.after.50.m.load": [{ "target": ["#m.end"], "delay": 50 }],
            },
            "transitions": to_end,
        },
    } }));
    assert_eq!(chart.warnings, []);
    assert_eq!([play(&chart, "fetch_done"), play(&chart, "wait 3")], ["stop_fetch() end"; 2]);
}

#[test]
fn an_event_that_a_region_takes_goes_no_higher() {
    for event in ["HIT", "*"] {
        let regions = json!({ "arms": { "on": { "HIT": { "guard": "shielded", "actions": "block" } } }, "legs": {} });
        let chart = machine(
            &json!({ "type": "parallel", "on": { event: { "actions": "bleed" } }, "states": regions }),
        );
        assert_eq!(chart.warnings, []);
        assert_eq!(
            play(&chart, "HIT, +shielded, HIT"),
            "bleed() block() Regions.arms Regions.legs"
        );
    }
}

#[test]
fn a_final_region_counts_as_done() {
    let hunt = json!({ "states": { "seek": { "on": { "SLAIN": "slain" } }, "slain": { "type": "final" } } });
    let tasks = json!({ "type": "parallel", "onDone": "reward", "states": { "intro": { "type": "final" }, "hunt": hunt } });
    assert_eq!(
        play(&machine(&json!({ "states": { "tasks": tasks, "reward": {} } })), "SLAIN"),
        "reward"
    );
}

#[test]
fn an_always_that_changes_nothing_runs_once_for_each_event() {
    let chart = machine(
        &json!({ "states": { "a": { "always": { "guard": "loud", "actions": "ring" }, "on": { "POKE": {} } } } }),
    );
    assert_eq!(play(&chart, "+loud, POKE, wait 5, unheard of"), "ring() ring() a");
}

#[test]
fn reenter_on_the_root_runs_its_blocks_again() {
    let again = json!({ "target": ".a", "reenter": true, "actions": "reset" });
    let chart = machine(
        &json!({ "entry": "hi", "exit": "bye", "on": { "AGAIN": again }, "states": { "a": {} } }),
    );
    assert_eq!(play(&chart, "AGAIN"), "bye() reset() hi() a");
}

#[test]
fn a_wildcard_takes_timers_and_done() {
    let inner = json!({ "on": { "*": { "actions": "heard" } } });
    let chart = machine(
        &json!({ "states": { "a": { "after": { "50": "b" }, "states": { "x": inner } }, "b": {} } }),
    );
    assert_eq!(play(&chart, "wait 9"), "heard() a.x");
    let job = json!({ "on": { "*": "b" }, "states": { "x": { "type": "final" } } });
    assert_eq!(play(&machine(&json!({ "states": { "a": job, "b": {} } })), ""), "b");
}

#[test]
fn a_function_that_json_has_lost_is_told() {
    let chart = machine(&json!({ "states": { "a": { "entry": ["wave", null] } } }));
    assert!(chart.warning_lines()[0].contains("a function was lost"));
}
