//! Keeps the open files, and hands each message to what answers it.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_ide::Project;
use fsm_ide::edit::Document;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notes, Notification as _};
use lsp_types::request as requests;
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentPositionParams, Uri,
};
use serde_json::{Value, from_value};

use crate::positions::{Encoding, Positions};
use crate::{capabilities, uri};

/// Why a request is not carried out, in words for the user.
pub(crate) type Answer<T> = Result<T, String>;

type Refusal = (ErrorCode, String);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Uninitialized,
    Running,
    ShutDown,
}

pub(crate) struct OpenFile {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    /// Of the tests that have been run since it last changed, by their names.
    pub failures: HashMap<String, fsm_chart::Diagnostic>,
}

/// A language server with no streams: messages in, messages out.
#[derive(Default)]
pub struct Server {
    stage: Stage,
    encoding: Encoding,
    watch_request: Option<Request>,
    pub(crate) project: Project,
    pub(crate) open: HashMap<PathBuf, OpenFile>,
    /// The files whose diagnostics the client does not have yet.
    pub(crate) stale: BTreeSet<PathBuf>,
    pub(crate) outbox: Vec<Message>,
}

/// A file that a request is about.
pub(crate) struct File {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub positions: Positions,
}

impl Server {
    /// What is to be sent in return. [`diagnostics`](Self::diagnostics) may wait until no message does.
    pub fn handle(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let failed = |_| {
                    Err((ErrorCode::InternalError, format!("`{method}` met a bug in the server")))
                };
                let response =
                    match catch_unwind(AssertUnwindSafe(|| self.request(&method, params)))
                        .unwrap_or_else(failed)
                    {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, cause)) => Response::new_err(id, code as i32, cause),
                    };
                self.outbox.push(response.into());
            }
            // The protocol has no way to refuse a notification.
            Message::Notification(it) if self.stage == Stage::Running => _ = self.notification(it),
            _ => {}
        }
        std::mem::take(&mut self.outbox)
    }

    pub fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        use requests::*;
        match (self.stage, method) {
            (Stage::Uninitialized, Initialize::METHOD) => Ok(self.initialize(&params)),
            (Stage::Uninitialized, _) => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (Stage::ShutDown, _) | (_, Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, Completion::METHOD) => self.answer::<Completion>(params, Self::complete),
            (_, HoverRequest::METHOD) => self.answer::<HoverRequest>(params, Self::hover),
            (_, GotoDefinition::METHOD) => self.answer::<GotoDefinition>(params, Self::definition),
            (_, References::METHOD) => self.answer::<References>(params, Self::references),
            (_, DocumentSymbolRequest::METHOD) => {
                self.answer::<DocumentSymbolRequest>(params, Self::outline)
            }
            (_, FoldingRangeRequest::METHOD) => {
                self.answer::<FoldingRangeRequest>(params, Self::folds)
            }
            (_, SemanticTokensFullRequest::METHOD) => {
                self.answer::<SemanticTokensFullRequest>(params, Self::semantic_tokens)
            }
            (_, Formatting::METHOD) => self.answer::<Formatting>(params, Self::format),
            (_, CodeActionRequest::METHOD) => {
                self.answer::<CodeActionRequest>(params, Self::code_actions)
            }
            (_, PrepareRenameRequest::METHOD) => {
                self.answer::<PrepareRenameRequest>(params, Self::prepare_rename)
            }
            (_, Rename::METHOD) => self.answer::<Rename>(params, Self::rename),
            (_, CodeLensRequest::METHOD) => self.answer::<CodeLensRequest>(params, Self::lenses),
            (_, ExecuteCommand::METHOD) => self.answer::<ExecuteCommand>(params, Self::execute),
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    fn answer<R: requests::Request>(
        &mut self,
        params: Value,
        answer: fn(&mut Self, &R::Params) -> Answer<R::Result>,
    ) -> Result<Value, Refusal> {
        let params =
            from_value(params).map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))?;
        let result = answer(self, &params).map_err(|cause| (ErrorCode::RequestFailed, cause))?;
        serde_json::to_value(result).map_err(|cause| (ErrorCode::InternalError, cause.to_string()))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Running;
        self.encoding = capabilities::encoding(params);
        self.project = Project::new(capabilities::folders(params));
        self.watch_request = capabilities::watch_request(params);
        capabilities::of_server(self.encoding)
    }

    fn notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        match &*method {
            notes::Initialized::METHOD => {
                self.outbox.extend(self.watch_request.take().map(Message::from));
            }
            notes::DidOpenTextDocument::METHOD => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.set_text(opened.uri, opened.version, opened.text);
            }
            notes::DidChangeTextDocument::METHOD => self.change(from_value(params)?),
            notes::DidCloseTextDocument::METHOD => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                let path = uri::to_path(&uri);
                self.open.remove(&path);
                self.stale.extend(self.project.set_text(&path, None));
                self.notify::<notes::PublishDiagnostics>(lsp_types::PublishDiagnosticsParams::new(
                    uri,
                    Vec::new(),
                    None,
                ));
            }
            notes::DidSaveTextDocument::METHOD | notes::DidChangeWatchedFiles::METHOD => {
                self.stale.extend(self.project.refresh());
            }
            _ => {}
        }
        Ok(())
    }

    fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let mut text = self.project.text(&uri::to_path(&text_document.uri)).unwrap_or_default();
        for change in content_changes {
            let span =
                change.range.map(|range| Positions::new(&text, false, self.encoding).span(range));
            text.replace_range(span.map_or(0..text.len(), |it| it.range()), &change.text);
        }
        self.set_text(text_document.uri, text_document.version, text);
    }

    fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        let path = uri::to_path(&uri);
        self.open.insert(path.clone(), OpenFile { uri, version, failures: HashMap::new() });
        for changed in self.project.set_text(&path, Some(text)) {
            self.open.entry(changed.clone()).and_modify(|it| it.failures.clear());
            self.stale.insert(changed);
        }
    }

    pub(crate) fn notify<N: notes::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.to_owned(), params).into());
    }

    pub(crate) fn file(&mut self, uri: &Uri) -> Answer<File> {
        let path = uri::to_path(uri);
        let document = self
            .project
            .document(&path)
            .ok_or_else(|| format!("cannot read {}", path.display()))?;
        Ok(File { positions: self.positions(&path, document.text()), path, document })
    }

    pub(crate) fn file_at(&mut self, place: &TextDocumentPositionParams) -> Answer<(File, usize)> {
        let file = self.file(&place.text_document.uri)?;
        let offset = file.positions.offset(place.position);
        Ok((file, offset))
    }

    fn positions(&self, path: &Path, text: &str) -> Positions {
        Positions::new(text, !self.open.contains_key(path), self.encoding)
    }

    /// How the client knows the file at `path`.
    pub(crate) fn for_client(&self, path: &Path) -> Option<(Uri, Positions)> {
        let uri = self.open.get(path).map(|it| it.uri.clone()).or_else(|| uri::from_path(path))?;
        Some((uri, self.positions(path, &self.project.text(path)?)))
    }

    pub(crate) fn locations(&self, places: &[fsm_ide::Location]) -> Vec<lsp_types::Location> {
        let mut found = Vec::new();
        for of_file in places.chunk_by(|a, b| a.path == b.path) {
            if let Some((uri, positions)) = self.for_client(&of_file[0].path) {
                found.extend(
                    of_file
                        .iter()
                        .map(|it| lsp_types::Location::new(uri.clone(), positions.range(it.span))),
                );
            }
        }
        found
    }
}
