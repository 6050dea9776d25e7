//! CSV and JSON Lines logs from other engines, read as recordings.
//!
//! `delimited` or `json` fills a `Table`. `infer` or `given` finds a chart and its states for that,
//! and `play` feeds the rows to a recorder.

mod agents;
mod columns;
mod cut;
mod delimited;
mod given;
mod infer;
mod json;
mod marks;
mod plain;
mod play;
mod question;
mod runs;
mod split;
mod table;
mod time;

use std::fs::File;
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use fsm_chart::{Chart, Diagnostics, StateId};
use fsm_core::interpreter::load;
use fsm_platform::yield_now;

use crate::format::SIGNATURE;
use crate::{FileError, Recording};
pub use columns::{ColumnRole, Columns};
pub use question::Question;
use table::Table;

const MAX_BYTES: u64 = 512 << 20;

/// How far down a log's header or first object may be.
const MAX_TITLE_LINES: usize = 1000;

/// How [`open_any`] reads a log.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// The `.fsm` source of the chart that a log's states are of. Without it, one is inferred.
    pub chart: Option<String>,
    /// The columns whose names are not among the usual ones.
    pub columns: Columns,
    /// Which of the runs in the file, from 1. It is needed if there are several.
    pub run: Option<usize>,
}

/// What [`open_any`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// The recording, or the log as one.
    pub recording: Recording,
    /// What was left out or assumed, a sentence each.
    pub warnings: Vec<String>,
    /// Whether the file is a log.
    pub is_log: bool,
    /// It is also among the warnings.
    pub question: Option<Question>,
}

/// Why [`open_any`] gave nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The file could not be read, or is a recording of a later release.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is some other kind of file.
    #[error(
        "it is not a recording, nor a log: a CSV log has a header and rows, and a JSON log an object for each row"
    )]
    Unknown,
    /// A line of the log is wrong or ambiguous.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong there, and a way out.
        cause: String,
    },
    /// Its columns or its run must be named.
    #[error("{0}")]
    Unclear(Box<Question>),
    /// The log as a whole cannot be used: it has no rows, or is past a limit.
    #[error("{0}")]
    Log(String),
    /// [`OpenOptions::chart`] has errors.
    #[error("the chart has errors:\n{0}")]
    Chart(Diagnostics),
    /// The progress callback said to stop.
    #[error("cancelled")]
    Cancelled,
}

impl From<io::Error> for OpenError {
    fn from(error: io::Error) -> Self {
        Self::File(error.into())
    }
}

type Result<T, E = OpenError> = std::result::Result<T, E>;

/// Opens a recording, or a CSV or JSON Lines log, whichever the file's content is.
///
/// `progress` is told how much is done, from 0 to 1, and cancels by giving `Break`.
pub fn open_any(
    path: impl AsRef<Path>,
    options: &OpenOptions,
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Result<Opened> {
    let path = path.as_ref();
    let is_recording = |start: &[u8]| !start.is_empty() && SIGNATURE.starts_with(start);
    let opened = |recording| {
        let unused = "a recording carries its own charts, so the one given is not used";
        let warnings = Vec::from_iter(options.chart.as_ref().map(|_| unused.to_owned()));
        Opened { recording, warnings, is_log: false, question: None }
    };
    let mut bytes = Vec::new();
    let (rest, length): (Box<dyn Read>, u64) = if fsm_platform::is_desktop() {
        let mut file = File::open(path)?;
        (&mut file).take(SIGNATURE.len() as u64).read_to_end(&mut bytes)?;
        if is_recording(&bytes) {
            return Ok(opened(Recording::open_after(&bytes, file)?));
        }
        let length = file.metadata()?.len();
        (Box::new(file), length)
    } else {
        let held = fsm_platform::fs::held(path)?;
        let length = held.as_ref().len();
        if is_recording(&held.as_ref()[..length.min(SIGNATURE.len())]) {
            return Ok(opened(Recording::read(io::Cursor::new(held))?));
        }
        (Box::new(io::Cursor::new(held)), length as u64)
    };
    if length > MAX_BYTES || rest.take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
        return Err(OpenError::Log("it is not a recording, and a log may have 512 MB".into()));
    }
    let title = path.file_name().unwrap_or_default().to_string_lossy();
    read_log(&decode(bytes)?, &title, options, progress)
}

