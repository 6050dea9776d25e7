//! Messages over two streams. The stock transport ends at the first message that it cannot read, and
//! allocates whatever length a header claims.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc;
use std::thread;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use crate::Server;

/// Serves one client until it leaves. Says whether it asked for a shutdown first.
pub fn serve(input: impl Read + Send + 'static, output: &mut impl Write) -> io::Result<bool> {
    let (sender, bodies) = mpsc::channel();
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while read_body(&mut input).is_some_and(|body| sender.send(body).is_ok()) {}
    });
    let mut server = Server::default();
    while let Ok(first) = bodies.recv() {
        // Keys that came while the last was being checked are checked together.
        for body in [first].into_iter().chain(bodies.try_iter()) {
            match serde_json::from_slice(&body) {
                Ok(Message::Notification(it)) if it.method == "exit" => {
                    return Ok(server.is_shut_down());
                }
                Ok(message) => server.handle(message).iter().try_for_each(|it| it.write(output))?,
                Err(cause) => refuse(&cause, output)?,
            }
        }
        server.diagnostics().iter().try_for_each(|it| it.write(output))?;
    }
    Ok(server.is_shut_down())
}

/// Passes over all that is no header.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

/// A [`Message`] cannot have the null id that this takes.
fn refuse(cause: &serde_json::Error, output: &mut impl Write) -> io::Result<()> {
    let code = if cause.is_data() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code as i32, "message": cause.to_string() } }).to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
