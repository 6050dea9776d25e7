//! Changes that reach from one file into another.

use std::collections::BTreeSet;
use std::mem::discriminant;

use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{ItemKind, LayoutEntry};
use fsm_chart::syntax::quote;
use fsm_chart::{Chart, Span, StateId};

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Document, Item, Result, refuse};

/// A new name for something that a library declares.
#[derive(Clone, Debug)]
pub struct Rename {
    pub from: String,
    pub to: String,
    /// Where the old name stands in the library's old text.
    name_span: Span,
    /// What a chart declares under the same name to take its place, if one can.
    replaced_by: Option<Symbol>,
}

impl Rename {
    /// Of `symbol` in `library`, which is the chart of its behaviours.
    pub fn new(library: &Chart, symbol: Symbol, to: &str) -> Self {
        let replaced_by = match symbol {
            Symbol::State(state) => library.is_definition(state).then_some(Symbol::Behaviour(0)),
            _ => (Item::Symbol(symbol).owner(library) == Some(StateId::ROOT)).then_some(symbol),
        };
        let decl = library.decl(symbol);
        Self { from: decl.name.clone(), to: to.to_owned(), name_span: decl.name_span, replaced_by }
    }

    /// Whether `symbol` takes its place, given the same name.
    fn is_replaced_by(&self, chart: &Chart, symbol: Symbol) -> bool {
        Item::Symbol(symbol).owner(chart) == Some(StateId::ROOT)
            && self.replaced_by.as_ref().map(discriminant) == Some(discriminant(&symbol))
            && !matches!(symbol, Symbol::Variant(..))
    }
}

/// The texts of a chart, and of the library that one of its behaviours has moved to.
#[derive(Clone, Debug)]
pub struct Extracted {
    pub chart: String,
    pub library: String,
}

impl Document {
    /// Its text after `renames` in the one of its [files](Chart::files) with this index, and how many names changed.
    pub fn after_renames(&self, file: usize, renames: &[Rename]) -> (String, usize) {
        let mut rewrite = Rewrite::new(self);
        let mut count = 0;
        for rename in renames {
            for span in self.places_of(file, rename) {
                rewrite.respell(span, &rename.to);
                count += 1;
            }
        }
        (self.own_part(&rewrite.finish().0), count)
    }

    /// Whether something that it declares would take the place of what a library has renamed.
    pub fn would_replace(&self, rename: &Rename) -> bool {
        let chart = &self.expanded;
        let mut own =
            crate::names::symbols(chart).filter(|&it| self.holds(chart.decl(it).name_span));
        rename.from != rename.to
            && own.any(|it| rename.is_replaced_by(chart, it) && chart.decl(it).name == rename.to)
    }

    /// Where its text has the name that `rename` changes in that file.
    pub(crate) fn places_of(&self, file: usize, rename: &Rename) -> Vec<Span> {
        let chart = &self.expanded;
        let start = chart.files[file].source.span.start;
        let replacements = crate::names::symbols(chart)
            .filter(|&it| rename.is_replaced_by(chart, it) && chart.decl(it).name == rename.from);
        let own = Vec::from_iter(
            replacements
                .map(|symbol| chart.decl(symbol).name_span)
                .filter(|&span| self.holds(span)),
        );
        let original = Span::new(start + rename.name_span.start, start + rename.name_span.end);
        let uses = own.iter().chain([&original]).flat_map(|&name| self.references_to(name));
        Vec::from_iter(BTreeSet::from_iter(uses.chain(own.iter().copied())))
    }

    /// `source` without the libraries that follow the text.
    fn own_part(&self, source: &str) -> String {
        source[..source.len() - (self.chart.source.len() - self.text().len())].to_owned()
    }

    /// Its text with a `use` line for the library at `path` from its folder.
    pub fn with_use(&self, path: &str) -> String {
        with_use(self.text(), path, self.newline())
    }

