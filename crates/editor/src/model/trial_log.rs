//! What has happened in a trial, with repeats folded.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fsm_chart::{Chart, RowId, Value, VarId};
use fsm_core::Variables;
use fsm_core::interpreter::Interpreter;
use fsm_explain::narrator::Effect;

const MAX_LINES: usize = 200;
/// How many lines back a repeat is looked for.
const LOOK_BACK: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    /// When it first happened.
    pub tick: u64,
    pub text: String,
    /// Whether it is a dropped event or a fault.
    pub is_trouble: bool,
    /// How often, on one tick after another or with nothing else between.
    pub times: u64,
    last_tick: u64,
    /// The variable that it tells of, and its value before the first change.
    changed: Option<(VarId, Value)>,
}

#[derive(Clone, Debug)]
pub struct Log {
    pub chart: Arc<Chart>,
    pub tick: u64,
    /// The oldest first.
    pub lines: VecDeque<LogLine>,
    /// Of the last tick or event.
    pub latest: Vec<Effect>,
    pub last_transition: Option<RowId>,
    /// So many of the last lines are from after the last transition.
    unbroken: usize,
    values: BTreeMap<VarId, Value>,
}

impl Log {
    pub fn new(chart: Arc<Chart>) -> Self {
        Self {
            chart,
            tick: 0,
            lines: VecDeque::new(),
            latest: Vec::new(),
            last_transition: None,
            unbroken: 0,
            values: BTreeMap::new(),
        }
    }

    /// Goes on under a chart that has other ids.
    pub fn continued(self, chart: Arc<Chart>) -> Self {
        Self { tick: self.tick, lines: self.lines, ..Self::new(chart) }
    }

    pub fn fired(&self) -> impl Iterator<Item = RowId> {
        self.latest
            .iter()
            .filter_map(|it| if let Effect::Fired(row) = it { Some(*row) } else { None })
    }

    /// Notes what one call did.
    pub fn add(&mut self, effects: Vec<Effect>, machine: &Interpreter) {
        let chart = self.chart.clone();
        for effect in &effects {
            match *effect {
                Effect::Fired(row) if chart[row].domain.is_some() => {
                    self.unbroken = self.unbroken.min(1);
                    self.last_transition = Some(row);
                    self.note(effect.words(&chart).1, false);
                    self.unbroken = 1;
                }

                Effect::Called(..) => self.note(effect.show(&chart), false),
                _ if effect.is_trouble() => self.note(effect.show(&chart), true),
                _ => {}
            }
        }
        self.latest = effects;
        self.note_changes(machine);
    }

    /// Notes each variable that differs from when this was last called.
    pub fn note_changes(&mut self, machine: &Interpreter) {
        let chart = self.chart.clone();
        let is_alive =
            |&var: &VarId| chart[var].kind.is_written() && machine.is_active(chart[var].state);
        let now = BTreeMap::from_iter(
            chart.var_ids().filter(is_alive).filter_map(|var| Some((var, machine.get(var)?))),
        );
        for (var, old) in std::mem::replace(&mut self.values, now) {
            if let Some(&new) = self.values.get(&var).filter(|new| new.to_bits() != old.to_bits()) {
                self.note_change(var, old, new);
            }
        }
    }

    pub fn note(&mut self, text: String, is_trouble: bool) {
        if self.repeat(|line| line.text == text).is_none() {
            self.push(text, is_trouble, None);
        }
    }

    fn note_change(&mut self, var: VarId, old: Value, new: Value) {
        let chart = self.chart.clone();
        let text = |old| {
            format!(
                "{} {} → {}",
                chart[var].decl.name,
                chart.show_rounded(old),
                chart.show_rounded(new)
            )
        };
        match self.repeat(|line| line.changed.is_some_and(|it| it.0 == var)) {
            Some(line) => line.text = text(line.changed.map_or(old, |it| it.1)),
            None => self.push(text(old), false, Some((var, old))),
        }
    }

    /// Counts one more of the recent line that `is_same`, if there is one.
    fn repeat(&mut self, is_same: impl Fn(&LogLine) -> bool) -> Option<&mut LogLine> {
        let tick = self.tick;
        let mut recent = self.lines.iter_mut().rev().take(self.unbroken.min(LOOK_BACK)).enumerate();
        let (_, line) = recent
            .find(|(age, line)| is_same(line) && (*age == 0 || line.last_tick + 1 >= tick))?;
        line.times += 1;
        line.last_tick = tick;
        Some(line)
    }

    fn push(&mut self, text: String, is_trouble: bool, changed: Option<(VarId, Value)>) {
        self.lines.push_back(LogLine {
            tick: self.tick,
            text,
            is_trouble,
            times: 1,
            last_tick: self.tick,
            changed,
        });
        self.unbroken += 1;
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }
}
