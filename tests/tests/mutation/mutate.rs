//! Small changes to bytes and to text.

use fsm_tests::Dice;

/// No repetition makes more than this many bytes.
const MAX_REPEATED: usize = 60_000;

const NUMBERS: &str = "0 1 -1 -0 0.5 64 65 255 256 4097 65535 65536 2147483647 2147483648 \
    -2147483648 4294967295 4294967296 9007199254740992 9223372036854775807 -9223372036854775808 \
    18446744073709551615 340282366920938463463374607431768211456 1e38 1e999 1e-999 NaN inf";

#[rustfmt::skip]
const ODDITIES: &[&str] = &[
    "", " ", "\0", "\t", "\r", "\n", "\r\n", "\u{feff}", "\u{a0}", "\u{2028}", "\u{202e}", "e\u{301}",
    "村", "İ", "ß", "🦀", "\"", "'", "\\", "\\u{", "\\ud800", "&", "&#0;", "&#10;", "*/", "/*", "//", "_", ".",
    "..", ",", ";", ":", "+", "-", "*", "#", "(", ")", "[", "]", "{", "}", "<", ">", "null", "true", "self",
    "Self", "r#fn", "tick", "done", "none",
];

pub fn one_of<'a, T>(dice: &mut Dice, options: &'a [T]) -> &'a T {
    &options[dice.below(options.len())]
}

/// How many changes to make: mostly one, so that the rest is still read.
pub fn few(dice: &mut Dice) -> usize {
    dice.pick(&[1, 1, 1, 1, 2, 2, 3, 6])
}

/// Seven bits a byte, as postcard and recordings have their numbers.
pub fn varint(number: u64) -> Vec<u8> {
    postcard::to_stdvec(&number).unwrap()
}

pub fn bytes(bytes: &mut Vec<u8>, dice: &mut Dice) {
    if bytes.is_empty() {
        return bytes.push(dice.below(256) as u8);
    }
    let at = dice.below(bytes.len());
    let end = bytes.len().min(at + 1 + dice.below(12));
    match dice.below(12) {
        0 | 1 => bytes[at] ^= 1 << dice.below(8),
        2 | 3 => bytes[at] = dice.below(16) as u8,
        4 => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
        5 => bytes[at] = dice.below(256) as u8,
        6 | 7 => {
            let edge = u64::MAX >> dice.pick(&[0, 1, 11, 12, 31, 32, 33, 44, 48, 56]);
            let length = bytes[at..].iter().take_while(|&&byte| byte >= 0x80).count() + 1;
            let number = varint(edge.wrapping_add(dice.below(2) as u64));
            bytes.splice(at..bytes.len().min(at + length), number);
        }
        8 | 9 => _ = bytes.drain(at..end),
        10 => _ = bytes.splice(at..at, bytes[at..end].repeat(dice.pick(&[1, 1, 2, 3000]))),
        _ => bytes.truncate(at),
    }
}

/// One of `seeds` with a few changes, which may borrow from the others.
pub fn text(seeds: &[String], dice: &mut Dice) -> Vec<u8> {
    let mut text = one_of(dice, seeds).clone();
    for _ in 0..few(dice) {
        let donor = if dice.percent(70) { &text } else { one_of(dice, seeds) };
        text = changed(&text, donor, dice);
    }
    let mut encoded = match dice.below(40) {
        0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => text.replace('\n', dice.pick(&["\r", "\r\n"])).into_bytes(),
        _ => text.into_bytes(),
    };
    if dice.percent(8) {
        bytes(&mut encoded, dice);
    }
    encoded
}

pub fn changed(text: &str, donor: &str, dice: &mut Dice) -> String {
    let cut = if dice.percent(35) { lines } else { words };
    let mut pieces = cut(text);
    let spare = cut(donor);
    if pieces.is_empty() || spare.is_empty() {
        return donor.to_owned();
    }
    let at = dice.below(pieces.len());
    let end = pieces.len().min(at + dice.pick(&[1, 1, 1, 2, 3, 8]));
    let repeated;
    match dice.below(12) {
        0 | 1 => _ = pieces.drain(at..end),
        2 | 3 => pieces.insert(at, dice.pick(&spare)),
        4 => {
            let moved = Vec::from_iter(pieces.drain(at..end));
            let to = dice.below(pieces.len() + 1);
            pieces.splice(to..to, moved);
        }
        5 => {
            let run = pieces[at..end].concat();
            repeated =
                run.repeat(dice.pick(&[1, 1, 2, 63, 300, 9000]).min(MAX_REPEATED / run.len()));
            pieces.insert(at, &repeated);
        }
        6 => pieces[at] = dice.pick(ODDITIES),
        7 => pieces.insert(at, dice.pick(ODDITIES)),
        8 => swap_alike(&mut pieces, &Vec::from_iter(NUMBERS.split(' ')), char::is_numeric, dice),
        9 => swap_alike(&mut pieces, &spare, char::is_uppercase, dice),
        _ => swap_alike(&mut pieces, &spare, char::is_alphabetic, dice),
    }
    pieces.concat()
}

/// Replaces a piece that starts with some kind of character by another, which often keeps the syntax.
fn swap_alike<'a>(
    pieces: &mut [&'a str],
    spare: &[&'a str],
    kind: fn(char) -> bool,
    dice: &mut Dice,
) {
    let places = Vec::from_iter((0..pieces.len()).filter(|&at| pieces[at].starts_with(kind)));
    let is_alike = |piece: &&str| piece.trim_start_matches('-').starts_with(kind);
    let alike = Vec::from_iter(spare.iter().copied().filter(is_alike));
    if !places.is_empty() && !alike.is_empty() {
        pieces[dice.pick(&places)] = dice.pick(&alike);
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Words, runs of spaces, and single signs.
fn words(mut text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let next = || {
        let length = match text.chars().next()? {
            ' ' => text.find(|c| c != ' '),
            first if is_in_word(first) => text.find(|c| !is_in_word(c)),
            sign => Some(sign.len_utf8()),
        };
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        text = rest;
        Some(word)
    };
    std::iter::from_fn(next).collect()
}
