//! Completion, formatting and rename.

use fsm_chart::Span;
use fsm_chart::syntax::is_name;
use fsm_ide::{Local, Names};
use lsp_types::{
    CompletionItem, CompletionParams, CompletionResponse, CompletionTextEdit,
    DocumentFormattingParams, PrepareRenameResponse, RenameParams, TextDocumentPositionParams,
    TextEdit, WorkspaceEdit,
};

use crate::Server;
use crate::server::Answer;

impl Server {
    pub(crate) fn complete(
        &mut self,
        params: &CompletionParams,
    ) -> Answer<Option<CompletionResponse>> {
        let (file, offset) = self.file_at(&params.text_document_position)?;
        let earlier =
            file.document.text()[..offset].trim_end_matches(|c| is_name(&format!("a{c}")));
        let range = file.positions.range(Span::new(earlier.len(), offset));
        let is_number =
            file.document.text()[earlier.len()..offset].starts_with(|c: char| c.is_ascii_digit());
        let suggestions = if is_number {
            Vec::new()
        } else {
            self.project.completions(&file.path, earlier.len())
        };
        // `->` asks for a list, but nobody writes a target with no space before it.
        let gap = if earlier.ends_with("->") { " " } else { "" };
        let items = suggestions.into_iter().enumerate().map(|(rank, it)| CompletionItem {
            label: it.text.trim_end().to_owned(),
            detail: Some(it.detail),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
                range,
                format!("{gap}{}", it.text),
            ))),
            ..CompletionItem::default()
        });
        Ok(Some(CompletionResponse::Array(items.collect())))
    }

    /// A text with a syntax error stays as it is, with no complaint on each save.
    pub(crate) fn format(
        &mut self,
        params: &DocumentFormattingParams,
    ) -> Answer<Option<Vec<TextEdit>>> {
        let file = self.file(&params.text_document.uri)?;
        Ok(fsm_chart::format(file.document.text()).ok().map(|tidy| file.positions.edits_to(&tidy)))
    }

    pub(crate) fn prepare_rename(
        &mut self,
        params: &TextDocumentPositionParams,
    ) -> Answer<Option<PrepareRenameResponse>> {
        let (file, offset) = self.file_at(params)?;
        let local = Local::at(&file.document, offset).map(|it| it.span);
        let span = local.or_else(|| Some(Names::new(&file.document).at(offset)?.span));
        Ok(span.map(|span| PrepareRenameResponse::Range(file.positions.range(span))))
    }

    pub(crate) fn rename(&mut self, params: &RenameParams) -> Answer<Option<WorkspaceEdit>> {
        let (file, offset) = self.file_at(&params.text_document_position)?;
        let texts = self
            .project
            .rename(&file.path, offset, params.new_name.trim())
            .map_err(|cause| cause.to_string())?;
        let changes = texts.iter().map(|(path, text)| {
            let (uri, positions) =
                self.for_client(path).ok_or_else(|| format!("cannot read {}", path.display()))?;
            Ok((uri, positions.edits_to(text)))
        });
        Ok(Some(WorkspaceEdit::new(changes.collect::<Answer<_>>()?)))
    }
}
