//! Recordings with right checksums that are past a limit, or hold what no recorder writes.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fsm_record::{AgentId, Cause, Link, Recording};

use crate::frames::{BLOCK, BlockHead, DEFINITIONS, Definitions, Frame, join, pack};
use crate::mutate::varint;

const CHART: &str = "machine M { var x = 0; state A; }";
const TICKS: u64 = 1 << 40;
const LIST: usize = 1 << 20;
const TICK_CALL: u8 = 1;

/// Together these tests would pass the cap on memory.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn section(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len() as u64), bytes].concat()
}

fn definitions(charts: impl IntoIterator<Item = (u32, String)>) -> Frame {
    let head: (Definitions, BTreeMap<u32, String>) =
        ((None, charts.into_iter().collect()), [].into());
    Frame { kind: DEFINITIONS, head: postcard::to_stdvec(&head).unwrap(), body: Vec::new() }
}

/// Of a group's first agent. The sections are its name, lanes, values and journal.
fn chunk(from: u64, length: u64, sections: [&[u8]; 4]) -> Vec<u8> {
    let body = [[0, from, length, 0].map(varint), sections.map(section)].concat().concat();
    [vec![0], section(&body)].concat()
}

/// A block with `count` agents, each alone in a `group`.
fn recording(group: &[u8], count: u32) -> Recording {
    let census = pack(&[]);
    let piece = pack(group);
    let groups = (0..count).map(|agent| (agent, piece.len() as u32)).collect();
    let head: BlockHead = (0..TICKS, None, vec![(0..count, 0..TICKS)], census.len() as u32, groups);
    let body = [census, piece.repeat(count as usize)].concat();
    let block = Frame { kind: BLOCK, head: postcard::to_stdvec(&head).unwrap(), body };
    open(&[definitions([(0, CHART.to_owned())]), block])
}

fn open(frames: &[Frame]) -> Recording {
    Recording::read(Cursor::new(join(frames))).unwrap()
}

/// How many chunks can be read, and whether damage is reported.
fn read(recording: &Recording) -> (usize, bool) {
    (recording.segments().count(), recording.gaps().iter().any(|gap| gap.cause == Cause::Damaged))
}

fn journal(entries: &[u8]) -> Vec<u8> {
    [vec![0, 1], section(entries)].concat()
}

#[test]
fn a_chunk_has_a_limit_on_its_entries_stays_and_changes() {
    let _turn = turn();
    let calls = |count| chunk(0, TICKS, [&[], &[], &[], &journal(&vec![TICK_CALL; count])]);
    assert_eq!(read(&recording(&calls(2 * LIST - 1), 1)), (1, false));
    let lanes = section(&[1, 2].repeat(3 * LIST));
    let values = [vec![0, 1], section(&[&[0, 0, 0], &vec![2; 3 * LIST][..]].concat())].concat();
    let others =
        [chunk(1, TICKS - 1, [&[], &lanes, &[], &[]]), chunk(0, TICKS, [&[], &[], &values, &[]])];
    for group in [calls(2 * LIST), calls(30 * LIST)].iter().chain(&others) {
        assert_eq!(read(&recording(group, 1)), (0, true));
    }
}

#[test]
fn a_list_has_a_limit() {
    let _turn = turn();
    for (count, entries) in [(LIST, 1), (LIST + 1, 0)] {
        let dropped = [vec![8], varint(u32::MAX.into()), varint(count as u64), vec![0; 2 * count]];
        let group = chunk(0, 1, [&[], &[], &[], &journal(&dropped.concat())]);
        assert_eq!(recording(&group, 1).agent(AgentId(0)).unwrap().journal(0..=0).count(), entries);

        let present = vec![(0..1, 0..1); count];
        let groups = (0..=LIST as u32 / 32).map(|at| (at, 12)).collect();
        let head: BlockHead = (0..1, None, present, 0, groups);
        let head = postcard::to_stdvec(&head).unwrap();
        let body = vec![0; LIST];
        assert_eq!(open(&[Frame { kind: BLOCK, head, body }]).agents().len(), entries);
    }
}

#[test]
fn a_group_and_a_block_have_limits() {
    let _turn = turn();
    let empty = chunk(0, 0, [&[]; 4]);
    assert_eq!(read(&recording(&empty.repeat(1 << 17), 1)), (1 << 17, false));
    assert_eq!(read(&recording(&empty.repeat((1 << 17) + 1), 1)), (0, true));
    let heavy = chunk(0, 1, [&vec![b'n'; 8 << 20], &[], &[], &[]]);
    assert_eq!(read(&recording(&heavy, 1000)), (63, true));
}

#[test]
fn definitions_have_a_limit_across_frames() {
    let _turn = turn();
    let long = format!("{CHART}{}", " ".repeat((1 << 20) - CHART.len()));
    let frames = (0..70).map(|number| definitions([(number, long.clone())]));
    let file = join(&Vec::from_iter(frames));
    assert_eq!(Recording::read(Cursor::new(file)).unwrap().charts().count(), 64);
    let many = (0..20_000).map(|number| (number, if number < 16_380 { "" } else { CHART }.into()));
    assert_eq!(open(&[definitions(many)]).charts().count(), 4);
}

#[test]
fn an_agents_time_never_goes_back() {
    let _turn = turn();
    let at = |from| chunk(from, 5, [&[]; 4]);
    assert_eq!(read(&recording(&[at(0), at(5)].concat(), 1)), (2, false));
    assert_eq!(read(&recording(&[at(0), at(4)].concat(), 1)), (1, true));

    let values = [vec![0, 1], section(&[0, 0, 0, 2, 2, 2, 2, 2])].concat();
    let overrun = recording(&chunk(0, 3, [&[], &[], &values, &[]]), 1);
    let segment = overrun.segments().next().unwrap();
    assert!(segment.columns().flat_map(|column| column.1).eq([(0, 0.0), (1, 1.0), (2, 2.0)]));
    fsm_explain::doctor::examine(&overrun, &mut |_| ControlFlow::Continue(())).unwrap();
}

#[test]
fn a_link_hangs_up_on_an_endless_line_or_a_vast_frame() {
    let mut header = [&b"\xf5fr\x9a\x02\0\0\0\0"[..], &(256_u32 << 20).to_le_bytes()].concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    for start in [vec![b'R'; 400], [b"RUN 1\n".to_vec(), join(&[]), header].concat()] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _link = Link::connect(&listener.local_addr().unwrap().to_string(), None, || ());
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(&start).unwrap();
        let mut more = std::io::repeat(b'x').take(64 << 20);
        assert!(std::io::copy(&mut more, &mut stream).is_err());
    }
}

#[test]
fn the_doctor_follows_one_of_two_columns_with_the_same_name() {
    let walk = [vec![0, 1], section(&[0, 0, 0, 2, 1, 2, 1, 2])].concat();
    let twice = recording(&chunk(0, 9, [&[], &[], &walk.repeat(2), &[]]), 1);
    assert_eq!(twice.segments().next().unwrap().columns().count(), 2);
    assert!(fsm_explain::doctor::examine(&twice, &mut |_| ControlFlow::Continue(())).is_ok());
}
