//! A chart's syntax tree as a [`Document`].

use std::collections::HashMap;
use std::iter::Peekable;
use std::vec;

use fsm_chart::document::*;
use fsm_chart::model::{Appearance, ArrowId, Route, Symbol};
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
        meanings: HashMap::new(),
        layouts: HashMap::new(),
        document: Document {
            format: FORMAT.to_owned(),
            version: VERSION,
            rate: (!chart.is_library).then_some(chart.rate),
            ..Document::default()
        },
    };
    fsm_chart::behaviour_charts(&chart.source, &parse)
        .iter()
        .chain([chart])
        .for_each(|it| writer.learn(it));
    let mut own = writer.file(&parse.file);
    if !chart.is_library {
        writer.document.machine.notes.comments.append(&mut own.comments);
    }
    let libraries = parse.libraries.iter().map(|library| writer.file(library)).collect();
    let document = Document { file: own, libraries, ..writer.document };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

struct Writer<'a> {
    chart: &'a Chart,
    /// Those that have no place in the document yet.
    comments: Peekable<vec::IntoIter<Span>>,
    /// For each name of a state in the text: the state, and its path in its machine or behaviour.
    meanings: HashMap<Span, (StateId, String)>,
    /// By where a state's name is declared: the fields that come from `layout`.
    layouts: HashMap<Span, State>,
    document: Document,
}

