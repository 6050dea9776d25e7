//! Files that a game reads and writes, and the deepest chart on the smallest stack.

use std::{fs, thread};

use fsm_core::hot::FileWatch;
use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_formats::{Format, export, import};
use fsm_record::Recorder;

// UTF-16, with a byte order mark, CRLF and tabs.
fsm_core::machine!("fixtures/记事本 lamp.FSM");

#[test]
fn a_chart_from_notepad_compiles_and_reloads() {
    let mut lamp = Lamp::new(Default::default(), &mut ());
    (0..3).for_each(|_| _ = lamp.tick(&mut ()));
    assert_eq!(lamp.state(), Some(lamp::State::On));

    let mut watch =
        FileWatch::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/记事本 lamp.FSM"), "");
    let text = watch.poll().unwrap().unwrap();
    assert_eq!(text, Lamp::TABLE.source);
    assert_eq!(load(&text).unwrap().states[1].decl.title(), "关");
}

#[test]
fn a_finished_file_that_cannot_take_its_place_is_kept_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.fsmrec");
    fs::write(folder.path().join("run (1).fsmrec"), "earlier").unwrap();
    let replacement = fsm_record::Replacement::begin(&path).unwrap();
    std::io::Write::write_all(&mut replacement.file(), b"an hour").unwrap();
    let _rival = Recorder::create(&path).unwrap();
    assert!(replacement.finish().unwrap_err().to_string().ends_with("run (2).fsmrec"));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("run (1).fsmrec"), read("run (2).fsmrec")], ["earlier", "an hour"]);
    assert!(fsm_record::replace_file(&path, b"at hand").is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_recorder_names_the_file_that_it_cannot_write() {
    let folder = tempfile::tempdir().unwrap();
    let expected = format!("cannot write {}: ", folder.path().display());
    assert!(Recorder::create(&folder).unwrap_err().to_string().starts_with(&expected));
    let dump = Recorder::flight(1 << 20).dump(folder.path());
    assert!(dump.wait().unwrap_err().to_string().starts_with(&expected));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    if cfg!(target_os = "linux") {
        let problem = Recorder::create("/dev/full").unwrap().finish().unwrap_err();
        assert!(problem.to_string().starts_with("cannot write /dev/full: No space left"));
    }
}

#[test]
fn the_deepest_chart_needs_no_more_stack_than_windows_gives() {
    let nest = |open: &str, inner: &str, close: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let value = nest("v > 0 || v < 9 && 0 == v + v * (", "true", ") as i32", 64);
    let actions = nest("if v >= 0 {", &format!("ok = {value};"), "}", 63);
    let states = nest("state A {", &format!("enter {{ {actions} }}"), "}", 64);
    let text = format!("machine M {{ var v = 0; var ok = false; {states} }}");
    let use_fully = move || {
        let chart = load(&fsm_chart::format(&text).unwrap()).unwrap();
        let machine =
            Interpreter::start(chart.clone(), &[], &mut |_: FnId, _: &[Value]| None, &mut ());
        assert_eq!(machine.active().len(), 65);
        for &format in Format::ALL.iter().filter(|format| format.is_text()) {
            let bytes = export(&chart, format).unwrap().bytes;
            if matches!(format, Format::Json | Format::Scxml | Format::XState | Format::Mermaid) {
                import(&bytes, &format!("deep.{}", format.extension())).unwrap();
            }
        }
    };
    thread::Builder::new().stack_size(1 << 20).spawn(use_fully).unwrap().join().unwrap();
}
