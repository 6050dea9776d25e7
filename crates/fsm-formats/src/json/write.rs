//! A chart's syntax tree as a [`Document`].

use std::iter::Peekable;
use std::vec;

use fsm_chart::document::*;
use fsm_chart::syntax::ast::{self, AttributeKind, Hook, Item, ItemKind, Name, StateKeyword};
use fsm_chart::syntax::{TokenKind, doc_text, parse, tokenize};
use fsm_chart::{Chart, Span, StateId};

use super::{FORMAT, VERSION};
use crate::statements::statements;

/// `chart`, which has no errors, as JSON.
pub fn write(chart: &Chart) -> String {
    let parse = parse(&chart.source);
    let comments = parse.tokens.iter().filter(|token| token.kind == TokenKind::Comment);
    let mut writer = Writer {
        chart,
        comments: comments.map(|token| token.span).collect::<Vec<_>>().into_iter().peekable(),
        document: Document {
            format: FORMAT.to_owned(),
            version: VERSION,
            rate: Some(chart.rate),
            ..Document::default()
        },
    };
    parse.file.machine.iter().for_each(|machine| writer.item(StateId::ROOT, machine));
    let mut remarks = writer.comments_before(chart.source.len(), true);
    let entries = parse.file.layout.iter().flat_map(|layout| &layout.entries);
    let stale = entries.filter(|entry| chart.references_in(entry.span).is_empty());
    remarks.extend(stale.map(|entry| format!("layout {}", chart.excerpt(entry.span))));

    let mut document = writer.document;
    document.machine = document.states.remove(0);
    document.machine.notes.comments.extend(remarks);
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

struct Writer<'a> {
    chart: &'a Chart,
    /// Those that have no place in the document yet.
    comments: Peekable<vec::IntoIter<Span>>,
    /// Its states are in the chart's order, with the machine first.
    document: Document,
}

impl Writer<'_> {
    fn item(&mut self, id: StateId, item: &Item) {
        let mut notes = self.notes(item);
        if let ItemKind::State(state) = &item.kind {
            return self.state(state, notes, item.span);
        }
        let block = match &item.kind {
            ItemKind::Initial(entry) => entry.block.as_ref(),
            ItemKind::Hook(_, block) => Some(block),
            ItemKind::Row(row) => row.block.as_ref(),
            _ => None,
        };
        let actions = self.actions(block, &mut notes);
        notes.comments.extend(self.comments_through(item.span));

        let chart = self.chart;
        let document = &mut self.document;
        let state = &mut document.states[id.index()];
        match &item.kind {
            ItemKind::Const(it) => state.consts.push(binding(chart, it, notes)),
            ItemKind::Var(it) => state.vars.push(binding(chart, it, notes)),
            ItemKind::Event(it) => document.events.push(signature(it, notes)),
            ItemKind::Function(it) => document.functions.push(signature(it, notes)),
            ItemKind::Enum(it) => {
                let name = it.name.text.clone();
                let variants = names(&it.variants);
                document.enums.push(Enum { name, variants, notes });
            }
            ItemKind::Initial(_) => {
                let to = paths(chart, &chart[id].initial.targets);
                state.initial = Some(Entry { to, notes, actions });
            }
            ItemKind::Row(written) => {
                let to = paths(chart, &chart[chart[id].rows[state.rows.len()]].targets);
                state.rows.push(Row { notes, to, actions, ..row(chart, written) });
            }
            ItemKind::Hook(hook, _) => {
                let remarks = remarks(notes).into_iter().map(|line| format!("// {line}"));
                *match hook {
                    Hook::Enter => &mut state.enter,
                    Hook::Update => &mut state.update,
                    Hook::Exit => &mut state.exit,
                } = remarks.chain(actions).collect();
            }
            ItemKind::Rate(_) | ItemKind::State(_) => state.notes.comments.extend(remarks(notes)),
        }
    }

    fn state(&mut self, written: &ast::State, mut notes: Notes, span: Span) {
        let chart = self.chart;
        let id = StateId::at(self.document.states.len());
        let initial = written.default.as_ref().map(|default| Entry {
            to: paths(chart, &chart[id].initial.targets),
            actions: self.actions(default.block.as_ref(), &mut notes),
            notes: Notes::default(),
        });
        self.document.states.push(State {
            name: written.name.text.clone(),
            parent: chart[id].parent.map(|parent| chart.path(parent)).unwrap_or_default(),
            kind: match written.keyword {
                StateKeyword::Machine | StateKeyword::State => Kind::State,
                StateKeyword::Parallel => Kind::Parallel,
                StateKeyword::Final => Kind::Final,
                StateKeyword::History { deep: false } => Kind::History,
                StateKeyword::History { deep: true } => Kind::DeepHistory,
            },
            label: chart[id].decl.label.clone(),
            position: chart[id].position,
            notes,
            initial,
            ..State::default()
        });
        written.items.iter().for_each(|item| self.item(id, item));
        let comments = self.comments_through(span);
        self.document.states[id.index()].notes.comments.extend(comments);
    }

    fn notes(&mut self, item: &Item) -> Notes {
        let comments = self.comments_before(item.keyword.start, false);
        let mut notes = Notes { docs: item.docs.clone(), comments, ..Notes::default() };
        for attribute in &item.attributes {
            match &attribute.kind {
                AttributeKind::Allow(lints) => notes.allow.extend(names(lints)),
                AttributeKind::Was(paths) => notes.was.extend(paths.iter().map(ast::Path::joined)),
                AttributeKind::Capacity(_) => self.document.capacity = Some(self.chart.capacity),
            }
        }
        notes
    }

    /// The statements of `block`, with the comments in it. Any before it go to `notes`.
    fn actions(&mut self, block: Option<&ast::Block>, notes: &mut Notes) -> Vec<String> {
        let Some(block) = block else { return Vec::new() };
        notes.comments.extend(self.comments_before(block.span.start, true));
        self.comments_before(block.span.end, true);
        let text = |span: Span| {
            let written = &self.chart.source[span.range()];
            match tokenize(written).iter().any(|token| token.kind == TokenKind::Comment) {
                true => written.lines().map(str::trim).collect::<Vec<_>>().join("\n"),
                false => self.chart.excerpt(span),
            }
        };
        statements(self.chart, block.span).iter().map(|statement| text(statement.span)).collect()
    }

    /// The comments left in `span`, and one that follows it on its last line.
    fn comments_through(&mut self, span: Span) -> Vec<String> {
        let mut lines = self.comments_before(span.end, true);
        let source = &self.chart.source;
        let trails = |next: &Span| {
            source[span.end..next.start].bytes().all(|byte| byte == b' ')
                && doc_text(&source[next.range()]).is_none()
        };
        lines
            .extend(self.comments.next_if(trails).iter().flat_map(|it| words(&source[it.range()])));
        lines
    }

    fn comments_before(&mut self, end: usize, with_docs: bool) -> Vec<String> {
        let spans = std::iter::from_fn(|| self.comments.next_if(|next| next.start < end));
        let comments = spans.map(|span| &self.chart.source[span.range()]);
        comments
            .filter(|comment| with_docs || doc_text(comment).is_none())
            .flat_map(words)
            .collect()
    }
}

