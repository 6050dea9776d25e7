use std::path::{Path, PathBuf};

use super::Source;

const MOST: usize = 8;

/// The files that were opened last, the latest first. The default is kept nowhere.
#[derive(Debug, Default)]
pub struct Recent {
    file: Option<PathBuf>,
    sources: Vec<Source>,
}

impl Recent {
    /// The list in the user's own state folder.
    pub fn usual() -> Self {
        let base = dirs::state_dir().or_else(dirs::data_local_dir);
        base.map_or_else(Self::default, |it| Self::kept_in(it.join("fsm-inspector/recent.json")))
    }

    /// The list in `file`, which is empty if that cannot be read.
    pub fn kept_in(file: PathBuf) -> Self {
        Self { sources: read(&file).unwrap_or_default(), file: Some(file) }
    }

    /// The latest first.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Puts `source` first.
    pub fn add(&mut self, source: &Source) {
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let source =
            Source { path: absolute(&source.path), chart: source.chart.as_ref().map(absolute) };
        // Another window may have added to it.
        if let Some(kept) = self.file.as_deref().and_then(read) {
            self.sources = kept;
        }
        self.sources.retain(|other| other.path != source.path);
        self.sources.insert(0, source);
        self.sources.truncate(MOST);
        self.keep();
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.sources.clear();
        self.keep();
    }

    /// The list is a convenience, so a folder that cannot be written is not worth a message.
    fn keep(&self) {
        let Some(file) = &self.file else { return };
        let entries = self.sources.iter().map(|source| (&source.path, &source.chart));
        // JSON cannot hold a path that is not Unicode.
        let entries: Vec<_> = entries.filter_map(|it| serde_json::to_value(it).ok()).collect();
        _ = file.parent().map(std::fs::create_dir_all);
        _ = fsm_record::replace_file(file, serde_json::Value::from(entries).to_string().as_bytes());
    }
}

fn read(file: &Path) -> Option<Vec<Source>> {
    let entries: Vec<(PathBuf, Option<PathBuf>)> =
        serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
    Some(entries.into_iter().take(MOST).map(|(path, chart)| Source { path, chart }).collect())
}
