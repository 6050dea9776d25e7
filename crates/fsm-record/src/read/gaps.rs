//! The ticks of which a recording cannot tell everything.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::blocks::{half_open, overlap};
use super::{Agent, Recording};
use crate::format::frame;
use crate::{AgentId, Tick, lock};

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
    /// A machine was called without its track, or replaced without
    /// [`machine_replaced`](crate::Track::machine_replaced), so the states that were recorded may be
    /// wrong. It has the agent, or `None` if there are several.
    Untracked(Option<AgentId>),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotKept => "the recorder could not keep them",
            Self::Missing => "they could not be written or sent, or the file is damaged",
            Self::Damaged => "the file is damaged",
            Self::Untracked(None) => {
                "several machines were called without their tracks, or replaced without `machine_replaced()`"
            }
            Self::Untracked(Some(agent)) => {
                return write!(
                    f,
                    "the machine of agent {agent} was called without its track, or replaced without `machine_replaced()`"
                );
            }
        })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a gap in ticks {} to {}: {}", self.from, self.until - 1, self.cause)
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
        let mut gaps = Vec::new();
        let mut reached = self.first_tick();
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
        gaps.extend(self.untracked_gaps());
        gaps.sort_by_key(|gap| gap.from);
        gaps
    }

    /// Those that overlap are one, so that a mistake in a whole crowd is told once.
    fn untracked_gaps(&self) -> Vec<Gap> {
        let held = half_open(&self.ticks());
        let gaps = self.untracked.iter().map(|(agent, ticks)| {
            let Range { start: from, end: until } = overlap(&ticks, &held);
            Gap { from, until, cause: Cause::Untracked(Some(agent)) }
        });
        let mut gaps = Vec::from_iter(gaps.filter(|gap| gap.from < gap.until));
        gaps.sort_by_key(|gap| gap.from);
        gaps.dedup_by(|next, gap| {
            let is_joined = next.from <= gap.until;
            if is_joined {
                gap.until = gap.until.max(next.until);
                if gap.cause != next.cause {
                    gap.cause = Cause::Untracked(None);
                }
            }
            is_joined
        });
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
        let ticks = self.alive_on(&half_open(&ticks));
        let mut gaps = Vec::new();
        let mut reached = ticks.start;
        for listed in self.recording.listed(&ticks) {
            extend(&mut gaps, reached..listed.ticks.start, Cause::Missing);
            let chunks = self.recording.chunks(listed, self.id).unwrap_or_default();
            let is_damaged = lock(&self.recording.caches.damaged).contains(&listed.ticks.start);
            let cause = if is_damaged { Cause::Damaged } else { Cause::NotKept };
            let block = overlap(&listed.ticks, &ticks);
            reached = block.start;
            for chunk in chunks.iter() {
                self.explain(&mut gaps, reached..chunk.ticks.start.min(block.end), cause);
                reached = reached.max(chunk.ticks.end);
            }
            self.explain(&mut gaps, reached..block.end, cause);
            reached = block.end;
        }
        extend(&mut gaps, reached..ticks.end, Cause::Missing);
        gaps
    }

    /// Adds `unknown` to `gaps`. Its cause is `otherwise` where it is not untracked.
    fn explain(&self, gaps: &mut Vec<Gap>, mut unknown: Range<Tick>, otherwise: Cause) {
        let untracked = Vec::from_iter(self.recording.untracked.within(self.id, unknown.clone()));
        for part in untracked.into_iter().rev() {
            extend(gaps, unknown.start..part.start, otherwise);
            unknown.start = part.end;
            extend(gaps, part, Cause::Untracked(Some(self.id)));
        }
        extend(gaps, unknown, otherwise);
    }
}