    /// Moves the behaviour that `state` uses, and the declarations that it needs, to the end of `library`,
    /// which is in the same folder and may be empty.
    pub fn move_to_library(
        &self,
        state: StateId,
        file_name: &str,
        library: &Self,
    ) -> Result<Extracted> {
        let chart = &self.expanded;
        let Some(used) = &self.chart[state].behaviour else {
            return refuse("that state uses no behaviour");
        };
        let moved = self.needed_by(self.chart.behaviours[used.behaviour].decl.span);
        let mut rewrite = Rewrite::new(self);
        let (behaviours, declarations): (Vec<Span>, Vec<Span>) =
            moved.iter().partition(|&&span| matches!(self.item(span).kind, ItemKind::Behaviour(_)));
        let mut parts = vec![
            Vec::from_iter(declarations.iter().map(|&span| rewrite.lift(span).text())).join("\n"),
        ];
        parts.extend(behaviours.iter().map(|&span| rewrite.lift(span).text()));
        parts.retain(|part| !part.is_empty());

        let names = chart.behaviours.iter().filter(|it| behaviours.contains(&it.decl.span));
        let names = Vec::from_iter(names.map(|it| &it.decl.name));
        let is_moved = |entry: &&LayoutEntry| {
            entry.paths().any(|path| {
                names.contains(&&path.segments[0].text) && self.state_named(path).is_none()
            })
        };
        let entries = Vec::from_iter(self.layout_entries().iter().filter(is_moved));
        let lines = Vec::from_iter(entries.iter().map(|entry| self.slice(entry.span)));
        rewrite.remove_from_layout(&entries);

        let mut new_library = library.with_appended(&parts.join("\n\n"), &lines.join("\n"));
        let references = moved.iter().flat_map(|&span| chart.references_in(span));
        let files = BTreeSet::from_iter(references.map(|it| chart.file_at(chart.decl(it.1).span)));
        for path in files.into_iter().map(|file| chart.files[file].source.path()) {
            if !["", file_name].contains(&path) && !library.uses(path) {
                new_library = with_use(&new_library, path, library.newline());
            }
        }
        let text = self.own_part(&rewrite.finish().0);
        Ok(Extracted {
            chart: if self.uses(file_name) {
                text
            } else {
                with_use(&text, file_name, self.newline())
            },
            library: new_library,
        })
    }

    /// Whether it has the library at `path` from its folder, perhaps through another.
    pub fn uses(&self, path: &str) -> bool {
        self.expanded.files.iter().any(|file| file.source.paths.iter().any(|it| it == path))
    }

    /// Its text with `items` after its own, and `entries` at the end of its `layout`.
    fn with_appended(&self, items: &str, entries: &str) -> String {
        let Some(layout) = self.layout() else {
            let layout = (!entries.is_empty())
                .then(|| Fragment::new(entries).inside("layout", self.indent_unit()).text());
            let own =
                Some(self.text().trim_end().replace("\r\n", "\n")).filter(|it| !it.is_empty());
            let parts = Vec::from_iter(own.into_iter().chain([items.to_owned()]).chain(layout));
            return (parts.join("\n\n") + "\n").replace('\n', self.newline());
        };
        let mut rewrite = Rewrite::new(self);
        let keyword = self
            .tokens()
            .iter()
            .map(|it| it.span)
            .rfind(|&it| it.end <= layout.body.start && self.slice(it) == "layout");
        rewrite.add_above(
            self.with_comments(keyword.unwrap_or(layout.body)).start,
            &Fragment::new(items),
            true,
        );
        match layout.entries.last() {
            _ if entries.is_empty() => {}
            Some(last) => rewrite.add_after(last.span, &Fragment::new(entries), false),
            None => rewrite.fill(layout.body, &Fragment::new(entries)),
        }
        self.own_part(&rewrite.finish().0)
    }

    /// The item at `span` and those of the text that it leads to, in written order.
    fn needed_by(&self, span: Span) -> Vec<Span> {
        let chart = &self.expanded;
        let mut needed = vec![span];
        let mut done = 0;
        while let Some(&user) = needed.get(done) {
            done += 1;
            for &(_, symbol) in chart.references_in(user) {
                let symbol = match symbol {
                    Symbol::State(_) => continue,
                    Symbol::Variant(of, _) => Symbol::Enum(of),
                    other => other,
                };
                let item = chart.decl(symbol).span;
                if chart.is_declared(symbol)
                    && self.holds(item)
                    && !needed.iter().any(|it| it.contains(item))
                {
                    needed.push(item);
                }
            }
        }
        needed.sort_unstable();
        needed
    }
}

fn with_use(text: &str, path: &str, newline: &str) -> String {
    let (mark, body) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let gap = newline.repeat(if body.starts_with("use ") { 1 } else { 2 });
    format!("{mark}use {};{gap}{body}", quote(path))
}
