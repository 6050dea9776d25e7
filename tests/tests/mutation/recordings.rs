//! Recordings and logs, and all that the tools ask of one.

use std::io::{self, Cursor};
use std::ops::ControlFlow;
use std::path::PathBuf;

use fsm_core::StateId;
use fsm_core::interpreter::load;
use fsm_demos::{DEMOS, Setup};
use fsm_explain::search::{Query, Search};
use fsm_explain::{doctor, replay, why};
use fsm_record::{Agent, OpenOptions, Recorder, Recording, Tick, open_any};
use fsm_tests::Dice;

use crate::frames::{self, Frame};
use crate::harness::{Reader, scratch};
use crate::mutate::{self, one_of};
use crate::texts;

/// A few short blocks of each demo, and of charts with queues, faults and history.
fn runs(ticks: Tick) -> Vec<Recording> {
    let demos = DEMOS.iter().map(|demo| {
        let setup = Setup { agents: 2, ..Setup::new(demo) };
        let mut run = setup.start_with(setup.recorder_options().block_ticks(12).in_memory());
        run.advance_to(ticks);
        run.recorder().recording()
    });
    let others = texts::sources().into_iter().skip(fsm_demos::samples().count()).map(|source| {
        let recorder = Recorder::options().block_ticks(12).in_memory();
        let dice = &mut Dice::new(1);
        let mut track = recorder.track(&source).named("村 1");
        let mut machine = texts::start(&load(&source).unwrap(), dice, &mut track);
        for tick in 0..ticks {
            recorder.tick();
            texts::step(&mut machine, dice, &mut track);
            track.show("x", tick as f32 / 4.0);
            track.show_text("mood", dice.pick(&["low", "high, \"very\""]));
        }
        recorder.recording()
    });
    // One chart that goes round in circles would take most of the time.
    let is_brief = |run: &Recording| run.agents().all(|it| it.journal(it.life()).count() < 1000);
    demos.chain(others).filter(is_brief).collect()
}

fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn put_to_use(recording: &Recording, dice: &mut Dice) {
    let ticks = recording.ticks();
    // A whole recording may span more ticks than any disk has room for lines.
    _ = recording.write_csv(None, &mut vec![0; 1 << 16][..]);
    recording.verify(ticks.clone());
    recording.gaps().iter().for_each(|gap| _ = gap.to_string());
    recording.write(io::sink()).unwrap();
    _ = (recording.title(), recording.is_log(), recording.find_agent("1"));
    _ = doctor::examine(recording, &mut go_on).map(|report| format!("{report:?}"));
    for (id, chart) in recording.charts().take(2) {
        let state = StateId::at(dice.below(chart.states.len()));
        recording.census(id, state, ticks.clone(), 50);
        _ = replay::replay(recording, chart, None, &mut go_on).map(|it| it.to_string());
        let condition = dice.pick(&["x > 2", "mood == 1", "elapsed() > 3", "true"]);
        let queries =
            [Query::entered(recording, id, state), Query::condition(recording, condition).ok()];
        for query in queries.into_iter().flatten() {
            _ = Search::new(query, None).run(recording, &mut go_on);
        }
    }
    recording.agents().take(3).for_each(|agent| look_at(recording, agent, dice));
}

fn look_at(recording: &Recording, agent: Agent, dice: &mut Dice) {
    let life = agent.life();
    let (first, last) = agent.life().into_inner();
    _ = (agent.name(), agent.stays(life.clone()), agent.gaps(life.clone()));
    _ = (agent.transitions(life.clone()).next_back(), agent.restep(life.clone(), &mut ()));
    for name in recording.column_names().into_iter().take(12) {
        _ = (agent.values(name, life.clone()), agent.outline(name, life.clone(), 50));
    }
    for tick in [first, last, last.min(first + dice.below(30) as Tick)] {
        _ = why::why(recording, agent, tick).map(|explanation| explanation.summary());
        for moment in recording.crowd(tick).into_iter().take(3).chain(agent.nearest(tick)) {
            let values = moment.columns().take(50).filter_map(|column| moment.value(column.name));
            values.for_each(|value| _ = value.show(moment.chart()));
            _ = (moment.acting(), moment.position(), moment.state_path());
        }
    }
}

pub struct Files {
    seeds: Vec<Vec<Frame>>,
    charts: Vec<String>,
}

impl Files {
    pub fn new() -> Self {
        let frames = |recording: &Recording| {
            let mut file = Vec::new();
            recording.write(&mut file).unwrap();
            frames::split(&file)
        };
        Self { seeds: runs(30).iter().map(frames).collect(), charts: texts::sources() }
    }
}

impl Reader for Files {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        let frames = one_of(dice, &self.seeds);
        frames::mutant(frames, &self.charts, dice)
    }

    /// Accepted means that no damage was noticed.
    fn read(&self, input: &[u8], dice: &mut Dice) -> bool {
        let Ok(recording) = Recording::read(Cursor::new(input.to_vec())) else { return false };
        put_to_use(&recording, dice);
        recording.gaps().is_empty()
    }
}

pub struct Logs {
    seeds: Vec<String>,
    charts: Vec<String>,
    file: PathBuf,
}

impl Logs {
    pub fn csv() -> Self {
        let trace = |recording: &Recording| {
            let mut csv = Vec::new();
            recording.write_csv(None, &mut csv).unwrap();
            String::from_utf8(csv).unwrap()
        };
        let mut seeds = Vec::from_iter(runs(12).iter().map(trace));
        let european = seeds[0].replace(',', ";").replace('.', ",");
        seeds.extend([format!("sep=;\nA title\n\n{european}"), seeds[1].replace(',', "\t")]);
        let unity = "Time,Name,Mode,Position\n0.02,Bat,Hang,(1.0, 4.0, 0.0)\n1.5,Bat,Swoop,\"(1.5, ∞, 0.0)\"\n";
        seeds.extend([
            unity.repeat(2),
            unity.replace("0.02", "2031-05-02 23:59:58").replace("1.5,B", "2031-05-03T00:00:01Z,B"),
        ]);
        Self { seeds, charts: texts::sources(), file: scratch("csv_logs") }
    }

    pub fn json_lines() -> Self {
        let lines = |recording: &Recording| {
            let moments = recording.ticks().flat_map(|tick| {
                recording.crowd(tick).into_iter().map(move |moment| (tick, moment))
            });
            let objects = moments.map(|(tick, moment)| {
                let agent = moment.agent().0;
                let state = moment.state_path();
                let more =
                    serde_json::json!({ "at": moment.position(), "up": tick > 3, "say": "hi" });
                serde_json::json!({ "tick": tick, "agent": agent, "state": state, "more": more })
            });
            objects.map(|object| format!("{object}\n")).collect()
        };
        let mut seeds: Vec<String> = runs(12).iter().map(lines).collect();
        seeds.push(format!("{{\"rows\": [\n{}]}}", seeds[0].replace("}\n", ",\n\"hp\": NaN},\n")));
        Self { seeds, charts: texts::sources(), file: scratch("json_logs") }
    }
}

impl Reader for Logs {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        mutate::text(&self.seeds, dice)
    }

    /// The harness has put the input in the file.
    fn read(&self, _: &[u8], dice: &mut Dice) -> bool {
        let options = OpenOptions {
            chart: dice.percent(25).then(|| dice.pick(&self.charts)),
            run: dice.percent(25).then(|| dice.below(3)),
            ..OpenOptions::default()
        };
        let opened = open_any(&self.file, &options, &mut go_on).map_err(|it| it.to_string());
        opened.map(|opened| put_to_use(&opened.recording, dice)).is_ok()
    }
}
