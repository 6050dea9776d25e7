//! What each sample agent does, and what holds for all demos.

mod charts;
mod guard;
mod miner;
mod platformer;
mod runs;
mod skirmish;

use fsm_demos::{Run, Setup};
use fsm_record::{Agent, AgentId, Entry, Recording, Tick};

fn setup(demo: &str) -> Setup {
    Setup::new(fsm_demos::Demo::find(fsm_demos::DEMOS, demo).unwrap()).with_one_group()
}

fn record(mut run: Run, ticks: Tick) -> Recording {
    run.advance_to(ticks);
    run.recorder().recording()
}

/// When `agent` was sent `event`, and by whom.
fn received(recording: &Recording, agent: Agent, event: &str) -> Vec<(Tick, Option<AgentId>)> {
    let sent = agent.incidents(recording.ticks()).filter_map(|noted| match noted.entry {
        Entry::Send(id, _, sender) if recording.chart(noted.chart)?.event_name(id) == event => {
            Some((noted.tick, sender))
        }
        _ => None,
    });
    sent.collect()
}