fn read_log(
    text: &str,
    title: &str,
    options: &OpenOptions,
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Result<Opened> {
    // A crash can leave a file padded with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.trim().is_empty() {
        return Err(OpenError::Log("the file is empty".into()));
    }
    let given = options.chart.as_deref().map(load).transpose().map_err(OpenError::Chart)?;
    let index = given.as_ref().map(|chart| given::Index::new(chart));
    let mut table =
        read_run(text, index.as_ref(), options, &mut Progress { tell: progress, part: 0.0..0.6 })?;
    yield_now();
    table.finish(given.as_ref().map_or(Chart::DEFAULT_RATE, |chart| chart.rate))?;
    yield_now();
    let question = table.doubt_of_agents().map(|cause| table.question(cause));
    table.remarks.extend(question.as_ref().map(Question::to_string));
    yield_now();
    let inferred;
    let (chart, leaves) = match given.as_ref().zip(index.as_ref()) {
        Some((chart, index)) => (chart, given::find_states(&table, index)?),
        None => {
            let (source, leaves) = infer::chart(&table)?;
            let refuse = |errors| OpenError::Log(format!("its states make no chart:\n{errors}"));
            inferred = load(&source).map_err(refuse)?;
            (&inferred, leaves)
        }
    };
    yield_now();
    let progress = &mut Progress { tell: progress, part: 0.6..1.0 };
    let recording = play::play(&mut table, chart, &leaves, title, progress)?;
    Ok(Opened { recording, warnings: table.into_warnings(), is_log: true, question })
}

fn read_run<'a>(
    text: &'a str,
    given: Option<&'a given::Index<'a>>,
    options: &OpenOptions,
    progress: &mut Progress,
) -> Result<Table<'a>> {
    let mut table = Table::new(text, given, &options.columns, 0..usize::MAX);
    read_rows(&mut table, progress)?;
    let starts = runs::later_starts(&table);
    let runs = starts.len() + 1;
    let cause = match (options.run, starts.first()) {
        (None | Some(1), None) => return Ok(table),
        (None, Some(&second)) => format!("line {}: a second run starts here", table.line(second)),
        (Some(run), _) if (1..=runs).contains(&run) => {
            let edges = [&[0], &starts[..], &[usize::MAX]].concat();
            // It is read again, so that nothing of the other runs is in it.
            table = Table::new(text, given, &options.columns, edges[run - 1]..edges[run]);
            progress.part.start = progress.part.end;
            return read_rows(&mut table, progress).map(|()| table);
        }
        (Some(run), _) => format!("there is no run {run}"),
    };
    Err(OpenError::Unclear(Question { runs, ..table.question(cause) }.into()))
}

/// The active leaves that each of a table's states stands for.
type Leaves = Vec<Vec<StateId>>;

/// Whatever is above the header or the first object is a title. A title may name the columns too, so
/// the header is the last such line before the first row.
fn read_rows(table: &mut Table, progress: &mut Progress) -> Result<()> {
    let mut start = 0;
    let mut header = None;
    for line in table.text.split_inclusive('\n').take(MAX_TITLE_LINES) {
        if header.is_some_and(|(_, names, delimiter)| {
            delimited::is_row_under(&table.named, names, line, delimiter)
        }) {
            break;
        }
        let may_be_json = header.is_none() || line.trim_start().starts_with("{\"");
        if may_be_json && json::begins(&table.text[start..]) {
            return json::read(table, start, progress);
        }
        if header.is_none() || !line.starts_with('#') {
            header =
                delimited::delimiter_of(&table.named, line).map(|it| (start, line, it)).or(header);
        }
        start += line.len();
    }
    let header = header.map(|(start, _, delimiter)| (start, delimiter));
    let (start, delimiter) =
        header.or_else(|| delimited::likely_header(table)).ok_or(OpenError::Unknown)?;
    delimited::read(table, start, delimiter, progress)
}

fn decode(mut bytes: Vec<u8>) -> Result<String> {
    // The cut of a last line may go through a character.
    let is_utf16 = matches!(bytes[..], [0xfe | 0xff, ..]);
    if is_utf16 {
        bytes.truncate(bytes.len() & !1);
    } else if let Some(cut) = str::from_utf8(&bytes).err().filter(|it| it.error_len().is_none()) {
        bytes.truncate(cut.valid_up_to());
    }
    let is_binary =
        !is_utf16 && bytes.iter().take(1024).any(|&byte| byte == 0) && !bytes.is_ascii();
    fsm_chart::decode(bytes).map_err(|error| match is_binary {
        true => OpenError::Unknown,
        false => OpenError::Log(error.to_string()),
    })
}

/// One stage's part of the caller's progress.
struct Progress<'a> {
    tell: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
    part: Range<f32>,
}

impl Progress<'_> {
    /// Tells the caller on every few thousandth `step`.
    fn at(&mut self, step: usize, done: usize, all: usize) -> Result<()> {
        let Range { start, end } = self.part;
        let share = || start + (end - start) * done as f32 / all.max(1) as f32;
        match step.is_multiple_of(2048) && (self.tell)(share()).is_break() {
            true => Err(OpenError::Cancelled),
            false => Ok(()),
        }
    }
}

/// The start of a user's text, for a message.
fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(60)];
    let more = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", start.replace(char::is_control, " "))
}
