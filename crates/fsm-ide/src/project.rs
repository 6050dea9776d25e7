//! Questions and changes that reach across files.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_chart::model::Symbol;
use fsm_chart::{Chart, Diagnostic, Span};

use crate::completion::candidates_in_text;
use crate::edit::{Document, Edit, EditError, Field, OldName, Page, Rename, refuse};
use crate::names::symbols;
use crate::{Buffers, Local, Name, NameKind, Names, Suggestion, canonical, charts_in};

/// A stretch of a file's own text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub path: PathBuf,
    pub span: Span,
}

impl Location {
    /// Of `span` in the source of `chart`, whose own file is at `path`.
    pub fn of(chart: &Chart, path: &Path, span: Span) -> Self {
        let file = &chart.files[chart.file_at(span)].source;
        let start = file.span.start;
        Self {
            path: canonical(&file.beside(path)),
            span: Span::new(span.start - start, span.end - start),
        }
    }
}

/// Something that was renamed, and that saves still know by its old name.
struct Renamed {
    path: PathBuf,
    kind: NameKind,
    /// Its new name, with the states around it.
    now: String,
    was: String,
}

/// The charts in some folders, with an editor's unsaved texts in place of their files. Paths are [`canonical`].
#[derive(Default)]
pub struct Project {
    folders: Vec<PathBuf>,
    buffers: Buffers,
    /// Those that the editor has open.
    documents: HashMap<PathBuf, Option<Arc<Document>>>,
    renamed: Vec<Renamed>,
}

impl Project {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    /// Takes the editor's text for `path`, or with `None` goes back to the file. Gives the open files that this bears on.
    pub fn set_text(&mut self, path: &Path, text: Option<String>) -> Vec<PathBuf> {
        match text {
            Some(text) => {
                self.buffers.insert(path, text);
                self.documents.insert(path.to_owned(), None);
            }
            None => {
                self.buffers.remove(path);
                self.documents.remove(path);
            }
        }
        self.forget(|own, document| file_index(document, own, path).is_some())
    }

    /// Reads the libraries on disk again. Gives the open files.
    pub fn refresh(&mut self) -> Vec<PathBuf> {
        self.forget(|_, _| true)
    }

    fn forget(&mut self, is_stale: impl Fn(&Path, &Document) -> bool) -> Vec<PathBuf> {
        let stale = self.documents.iter_mut().filter_map(|(path, document)| {
            document.take_if(|it| is_stale(path, it));
            document.is_none().then(|| path.clone())
        });
        stale.collect()
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        self.buffers.read(path).ok()
    }

    pub fn document(&mut self, path: &Path) -> Option<Arc<Document>> {
        if let Some(Some(known)) = self.documents.get(path) {
            return Some(known.clone());
        }
        let document =
            Arc::new(Document::read(&self.text(path)?, Some(path), Page::Machine, &self.buffers));
        self.documents.entry(path.to_owned()).and_modify(|it| *it = Some(document.clone()));
        Some(document)
    }

    /// The document, on the page that shows `offset`.
    fn page_at(&mut self, path: &Path, offset: usize) -> Option<Arc<Document>> {
        let document = self.document(path)?;
        Some(match document.page_at(offset).filter(|&page| page != document.page) {
            Some(page) => {
                Arc::new(Document::read(document.text(), Some(path), page, &self.buffers))
            }
            None => document,
        })
    }

    /// What could stand at `offset`, where a word starts.
    pub fn completions(&mut self, path: &Path, offset: usize) -> Vec<Suggestion> {
        let Some(mut document) = self.page_at(path, offset) else { return Vec::new() };
        let text = document.text().to_owned();
        let (earlier, later) = text.split_at(offset);
        // An item that lacks its last word takes the next line's first, and the parser then skips that line.
        if document.is_broken() {
            let whole = Document::read(
                &format!("{earlier}x;{later}"),
                Some(path),
                document.page,
                &self.buffers,
            );
            if !whole.is_broken() {
                document = Arc::new(whole);
            }
        }
        candidates_in_text(&document, earlier)
    }

    /// Where the name at `offset` is declared, or the library that a `use` line there names.
    pub fn definition(&mut self, path: &Path, offset: usize) -> Option<Location> {
        let document = self.document(path)?;
        let chart = &document.expanded;
        let library = chart.files[0].uses.iter().find(|it| it.1.contains(Span::at(offset)));
        let library = library.map(|it| Span::at(chart.files[it.0].source.span.start));
        let local = || Local::at(&document, offset).map(|it| it.declared);
        let declared = library
            .or_else(local)
            .or_else(|| Some(Names::new(&document).at(offset)?.declared()))?;
        Some(Location::of(chart, path, declared))
    }

