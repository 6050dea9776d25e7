//! Feeds a table's rows to a recorder.

use std::collections::{HashMap, HashSet};

use fsm_chart::{Chart, Id, RowId};

use super::table::{CellValue, Row, Table};
use super::{Leaves, OpenError, Progress, Result, agents, given};
use crate::{AgentId, Recorder, Recording, Tick, Track};

/// The narrowest kind that holds all the numbers of one agent's column.
#[derive(Clone, Copy, Default, PartialEq)]
enum Width {
    #[default]
    Unknown,
    I32,
    F32,
    F64,
    Handle,
}

impl Width {
    fn with(self, cell_value: CellValue) -> Self {
        let own = match cell_value {
            CellValue::Whole(whole) if i32::try_from(whole).is_ok() => Self::I32,
            CellValue::Decimal(number) if self != Self::F64 && fits_f32(number) => Self::F32,
            CellValue::Whole(_) | CellValue::Decimal(_) => Self::F64,
            CellValue::Handle(_) => Self::Handle,
            CellValue::Empty | CellValue::Bool(_) | CellValue::Text(_) => return self,
        };
        match (self, own) {
            (Self::Handle, _) | (_, Self::Handle) => Self::Handle,
            _ if self == Self::Unknown || self == own => own,
            _ => Self::F64,
        }
    }
}

fn is_small_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e7
}

/// Whether an `f32` prints with the same digits.
fn fits_f32(number: f64) -> bool {
    number.is_nan() || (number as f32).to_string().parse() == Ok(number)
}

#[derive(Clone, Copy, Default)]
struct Series {
    width: Width,
    has_wholes: bool,
    /// An empty cell ends its value, where a number would hold.
    is_fleeting: bool,
}

#[derive(Default)]
struct LoggedAgent {
    track: Option<Box<Track>>,
    series: Vec<Series>,
    state: Option<u32>,
    tick: Option<Tick>,
    rows_left: usize,
}

fn cast(table: &Table) -> Vec<LoggedAgent> {
    let mut actors = Vec::from_iter(table.agents.list.iter().map(|_| LoggedAgent::default()));
    for row in &table.rows {
        let LoggedAgent { series, rows_left, .. } = &mut actors[row.agent as usize];
        *rows_left += 1;
        for (column, cell_value) in table.cells(row) {
            series.resize(series.len().max(column + 1), Series::default());
            series[column].width = series[column].width.with(cell_value);
            series[column].has_wholes |= matches!(cell_value, CellValue::Whole(_));
        }
    }
    actors
}

/// Each living agent costs a chunk in each block, so blocks are longer if most are silent. Each
/// change between text and number costs one too, and a block has room for only so many.
fn block_ticks(table: &Table, is_sparse: bool) -> u32 {
    let ticks = table.rows.chunk_by(|a, b| a.tick() == b.tick()).count();
    let silence = if is_sparse { table.agents.list.len() * ticks / table.rows.len() } else { 1 };
    let mut kinds = vec![0_u8; table.columns.list.len()];
    for (column, cell_value) in table.rows.iter().flat_map(|row| table.cells(row)) {
        kinds[column] |= match cell_value {
            CellValue::Empty | CellValue::Text(_) => 1,
            CellValue::Bool(_) => 2,
            _ => 4,
        };
    }
    let mixed = kinds.iter().filter(|kinds| kinds.count_ones() > 1).count();
    (16 * silence).clamp(256, 4000).min(4000 / (mixed + 1)) as u32
}

