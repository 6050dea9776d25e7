//! Numbers, sections and values as bytes. Reading gives `None` at anything that is not there.

use fsm_core::{EnumId, Type, Value};
use integer_encoding::VarInt;

use super::limits::MAX_LIST_LENGTH;
use crate::Kind;

pub trait Encode {
    /// Seven bits a byte, the lowest first.
    fn number(&mut self, number: u64);

    /// Its length, then its bytes.
    fn section(&mut self, bytes: &[u8]);

    /// Zigzag, so that small numbers of either sign are short.
    fn signed(&mut self, number: i64);

    /// Zero for none.
    fn optional(&mut self, number: Option<u32>) {
        self.number(number.map_or(0, |number| u64::from(number) + 1));
    }

    #[inline]
    fn kind(&mut self, kind: Kind) {
        self.number(kind_code(kind));
    }

    #[inline]
    fn value(&mut self, value: Value) {
        self.kind(Kind::Value(value.ty()));
        self.signed(value.to_bits() as i64);
    }

    #[inline]
    fn list<T>(&mut self, items: &[T], mut put: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        for item in items {
            put(self, item);
        }
    }

    #[inline]
    fn values(&mut self, values: &[Value]) {
        self.list(values, |out, &value| out.value(value));
    }
}

/// A copy of a fixed length is a few stores, where any other is a call.
#[inline(always)]
fn push_varint(out: &mut Vec<u8>, number: u64) {
    let mut bytes = [0; 10];
    let end = out.len() + number.encode_var(&mut bytes);
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

impl Encode for Vec<u8> {
    #[inline(always)]
    fn number(&mut self, number: u64) {
        if number < 0x80 { self.push(number as u8) } else { push_varint(self, number) }
    }

    #[inline(always)]
    fn signed(&mut self, number: i64) {
        self.number(((number << 1) ^ (number >> 63)) as u64);
    }

    fn section(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }
}

/// The codes below this are kept for more kinds.
const FIRST_ENUM: u64 = 16;

#[inline]
pub fn kind_code(kind: Kind) -> u64 {
    match kind {
        Kind::Value(Type::Bool) => 0,
        Kind::Value(Type::I32) => 1,
        Kind::Value(Type::F32) => 2,
        Kind::Value(Type::Id) => 3,
        Kind::Number => 4,
        Kind::Text => 5,
        Kind::Value(Type::Enum(id)) => FIRST_ENUM + u64::from(id.0),
    }
}

#[inline]
pub fn kind_of(code: u64) -> Option<Kind> {
    Some(match code {
        0 => Kind::Value(Type::Bool),
        1 => Kind::Value(Type::I32),
        2 => Kind::Value(Type::F32),
        3 => Kind::Value(Type::Id),
        4 => Kind::Number,
        5 => Kind::Text,
        _ => Kind::Value(Type::Enum(EnumId(code.checked_sub(FIRST_ENUM)?.try_into().ok()?))),
    })
}

/// The bytes that are left to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn varint<T: VarInt>(&mut self) -> Option<T> {
        let (number, length) = match *self.0.first()? {
            // Most are one byte, and with that known the library's loop compiles to nothing.
            byte @ ..0x80 => T::decode_var(&[byte]),
            _ => T::decode_var(self.0),
        }?;
        self.0 = &self.0[length..];
        Some(number)
    }

    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        self.varint()
    }

    #[inline]
    pub fn small<T: TryFrom<u64>>(&mut self) -> Option<T> {
        self.number()?.try_into().ok()
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i64> {
        self.varint()
    }

    #[inline]
    pub fn optional<T: TryFrom<u64>>(&mut self) -> Option<Option<T>> {
        self.number()?.checked_sub(1).map(T::try_from).transpose().ok()
    }

    #[inline]
    pub fn section(&mut self) -> Option<Reader<'a>> {
        let length: usize = self.small()?;
        self.0.split_off(..length).map(Reader)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.section()?.0).ok()
    }

    pub fn value(&mut self) -> Option<Value> {
        let Kind::Value(ty) = kind_of(self.number()?)? else { return None };
        Some(Value::from_bits(ty, self.signed()? as u64))
    }

    /// Room is made as the items come, never for the count that is claimed.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.list_length()?).map(|_| read(self)).collect()
    }

    pub fn list_length(&mut self) -> Option<usize> {
        self.small().filter(|&length| length <= MAX_LIST_LENGTH)
    }

    pub fn values(&mut self) -> Option<Vec<Value>> {
        self.list(Self::value)
    }
}
