//! Logs with the names, times and vectors that games write.

use std::ops::ControlFlow;

use fsm_record::{OpenOptions, open_any};

/// The trace and then the warnings, or the error.
fn read(log: &str, columns: &str, run: Option<usize>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, log).unwrap();
    let options = OpenOptions { columns: columns.parse().unwrap(), run, ..OpenOptions::default() };
    match open_any(&file, &options, &mut |_| ControlFlow::Continue(())) {
        Ok(opened) => {
            let mut trace = Vec::new();
            opened.recording.write_csv(None, &mut trace).unwrap();
            String::from_utf8(trace).unwrap() + &opened.warnings.join("\n")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_same_run_is_read_however_it_is_logged() {
    let expected = "tick,agent,state,x,y\n0,7,Hang,1,4\n30,7,Swoop,1.5,-3.25\n";
    for log in [
        "Frame,Agent ID,Mode,PosX,PosY\n0,7,Hang,1,4\n30,7.0,Swoop,1.5,-3.25\n",
        "Time (s);entity;status;position\n0,0;7;Hang;(1, 4)\n0,498;7;Swoop;(1,5, -3,25)\n",
        "time_ms,npc,phase,global_position\n0,7,Hang,(1, 4)\n500,7,Swoop,Vector2(1.5, -3.25)\n",
        "t\tname\tcurrentState\tpos\n0\t7\tHang\t\"(1,4)\"\n0.5\t7\tSwoop\t[1.5,-3.25]\n",
        "timestamp,id,state,x,y\n2031-05-03T01:59:59.75+02:00,7,Hang,1,4\n2031/05/03 00:00:00.25,7,Swoop,1.5,-3.25\n",
        "ts,id,state,x,y\n1935532800000,7,Hang,1,4\n1935532800500,7,Swoop,1.5,-3.25\n",
        "{\"step\":0,\"agent\":{\"id\":7},\"ai\":{\"state\":\"Hang\"},\"position\":[1,4]}\n{\"step\":30,\"agent\":{\"id\":7.0},\"ai\":{\"state\":\"Swoop\"},\"position\":[1.5,-3.25]}\n",
        "{\n \"tags\": [{\"a\": 1}],\n \"entries\": [\n  {\"frame\": 0, \"name\": \"7\", \"state\": \"Hang\", \"pos\": \"(1, 4)\"},\n  {\"frame\": 30, \"name\": \"7\", \"state\": \"Swoop\", \"pos\": \"(1.5, -3.25)\"}\n ],\n \"time\": 3\n}",
    ] {
        assert_eq!(read(log, "", None), expected, "{log}");
    }
    let own = "cycle,crew,job,east,north\n0,7,Hang,1,4\n30,7,Swoop,1.5,-3.25\n";
    assert_eq!(read(own, "tick=cycle, agent=crew,state=Job,x=east,y=north", None), expected);
}

#[test]
fn a_column_that_loses_is_a_value() {
    let log = "time,frame,name,id,mode,state,vel\n0.5,3,orc,1,calm,Idle,(0, -8, 2)\n";
    assert_eq!(
        read(log, "", None),
        "tick,agent,state,time,name,mode,vel.x,vel.y,vel.z\n3,1,Idle,0.5,orc,calm,0,-8,2\n"
    );
    assert!(
        read(log, "time=time,state=mode", None)
            .starts_with("tick,agent,state,frame,name,state (value),")
    );
}

#[test]
fn infinity_and_nan_are_numbers() {
    assert_eq!(
        read("tick,state,a,b\n0,A,∞,-∞\n", "", None),
        "tick,agent,state,a,b\n0,0,A,inf,-inf\n"
    );
    let pretty =
        "[\n {\n  \"tick\": 0,\n  \"state\": \"A\",\n  \"a\": NaN,\n  \"b\": -Infinity\n }\n]";
    assert_eq!(read(pretty, "", None), "tick,agent,state,a,b\n0,0,A,NaN,-inf\n");
}

#[test]
fn what_is_unclear_is_asked_with_the_columns_and_the_flag() {
    for (log, columns, expected) in [
        (
            "tick,errand\n0,Fetch\n",
            "",
            "line 1: no column has a usual name for the state; the columns are `tick`, `errand`: say which is which with `--columns state=NAME`",
        ),
        ("Mine\ncycle,job\n0,Fetch\n", "", "line 2: no column has a usual name for the tick"),
        ("{\"cycle\": 0, \"state\": \"A\"}\n", "", "the columns are `cycle`, `state`"),
        ("tick,state\n0,A\n", "agent=crew", "there is no column `crew`"),
        (
            "tick,critter,state\n0,wolf,A\n1,deer,B\n",
            "",
            "one agent, but `critter` may tell agents apart",
        ),
        ("tick,critter,state\n0,1,A\n0,2,B\n", "", "one agent, but a tick has several rows"),
        ("id,tick,state\n1,0,A\n2,5,B\n3,6,A\n", "", "each row is read as another agent"),
        (
            "time,state\n5/2/2031 11:59:58 PM,A\n",
            "",
            "line 2: the time `5/2/2031 11:59:58 PM` is neither",
        ),
    ] {
        let told = read(log, columns, None);
        assert!(told.contains(expected), "{told}");
    }
    assert!(!read("tick,clip,state\n0,run,A\n1,jump,B\n", "agent=", None).contains("--columns"));
}

#[test]
fn runs_are_told_from_agents_that_follow_one_another() {
    let first = "time,name,state\n0.02,a,Walk\n5,a,Dead\n0.02,b,Walk\n5,b,Dead\n";
    assert_eq!(read(first, "", None).lines().count(), 5);
    let both = format!("{first}0.03,c,Swim\n0.03,a,Swim\n");
    assert_eq!(
        read(&both, "", None),
        "line 6: a second run starts here; choose one with `--run N`, from 1 to 2"
    );
    assert_eq!(read(&both, "", Some(1)), read(first, "", None));
    assert_eq!(read(&both, "", Some(2)), "tick,agent,state\n2,c,Swim\n2,a,Swim\n");
    assert!(read(&both, "", Some(3)).starts_with("there is no run 3"));
}

#[test]
fn text_that_looks_like_a_vector_or_another_agent_reads_back() {
    let trace = "tick,agent,state,say,far\n0,1,A,\"'(1, 2)\",'∞\n0,'1.0,A,f(x),(a)\n";
    assert_eq!(read(trace, "", None), trace);
}
