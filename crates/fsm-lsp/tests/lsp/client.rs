//! A client that keeps its own texts, and counts columns by itself.

use std::collections::HashMap;
use std::path::PathBuf;

use fsm_lsp::Server;
use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

pub struct Client {
    server: Server,
    folder: PathBuf,
    _temporary: tempfile::TempDir,
    is_utf8: bool,
    pub texts: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
}

impl Client {
    /// With `files` on disk, and none open.
    pub fn new(encoding: &str, files: &[(&str, &str)]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap().join("my 游戏 #1");
        for (name, text) in files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), text).unwrap();
        }
        let texts = files
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.trim_start_matches('\u{feff}').to_owned()));
        let mut client = Self {
            server: Server::default(),
            folder,
            _temporary: temporary,
            is_utf8: encoding == "utf-8",
            texts: texts.collect(),
            diagnostics: HashMap::new(),
        };
        let params = json!({ "rootUri": client.uri(""), "capabilities": { "general": { "positionEncodings": [encoding] } } });
        assert_eq!(
            client.request("initialize", params).unwrap()["capabilities"]["positionEncoding"],
            encoding
        );
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let path =
            self.folder.join(name).to_str().unwrap().trim_start_matches(r"\\?\").replace('\\', "/");
        let parts = path
            .trim_start_matches('/')
            .split('/')
            .map(|it| utf8_percent_encode(it, NON_ALPHANUMERIC).to_string());
        format!("file:///{}", Vec::from_iter(parts).join("/"))
    }

    fn name_of(&self, uri: &str) -> String {
        let decoded = |uri: &str| {
            percent_encoding::percent_decode_str(uri).decode_utf8().unwrap().into_owned()
        };
        self.texts.keys().find(|name| decoded(&self.uri(name)) == decoded(uri)).unwrap().clone()
    }

    fn send(&mut self, message: Message) -> Option<Result<Value, String>> {
        let mut answer = None;
        for message in [self.server.handle(message), self.server.diagnostics()].concat() {
            match message {
                Message::Response(it) => answer = Some(it.response_result.map_err(|it| it.message)),
                Message::Notification(it) if it.method.ends_with("Diagnostics") => {
                    self.diagnostics.insert(
                        self.name_of(it.params["uri"].as_str().unwrap()),
                        it.params["diagnostics"].clone(),
                    );
                }
                _ => {}
            }
        }
        answer
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.to_owned(), params).into()).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(format!("textDocument/{method}"), params).into());
    }

    pub fn open(&mut self, name: &str) {
        let text = &self.texts[name];
        self.notify("didOpen", json!({ "textDocument": { "uri": self.uri(name), "languageId": "fsm", "version": 1, "text": text } }));
    }

    pub fn set_text(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        self.notify("didChange", json!({ "textDocument": { "uri": self.uri(name), "version": 2 }, "contentChanges": [{ "text": text }] }));
    }

    fn width(&self, text: &str) -> usize {
        if self.is_utf8 { text.len() } else { text.encode_utf16().count() }
    }

    /// `near` is a piece of the text with `^` at the place.
    pub fn position(&self, name: &str, near: &str) -> Value {
        let text = &self.texts[name];
        let before =
            &text[..text.find(&near.replace('^', "")).expect(near) + near.find('^').unwrap()];
        json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) })
    }

    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        near: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let position = self.position(name, near);
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    fn range(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        let text = &self.texts[name];
        let offset = |position: &Value| {
            let start: usize = text
                .split_inclusive('\n')
                .take(position["line"].as_u64().unwrap() as usize)
                .map(str::len)
                .sum();
            (start..=text.len())
                .find(|&end| {
                    text.get(start..end).is_some_and(|it| position["character"] == self.width(it))
                })
                .unwrap()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    pub fn slice(&self, name: &str, range: &Value) -> &str {
        &self.texts[name][self.range(name, range)]
    }

    /// `file:line text`
    pub fn show(&self, location: &Value) -> String {
        let name = self.name_of(location["uri"].as_str().unwrap());
        format!(
            "{name}:{} {}",
            location["range"]["start"]["line"].as_u64().unwrap() + 1,
            self.slice(&name, &location["range"])
        )
    }

    /// `code text`
    pub fn problems(&self, name: &str) -> Vec<String> {
        let all = self.diagnostics[name].as_array().unwrap().iter();
        all.map(|it| format!("{} {}", it["code"].as_str().unwrap(), self.slice(name, &it["range"])))
            .collect()
    }

    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.texts[name].clone();
        for edit in edits.as_array().unwrap().iter().rev() {
            text.replace_range(self.range(name, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name_of(uri);
            let text = self.edited(&name, edits);
            self.set_text(&name, &text);
        }
    }
}
