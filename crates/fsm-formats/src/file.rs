//! The one way that the tools read a chart's file.

use std::io;
use std::path::Path;

use crate::{ImportError, Imported, import};

/// What a chart's file holds.
#[derive(Clone, Debug)]
pub enum ChartFile {
    /// Text in the chart language, which may have errors, and how the file stores it.
    Own(String, Encoding),
    /// A chart in another format.
    Imported(Imported),
}

impl ChartFile {
    /// Its text in the chart language, [with its libraries](fsm_chart::with_libraries). It was read from `path`.
    pub fn source(&self, path: &Path) -> String {
        let (Self::Own(text, _) | Self::Imported(Imported { chart: text, .. })) = self;
        fsm_chart::with_libraries(text, path)
    }

    /// Reads the file at `path`, in any format that [`import()`] knows.
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        let name = path.display().to_string();
        let unreadable = |cause| ImportError::Unreadable { file_name: name.clone(), cause };
        let bytes = fsm_chart::read_bytes(path).map_err(unreadable)?;
        if let Some(imported) = import(&bytes, &name)? {
            return Ok(Self::Imported(imported));
        }
        let (text, encoding) = Encoding::decode(&bytes).map_err(unreadable)?;
        Ok(Self::Own(text, encoding))
    }
}

/// How a file stores its text, so that it can be written back as it was. UTF-8 by default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encoding {
    utf16: Option<fn(u16) -> [u8; 2]>,
    /// Lines end in a carriage return alone, which reading turns into a line feed.
    has_bare_returns: bool,
}

impl Encoding {
    /// The text, and the encoding that gives these very bytes back.
    pub fn decode(bytes: &[u8]) -> io::Result<(String, Self)> {
        let text = fsm_chart::decode(bytes)?;
        let utf16: Option<fn(u16) -> [u8; 2]> = match bytes {
            [0xff, 0xfe, ..] => Some(u16::to_le_bytes),
            [0xfe, 0xff, ..] => Some(u16::to_be_bytes),
            _ => None,
        };
        let has_bare_returns = Self { utf16, has_bare_returns: false }.encode(&text) != bytes;
        Ok((text, Self { utf16, has_bare_returns }))
    }

    /// The bytes of a file that holds `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = text.replace('\n', if self.has_bare_returns { "\r" } else { "\n" });
        match self.utf16 {
            Some(to_bytes) => text.encode_utf16().flat_map(to_bytes).collect(),
            None => text.into(),
        }
    }
}
