//! What to open, of files that came together.

use std::path::{Path, PathBuf};

use fsm_formats::{ChartFile, IMPORT_EXTENSIONS};
use fsm_ide::has_chart_extension;
use fsm_platform::fs::has_extension;

#[derive(Debug, PartialEq)]
pub enum Opening {
    /// A recording or a log, any chart that came with it, and how many other runs did.
    Run {
        file: PathBuf,
        chart: Option<PathBuf>,
        others: usize,
    },
    Machine(PathBuf),
    Library(PathBuf),
}

/// A run comes before a machine, and that before a library. Of several alike, the first counts.
pub fn opening(paths: &[PathBuf]) -> Option<Opening> {
    let (charts, runs): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_chart(path));
    let machine = charts.iter().find(|path| !is_library(path)).map(|&path| path.clone());
    let recording = runs.iter().find(|path| has_extension(path, "fsmrec"));
    let others = runs.len().saturating_sub(1);
    match (recording, runs.first()) {
        (Some(&file), _) => Some(Opening::Run { file: file.clone(), chart: None, others }),
        (None, Some(&log)) => Some(Opening::Run { file: log.clone(), chart: machine, others }),
        (None, None) => {
            machine.map(Opening::Machine).or(charts.first().map(|&it| Opening::Library(it.clone())))
        }
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn is_chart(path: &Path) -> bool {
    if has_extension(path, "json") {
        // It may as well be a log.
        return matches!(ChartFile::read(path), Ok(ChartFile::Imported(_)));
    }
    may_be_a_chart(path)
}

/// By its extension alone.
pub fn may_be_a_chart(path: &Path) -> bool {
    IMPORT_EXTENSIONS.iter().any(|it| has_extension(path, it))
}

fn is_library(path: &Path) -> bool {
    has_chart_extension(path)
        && fsm_chart::read_text(path).is_ok_and(|text| fsm_chart::analyze(&text).chart.is_library)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_that_needs_the_others_is_opened() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            path
        };
        let library = file("a.fsm", "behaviour Rest { state Sit; }");
        let machine = file("b.FSM", "use \"a.fsm\"; machine M { state A; }");
        let xstate = file("c.json", r#"{"id":"m","initial":"a","states":{"a":{}}}"#);
        let log = file("d.json", r#"[{"tick":0,"state":"A"}]"#);
        let recording = file("e.fsmrec", "");
        let opened = |paths: &[&PathBuf]| {
            opening(&Vec::from_iter(paths.iter().map(|&it| it.clone()))).unwrap()
        };
        assert_eq!(opened(&[&library]), Opening::Library(library.clone()));
        assert_eq!(opened(&[&library, &machine]), Opening::Machine(machine.clone()));
        assert_eq!(opened(&[&xstate]), Opening::Machine(xstate.clone()));
        assert_eq!(
            opened(&[&library, &machine, &log]),
            Opening::Run { file: log.clone(), chart: Some(machine.clone()), others: 0 }
        );
        assert_eq!(
            opened(&[&log, &machine, &recording]),
            Opening::Run { file: recording.clone(), chart: None, others: 1 }
        );
    }
}
