//! `machine! { machine Door { … } }`. The tokens are written out as text, so that the one parser
//! reads them, and each problem's place is mapped back to the tokens.

use fsm_chart::Diagnostic;
use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

use crate::{file, report};

pub fn expand(input: TokenStream) -> TokenStream {
    let mut flat = TokenText::default();
    flat.push_all(input);
    let place = file::in_crate("machine!");
    let analysis = file::analyze(&fsm_chart::with_libraries(&flat.text, &place));
    let chart = &analysis.chart;
    let problems =
        analysis.diagnostics.iter().map(|diagnostic| match chart.use_line_for(diagnostic.span) {
            Some(line) => {
                let (first, last) = flat.spans(line);
                let rendered =
                    fsm_chart::Renderer::new("machine!", &chart.source).render(diagnostic);
                report::emit(
                    diagnostic,
                    rendered.split_once(": ").map_or(&*rendered, |it| it.1),
                    first,
                    last,
                )
            }
            None => {
                let (first, last) = flat.spans(diagnostic.span);
                report::emit(diagnostic, &message(diagnostic, chart), first, last)
            }
        });
    let machine = (!analysis.has_errors()).then(|| {
        if chart.is_library {
            let message = "this has no machine: a library is a file of its own, for `library!`";
            return report::error(message, Span::call_site(), Span::call_site());
        }
        // The tidy text is what the table carries, and what its guards are quoted from.
        let own = fsm_chart::format(&flat.text).unwrap_or_else(|_| flat.text.clone());
        fsm_codegen::generate(
            &fsm_chart::analyze(&(own + &chart.source[flat.text.len()..])).chart,
            None,
        )
    });
    let dependencies = file::depend_on_libraries(chart, &place);
    quote!(#dependencies #(#problems)* #machine)
}

fn message(diagnostic: &Diagnostic, chart: &fsm_chart::Chart) -> String {
    let mut message = diagnostic.message.clone();
    if let Some((span, note)) = &diagnostic.related {
        message += &format!("\nnote: see `{}`: {note}", chart.excerpt(*span));
    }
    for &span in &diagnostic.used_at {
        message += &format!("\nnote: in the use `{}`", chart.excerpt(span));
    }
    if let Some(help) = &diagnostic.help {
        message += &format!("\nhelp: {help}");
    }
    message
}

#[derive(Default)]
struct TokenText {
    text: String,
    /// Where each token starts in the text.
    tokens: Vec<(usize, Span)>,
}

impl TokenText {
    fn spans(&self, span: fsm_chart::Span) -> (Span, Span) {
        let at = |offset: usize| {
            let started =
                &self.tokens[..self.tokens.partition_point(|&(start, _)| start <= offset)];
            started.last().map_or_else(Span::call_site, |&(_, span)| span)
        };
        (at(span.start), at(span.end.saturating_sub(1).max(span.start)))
    }

    fn push(&mut self, text: &str, span: Span, gap: &str) {
        self.tokens.push((self.text.len(), span));
        self.text.push_str(text);
        self.text.push_str(gap);
    }

    fn push_all(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        while let [token, later @ ..] = rest {
            rest = later;
            match token {
                TokenTree::Punct(hash)
                    if let Some(docs) =
                        later.first().and_then(docs).filter(|_| hash.as_char() == '#') =>
                {
                    docs.split('\n')
                        .for_each(|line| self.push(&format!("\n///{line}"), hash.span(), ""));
                    self.text.push('\n');
                    rest = &later[1..];
                }
                TokenTree::Punct(punct) => {
                    let gap = match punct.spacing() {
                        _ if punct.as_char() == ';' => "\n",
                        Spacing::Joint => "",
                        Spacing::Alone => " ",
                    };
                    self.push(&punct.to_string(), punct.span(), gap);
                }
                TokenTree::Group(group) => self.push_group(group),
                TokenTree::Ident(_) | TokenTree::Literal(_) => {
                    self.push(&token.to_string(), token.span(), " ");
                }
            }
        }
    }

    fn push_group(&mut self, group: &Group) {
        let (open, close, gap) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")", ""),
            Delimiter::Bracket => ("[", "]", ""),
            Delimiter::Brace => ("{", "}", "\n"),
            // An `$expr` of `macro_rules!` binds as one, so `$a * 2` must not come apart.
            Delimiter::None if has_operator(group) => ("(", ")", ""),
            Delimiter::None => return self.push_all(group.stream()),
        };
        self.push(open, group.span_open(), gap);
        self.push_all(group.stream());
        self.push(close, group.span_close(), if gap.is_empty() { " " } else { gap });
    }
}

fn has_operator(group: &Group) -> bool {
    group.stream().into_iter().any(|token| match token {
        TokenTree::Punct(punct) => "+-*/%<>!&|=".contains(punct.as_char()),
        TokenTree::Ident(word) => word == "as",
        _ => false,
    })
}

/// The text of `[doc = "…"]`, which is how `///` arrives.
fn docs(token: &TokenTree) -> Option<String> {
    let TokenTree::Group(group) = token else { return None };
    match &group.stream().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(doc), TokenTree::Punct(_), TokenTree::Literal(text)] if doc == "doc" => {
            fsm_chart::syntax::unquote(&text.to_string())
        }
        _ => None,
    }
}
