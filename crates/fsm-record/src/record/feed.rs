//! How one track's words reach the recorder's thread: a chain of pages, with no lock.
//!
//! The track only ever stores to plain atomics. What it has published can be read at any time, so a
//! dump has the very last tick, and an agent that is never called again holds nothing back.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

const WORDS: usize = 256;

/// The memory that a page takes.
pub const PAGE_BYTES: u64 = size_of::<Page>() as u64 + 32;

struct Page {
    words: [AtomicU32; WORDS],
    next: OnceLock<Arc<Page>>,
}

impl Page {
    fn new() -> Arc<Self> {
        Arc::new(Self { words: [const { AtomicU32::new(0) }; WORDS], next: OnceLock::new() })
    }
}

impl Drop for Page {
    /// One page at a time, because a long chain would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(page) = &mut next {
            next = Arc::get_mut(page).and_then(|page| page.next.take());
        }
    }
}

/// How many words of a feed are ready to read. Those of neighbouring tracks lie together, so that a
/// crowd goes through them in order and does not wait for memory.
#[derive(Clone)]
pub struct Published {
    counts: Arc<[AtomicU64; COUNTS]>,
    at: usize,
}

const COUNTS: usize = 64;

impl Default for Published {
    fn default() -> Self {
        Self { counts: Arc::new([const { AtomicU64::new(0) }; COUNTS]), at: 0 }
    }
}

impl Published {
    /// Gives this one away, and becomes an unused one.
    pub fn take(&mut self) -> Self {
        let next = if self.at + 1 < COUNTS {
            Self { at: self.at + 1, ..self.clone() }
        } else {
            Self::default()
        };
        std::mem::replace(self, next)
    }

    #[inline]
    fn count(&self) -> &AtomicU64 {
        &self.counts[self.at % COUNTS]
    }
}

pub fn feed(published: Published) -> (Producer, Consumer) {
    let page = Page::new();
    let name = Arc::new(OnceLock::new());
    let consumer = Consumer {
        page: page.clone(),
        published: published.clone(),
        name: name.clone(),
        at: 0,
        taken: 0,
    };
    (Producer { page, published, name, at: 0, earlier: 0 }, consumer)
}

pub struct Producer {
    page: Arc<Page>,
    published: Published,
    name: Arc<OnceLock<String>>,
    at: usize,
    /// The words on earlier pages.
    earlier: u64,
}

impl Producer {
    /// Adds `word`, unless the page is full.
    #[inline]
    #[must_use]
    pub fn try_push(&mut self, word: u32) -> bool {
        let Some(place) = self.page.words.get(self.at) else { return false };
        place.store(word, Relaxed);
        self.at += 1;
        true
    }

    pub fn push_on_new_page(&mut self, word: u32) {
        let page = self.page.next.get_or_init(Page::new).clone();
        page.words[0].store(word, Relaxed);
        self.page = page;
        self.at = 1;
        self.earlier += WORDS as u64;
    }

    #[inline]
    pub fn publish(&self) {
        self.published.count().store(self.earlier + self.at as u64, Release);
    }

    pub fn set_name(&self, name: String) {
        _ = self.name.set(name);
    }
}

pub struct Consumer {
    page: Arc<Page>,
    published: Published,
    name: Arc<OnceLock<String>>,
    at: usize,
    taken: u64,
}

impl Consumer {
    pub fn name(&self) -> &str {
        self.name.get().map_or("", String::as_str)
    }

    /// The words that are ready. Reading them does not take them.
    pub fn words(&self) -> Words<'_> {
        let left = self.published.count().load(Acquire) - self.taken;
        Words { page: &self.page, at: self.at, left }
    }

    /// Lets go of `count` words, and says how many pages that has freed.
    pub fn take(&mut self, count: u64) -> u64 {
        let mut freed = 0;
        self.taken += count;
        self.at += count as usize;
        while self.at > WORDS
            && let Some(next) = self.page.next.get().cloned()
        {
            self.page = next;
            self.at -= WORDS;
            freed += 1;
        }
        freed
    }
}

#[derive(Clone, Copy)]
pub struct Words<'a> {
    page: &'a Page,
    at: usize,
    pub left: u64,
}

impl Iterator for Words<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.left = self.left.checked_sub(1)?;
        if self.at >= WORDS {
            self.page = self.page.next.get()?;
            self.at = 0;
        }
        self.at += 1;
        Some(self.page.words[self.at - 1].load(Relaxed))
    }
}
