//! The bytes of a `.fsmrec` file, as `docs/internals/recording-format.md` describes them.
//!
//! Released files must keep opening. So a stored type gains fields only at its end, where an older
//! reader passes over them, and any other change takes a new [`VERSION`].

pub mod bytes;
pub mod census;
pub mod chunk;
#[cfg(test)]
mod damage;
pub mod frame;
pub mod index;
pub mod journal;
pub mod limits;
pub mod lives;
pub mod output;
pub mod series;
pub mod symbols;
pub mod tree;

pub const SIGNATURE: &[u8; 6] = b"FSMREC";
pub const VERSION: u16 = 2;

/// The signature and the version.
pub const PREAMBLE: usize = 8;

/// What a file, and the stream of a live link, start with.
pub fn opening() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}
