//! A recording as a table.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, HashSet};
use std::io::{self, BufWriter, Write};
use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

use fsm_chart::{Chart, StateId, Value};

use super::blocks::{half_open, overlap};
use super::chunk::Series;
use super::{Moment, Recording};
use crate::cell::{NOTHING, Role, is_any};
use crate::format::series::Changes;
use crate::{AgentId, Entry, Sample, Tick};

/// The columns that come before the values.
const KEYS: [&str; 3] = ["tick", "agent", "state"];

/// Which part of a recording to [write as a table](Recording::write_trace). The default is all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TraceOptions {
    /// Only these agents.
    pub agents: Option<BTreeSet<AgentId>>,
    /// Only these ticks.
    pub ticks: Option<RangeInclusive<Tick>>,
    /// Only these columns after the state, in this order. They may be [answers](Recording::answer_columns).
    pub columns: Option<Vec<String>>,
    /// Only an agent's first line, and those that differ from its line before.
    pub changes_only: bool,
}

impl Recording {
    /// Writes CSV: a header, then a line per tick and agent, for `only` one agent or for all.
    ///
    /// The columns are `tick`, `agent`, `state`, and each variable and shown value. The leaves of
    /// a parallel state are joined by `+`. Gaps have no lines, nor have the ticks that a log skipped.
    /// Agents that share a name go by `name#number`, and a value called `state` by `state (value)`.
    pub fn write_csv(&self, only: Option<AgentId>, out: impl Write) -> io::Result<()> {
        self.write_trace(
            &TraceOptions { agents: only.map(|agent| [agent].into()), ..TraceOptions::default() },
            out,
        )
    }

    /// As [`write_csv`](Self::write_csv), for a part of the recording.
    pub fn write_trace(&self, options: &TraceOptions, out: impl Write) -> io::Result<()> {
        let mut names = match &options.columns {
            Some(chosen) => chosen.iter().map(String::as_str).collect(),
            None => self.written_column_names(),
        };
        let mut seen = HashSet::new();
        names.retain(|&name| seen.insert(name));
        let places = names.iter().enumerate().map(|(place, &name)| (name, place)).collect();
        let mut csv = BufWriter::new(out);
        csv.write_all(KEYS.join(",").as_bytes())?;
        for name in &names {
            write_cell(&mut csv, &Role::Name.escape(&header(name, &places)))?;
        }
        writeln!(csv)?;

        let mut agents = self.traced_agents();
        let only =
            options.agents.as_ref().filter(|it| it.len() == 1).and_then(|it| it.first().copied());
        let life = only.map_or(0..Tick::MAX, |agent| self.index.lives.get(agent.0).unwrap_or(0..0));
        let ticks =
            options.ticks.as_ref().map_or(life.clone(), |ticks| overlap(&half_open(ticks), &life));
        let mut line = Vec::new();
        for listed in self.listed(&ticks) {
            let groups: Vec<_> = match only {
                Some(agent) => self.chunks(listed, agent).into_iter().collect(),
                None => self.groups(listed).collect(),
            };
            let chunks = groups.iter().flat_map(|group| group.iter());
            let chunks = chunks
                .filter(|chunk| options.agents.as_ref().is_none_or(|it| it.contains(&chunk.agent)));
            let firsts: Vec<_> =
                chunks.map(|it| Moment::new(self, it.clone(), it.ticks.start)).collect();
            let mut rows: Vec<_> = firsts
                .iter()
                .filter_map(|it| {
                    Some(Rows::new(self, it, &places, &ticks, agents.get_mut(&it.agent())?))
                })
                .collect();
            let mut due: BinaryHeap<_> = (0..rows.len())
                .filter_map(|at| Some(Reverse((rows[at].ticks.next()?, at))))
                .collect();
            while let Some(Reverse((tick, at))) = due.pop() {
                line.clear();
                rows[at].write(tick, &mut line)?;
                let before =
                    options.changes_only.then(|| agents.get_mut(&rows[at].first.agent())).flatten();
                if before
                    .is_none_or(|traced| std::mem::replace(&mut traced.line, line.clone()) != line)
                {
                    write!(csv, "{tick}")?;
                    csv.write_all(&line)?;
                }
                due.extend(rows[at].ticks.next().map(|next| Reverse((next, at))));
            }
        }
        csv.flush()
    }