impl Writer<'_> {
    fn learn(&mut self, chart: &Chart) {
        for &(span, symbol) in &chart.references {
            if let Symbol::State(state) = symbol {
                self.meanings.entry(span).or_insert_with(|| (state, chart.own_path(state)));
            }
        }
        for state in &chart.states {
            let Appearance { is_collapsed: collapsed, colour, note } = state.appearance.clone();
            let colour = colour.map(|colour| colour.name().to_owned());
            let layout =
                State { position: state.position, collapsed, colour, note, ..State::default() };
            self.layouts.insert(state.decl.name_span, layout);
        }
        for (&ArrowId { source, target, number }, &Route { via, label }) in &chart.routes {
            // A behaviour's own transitions also start at each state that uses it.
            if chart[source].owner == chart[target].owner || chart.is_definition(source) {
                let arrow = Arrow {
                    to: chart.own_path(target),
                    number: (number > 1).then_some(number),
                    via,
                    label,
                };
                self.layouts.entry(chart[source].decl.name_span).or_default().arrows.push(arrow);
            }
        }
    }

    fn file(&mut self, written: &ast::File) -> File {
        let mut file = File { paths: written.source.paths.clone(), ..File::default() };
        let mut items =
            Vec::from_iter(written.items.iter().chain(&written.machine).chain(&written.tests));
        items.sort_by_key(|item| item.span);
        for item in items {
            let mut notes = self.notes(item);
            if let ItemKind::Test(test) = &item.kind {
                let steps = self.actions(
                    Some(&ast::Block { span: test.body, actions: Vec::new() }),
                    &mut notes,
                );
                let preset = test.preset.as_ref().map(|it| it.text.clone());
                self.document.tests.push(Test {
                    name: test.name.text.clone(),
                    preset,
                    steps,
                    notes,
                });
                continue;
            }
            let ItemKind::State(machine) = &item.kind else {
                self.declaration(item, notes, &mut file);
                continue;
            };
            let mut inside = File::default();
            let (machine, states) = self.tree(machine, notes, item.span, &mut inside);
            let File { enums, events, functions, tasks, behaviours, .. } = inside;
            let rest = std::mem::take(&mut self.document);
            self.document =
                Document { enums, events, functions, tasks, behaviours, machine, states, ..rest };
        }
        file.comments = self.comments_before(written.source.span.end, true);
        let entries = written.layout.iter().flat_map(|layout| &layout.entries);
        let stale = entries.filter(|entry| {
            entry.path.segments.iter().all(|it| !self.meanings.contains_key(&it.span))
        });
        file.comments
            .extend(stale.map(|entry| format!("layout {}", self.chart.excerpt(entry.span))));
        file
    }

    fn declaration(&mut self, item: &Item, mut notes: Notes, file: &mut File) {
        let chart = self.chart;
        match &item.kind {
            ItemKind::Behaviour(written) => {
                let (behaviour, states) =
                    self.tree(written, notes, item.span, &mut File::default());
                return file.behaviours.push(Behaviour { behaviour, states });
            }
            ItemKind::Function(it @ ast::Signature { body: Some(body), .. }) => {
                let body = Some(self.actions(Some(&body.block), &mut notes));
                notes.comments.extend(self.comments_through(item.span));
                return file.functions.push(Signature { body, ..signature(chart, it, notes) });
            }
            _ => notes.comments.extend(self.comments_through(item.span)),
        }
        match &item.kind {
            ItemKind::Use(path) => file.uses.push(Use { path: path.text.clone(), notes }),
            ItemKind::Const(it) => file.consts.push(binding(chart, it, notes)),
            ItemKind::Var(it) => file.vars.push(binding(chart, it, notes)),
            ItemKind::Event(it) => file.events.push(signature(chart, it, notes)),
            ItemKind::Function(it) => file.functions.push(signature(chart, it, notes)),
            ItemKind::Task(it) => file.tasks.push(signature(chart, it, notes)),
            ItemKind::Enum(it) => file.enums.push(Enum {
                name: it.name.text.clone(),
                variants: names(&it.variants),
                notes,
            }),
            ItemKind::Preset(it) => {
                let values =
                    it.values.iter().map(|it| binding(chart, it, Notes::default())).collect();
                self.document.presets.push(Preset { name: it.name.text.clone(), values, notes });
            }
            _ => {}
        }
    }

    /// A machine or a behaviour, and the states below it. What else it declares goes to `inside`.
    fn tree(
        &mut self,
        top: &ast::State,
        notes: Notes,
        span: Span,
        inside: &mut File,
    ) -> (State, Vec<State>) {
        let mut states = Vec::new();
        self.state(top, notes, span, "", (&mut states, inside));
        (states.remove(0), states)
    }

    fn state(
        &mut self,
        written: &ast::State,
        mut notes: Notes,
        span: Span,
        parent: &str,
        (states, inside): (&mut Vec<State>, &mut File),
    ) {
        let chart = self.chart;
        let id = states.len();
        let name = written.name.text.clone();
        let path = match (id, parent) {
            (0, _) => String::new(),
            (_, "") => name.clone(),
            _ => format!("{parent}.{name}"),
        };
        let initial = written.default.as_ref().map(|default| Entry {
            actions: self.actions(default.block.as_ref(), &mut notes),
            ..self.entry(&default.targets)
        });
        let used = written.behaviour.as_ref();
        states.push(State {
            name,
            parent: parent.to_owned(),
            kind: kind(written.keyword),
            label: written.label.as_ref().map(|label| label.text.clone()),

            params: params(chart, &written.params),
            behaviour: used.map(|it| it.name.text.clone()),
            arguments: used
                .iter()
                .flat_map(|it| &it.arguments)
                .flat_map(|it| values(chart, it))
                .collect(),
            notes,
            initial,
            ..self.layouts.remove(&written.name.span).unwrap_or_default()
        });
        for item in &written.items {
            let notes = self.notes(item);
            match &item.kind {
                ItemKind::State(child) => {
                    self.state(child, notes, item.span, &path, (states, inside));
                }
                ItemKind::Initial(_)
                | ItemKind::Hook(..)
                | ItemKind::Row(_)
                | ItemKind::Run(_)
                | ItemKind::Choose(_)
                | ItemKind::Score(_)
                | ItemKind::Buffer(_)
                | ItemKind::Always(_)
                | ItemKind::Rate(_) => self.item(item, notes, &mut states[id]),
                _ => {
                    self.declaration(item, notes, inside);
                    states[id].consts.append(&mut inside.consts);
                    states[id].vars.append(&mut inside.vars);
                }
            }
        }
        states[id].notes.comments.extend(self.comments_through(span));
    }

    /// Adds something that `state` does.
    fn item(&mut self, item: &Item, mut notes: Notes, state: &mut State) {
        let block = match &item.kind {
            ItemKind::Initial(entry) => entry.block.as_ref(),
            ItemKind::Hook(_, block) => Some(block),
            ItemKind::Row(row) => row.block.as_ref(),
            _ => None,
        };
        let actions = self.actions(block, &mut notes);
        notes.comments.extend(self.comments_through(item.span));
        match &item.kind {
            ItemKind::Initial(it) => {
                state.initial = Some(Entry { notes, actions, ..self.entry(&it.targets) });
            }
            ItemKind::Row(written) => {
                let Entry { to, arguments, .. } = self.entry(&written.targets);
                state.rows.push(Row { notes, to, arguments, actions, ..row(self.chart, written) });
            }
            ItemKind::Hook(hook, _) => {
                let remarks = remarks(notes).into_iter().map(|line| format!("// {line}"));
                *match hook {
                    Hook::Enter => &mut state.enter,
                    Hook::Update => &mut state.update,
                    Hook::Exit => &mut state.exit,
                } = remarks.chain(actions).collect();
            }
            kind => {
                let code = |span| self.chart.excerpt(span);
                match kind {
                    ItemKind::Run(it) => state.run = Some(code(it.span)),
                    ItemKind::Choose(it) => state.choose = Some(code(it.span)),
                    ItemKind::Score(it) => state.score = Some(code(it.span)),
                    ItemKind::Always(it) => state.always.push(code(it.span)),
                    ItemKind::Buffer(it) => state.buffers.push(code(it.span)),
                    _ => {}
                }
                state.notes.allow.append(&mut notes.allow);
                state.notes.comments.extend(remarks(notes));
            }
        }
    }

    /// Where `targets` lead, and the values that they give.
    fn entry(&self, targets: &[ast::Path]) -> Entry {
        let meaning = |name: &Name| self.meanings.get(&name.span).cloned();
        let mut to =
            Vec::from_iter(targets.iter().filter_map(|path| meaning(path.segments.last()?)));
        to.sort();
        let given = targets
            .iter()
            .flat_map(|path| path.arguments.iter().map(|(at, it)| (&path.segments[*at], it)));
        let arguments =
            given.filter_map(|(name, it)| Some((meaning(name)?.1, values(self.chart, it))));
        Entry {
            to: to.into_iter().map(|it| it.1).collect(),
            arguments: arguments.collect(),
            ..Entry::default()
        }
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
        priority: written.is_priority,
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

fn params(chart: &Chart, written: &[ast::Param]) -> Vec<Param> {
    let param = |it: &ast::Param| Param {
        name: it.name.text.clone(),
        r#type: it.ty.text.clone(),
        default: it.default.as_ref().map(|it| chart.excerpt(it.span)),
    };
    written.iter().map(param).collect()
}

fn values(chart: &Chart, written: &ast::Arguments) -> Vec<String> {
    let value = |(name, value): &(Option<Name>, ast::Expr)| {
        chart.excerpt(name.as_ref().map_or(value.span, |it| it.span.to(value.span)))
    };
    written.values.iter().map(value).collect()
}

fn kind(keyword: StateKeyword) -> Kind {
    match keyword {
        StateKeyword::Machine | StateKeyword::Behaviour | StateKeyword::State => Kind::State,
        StateKeyword::Parallel => Kind::Parallel,
        StateKeyword::Final { failed: false } => Kind::Final,
        StateKeyword::Final { failed: true } => Kind::FailedFinal,
        StateKeyword::History { keeps: true, .. } => Kind::KeepHistory,
        StateKeyword::History { deep: false, .. } => Kind::History,
        StateKeyword::History { deep: true, .. } => Kind::DeepHistory,
    }
}

fn signature(chart: &Chart, written: &ast::Signature, notes: Notes) -> Signature {
    Signature {
        name: written.name.text.clone(),
        label: written.label.as_ref().map(|label| label.text.clone()),
        params: params(chart, &written.params),
        body: None,
        result: written.result.as_ref().map(|ty| ty.text.clone()),
        notes,
    }
}

fn names(names: &[Name]) -> Vec<String> {
    names.iter().map(|name| name.text.clone()).collect()
}
