//! `fsm test`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use fsm_chart::model::Test;
use fsm_chart::syntax::visible;
use fsm_chart::{Chart, LineIndex, StateId};
use fsm_explain::counted;
use fsm_record::Recorder;
use fsm_test::{Coverage, Failure};
use serde_json::{Value, json};

use crate::input::{Source, read_chart};
use crate::output::{RecordingFile, require_different};
use crate::{Reported, tell};

/// Run the tests that are written in charts
#[derive(clap::Args)]
pub struct Args {
    /// .fsm files, and folders to look for them in
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names hold this text
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Record the first test that fails, or else the first, for the inspector
    #[arg(long, value_name = "REC")]
    record: Option<PathBuf>,
}

/// The tests of one chart, after they have run.
struct Suite {
    source: Source,
    chart: Arc<Chart>,
    /// By their places in the chart.
    results: Vec<(usize, Option<Failure>)>,
    coverage: Coverage,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut suites = Vec::new();
        let mut unread = Vec::new();
        for path in self.files()? {
            self.record.iter().try_for_each(|output| require_different(&path, output))?;
            match self.run_file(&path) {
                Ok(suite) => suites.extend(suite),
                Err(error) => {
                    if !error.is::<Reported>() {
                        tell(&format!("error: {error:#}"));
                    }
                    unread.push(path.display().to_string());
                }
            }
        }
        let all = || {
            suites
                .iter()
                .flat_map(|suite| suite.tests().map(move |(test, failure)| (suite, test, failure)))
        };
        let failed = all().filter(|it| it.2.is_some()).count();
        let printed = match self.json {
            true => writeln!(out, "{}", self.to_json(&suites, &unread)),
            false => self.print(&suites, unread.len(), out),
        };
        if let Some(name) =
            self.name.as_ref().filter(|_| unread.is_empty() && all().next().is_none())
        {
            bail!("no test has `{name}` in its name");
        }
        match (&self.record, all().find(|it| it.2.is_some()).or_else(|| all().next())) {
            (Some(path), Some((suite, test, _))) => {
                let (file, recorder) = RecordingFile::begin(path, Recorder::options().lossless())?;
                let ticks = fsm_test::record(&suite.chart, test, &recorder);
                file.finish(recorder.finish(), ticks, 1)?;
            }
            (Some(_), None) => bail!("there is no test to record"),
            _ if failed > 0 && !self.json => {
                tell("to see the first failure in the inspector, add `--record failure.fsmrec`");
            }
            _ => {}
        }
        if failed + unread.len() > 0 { Err(Reported.into()) } else { Ok(printed?) }
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = match path.is_dir() {
                true => fsm_ide::charts_in(path),
                false => vec![path.clone()],
            };
            if found.is_empty() {
                bail!("there is no .fsm file in {}", path.display());
            }
            files.extend(found);
        }
        Ok(files)
    }

    fn run_file(&self, path: &Path) -> Result<Option<Suite>> {
        let source = read_chart(path)?;
        let chart =
            fsm_chart::analyze(&source.text).into_chart_or_library().map_err(|problems| {
                source.report(problems.list());
                Reported
            })?;
        let chart = Arc::new(chart);
        let mut coverage = Coverage::default();
        let wanted = self.name.as_deref().unwrap_or_default().to_lowercase();
        let tests = chart
            .tests
            .iter()
            .enumerate()
            .filter(|(_, test)| test.name.to_lowercase().contains(&wanted));
        let results = Vec::from_iter(
            tests.map(|(at, test)| (at, fsm_test::run(&chart, test, &mut coverage).err())),
        );
        let is_listed = !chart.is_library && (self.name.is_none() || !results.is_empty());
        Ok(is_listed.then_some(Suite { source, chart, results, coverage }))
    }

    fn print(&self, suites: &[Suite], unread: usize, out: &mut impl Write) -> std::io::Result<()> {
        let (mut passed, mut failed) = (0, 0);
        for suite in suites {
            let note = if suite.results.is_empty() { ": no tests" } else { "" };
            writeln!(out, "{}{note}", suite.source.name)?;
            for (test, failure) in suite.tests() {
                *(if failure.is_some() { &mut failed } else { &mut passed }) += 1;
                writeln!(
                    out,
                    "  {:<7} {}",
                    if failure.is_some() { "FAILED" } else { "ok" },
                    visible(&test.name)
                )?;
            }
            if self.name.is_none() && !suite.results.is_empty() {
                suite.print_coverage(out)?;
            }
            out.flush()?;
            suite.source.report(&Vec::from_iter(
                suite.tests().filter_map(|it| Some(*it.1?.diagnostic.clone())),
            ));
        }
        let broken = if unread > 0 {
            format!(", {} with errors", counted(unread, "chart"))
        } else {
            String::new()
        };
        writeln!(out, "{passed} passed, {failed} failed{broken}")?;
        out.flush()
    }

    fn to_json(&self, suites: &[Suite], unread: &[String]) -> Value {
        let tests = suites.iter().flat_map(|suite| {
            let lines = LineIndex::new(&suite.source.text);
            suite.tests().map(move |(test, failure)| {
                json!({
                    "name": test.name,
                    "passed": failure.is_none(),
                    "line": failure.map(|it| lines.place(it.diagnostic.span.start).line),
                    "file": suite.source.name,
                    "message": failure.map(|it| &it.cause),
                })
            })
        });
        let unreached = suites.iter().filter(|_| self.name.is_none()).map(|Suite { source, chart, coverage, .. }| {
            let rows = coverage.missed_rows(chart).into_iter();
            json!({
                "file": source.name,
                "states": Value::from_iter(coverage.missed_states(chart).into_iter().map(|it| chart.path(it))),
                "transitions": Value::from_iter(rows.map(|it| json!({ "from": chart.path(chart[it].source), "text": chart.show_row(it) }))),
            })
        });
        json!({ "tests": Value::from_iter(tests), "unreached": Value::from_iter(unreached), "not_run": unread })
    }
}

impl Suite {
    fn tests(&self) -> impl Iterator<Item = (&Test, Option<&Failure>)> {
        self.results.iter().map(|(at, failure)| (&self.chart.tests[*at], failure.as_ref()))
    }

    /// A state that was never entered stands for all that is in it.
    fn print_coverage(&self, out: &mut impl Write) -> std::io::Result<()> {
        let chart = &self.chart;
        let states = self.coverage.missed_states(chart);
        let is_missed = |state: StateId| states.binary_search(&state).is_ok();
        let outermost = states.iter().filter(|&&it| !chart[it].parent.is_some_and(is_missed));
        let outermost = Vec::from_iter(outermost.map(|&it| chart.path(it)));
        if !outermost.is_empty() {
            writeln!(out, "  never entered: {}", outermost.join(", "))?;
        }
        let mut rows =
            self.coverage.missed_rows(chart).into_iter().filter(|&it| !is_missed(chart[it].source));
        rows.try_for_each(|row| {
            writeln!(
                out,
                "  never fired: {}: {}",
                chart.path_or_name(chart[row].source),
                chart.show_row(row)
            )
        })
    }
}
