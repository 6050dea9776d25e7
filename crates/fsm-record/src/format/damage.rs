//! Cut, changed and forged files, read with little memory to spare.

use std::alloc::System;
use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{EventId, FnId, StateId, Value};

use super::PREAMBLE;
use super::frame::{self, HEADER, Header, kind};
use super::index::BlockHead;
use crate::{FileError, Recorder, Recording, Tick};

/// Asking for more ends the tests.
#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, 48 << 20);

const CHART: &str = "machine M {
    event poke(by: i32);
    fn dice() -> i32;
    var sum: i32 = 0;
    state Busy {
        history deep Back;
        on poke(by) -> Away { sum /= by; send poke(1) after 9; }
        state A { var n: i32 = 0; update { n += 1; sum += dice(); } after 3 -> B; }
        state B { on tick if sum > 0 for 2 -> A; }
    }
    state Away { after 2 -> Busy.Back; }
}";

const BLOCK: Tick = 8;

/// Two agents, over four blocks.
fn file() -> Vec<u8> {
    let recorder = Recorder::options().block_ticks(BLOCK as u32).in_memory();
    let host = &mut |_: FnId, _: &[Value]| Some(Value::I32(3));
    let mut agents = ["Ann", "Bo"].map(|name| {
        let mut track = recorder.track(CHART).named(name);
        (Interpreter::start(load(CHART).unwrap(), &[], host, &mut track), track)
    });
    for tick in 1..4 * BLOCK as i32 {
        recorder.tick();
        for (machine, track) in &mut agents {
            machine.tick(host, track);
            track.show("x", tick as f32);
            track.show_text("mood", if tick % 5 == 0 { "low" } else { "high" });
            if tick % 7 == 0 {
                machine.send(EventId(0), &[Value::I32(tick % 2)], host, track);
            }
        }
    }
    let mut bytes = Vec::new();
    recorder.recording().write(&mut bytes).unwrap();
    bytes
}

fn open(bytes: &[u8]) -> Result<Recording, FileError> {
    Recording::read(Cursor::new(bytes.to_vec()))
}

/// Where each frame starts and ends.
fn frames(bytes: &[u8]) -> Vec<(Header, std::ops::Range<usize>)> {
    let mut end = PREAMBLE;
    let next = || {
        let start = end;
        let header = Header::read(&bytes[end..])?;
        end += header.frame_length() as usize;
        Some((header, start..end))
    };
    std::iter::from_fn(next).collect()
}

fn lines(recording: &Recording) -> BTreeSet<(Tick, String)> {
    let mut csv = Vec::new();
    recording.write_csv(None, &mut csv).unwrap();
    let with_tick =
        |line: &str| (line.split(',').next().unwrap().parse().unwrap(), line.to_owned());
    str::from_utf8(&csv).unwrap().lines().skip(1).map(with_tick).collect()
}

#[test]
fn cut_at_any_byte_it_opens_up_to_the_last_whole_block() {
    let bytes = file();
    let whole = lines(&open(&bytes).unwrap());
    let frames = frames(&bytes);
    assert_eq!(whole.len(), 2 * 4 * BLOCK as usize);
    for length in 0..bytes.len() {
        let Ok(cut) = open(&bytes[..length]) else {
            assert!(length < PREAMBLE);
            continue;
        };
        let blocks = frames.iter().filter(|it| it.0.kind == kind::BLOCK && it.1.end <= length);
        let until = blocks.count() as Tick * BLOCK;
        assert!(lines(&cut).iter().eq(whole.iter().filter(|line| line.0 < until)), "at {length}");
        assert!(cut.is_cut_short() && cut.gaps().is_empty());
    }
}

#[test]
fn a_changed_byte_costs_at_most_one_block_and_that_is_marked() {
    let bytes = file();
    let whole = lines(&open(&bytes).unwrap());
    let frames = frames(&bytes);
    let without_index = &bytes[..frames.last().unwrap().1.start];
    for bytes in [&bytes[..], without_index] {
        for at in PREAMBLE..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[at] ^= 1 << (at % 8);
            let recording = open(&changed).unwrap();
            recording.verify(recording.ticks());
            let gaps = recording.gaps();
            let left = lines(&recording);
            assert!(left.is_subset(&whole) && left.len() >= 2 * 3 * BLOCK as usize, "at {at}");
            for (tick, _) in whole.difference(&left) {
                let is_marked = gaps.iter().any(|gap| (gap.from..gap.until).contains(tick));
                assert!(
                    is_marked || recording.is_cut_short() && *tick > recording.last_tick(),
                    "at {at}"
                );
            }
        }
    }
}

