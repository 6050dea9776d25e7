//! What an agent of a recording would have done after a change at the cursor.

use std::sync::Arc;

use fsm_chart::{Chart, StateId};
use fsm_explain::narrator::Effect;
use fsm_explain::replay::{Branch, branch};
use fsm_record::{AgentId, Tick};

use super::{Job, Session};

/// One agent's other course, for as long as the recorded answers can tell it.
pub struct Alternative {
    /// Whose it is, in the recording.
    pub agent: AgentId,
    /// The last tick that is as it was.
    pub tick: Tick,
    /// It has that agent alone. `None` if not even one tick can be told.
    pub session: Option<Session>,
    /// How it differs and how far it goes, in sentences.
    pub account: Vec<String>,
}

impl Alternative {
    /// Begins to work it out for the agent that `session` shows, after its cursor. `source` is the chart to go on
    /// with, and `changes` are constants and variables of that, each with its new value as it was typed.
    pub fn begin(session: &Session, source: String, changes: Vec<(String, String)>) -> Job<Self> {
        let recording = session.recording().frozen();
        let id = session.agent().id();
        let tick = session.playback().cursor();
        Job::begin(move |progress| {
            let agent = recording.agent(id).ok_or("the agent is not in the recording")?;
            let mut chart = checked(&source)?;
            let mut vars = Vec::new();
            for (name, typed) in &changes {
                let unfit = |why| format!("for `{name}`, {why}");
                if let Some(edited) = chart.with_constant(name, typed) {
                    chart = checked(&edited.map_err(unfit)?)?;
                    continue;
                }
                let var =
                    chart[StateId::ROOT].vars.iter().find(|&&var| chart[var].decl.name == *name);
                let &var =
                    var.ok_or_else(|| format!("the chart has no constant or variable `{name}`"))?;
                vars.push((var, chart.read_value(chart[var].ty(), typed).map_err(unfit)?));
            }
            let branch = branch(&recording, agent, tick, &chart, &vars, progress)?;
            let account = account(&branch, &chart, *agent.life().end());
            Ok(Self { agent: id, tick, session: Session::of_recording(branch.recording), account })
        })
    }
}

fn checked(source: &str) -> Result<Arc<Chart>, String> {
    fsm_core::interpreter::load(source).map_err(|problems| problems.render("the changed chart"))
}

fn account(branch: &Branch, chart: &Chart, last: Tick) -> Vec<String> {
    let mut account = vec![match &branch.end {
        Some(end) => format!("the recording cannot tell from tick {}: {}", end.tick, end.reason),
        None => format!("the recorded answers last to its end, at tick {last}"),
    }];
    let last_fired = branch
        .end
        .iter()
        .flat_map(|end| &end.effects)
        .rfind(|effect| matches!(effect, Effect::Fired(..)));
    account.extend(last_fired.map(|effect| format!("just before, it has {}", effect.show(chart))));
    account.extend(branch.other_command.iter().map(|(tick, how)| {
        format!("at tick {tick} {how}. The game's answers after that were to the old commands")
    }));
    account
}
