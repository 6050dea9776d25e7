//! Runs the chart being edited on the interpreter, with the user standing in for the game.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use fsm_chart::model::Expr;
use fsm_chart::{Chart, ChartDiff, EventId, FnId, RowId, Signal, StateId, Status, Value, VarId};
use fsm_core::Variables;
use fsm_core::interpreter::{Interpreter, Snapshot, migrate};
use fsm_explain::narrator::{Effect, Effects};
use fsm_ui::Highlights;

use fsm_ide::edit::{Document, NewTest};

use super::transcript::Transcript;
use super::trial_log::{Log, LogLine};

const MAX_STEPS_BACK: usize = 500;

/// One step takes no more ticks than this, so that the window stays alive.
const MAX_TICKS: u64 = 20_000;

/// What the user does to a trial.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Ticks(u64),
    /// Ticks until a transition with a target fires.
    UntilTransition,
    Send(EventId, Vec<Value>),
    /// Writes one of the machine's variables.
    Set(VarId, Value),
    /// Has the host give this answer from now on.
    Answer(FnId, Value),
    /// Takes a tick on which this task answers so.
    EndTask(FnId, Status),
    /// Takes back the last step, or the last second of playing.
    Back,
    /// Starts or stops ticking at the chart's rate.
    Play(bool),
    /// Starts over. The host's answers stay.
    Restart,
}

/// A timer, a delayed event, or a `for` that is counting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Countdown {
    pub what: String,
    pub ticks_left: i32,
    /// Of the whole wait, if that is fixed.
    pub ticks: Option<i32>,
}

/// A run of a chart.
#[derive(Debug)]
pub struct Trial {
    /// `None` while the chart has errors.
    machine: Option<Interpreter>,
    /// By function name, so that they outlive edits.
    answers: HashMap<String, Value>,
    log: Log,
    transcript: Transcript,
    /// How it was before each step, the oldest first.
    earlier: VecDeque<(Interpreter, Log, Transcript)>,
    is_playing: bool,
    /// The part of a tick that playing has not yet taken.
    owed: f64,
}

impl Trial {
    /// What to light up on the page of `document`. A behaviour is lit by any of its uses.
    pub fn highlights_on(&self, document: &Document) -> Highlights {
        let lit = self.highlights();
        let (page, run) = (&document.chart, &document.expanded);
        if Arc::ptr_eq(page, run) {
            return lit;
        }
        let active = lit.active.iter().filter_map(|state| run.states.get(state.index()));
        let names = active.flat_map(|it| {
            it.behaviour.iter().map(|it| &run.behaviours[it.behaviour].decl).chain([&it.decl])
        });
        let names = Vec::from_iter(names.map(|decl| decl.name_span));
        let on_page = |&(row, glow): &(RowId, f32)| {
            Some((
                page.row_ids().find(|&it| {
                    Some(page[it].span) == run.rows.get(row.index()).map(|it| it.span)
                })?,
                glow,
            ))
        };
        Highlights {
            active: page
                .state_ids()
                .filter(|&it| names.contains(&page[it].decl.name_span))
                .collect(),
            rows: lit.rows.iter().filter_map(on_page).collect(),
            ..lit
        }
    }

    pub(super) fn new(document: &Document) -> Self {
        let answers = HashMap::new();
        let log = Log::new(document.expanded.clone());
        let mut trial = Self {
            machine: None,
            answers,
            log,
            transcript: Transcript::default(),
            earlier: VecDeque::new(),
            is_playing: false,
            owed: 0.0,
        };
        trial.follow(document);
        trial
    }

    /// Starts over on an edited chart. One whose boxes have only moved runs on.
    pub(super) fn follow(&mut self, document: &Document) {
        let logic = |chart: &Chart| {
            let declared = chart
                .declarations()
                .into_iter()
                .map(|it| it.1)
                .chain(chart.behaviours.iter().map(|it| &it.decl));
            let outside = declared
                .map(|it| it.span)
                .filter(|&it| !chart[StateId::ROOT].decl.span.contains(it));
            Vec::from_iter(
                outside.chain([chart[StateId::ROOT].decl.span]).map(|it| chart.excerpt(it)),
            )
        };
        if document.first_error().is_some() || document.expanded.is_library {
            self.machine = None;
            self.is_playing = false;
        } else if self.machine.is_none() || logic(&self.log.chart) != logic(&document.expanded) {
            self.start(&document.expanded);
        }
    }

