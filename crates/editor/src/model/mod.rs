//! What the editor knows and does, with no drawing.

mod alignment;
mod dependents;
mod drafts;
mod drawing;
mod history;
mod identity;
mod library_changes;
mod live_game;
mod plain_text;
mod saved_names;
mod session;
mod storage;
mod test_runs;
mod transcript;
mod trial;
mod trial_log;
mod typing;

pub use alignment::Alignment;
pub(crate) use dependents::Dependent;
pub use drafts::{AbandonedDraft, Draft, Drafts, FieldText};
pub use drawing::Drawing;
pub use history::UndoGroup;
pub(crate) use live_game::{LiveAgent, LiveGame, SavedChart, Verdict};
pub use plain_text::PlainText;
pub use session::Session;
pub use storage::{DiskChange, Opened, SaveError, Storage};
pub(crate) use test_runs::{TestRuns, passing_test};
pub use trial::{Countdown, Step, Trial};
pub use trial_log::LogLine;
pub(crate) use typing::Typing;
