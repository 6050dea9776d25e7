//! Takes the steps of a test.

use std::sync::Arc;

use fsm_chart::model::{Expr, ExprKind, Step, StepKind, Test};
use fsm_chart::syntax::quote;
use fsm_chart::{Chart, Code, Diagnostic, Span, Value};
use fsm_core::interpreter::Evaluator;
use fsm_core::{Call, Fault, Observer};
use fsm_explain::invariants::InvariantChecker;
use fsm_explain::narrator::Effect;
use fsm_explain::why::{Explainer, with_values};

use crate::explanation::explain;
use crate::subject::{Interpreted, Subject, snapshot_after};
use crate::{Answer, MockHost};

/// The most ticks that one test may `wait` for.
const MAX_TICKS: u64 = 10_000_000;

/// How many of the calls before a failed expectation explain it, at most.
const MAX_EXPLAINED: u64 = 1000;

/// Why a test failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// It points at the step. Its help tells why the awaited transitions did not fire.
    pub diagnostic: Box<Diagnostic>,
    /// The machine's clock.
    pub tick: u64,
    /// What went wrong, without the test's name.
    pub cause: String,
}

/// Runs one of the tests of `chart` on the interpreter.
pub fn run(chart: &Arc<Chart>, test: &Test, observer: &mut impl Observer) -> Result<(), Failure> {
    run_on::<Interpreted>(chart, test, observer)
}

pub fn run_on<S: Subject>(
    chart: &Arc<Chart>,
    test: &Test,
    observer: &mut dyn Observer,
) -> Result<(), Failure> {
    let mut runner = Runner::<S>::start(chart, test, observer);
    runner.finish(observer).map_err(|(span, cause)| {
        let name = quote(&test.name);
        let fails = |cause: &str| {
            Diagnostic::error(
                Code::Test,
                span,
                format!("{name} fails on tick {}: {cause}", runner.tick()),
            )
        };
        let (cause, related, help) = match cause {
            Cause::Expectation(condition, values) => {
                (values, None, Some(runner.explain(condition)))
            }
            Cause::Elsewhere(cause, place, note) => (cause, Some((place, note)), None),
            Cause::Step(cause) => (cause, None, None),
        };
        let mut diagnostic = Box::new(fails(&cause));
        diagnostic.related = related.map(|(place, note)| (place, note.to_owned()));
        diagnostic.help = help;
        Failure { diagnostic, tick: runner.tick(), cause }
    })
}

pub enum Cause<'a> {
    /// With the values that it read.
    Expectation(&'a Expr, String),
    /// With the place in the machine, and what stands there.
    Elsewhere(String, Span, &'static str),
    Step(String),
}

#[derive(Default)]
struct FirstFault(Option<Fault>);

impl Observer for FirstFault {
    fn fault(&mut self, fault: Fault) {
        self.0.get_or_insert(fault);
    }
}

pub struct Runner<'a, S> {
    chart: &'a Arc<Chart>,
    test: &'a Test,
    subject: S,
    checks: (FirstFault, InvariantChecker),
    evaluator: Evaluator,
    calls: u64,
    /// The number of the first call after the last expectation that a call has followed.
    first_unchecked: u64,
    is_checked: bool,
    /// With the number of the first call that it hears.
    explainer: Option<(u64, Explainer)>,
}

impl<'a, S: Subject> Runner<'a, S> {
    pub fn start(chart: &'a Arc<Chart>, test: &'a Test, observer: &mut dyn Observer) -> Self {
        let mut checks = (FirstFault::default(), InvariantChecker::new(chart));
        let observers = &mut (&mut checks, observer);
        let vars = chart.start_values(test.preset);
        let subject = match &test.start {
            None => S::start(chart, &vars, observers),
            Some((entry, _)) => {
                let mut host = MockHost::default();
                let snapshot = snapshot_after(chart, entry, &vars, &mut host, observers);
                S::resume(chart, &snapshot, host)
            }
        };
        let evaluator = Evaluator::new(chart.clone());
        Self {
            chart,
            test,
            subject,
            checks,
            evaluator,
            calls: 0,
            first_unchecked: 0,
            is_checked: false,
            explainer: None,
        }
    }

    pub fn tick(&self) -> u64 {
        self.checks.1.tick()
    }

    pub fn finish(&mut self, observer: &mut dyn Observer) -> Result<(), (Span, Cause<'a>)> {
        let test = self.test;
        self.check()
            .map_err(|cause| (test.start.as_ref().map_or(test.name_span, |it| it.1), cause))?;
        test.steps
            .iter()
            .try_for_each(|step| self.take(step, observer).map_err(|cause| (step.span, cause)))
    }

