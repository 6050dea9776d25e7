//! Tells a person what a machine did. Runs of ticks on which it only carried on are summed up.

use std::collections::BTreeMap;

use fsm_chart::Chart;
use fsm_core::interpreter::Interpreter;
use fsm_core::{Call, EventId, Fault, FnId, Observer, RowId, Signal, StateId, Value, Variables};

use crate::count;

pub struct Narrator<'a> {
    chart: &'a Chart,
    /// The finished lines of this step.
    story: Vec<String>,
    tick: u64,
    call: CallStory,
    lull: Lull,
    /// Each variable as the story last had it.
    told: Vec<Option<Value>>,
    /// Each variable as the last call left it.
    latest: Vec<Option<Value>>,
}

/// What has happened in the call under way.
#[derive(Default)]
struct CallStory {
    lines: Vec<(&'static str, String)>,
    rows: Vec<RowId>,
    /// The calls of the host, without the questions of the guards that were offered a signal.
    host_calls: Vec<(FnId, &'static str, String)>,
    is_tick: bool,
    is_eventful: bool,
    /// Whether the call's own signal has been offered, so that any other came from the chart.
    has_offered: bool,
}

/// Ticks in a row with no transition, event or fault.
#[derive(Default)]
struct Lull {
    ticks: u64,
    firings: BTreeMap<RowId, u64>,
    host_calls: BTreeMap<FnId, HostCalls>,
    /// The lines of the last of them, which are told in full if it was the only one.
    lines: Vec<(&'static str, String)>,
}

/// The calls of one function during a [`Lull`].
struct HostCalls {
    verb: &'static str,
    /// Its arguments are left out if they, or the answers, were not all the same.
    text: String,
    times: u64,
}

impl<'a> Narrator<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let unknown = vec![None; chart.vars.len()];
        Self {
            chart,
            story: Vec::new(),
            tick: 0,
            call: CallStory::default(),
            lull: Lull::default(),
            told: unknown.clone(),
            latest: unknown,
        }
    }

    /// The story of the step called `title`, which has just been taken.
    pub fn finish_step(&mut self, title: &str, machine: &Interpreter) -> String {
        self.end_lull(self.tick);
        self.read(machine);
        self.tell_changes("  ");
        if !self.story.is_empty() {
            let leaves: Vec<String> = machine.leaves().map(|leaf| self.chart.path(leaf)).collect();
            self.tell(
                "  ",
                if machine.is_ended() { "ended in" } else { "now in" },
                &leaves.join(", "),
            );
        }
        self.story.drain(..).fold(format!("{title}\n"), |text, line| text + &line + "\n")
    }

    fn tell(&mut self, indent: &str, verb: &str, what: &str) {
        self.story.push(format!("{indent}{verb:<8} {what}"));
    }

    fn note(&mut self, verb: &'static str, what: String) {
        self.call.lines.push((verb, what));
    }

    fn note_state(&mut self, verb: &'static str, state: StateId) {
        self.call.is_eventful = true;
        let name = self.chart.path(state);
        match self.call.lines.last_mut() {
            _ if state == StateId::ROOT => {}
            Some((last, names)) if *last == verb => *names += &format!(", {name}"),
            _ => self.note(verb, name),
        }
    }

    fn read(&mut self, vars: &dyn Variables) {
        self.latest = self.chart.var_ids().map(|var| vars.get(var)).collect();
    }

    fn tell_changes(&mut self, indent: &str) {
        let chart = self.chart;
        for var in chart.var_ids() {
            let now = self.latest[var.index()];
            match (std::mem::replace(&mut self.told[var.index()], now), now) {
                (Some(old), Some(new)) if old != new => {
                    self.tell(
                        indent,
                        "changed",
                        &format!(
                            "{}: {} -> {}",
                            chart.var_path(var),
                            chart.show(old),
                            chart.show(new)
                        ),
                    );
                }
                (None, Some(new)) if chart[var].state == StateId::ROOT => {
                    self.tell(
                        indent,
                        "has",
                        &format!("{} = {}", chart.var_path(var), chart.show(new)),
                    );
                }
                _ => {}
            }
        }
    }

    fn describe(&self, row: RowId) -> String {
        format!("{}: {}", self.chart.path_or_name(self.chart[row].source), self.chart.show_row(row))
    }

    fn end_lull(&mut self, last: u64) {
        let Lull { ticks, firings, host_calls, lines } = std::mem::take(&mut self.lull);
        if ticks == 0 {
            return;
        }
        self.story.push(if ticks == 1 {
            format!("  tick {last}")
        } else {
            format!("  ticks {} to {last}", last + 1 - ticks)
        });
        let before = self.story.len();
        if ticks == 1 {
            lines.iter().for_each(|(verb, what)| self.tell("    ", verb, what));
        } else {
            for (row, times) in firings {
                self.tell(
                    "    ",
                    "fired",
                    &format!("{} ({})", self.describe(row), count(times, "time")),
                );
            }
            for HostCalls { verb, text, times } in host_calls.into_values() {
                self.tell("    ", verb, &format!("{text} ({})", count(times, "time")));
            }
        }
        self.tell_changes("    ");
        if self.story.len() == before {
            self.story[before - 1] += ": nothing fired";
        }
    }
}

impl Observer for Narrator<'_> {
    fn begin(&mut self, call: Call<'_>, _: &dyn Variables) {
        let is_tick = call == Call::Tick;
        self.tick += u64::from(is_tick);
        self.call = CallStory {
            is_tick,
            is_eventful: !is_tick,
            has_offered: call == Call::Start,
            ..CallStory::default()
        };
    }

