//! The doctor's report on a recording as it once stood.

use fsm_explain::counted;
use fsm_explain::doctor::{self, Part, Report, Severity};
use fsm_record::{ChartId, Recording, Tick};
use fsm_ui::Tally;

use super::{Job, Session};

/// What the doctor found.
pub struct DoctorReport {
    /// The findings, and what was used.
    pub report: Report,
    /// The last tick that was examined.
    pub last_tick: Tick,
    agents: usize,
}

impl DoctorReport {
    /// Begins to examine what `recording` holds now.
    pub fn begin(recording: &Recording) -> Job<Self> {
        let recording = recording.frozen();
        Job::begin(move |progress| {
            let report = doctor::examine(&recording, progress).map_err(|it| it.to_string())?;
            Ok(Self { report, last_tick: recording.last_tick(), agents: recording.agents().len() })
        })
    }

    /// How many findings are likely bugs.
    pub(crate) fn warnings(&self) -> usize {
        self.report.findings.iter().filter(|it| it.severity == Severity::Warning).count()
    }

    /// The verdict, in a few words.
    pub fn headline(&self) -> String {
        match self.warnings() {
            0 => "Nothing looks wrong".to_owned(),
            warnings => counted(warnings, "warning"),
        }
    }

    /// What was examined, in words.
    pub(crate) fn extent(&self) -> String {
        format!("Examined {} up to tick {}.", counted(self.agents, "agent"), self.last_tick)
    }

    /// The figures for the graph that `session` shows, unless its chart came later.
    pub fn tally(&self, session: &Session) -> Option<Tally> {
        let id = session.chart_id();
        let chart = session.chart();
        let usage = self.report.usage.get(&id)?;
        let mut firings: Vec<_> =
            chart.row_ids().map(|row| Some(usage.firings(row)).filter(|&it| it > 0)).collect();
        // A log may not tell which row fired, so only the doctor can say that one never did.
        for unused in self.unused(id) {
            if let Part::Row(row) = unused.part {
                firings[row.index()] = Some(0);
            }
        }
        Some(Tally { shares: chart.state_ids().map(|it| usage.share_of(it)).collect(), firings })
    }

    /// The states and rows of `chart` that no agent used.
    pub(crate) fn unused(&self, chart: ChartId) -> impl Iterator<Item = &doctor::Unused> {
        self.report.unused.iter().filter(move |it| it.chart == chart)
    }
}