    /// Runs on under a chart in which only constants have changed.
    pub(super) fn tune(&mut self, document: &Document) {
        let chart = &document.expanded;
        let tuned = self.machine.as_ref().filter(|_| document.first_error().is_none()).and_then(
            |machine| {
                let moved =
                    migrate(&ChartDiff::new(machine.chart(), chart), &Snapshot::of(machine))
                        .snapshot;
                Interpreter::resume(chart.clone(), &moved).ok()
            },
        );
        if let Some(tuned) = tuned {
            self.log = self.log.clone().continued(chart.clone());
            self.log.note_changes(self.machine.insert(tuned));
            self.earlier.clear();
        }
    }

    fn start(&mut self, chart: &Arc<Chart>) {
        self.log = Log::new(chart.clone());
        self.earlier.clear();
        let mut host = |function, _: &[Value]| answer(chart, &self.answers, function);
        let mut effects = Effects::default();
        let machine =
            self.machine.insert(Interpreter::start(chart.clone(), &[], &mut host, &mut effects));
        self.transcript = Transcript::new(machine);
        self.log.add(effects.0, machine);
    }

    /// All that has been done since the start, as a test.
    pub fn to_test(&self, name: &str) -> Result<NewTest, String> {
        let machine = self.machine.as_ref().ok_or("the chart has errors")?;
        self.transcript.to_test(name, machine).ok_or_else(|| {
            "this run is too long for a test: press Restart, and play a shorter one".to_owned()
        })
    }

