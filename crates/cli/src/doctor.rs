//! `fsm doctor`: what looks wrong in a run.

use std::io::Write;

use anyhow::Result;
use fsm_explain::counted;
use fsm_explain::doctor::{Allow, Case, Finding, Part, Report, Severity, Unused, examine_allowing};
use fsm_record::{AgentId, Recording, Tick};
use serde_json::{Value, json};

use crate::open::{Source, progress_bar};

/// The most unused states and rows that are listed for a person.
const MAX_UNUSED: usize = 20;

/// Say what looks wrong in a recording or a log
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Silence a kind of finding, everywhere or for one state, value or event: `stuck=Corpse`
    #[arg(long, value_name = "KIND[=NAME]")]
    allow: Vec<Allow>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let recording = self.source.open()?;
        let report = examine_allowing(&recording, &self.allow, &mut progress_bar("examining")?)?;
        self.source.warn_of_losses(&recording, &recording.gaps());
        match self.json {
            true => Ok(writeln!(out, "{}", to_json(&recording, &report))?),
            false => print(&recording, &report, out),
        }
    }
}

fn print(recording: &Recording, report: &Report, out: &mut impl Write) -> Result<()> {
    for Finding { severity, kind, message, .. } in &report.findings {
        let message = message.replace(char::is_control, " ");
        writeln!(out, "{}[{}]: {message}", severity.name(), kind.name())?;
    }
    if report.omitted > 0 {
        writeln!(out, "and {} more like these", report.omitted)?;
    }
    if !report.unused.is_empty() {
        writeln!(out, "not used in this run:")?;
    }
    let has_several_charts = recording.charts().nth(1).is_some();
    for unused in report.unused.iter().take(MAX_UNUSED) {
        let of = has_several_charts.then(|| format!(" (of {})", chart_name(recording, unused)));
        let part = if let Part::State(_) = unused.part { "state" } else { "transition" };
        writeln!(out, "  {part:10} {}{}", unused.text, of.unwrap_or_default())?;
    }
    if let Some(more @ 1..) = report.unused.len().checked_sub(MAX_UNUSED) {
        writeln!(out, "  and {more} more, which --json lists")?;
    }
    let warnings = report.findings.iter().filter(|it| it.severity == Severity::Warning).count();
    if warnings == 0 {
        writeln!(out, "checked: {}", checked(report).join(", "))?;
        report.unjudged.iter().try_for_each(|what| writeln!(out, "could not judge {what}"))?;
    }
    let verdict = match warnings {
        0 => "nothing looks wrong".to_owned(),
        warnings => counted(warnings, "warning"),
    };
    let ticks = counted(recording.last_tick() - recording.first_tick(), "tick");
    write!(out, "{verdict} in {ticks} of {}", counted(recording.agents().len(), "agent"))?;
    if let lost @ 1.. = recording.gaps().iter().map(|gap| gap.until - gap.from).sum::<Tick>() {
        write!(out, "; {} with gaps could not be examined in full", counted(lost, "tick"))?;
    }
    Ok(writeln!(out)?)
}

fn checked(report: &Report) -> Vec<&'static str> {
    report.checked.iter().map(|kind| kind.name()).collect()
}

fn part_name(unused: &Unused) -> &'static str {
    match unused.part {
        Part::State(_) => "state",
        Part::Row(_) => "row",
    }
}

fn chart_name<'a>(recording: &'a Recording, unused: &Unused) -> &'a str {
    recording.chart(unused.chart).map_or("", |chart| chart.name())
}

/// As `--agent` takes it: its name, or else its number. A log's agent `7` is the number 7.
fn agent_json(recording: &Recording, agent: AgentId) -> Value {
    let Some(name) = recording.agent(agent).and_then(|it| it.name()) else { return agent.0.into() };
    let number = name.parse::<i64>().ok().filter(|number| number.to_string() == name);
    number.map_or(name.into(), Value::from)
}

fn to_json(recording: &Recording, report: &Report) -> Value {
    let case = |case: &Case| {
        let agent = agent_json(recording, case.agent);
        json!({"agent": agent, "from": case.from, "to": case.to, "count": case.count})
    };
    let finding = |finding: &Finding| {
        let worst = finding.worst();
        let states = finding.states.iter();
        json!({
            "kind": finding.kind.name(),
            "agent": agent_json(recording, worst.agent),
            "from": worst.from,
            "to": worst.to,
            "message": finding.message,
            "severity": finding.severity.name(),
            "states": Vec::from_iter(states.map(|&it| recording.state_name(finding.chart, it))),
            "agents": finding.agents,
            "cases": Vec::from_iter(finding.cases.iter().map(case)),
        })
    };
    let unused = |it: &Unused| json!({"kind": part_name(it), "chart": chart_name(recording, it), "name": it.text});
    json!({
        "findings": Vec::from_iter(report.findings.iter().map(finding)),
        "unused": Vec::from_iter(report.unused.iter().map(unused)),
        "omitted": report.omitted,
        "checked": checked(report),
        "unjudged": report.unjudged,
    })
}
