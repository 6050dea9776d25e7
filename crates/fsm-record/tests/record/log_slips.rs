//! Logs that could be misread: each is read rightly, warned of, or refused.

use std::ops::ControlFlow;

use fsm_record::{OpenOptions, Opened, open_any};

fn open(log: &str, chart: Option<&str>) -> Result<Opened, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, log).unwrap();
    let options = OpenOptions { chart: chart.map(str::to_owned), ..OpenOptions::default() };
    open_any(&file, &options, &mut |_| ControlFlow::Continue(())).map_err(|it| it.to_string())
}

/// `rows` is the trace without its header. An empty `warning` means that there is none.
#[track_caller]
fn check_with(log: &str, chart: Option<&str>, rows: &str, warning: &str) {
    let opened = open(log, chart).unwrap();
    let mut trace = Vec::new();
    opened.recording.write_csv(None, &mut trace).unwrap();
    assert_eq!(String::from_utf8(trace).unwrap().split_once('\n').unwrap().1, rows, "{log}");
    let told = opened.warnings.join("\n");
    assert!(told.contains(warning) && told.is_empty() == warning.is_empty(), "{log}: {told}");
}

#[track_caller]
fn check(log: &str, rows: &str, warning: &str) {
    check_with(log, None, rows, warning);
}

#[test]
fn what_could_be_misread_is_refused() {
    for (log, expected) in [
        ("tick;state;gold\n0;A;950\n1;B;1.250\n", "line 3: `1.250` could be a decimal or"),
        ("tick,state,x\n999,A,0.5\n1.000,B,1\n", "line 3: `1.000` could be a decimal or"),
        ("tick;state\n999;A\n1,000;B\n", "line 3: `1,000` could be a decimal or"),
        ("tick,agent,state\n9,a,A\n9,b,A\ntick,agent,state\n5,a,B\n", "line 4: a second run"),
        ("tick,state,x,y\n0,A,1,2\ntick,state,y,x\n1,A,2,1\n", "line 3: this header differs"),
        ("tick,state,say\n0,A,\"hi\n1,B,x\n2,C,\"bye\n", "line 2: a quote is opened"),
        ("tick,state,x,foe\n0,A,1,5,\n1,A,2,\n", "line 2: the row has more cells"),
        ("tick,state\n0,A\nsoon,A\n", "line 3: the tick `soon`"),
        ("tick,state\nt0,A\nt1,B\n", "line 2: the tick `t0`"),
        ("FSM", "it is a recording that is cut short"),
        ("FSMREC\x01", "it is a recording that is cut short"),
        ("FSMREC\0\0", "it is damaged"),
    ] {
        let error = open(log, None).unwrap_err();
        assert!(error.starts_with(expected), "{log}: {error}");
    }
}

#[test]
fn cells_read_as_they_were_meant() {
    check("tick;state;x;y\n0;A;1.250;0.5\n", "0,0,A,1.25,0.5\n", "");
    check("tick,state\n0.000,A\n1.000,B\n", "0,0,A\n1,0,B\n", "");
    check("tick,state,x,n\n0010,A,001.5,007\n", "10,0,A,1.5,7\n", "");
    check("tick, state, say\n0, A, \"hi, there\" \n", "0,0,A,\"hi, there\"\n", "");
    check("tick,state\n0,A\n\u{feff}1,B\n", "0,0,A\n1,0,B\n", "");
    check("tick,state,a,b\n0,A,a;=1+1,b\t=1\n", "0,0,A,\"a;=1+1\",\"b\t=1\"\n", "");
    check("tick,state,say\n0,A,\"a\n1,B,b\"\n", "0,0,A,\"a\n1,B,b\"\n", "look like rows");
    check("tick,state,x,y\n0,A,1,5,\n", "0,0,A,1,5\n", "decimal commas");
}

#[test]
fn other_output_is_no_row_and_no_header() {
    for line in ["Loading level, please wait", "42", "0.5", "12:00 Saved, a, b, c"] {
        check(&format!("tick,state\n0,A\n{line}\n1,B\n"), "0,0,A\n1,0,B\n", "line 3: this is not");
    }
    check("Columns: agent, tick, state\ntick,agent,state\n0,a,A\n", "0,a,A\n", "");
    check("Columns: agent, tick, state\n{\"tick\":0,\"state\":\"A\"}\n", "0,0,A\n", "");
}

#[test]
fn a_tick_that_goes_back_is_found_among_other_agents() {
    let log = "tick,agent,state\n9,a,A\n9,b,A\n5,a,B\n";
    check(log, "5,a,B\n9,a,A\n9,b,A\n", "line 4: the tick goes back");
}

#[test]
fn a_last_line_is_dropped_only_if_it_is_cut() {
    let kept = "may be cut off";
    let dropped = "is cut off";
    check("tick,state\n0,Idle\n9,Atta", "0,0,Idle\n9,0,Atta\n", kept);
    check("tick,state\n0,RunAway\n9,Run", "0,0,RunAway\n9,0,Run\n", kept);
    check("tick,state\n0,RunAway\n9,Ru", "0,0,RunAway\n", dropped);
    check("tick,state,agent\n0,A,10\n0,A,1", "0,1,A\n0,10,A\n", kept);
    check("tick,state,say\n1,B,6\" gun", "1,0,B,\"6\"\" gun\"\n", kept);
    check("tick,state,seen\n0,A,true\n2,A,tr", "0,0,A,true\n", dropped);
    check("tick,state,v\n0,A,1.5\n2,A,1.5e", "0,0,A,1.5\n", dropped);
    check("state,tick\nA,100\nB,1", "100,0,A\n", dropped);
    let chart = Some("machine M { state Idle { after 1 -> Attack; } state Attack; }");
    check_with("tick,state\n0,Idle\n9,Atta", chart, "0,0,Idle\n", dropped);
    check_with("tick,state\n0,Idle\n9,Attack", chart, "0,0,Idle\n9,0,Attack\n", "");
}

#[test]
fn a_guess_about_silent_agents_is_told() {
    let warnings = |ticks: &[u32], states: &str| {
        let rows = ticks.iter().zip(states.chars()).map(|(tick, it)| format!("{tick},a,{it}\n"));
        let log = format!("tick,agent,state\n0,b,A\n{}", String::from_iter(rows));
        open(&log, None).unwrap().warnings.join("\n")
    };
    let steady = [0, 10, 20, 30, 40, 50];
    let uneven = [0, 3, 20, 24, 45, 50];
    let told = "there are no rows for `b` after tick 0: a silent agent is taken to be";
    assert!(warnings(&steady, "ABABAB").starts_with(&format!("{told} still there")));
    assert!(warnings(&uneven, "ABBABA").starts_with(&format!("{told} gone")));
    assert_eq!(warnings(&uneven, "ABABAB"), "");
    assert_eq!(warnings(&steady, "AAAAAA"), "");
}
