//! Opens a recording or a log, for the commands that read one.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fsm_record::{Gap, OpenOptions, Recording, open_any};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::input::read_chart;
use crate::{Reported, WrongUsage, tell};

#[derive(clap::Args)]
pub struct Source {
    /// A .fsmrec file, or a CSV or JSON Lines log
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// The chart that a log's states are of; without it, one is inferred
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Which of a log's columns is which, such as `tick=cycle,agent=crew,state=phase,x=east`. To `trace`, names
    /// alone are the only values to print, such as `health,sees()`
    #[arg(long, value_name = "PART=NAME,…")]
    columns: Vec<String>,
    /// Which of the runs in a log, from 1
    #[arg(long, value_name = "N")]
    run: Option<usize>,
}

impl Source {
    pub fn new(recording: PathBuf) -> Self {
        Self { recording, chart: None, columns: Vec::new(), run: None }
    }

    pub fn name(&self) -> impl Display {
        self.recording.display()
    }

    /// Takes out those `--columns` that name no roles.
    pub fn take_value_lists(&mut self) -> Vec<String> {
        let has_role = |list: &str| {
            list.split_once('=')
                .is_some_and(|(role, _)| role.trim().chars().all(char::is_alphabetic))
        };
        self.columns.extract_if(.., |list| !has_role(list)).collect()
    }

    pub fn open(&self) -> Result<Recording> {
        let name = self.name();
        let columns = self
            .columns
            .join(",")
            .parse()
            .map_err(|cause| WrongUsage(format!("--columns: {cause}")))?;
        let options = OpenOptions { chart: self.chart()?, columns, run: self.run };
        let opened = open_any(&self.recording, &options, &mut progress_bar("reading")?);
        let opened = opened.with_context(|| format!("cannot open {name}"))?;
        opened.warnings.iter().for_each(|warning| tell(&format!("warning: {name}: {warning}")));
        let has_blocks = !opened.recording.pieces(opened.recording.ticks()).is_empty();
        if !has_blocks && opened.recording.is_cut_short() {
            bail!("cannot open {name}: it ends before its first whole block");
        }
        Ok(opened.recording)
    }

    fn chart(&self) -> Result<Option<String>> {
        let Some(path) = &self.chart else { return Ok(None) };
        let chart = read_chart(path)?;
        if let Err(problems) = fsm_chart::analyze(&chart.text).into_chart() {
            chart.report(problems.list());
            return Err(Reported.into());
        }
        Ok(Some(chart.text))
    }

    pub fn warn_of_losses(&self, recording: &Recording, gaps: &[Gap]) {
        let name = self.name();
        let last = recording.last_tick();
        gaps.iter().for_each(|gap| tell(&format!("warning: {name} has {gap}")));
        if recording.is_cut_short() {
            tell(&format!(
                "warning: {name} is cut short or still being written; it ends at tick {last}"
            ));
        }
    }
}

/// A progress callback that draws on a terminal only, and clears its bar when it is dropped.
pub fn progress_bar(doing: &'static str) -> Result<impl FnMut(f32) -> ControlFlow<()>> {
    const STEPS: f32 = 1000.0;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(STEPS as u64).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(style).with_message(doing);
    Ok(move |done| {
        bar.set_position((done * STEPS) as u64);
        ControlFlow::Continue(())
    })
}
