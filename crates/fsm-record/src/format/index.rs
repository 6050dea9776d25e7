//! The heads of frames, and the index that sums them up.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use super::frame::{frame, kind};
use super::limits;
use super::lives::Lives;
use crate::{LAST_TICK, Landmark, Scene, Tick};

/// The most agents whose chunks are packed together. Fewer are quicker to read one agent from.
pub const GROUP: usize = 32;

/// No piece is shorter: it has a checksum and zstd's own header.
const MIN_PIECE: u32 = 12;

/// What blocks refer to by number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Definitions {
    pub about: Option<Metadata>,
    /// Their sources.
    #[serde(deserialize_with = "limits::list")]
    pub charts: BTreeMap<u32, String>,
    /// The names of shown values.
    #[serde(deserialize_with = "limits::list")]
    pub shown: BTreeMap<u32, String>,
    /// Those of the charts, as [`symbols`](super::symbols) writes them. Stored by [`Head`].
    #[serde(skip)]
    pub symbols: BTreeMap<u32, Vec<u8>>,
}

impl Definitions {
    pub fn is_empty(&self) -> bool {
        self.about.is_none()
            && self.charts.is_empty()
            && self.shown.is_empty()
            && self.symbols.is_empty()
    }

    pub fn frame(&self) -> io::Result<Vec<u8>> {
        frame(kind::DEFINITIONS, &Head::new(self, self), &[])
    }

    /// Those that `known` lacks.
    pub fn without(&self, known: &Self) -> Self {
        fn fresh<T: Clone>(all: &BTreeMap<u32, T>, known: &BTreeMap<u32, T>) -> BTreeMap<u32, T> {
            let fresh = all.iter().filter(|(number, _)| !known.contains_key(number));
            fresh.map(|(&number, text)| (number, text.clone())).collect()
        }
        Self {
            about: self.about.clone().filter(|_| known.about.is_none()),
            charts: fresh(&self.charts, &known.charts),
            shown: fresh(&self.shown, &known.shown),
            symbols: fresh(&self.symbols, &known.symbols),
        }
    }

    pub fn extend(&mut self, more: Self) {
        self.about = more.about.or(self.about.take());
        self.charts.extend(more.charts);
        self.shown.extend(more.shown);
        self.symbols.extend(more.symbols);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Metadata {
    pub title: String,
    pub first_tick: Tick,
    bounds: Option<[[f32; 2]; 2]>,
    #[serde(deserialize_with = "limits::list")]
    landmarks: Vec<(String, char, [f32; 2])>,
    /// Stored by [`Head`].
    #[serde(skip)]
    solids: Solids,
}

type Solids = Vec<[[f32; 2]; 2]>;

/// A head that has definitions, and after all else those parts of them that version 1 may lack.
#[derive(Default, Serialize, Deserialize)]
pub struct Head<T> {
    head: T,
    #[serde(deserialize_with = "if_any")]
    solids: Solids,
    #[serde(deserialize_with = "if_any")]
    symbols: Vec<(u32, Vec<u8>)>,
}

fn if_any<'de, D: Deserializer<'de>, T: Deserialize<'de>>(rest: D) -> Result<Vec<T>, D::Error> {
    Ok(limits::list(rest).unwrap_or_default())
}

impl<'a, T> Head<&'a T> {
    pub fn new(head: &'a T, definitions: &Definitions) -> Self {
        let solids = definitions.about.iter().flat_map(|about| about.solids.clone()).collect();
        Self { head, solids, symbols: definitions.symbols.clone().into_iter().collect() }
    }
}

impl<T: AsMut<Definitions>> Head<T> {
    pub fn into_inner(mut self) -> T {
        let definitions = self.head.as_mut();
        definitions.symbols.extend(self.symbols);
        if let Some(about) = &mut definitions.about {
            about.solids = self.solids;
        }
        self.head
    }
}

impl AsMut<Self> for Definitions {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl AsMut<Definitions> for Index {
    fn as_mut(&mut self) -> &mut Definitions {
        &mut self.definitions
    }
}

impl Metadata {
    pub fn new(title: String, first_tick: Tick, scene: Scene) -> Self {
        let landmarks = scene.landmarks.into_iter().map(|it| (it.label, it.icon, it.position));
        Self {
            title,
            first_tick,
            bounds: scene.bounds,
            landmarks: landmarks.collect(),
            solids: scene.solids,
        }
    }

