//! Bytes to text, and text to an XML tree.

use std::io;

use encoding_rs::{Encoding, UTF_8};
use fsm_chart::{Code, Diagnostic, Span, limits};
use roxmltree::{Document, Error, ParsingOptions};

use crate::{ImportFailure, past_limit, within_limit};

/// The text of a document, by its byte order mark or else the encoding that its declaration names.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let invalid = |message: String| io::Error::new(io::ErrorKind::InvalidData, message);
    let Some(label) = declared_encoding(&bytes) else { return fsm_chart::decode(bytes) };
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Err(invalid(format!(
            "the encoding {label:?} is not known; save the file as UTF-8"
        )));
    };
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    if encoding.output_encoding() == UTF_8 {
        return fsm_chart::decode(bytes);
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    text.map(String::from).ok_or_else(|| {
        invalid(format!("it is not the {label} that it declares; save the file as UTF-8"))
    })
}

fn declared_encoding(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    rest.split(['"', '\'']).nth(1)
}

pub fn parse(text: &str) -> Result<Document<'_>, ImportFailure> {
    within_limit(text)?;
    refuse_vast_entities(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))
}

/// The XML parser bounds how entities nest, but not how much text they expand to.
fn refuse_vast_entities(text: &str) -> Result<(), ImportFailure> {
    const KEYWORD: &str = "<!ENTITY";
    /// How many references the parser follows inside one entity.
    const MAX_NESTED: usize = 256;
    let references = text.matches('&').count().max(1);
    let mut declared_bytes = 0_usize;
    let mut repeats = 1;
    for (start, _) in text.match_indices(KEYWORD) {
        let declaration = through_first_string(&text[start..]);
        declared_bytes += declaration.len();
        if declaration.contains('&') {
            repeats = MAX_NESTED;
        }
        if declared_bytes.saturating_mul(references).saturating_mul(repeats) > limits::TEXT_BYTES {
            let message = "these entities could expand past the limit of 16 MB of text";
            return Err(past_limit(
                Span::new(start, start + KEYWORD.len()),
                message,
                "write their values in place",
            ));
        }
    }
    Ok(())
}

fn through_first_string(text: &str) -> &str {
    let close = text
        .find(['"', '\''])
        .and_then(|open| Some(open + 1 + text[open + 1..].find(&text[open..=open])?));
    close.map_or(text, |close| &text[..close])
}

fn malformed(text: &str, error: &Error) -> ImportFailure {
    let place = error.pos();
    let offset = match error {
        Error::AttributesLimitReached | Error::NamespacesLimitReached => {
            let message = format!("the document is past a limit of the XML parser: {error}");
            return past_limit(Span::at(0), message, "remove those that the chart does not need");
        }
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode => text.trim_end().len(),
        _ => {
            let line: usize =
                text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
            text[line..]
                .char_indices()
                .nth(place.col as usize - 1)
                .map_or(text.len(), |(at, _)| line + at)
        }
    };
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    let error = Diagnostic::error(
        Code::Syntax,
        Span::at(offset),
        format!("this is not well-formed XML: {cause}"),
    );
    error.help("mend the XML here, or save the file again from the editor that made it").into()
}
