//! A recording whose source no longer compiles as it did, as after a change to the language.

use std::io::Cursor;
use std::ops::ControlFlow;

use fsm_core::interpreter::load;
use fsm_demos::{DEMOS, Setup};
use fsm_explain::replay::{ReplayError, replay};
use fsm_explain::search::{Query, Search};
use fsm_explain::why::why;
use fsm_record::{AgentId, Recording};

use crate::frames::{INDEX, change_sources, join, split};

fn with_sources(recording: &Recording, change: impl FnMut(&str) -> String) -> Recording {
    let mut file = Vec::new();
    recording.write(&mut file).unwrap();
    let mut frames = split(&file);
    frames.retain(|frame| frame.kind != INDEX);
    change_sources(&mut frames[0], change);
    Recording::read(Cursor::new(join(&frames))).unwrap()
}

/// Its states and values on every tick, and the matches of a search.
fn contents(recording: &Recording) -> (String, String) {
    let mut csv = Vec::new();
    recording.write_csv(None, &mut csv).unwrap();
    let query = Query::condition(recording, "in(Sleep) && hunger < 1500").unwrap();
    let matches = Search::new(query, None).run(recording, &mut |_| ControlFlow::Continue(()));
    (String::from_utf8(csv).unwrap(), format!("{:?}", matches.unwrap()))
}

#[test]
fn lanes_values_and_search_need_only_the_stored_names() {
    let mut run = Setup::new(&DEMOS[0]).start();
    run.advance_to(3000);
    let original = run.recorder().recording();
    let source = DEMOS[0].samples[0].table.source;
    // One no longer compiles, and one compiles to other names.
    for changed in [format!("{source} a language to come"), source.replace("Hang", "Loaf")] {
        let recording = with_sources(&original, |_| changed.clone());
        assert!(recording.gaps().is_empty());
        assert!(contents(&recording) == contents(&original), "{changed}");

        let agent = recording.agent(AgentId(0)).unwrap();
        let refusal = why(&recording, agent, 1000).err().unwrap();
        let chart = load(source).unwrap();
        let replayed = replay(&recording, &chart, None, &mut |_| ControlFlow::Continue(()));
        assert_eq!(replayed.err(), Some(ReplayError::NotRunnable));
        assert_eq!(refusal.to_string(), ReplayError::NotRunnable.to_string());
    }
}
