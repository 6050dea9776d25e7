//! Bytes to text, for files as editors really save them.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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
    File::open(path)?.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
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

/// Reads UTF-8 or UTF-16. A byte order mark stays at the start of the text. If every line ends in
/// a bare carriage return, they become line feeds: otherwise one `//` would hide all that follows.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let text = unicode(bytes)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn unicode(bytes: Vec<u8>) -> io::Result<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let good = String::from_utf8_lossy(good);
                invalid(NotUtf8(LineIndex::new(&good).place(good.len())))
            });
        }
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok()
        .filter(|_| odd_byte.is_empty())
        .ok_or_else(|| invalid("it is damaged UTF-16; save the file as UTF-8"))
}

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn utf16_reads_with_or_without_its_mark() {
        for text in ["machine 村民", "\u{feff}machine 村民"] {
            assert_eq!(
                decode(text.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap(),
                text
            );
            assert_eq!(
                decode(text.encode_utf16().flat_map(u16::to_be_bytes).collect()).unwrap(),
                text
            );
        }
    }

    #[test]
    fn bare_carriage_returns_end_lines() {
        assert_eq!(decode(b"// a\rb\r".to_vec()).unwrap(), "// a\nb\n");
        assert_eq!(decode(b"// a\r\nb".to_vec()).unwrap(), "// a\r\nb");
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(b"machine M {\n// caf\xe9\n}".to_vec()).unwrap_err();
        assert_eq!(error.to_string(), "line 2 is not UTF-8; save the file as UTF-8");
    }
}
