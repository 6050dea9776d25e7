//! An agent at one tick: where it is, what is lit, and what it is doing.

use fsm_chart::Value;
use fsm_chart::model::{Action, Block};
use fsm_record::Moment;
use fsm_ui::Highlights;

use super::Session;

/// Where the agent stands, in words.
pub fn whereabouts(moment: &Moment) -> Option<String> {
    let coordinate = |name| Some(moment.value(name)?.show_rounded(moment.chart()));
    Some(format!("x {}, y {}", coordinate("x")?, coordinate("y")?))
}

pub fn has_position(moment: &Moment) -> bool {
    ["x", "y"].iter().all(|&axis| moment.columns().any(|column| column.name == axis))
}

/// What else the agent places in the world, by showing `NAME.x` and `NAME.y`. A log places nothing,
/// since its columns were not named for this.
pub fn things<'a>(session: &Session, moment: &'a Moment) -> impl Iterator<Item = &'a str> {
    let along = move |axis| {
        let shown = moment.columns().filter(|column| column.var.is_none());
        shown.filter_map(move |column| column.name.strip_suffix(axis))
    };
    let pairs = move || along(".x").filter(move |&thing| along(".y").any(|other| other == thing));
    // Telling a log reads every agent, so that is asked last.
    let has_any = pairs().next().is_some() && !session.recording().is_log();
    pairs().filter(move |_| has_any)
}

/// Where one of its [`things`] is, if anywhere.
pub fn place_of(thing: &str, moment: &Moment) -> Option<[f32; 2]> {
    let along = |axis| Some(moment.value(&format!("{thing}.{axis}"))?.to_f64() as f32);
    Some([along("x")?, along("y")?]).filter(|place| place.iter().all(|it| it.is_finite()))
}

/// A transition flashes and fades over a second of playing. The latest stays faintly lit,
/// and when paused it is the only one.
pub fn highlights(session: &Session) -> Highlights {
    const HIGHLIGHT_SECONDS: f32 = 0.2;
    const MAX_FLASHING: usize = 32;
    let Some(moment) = session.moment() else { return Highlights::default() };
    let chart = moment.chart();
    let cursor = moment.tick();
    let all = session.history().transitions();
    let mut active: Vec<_> = moment.leaves().flat_map(|leaf| chart.lineage(leaf)).collect();
    active.sort_unstable();
    active.dedup();

    let so_far = &all[..all.partition_point(|&(tick, _)| tick <= cursor)];
    let flashes = so_far.iter().rev().take(MAX_FLASHING).map(|&(tick, row)| {
        let fresh =
            1.0 - ((cursor - tick) as f64 / session.playback().ticks_per_second().max(1.0)) as f32;
        let is_latest = so_far.last().is_some_and(|&(latest, _)| latest == tick);
        let glow = match (is_latest, session.playback().is_playing()) {
            (true, _) => fresh.max(HIGHLIGHT_SECONDS),
            (false, true) => fresh,
            (false, false) => 0.0,
        };
        (row, glow)
    });
    let acting = moment.acting().into_iter().map(|row| (row, 1.0));
    let rows = flashes.filter(|&(_, glow)| glow > 0.0).chain(acting).collect();
    Highlights { active, rows, ..Highlights::default() }
}

/// What the agent does on its tick, in a few words: the host functions that it calls, else its actions.
pub fn caption(moment: &Moment) -> Option<String> {
    let chart = moment.chart();
    let of_rows = moment.acting().into_iter().map(|row| &chart[row].block);
    let of_updates = moment.leaves().map(|leaf| &chart[leaf].update);
    let block: &Block = of_rows.chain(of_updates).find(|block| !block.actions.is_empty())?;
    let calls = block.actions.iter().filter_map(|action| match action {
        Action::Call(function, args) => {
            let variants = args.iter().filter_map(|arg| arg.constant());
            let variants = variants.filter(|value| matches!(value, Value::Enum(..)));
            let name = chart[*function].decl.name.replace('_', " ");
            Some(variants.fold(name, |words, variant| format!("{words} {}", chart.show(variant))))
        }
        _ => None,
    });
    let calls: Vec<String> = calls.collect();
    Some(if calls.is_empty() { chart.show_block(block) } else { calls.join(", ") })
}

#[cfg(test)]
mod tests {
    use fsm_demos::{DEMOS, Setup};
    use fsm_record::Tick;

    use super::*;
    use crate::model::Command;

    fn villager_at(tick: Tick) -> Session {
        let mut session = Session::of_demo(&Setup::new(&DEMOS[0]));
        session.apply(Command::GoTo(tick));
        session
    }

    #[test]
    fn the_caption_tells_walking_from_arriving() {
        let session = villager_at(1800);
        let at = |tick| caption(&session.agent().at(tick)?);
        assert_eq!(
            [at(5), at(1000), at(1800)].map(Option::unwrap),
            ["wander", "walk to house", "sleep += 1"]
        );
    }

    #[test]
    fn a_transition_flashes_and_then_fades() {
        let glow = |tick| {
            let session = villager_at(tick);
            let taken = session.history().transitions()[0].1;
            highlights(&session).rows.iter().find(|(row, _)| *row == taken).unwrap().1
        };
        assert_eq!([glow(992), glow(992 + 150), glow(1800)], [1.0, 0.5, 0.2]);
    }
}