    fn take(&mut self, step: &'a Step, observer: &mut dyn Observer) -> Result<(), Cause<'a>> {
        self.evaluator.load(self.subject.machine());
        match &step.kind {
            StepKind::Send(event, payload) => {
                let payload: Vec<_> =
                    payload.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?;
                self.call(Call::Send(*event, &payload), observer)?;
            }
            StepKind::Wait(ticks) => {
                let ticks = self.ticks(ticks)?;
                if self.calls + u64::from(ticks) > MAX_TICKS {
                    return Err(Cause::Step("a test waits for at most 10,000,000 ticks, and `advance` takes one long step".into()));
                }
                (0..ticks).try_for_each(|_| self.call(Call::Tick, observer))?;
            }
            StepKind::Advance(ticks) => match self.ticks(ticks)? {
                0 => {}
                ticks => self.call(Call::Advance(ticks), observer)?,
            },
            StepKind::Set(var, value) => {
                let value = self.value(value)?;
                self.subject.set(*var, value);
            }
            StepKind::Answer { function, args, value } => {
                let args = args
                    .iter()
                    .map(|it| it.as_ref().map(|it| self.value(it)).transpose())
                    .collect::<Result<_, _>>()?;
                let answer = Answer { function: *function, args, value: self.value(value)? };
                self.subject.host().set(answer);
            }
            StepKind::Expect(condition) => self.expect(condition)?,
        }
        Ok(())
    }

    fn call(&mut self, call: Call<'_>, observer: &mut dyn Observer) -> Result<(), Cause<'a>> {
        if std::mem::take(&mut self.is_checked) {
            self.first_unchecked = self.calls;
        }
        let explainer = self
            .explainer
            .as_mut()
            .filter(|it| it.0 <= self.calls)
            .map(|it| it.1.next_call(self.chart));
        self.subject.call(call, &mut (&mut self.checks, (explainer, observer)));
        self.calls += 1;
        self.check()
    }

    fn check(&mut self) -> Result<(), Cause<'a>> {
        let chart = self.chart;
        if let Some(fault) = self.checks.0.0 {
            let place = chart.span_of_fault(fault.state, fault.row);
            return Err(Cause::Elsewhere(
                Effect::Fault(fault).words(chart).1,
                place,
                "this was running",
            ));
        }
        self.checks.1.take_violations().pop().map_or(Ok(()), |broken| {
            let cause =
                format!("`{}` does not hold: {}", chart.excerpt(broken.span), broken.values);
            Err(Cause::Elsewhere(cause, broken.span, "this does not hold"))
        })
    }

    fn counts(&mut self) -> Vec<Value> {
        let host = self.subject.host();
        self.chart.function_ids().map(|function| Value::I32(host.calls(function))).collect()
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Cause<'a>> {
        let counts = self.counts();
        self.evaluator
            .value(expr, &counts, &mut ())
            .ok_or_else(|| Cause::Step("this step divides by zero".into()))
    }

    fn ticks(&mut self, expr: &Expr) -> Result<u32, Cause<'a>> {
        match self.value(expr)? {
            Value::I32(ticks @ 0..) => Ok(ticks.unsigned_abs()),
            other => {
                Err(Cause::Step(format!("time cannot move by {} ticks", self.chart.show(other))))
            }
        }
    }

    fn expect(&mut self, condition: &'a Expr) -> Result<(), Cause<'a>> {
        self.is_checked = true;
        if self.value(condition)? == Value::Bool(true) {
            return Ok(());
        }
        let names = Vec::from_iter(
            self.chart.functions.iter().map(|it| format!("calls({})", it.decl.name)),
        );
        let inputs = Vec::from_iter(names.iter().map(String::as_str).zip(self.counts()));
        // Each part is worked out, also those that the first false one would skip.
        let parts = if let ExprKind::All(parts) = &condition.kind {
            parts
        } else {
            std::slice::from_ref(condition)
        };
        let shown =
            parts.iter().map(|part| match with_values(&mut self.evaluator, part, &inputs) {
                values if parts.len() > 1 && matches!(part.kind, ExprKind::Any(_)) => {
                    format!("({values})")
                }
                values => values,
            });
        Err(Cause::Expectation(condition, Vec::from_iter(shown).join(" && ")))
    }

    /// Only an interpreter gives reasons, and slowly, so the test is run again for them.
    fn explain(&self, condition: &Expr) -> String {
        let from = self.first_unchecked.max(self.calls.saturating_sub(MAX_EXPLAINED));
        let mut explainer = Explainer::default();
        let mut again = Runner::<Interpreted>::start(
            self.chart,
            self.test,
            &mut (from == 0).then(|| explainer.next_call(self.chart)),
        );
        again.explainer = Some((from, explainer));
        _ = again.finish(&mut ());
        let tick = again.tick();
        let (_, explainer) = again.explainer.unwrap_or_default();
        let machine = again.subject.machine;
        explain(&explainer.finish(tick, machine.clone()), &machine, condition)
    }
}