    /// Without what machines keep for themselves.
    fn written_column_names(&self) -> Vec<&str> {
        let internal = self.charts().flat_map(|(_, chart)| {
            chart
                .var_ids()
                .filter(|&var| chart[var].kind.is_internal())
                .map(|var| chart.var_path(var))
        });
        let internal = HashSet::<String>::from_iter(internal);
        self.column_names().into_iter().filter(|&name| !internal.contains(name)).collect()
    }

    fn traced_agents(&self) -> HashMap<AgentId, TraceState> {
        let labels = self.agents().map(|it| (it.id(), it.name().unwrap_or(it.id().to_string())));
        let (labels, mut uses) = (Vec::from_iter(labels), HashMap::<&str, usize>::new());
        labels.iter().for_each(|(_, label)| *uses.entry(label).or_default() += 1);
        let traced = labels.iter().map(|(id, label)| {
            let label = Role::Agent.escape(label).into_owned()
                + &if uses[&**label] > 1 { format!("#{id}") } else { String::new() };
            (*id, TraceState { label, places: BTreeSet::new(), line: Vec::new() })
        });
        traced.collect()
    }
}

/// The header of the value `name`, which no other column has. A log's reader ignores case and padding.
fn header(name: &str, values: &HashMap<&str, usize>) -> String {
    let mut header = name.to_owned();
    while is_any(header.trim(), &KEYS) || (header != name && values.contains_key(&*header)) {
        header += " (value)";
    }
    header
}

/// What is kept of an agent from one chunk to the next.
struct TraceState {
    label: String,
    /// The columns that it has had.
    places: BTreeSet<usize>,
    /// Its last line after the tick, if only changes are written.
    line: Vec<u8>,
}

/// The lines of one chunk. Each cell is made only when it changes.
struct Rows<'a> {
    recording: &'a Recording,
    first: &'a Moment<'a>,
    ticks: Box<dyn Iterator<Item = Tick> + 'a>,
    agent: String,
    /// The states, their cell, and the tick before which they hold.
    moment: Moment<'a>,
    state: String,
    state_until: Tick,
    /// By rising place.
    cells: Vec<Cell<'a>>,
    /// The places of the columns that it had under an earlier chart only.
    lost: Vec<usize>,
    /// The chosen columns that are answers, with their places.
    questions: Vec<(usize, &'a str)>,
    width: usize,
}

struct Cell<'a> {
    place: usize,
    series: Series<'a>,
    changes: Peekable<Changes<'a>>,
    owner: Option<StateId>,
    text: String,
}

impl<'a> Rows<'a> {
    fn new(
        recording: &'a Recording,
        first: &'a Moment<'a>,
        places: &HashMap<&str, usize>,
        ticks: &Range<Tick>,
        traced: &mut TraceState,
    ) -> Self {
        let chunk = &*first.chunk;
        let cells = chunk.series().filter_map(|series| {
            Some(Cell {
                place: *places.get(recording.column_name(&chunk.chart, series.key)?)?,
                changes: series.changes.clone().peekable(),
                owner: chunk.owner(series.key),
                text: String::new(),
                series,
            })
        });
        let mut cells: Vec<_> = cells.collect();
        cells.sort_by_key(|cell| cell.place);
        let is_lost = |place: &usize| cells.binary_search_by_key(place, |it| it.place).is_err();
        let lost = traced.places.iter().copied().filter(is_lost).collect();
        traced.places.extend(cells.iter().map(|cell| cell.place));
        let seen = chunk
            .journal()
            .filter_map(|(run, mut entries)| entries.any(|it| it == Entry::Seen).then_some(run));
        let ticks = overlap(&chunk.ticks, ticks);
        let questions = chunk
            .chart
            .questions
            .iter()
            .filter_map(|it| Some((*places.get(&*it.name)?, &*it.name)));
        Self {
            recording,
            first,
            ticks: match chunk.is_log() {
                true => Box::new(seen.flatten().filter(move |tick| ticks.contains(tick))),
                false => Box::new(ticks),
            },
            agent: traced.label.clone(),
            moment: first.clone(),
            state: String::new(),
            state_until: 0,
            cells,
            lost,
            questions: questions.collect(),
            width: places.len(),
        }
    }

