//! Follows `use` lines, and says which declarations each piece of text can see.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::behaviours::Behaviour;
use crate::model::File;
use crate::order::dependencies_first;
use crate::syntax::Parse;
use crate::syntax::ast::{self, Item, ItemKind, Label};
use crate::{Code, Diagnostic, Span, bundle};

/// A chart's files and behaviours, which every check of it starts from.
pub(crate) struct Linked<'a> {
    pub source: &'a str,
    pub written: Vec<&'a ast::File>,
    pub files: Vec<File>,
    /// The files in use, each after its libraries. The chart's own is the last.
    pub order: Vec<usize>,
    /// By file: itself and all its libraries.
    in_view: Vec<BTreeSet<usize>>,
    pub behaviours: Vec<Behaviour<'a>>,
    pub(super) behaviour_names: HashMap<&'a str, usize>,
    /// The behaviours in written order.
    pub by_place: Vec<usize>,
    /// The behaviours, in groups that each make a chart within the limits.
    pub batches: Vec<Vec<usize>>,
    pub errors: Vec<Diagnostic>,
    /// The words of items that did not parse.
    pub skipped_words: HashSet<&'a str>,
    pub parsed_cleanly: bool,
    /// A library is missing or is there twice, so names that are missing or there twice tell nothing.
    pub is_muddled: bool,
    /// Whether a use gets the body of its behaviour. If not it stays one state, as an editor draws it.
    pub expands_uses: bool,
}

impl<'a> Linked<'a> {
    pub fn new(source: &'a str, parse: &'a Parse) -> Self {
        let written = Vec::from_iter(parse.files());
        let mut linked = Self {
            source,
            files: written
                .iter()
                .map(|it| File { source: it.source.clone(), uses: Vec::new() })
                .collect(),
            order: Vec::new(),
            in_view: vec![BTreeSet::new(); written.len()],
            behaviours: Vec::new(),
            behaviour_names: HashMap::new(),
            by_place: Vec::new(),
            batches: Vec::new(),
            errors: parse.errors.clone(),
            skipped_words: written
                .iter()
                .flat_map(|it| &it.skipped_words)
                .map(String::as_str)
                .collect(),
            parsed_cleanly: parse.errors.is_empty(),
            is_muddled: false,
            expands_uses: true,
            written,
        };
        linked.follow_uses();
        linked.declare_behaviours();
        linked
    }

    fn follow_uses(&mut self) {
        let written = self.written.clone();
        let by_path: HashMap<&str, usize> = (written.iter().enumerate().rev())
            .flat_map(|(at, file)| file.source.paths.iter().map(move |path| (path.as_str(), at)))
            .collect();
        self.order = dependencies_first(written.len(), [0], |file| {
            for item in &written[file].items {
                if let ItemKind::Use(path) = &item.kind {
                    let library = self.library(&by_path, file, path);
                    self.is_muddled |= library.is_none();
                    self.files[file].uses.extend(library.map(|library| (library, path.span)));
                }
            }
            self.files[file].uses.iter().map(|it| it.0).collect()
        });
        for file in self.order.clone() {
            let mut in_view = BTreeSet::from([file]);
            for (library, span) in self.files[file].uses.clone() {
                if self.in_view[library].is_empty() {
                    self.report_circle(library, span);
                }
                in_view.extend(&self.in_view[library]);
            }
            self.in_view[file] = in_view;
        }
    }

    fn library(
        &mut self,
        by_path: &HashMap<&str, usize>,
        from: usize,
        written: &Label,
    ) -> Option<usize> {
        let error = |code, message: String| Diagnostic::error(code, written.span, message);
        let name = crate::syntax::visible(&written.text);
        let path = bundle::resolve(self.written[from].source.path(), &written.text);
        let found = path.map(|path| by_path.get(path.as_str()).map(|&at| (at, self.written[at])));
        let error = match found {
            Err(help) => error(Code::Syntax, format!("`{name}` cannot name a library")).help(help),
            // What follows a comment that is never closed cannot be told from it.
            Ok(None) if !self.parsed_cleanly => return None,
            Ok(None) => error(Code::Unknown, format!("the library `{name}` is not at hand"))
                .help("this chart came as text, with no folder to look in: load it from its file"),
            Ok(Some((_, file))) if let Some(cause) = &file.source.unreadable => error(
                Code::Unknown,
                format!("cannot read the library `{name}`: {}", crate::syntax::visible(cause)),
            )
            .help("the path starts at the folder of the file that it is written in"),
            Ok(Some((_, ast::File { machine: Some(machine), .. }))) => {
                error(Code::Misplaced, format!("`{name}` is not a library"))
                    .related(machine.keyword, "it has a machine")
                    .help("move what both need to a file with no machine, and use that")
            }
            Ok(Some((library, _))) => return Some(library),
        };
        self.errors.push(error);
        None
    }