    /// As [`definition`](Self::definition), but for what takes the place of a library's declaration it is that one.
    fn original(&mut self, path: &Path, offset: usize) -> Option<Location> {
        let document = self.document(path)?;
        let names = Names::new(&document);
        let name = names.at(offset)?;
        let replaced = name.replaced_in(&document, &name.chart.decl(name.symbol).name);
        Some(Location::of(&document.expanded, path, replaced.unwrap_or(name.declared())))
    }

    /// The page with a declaration, and what is declared there.
    fn declaration(&mut self, declared: &Location) -> Option<(Arc<Document>, Symbol)> {
        let document = self.page_at(&declared.path, declared.span.start)?;
        let symbol = symbols(&document.chart)
            .find(|&it| document.chart.decl(it).name_span == declared.span)?;
        Some((document, symbol))
    }

    /// The files that use `library`, each with the library's place among its own files.
    fn dependents(&mut self, library: &Path) -> Vec<(PathBuf, Arc<Document>, usize)> {
        let beside = crate::charts_beside(library);
        let on_disk =
            self.folders.iter().flat_map(|it| charts_in(it)).chain(beside).map(|it| canonical(&it));
        let paths = BTreeSet::from_iter(on_disk.chain(self.documents.keys().cloned()));
        let users = paths.into_iter().filter(|path| path != library).filter_map(|path| {
            let document = self.document(&path)?;
            let file = file_index(&document, &path, library)?;
            Some((path, document, file))
        });
        users.collect()
    }

    /// Where the name at `offset` is declared, and every other place that has it.
    pub fn references(&mut self, path: &Path, offset: usize) -> Option<(Location, Vec<Location>)> {
        let within = |path: &Path, spans: Vec<Span>| {
            Vec::from_iter(spans.into_iter().map(|span| Location { path: path.to_owned(), span }))
        };
        if let Some(Local { declared, mut places, .. }) = Local::at(&*self.document(path)?, offset)
        {
            places.retain(|&it| it != declared);
            return Some((
                Location { path: path.to_owned(), span: declared },
                within(path, places),
            ));
        }
        let declared = self.original(path, offset)?;
        let (home, symbol) = self.declaration(&declared)?;
        let mut found = within(&declared.path, home.references_to(declared.span));
        if !home.has_machine() {
            let rename = Rename::new(&home.chart, symbol, "");
            for (path, document, file) in self.dependents(&declared.path) {
                found.extend(within(&path, document.places_of(file, &rename)));
            }
        }
        Some((declared, found))
    }

    /// The new text of each file that has the name at `offset`.
    pub fn rename(
        &mut self,
        path: &Path,
        offset: usize,
        name: &str,
    ) -> Result<Vec<(PathBuf, String)>, EditError> {
        if let Some((local, document)) =
            self.document(path).and_then(|it| Some((Local::at(&it, offset)?, it)))
        {
            let text = local.renamed(&document, name)?;
            self.require_no_new_error(&[(path.to_owned(), document, text.clone())])?;
            return Ok(vec![(path.to_owned(), text)]);
        }
        let found = self.original(path, offset).and_then(|it| Some((self.declaration(&it)?, it)));
        let Some(((home, symbol), declared)) = found else {
            return refuse("there is no declared name here");
        };
        crate::edit::require_name(name)?;
        let edited = Edit::Set(Field::Name(symbol), name.to_owned()).apply(&home)?;
        let mut changes =
            vec![(declared.path.clone(), home.clone(), edited.document.text().to_owned())];
        if !home.has_machine() {
            let renames = [Rename::new(&home.chart, symbol, name)];
            for (path, document, file) in self.dependents(&declared.path) {
                if document.is_broken() {
                    return refuse(format!(
                        "{} uses this library and has a syntax error: mend that first",
                        path.display()
                    ));
                }
                if document.would_replace(&renames[0]) {
                    return refuse(format!(
                        "{} has a `{name}` of its own, which would take the place of this one",
                        path.display()
                    ));
                }
                let (text, _) = document.after_renames(file, &renames);
                changes.push((path, document, text));
            }
        }
        self.require_no_new_error(&changes)?;
        self.remember(
            &declared.path,
            Name { span: declared.span, chart: &home.chart, symbol },
            name,
        );
        Ok(changes
            .into_iter()
            .filter(|(_, old, new)| old.text() != new)
            .map(|(path, _, text)| (path, text))
            .collect())
    }

