//! Bytes to text, for files as editors really save them.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::{LineIndex, Place, limits};

/// The cause inside an error from [`decode`]: where a text stops being UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotUtf8(pub Place);

impl fmt::Display for NotUtf8 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} is not UTF-8; save the file as UTF-8", self.0.line)
    }
}

impl std::error::Error for NotUtf8 {}

/// The bytes of the file at `path`. One past the limit on text is refused without reading it all.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fsm_platform::fs::open(path)?.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::TEXT_BYTES {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            "the text is over the limit of 16 MB",
        ));
    }
    Ok(bytes)
}

/// The text of the file at `path`: [`read_bytes`], then [`decode`].
pub fn read_text(path: &Path) -> io::Result<String> {
    decode(read_bytes(path)?)
}

/// Reads UTF-8, or UTF-16 with a byte order mark. The mark stays at the start of the text. If every
/// line ends in a bare carriage return, they become line feeds: otherwise one `//` would hide all that follows.
pub fn decode(bytes: impl AsRef<[u8]>) -> io::Result<String> {
    let bytes = bytes.as_ref();
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
        Some(_) if encoding != UTF_8 => {
            Err(invalid("it is damaged UTF-16; save the file as UTF-8"))
        }
        Some(at) => Err(invalid(NotUtf8(LineIndex::new(&text).place(at)))),
        None if text.chars().take(2).any(|c| c == '\0') => {
            Err(invalid("it is binary, or UTF-16 with no byte order mark; save the file as UTF-8"))
        }
        None if text.contains('\n') => Ok(text.into()),
        None => Ok(text.replace('\r', "\n")),
    }
}

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn utf16_needs_its_mark() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let read = |text: &str| decode(Vec::from_iter(text.encode_utf16().flat_map(to_bytes)));
            assert_eq!(read("\u{feff}machine 村民").unwrap(), "\u{feff}machine 村民");
            assert!(read("machine M").unwrap_err().to_string().contains("no byte order mark"));
        }
    }

    #[test]
    fn bare_carriage_returns_end_lines() {
        assert_eq!(decode(b"// a\rb\r").unwrap(), "// a\nb\n");
        assert_eq!(decode(b"// a\r\nb").unwrap(), "// a\r\nb");
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(b"machine M {\n// caf\xe9\n}").unwrap_err();
        assert_eq!(error.to_string(), "line 2 is not UTF-8; save the file as UTF-8");
    }
}
