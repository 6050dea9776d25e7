//! Where a recording's frames are: in a file, or in memory.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use crate::format::frame::{HEADER, Header, MAX_PIECE_BYTES};
use crate::lock;

pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

#[derive(Clone, Default)]
pub struct Store {
    file: Option<Arc<Mutex<dyn Source>>>,
    /// The file's length. Frames in memory have made-up offsets past it, each used only once.
    pub length: u64,
    added: u64,
    frames: HashMap<u64, Arc<[u8]>>,
}

impl Store {
    pub fn of(file: Arc<Mutex<dyn Source>>) -> io::Result<Self> {
        let length = lock(&file).seek(SeekFrom::End(0))?;
        Ok(Self { file: Some(file), length, ..Self::default() })
    }

    pub fn add(&mut self, frame: Arc<[u8]>) -> u64 {
        self.added += 1;
        self.frames.insert(self.length + self.added, frame);
        self.length + self.added
    }

    pub fn forget(&mut self, frame: u64) {
        self.frames.remove(&frame);
    }

    /// `count` bytes from `skip` into the frame at `offset`, if there are that many.
    pub fn read(&self, offset: u64, skip: u64, count: u64) -> Option<Vec<u8>> {
        let [start, count] = [skip, count].map(usize::try_from);
        if let Some(frame) = self.frames.get(&offset) {
            return Some(frame.get(start.ok()?..)?.get(..count.ok()?)?.to_vec());
        }
        let start = offset.checked_add(skip)?;
        let count = count.ok()?;
        self.length.checked_sub(start)?.checked_sub(count as u64)?;
        let mut bytes = vec![0; count];
        let mut file = lock(self.file.as_ref()?);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(bytes)
    }

    pub fn piece(&self, offset: u64, skip: u64, count: u32) -> Option<Vec<u8>> {
        // Packing adds a little to what will not shrink.
        (count as usize <= MAX_PIECE_BYTES + MAX_PIECE_BYTES / 64).then_some(())?;
        self.read(offset, skip, count.into())
    }

    pub fn header(&self, offset: u64) -> Option<Header> {
        Header::read(&self.read(offset, 0, HEADER as u64)?)
    }

    pub fn head(&self, offset: u64, header: Header) -> Option<Vec<u8>> {
        self.piece(offset, HEADER as u64, header.head)
    }
}
