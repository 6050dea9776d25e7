//! `ScxmlEditor` saves its picture in a comment beside the root: a Delphi component stream, in Base64.
//!
//! A component is its class, its name, its properties and its children. A zero ends each list.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::{Document, Node};

const SIGNATURE: &[u8] = b"TPF0";
/// Of components, lists and collections together.
const MAX_DEPTH: usize = 32;

/// The top left corner of each state's box, by its id.
pub type Corners = HashMap<String, [f32; 2]>;

/// Empty if there is no picture, or it cannot be read to its end.
pub fn corners(document: &Document) -> Corners {
    let mut comments = document.root().children().filter(Node::is_comment);
    comments.find_map(|comment| read(comment.text()?)).unwrap_or_default()
}

fn read(comment: &str) -> Option<Corners> {
    let bytes = BASE64_STANDARD.decode(comment.split_whitespace().collect::<String>()).ok()?;
    let mut corners = Corners::new();
    Stream(bytes.strip_prefix(SIGNATURE)?).component(MAX_DEPTH, &mut corners)?;
    Some(corners)
}

enum Value {
    Number(i32),
    Text(String),
    Other,
}

struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn component(&mut self, room: usize, corners: &mut Corners) -> Option<()> {
        let room = room.checked_sub(1)?;
        let class = self.short()?;
        let _name = self.short()?;
        let mut id = None;
        let mut corner = [0.0; 2];
        while !self.ends()? {
            match (self.short()?, self.value(room)?) {
                (b"Id", Value::Text(text)) => id = Some(text),
                (b"X0", Value::Number(x)) => corner[0] = x as f32,
                (b"Y0", Value::Number(y)) => corner[1] = y as f32,
                _ => {}
            }
        }
        // Data, sends and invokes have ids too, which need not differ from those of states.
        let is_state = [&b"TState"[..], b"TParallel", b"TFinal", b"THistory", b"TVirtual"]
            .iter()
            .any(|start| class.starts_with(start));
        corners.extend(id.filter(|_| is_state).map(|id| (id, corner)));
        while !self.ends()? {
            self.component(room, corners)?;
        }
        Some(())
    }

    /// The first byte is the ordinal of Delphi's `TValueType`.
    fn value(&mut self, room: usize) -> Option<Value> {
        let room = room.checked_sub(1)?;
        let text = |bytes| Value::Text(String::from_utf8_lossy(bytes).into_owned());
        let [kind] = self.array()?;
        match kind {
            2 => return Some(Value::Number(i8::from_le_bytes(self.array()?).into())),
            3 => return Some(Value::Number(i16::from_le_bytes(self.array()?).into())),
            4 => return Some(Value::Number(i32::from_le_bytes(self.array()?))),
            6 => return self.short().map(text),
            12 | 20 => return self.long(1).map(text),
            18 => {
                let (text, _) = encoding_rs::UTF_16LE.decode_without_bom_handling(self.long(2)?);
                return Some(Value::Text(text.into_owned()));
            }
            // Null, false, true and nil.
            0 | 8 | 9 | 13 => {}
            // Numbers of other kinds.
            5 => _ = self.take(10)?,
            15 => _ = self.take(4)?,
            16 | 17 | 19 | 21 => _ = self.take(8)?,
            // An identifier, a picture's bytes, and a set.
            7 => _ = self.short()?,
            10 => _ = self.long(1)?,
            11 => while !self.short()?.is_empty() {},
            1 => {
                while !self.ends()? {
                    self.value(room)?;
                }
            }
            14 => self.collection(room)?,
            _ => return None,
        }
        Some(Value::Other)
    }

    /// Each item may have a number, and then has a list of properties.
    fn collection(&mut self, room: usize) -> Option<()> {
        while !self.ends()? {
            if self.0.first() != Some(&1) {
                self.value(room)?;
            }
            self.take(1)?;
            while !self.ends()? {
                self.short()?;
                self.value(room)?;
            }
        }
        Some(())
    }

    /// Takes the zero that ends a list, if that is next.
    fn ends(&mut self) -> Option<bool> {
        let is_end = *self.0.first()? == 0;
        self.take(is_end.into()).map(|_| is_end)
    }

    fn short(&mut self) -> Option<&'a [u8]> {
        let [length] = self.array()?;
        self.take(length.into())
    }

    fn long(&mut self, unit: usize) -> Option<&'a [u8]> {
        let count = usize::try_from(u32::from_le_bytes(self.array()?)).ok()?;
        self.take(count.checked_mul(unit)?)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }
}
