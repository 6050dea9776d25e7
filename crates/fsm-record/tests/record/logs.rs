//! Other engines' logs, as people save them.

use std::ops::ControlFlow;

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_record::{OpenError, OpenOptions, Opened, Recorder, Recording, open_any};

const CLEAN: &str = "\
tick,agent,state,x,alert,note
0,orc,Idle,1.5,false,hi
0,elf,Go home,-2.25,true,ho
5,orc,Fight.Melee,1.5,true,村
9,elf,Idle,3.125,true,bye
";

fn open_with(bytes: impl AsRef<[u8]>, chart: Option<&str>) -> Result<Opened, OpenError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let options = OpenOptions { chart: chart.map(str::to_owned), ..OpenOptions::default() };
    open_any(&file, &options, &mut |_| ControlFlow::Continue(()))
}

fn csv(recording: &Recording) -> String {
    let mut bytes = Vec::new();
    recording.write_csv(None, &mut bytes).unwrap();
    assert_eq!(recording.gaps(), []);
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn trace(bytes: impl AsRef<[u8]>) -> String {
    csv(&open_with(bytes, None).unwrap().recording)
}

#[test]
fn a_messy_log_reads_as_a_clean_one() {
    let european =
        CLEAN.replace(',', ";").replace("1.5", "1,5").replace(".25", ",25").replace(".125", ",125");
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let messes = [
        CLEAN.to_owned(),
        european,
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\n\n,,,,\n"),
        CLEAN.replace("Melee,1.5", "Melee,"),
        CLEAN.trim_end().to_owned(),
        format!("{}\n{rows}", header.to_uppercase()),
        format!(" Tick,Agent ,\"State\",X,Alert,Note\n-,-,-,m,-,-\n{rows}"),
        format!("Guards, \"tick and state\n\n{CLEAN}{header}\nGame over\n"),
        format!("{CLEAN}12,orc,Fi"),
        format!("{CLEAN}12,orc,Idle,1,true,\"a"),
        format!("{CLEAN}12,orc,Idle,1,true,by\0\0"),
    ];
    for mess in messes {
        for text in
            [format!("\u{feff}{mess}"), mess.replace('\n', "\r\n"), mess.replace('\n', "\r"), mess]
        {
            assert_eq!(trace(&text), CLEAN, "{text}");
            let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
            assert_eq!(trace(utf16(&marked)), CLEAN);
        }
    }
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn utf16_with_no_byte_order_mark_is_refused_by_name() {
    let refusal = open_with(utf16(CLEAN), None).err().unwrap().to_string();
    assert!(
        refusal.contains("UTF-16 with no byte order mark; save the file as UTF-8"),
        "{refusal}"
    );
}

#[test]
fn json_may_nest_and_be_printed_carelessly() {
    let log = r#"Godot 4
{"version": 2}
{"Tick": 1, "State": 3, "Pos": {"a": [1, 2]}, "Hp": NaN, "Say": "a\",}",}
{"tick": 2, "state": ["P.A", "P.B"], "hp": 0.5, "ok": True}
{"tick": 3, "sta"#;
    let expected = "tick,agent,state,pos.a.0,pos.a.1,hp,say,ok\n1,0,3,1,2,NaN,\"a\"\",}\",\n2,0,P.A+P.B,1,2,0.5,\"a\"\",}\",true\n";
    assert_eq!(trace(log), expected);
    assert_eq!(
        trace("[\n {\n  \"tick\": 1,\n  \"state\": \"A\"\n },\n{\"tick\":2}]"),
        "tick,agent,state\n1,0,A\n2,0,A\n"
    );
}

#[test]
fn a_log_cut_at_any_byte_keeps_its_whole_rows() {
    let json =
        "{\"tick\":0,\"state\":\"A\",\"x\":0.5}\n{\"tick\":1,\"state\":\"村\",\"x\":-1.5e3}\n";
    for (log, whole) in [(CLEAN, CLEAN.find("5,orc").unwrap()), (json, json.find('\n').unwrap())] {
        for cut in whole..log.len() {
            assert!(trace(&log.as_bytes()[..cut]).starts_with(&trace(&log[..whole])), "{cut}");
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    let cases = [
        ("tick,state,x\r\n\r\n0,A,\"1,234\"\r\n", "line 3: `1,234` could be a decimal or"),
        ("tick;state;x;y\n0;A;1,5;1.234\n", "line 2: `1.234` could be"),
        ("tick,state,x\n0,A,1,5\n", "line 2: the row has 4 cells and the header 3"),
        ("tick,state\n0,\"A\n1,B\n", "line 2: a quote is opened"),
        ("title\ntick,state,x,x\n", "line 2: two columns are called `x`"),
        ("beat,state\n0,A\n", "line 1: no column has a usual name for the tick"),
        ("tick,state\n0,A\n0.5,B\n", "line 3: the tick `0.5` is not a whole number"),
        ("tick,state\n0,A\n1e30,B\n", "line 3: the tick is over 2^53"),
        ("tick,agent,state\n0,a,A\n1,,B\n", "line 3: some rows name their agent"),
        (
            "{\"tick\":0,\"state\":\"A\"}\n{\"tick\":1,\n{\"tick\":2}\n",
            "line 2: this is not valid JSON",
        ),
        ("{\"tick\":0,\"state\":{}}\n", "line 1: `state` must be a text or a number"),
        ("tick,state\n", "the log has no rows"),
        ("machine M { state A; }", "it is not a recording, nor a log"),
    ];
    for (log, expected) in cases {
        let error = open_with(log, None).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{log}: {error}");
    }
}

#[test]
fn any_text_is_a_state() {
    let states = [
        "Go home",
        "Go_home",
        "Go-home",
        "\"say \"\"hi\"\"\"",
        "巡逻",
        "state",
        "initial",
        "if",
        "true",
        "self",
        "Log",
        "Log.Log",
        "3",
        "1.5",
        "'-1",
        "C++",
        "a+b",
        "Wait...",
        "_",
        "'=1",
        "🙂",
        "a\\",
        "\"a\nb\"",
        "Å",
        "A\u{30a}",
        "Fight",
        "Fight.Melee",
        "Fight.Itself",
        "Legs.Run+Arms.Aim",
        "Legs.Run+Arms.Hang",
        "(none)",
        "Go home",
    ];
    let rows = states.iter().enumerate().map(|(tick, state)| format!("{tick},0,{state}\n"));
    let log = format!("tick,agent,state\n{}", String::from_iter(rows));
    assert_eq!(trace(&log), log);
}

#[test]
fn ticks_may_be_unsorted_repeated_negative_or_huge() {
    let opened = open_with("tick,state\n5,C\n-5,A\n0,X\n0,B\n", None).unwrap();
    assert_eq!(csv(&opened.recording), "tick,agent,state\n0,0,A\n5,0,B\n10,0,C\n");
    assert_eq!(opened.recording.agents().next().unwrap().transitions(0..=10).count(), 3);
    assert_eq!(opened.warnings.len(), 3, "{:?}", opened.warnings);
    let huge = "tick,state\n1700000000000000001,A\n1700009000000000000,B\n";
    assert_eq!(trace(huge), "tick,agent,state\n0,0,A\n8999999999999,0,B\n");
}

#[test]
fn a_given_chart_names_the_states_and_the_rows() {
    let chart = r#"machine M {
        state Idle "At ease" { after 1 -> Fight; }
        state Fight { state Melee { after 1 -> Wait; } state Wait; }
        state Flee { state Wait; }
    }"#;
    let opened =
        open_with("tick,state\n0,at ease\n1,MELEE\n2,Fight.Wait\n3,Idle\n", Some(chart)).unwrap();
    let agent = opened.recording.agents().next().unwrap();
    assert_eq!(Vec::from_iter(agent.transitions(0..=3).map(|it| it.row.0)), [0, 1]);
    assert_eq!(
        opened.warnings,
        ["line 5: no single transition of the chart makes this change of state"]
    );
    for (state, cause) in [
        ("Wait", "could be `Fight.Wait` or `Flee.Wait`"),
        ("Fight", "such as `Fight.Melee`"),
        ("Idel", "did you mean `Idle`?"),
        ("Idle+Melee", "cannot be active together"),
    ] {
        let error = open_with(format!("tick,state\n0,{state}\n"), Some(chart)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_trace_reads_back_the_same() {
    let knight = "machine Knight {
        enum Mood { Calm, Cross }
        var mood: Mood = Mood::Calm; var state: i32 = 0; var foe: id = none; var heat: f32 = 0.0;
        parallel Alive {
            state Legs {
                state Walk { var steps: i32 = 0; update { steps += 1; heat += 0.5; } after 3 -> Stand; }
                state Stand { after 2 -> Walk { mood = Mood::Cross; state -= 1; } }
            }
            state Arms { state Low { after 7 -> High; } state High { after 1 -> Low; } }
        }
        state Ghost { var age: i32 = 0; }
    }";
    let lamp = "machine Lamp { var heat: i32 = 7; state Alive { after 4 -> Off; } state Off { after 2 -> Alive; } }";
    let (recorder, host) =
        (Recorder::options().block_ticks(16).in_memory(), &mut |_: FnId, _: &[Value]| None);
    let cast = [
        ("late", lamp, 20),
        ("=1+1", knight, 0),
        ("twin", lamp, 0),
        ("twin", knight, 3),
        ("", knight, 0),
    ];
    let mut agents =
        cast.map(|(name, source, start)| (recorder.track(source).named(name), source, start, None));
    for tick in 0..60 {
        recorder.skip_to(tick);
        for (number, (track, source, start, machine)) in agents.iter_mut().enumerate() {
            if (number, tick) == (3, 30) {
                track.chart_replaced(lamp);
                *source = lamp;
                *start = tick;
            }
            if tick == *start {
                *machine = Some(Interpreter::start(load(source).unwrap(), &[], host, track));
            }
            let Some(machine) = machine else { continue };
            _ = if (number, tick) == (4, 50) {
                machine.stop(host, track)
            } else {
                machine.tick(host, track)
            };
            track.show_text(
                "@say",
                ["-", "1.50", "", " a", "true", "x,\"y\"\n", "'=", "N/A"][tick as usize % 8],
            );
            track.show_number("Gold", tick as f64 / 4.0 - 3.0);
            track.show("target", fsm_core::Id((1 << 60) + tick));
        }
    }
    let first = csv(&recorder.recording());
    let second = trace(&first);
    first.lines().zip(second.lines()).for_each(|(first, second)| assert_eq!(first, second));
    assert_eq!(first.len(), second.len());
}

#[test]
fn reading_tells_its_progress_and_can_be_cancelled() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = String::from_iter((0..10_000).map(|tick| format!("{tick},A\n")));
    std::fs::write(&file, format!("tick,state\n{rows}")).unwrap();
    for limit in [0.2, 0.8] {
        let mut told = Vec::new();
        let outcome = open_any(&file, &OpenOptions::default(), &mut |done| {
            told.push(done);
            if done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(outcome, Err(OpenError::Cancelled)) && told.is_sorted());
    }
}

#[track_caller]
fn assert_refused(log: &str, cause: &str) {
    let refusal = open_with(log, None).unwrap_err().to_string();
    assert!(refusal.contains(cause), "{refusal}");
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn a_log_past_a_limit_is_refused_by_name() {
    let rows =
        |count, row: fn(usize) -> String| format!("tick,agent,state\n{}", repeat(count, row));
    assert_refused(&rows(100_001, |at| format!("0,a{at},A\n")), "100,000 agents");
    assert_refused(&rows(10_001, |at| format!("{at},a,S{at}\n")), "10,000");
    let pairs = |at| format!("{0},a,A{1}\n{0},a,B{2}\n", at, at / 150, at % 150);
    assert_refused(&rows(150 * 150, pairs), "20,000 different transitions");
    assert_refused(&rows(1, |_| format!("0,a,{}A\n", "A.".repeat(60))), "60 levels");
    assert_refused(
        &rows(1, |_| format!("0,a,{}P.A\n", repeat(256, |it| format!("P.A{it}+")))),
        "256 leaves",
    );
    let names = repeat(1001, |at| format!(",v{at}"));
    assert_refused(&format!("tick,state{names}\n0,A{}\n", ",1".repeat(1001)), "1,000 columns");
    assert_refused(&format!("{}{CLEAN}", "title\n".repeat(1000)), "nor a log");
    let deep = format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000));
    assert_refused(
        &format!("{{\"tick\":0,\"state\":\"A\"}}\n{{\"tick\":1,\"a\":{deep}}}\n{{\"tick\":2}}\n"),
        "line 2",
    );

    let vast = tempfile::NamedTempFile::new().unwrap();
    vast.as_file().set_len((512 << 20) + 1).unwrap();
    let opened = open_any(&vast, &OpenOptions::default(), &mut |_| ControlFlow::Continue(()));
    assert!(opened.unwrap_err().to_string().contains("512 MB"));
}

#[test]
#[ignore = "it reads 200 MB"]
fn a_log_has_limits_on_its_rows_and_values() {
    assert_refused(&format!("tick,state\n{}", "0,A\n".repeat(20_000_001)), "20 million rows");
    let names = repeat(1000, |at| format!(",v{at}"));
    let row = format!("0,A{}\n", ",1".repeat(1000));
    assert_refused(&format!("tick,state{names}\n{}", row.repeat(50_001)), "50 million values");
}
