//! What the editor opens on.

use std::path::Path;

use fsm_chart::syntax::is_name;
use fsm_demos::{DEMOS, Sample};
use fsm_ide::edit::Selection;
use fsm_ide::{find_states, has_chart_extension};
use fsm_platform::fs;

use crate::model::{Draft, FieldText, Opened, Session, Storage};

/// A chart, ready to be edited.
#[derive(Debug)]
pub struct Start {
    pub(super) session: Session,
    pub(super) storage: Storage,
    pub(super) stand_in_name: String,
    pub(super) warnings: Vec<fsm_formats::Loss>,
    /// What had been typed into fields.
    pub(super) fields: Vec<FieldText>,
}

impl Start {
    /// A chart with no file yet, which saving will offer to call `name`.
    pub fn unsaved(name: &str, text: &str) -> Self {
        Self::of(name, Opened { storage: Storage::unsaved(text), warnings: Vec::new() })
    }

    /// A copy of the founding example.
    pub fn villager() -> Self {
        Self::sample(&DEMOS[0].samples[0])
    }

    /// A copy of a sample agent's chart.
    pub fn sample(sample: &Sample) -> Self {
        Self::unsaved(sample.file, sample.table.source)
    }

    /// A machine with one state.
    pub fn empty() -> Self {
        Self::unsaved("agent.fsm", &new_machine(Path::new("agent.fsm")))
    }

    /// The chart in a file, of any format that can be imported.
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.with_extension("fsm");
        Ok(Self::of(&name.file_name().unwrap_or_default().to_string_lossy(), Storage::open(path)?))
    }

    /// The same, or a new machine that will be saved at `path` if that `.fsm` file is not there.
    pub fn at(path: &Path) -> Result<Self, String> {
        let path = fs::absolute(path);
        let has_folder = path.parent().is_some_and(Path::is_dir) || !fsm_platform::is_desktop();
        if !has_chart_extension(&path) || fs::stamp(&path).is_some() || !has_folder {
            return Self::open(&path);
        }
        let text = new_machine(&path);
        Ok(Self::of("", Opened { storage: Storage::planned(path, &text), warnings: Vec::new() }))
    }

    /// The draft's file, with the draft as a change that can be undone. If it has no file, it is called `name`.
    pub fn recovered(name: &str, draft: &Draft) -> Self {
        let mut start = match &draft.path {
            Some(path) => Self::at(Path::new(path)).unwrap_or_else(|_| Self::unsaved(name, "")),
            None => Self::unsaved(name, &draft.saved),
        };
        let libraries = draft.libraries.iter().map(|(path, text)| (path.into(), text.clone()));
        start.session.set_texts(&draft.text, libraries);
        Self { fields: draft.fields.clone(), ..start }
    }

    /// Selects the state that `name` fits best.
    pub fn select(&mut self, name: &str) -> Result<(), String> {
        let found = find_states(self.session.drawing().chart(), name).first().copied();
        self.session.select(Selection::state(found.ok_or(format!("there is no state `{name}`"))?));
        Ok(())
    }

    fn of(name: &str, Opened { storage, warnings }: Opened) -> Self {
        let session = Session::at(storage.saved_text(), storage.place());
        Self { session, storage, stand_in_name: name.to_owned(), warnings, fields: Vec::new() }
    }
}

/// The text of a machine that is named after `file`.
pub(super) fn empty_machine(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = heck::ToUpperCamelCase::to_upper_camel_case(&*stem);
    let name = if is_name(&name) { &name } else { "Agent" };
    format!("machine {name} {{\n}}\n")
}

/// The same with a first state, so that it has no error.
fn new_machine(file: &Path) -> String {
    empty_machine(file).replace('}', "    state Idle;\n}")
}