    pub fn scene(&self) -> Scene {
        let landmarks =
            self.landmarks.iter().map(|(label, icon, [x, y])| Landmark::new(label, *icon, *x, *y));
        Scene { bounds: self.bounds, landmarks: landmarks.collect(), solids: self.solids.clone() }
    }
}

/// The head of a block. Its body is the census, then the groups.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockHead {
    pub ticks: Range<Tick>,
    /// The ticks on which some agent's record could not be kept.
    pub lost: Option<Range<Tick>>,
    /// Runs of agents, rising, with the ticks of this block on which they are there.
    #[serde(deserialize_with = "limits::list")]
    pub present: Vec<(Range<u32>, Range<Tick>)>,
    /// The length of the census piece.
    pub census: u32,
    /// For each group its first agent, and the length of its piece.
    #[serde(deserialize_with = "limits::list")]
    pub groups: Vec<(u32, u32)>,
    /// Agents whose machines contradict what was recorded, with the ticks that may be wrong. Those
    /// may begin in an earlier block. A file may lack this.
    #[serde(deserialize_with = "if_any")]
    pub untracked: Vec<(u32, Range<Tick>)>,
}

impl BlockHead {
    /// Whether it makes sense, and claims no more agents than a body of this length can hold.
    pub fn is_sound(&self, body: u32) -> bool {
        let agents: u64 = self.present.iter().map(|run| run.0.len() as u64).sum();
        let pieces: u64 = self.groups.iter().map(|group| u64::from(group.1)).sum();
        is_sound(&self.ticks, self.lost.as_ref())
            && self
                .present
                .iter()
                .all(|(agents, ticks)| !agents.is_empty() && is_inside(ticks, &self.ticks))
            && self.untracked.iter().all(|(_, ticks)| is_inside(ticks, &(0..self.ticks.end)))
            && agents <= (GROUP * self.groups.len()) as u64
            && self.groups.iter().all(|group| group.1 >= MIN_PIECE)
            && self.groups.is_sorted_by(|a, b| a.0 < b.0)
            && pieces + u64::from(self.census) <= body.into()
    }
}

fn is_inside(inner: &Range<Tick>, outer: &Range<Tick>) -> bool {
    !inner.is_empty() && outer.start <= inner.start && inner.end <= outer.end
}

fn is_sound(ticks: &Range<Tick>, lost: Option<&Range<Tick>>) -> bool {
    is_inside(ticks, &(0..LAST_TICK + 1)) && lost.is_none_or(|lost| is_inside(lost, ticks))
}

/// A block in the index.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IndexEntry {
    pub offset: u64,
    pub ticks: Range<Tick>,
    pub lost: Option<Range<Tick>>,
}

/// All that is needed to open a recording. It ends a whole file, and can be rebuilt from the heads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Index {
    pub definitions: Definitions,
    /// In the order of their ticks, which do not overlap.
    #[serde(deserialize_with = "limits::list")]
    pub blocks: Vec<IndexEntry>,
    /// The ticks on which each agent is there.
    #[serde(deserialize_with = "limits::list")]
    pub lives: Lives,
}

impl Index {
    /// Adds a block, and gives back those that it replaces: drafts that do not end before it.
    pub fn add(&mut self, offset: u64, head: &BlockHead) -> Vec<IndexEntry> {
        let kept = self.blocks.partition_point(|block| block.ticks.end <= head.ticks.start);
        let replaced = self.blocks.split_off(kept);
        self.blocks.push(IndexEntry { offset, ticks: head.ticks.clone(), lost: head.lost.clone() });
        let runs = head.present.iter().cloned();
        self.lives.extend(runs.flat_map(|(agents, ticks)| agents.zip(std::iter::repeat(ticks))));
        replaced
    }

    pub fn is_sound(&self) -> bool {
        self.blocks.iter().all(|block| is_sound(&block.ticks, block.lost.as_ref()))
            && self.blocks.is_sorted_by(|a, b| a.ticks.end <= b.ticks.start)
            && self.lives.iter().all(|(_, life)| is_sound(&life, None))
    }
}
