//! Writing frames to something that may fail, and may recover.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::frame::{self, kind};
use super::index::{BlockHead, Definitions, Head, Index};
use super::limits::MAX_LIST_LENGTH;
use super::opening;

/// A frame that was written in part is finished before any other, so a full disk leaves no debris.
/// The blocks that come in the meantime are left out, which a reader sees as a gap.
pub struct Output<W> {
    out: W,
    /// `None` once an index could not tell all. The file is then opened by its blocks' heads.
    index: Option<Index>,
    /// How long the file is once `unwritten` is out.
    length: u64,
    unwritten: VecDeque<u8>,
    /// Written once so far.
    to_repeat: Definitions,
}

impl<W: Write> Output<W> {
    pub fn new(out: W) -> Self {
        let unwritten = VecDeque::from(opening());
        let length = unwritten.len() as u64;
        let index = Some(Index::default());
        Self { out, index, length, unwritten, to_repeat: Definitions::default() }
    }

    /// Every later block needs these, so they go before the next block and again after it.
    pub fn define(&mut self, definitions: &Definitions) -> io::Result<()> {
        self.queue(&definitions.frame()?);
        if let Some(index) = &mut self.index {
            index.definitions.extend(definitions.clone());
        }
        self.to_repeat.extend(definitions.clone());
        self.drain()
    }

    pub fn block(&mut self, head: &BlockHead, frame: &[u8]) -> io::Result<()> {
        self.drain()?;
        self.index.take_if(|index| {
            index.add(self.length, head);
            index.lives.len().max(index.blocks.len()) > MAX_LIST_LENGTH
                || !head.untracked.is_empty()
        });
        self.queue(frame);
        let repeated = std::mem::take(&mut self.to_repeat);
        if !repeated.is_empty() {
            self.queue(&repeated.frame()?);
        }
        self.drain()
    }

    /// Ends the file with its index, whose body says where it starts.
    pub fn finish(mut self) -> io::Result<()> {
        let place = self.length.to_le_bytes();
        let head = self.index.as_ref().map(|index| Head::new(index, &index.definitions));
        let whole = head.and_then(|head| frame::frame(kind::INDEX, &head, &place).ok());
        let index = whole.map_or_else(|| frame::frame(kind::INDEX, &(), &place), Ok)?;
        self.queue(&index);
        self.drain()
    }

    fn queue(&mut self, frame: &[u8]) {
        self.unwritten.extend(frame);
        self.length += frame.len() as u64;
    }

    fn drain(&mut self) -> io::Result<()> {
        while !self.unwritten.is_empty() {
            match self.out.write(self.unwritten.as_slices().0) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => _ = self.unwritten.drain(..count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.out.flush()
    }
}
