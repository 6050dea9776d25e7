//! A chart and its libraries as one text.
//!
//! The chart's own file comes first. Each library follows a line such as
//! `#![library("lib/fighter.fsm")]`, with its path from the chart's folder. So whatever holds a
//! chart's source holds all of it, a span names a file too, and checking never reads a disk.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use fsm_platform::fs::is_found_by_name;

use crate::syntax::{Token, TokenKind, quote, tokenize, unquote};
use crate::{LineIndex, Place, Span, limits, read_text};

/// One file of a chart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// Each way that `use` lines spell its path from the chart's folder. None for the chart's own.
    pub paths: Vec<String>,
    pub span: Span,
    /// Why its text is missing, if it is.
    pub unreadable: Option<String>,
}

impl SourceFile {
    /// Its path from the chart's folder. Empty for the chart's own file.
    pub fn path(&self) -> &str {
        self.paths.first().map_or("", String::as_str)
    }

    /// Where it is, if the chart's own file is at `own`.
    pub fn beside(&self, own: &Path) -> PathBuf {
        match self.path() {
            "" => own.to_owned(),
            path => own.parent().unwrap_or(own).join(path),
        }
    }

    /// The line that stands before its text.
    pub fn header(&self) -> String {
        match &self.unreadable {
            Some(cause) => format!("\n#![unreadable({}, {})]\n", quote(self.path()), quote(cause)),
            None => library_header(&self.paths),
        }
    }
}

pub(crate) fn library_header(paths: &[String]) -> String {
    format!("\n#![library({})]\n", Vec::from_iter(paths.iter().map(|it| quote(it))).join(", "))
}

/// The text of the chart at `path`, followed by that of its libraries.
pub fn read_with_libraries(path: &Path) -> io::Result<String> {
    Ok(with_libraries(&read_text(path)?, path))
}

/// `text`, followed by the libraries that it uses and does not hold yet. It is the chart at `path`.
pub fn with_libraries(text: &str, path: &Path) -> String {
    with_libraries_from(text, |library| read_library(&path.parent().unwrap_or(path).join(library)))
}

/// The canonical path and the text of the library at `path`.
pub fn read_library(path: &Path) -> io::Result<(PathBuf, String)> {
    let file = fsm_platform::fs::canonicalize(path)?;
    match fsm_platform::fs::is_file(&file) {
        true => Ok((file.clone(), read_text(&file)?)),
        false => Err(io::Error::other("it is not a file")),
    }
}

/// As [`with_libraries`]. `load` takes a path from the chart's folder. It gives the library's text,
/// and a path that is the same however that one is spelt.
pub fn with_libraries_from(
    text: &str,
    mut load: impl FnMut(&str) -> io::Result<(PathBuf, String)>,
) -> String {
    if !text.contains("use") || text.len() > limits::TEXT_BYTES {
        return text.to_owned();
    }
    let tokens = tokenize(text);
    let held = files_among(text, &tokens);
    let mut known: HashSet<String> = held.iter().flat_map(|(it, _)| it.paths.clone()).collect();
    let mut wanted: VecDeque<String> =
        held.iter().flat_map(|(it, own)| uses(text, &tokens[own.clone()], it.path())).collect();
    let mut added: Vec<(SourceFile, String)> = Vec::new();
    let mut places: HashMap<PathBuf, usize> = HashMap::new();
    let mut bytes = text.len();
    // Nothing can follow a comment or a string that is never closed.
    let mut is_open = is_unclosed(&tokens);
    while let Some(path) = wanted.pop_front().filter(|_| !is_open && bytes <= limits::TEXT_BYTES) {
        if !known.insert(path.clone()) {
            continue;
        }
        let mut file = SourceFile { paths: vec![path.clone()], ..SourceFile::default() };
        let loaded = match known.len() > limits::LIBRARIES {
            true => Err(io::Error::other("the chart is over the limit of 1,000 libraries")),
            false => load(&path),
        };
        match loaded {
            Ok((place, _)) if is_found_by_name(&place) && places.contains_key(&place) => {
                let other = added[places[&place]].0.path();
                file.unreadable =
                    Some(format!("`{other}` has the same name; drop the folder that holds both"));
                added.push((file, String::new()));
            }
            Ok((place, _)) if let Some(&at) = places.get(&place) => added[at].0.paths.push(path),
            Ok((place, library)) => {
                let tokens = tokenize(&library);
                if files_among(&library, &tokens).len() > 1 {
                    file.unreadable = Some("it holds libraries of its own".to_owned());
                    added.push((file, String::new()));
                    continue;
                }
                is_open = is_unclosed(&tokens);
                bytes += library.len();
                wanted.extend(uses(&library, &tokens, &path));
                places.insert(place, added.len());
                added.push((file, library));
            }
            Err(cause) => {
                file.unreadable = Some(cause.to_string());
                added.push((file, String::new()));
            }
        }
    }
    added.iter().fold(text.to_owned(), |all, (file, library)| all + &file.header() + library)
}

