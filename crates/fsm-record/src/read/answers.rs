//! The host's answers as columns. They are not stored as such, but gathered from the journal.

use std::ops::Range;
use std::sync::Arc;

use fsm_chart::{Chart, FnId, Type, Value};

use super::chunk::Chunk;
use super::{Agent, Recording};
use crate::{AgentId, ChartId, Column, Entry, Kind, Tick};

/// A function whose arguments can be combined in more ways than this has one column for them all.
const MAX_COMBINATIONS: usize = 64;

/// The calls whose answers make one column.
#[derive(Debug)]
pub struct Question {
    pub name: String,
    function: FnId,
    /// `None` stands for any value.
    args: Vec<Option<Value>>,
    ty: Type,
}

impl Question {
    /// By function. `at(House)` and `at(Store)` are two, but `status(job)` is one for every `job`.
    pub fn all(chart: &Chart) -> Vec<Self> {
        let mut all = Vec::new();
        for function in chart.function_ids() {
            let Some(ty) = chart[function].result else { continue };
            let mut combinations = vec![Vec::new()];
            for param in &chart[function].params {
                let values = values_of(chart, param.ty);
                let is_few = combinations.len() * values.len() <= MAX_COMBINATIONS;
                let values = if is_few { values } else { vec![None] };
                let longer = |args: &Vec<_>| {
                    Vec::from_iter(values.iter().map(|&it| [&args[..], &[it]].concat()))
                };
                combinations = combinations.iter().flat_map(longer).collect();
            }
            all.extend(combinations.into_iter().map(|args| {
                let shown = args.iter().map(|arg| arg.map_or("_".to_owned(), |it| chart.show(it)));
                let name =
                    format!("{}({})", chart[function].decl.name, Vec::from_iter(shown).join(", "));
                Self { name, function, args, ty }
            }));
        }
        all
    }

    pub fn column(&self) -> Column<'_> {
        Column {
            name: &self.name,
            kind: Kind::Value(self.ty),
            var: None,
            function: Some(self.function),
        }
    }

    fn covers(&self, function: FnId, args: &[Value]) -> bool {
        self.function == function
            && self.args.iter().zip(args).all(|(own, &arg)| own.is_none_or(|it| it == arg))
    }
}

fn values_of(chart: &Chart, ty: Type) -> Vec<Option<Value>> {
    match ty {
        Type::Bool => vec![Some(Value::Bool(false)), Some(Value::Bool(true))],
        Type::Enum(of) => {
            (0..).zip(&chart[of].variants).map(|(at, _)| Some(Value::Enum(of, at))).collect()
        }
        _ => vec![None],
    }
}

/// One answer, given on every one of some ticks.
#[derive(Clone, Debug)]
pub struct Answer {
    pub ticks: Range<Tick>,
    pub value: Value,
}

/// For each question of a chunk's chart, its answers in order.
pub type Answers = Arc<[Vec<Answer>]>;

/// A draft of a chunk differs from the next draft by its weight.
pub type ChunkKey = (AgentId, ChartId, Range<Tick>, usize);

fn key(chunk: &Chunk) -> ChunkKey {
    (chunk.agent, chunk.chart.tree.id, chunk.ticks.clone(), chunk.weight())
}

/// Only the last answer of a tick counts.
fn add(answers: &mut Vec<Answer>, ticks: Range<Tick>, value: Value) {
    if let Some(last) = answers.last_mut().filter(|last| last.ticks.end > ticks.start) {
        last.ticks.end = ticks.start;
        answers.pop_if(|last| last.ticks.is_empty());
    }
    match answers.last_mut() {
        Some(last) if (last.ticks.end, last.value) == (ticks.start, value) => {
            last.ticks.end = ticks.end;
        }
        _ => answers.push(Answer { ticks, value }),
    }
}

impl Recording {
    /// The columns that can hold the answers of a chart's host. An agent has a value in one from
    /// the tick on which it first asks.
    pub fn answer_columns(&self, chart: ChartId) -> impl Iterator<Item = Column<'_>> {
        self.charts.get(&chart).into_iter().flat_map(|it| &it.questions).map(Question::column)
    }

    /// [`column_names`](Self::column_names), and then those of every chart's answers.
    pub fn column_and_answer_names(&self) -> Vec<&str> {
        let answers = self.charts().flat_map(|(id, _)| self.answer_columns(id)).map(|it| it.name);
        self.column_names().into_iter().chain(answers).collect()
    }

    pub(super) fn answers_in(&self, chunk: &Chunk) -> Answers {
        let load = || {
            let questions = &chunk.chart.questions;
            let mut all = vec![Vec::new(); questions.len()];
            for (ticks, entries) in chunk.journal().take_while(|_| !questions.is_empty()) {
                for entry in entries {
                    let Entry::Asked(function, args, Some(value)) = entry else { continue };
                    let first = questions.partition_point(|it| it.function < function);
                    if let Some(at) =
                        questions[first..].iter().position(|it| it.covers(function, &args))
                    {
                        add(&mut all[first + at], ticks.clone(), value);
                    }
                }
            }
            let weight = all.iter().map(|it| (1 + it.len()) * size_of::<Answer>()).sum();
            Some((Arc::from(all), weight))
        };
        self.caches.answers.get(key(chunk), load).unwrap_or_default()
    }
}

impl Agent<'_> {
    /// The answers to the question `name` in `chunk`, after the last one before it.
    pub(super) fn answers(self, chunk: &Chunk, name: &str) -> Vec<Answer> {
        let Some(question) = chunk.chart.questions.iter().position(|it| it.name == name) else {
            return Vec::new();
        };
        let load = || Some((self.answer_before(chunk, question), size_of::<Answer>()));
        let earlier =
            self.recording.caches.earlier_answers.get((key(chunk), question), load).flatten();
        let own = self.recording.answers_in(chunk);
        earlier.into_iter().chain(own.get(question).into_iter().flatten().cloned()).collect()
    }

    /// Nothing holds across a gap or a change of chart.
    fn answer_before(self, chunk: &Chunk, question: usize) -> Option<Answer> {
        let mut start = chunk.ticks.start;
        let all = self.chunks(&(0..start)).rev();
        for earlier in all.filter(|it| it.ticks.start < chunk.ticks.start) {
            (earlier.ticks.end == start && earlier.chart.tree.id == chunk.chart.tree.id)
                .then_some(())?;
            start = earlier.ticks.start;
            if let Some(last) = self.recording.answers_in(&earlier).get(question)?.last() {
                return Some(last.clone());
            }
            if let Some(known) =
                self.recording.caches.earlier_answers.get((key(&earlier), question), || None)
            {
                return known;
            }
        }
        None
    }

    /// Each answer with those of `ticks` on which it was the latest. None outlasts its machine.
    pub(super) fn latest_answers(
        self,
        chunk: &Chunk,
        name: &str,
        ticks: &Range<Tick>,
    ) -> Vec<(Range<Tick>, Value)> {
        let ended = chunk.stays().find(|stay| chunk.chart.tree.ends_machine(stay.state));
        let end =
            ended.map_or(chunk.ticks.end, |stay| stay.from + 1).min(chunk.ticks.end).min(ticks.end);
        let start = chunk.ticks.start.max(ticks.start);
        let answers = if start < end { self.answers(chunk, name) } else { Vec::new() };
        let untils = answers.iter().skip(1).map(|next| next.ticks.start).chain([end]);
        let held = answers
            .iter()
            .zip(untils)
            .map(|(it, until)| (it.ticks.start.max(start)..until.min(end), it.value));
        held.filter(|it| !it.0.is_empty()).collect()
    }
}
