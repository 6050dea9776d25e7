//! What the editor knows and does, with no drawing.

mod drafts;
mod drawing;
mod history;
mod identity;
mod plain_text;
mod published;
mod session;
mod storage;
mod trial;
mod typing;

pub use drafts::{Draft, Drafts, FieldText, Orphan};
pub use drawing::Drawing;
pub use history::Burst;
pub use plain_text::PlainText;
pub use session::Session;
pub use storage::{DiskChange, Opened, SaveError, Storage};
pub use trial::{Happening, Step, Trial};
pub(crate) use typing::Typing;
