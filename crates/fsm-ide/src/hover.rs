//! What there is to say about the word under the pointer.

use fsm_chart::model::Symbol;
use fsm_chart::syntax::{Literal, TokenKind, tokenize};
use fsm_chart::{Chart, Span, Value};

use crate::edit::Document;
use crate::{Local, Name, NameKind, Names};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// One line in the chart language.
    pub code: String,
    /// Paragraphs of Markdown.
    pub notes: Vec<String>,
}

pub fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let tokens = document.tokens();
    let token = tokens.get(tokens.partition_point(|it| it.span.end <= offset));
    if let Some(number) = token.filter(|it| it.kind == TokenKind::Number && it.span.start <= offset)
    {
        let code = document.text()[number.span.range()].to_owned();
        let ticks = duration(&code)?.count(document.expanded.rate)?;
        return Some(Hover {
            span: number.span,
            code,
            notes: vec![at_rate(&document.expanded, ticks)],
        });
    }
    if let Some(Local { span, ty, .. }) = Local::at(document, offset) {
        let code =
            format!("{}: {}", &document.text()[span.range()], document.expanded.type_name(ty));
        return Some(Hover { span, code, notes: Vec::new() });
    }
    let names = Names::new(document);
    let name = names.at(offset)?;
    let docs = name.chart.decl(name.symbol).docs.clone();
    let notes = values(name).into_iter().chain((!docs.is_empty()).then_some(docs)).collect();
    Some(Hover { span: name.span, code: declaration(document, name), notes })
}

fn duration(number: &str) -> Option<Literal> {
    Literal::parse(number).ok().filter(|it| !matches!(it, Literal::Integer(_) | Literal::Float(_)))
}

fn at_rate(chart: &Chart, ticks: impl std::fmt::Display) -> String {
    let ticks = ticks.to_string();
    format!("{ticks} tick{}, at {} a second", if ticks == "1" { "" } else { "s" }, chart.rate)
}

fn declaration(document: &Document, name: Name<'_>) -> String {
    let chart = name.chart;
    let decl = chart.decl(name.symbol);
    let typed = |keyword, ty| {
        let keyword = if name.kind() == NameKind::Argument { "" } else { keyword };
        format!("{keyword}{}: {}", decl.name, chart.type_name(ty))
    };
    match name.symbol {
        Symbol::Var(var) => typed("var ", chart[var].ty()),
        Symbol::Const(at) => {
            let value = chart.consts[at].value;
            format!("{} = {}", typed("const ", value.ty()), chart.show(value))
        }
        Symbol::Variant(of, _) if Some(of) != chart.preset_enum() => {
            format!("{}::{}", chart[of].decl.name, decl.name)
        }
        _ => document.header(decl.name_span).unwrap_or_else(|| decl.name.clone()),
    }
}

/// A constant as a time and in each preset, or where a state is.
fn values(name: Name<'_>) -> Vec<String> {
    let chart = name.chart;
    match name.symbol {
        Symbol::Const(at) => {
            let constant = &chart.consts[at];
            let written = &chart.source[constant.decl.span.range()];
            let is_time = tokenize(written).iter().any(|it| {
                it.kind == TokenKind::Number && duration(&written[it.span.range()]).is_some()
            });
            let time = if let (Value::I32(ticks), true) = (constant.value, is_time) {
                Some(at_rate(chart, ticks))
            } else {
                None
            };
            let by_preset = chart.presets().iter().enumerate().filter_map(|(preset, decl)| {
                let value = constant.expr.evaluate(preset).filter(|&it| it != constant.value)?;
                Some(format!("`{}` as `{}`", chart.show(value), decl.name))
            });
            let by_preset = Some(Vec::from_iter(by_preset).join(", ")).filter(|it| !it.is_empty());
            time.into_iter().chain(by_preset).collect()
        }
        Symbol::State(state) if chart[state].depth > 1 => {
            Vec::from_iter(chart[state].parent.map(|it| format!("in `{}`", chart.path(it))))
        }
        _ => Vec::new(),
    }
}
