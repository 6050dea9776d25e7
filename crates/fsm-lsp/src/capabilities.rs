//! What the client and the server tell each other that they can do.

use line_index::WideEncoding;
use serde_json::{Value, json};

use crate::positions::Encoding;
use crate::{commands, semantic_tokens};

/// `params` are read as JSON, so that a part which is odd does not spoil the rest.
pub fn encoding(params: &Value) -> Encoding {
    let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
    (!offered.is_some_and(|all| all.iter().any(|it| it == "utf-8"))).then_some(WideEncoding::Utf16)
}

pub fn folders(params: &Value) -> Vec<std::path::PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let uris = listed.chain([&params["rootUri"]]).filter_map(|it| it.as_str()?.parse().ok());
    let mut folders = Vec::from_iter(uris.map(|uri| crate::uri::to_path(&uri)));
    folders.dedup();
    folders
}

/// The request that has the client tell of changes on disk, if it can.
pub fn watch_request(params: &Value) -> Option<lsp_server::Request> {
    let method = "workspace/didChangeWatchedFiles";
    let registration = json!({ "id": method, "method": method, "registerOptions": { "watchers": [{ "globPattern": "**/*.fsm" }] } });
    (params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true)
        .then(|| {
            lsp_server::Request::new(
                0.into(),
                "client/registerCapability".into(),
                json!({ "registrations": [registration] }),
            )
        })
}

pub fn of_server(encoding: Encoding) -> Value {
    json!({
        "serverInfo": { "name": "fsm", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": if encoding.is_some() { "utf-16" } else { "utf-8" },
            "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
            "completionProvider": { "triggerCharacters": [".", ":", "(", ">"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "renameProvider": { "prepareProvider": true },
            "codeLensProvider": {},
            "executeCommandProvider": { "commands": commands::ALL },
            "semanticTokensProvider": {
                "full": true,
                "legend": { "tokenTypes": semantic_tokens::TYPES, "tokenModifiers": semantic_tokens::MODIFIERS },
            },
        },
    })
}
