//! The latest changes of one value, each with what made it.

use fsm_explain::changes::{Change, causes, changes_until, is_same};
use fsm_record::Moment;

use super::{Job, Session};

pub const MAX_CHANGES: usize = 60;

/// A change, and the actions or writes that made it.
pub type ExplainedChange = (Change, Vec<String>);

/// Begins to gather those of the column `name` up to the cursor, the latest first.
pub fn begin(session: &Session, name: &str) -> Job<Vec<ExplainedChange>> {
    let recording = session.recording().frozen();
    let id = session.agent().id();
    let cursor = session.playback().cursor();
    let name = name.to_owned();
    Job::begin(move |progress| {
        let agent = recording.agent(id).ok_or("the agent is not in the recording")?;
        let changes = changes_until(&recording, agent, &name, cursor).take(MAX_CHANGES).enumerate();
        let wanted = changes
            .take_while(|(done, _)| progress(*done as f32 / MAX_CHANGES as f32).is_continue());
        let explained = wanted.map(|(_, change)| {
            let causes = causes(&recording, agent, &name, change.tick);
            (change, causes)
        });
        Ok(explained.collect())
    })
}

/// Whether the column `name` got its value on the tick of `now`.
pub fn has_changed(before: Option<&Moment>, now: &Moment, name: &str) -> bool {
    match (before.map(|it| it.value(name)), now.value(name)) {
        (Some(Some(old)), Some(new)) => !is_same(&old, &new),
        (Some(None), Some(_)) => true,
        _ => false,
    }
}
