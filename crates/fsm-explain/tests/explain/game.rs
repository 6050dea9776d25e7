//! A game that is given by two closures.

use fsm_chart::{EventId, FnId, Value};
use fsm_core::interpreter::{Interpreter, load};
use fsm_record::{AgentId, Recorder, Recording, Tick};

/// An event as it is named in the chart, and the agent that sends it.
pub type Message = Option<(&'static str, Option<u32>)>;

/// `answer` is given the tick and the function's name, and `send` the tick and the agent.
pub fn record(
    source: &str,
    agents: u32,
    ticks: Tick,
    answer: impl Fn(Tick, &str) -> String,
    send: impl Fn(Tick, u32) -> Message,
) -> Recording {
    let recorder = Recorder::options().in_memory();
    let chart = load(source).unwrap();
    let ask = |tick, function: FnId| {
        let ty = chart[function].result?;
        Some(chart.read_value(ty, &answer(tick, &chart[function].decl.name)).unwrap())
    };
    let mut cast = Vec::from_iter((0..agents).map(|_| {
        let mut track = recorder.track(source);
        (
            Interpreter::start(
                chart.clone(),
                &[],
                &mut |it: FnId, _: &[Value]| ask(0, it),
                &mut track,
            ),
            track,
        )
    }));
    for tick in 1..=ticks {
        recorder.tick();
        let host = &mut |function: FnId, _: &[Value]| ask(tick, function);
        for (agent, (machine, track)) in (0..).zip(&mut cast) {
            machine.tick(host, track);
            if let Some((name, sender)) = send(tick, agent) {
                sender.inspect(|&sender| _ = track.sent_by(AgentId(sender)));
                let event = chart.events.iter().position(|event| event.decl.name == name).unwrap();
                machine.send(EventId(event as u32), &[], host, track);
            }
        }
    }
    recorder.recording()
}

/// One agent that is sent nothing.
pub fn record_one(source: &str, ticks: Tick, answer: impl Fn(Tick, &str) -> String) -> Recording {
    record(source, 1, ticks, answer, |_, _| None)
}