    /// The `use` line at `span` leads back to `library`.
    fn report_circle(&mut self, library: usize, span: Span) {
        let path = self.files[library].source.path();
        let mut error =
            Diagnostic::error(Code::Cycle, span, format!("the library `{path}` uses itself"));
        let unfinished = |&&(next, _): &&(usize, Span)| self.in_view[next].is_empty();
        if let Some(&(_, first)) =
            self.files[library].uses.iter().find(unfinished).filter(|it| it.1 != span)
        {
            error = error.related(first, "by way of this one");
        }
        self.errors.push(error.help("move what both need to a third library"));
        self.is_muddled = true;
    }

    /// The machine, unless this is a library or that did not parse.
    pub fn machine(&self) -> Option<(&'a Item, &'a ast::State)> {
        let item = self.written[0].machine.as_ref()?;
        let ItemKind::State(machine) = &item.kind else { return None };
        Some((item, machine))
    }

    pub fn is_library(&self) -> bool {
        self.machine().is_none() && !self.written[0].items.is_empty()
    }

    /// Whether its states or its code may nest deeper than its text does.
    pub fn expands(&self) -> bool {
        let has_body = |it: &Item| matches!(&it.kind, ItemKind::Function(it) if it.body.is_some());
        !self.behaviours.is_empty() || self.root_items().any(has_body)
    }

    /// What stands at the top of each file, and then what stands directly in the machine.
    pub fn root_items(&self) -> impl Iterator<Item = &'a Item> {
        let outside = self.order.iter().flat_map(|&file| &self.written[file].items);
        outside.chain(self.machine().into_iter().flat_map(|(_, machine)| &machine.items))
    }

    pub fn file_at(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.source.span.start <= span.start).saturating_sub(1)
    }

    /// A test counts as inside, since it sees all that the machine does.
    pub fn is_in_machine(&self, span: Span) -> bool {
        let tests = &self.written[0].tests;
        let test = tests.get(tests.partition_point(|it| it.span.end < span.end));
        self.machine().map(|it| it.0).into_iter().chain(test).any(|item| item.span.contains(span))
    }

    /// Whether the text at `user` can name what is declared at `declared`.
    pub fn sees(&self, user: Span, declared: Span) -> bool {
        self.in_view[self.file_at(user)].contains(&self.file_at(declared))
            && (self.is_in_machine(user) || !self.is_in_machine(declared))
    }

    /// Whether a declaration at `later` takes the place of one at `first`, and does not clash with it.
    pub fn may_replace(&self, later: Span, first: Span) -> bool {
        self.machine().is_some() && self.file_at(later) == 0 && self.file_at(first) > 0
    }

    /// The error for a name that the text cannot see, though it is declared at `declared`.
    pub fn out_of_view(&self, what: &str, name: &ast::Name, declared: Span) -> Diagnostic {
        let message = format!("the {what} `{}` is not in view here", name.text);
        let (note, help) = match (self.is_in_machine(declared), self.file_at(name.span)) {
            (true, 0) => {
                ("it belongs to the machine", "move it out of the machine, or move this in")
            }
            (true, _) => (
                "it belongs to the machine",
                "a library never sees the inside of a machine: declare it in the library",
            ),
            (false, _) => (
                "this file does not use that one",
                "`use` the library that declares it, or move it to one",
            ),
        };
        Diagnostic::error(Code::Unknown, name.span, message).related(declared, note).help(help)
    }
}
