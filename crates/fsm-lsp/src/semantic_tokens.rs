//! Colours by meaning. They are enough by themselves, for an editor with no grammar.

use fsm_chart::Span;
use fsm_chart::syntax::{BUILTIN_EVENTS, BUILTIN_TYPES, RESERVED, Role, Token, TokenKind};
use fsm_ide::{NameKind, Names};
use lsp_types::{
    Position, SemanticToken, SemanticTokens, SemanticTokensParams, SemanticTokensResult,
};

use crate::Server;
use crate::server::Answer;

pub const TYPES: [&str; 13] = [
    "keyword",
    "comment",
    "string",
    "number",
    "type",
    "struct",
    "class",
    "event",
    "variable",
    "parameter",
    "enum",
    "enumMember",
    "function",
];
pub const MODIFIERS: [&str; 2] = ["declaration", "readonly"];

impl Server {
    pub(crate) fn semantic_tokens(
        &mut self,
        params: &SemanticTokensParams,
    ) -> Answer<Option<SemanticTokensResult>> {
        let file = self.file(&params.text_document.uri)?;
        let text = file.document.text();
        let names = Names::new(&file.document);
        let mut data = Vec::new();
        let mut last = Position::default();
        for token in file.document.tokens() {
            let Some((name, token_modifiers_bitset)) = classify(token, text, &names) else {
                continue;
            };
            let token_type = TYPES.iter().position(|&it| it == name).unwrap_or_default() as u32;
            for span in lines_of(token.span, text) {
                let range = file.positions.range(span);
                let delta_line = range.start.line - last.line;
                let delta_start =
                    range.start.character - if delta_line == 0 { last.character } else { 0 };
                data.push(SemanticToken {
                    delta_line,
                    delta_start,
                    length: range.end.character - range.start.character,
                    token_type,
                    token_modifiers_bitset,
                });
                last = range.start;
            }
        }
        Ok(Some(SemanticTokens { result_id: None, data }.into()))
    }
}

/// Few clients take a token of several lines.
fn lines_of(span: Span, text: &str) -> impl Iterator<Item = Span> {
    let lines = text[span.range()].split(['\r', '\n']).scan(span.start, |start, line| {
        let found = Span::new(*start, *start + line.len());
        *start = found.end + 1;
        Some(found)
    });
    lines.filter(|line| line.start < line.end)
}

fn classify(token: &Token, text: &str, names: &Names) -> Option<(&'static str, u32)> {
    if let Some(name) = names.at(token.span.start).filter(|it| it.span == token.span) {
        let ty = match name.kind() {
            NameKind::State => "struct",
            NameKind::Behaviour => "class",
            NameKind::Event => "event",
            NameKind::Variable | NameKind::Constant => "variable",
            NameKind::Argument => "parameter",
            NameKind::Enum => "enum",
            NameKind::Variant => "enumMember",
            NameKind::Function => "function",
        };
        return Some((
            ty,
            u32::from(name.declared() == name.span)
                | u32::from(name.kind() == NameKind::Constant) << 1,
        ));
    }
    let word = &text[token.span.range()];
    let ty = match token.kind {
        TokenKind::Comment => "comment",
        TokenKind::Text => "string",
        TokenKind::Number => "number",
        TokenKind::Word if token.role == Role::Keyword || RESERVED.contains(&word) => "keyword",
        TokenKind::Word if BUILTIN_TYPES.contains(&word) => "type",
        TokenKind::Word if BUILTIN_EVENTS.contains(&word) || word == "failed" => "event",
        TokenKind::Word if text[token.span.end..].starts_with('(') => "function",
        _ => return None,
    };
    Some((ty, 0))
}
