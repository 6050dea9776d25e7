//! Saves, restored into the interpreter and into a compiled machine.

use std::sync::Arc;

use fsm_chart::Chart;
use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{Id, Save};
use fsm_tests::Dice;

use crate::harness::Reader;
use crate::mutate::{self, one_of};
use crate::texts;

fsm_core::machine! {
    #[capacity(3)]
    machine Ferry {
        enum Tide { Ebb, Flood }
        var tide: Tide = Tide::Ebb;
        var fare: f32 = 0.5;
        event hail(by: id);
        event board(heads: i32, on_tide: Tide);
        event moor;

        parallel Afloat {
            history deep Again;
            on moor -> Moored;
            state Course {
                state Out { after 3 -> Back; }
                state Back { on tick if fare > 0.0 for 4 -> Out; }
            }
            state Deck {
                var aboard: i32 = 0;
                on hail { send board(aboard, tide) after 5; }
                on board(heads, on_tide) { aboard += heads; tide = on_tide; }
                state Swabbed;
            }
        }
        state Moored { on hail if elapsed() > 1 -> Afloat.Again; after 9 -> Afloat; }
    }
}

pub struct Encoding {
    write: fn(&Save) -> Vec<u8>,
    read: fn(&[u8]) -> Option<Save>,
}

pub const JSON: Encoding = Encoding {
    write: |save| serde_json::to_vec_pretty(save).unwrap(),
    read: |bytes| serde_json::from_slice(bytes).ok(),
};

pub const RON: Encoding = Encoding {
    write: |save| ron::ser::to_string_pretty(save, Default::default()).unwrap().into(),
    read: |bytes| ron::de::from_bytes(bytes).ok(),
};

pub const POSTCARD: Encoding = Encoding {
    write: |save| postcard::to_stdvec(save).unwrap(),
    read: |bytes| postcard::from_bytes(bytes).ok(),
};

pub struct Saves {
    encoding: Encoding,
    charts: Vec<Arc<Chart>>,
    /// For each chart, its saves at several moments.
    seeds: Vec<Vec<Vec<u8>>>,
}

impl Saves {
    pub fn new(encoding: Encoding) -> Self {
        let mut charts = Vec::from_iter(texts::sources().iter().map(|it| load(it).unwrap()));
        charts.extend(vec![load(Ferry::TABLE.source).unwrap(); 6]);
        let dice = &mut Dice::new(1);
        let saves = |chart| {
            let mut machine = texts::start(chart, dice, &mut ());
            let next = |_| {
                texts::step(&mut machine, dice, &mut ());
                (encoding.write)(&machine.save())
            };
            (0..20).map(next).collect()
        };
        Self { seeds: charts.iter().map(saves).collect(), charts, encoding }
    }
}

impl Reader for Saves {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        let saves = one_of(dice, &self.seeds);
        if saves[0].starts_with(b"{") || saves[0].starts_with(b"(") {
            let texts = saves.iter().map(|save| String::from_utf8_lossy(save).into_owned());
            return mutate::text(&Vec::from_iter(texts), dice);
        }
        let mut save = dice.pick(saves);
        (0..mutate::few(dice)).for_each(|_| mutate::bytes(&mut save, dice));
        save
    }

    fn read(&self, input: &[u8], dice: &mut Dice) -> bool {
        let Some(mut save) = (self.encoding.read)(input) else { return false };
        save.remap_ids(|Id(id)| Id(id / 2));
        _ = save.enclosed::<Ferry>();
        if let Ok(mut ferry) = Ferry::restore(&save) {
            (0..12).for_each(|_| _ = ferry.tick(&mut ()));
            ferry.send(ferry::Event::Hail { by: Id(1) }, &mut ());
            Ferry::restore(&ferry.save()).expect("a machine's own save fits it");
        }
        // To the other charts, it is a save from before an edit.
        let restored =
            self.charts.iter().filter_map(|it| Interpreter::restore(it.clone(), &save).ok());
        let run = |mut machine: Interpreter| {
            if !machine.is_ended() {
                fsm_tests::assert_legal(machine.chart(), machine.active());
            }
            (0..8).for_each(|_| texts::step(&mut machine, dice, &mut ()));
        };
        restored.take(2).map(run).count() > 0
    }
}
