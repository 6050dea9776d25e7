//! The shape of a text: what is declared inside what, and what can be folded away.

use fsm_chart::Span;
use fsm_chart::syntax::ast::{self, Item, ItemKind};
use fsm_chart::syntax::{TokenKind, visible};

use crate::NameKind;
use crate::edit::Document;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub name: String,
    /// `None` for a test.
    pub kind: Option<NameKind>,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Self>,
}

/// In written order.
pub fn outline(document: &Document) -> Vec<Heading> {
    let file = document.syntax();
    let mut headings = Vec::from_iter(
        file.items.iter().chain(&file.machine).chain(&file.tests).filter_map(heading),
    );
    headings.sort_by_key(|it| it.span);
    headings
}

fn heading(item: &Item) -> Option<Heading> {
    if let ItemKind::Test(ast::Test { name, .. }) = &item.kind {
        let title = if name.text.trim().is_empty() {
            "test".to_owned()
        } else {
            visible(&name.text).to_string()
        };
        return Some(Heading {
            name: title,
            kind: None,
            span: item.span,
            name_span: name.span,
            children: Vec::new(),
        });
    }
    let (name, kind) = declared_by(item)?;
    let children = match &item.kind {
        ItemKind::State(state) | ItemKind::Behaviour(state) => {
            state.items.iter().filter_map(heading).collect()
        }
        _ => Vec::new(),
    };
    Some(Heading {
        name: name.text.clone(),
        kind: Some(kind),
        span: item.span,
        name_span: name.span,
        children,
    })
}

pub(crate) fn declared_by(item: &Item) -> Option<(&ast::Name, NameKind)> {
    Some(match &item.kind {
        ItemKind::State(it) => (&it.name, NameKind::State),
        ItemKind::Behaviour(it) => (&it.name, NameKind::Behaviour),
        ItemKind::Const(it) => (&it.name, NameKind::Constant),
        ItemKind::Var(it) => (&it.name, NameKind::Variable),
        ItemKind::Enum(it) => (&it.name, NameKind::Enum),
        ItemKind::Event(it) => (&it.name, NameKind::Event),
        ItemKind::Function(it) | ItemKind::Task(it) => (&it.name, NameKind::Function),
        ItemKind::Preset(it) => (&it.name, NameKind::Variant),
        _ => return None,
    })
}

/// Each pair of braces with what is between them, and each run of comments with `true`.
pub fn folds(document: &Document) -> Vec<(Span, bool)> {
    let mut folds = Vec::new();
    let mut open = Vec::new();
    for run in document
        .tokens()
        .chunk_by(|a, b| a.kind == TokenKind::Comment && b.kind == TokenKind::Comment)
    {
        let span = run[0].span.to(run[run.len() - 1].span);
        match &document.text()[span.range()] {
            _ if run[0].kind == TokenKind::Comment => folds.push((span, true)),
            "{" => open.push(span),
            "}" => folds.extend(open.pop().map(|start| (start.to(span), false))),
            _ => {}
        }
    }
    folds.sort_unstable();
    folds
}
