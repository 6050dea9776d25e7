//! Hover, definition, references, the outline and folding.

use fsm_ide::{Heading, NameKind};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, FoldingRange, FoldingRangeKind,
    FoldingRangeParams, GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents,
    HoverParams, Location, MarkupContent, MarkupKind, ReferenceParams, SymbolKind,
};

use crate::Server;
use crate::positions::Positions;
use crate::server::Answer;

impl Server {
    pub(crate) fn hover(&mut self, params: &HoverParams) -> Answer<Option<Hover>> {
        let (file, offset) = self.file_at(&params.text_document_position_params)?;
        Ok(fsm_ide::hover(&file.document, offset).map(|hover| {
            let value =
                [vec![format!("```fsm\n{}\n```", hover.code)], hover.notes].concat().join("\n\n");
            let contents =
                HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
            Hover { contents, range: Some(file.positions.range(hover.span)) }
        }))
    }

    pub(crate) fn definition(
        &mut self,
        params: &GotoDefinitionParams,
    ) -> Answer<Option<GotoDefinitionResponse>> {
        let (file, offset) = self.file_at(&params.text_document_position_params)?;
        let found = self.project.definition(&file.path, offset);
        Ok(self.locations(found.as_slice()).pop().map(GotoDefinitionResponse::Scalar))
    }

    pub(crate) fn references(&mut self, params: &ReferenceParams) -> Answer<Option<Vec<Location>>> {
        let (file, offset) = self.file_at(&params.text_document_position)?;
        Ok(self.project.references(&file.path, offset).map(|(declared, uses)| {
            let declared = params.context.include_declaration.then_some(declared);
            self.locations(&Vec::from_iter(declared.into_iter().chain(uses)))
        }))
    }

    pub(crate) fn outline(
        &mut self,
        params: &DocumentSymbolParams,
    ) -> Answer<Option<DocumentSymbolResponse>> {
        let file = self.file(&params.text_document.uri)?;
        Ok(Some(DocumentSymbolResponse::Nested(symbols(
            fsm_ide::outline(&file.document),
            &file.positions,
        ))))
    }

    pub(crate) fn folds(
        &mut self,
        params: &FoldingRangeParams,
    ) -> Answer<Option<Vec<FoldingRange>>> {
        let file = self.file(&params.text_document.uri)?;
        let folds = fsm_ide::folds(&file.document).into_iter().map(|(span, is_comment)| {
            let range = file.positions.range(span);
            FoldingRange {
                start_line: range.start.line,
                // The closing brace stays in view.
                end_line: range.end.line.saturating_sub(u32::from(!is_comment)),
                kind: is_comment.then_some(FoldingRangeKind::Comment),
                ..FoldingRange::default()
            }
        });
        Ok(Some(folds.filter(|it| it.start_line < it.end_line).collect()))
    }
}

#[expect(deprecated, reason = "the struct cannot be made without that field")]
fn symbols(headings: Vec<Heading>, positions: &Positions) -> Vec<DocumentSymbol> {
    let symbol = |heading: Heading| DocumentSymbol {
        name: heading.name,
        detail: heading.kind.is_none().then(|| "test".to_owned()),
        kind: match heading.kind {
            Some(NameKind::State) => SymbolKind::STRUCT,
            Some(NameKind::Behaviour) => SymbolKind::CLASS,
            Some(NameKind::Event) => SymbolKind::EVENT,
            Some(NameKind::Variable | NameKind::Argument) => SymbolKind::VARIABLE,
            Some(NameKind::Constant) => SymbolKind::CONSTANT,
            Some(NameKind::Enum) => SymbolKind::ENUM,
            Some(NameKind::Variant) => SymbolKind::ENUM_MEMBER,
            Some(NameKind::Function) => SymbolKind::FUNCTION,
            None => SymbolKind::METHOD,
        },
        tags: None,
        deprecated: None,
        range: positions.range(heading.span),
        selection_range: positions.range(heading.name_span),
        children: Some(symbols(heading.children, positions)),
    };
    headings.into_iter().map(symbol).collect()
}