    fn require_no_new_error(
        &self,
        changes: &[(PathBuf, Arc<Document>, String)],
    ) -> Result<(), EditError> {
        let mut buffers = self.buffers.clone();
        changes.iter().for_each(|(path, _, text)| buffers.insert(path, text.clone()));
        let errors =
            |document: &Document| document.problems.iter().filter(|it| it.is_error()).count();
        for (path, old, text) in changes {
            let new = Document::read(text, Some(path), Page::Machine, &buffers);
            let is_new = |error: &&Diagnostic| {
                error.is_error() && old.problems.iter().all(|it| it.message != error.message)
            };
            if let Some(error) =
                new.problems.iter().find(is_new).filter(|_| errors(&new) > errors(old))
            {
                return refuse(format!(
                    "in {}: {}",
                    path.file_name().unwrap_or_default().display(),
                    error.message
                ));
            }
        }
        Ok(())
    }

    fn remember(&mut self, path: &Path, old: Name<'_>, new_name: &str) {
        let Some(before) = saved_name(old) else { return };
        let own = &old.chart.decl(old.symbol).name;
        let now = format!("{}{new_name}", before.strip_suffix(own).unwrap_or_default());
        let earlier = self
            .renamed
            .extract_if(.., |it| (&*it.path, it.kind, &it.now) == (path, old.kind(), &before))
            .next();
        let was = earlier.map_or_else(|| own.clone(), |it| it.was);
        self.renamed.extend((was != new_name).then(|| Renamed {
            path: path.to_owned(),
            kind: old.kind(),
            now,
            was,
        }));
    }

    /// The declarations in `path` that were [renamed](Self::rename) and have no `#[was]` for it, with their old names.
    pub fn unmarked_renames(&mut self, path: &Path) -> Vec<(Span, String)> {
        let has_any = self.renamed.iter().any(|it| it.path == path);
        let Some(document) = self.document(path).filter(|_| has_any) else { return Vec::new() };
        let names = Names::new(&document);
        let unmarked = names.all().filter(|name| name.span == name.declared()).filter_map(|name| {
            let now = saved_name(name)?;
            let renamed = self
                .renamed
                .iter()
                .find(|it| (&*it.path, it.kind, &it.now) == (path, name.kind(), &now))?;
            (!name.chart.decl(name.symbol).was.contains(&renamed.was))
                .then(|| (name.span, renamed.was.clone()))
        });
        unmarked.collect()
    }

    /// The text with a `#[was]` on what is declared at `declared`.
    pub fn with_old_name(&mut self, declared: &Location, name: String) -> Option<String> {
        let (document, symbol) = self.declaration(declared)?;
        Some(
            Edit::MarkOldNames(vec![OldName { symbol, name }])
                .apply(&document)
                .ok()?
                .document
                .text()
                .to_owned(),
        )
    }

    /// The title of each fix for `problem`, and the text that it gives.
    pub fn fixes(&mut self, path: &Path, problem: &Diagnostic) -> Vec<(String, String)> {
        let Some(document) = self.page_at(path, problem.span.start) else { return Vec::new() };
        let fixes = document.quick_fixes(problem).into_iter();
        fixes
            .filter_map(|fix| {
                Some((fix.title, fix.edit.apply(&document).ok()?.document.text().to_owned()))
            })
            .collect()
    }
}

/// Which of the files of `document`, which is at `own`, is `library`.
fn file_index(document: &Document, own: &Path, library: &Path) -> Option<usize> {
    document.expanded.files.iter().position(|it| canonical(&it.source.beside(own)) == library)
}

/// What a save knows it by, if saves have it.
fn saved_name(name: Name<'_>) -> Option<String> {
    let chart = name.chart;
    match (name.symbol, name.kind()) {
        (Symbol::State(state), NameKind::State) => Some(chart.path_or_name(state)),
        (Symbol::Var(var), NameKind::Variable) => Some(chart.var_path(var)),
        (Symbol::Event(event), _) => Some(chart[event].decl.name.clone()),
        (Symbol::Variant(of, _), _) if Some(of) == chart.preset_enum() => {
            Some(chart.decl(name.symbol).name.clone())
        }
        _ => None,
    }
}
