//! A file is a row of frames, and a frame is made of pieces that are each packed and checked alone.

use std::cell::RefCell;
use std::io::{self, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

/// Opens each frame, so that the next can be found after damage.
pub const MARK: [u8; 4] = *b"\xF5fr\x9A";

/// The mark, the kind, two lengths, and a checksum of those.
pub const HEADER: usize = 17;

/// The most bytes that a piece may unpack to.
pub const MAX_PIECE_BYTES: usize = 32 << 20;

const MAX_FRAME_BYTES: u64 = 256 << 20;
const CHECKSUM: usize = 4;
const LEVEL: i32 = 1;

/// The kinds of frame. A reader passes over any other.
pub mod kind {
    pub const DEFINITIONS: u8 = 1;
    pub const BLOCK: u8 = 2;
    pub const INDEX: u8 = 3;
    /// On a live link, that the game is still there.
    pub const HEARTBEAT: u8 = 4;
    /// On a live link, the charts that hot reload has refused.
    pub const REFUSALS: u8 = 5;
}

/// What a frame is, and the lengths of its head, which is one piece, and of its body.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub kind: u8,
    pub head: u32,
    pub body: u32,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let bytes: &[u8; HEADER] = bytes.first_chunk()?;
        let number = |at| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        (bytes.starts_with(&MARK) && number(13) == crc32fast::hash(&bytes[..13])).then(|| Self {
            kind: bytes[4],
            head: number(5),
            body: number(9),
        })
    }

    pub fn body_start(self) -> u64 {
        HEADER as u64 + u64::from(self.head)
    }

    pub fn frame_length(self) -> u64 {
        self.body_start() + u64::from(self.body)
    }
}

pub fn frame(kind: u8, head: &impl Serialize, body: &[u8]) -> io::Result<Vec<u8>> {
    let head = pack(&postcard::to_stdvec(head).map_err(io::Error::other)?)?;
    let mut frame = Vec::with_capacity(HEADER + head.len() + body.len());
    frame.extend(MARK);
    frame.push(kind);
    for part in [&head, body] {
        frame.extend(u32::try_from(part.len()).map_err(|_| too_large())?.to_le_bytes());
    }
    frame.extend(crc32fast::hash(&frame).to_le_bytes());
    frame.extend_from_slice(&head);
    frame.extend_from_slice(body);
    Ok(frame)
}

thread_local! {
    // Making these anew would take longer than most pieces do.
    static PACKER: RefCell<io::Result<Compressor<'static>>> = RefCell::new(Compressor::new(LEVEL));
    static UNPACKER: RefCell<Option<Decompressor<'static>>> = RefCell::new(Decompressor::new().ok());
}

/// A checksum, then one zstd frame.
pub fn pack(plain: &[u8]) -> io::Result<Vec<u8>> {
    if plain.len() > MAX_PIECE_BYTES {
        return Err(too_large());
    }
    let packed = PACKER.with_borrow_mut(|packer| match packer {
        Ok(packer) => packer.compress(plain),
        Err(error) => Err(error.kind().into()),
    })?;
    Ok([&crc32fast::hash(&packed).to_le_bytes()[..], &packed].concat())
}

/// The packed bytes of a piece, if they are as they were written.
pub fn checked(piece: &[u8]) -> Option<&[u8]> {
    let (checksum, packed) = piece.split_first_chunk::<CHECKSUM>()?;
    (crc32fast::hash(packed).to_le_bytes() == *checksum).then_some(packed)
}

pub fn unpack(piece: &[u8]) -> Option<Vec<u8>> {
    let packed = checked(piece)?;
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    let size = usize::try_from(size).ok().filter(|&size| size <= MAX_PIECE_BYTES)?;
    UNPACKER.with_borrow_mut(|unpacker| unpacker.as_mut()?.decompress(packed, size).ok())
}

pub fn unpack_head<T: DeserializeOwned>(piece: &[u8]) -> Option<T> {
    postcard::from_bytes(&unpack(piece)?).ok()
}

/// The head of a frame that is whole in memory.
pub fn head_of<T: DeserializeOwned>(frame: &[u8]) -> Option<T> {
    unpack_head(frame.get(HEADER..)?.get(..Header::read(frame)?.head as usize)?)
}

/// The kind and the bytes of the next frame.
pub fn read(stream: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut frame = vec![0; HEADER];
    stream.read_exact(&mut frame)?;
    let header = Header::read(&frame).filter(|header| header.frame_length() <= MAX_FRAME_BYTES);
    let header = header.ok_or(io::ErrorKind::InvalidData)?;
    // The length is not believed: room is made as the bytes come.
    stream.take(header.frame_length() - HEADER as u64).read_to_end(&mut frame)?;
    if (frame.len() as u64) < header.frame_length() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((header.kind, frame))
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "there is too much for one block")
}