    fn end(&mut self, vars: &dyn Variables) {
        let CallStory { lines, rows, host_calls, is_tick, is_eventful, .. } =
            std::mem::take(&mut self.call);
        if !is_eventful {
            self.lull.ticks += 1;
            self.lull.lines = lines;
            rows.into_iter().for_each(|row| *self.lull.firings.entry(row).or_default() += 1);
            for (function, verb, text) in host_calls {
                let first = || HostCalls { verb, text: text.clone(), times: 0 };
                let calls = self.lull.host_calls.entry(function).or_insert_with(first);
                calls.times += 1;
                if calls.text != text {
                    calls.text = format!("{}(…)", self.chart[function].decl.name);
                }
            }
            return self.read(vars);
        }
        self.end_lull(self.tick.saturating_sub(1));
        self.story.extend(is_tick.then(|| format!("  tick {}", self.tick)));
        let indent = if is_tick { "    " } else { "  " };
        lines.iter().for_each(|(verb, what)| self.tell(indent, verb, what));
        self.read(vars);
        self.tell_changes(indent);
    }

    fn offered(&mut self, signal: Signal, payload: &[Value]) {
        if !std::mem::replace(&mut self.call.has_offered, true) {
            return;
        }
        self.call.is_eventful = true;
        let chart = self.chart;
        match signal {
            Signal::Event(event) => self.note("event", chart.show_event(event, payload)),
            Signal::Done(state) => self.note("done", chart.path(state)),
            Signal::Timer(timer) => {
                self.note(
                    "timer",
                    format!("of {} ran out", chart.path_or_name(chart[timer].state)),
                );
            }
            Signal::Tick => {}
        }
    }

    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        let name = if event == EventId::UNDECLARED {
            "the event".to_owned()
        } else {
            self.chart.show_event(event, payload)
        };
        self.note("dropped", format!("{name}: no row took it"));
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        let call = self.chart.show_call(function, args);
        let (verb, text) = match answer {
            Some(answer) => ("asked", format!("{call} = {}", self.chart.show(answer))),
            None => ("called", call),
        };
        if answer.is_none() || !self.call.has_offered {
            self.call.host_calls.push((function, verb, text.clone()));
        }
        self.note(verb, text);
    }

    fn fired(&mut self, row: RowId) {
        self.call.rows.push(row);
        self.note("fired", self.describe(row));
    }

    fn entered(&mut self, state: StateId) {
        self.note_state("entered", state);
    }

    fn exited(&mut self, state: StateId) {
        self.note_state("left", state);
    }

    fn fault(&mut self, fault: Fault) {
        self.call.is_eventful = true;
        self.note("fault", format!("{} in {}", fault.kind, self.chart.path_or_name(fault.state)));
    }
}