/// `source`, marked so that no library which it lacks is ever looked for.
pub fn sealed(source: &str) -> String {
    with_libraries_from(source, |_| Err(io::Error::other("it did not come with the chart")))
}

pub(crate) fn is_unclosed(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|last| last.kind == TokenKind::Unclosed)
}

/// The paths of the `use` lines among `tokens`, which are those of the file at `from`.
fn uses(text: &str, tokens: &[Token], from: &str) -> Vec<String> {
    let tokens = Vec::from_iter(tokens.iter().filter(|token| token.kind != TokenKind::Comment));
    let path = |at: usize| {
        // `event use "Use an item";` names no library.
        let is_keyword = &text[tokens[at].span.range()] == "use"
            && tokens[..at].last().is_none_or(|before| before.kind != TokenKind::Word);
        let written = tokens.get(at + 1).filter(|it| is_keyword && it.kind == TokenKind::Text)?;
        resolve(from, &unquote(&text[written.span.range()])?).ok()
    };
    (0..tokens.len()).filter_map(path).collect()
}

/// The path from the chart's folder of what the file at `from` calls `written`, or how to mend that.
pub(crate) fn resolve(from: &str, written: &str) -> Result<String, &'static str> {
    if written.contains('\\') {
        return Err("write `/` between folders, on every system");
    }
    if written.is_empty() || written.starts_with('/') || written.contains(':') {
        return Err("write the way to it from this file's folder, such as `../lib/fighter.fsm`");
    }
    let mut steps = Vec::from_iter(from.split('/'));
    steps.pop();
    for step in written.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|&last| last != "..") => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    Ok(steps.join("/"))
}

/// The files in `source`, the chart's own first.
pub fn files(source: &str) -> Vec<SourceFile> {
    let tokens = if source.contains('#') { tokenize(source) } else { Vec::new() };
    files_among(source, &tokens).into_iter().map(|(file, _)| file).collect()
}

/// Each file with the range of its tokens.
pub(crate) fn files_among(
    source: &str,
    tokens: &[Token],
) -> Vec<(SourceFile, std::ops::Range<usize>)> {
    let mut files = Vec::new();
    let mut file = SourceFile::default();
    let mut first = 0;
    for at in 0..tokens.len() {
        let Some((mut next, length)) = header(source, &tokens[at..]) else { continue };
        let before = &source[file.span.start..tokens[at].span.start];
        file.span.end = file.span.start + before.strip_suffix('\n').unwrap_or(before).len();
        files.push((file, first..at));
        first = at + length;
        let after = &source[tokens[first - 1].span.end..];
        let after = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
        next.span.start = source.len() - after.len();
        file = next;
    }
    file.span.end = source.len();
    files.push((file, first..tokens.len()));
    files
}

/// The file whose header `tokens` start with, and the number of tokens in that.
fn header(source: &str, tokens: &[Token]) -> Option<(SourceFile, usize)> {
    let text = |at: usize| tokens.get(at).map_or("", |token| &source[token.span.range()]);
    if text(0) != "#" || [1, 2, 4].map(text) != ["!", "[", "("] {
        return None;
    }
    let mut strings = vec![unquote(text(5))?];
    while text(4 + 2 * strings.len()) == "," {
        strings.push(unquote(text(5 + 2 * strings.len()))?);
    }
    let end = 4 + 2 * strings.len();
    let unreadable = match (text(3), strings.len(), text(end), text(end + 1)) {
        ("library", _, ")", "]") => None,
        ("unreadable", 2, ")", "]") => strings.pop(),
        _ => return None,
    };
    Some((SourceFile { paths: strings, span: Span::default(), unreadable }, end + 2))
}

/// Turns byte offsets into files, lines and columns.
#[derive(Clone, Debug)]
pub struct SourceMap<'a> {
    files: Vec<(SourceFile, LineIndex<'a>)>,
}

impl<'a> SourceMap<'a> {
    pub fn new(source: &'a str) -> Self {
        let indexed = |file: SourceFile| {
            let lines = LineIndex::new(&source[file.span.range()]);
            (file, lines)
        };
        Self { files: files(source).into_iter().map(indexed).collect() }
    }

    fn entry(&self, offset: usize) -> &(SourceFile, LineIndex<'a>) {
        &self.files[self.files.partition_point(|(file, _)| file.span.start <= offset) - 1]
    }

    pub fn file(&self, offset: usize) -> &SourceFile {
        &self.entry(offset).0
    }

    /// The place of `offset` in its [file](Self::file).
    pub fn place(&self, offset: usize) -> Place {
        let (file, lines) = self.entry(offset);
        lines.place(offset - file.span.start)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let (SourceFile { span: file, .. }, lines) = self.entry(offset);
        let line = lines.line_around(offset - file.start);
        Span::new(file.start + line.start, file.start + line.end)
    }
}
