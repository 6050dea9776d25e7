//! Lays out what a machine did in each step. Runs of ticks on which it only carried on are summed up.

use std::collections::BTreeMap;

use fsm_chart::Chart;
use fsm_core::interpreter::Interpreter;
use fsm_core::{FnId, RowId, Signal, StateId, Value, VarKind, Variables};
use fsm_explain::counted;
use fsm_explain::narrator::Effect;

pub struct Story<'a> {
    chart: &'a Chart,
    /// The finished lines of this step.
    lines: Vec<String>,
    tick: u64,
    quiet: QuietTicks,
    /// Each variable as the story last had it.
    told: Vec<Option<Value>>,
    /// Each variable as the last call left it.
    latest: Vec<Option<Value>>,
}

/// Ticks in a row with no transition, event or fault.
#[derive(Default)]
struct QuietTicks {
    count: u64,
    firings: BTreeMap<RowId, u64>,
    /// For each function its first call, how many there were, and whether they were all alike.
    host_calls: BTreeMap<FnId, (Effect, u64, bool)>,
    /// The effects of the last of them, which are told in full if it was the only one.
    last: Vec<Effect>,
}

impl<'a> Story<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let unknown = vec![None; chart.vars.len()];
        let quiet = QuietTicks::default();
        Self { chart, lines: Vec::new(), tick: 0, quiet, told: unknown.clone(), latest: unknown }
    }

    /// Adds a call that is no tick.
    pub fn add_call(&mut self, effects: &[Effect], machine: &Interpreter) {
        self.tell_effects("  ", effects);
        self.read(machine);
        self.tell_changes("  ");
    }

    pub fn add_long_step(&mut self, ticks: u32, effects: &[Effect], machine: &Interpreter) {
        self.tick += u64::from(ticks);
        self.lines.push(format!("  tick {}", self.tick));
        self.tell_effects(
            "    ",
            &Vec::from_iter(effects.iter().filter(|it| !is_tick(it)).cloned()),
        );
        self.read(machine);
        self.tell_changes("    ");
    }

    pub fn add_tick(&mut self, effects: &[Effect], machine: &Interpreter) {
        let own_signal = effects.iter().position(is_tick);
        let (updates, later) = effects.split_at(own_signal.unwrap_or(effects.len()));
        let later = later.get(1..).unwrap_or_default();
        let effects = [updates, later].concat();
        // A held event is offered again on each tick.
        let is_quiet = |it: &Effect| match it {
            Effect::Offered(Signal::Event(event), _) => self.chart[*event].slot.is_some(),
            _ => matches!(it, Effect::Fired(_) | Effect::Called(..)),
        };
        if !effects.iter().all(is_quiet) {
            self.end_quiet_ticks();
            self.tick += 1;
            self.lines.push(format!("  tick {}", self.tick));
            self.tell_effects("    ", &effects);
            self.read(machine);
            return self.tell_changes("    ");
        }
        self.tick += 1;
        self.quiet.count += 1;
        // The questions of guards go without saying.
        let commands = later.iter().filter(|it| !matches!(it, Effect::Called(.., Some(_))));
        for effect in updates.iter().chain(commands) {
            match effect {
                Effect::Fired(row) => *self.quiet.firings.entry(*row).or_default() += 1,
                Effect::Called(function, ..) => {
                    let calls = self.quiet.host_calls.entry(*function);
                    let (first, times, are_alike) =
                        calls.or_insert_with(|| (effect.clone(), 0, true));
                    *times += 1;
                    *are_alike &= first == effect;
                }
                _ => {}
            }
        }
        self.quiet.last = effects;
        self.read(machine);
    }

    /// The story of the step called `title`, which has just been taken.
    pub fn finish_step(&mut self, title: &str, machine: &Interpreter) -> String {
        self.end_quiet_ticks();
        self.read(machine);
        self.tell_changes("  ");
        if !self.lines.is_empty() {
            let leaves = Vec::from_iter(machine.leaves().map(|leaf| self.chart.path(leaf)));
            let verb = if machine.is_ended() { "ended in" } else { "now in" };
            self.tell("  ", verb, &leaves.join(", "));
        }
        self.lines.drain(..).fold(format!("{title}\n"), |text, line| text + &line + "\n")
    }

    fn tell(&mut self, indent: &str, verb: &str, what: &str) {
        self.lines.push(format!("{indent}{verb:<8} {what}"));
    }

    /// States that are left or entered one after another share a line.
    fn tell_effects(&mut self, indent: &str, effects: &[Effect]) {
        use Effect::{Entered, Left};
        let effects =
            effects.iter().filter(|it| !matches!(it, Entered(StateId::ROOT) | Left(StateId::ROOT)));
        let effects = Vec::from_iter(effects);
        for run in
            effects.chunk_by(|a, b| matches!((a, b), (Entered(_), Entered(_)) | (Left(_), Left(_))))
        {
            let (verbs, whats): (Vec<_>, Vec<_>) =
                run.iter().map(|it| it.words(self.chart)).unzip();
            self.tell(indent, verbs[0], &whats.join(", "));
        }
    }

    fn read(&mut self, machine: &Interpreter) {
        self.latest = self.chart.var_ids().map(|var| machine.get(var)).collect();
    }

    fn tell_changes(&mut self, indent: &str) {
        let chart = self.chart;
        for var in chart
            .var_ids()
            .filter(|&var| !chart[var].kind.is_internal() && chart[var].kind != VarKind::Held)
        {
            let Some(new) = self.latest[var.index()] else { continue };
            let name = chart.var_path(var);
            match self.told[var.index()].replace(new) {
                old if chart[var].kind == VarKind::Score
                    && old.unwrap_or(Value::F32(f32::NAN)) != new
                    && !new.to_f64().is_nan() =>
                {
                    self.tell(indent, "has", &format!("{name} = {}", chart.show(new)));
                }
                Some(old) if old != new => {
                    let change = format!("{name}: {} -> {}", chart.show(old), chart.show(new));
                    self.tell(indent, "changed", &change);
                }
                None if chart[var].state == StateId::ROOT => {
                    self.tell(indent, "has", &format!("{name} = {}", chart.show(new)));
                }
                _ => {}
            }
        }
    }

    fn end_quiet_ticks(&mut self) {
        let QuietTicks { count: ticks, firings, host_calls, last } =
            std::mem::take(&mut self.quiet);
        self.lines.push(match ticks {
            0 => return,
            1 => format!("  tick {}", self.tick),
            _ => format!("  ticks {} to {}", self.tick + 1 - ticks, self.tick),
        });
        let before = self.lines.len();
        if ticks == 1 {
            self.tell_effects("    ", &last);
        } else {
            let firings = firings.into_iter().map(|(row, times)| (Effect::Fired(row), times, true));
            for (effect, times, are_alike) in firings.chain(host_calls.into_values()) {
                let (verb, mut what) = effect.words(self.chart);
                if let (Effect::Called(function, ..), false) = (effect, are_alike) {
                    what = format!("{}(…)", self.chart[function].decl.name);
                }
                self.tell("    ", verb, &format!("{what} ({})", counted(times, "time")));
            }
        }
        self.tell_changes("    ");
        if self.lines.len() == before {
            self.lines[before - 1] += ": nothing fired";
        }
    }
}

fn is_tick(effect: &Effect) -> bool {
    matches!(effect, Effect::Offered(Signal::Tick, _))
}
