//! A recording taken apart as `docs/internals/recording-format.md` describes it, changed, and given right checksums.

use std::collections::BTreeMap;
use std::ops::Range;

use fsm_tests::Dice;

use crate::mutate::{self, one_of, varint};

const OPENING: &[u8] = b"FSMREC\x02\0";
pub const DEFINITIONS: u8 = 1;
pub const BLOCK: u8 = 2;
pub const INDEX: u8 = 3;

type Ticks = Range<u64>;
pub type BlockHead = (Ticks, Option<Ticks>, Vec<(Range<u32>, Ticks)>, u32, Vec<(u32, u32)>);
type About = (String, u64, Option<[[f32; 2]; 2]>, Vec<(String, char, [f32; 2])>);
pub type Definitions = (Option<About>, BTreeMap<u32, String>);

#[derive(Clone)]
pub struct Frame {
    pub kind: u8,
    /// Unpacked.
    pub head: Vec<u8>,
    pub body: Vec<u8>,
}

pub fn split(file: &[u8]) -> Vec<Frame> {
    let mut rest = file.strip_prefix(OPENING).unwrap();
    let next = || {
        let header = rest.split_off(..17)?;
        let length = |at: usize| u32::from_le_bytes(*header[at..].first_chunk().unwrap()) as usize;
        let head = rest.split_off(..length(5))?;
        let body = rest.split_off(..length(9))?;
        Some(Frame { kind: header[4], head: unpack(head), body: body.to_vec() })
    };
    std::iter::from_fn(next).collect()
}

pub fn join(frames: &[Frame]) -> Vec<u8> {
    let mut file = OPENING.to_vec();
    for Frame { kind, head, body } in frames {
        let start = file.len();
        let head = pack(head);
        let body = if *kind == INDEX { &(start as u64).to_le_bytes()[..] } else { body };
        file.extend([0xf5, b'f', b'r', 0x9a, *kind]);
        file.extend([head.len(), body.len()].iter().flat_map(|&it| (it as u32).to_le_bytes()));
        file.extend(crc32fast::hash(&file[start..]).to_le_bytes());
        file.extend([&head, body].concat());
    }
    file
}

fn unpack(piece: &[u8]) -> Vec<u8> {
    zstd::decode_all(&piece[4..]).unwrap()
}

pub fn pack(plain: &[u8]) -> Vec<u8> {
    with_checksum(&zstd::bulk::compress(plain, 1).unwrap())
}

fn with_checksum(packed: &[u8]) -> Vec<u8> {
    [&crc32fast::hash(packed).to_le_bytes(), packed].concat()
}

/// The file of `frames`, changed. `charts` may take the place of its own.
pub fn mutant(frames: &[Frame], charts: &[String], dice: &mut Dice) -> Vec<u8> {
    let mut frames = frames.to_vec();
    if dice.percent(12) {
        (0..mutate::few(dice))
            .for_each(|_| mutate::bytes(&mut frames.last_mut().unwrap().head, dice));
        return join(&frames);
    }
    // Its offsets would be wrong, and would hide the changed blocks.
    frames.retain(|frame| frame.kind != INDEX);
    let at = dice.below(frames.len());
    let blocks = Vec::from_iter((0..frames.len()).filter(|&at| frames[at].kind == BLOCK));
    match dice.below(12) {
        0 => frames.insert(dice.below(frames.len()), frames[at].clone()),
        1 | 2 => (0..mutate::few(dice)).for_each(|_| mutate::bytes(&mut frames[at].head, dice)),
        3 | 4 => change_chart(&mut frames[0], charts, dice),
        5 => {
            let mut file = join(&frames);
            (0..mutate::few(dice)).for_each(|_| mutate::bytes(&mut file, dice));
            return file;
        }
        _ => change_piece(&mut frames[dice.pick(&blocks)], dice),
    }
    join(&frames)
}

fn change_chart(frame: &mut Frame, charts: &[String], dice: &mut Dice) {
    change_sources(frame, |source| match dice.percent(50) {
        true => one_of(dice, charts).clone(),
        false => mutate::changed(source, source, dice),
    });
}

/// The stored names stay as they are.
pub fn change_sources(frame: &mut Frame, mut change: impl FnMut(&str) -> String) {
    assert_eq!(frame.kind, DEFINITIONS);
    let (mut definitions, rest) = postcard::take_from_bytes::<Definitions>(&frame.head).unwrap();
    definitions.1.values_mut().for_each(|source| *source = change(source));
    frame.head = [&postcard::to_stdvec(&definitions).unwrap(), rest].concat();
}

fn change_piece(frame: &mut Frame, dice: &mut Dice) {
    let mut head: BlockHead = postcard::from_bytes(&frame.head).unwrap();
    let is_census = dice.percent(10);
    let (start, length) = if is_census { (0, &mut head.3) } else { (head.3, &mut head.4[0].1) };
    let place = start as usize..(start + *length) as usize;
    let piece = if dice.percent(5) {
        let mut packed = frame.body[place.clone()][4..].to_vec();
        mutate::bytes(&mut packed, dice);
        with_checksum(&packed)
    } else {
        let mut plain = unpack(&frame.body[place.clone()]);
        for _ in 0..mutate::few(dice) {
            change_within(&mut plain, if is_census { Part::Table } else { Part::Group }, dice);
        }
        pack(&plain)
    };
    *length = piece.len() as u32;
    frame.body.splice(place, piece);
    frame.head = postcard::to_stdvec(&head).unwrap();
}

#[derive(Clone, Copy)]
enum Part {
    Group,
    Chunk,
    Lanes,
    /// A census, values or a journal: two numbers and a section, over and over.
    Table,
    Plain,
}

/// Mostly changes one of the sections inside `bytes`, and keeps its length right.
fn change_within(bytes: &mut Vec<u8>, part: Part, dice: &mut Dice) {
    let sections = match part {
        Part::Group => sections(bytes, 1, 1),
        Part::Chunk => sections(bytes, 4, 0),
        Part::Lanes => sections(bytes, 0, 0),
        Part::Table => sections(bytes, 2, 2),
        Part::Plain => Vec::new(),
    };
    if sections.is_empty() || dice.percent(15) {
        return mutate::bytes(bytes, dice);
    }
    let at = dice.below(sections.len());
    let inner = match (part, at) {
        (Part::Group, _) => Part::Chunk,
        (Part::Chunk, 1) => Part::Lanes,
        (Part::Chunk, 2..) => Part::Table,
        _ => Part::Plain,
    };
    let (start, place) = sections[at].clone();
    let mut section = bytes[place.clone()].to_vec();
    change_within(&mut section, inner, dice);
    bytes.splice(start..place.end, [varint(section.len() as u64), section].concat());
}

/// Where each section's length is, and its bytes. Numbers stand before the first, and between them.
fn sections(bytes: &[u8], before: usize, between: usize) -> Vec<(usize, Range<usize>)> {
    let mut at = 0;
    let mut numbers = before;
    let number = |at: &mut usize| {
        let (number, rest) = postcard::take_from_bytes::<u64>(&bytes[*at..]).ok()?;
        *at = bytes.len() - rest.len();
        Some(number as usize)
    };
    let next = || {
        (0..std::mem::replace(&mut numbers, between))
            .try_for_each(|_| number(&mut at).map(drop))?;
        let start = at;
        let length = number(&mut at)?;
        at = at.checked_add(length).filter(|&end| end <= bytes.len())?;
        Some((start, at - length..at))
    };
    std::iter::from_fn(next).collect()
}
