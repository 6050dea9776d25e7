//! `fsm run`.

mod snapshot;
mod steps;
mod story;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use fsm_chart::{Chart, Code, Diagnostic};
use fsm_core::interpreter::{DynHost, Interpreter};
use fsm_core::{Fault, FaultKind, FnId, Observer, Value};
use fsm_explain::invariants::{InvariantChecker, Violation};
use fsm_explain::narrator::{Effect, Effects};
use fsm_record::Recorder;
use fsm_test::MockHost;

use crate::input::{Input, Source};
use crate::output::{RecordingFile, require_different};
use crate::{Reported, WrongUsage, tell};
use steps::Step;
use story::Story;

const STEPS: &str = "\
Steps:
  open, 'hit(5)'          an event, by name or label
  tick                    one tick
  'wait 30', 'wait 1.5s'  many ticks
  'advance 10'            one long step, in which the clock moves by so many ticks
  'set hunger=5'          write a variable
  'set sees()=true'       the host's answer from now on; zero or false until set
  'set go()=done'         a task's answer from now on: running, done or failed
  'set status(1)=Failed'  the same, for these arguments only; `_` stands for any

Example:
  fsm run guard.fsm 'set sees()=true' tick 'hit(5)' 'wait 2s'";

/// Start a chart, and put it through some steps
#[derive(clap::Args)]
#[command(after_help = STEPS)]
pub struct Args {
    /// A .fsm file, or one that `fsm import` reads
    file: PathBuf,
    /// Print a line of JSON for the start and for each step
    #[arg(long)]
    json: bool,
    /// With --json, list each step's calls of the game that return nothing
    #[arg(long, requires = "json")]
    calls: bool,
    /// Start with one of the chart's presets
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Also write a recording, for the inspector
    #[arg(long, value_name = "REC")]
    record: Option<PathBuf>,
    /// What to do, in order
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (source, chart) = self.load()?;
        let parse = |typed: &String| {
            Step::parse(&chart, typed)
                .map_err(|cause| WrongUsage(format!("in the step `{typed}`: {cause}")))
        };
        let start =
            chart.start_values(steps::preset(&chart, self.preset.as_deref()).map_err(WrongUsage)?);
        let steps = self.steps.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        let (file, recorder) =
            self.record.as_ref().map(|it| self.recorder(it)).transpose()?.unzip();

