use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fsm_explain::Progress;
use fsm_formats::ChartFile;
use fsm_record::{Cause, Columns, OpenError, OpenOptions, Question, Recording, Tick};

use crate::model::{Command, Job, Session, most_eventful};

/// A recording or a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    pub path: PathBuf,
    /// For a log, a file with its chart, in any format that can be imported.
    pub chart: Option<PathBuf>,
    pub columns: Columns,
    /// Which of the runs in a log, from 1.
    pub run: Option<usize>,
}

impl From<PathBuf> for InputFile {
    fn from(path: PathBuf) -> Self {
        Self { path, chart: None, columns: Columns::default(), run: None }
    }
}

/// What to show first.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The name or number of the agent to select.
    pub agent: Option<String>,
    /// The tick to pause at.
    pub tick: Option<Tick>,
}

impl Start {
    /// Selects the agent and goes to the tick. If there is no such agent it says so, and still goes there.
    pub fn apply(&self, session: &mut Session) -> Result<(), String> {
        let selected = self.agent.iter().try_for_each(|typed| select(session, typed));
        self.tick.into_iter().for_each(|tick| session.apply(Command::GoTo(tick)));
        selected
    }
}

fn select(session: &mut Session, typed: &str) -> Result<(), String> {
    let agent = session.recording().find_agent(typed).ok_or_else(|| {
        let agent_list = session.agent_list();
        let all = agent_list.in_order();
        let some: Vec<_> = all.iter().take(5).map(|&id| agent_list.label(id)).collect();
        let rest = match all.len() - some.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        format!("there is no agent `{typed}`; the agents are: {}{rest}", some.join(", "))
    })?;
    session.apply(Command::Visit(agent.id()));
    Ok(())
}

/// A file that has been opened.
pub struct Loaded {
    pub session: Session,
    pub warnings: Vec<String>,
    /// About a log that was read, but perhaps not as meant.
    pub question: Option<Question>,
}

/// Why a file is not shown.
#[derive(Debug, thiserror::Error)]
pub enum NotLoaded {
    #[error("{0}")]
    Failed(String),
    /// It is a log whose columns or run must be named.
    #[error("{0}")]
    Unclear(Box<Question>),
}

impl From<String> for NotLoaded {
    fn from(problem: String) -> Self {
        Self::Failed(problem)
    }
}

/// A file that is being opened on another thread. Dropping this cancels that.
pub struct Loading {
    source: InputFile,
    job: Job<Result<Loaded, NotLoaded>>,
}

impl Loading {
    pub fn begin(source: InputFile, start: Start) -> Self {
        let wanted = source.clone();
        Self { source, job: Job::begin(move |progress| Ok(load(&wanted, &start, progress))) }
    }

    pub fn source(&self) -> &InputFile {
        &self.source
    }

    /// How far it has come, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.job.share()
    }

    /// The outcome, if it comes within `timeout`. It is given once.
    pub fn wait(&self, timeout: Duration) -> Option<Result<Loaded, NotLoaded>> {
        self.job.wait(timeout).map(|outcome| outcome?)
    }
}

fn cannot_open(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot open {}: {cause}", path.display())
}

fn load(source: &InputFile, start: &Start, progress: Progress) -> Result<Loaded, NotLoaded> {
    /// The part of the progress bar that is for reading. The rest is for checking.
    const READING: f32 = 0.7;
    let path = &source.path;
    let mut warnings = Vec::new();
    let chart = source.chart.as_deref().map(|it| read_chart(it, &mut warnings)).transpose()?;
    let options = OpenOptions { chart, columns: source.columns.clone(), run: source.run };
    let opened = fsm_record::open_any(path, &options, &mut |done| progress(READING * done))
        .map_err(|cause| match cause {
            OpenError::Unclear(question) => NotLoaded::Unclear(question),
            _ => cannot_open(path, cause).into(),
        })?;
    let recording = opened.recording;
    if verify(&recording, &mut |done| progress(READING + (1.0 - READING) * done)).is_break() {
        return Err(cannot_open(path, "it was cancelled").into());
    }
    let asked = opened.question.as_ref().map(Question::to_string);
    let told = opened.warnings.into_iter().filter(|it| Some(it) != asked.as_ref());
    warnings.extend(told.chain(opened.question.iter().map(|it| it.cause.clone())));
    warnings.extend(damage(&recording));
    let if_empty = match recording.is_cut_short() {
        true => "it ends before its first whole block",
        false => "it has no agents that can be read",
    };
    let mut session =
        Session::of_recording(recording).ok_or_else(|| cannot_open(path, if_empty))?;
    let first_shown =
        start.agent.is_none().then(|| most_eventful(session.recording(), start.tick)).flatten();
    first_shown.into_iter().for_each(|agent| session.apply(Command::Visit(agent)));
    session.apply(Command::Step(0));
    start.apply(&mut session)?;
    Ok(Loaded { session, warnings, question: opened.question })
}

/// The text of the chart in a file, if it has no errors. What an import loses is added to `warnings`.
pub(crate) fn read_chart(path: &Path, warnings: &mut Vec<String>) -> Result<String, String> {
    let name = path.display().to_string();
    let file = ChartFile::read(path).map_err(|problem| problem.to_string())?;
    if let ChartFile::Imported(imported) = &file {
        warnings.extend(imported.warning_lines().iter().map(|line| format!("{name}:{line}")));
    }
    let chart = fsm_chart::analyze(&file.source(path)).into_chart();
    chart.map(|chart| chart.source).map_err(|problems| problems.render(&name))
}

/// Finds all damage now, so that it is told at once and not when the cursor comes upon it.
fn verify(recording: &Recording, progress: Progress) -> ControlFlow<()> {
    const PARTS: Tick = 64;
    let (first, last) = recording.ticks().into_inner();
    let length = (last - first + 1).div_ceil(PARTS).next_multiple_of(1024);
    let parts = (last - first + 1).div_ceil(length);
    (0..parts).try_for_each(|part| {
        recording.verify(first + part * length..=first + (part + 1) * length - 1);
        progress((part + 1) as f32 / parts as f32)
    })
}

fn damage(recording: &Recording) -> Option<String> {
    let mut gaps = recording.gaps().into_iter().filter(|gap| gap.cause != Cause::NotKept);
    let first = gaps.next()?;
    Some(match gaps.count() {
        0 => format!("This recording has {first}. The rest is shown."),
        more => format!("This recording has {first}. It has {more} more, and the rest is shown."),
    })
}
