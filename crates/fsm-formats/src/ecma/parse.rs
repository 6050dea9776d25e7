//! Text to a syntax tree, with room on the stack for any nesting.

use fsm_chart::{Span, with_stack};
use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::{Evaluator, Expr, Kind, Value};
use crate::{ImportFailure, past_limit, refusal};

const MAX_SCRIPT_BYTES: usize = 512 << 10;
const MAX_EXPRESSION_BYTES: usize = 10_000;
const MAX_OPEN_BRACKETS: usize = 1000;

/// The parser recurses without limit, and each byte can open a level. Only the pages that it touches cost memory.
const STACK_PER_BYTE: usize = 4 << 10;
const STACK_TO_EVALUATE: usize = 16 << 20;
/// An expression of up to so many bytes fits on any stack.
const SHORT: usize = 64;

pub fn span(span: oxc_span::Span) -> Span {
    Span::new(span.start as usize, span.end as usize)
}

/// What `work` makes of the script `text`, which is in a file with this extension.
pub fn with_program<T: Send>(
    text: &str,
    extension: &str,
    work: impl for<'a> FnOnce(&'a Program<'a>) -> Result<T, ImportFailure> + Send,
) -> Result<T, ImportFailure> {
    let help = "copy the machine to a file of its own";
    if text.len() > MAX_SCRIPT_BYTES {
        return Err(past_limit(Span::at(0), "the script is over the limit of 512 KB", help));
    }
    if let Some(at) = too_deep(text) {
        return Err(past_limit(
            Span::at(at),
            "brackets are nested past the limit of 1,000 levels",
            help,
        ));
    }
    // People put JSX in any JavaScript file, and a file with no name may have types.
    let language = match SourceType::from_extension(extension) {
        Ok(language) if language.is_javascript() => language.with_jsx(true),
        known => known.unwrap_or(SourceType::ts()),
    };
    with_stack(STACK_TO_EVALUATE + STACK_PER_BYTE * text.len(), || {
        let allocator = Allocator::default();
        let options =
            ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, text, language).with_options(options).parse();
        let Some(error) = parsed.diagnostics.errors().next() else { return work(&parsed.program) };
        let at = error.labels.first().map_or(0, |label| label.offset() as usize);
        let message = format!("this script has a syntax error: {}", error.message);
        Err(refusal(
            Span::at(text.floor_char_boundary(at)),
            message,
            error.help.as_deref().unwrap_or("mend it here"),
        ))
    })
}

fn too_deep(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        open > MAX_OPEN_BRACKETS
    })
}

/// What `read` makes of the one expression that `code` is.
fn with_expression<T: Send>(
    code: &str,
    is_xstate: bool,
    read: impl for<'a> FnOnce(&mut Evaluator<'a>, Value<'a>) -> Option<T> + Send,
) -> Option<T> {
    let work = || {
        let allocator = Allocator::default();
        // As a statement, a string alone would be a directive.
        let text = format!("({}\n)", code.trim().trim_end_matches(';'));
        let parsed = Parser::new(&allocator, &text, SourceType::cjs()).parse();
        let [Statement::ExpressionStatement(only)] = &parsed.program.body[..] else { return None };
        let Expression::ParenthesizedExpression(inner) = &only.expression else { return None };
        let mut evaluator = Evaluator::default();
        evaluator.has_global_variables = true;
        let scope = evaluator.add_scope(None);
        for (name, kind) in
            [("context", Kind::Context), ("event", Kind::Event)].into_iter().filter(|_| is_xstate)
        {
            evaluator.define(scope, name, Value::new(kind, Span::default()));
        }
        let value = evaluator.evaluate(&inner.expression, scope);
        read(&mut evaluator, value).filter(|_| !parsed.diagnostics.has_errors())
    };
    match code.len() {
        ..=SHORT => work(),
        length if length <= MAX_EXPRESSION_BYTES => {
            with_stack(STACK_TO_EVALUATE + STACK_PER_BYTE * code.len(), work)
        }
        _ => None,
    }
}

/// An expression of SCXML, if it is over numbers and booleans.
pub fn formula(code: &str) -> Option<Expr> {
    with_expression(code, false, |_, value| value.formula())
}

/// The same for what Stately's tools write between `{{` and `}}`, which may be a function.
pub fn template_formula(code: &str) -> Option<Expr> {
    with_expression(code, true, |evaluator, value| match *value.kind {
        Kind::Function(_) => evaluator.result_for_xstate(&value).formula(),
        _ => value.formula(),
    })
}

/// What `code` says, if it is one string literal without escapes.
pub fn string_literal(code: &str) -> Option<&str> {
    let code = code.trim().trim_end_matches(';');
    let inside = code.get(1..code.len().checked_sub(1)?)?;
    let is_same = |kind: &Kind| matches!(kind, Kind::Text(text) if text == inside);
    with_expression(code, false, |_, value| is_same(&value.kind).then_some(inside))
}