/// Asks all that can be asked, of which nothing may panic, hang or take much memory.
fn use_fully(recording: &Recording) {
    let ticks = recording.ticks();
    _ = recording.write_csv(None, &mut [0; 4096][..]);
    for (chart, _) in recording.charts() {
        recording.census(chart, StateId(2), ticks.clone(), 10);
    }
    for moment in (0..2 * BLOCK).flat_map(|tick| recording.crowd(tick)) {
        let values = moment.columns().filter_map(|column| moment.value(column.name));
        values.for_each(|value| _ = value.show(moment.chart()));
        _ = (moment.acting(), moment.position(), moment.state_path());
    }
    for agent in recording.agents() {
        _ = (agent.name(), agent.nearest(0), agent.stays(ticks.clone()), agent.gaps(ticks.clone()));
        _ = (agent.incidents(ticks.clone()).count(), agent.restep(agent.life(), &mut ()));
        for name in recording.column_names() {
            _ = (agent.values(name, ticks.clone()), agent.outline(name, ticks.clone(), 10));
        }
    }
}

/// `plain` with each byte in turn made something else, a huge number among that.
fn forgeries(plain: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..plain.len()).flat_map(move |at| {
        let huge = |length| [vec![0xff; length], vec![1]].concat();
        [vec![0], vec![plain[at].wrapping_add(1)], vec![plain[at] ^ 0x42], huge(4), huge(9)]
            .map(|forged| [&plain[..at], &forged, &plain[at + 1..]].concat())
    })
}

#[test]
fn nothing_is_trusted_because_its_checksum_is_right() {
    let bytes = file();
    let (header, place) = frames(&bytes).swap_remove(3);
    let head: BlockHead = frame::head_of(&bytes[place.clone()]).unwrap();
    let body = &bytes[place.start + header.body_start() as usize..place.end];
    let (census, group) = body.split_at(head.census as usize);
    let try_with =
        |frame: Vec<u8>| use_fully(&open(&[&bytes[..place.start], &frame].concat()).unwrap());
    let try_pieces = |census: &[u8], group: &[u8]| {
        let census_length = census.len() as u32;
        let groups = vec![(0, group.len() as u32)];
        let head = BlockHead { census: census_length, groups, ..head.clone() };
        try_with(frame::frame(kind::BLOCK, &head, &[census, group].concat()).unwrap());
    };
    for forged in forgeries(&frame::unpack(group).unwrap()) {
        try_pieces(census, &frame::pack(&forged).unwrap());
    }
    for forged in forgeries(&frame::unpack(census).unwrap()) {
        try_pieces(&frame::pack(&forged).unwrap(), group);
    }
    for forged in forgeries(&postcard::to_stdvec(&head).unwrap()) {
        if let Ok(head) = postcard::from_bytes::<BlockHead>(&forged) {
            try_with(frame::frame(kind::BLOCK, &head, body).unwrap());
        }
    }
    let mut endless = [&frame::MARK[..], &[kind::BLOCK], &[0xff; 8]].concat();
    endless.extend(crc32fast::hash(&endless).to_le_bytes());
    assert_eq!(endless.len(), HEADER);
    try_with(endless);
}

#[test]
fn a_piece_that_claims_a_gigabyte_is_not_unpacked() {
    let zstd =
        [&[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..], &(1_u32 << 30).to_le_bytes(), &[1, 0, 0]].concat();
    assert_eq!(zstd::zstd_safe::get_frame_content_size(&zstd).ok(), Some(Some(1 << 30)));
    assert_eq!(frame::unpack(&[&crc32fast::hash(&zstd).to_le_bytes()[..], &zstd].concat()), None);
}

#[test]
fn an_endless_pipe_is_refused_at_its_limit() {
    let bytes = file();
    assert!(Recording::read_whole(&bytes[..], bytes.len() as u64).is_ok());
    let endless = Recording::read_whole(bytes.chain(std::io::repeat(0)), 1 << 20);
    assert!(endless.unwrap_err().to_string().contains("through a pipe"));
}

#[test]
fn a_frame_of_a_later_release_is_passed_over() {
    let bytes = file();
    let later = frame::frame(99, &"news", b"more news").unwrap();
    let mixed = [&bytes[..PREAMBLE], &later, &bytes[PREAMBLE..]].concat();
    assert_eq!(lines(&open(&mixed).unwrap()), lines(&open(&bytes).unwrap()));
}

#[test]
fn another_version_or_kind_of_file_is_refused_by_name() {
    let newer = open(b"FSMREC\x07\0").unwrap_err().to_string();
    assert!(newer.starts_with("it has format version 7, and this release reads up to 2"));
    assert!(matches!(open(b"machine M {}"), Err(FileError::NotARecording)));
}
