//! The formatter changes only the space between tokens, and only once.

use fsm_chart::format;
use fsm_chart::syntax::tokenize;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::any_text::seeded;
use crate::games::GAMES;
use crate::report;

fn tokens(text: &str) -> Vec<String> {
    tokenize(text).iter().map(|token| text[token.span.range()].replace("\r\n", "\n")).collect()
}

pub fn assert_formats_faithfully(text: &str) {
    let once = format(text).unwrap();
    assert_eq!(tokens(&once), tokens(text));
    assert_eq!(format(&once).unwrap(), once);
}

#[test]
fn a_cramped_chart_is_laid_out() {
    let cramped = "// top\n#[capacity( 4 )]machine M{enum E{A,B,}var v:i32=-1;// why\n\n\n\
        event hit ( by:i32 );state A\"a\"{on hit(by)if!(by>- v)->.B,.C{if by>1{v=0;}else{v-=1;}}\n\
        /* gone */ state B{}\n// last\n}}layout{A . B:-1,2;}";
    insta::assert_snapshot!(format(cramped).unwrap());
}

#[test]
fn a_cramped_library_and_its_user_are_laid_out() {
    let cramped = "use\"a.fsm\";task go(to:id);fn low(k:i32)->bool{let m=if k<0{-k}else{k};m<3}\
        behaviour B(k:i32=-1){run go(none);final failed F;}machine M{preset P{N=1;K=-2;}\
        state A(k:i32)=B(k:k){on done|failed->A(k-1){become P;}}state C=B;}";
    assert_formats_faithfully(cramped);
    insta::assert_snapshot!(format(cramped).unwrap());
}

#[test]
fn a_bom_and_crlf_are_kept_and_change_no_report() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let plain = "machine M { on oops -> A;\n/* a\n b */ state A { // c\non go -> B; } }\n";
    assert_eq!(format(&windows(plain)).unwrap(), windows(&format(plain).unwrap()));
    assert_eq!(report(&windows(plain)), report(plain));
}

const GAPS: &[&str] = &[
    " ",
    "\n",
    "\r\n",
    "\n\n\n",
    " // a\n",
    "\n/// b \r\n",
    " /* c */",
    "\n/* d\r\n e */\n",
    " /* f\n*/ ",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn comments_and_line_ends_may_stand_anywhere(
        game in select(&GAMES[..]),
        bom in select(&["", "\u{feff}"][..]),
        gaps in prop::collection::vec((any::<Index>(), select(GAPS)), 1..80),
    ) {
        let mut text = game.to_owned();
        let ends: Vec<_> = tokenize(game).iter().map(|token| token.span.end).chain([0]).collect();
        let mut gaps: Vec<_> = gaps.iter().map(|(place, gap)| (*place.get(&ends), gap)).collect();
        gaps.sort_unstable();
        for (offset, gap) in gaps.into_iter().rev() {
            // After a line comment, the start of a block comment would be swallowed.
            if !game[..offset].rsplit('\n').next().is_some_and(|line| line.contains("//")) {
                text.insert_str(offset, gap);
            }
        }
        assert_formats_faithfully(&format!("{bom}{text}"));
    }
}