        let mut story = (!self.json).then(|| Story::new(&chart));
        let track = recorder.as_ref().map(|recorder| recorder.track(&source.text));
        let mut observers =
            (Effects::default(), ((Faults::default(), InvariantChecker::new(&chart)), track));
        let mut answers = Host { mock: MockHost::default(), calls: self.calls.then(Vec::new) };
        let mut machine = Interpreter::start(chart.clone(), &start, &mut answers, &mut observers);
        story.iter_mut().for_each(|story| story.add_call(&observers.0.0, &machine));
        let mut tick = 0;
        let mut has_faulted = false;
        let mut printed = Ok(());
        let titles = ["start"].into_iter().chain(self.steps.iter().map(String::as_str));
        for (title, step) in titles.zip([Step::Wait(0)].into_iter().chain(steps)) {
            match step {
                Step::Wait(ticks) => {
                    for _ in 0..ticks {
                        recorder.iter().for_each(Recorder::tick);
                        machine.tick(&mut answers, &mut observers);
                        story.iter_mut().for_each(|story| story.add_tick(&observers.0.0, &machine));
                    }
                    tick += u64::from(ticks);
                }
                Step::Advance(0) => {}
                Step::Advance(ticks) => {
                    tick += u64::from(ticks);
                    recorder.iter().for_each(|recorder| recorder.skip_to(tick));
                    machine.advance(ticks, &mut answers, &mut observers);
                    story
                        .iter_mut()
                        .for_each(|story| story.add_long_step(ticks, &observers.0.0, &machine));
                }
                Step::Send { event, payload, warning } => {
                    warning.inspect(|warning| tell(&format!("warning: {warning}")));
                    machine.send(event, &payload, &mut answers, &mut observers);
                    // The step's title has named the event.
                    let ([Effect::Offered(..), effects @ ..] | effects) = &observers.0.0[..];
                    story.iter_mut().for_each(|story| story.add_call(effects, &machine));
                }
                Step::Set(var, value) => _ = machine.set(var, value),
                Step::Answer(answer) => answers.mock.set(answer),
            }
            let (_, ((Faults(faults), invariants), _)) = &mut observers;
            let text = match &mut story {
                Some(story) => story.finish_step(title, &machine),
                None => format!(
                    "{}\n",
                    snapshot::to_json(&machine, tick, answers.calls.as_mut().map(std::mem::take))
                ),
            };
            // The steps go on if the reader has left, for the recording and the exit status.
            printed =
                printed.and_then(|()| out.write_all(text.as_bytes())).and_then(|()| out.flush());
            let mut errors =
                Vec::from_iter(faults.drain(..).map(|fault| explain(fault, title, &machine)));
            errors.extend(
                invariants.take_violations().iter().map(|it| explain_violation(it, title, &chart)),
            );
            has_faulted |= !errors.is_empty();
            source.report(&errors);
        }
        if let Some((file, recorder)) = file.zip(recorder) {
            file.finish(recorder.finish(), tick, 1)?;
        }
        if has_faulted { Err(Reported.into()) } else { Ok(printed?) }
    }

    fn recorder<'a>(&self, path: &'a Path) -> Result<(RecordingFile<'a>, Recorder)> {
        require_different(&self.file, path)?;
        RecordingFile::begin(path, Recorder::options().lossless())
    }

    fn load(&self) -> Result<(Source, Arc<Chart>)> {
        let input = Input::read(&self.file)?;
        let is_imported = matches!(input, Input::Imported { .. });
        let source = input.into_chart()?.with_libraries(&self.file);
        let analysis = fsm_chart::analyze(&source.text);
        // Lints on an import would point into text that the user has not seen.
        let lints = if is_imported { Vec::new() } else { analysis.diagnostics.clone() };
        let chart = analysis.into_chart().map_err(|problems| {
            source.report(problems.list());
            Reported
        })?;
        source.report(&lints);
        Ok((source, Arc::new(chart)))
    }
}

struct Host {
    mock: MockHost,
    /// Those of this step, if they are wanted.
    calls: Option<Vec<(FnId, Vec<Value>)>>,
}

impl DynHost for Host {
    fn call(&mut self, function: FnId, args: &[Value]) -> Option<Value> {
        self.calls.iter_mut().for_each(|calls| calls.push((function, args.to_vec())));
        self.mock.call(function, args)
    }
}

/// The different faults of one step.
#[derive(Default)]
struct Faults(Vec<Fault>);

impl Observer for Faults {
    fn fault(&mut self, fault: Fault) {
        if !self.0.contains(&fault) {
            self.0.push(fault);
        }
    }
}

fn explain_violation(violation: &Violation, step: &str, chart: &Chart) -> Diagnostic {
    let message = format!(
        "this does not hold on tick {}, at the step `{step}`: {}",
        violation.tick, violation.values
    );
    Diagnostic::error(Code::Fault, violation.span, message).in_state(chart, violation.state)
}

fn explain(fault: Fault, step: &str, machine: &Interpreter) -> Diagnostic {
    let chart = machine.chart();
    let span = chart.span_of_fault(fault.state, fault.row);
    let leaves: Vec<String> = machine.leaves().map(|leaf| chart.path(leaf)).collect();
    let message = format!(
        "{} in `{}`, at the step `{step}`, which ended in {}",
        fault.kind,
        chart.path_or_name(fault.state),
        leaves.join(", ")
    );
    Diagnostic::error(Code::Fault, span, message).in_state(chart, fault.state).help(match fault.kind {
        FaultKind::DivisionByZero => {
            "test the divisor first; a guard that faults is false, and a block is abandoned"
        }
        FaultKind::QueueFull => {
            "make room with `#[capacity(…)]` on the machine, or `cancel` delayed events"
        }
        _ => "this transition fired last; `when` transitions or raised events are going round in a circle",
    })
}