/// The lines of a comment, without what marks it as one.
fn words(comment: &str) -> Vec<String> {
    match comment.strip_prefix("//") {
        Some(line) => {
            let line = line.trim_start_matches('/');
            vec![line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned()]
        }
        None => comment[2..comment.len() - 2].trim().lines().map(|it| it.trim().into()).collect(),
    }
}

/// The notes of an item that has no object of its own, as comments.
fn remarks(Notes { docs, mut comments, .. }: Notes) -> Vec<String> {
    comments.extend(docs.lines().map(str::to_owned));
    comments
}

fn row(chart: &Chart, written: &ast::Row) -> Row {
    let code = |expr: &ast::Expr| chart.excerpt(expr.span);
    let mut row = Row {
        r#if: written.guard.as_ref().map(code),
        r#for: written.hold.as_ref().map(code),
        local: written.targets.iter().any(|target| target.dotted),
        ..Row::default()
    };
    match &written.trigger {
        ast::Trigger::When => row.when = row.r#if.take(),
        ast::Trigger::After(delay) => row.after = Some(code(delay)),
        ast::Trigger::On(patterns) => {
            row.on = patterns.iter().map(|pattern| pattern.name.text.clone()).collect();
            row.bind =
                patterns.iter().flat_map(|it| &it.bindings).flat_map(|it| names(it)).collect();
        }
    }
    row
}

fn binding(chart: &Chart, written: &ast::Binding, notes: Notes) -> Binding {
    Binding {
        name: written.name.text.clone(),
        value: chart.excerpt(written.value.span),
        r#type: written.ty.as_ref().map(|ty| ty.text.clone()),
        notes,
    }
}

fn signature(written: &ast::Signature, notes: Notes) -> Signature {
    let param = |it: &ast::Param| Param { name: it.name.text.clone(), r#type: it.ty.text.clone() };
    Signature {
        name: written.name.text.clone(),
        label: written.label.as_ref().map(|label| label.text.clone()),
        params: written.params.iter().map(param).collect(),
        result: written.result.as_ref().map(|ty| ty.text.clone()),
        notes,
    }
}

fn names(names: &[Name]) -> Vec<String> {
    names.iter().map(|name| name.text.clone()).collect()
}

fn paths(chart: &Chart, states: &[StateId]) -> Vec<String> {
    states.iter().map(|&state| chart.path(state)).collect()
}
