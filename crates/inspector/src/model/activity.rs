//! What one agent did and was told, as a list in which repeats are folded.

use std::ops::Range;

use fsm_chart::model::rounded;
use fsm_chart::{Chart, Value};
use fsm_record::{ChartId, Entry, Tick};

/// How many lines back a repeat is looked for.
const LOOK_BACK: usize = 12;

/// A transition, an event, a command, a dropped event or a fault, and its repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct ActivityLine {
    /// The chart that the ids are of.
    pub chart: ChartId,
    /// The first of them.
    pub entry: Entry,
    /// Whether a repeat had other arguments.
    pub varies: bool,
    /// It happened once on each tick of each, so they overlap where it did twice. Never empty.
    runs: Vec<Range<Tick>>,
}

impl ActivityLine {
    pub fn first(&self) -> Tick {
        self.runs[0].start
    }

    pub fn last(&self) -> Tick {
        self.runs[self.runs.len() - 1].end - 1
    }

    pub fn count(&self) -> u64 {
        self.runs.iter().map(|run| run.end - run.start).sum()
    }
}

/// The lines, and the ticks that get a mark on the timeline.
#[derive(Debug, Default)]
pub struct Activity {
    /// By their first ticks.
    pub lines: Vec<ActivityLine>,
    /// What comes on every tick has one mark, where it begins.
    pub events: Vec<Tick>,
    pub commands: Vec<Tick>,
}

impl Activity {
    /// Adds what happened on each of `ticks`.
    pub fn add(&mut self, ticks: Range<Tick>, (id, chart): (ChartId, &Chart), entry: Entry) {
        let marks = match entry {
            Entry::Send(..) => Some(&mut self.events),
            Entry::Asked(..) => Some(&mut self.commands),
            _ => None,
        };
        let newest = self.lines.last().map_or(0, ActivityLine::first);
        let goes_on =
            |line: &ActivityLine| line.last() + 1 >= ticks.start && is_alike(&line.entry, &entry);
        // A choice is one transition, wherever it leads.
        let can_repeat = !matches!(entry, Entry::Transition(row) if chart[row].implied.is_some());
        // An event's payload is worth a line of its own, and a command's arguments are not.
        let is_same = |line: &ActivityLine| {
            line.entry == entry
                || (matches!(entry, Entry::Asked(..)) && is_alike(&line.entry, &entry))
        };
        let is_repeat =
            |line: &ActivityLine| goes_on(line) || (newest <= line.last() && is_same(line));
        let mut recent = self.lines.iter_mut().rev().take(LOOK_BACK);
        let line = recent.find(|line| can_repeat && line.chart == id && is_repeat(line));
        if let Some(marks) = marks.filter(|_| !line.as_deref().is_some_and(goes_on)) {
            marks.push(ticks.start);
        }
        let Some(line) = line else {
            return self.lines.push(ActivityLine {
                chart: id,
                entry,
                varies: false,
                runs: vec![ticks],
            });
        };
        line.varies |= line.entry != entry;
        match line.runs.last_mut() {
            Some(last) if last.end == ticks.start => last.end = ticks.end,
            _ => line.runs.push(ticks),
        }
    }

    pub fn forget_from(&mut self, tick: Tick) {
        self.lines.truncate(self.lines.partition_point(|line| line.first() < tick));
        for line in self.lines.iter_mut().filter(|line| line.last() >= tick) {
            line.runs.retain(|run| run.start < tick);
            line.runs.iter_mut().for_each(|run| run.end = run.end.min(tick));
        }
        for marks in [&mut self.events, &mut self.commands] {
            marks.truncate(marks.partition_point(|&mark| mark < tick));
        }
    }
}

/// Whether they differ in their arguments at most.
fn is_alike(a: &Entry, b: &Entry) -> bool {
    match (a, b) {
        (Entry::Asked(a, ..), Entry::Asked(b, ..)) => a == b,
        (Entry::Send(a, ..), Entry::Send(b, ..)) | (Entry::Dropped(a, _), Entry::Dropped(b, _)) => {
            a == b
        }
        _ => a == b,
    }
}

/// Whether `entry` is a call that answers nothing. Those of a task are left to its bar.
pub fn is_command(chart: &Chart, entry: &Entry) -> bool {
    matches!(*entry, Entry::Asked(function, ..) if chart[function].result.is_none() && chart[function].task.is_none())
}

/// An event with its payload, or a call with its arguments.
pub fn show_call(chart: &Chart, entry: &Entry) -> Option<String> {
    let round = |&value: &Value| {
        if let Value::F32(it) = value { Value::F32(rounded(it.into()) as f32) } else { value }
    };
    let all_rounded = |values: &[Value]| Vec::from_iter(values.iter().map(round));
    match entry {
        Entry::Send(event, payload, _) | Entry::Dropped(event, payload) => {
            Some(chart.show_event(*event, &all_rounded(payload)))
        }
        Entry::Asked(function, args, _) => Some(chart.show_call(*function, &all_rounded(args))),
        _ => None,
    }
}