    /// Writes all of a line but its tick.
    fn write(&mut self, tick: Tick, csv: &mut impl Write) -> io::Result<()> {
        let chunk = &self.first.chunk;
        if tick >= self.state_until {
            self.moment = Moment::new(self.recording, chunk.clone(), tick);
            let paths = Vec::from_iter(self.moment.leaves().map(|it| chunk.chart.logged_path(it)));
            let state = if paths.is_empty() { NOTHING.to_owned() } else { paths.join("+") };
            self.state = Role::Name.escape(&state).into_owned();
            let edges = chunk.stays().flat_map(|stay| [stay.from, stay.until]);
            self.state_until = edges.filter(|&edge| edge > tick).min().unwrap_or(Tick::MAX);
        }
        write_cell(csv, &self.agent)?;
        write_cell(csv, &self.state)?;
        let mut cells = self.cells.iter_mut().peekable();
        for place in 0..self.width {
            let cell = cells.next_if(|cell| cell.place == place);
            if let Some((_, name)) =
                self.questions.iter().find(|it| it.0 == place && cell.is_none())
            {
                let answer = Moment::new(self.recording, chunk.clone(), tick).value(name);
                write_cell(
                    csv,
                    &answer.map(|it| cell_text(&it, &chunk.chart.chart)).unwrap_or_default(),
                )?;
                continue;
            }
            let absent = if self.lost.contains(&place) { NOTHING } else { "" };
            write_cell(csv, cell.map_or(absent, |cell| cell.text_at(tick, &self.moment)))?;
        }
        writeln!(csv)
    }
}

impl Cell<'_> {
    fn text_at(&mut self, tick: Tick, states: &Moment) -> &str {
        let changes = std::iter::from_fn(|| self.changes.next_if(|change| change.0 <= tick));
        if let Some(sample) = changes.last().and_then(|change| self.series.sample(change.1)) {
            self.text = cell_text(&sample, states.chart());
        }
        if self.owner.is_none_or(|state| states.is_active(state)) { &self.text } else { "" }
    }
}

fn cell_text(sample: &Sample, chart: &Chart) -> String {
    let text = sample.show(chart);
    let is_name = matches!(sample, Sample::Text(_) | Sample::Value(Value::Enum(..)));
    if is_name { Role::Value.escape(&text).into_owned() } else { text }
}

/// Writes a line of CSV as a trace does, so that a spreadsheet runs none of it: `names`, and then `values`.
pub fn write_csv_row(
    csv: &mut impl Write,
    names: &[&str],
    values: &[Option<Sample>],
    chart: &Chart,
) -> io::Result<()> {
    let names = names.iter().map(|name| Role::Name.escape(name).into_owned());
    let values = values
        .iter()
        .map(|value| value.as_ref().map(|it| cell_text(it, chart)).unwrap_or_default());
    let mut cells = names.chain(values);
    write_quoted(csv, &cells.next().unwrap_or_default())?;
    cells.try_for_each(|cell| write_cell(csv, &cell))?;
    writeln!(csv)
}

/// Writes a cell after the first.
fn write_cell(csv: &mut impl Write, text: &str) -> io::Result<()> {
    csv.write_all(b",")?;
    write_quoted(csv, text)
}

/// A spreadsheet may split on `;` or tabs too, so those are quoted.
fn write_quoted(csv: &mut impl Write, text: &str) -> io::Result<()> {
    match text.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => write!(csv, "\"{}\"", text.replace('"', "\"\"")),
        false => csv.write_all(text.as_bytes()),
    }
}