pub fn play(
    table: &mut Table,
    chart: &Chart,
    leaves: &Leaves,
    title: &str,
    progress: &mut Progress,
) -> Result<Recording> {
    let silence = agents::silence(table);
    let is_sparse = silence.is_staying;
    table.remarks.extend(silence.doubt);
    let options = Recorder::options().title(title).first_tick(table.rows[0].tick());
    let recorder = options.block_ticks(block_ticks(table, is_sparse)).in_memory();
    let chart_id = recorder.chart_id(&chart.source);
    let numbers = agents::numbers(table);
    let mut actors = cast(table);
    let paths = HashSet::<String>::from_iter(chart.state_ids().map(|state| chart.path(state)));
    let of_state = |name: &str| name.rsplit_once('.').is_some_and(|it| paths.contains(it.0));
    let is_of_state = Vec::from_iter(table.columns.list.iter().map(|name| of_state(name)));
    let mut steps = HashMap::<(u32, u32), (Vec<RowId>, bool)>::new();
    let mut lowest = AgentId(u32::MAX);

    for place in 0..table.rows.len() {
        progress.at(place, place, table.rows.len())?;
        let row = &table.rows[place];
        let at = row.at as usize;
        let agent = row.agent as usize;
        let actor = &mut actors[agent];
        recorder.skip_to(row.tick());
        let track = actor.track.get_or_insert_with(|| {
            let number = numbers[agent];
            let name = &table.agents.list[agent];
            let mut track = recorder.track_numbered(number, chart_id);
            // The lowest agent of a block is packed first, and so sets the order of the columns.
            if number < lowest {
                lowest = number;
                let values = (0..)
                    .zip(&table.columns.list)
                    .filter(|(place, _)| !table.vectors.contains_key(place));
                values.for_each(|(_, column)| track.declare(column));
            }
            Box::new(if **name == number.to_string() { track } else { track.named(name) })
        });
        let (old, new) = (actor.state, row.state.or(actor.state));
        track.set_states(new.map_or(&[], |state| &leaves[state as usize]));
        let mut is_explained = true;
        if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) {
            let find = || given::rows_between(chart, &leaves[old as usize], &leaves[new as usize]);
            let step = steps.entry((old, new)).or_insert_with(find);
            track.came_by(&step.0);
            is_explained = step.1;
        }
        show_values(table, row, track, &mut actor.series, &is_of_state);
        let is_repeat = actor.tick.replace(row.tick()) == Some(row.tick());
        (actor.state, actor.rows_left) = (new, actor.rows_left - 1);
        if actor.rows_left == 0 && !is_sparse {
            *actor = LoggedAgent::default();
        }
        if !is_explained {
            table.warn(at, "no single transition of the chart makes this change of state");
        }
        if is_repeat {
            table.warn(at, "the agent has several rows on this tick, and the last counts");
        }
    }
    let recording = recorder.recording();
    match recorder.problems().first() {
        Some(problem) => Err(OpenError::Log(problem.to_string())),
        None => Ok(recording),
    }
}

fn show_values(table: &Table, row: &Row, track: &mut Track, all: &mut [Series], of_state: &[bool]) {
    for (column, cell_value) in table.cells(row) {
        let name = &*table.columns.list[column];
        let series = &mut all[column];
        match (cell_value, series.width) {
            (CellValue::Empty, _) if series.is_fleeting => track.show_text(name, ""),
            (CellValue::Empty, _) => continue,
            (CellValue::Bool(value), _) => track.show(name, value),
            (CellValue::Text(text), _) => track.show_text(name, &table.texts.list[text as usize]),
            (CellValue::Handle(u64::MAX), _) => track.show_text(name, &u64::MAX.to_string()),
            (CellValue::Handle(handle), _) => track.show(name, Id(handle)),
            (CellValue::Whole(whole @ 0..), Width::Handle) => track.show(name, Id(whole as u64)),
            (CellValue::Whole(whole), Width::I32) => track.show(name, whole as i32),
            (CellValue::Whole(whole), _) => track.show_number(name, whole as f64),
            (CellValue::Decimal(number), Width::F32) => track.show(name, number as f32),
            // `1.0` beside `1`: a new chart has changed a variable's type.
            (CellValue::Decimal(number), _) if series.has_wholes && is_small_whole(number) => {
                track.show(name, number as f32);
            }
            (CellValue::Decimal(number), _) => track.show_number(name, number),
        }
        series.is_fleeting = of_state[column] || matches!(cell_value, CellValue::Text(_));
    }
}
