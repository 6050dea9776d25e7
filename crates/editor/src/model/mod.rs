//! What the editor knows and does, with no drawing.

mod drafts;
mod drawing;
mod history;
mod identity;
mod plain_text;
mod saved_names;
mod session;
mod storage;
mod trial;
mod typing;

pub use drafts::{AbandonedDraft, Draft, Drafts, FieldText};
pub use drawing::Drawing;
pub use history::UndoGroup;
pub use plain_text::PlainText;
pub use session::Session;
pub use storage::{DiskChange, Opened, SaveError, Storage};
pub use trial::{LogLine, Step, Trial};
pub(crate) use typing::Typing;
