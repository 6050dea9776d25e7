//! Problems, and the code actions that mend them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_chart::{Code, Lint, Span};
use fsm_ide::Location;
use lsp_server::Message;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString,
    PublishDiagnosticsParams, WorkspaceEdit,
};

use crate::Server;
use crate::server::{Answer, File};

/// Each fix is tried before it is offered, so a selection of the whole file gets only the first few.
const MAX_MENDED: usize = 10;

impl Server {
    /// The diagnostics of each open file that a change has borne on since this was last asked.
    pub fn diagnostics(&mut self) -> Vec<Message> {
        while let Some(path) = self.stale.pop_first() {
            let Some((uri, version)) = self.open.get(&path).map(|it| (it.uri.clone(), it.version))
            else {
                continue;
            };
            let found = catch_unwind(AssertUnwindSafe(|| {
                self.file(&uri).map(|file| self.diagnostics_of(&file))
            }));
            if let Ok(Ok(diagnostics)) = found {
                self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                    uri,
                    diagnostics,
                    Some(version),
                ));
            }
        }
        std::mem::take(&mut self.outbox)
    }

    fn diagnostics_of(&mut self, file: &File) -> Vec<Diagnostic> {
        let renames = self.project.unmarked_renames(&file.path);
        let problems = file.document.problems.iter().chain(self.open[&file.path].failures.values());
        let problems = problems.map(|problem| self.diagnostic(file, problem));
        problems.chain(renames.iter().map(|(span, was)| old_name(file, *span, was))).collect()
    }

    fn diagnostic(&self, file: &File, problem: &fsm_chart::Diagnostic) -> Diagnostic {
        let uses = problem.used_at.iter().map(|&span| (span, "used here".to_owned()));
        let related = problem.related.iter().cloned().chain(uses).filter_map(|(span, message)| {
            let location = match file.document.holds(span) {
                true => lsp_types::Location::new(
                    self.open.get(&file.path)?.uri.clone(),
                    file.positions.range(span),
                ),
                false => self
                    .locations(&[Location::of(&file.document.expanded, &file.path, span)])
                    .pop()?,
            };
            Some(DiagnosticRelatedInformation { location, message })
        });
        let is_error = problem.is_error() || problem.fails_the_build();
        Diagnostic {
            range: file.positions.range(problem.span),
            severity: Some(if is_error {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(problem.code.name().to_owned())),
            source: Some("fsm".to_owned()),
            message: Vec::from_iter([&*problem.message].into_iter().chain(problem.help.as_deref()))
                .join("\n"),
            related_information: Some(Vec::from_iter(related)).filter(|it| !it.is_empty()),
            tags: (problem.code == Code::Lint(Lint::Unused))
                .then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }

    pub(crate) fn code_actions(
        &mut self,
        params: &CodeActionParams,
    ) -> Answer<Option<CodeActionResponse>> {
        let file = self.file(&params.text_document.uri)?;
        let asked = file.positions.span(params.range);
        let touches = |span: Span| span.start <= asked.end && asked.start <= span.end;
        let mut fixes = Vec::new();
        for problem in file.document.problems.iter().filter(|it| touches(it.span)).take(MAX_MENDED)
        {
            let diagnostic = self.diagnostic(&file, problem);
            fixes.extend(
                self.project
                    .fixes(&file.path, problem)
                    .into_iter()
                    .map(|(title, text)| (title, text, diagnostic.clone())),
            );
        }
        for (span, was) in
            self.project.unmarked_renames(&file.path).into_iter().filter(|it| touches(it.0))
        {
            let text = self
                .project
                .with_old_name(&Location { path: file.path.clone(), span }, was.clone());
            fixes.extend(
                text.map(|text| (format!("Add #[was({was})]"), text, old_name(&file, span, &was))),
            );
        }
        let actions = fixes.into_iter().map(|(title, text, diagnostic)| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new(
                [(params.text_document.uri.clone(), file.positions.edits_to(&text))].into(),
            )),
            ..CodeAction::default()
        });
        Ok(Some(actions.map(Into::into).collect()))
    }
}

fn old_name(file: &File, span: Span, was: &str) -> Diagnostic {
    Diagnostic {
        range: file.positions.range(span),
        severity: Some(DiagnosticSeverity::INFORMATION),
        code: Some(NumberOrString::String("renamed".to_owned())),
        source: Some("fsm".to_owned()),
        message: format!(
            "saves and running agents know this as `{was}`\n`#[was({was})]` keeps them going"
        ),
        ..Diagnostic::default()
    }
}