    pub(crate) fn can_step_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    fn remember(&mut self) {
        self.earlier.extend(
            self.machine
                .clone()
                .map(|machine| (machine, self.log.clone(), self.transcript.clone())),
        );
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_STEPS_BACK));
    }

    /// What is being waited for, the soonest first.
    pub fn countdowns(&self) -> Vec<Countdown> {
        let Some(machine) = &self.machine else { return Vec::new() };
        let chart = machine.chart();
        let in_state =
            |row: RowId| format!("{}: {}", chart[chart[row].source].decl.name, chart.show_row(row));
        let preset = chart.preset_var.and_then(|var| machine.get(var)).map_or(0, Value::to_bits);
        let fixed = |ticks: &Expr| ticks.evaluate(preset as usize).map(|it| it.to_f64() as i32);
        let Snapshot { waiting, held, .. } = Snapshot::of(machine);
        let waits = waiting.into_iter().filter_map(|(ticks_left, signal, payload)| match signal {
            Signal::Timer(timer) => Some(Countdown {
                what: in_state(*chart[timer].rows.first()?),
                ticks_left,
                ticks: fixed(&chart[timer].delay).map(|it| it.max(1)),
            }),
            Signal::Event(event) => {
                Some(Countdown { what: chart.show_event(event, &payload), ticks_left, ticks: None })
            }
            _ => None,
        });
        let counts = held.into_iter().filter(|it| it.1 > 0).filter_map(|(row, count)| {
            let ticks = fixed(chart[row].hold.as_ref()?)?;
            Some(Countdown { what: in_state(row), ticks_left: ticks - count, ticks: Some(ticks) })
        });
        let mut all = Vec::from_iter(waits.chain(counts));
        all.sort_by_key(|it| it.ticks_left);
        all
    }

    /// `None` while the chart has errors.
    pub fn machine(&self) -> Option<&Interpreter> {
        self.machine.as_ref()
    }

    pub fn tick(&self) -> u64 {
        self.log.tick
    }

    /// Whether it is ticking by itself.
    pub(crate) fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// What `function` answers, unless it has no result.
    pub fn answer(&self, function: FnId) -> Option<Value> {
        answer(&self.log.chart, &self.answers, function)
    }

    /// The latest happenings, the oldest first.
    pub fn log(&self) -> &VecDeque<LogLine> {
        &self.log.lines
    }

    /// The host's functions that the last tick or event called, as `name(arguments)`.
    pub fn calls(&self) -> impl Iterator<Item = String> {
        let mut seen = std::collections::HashSet::new();
        self.log.latest.iter().filter_map(move |effect| match effect {
            Effect::Called(function, args, _) if seen.insert((function, args)) => {
                Some(self.log.chart.show_call(*function, args))
            }
            _ => None,
        })
    }

    /// The active states, the transitions that have just fired, and the last transition.
    pub(crate) fn highlights(&self) -> Highlights {
        let Some(machine) = &self.machine else { return Highlights::default() };
        let fired = self.log.fired().map(|row| (row, 1.0));
        let rows = fired.chain(self.log.last_transition.map(|row| (row, 0.4))).collect();
        Highlights { active: machine.active().to_vec(), rows, ..Highlights::default() }
    }

    /// Lets `seconds` pass, if it is playing.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_playing {
            let due = self.owed + seconds * f64::from(self.log.chart.rate);
            self.owed = due.fract();
            if self
                .earlier
                .back()
                .is_none_or(|(_, log, _)| log.tick + u64::from(log.chart.rate) <= self.log.tick)
            {
                self.remember();
            }
            self.run(due as u64, |_| false);
        }
    }

    pub fn take(&mut self, step: &Step) {
        if !matches!(step, Step::Back | Step::Answer(..) | Step::Play(false) | Step::Restart) {
            self.remember();
        }
        let Some(machine) = &mut self.machine else { return };
        let chart = self.log.chart.clone();
        match *step {
            Step::Ticks(ticks) => self.run(ticks, |_| false),
            Step::UntilTransition => {
                let has_moved = |log: &Log| log.fired().any(|it| chart[it].domain.is_some());
                let start = self.log.tick;
                self.run(MAX_TICKS, has_moved);
                if !has_moved(&self.log) && self.log.tick == start + MAX_TICKS {
                    self.log.note(format!("no transition in {MAX_TICKS} ticks"), false);
                }
            }
            Step::Send(event, ref payload) => {
                self.log.note(format!("sent {}", chart.show_event(event, payload)), false);
                let mut host = |function, _: &[Value]| answer(&chart, &self.answers, function);
                let mut effects = Effects::default();
                self.transcript.answer(&chart, &self.answers);
                machine.send(event, payload, &mut host, &mut effects);
                self.transcript.sent(event, payload, machine);
                self.log.add(effects.0, machine);
            }
            Step::EndTask(task, status) => {
                let name = &chart[task].decl.name;
                self.answers.extend(
                    chart.status_enum.map(|of| (name.clone(), Value::Enum(of, status as u32))),
                );
                self.run(1, |_| false);
                self.answers.remove(name);
            }
            Step::Back => {
                self.is_playing = false;
                if let Some(earlier) = self.earlier.pop_back() {
                    (*machine, self.log, self.transcript) = earlier;
                }
            }
            Step::Set(var, value) => {
                machine.set(var, value);
                self.transcript.wrote(var, value, machine);
                self.log.note_changes(machine);
            }
            Step::Answer(it, value) => _ = self.answers.insert(chart[it].decl.name.clone(), value),
            Step::Play(is_playing) => self.is_playing = is_playing && !machine.is_ended(),
            Step::Restart => self.start(&chart),
        }
    }

    /// Takes `ticks`, or fewer if the machine faults or ends or `is_enough`.
    fn run(&mut self, ticks: u64, is_enough: impl Fn(&Log) -> bool) {
        let Some(machine) = &mut self.machine else { return };
        let chart = self.log.chart.clone();
        let mut host = |function, _: &[Value]| answer(&chart, &self.answers, function);
        self.transcript.answer(&chart, &self.answers);
        for _ in 0..ticks.min(MAX_TICKS) {
            let mut effects = Effects::default();
            let report = (!machine.is_ended()).then(|| machine.tick(&mut host, &mut effects));
            if report.is_some() {
                self.log.tick += 1;
                self.transcript.ticked(machine);
                self.log.add(effects.0, machine);
            }
            if report.is_none_or(|report| report.fault().is_some()) {
                self.is_playing = false;
                break;
            }
            if is_enough(&self.log) {
                break;
            }
        }
    }
}

fn answer(chart: &Chart, answers: &HashMap<String, Value>, function: FnId) -> Option<Value> {
    let ty = chart[function].result?;
    let given = answers.get(&chart[function].decl.name).copied();
    Some(given.filter(|given| given.ty() == ty).unwrap_or(ty.zero()))
}
