use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response, Server};

pub fn serve(dist: &Path, port: u16) -> Result<()> {
    fs::metadata(dist).context("the site has not been built")?;
    let server = Server::http(("127.0.0.1", port)).map_err(|cause| {
        anyhow!("cannot serve on port {port}: {cause}. Name another with --port")
    })?;
    println!("Open http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        // A browser that has gone away needs no answer.
        _ = match find(dist, request.url()) {
            Some(response) => request.respond(response.with_chunked_threshold(usize::MAX)),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}

fn find(dist: &Path, url: &str) -> Option<Response<File>> {
    let name = url.split('?').next()?.strip_prefix('/')?;
    let name = if name.is_empty() { "index.html" } else { name };
    // Only what the folder lists is served, so no path leads out of it.
    let path = fs::read_dir(dist).ok()?.flatten().find(|it| it.file_name() == name)?.path();
    let kind = match path.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let header = Header::from_bytes("Content-Type", kind).ok()?;
    Some(Response::from_file(File::open(path).ok()?).with_header(header))
}
