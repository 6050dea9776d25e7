//! The ticks of which a recording cannot tell everything.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::blocks::{half_open, overlap};
use super::{Agent, Recording};
use crate::format::frame;
use crate::{Tick, lock};

/// Ticks on which some agent, or every agent, is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// Its first tick.
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
    /// Why it is there.
    pub cause: Cause,
}

/// Why there is a [`Gap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cause {
    /// The recorder could not keep up with the game, or was given a chart with errors.
    NotKept,
    /// Its blocks are not there: they could not be written or sent, or cannot be found.
    Missing,
    /// Part of its blocks fails its checksum, makes no sense, or is past a limit.
    Damaged,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            Cause::NotKept => "the recorder could not keep them",
            Cause::Missing => "they could not be written or sent, or the file is damaged",
            Cause::Damaged => "the file is damaged",
        };
        write!(f, "a gap in ticks {} to {}: {cause}", self.from, self.until - 1)
    }
}

/// Adds a gap, as part of the last if it follows that with the same cause.
fn extend(gaps: &mut Vec<Gap>, ticks: Range<Tick>, cause: Cause) {
    match gaps.last_mut() {
        _ if ticks.is_empty() => {}
        Some(last) if last.until == ticks.start && last.cause == cause => last.until = ticks.end,
        _ => gaps.push(Gap { from: ticks.start, until: ticks.end, cause }),
    }
}

impl Recording {
    /// In order. Damage is found as blocks are read; [`verify`](Self::verify) finds it all.
    pub fn gaps(&self) -> Vec<Gap> {
        let (mut gaps, mut reached) = (Vec::new(), self.first_tick());
        let damaged = lock(&self.caches.damaged);
        for block in &self.index.blocks {
            extend(&mut gaps, reached..block.ticks.start, Cause::Missing);
            if damaged.contains(&block.ticks.start) {
                extend(&mut gaps, block.ticks.clone(), Cause::Damaged);
            } else if let Some(lost) = &block.lost {
                extend(&mut gaps, lost.clone(), Cause::NotKept);
            }
            reached = block.ticks.end;
        }
        gaps
    }

    /// Tests every checksum in the blocks of `ticks`, so that [`gaps`](Self::gaps) has all damage there.
    /// Nothing is unpacked but the heads.
    pub fn verify(&self, ticks: RangeInclusive<Tick>) {
        for listed in self.listed(&half_open(&ticks)) {
            let Some(block) = self.block(listed) else { continue };
            let groups =
                (0..block.head.groups.len()).map(|at| self.group_piece(listed, &block, at));
            let mut pieces = groups.chain([self.census_piece(listed, &block)]);
            self.unless_damaged(listed, pieces.try_for_each(|it| frame::checked(&it?).map(drop)));
        }
    }
}

impl Agent<'_> {
    /// The ticks of its life, among `ticks`, on which this agent is not known.
    pub fn gaps(&self, ticks: RangeInclusive<Tick>) -> Vec<Gap> {
        let (ticks, mut gaps) = (overlap(&half_open(&ticks), self.life), Vec::new());
        let mut reached = ticks.start;
        for listed in self.recording.listed(&ticks) {
            extend(&mut gaps, reached..listed.ticks.start, Cause::Missing);
            let stretches = self.recording.stretches(listed, self.id).unwrap_or_default();
            let is_damaged = lock(&self.recording.caches.damaged).contains(&listed.ticks.start);
            let cause = if is_damaged { Cause::Damaged } else { Cause::NotKept };
            let block = overlap(&listed.ticks, &ticks);
            reached = block.start;
            for stretch in stretches.iter() {
                extend(&mut gaps, reached..stretch.ticks.start.min(block.end), cause);
                reached = reached.max(stretch.ticks.end);
            }
            extend(&mut gaps, reached..block.end, cause);
            reached = block.end;
        }
        extend(&mut gaps, reached..ticks.end, Cause::Missing);
        gaps
    }
}
