//! What every contender is measured through.

use std::hint::black_box;

use fsm_core::{Machine, Runs};
use fsm_record::Track;

pub type Vars<L> = <<L as Load>::Machine as Machine>::Vars;

/// A chart and the host that every contender runs it on.
pub trait Load: 'static {
    const NAME: &str;
    type Body: Send;
    type Machine: Runs<Self::Body>;

    fn spawn(seed: u32) -> (Vars<Self>, Self::Body);

    /// The event, if any, that comes before this tick.
    fn sense(body: &mut Self::Body) -> Option<<Self::Machine as Machine>::Event>;

    /// Whatever the host is told to do leaves its trace in this. The first word counts its main work.
    fn digest(body: &Self::Body) -> [u32; 4];

    fn show(body: &Self::Body, track: &mut Track);

    /// The hand-written `match` comes first.
    fn peers() -> Vec<Contender>;
}

pub struct Contender {
    pub name: &'static str,
    /// Whom it is compared with, besides the `match`.
    pub rivals: Vec<&'static str>,
    /// It need only do about as much as the others.
    pub is_approximate: bool,
    pub spawn: Box<dyn Fn(u32) -> Box<dyn Crowd>>,
}

#[derive(Clone, Copy, Default)]
pub struct Checksum {
    pub hash: u32,
    pub work: u64,
}

impl Checksum {
    pub fn of(digests: impl Iterator<Item = [u32; 4]>) -> Self {
        digests.fold(Self::default(), |Self { hash, work }, words| Self {
            hash: words.iter().fold(hash, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193)),
            work: work + u64::from(words[0]),
        })
    }

    pub fn is_within_a_tenth_of(self, other: Self) -> bool {
        self.work.abs_diff(other.work) <= other.work / 10
    }
}

pub trait Crowd {
    fn run(&mut self, ticks: u32);

    /// It is not timed, so it may also wait for other threads to catch up.
    fn checksum(&mut self) -> Checksum;
}

pub struct Agents<L: Load, M>(pub Vec<(M, L::Body)>);

impl<L: Load, M> Agents<L, M> {
    pub fn new(count: u32, mut start: impl FnMut(Vars<L>, &mut L::Body) -> M) -> Self {
        Self(
            (0..count)
                .map(L::spawn)
                .map(|(vars, mut body)| (start(vars, &mut body), body))
                .collect(),
        )
    }

    #[inline]
    pub fn each(&mut self, mut step: impl FnMut(&mut M, &mut L::Body)) {
        black_box(&mut self.0).iter_mut().for_each(|(mind, body)| step(mind, body));
    }

    pub fn checksum(&self) -> Checksum {
        Checksum::of(self.0.iter().map(|(_, body)| L::digest(body)))
    }
}

struct Serial<L: Load, M, S>(Agents<L, M>, S);

impl<L: Load, M, S: Fn(&mut M, &mut L::Body)> Crowd for Serial<L, M, S> {
    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.each(&self.1));
    }

    fn checksum(&mut self) -> Checksum {
        self.0.checksum()
    }
}

impl Contender {
    /// One whose agents each `start`, and then `step` once a tick.
    pub fn serial<L: Load, M: 'static>(
        name: &'static str,
        start: impl Fn(Vars<L>, &mut L::Body) -> M + 'static,
        step: impl Fn(&mut M, &mut L::Body) + Copy + 'static,
    ) -> Self {
        Self::new(name, move |count| Serial::<L, M, _>(Agents::new(count, &start), step))
    }

    pub fn new<C: Crowd + 'static>(name: &'static str, spawn: impl Fn(u32) -> C + 'static) -> Self {
        Self {
            name,
            rivals: Vec::new(),
            is_approximate: false,
            spawn: Box::new(move |count| Box::new(spawn(count))),
        }
    }

    pub fn approximate(self) -> Self {
        Self { is_approximate: true, ..self }
    }

    pub fn against(mut self, rival: &'static str) -> Self {
        self.rivals.push(rival);
        self
    }
}
