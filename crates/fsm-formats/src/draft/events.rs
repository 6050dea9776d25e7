//! A draft's events, and the delays before them.

use std::collections::{BTreeMap, HashSet};

use fsm_chart::Span;
use fsm_chart::syntax::{BUILTIN_EVENTS, Literal, RESERVED};

use super::{Draft, Names, Type};

const TICK: &str = "tick";

/// Each event's name in the chart, by its name in the source.
pub type Events = BTreeMap<String, String>;

impl Draft {
    /// Declares each of `originals` once. If `keeps_tick`, the source's `tick` is the chart's own.
    pub fn declare_events(&mut self, mut originals: Vec<&str>, keeps_tick: bool) -> Events {
        let tick = keeps_tick.then_some(TICK);
        let mut seen: HashSet<&str> = tick.into_iter().collect();
        originals.retain(|&name| seen.insert(name));
        self.events = Names::avoiding(BUILTIN_EVENTS.iter().chain(RESERVED).copied())
            .claim_all(&originals, "event");
        let words = self.events.iter().map(|name| name.word.as_str());
        let pairs = originals.into_iter().zip(words).chain(tick.zip(tick));
        pairs.map(|(original, word)| (original.to_owned(), word.to_owned())).collect()
    }

    /// Gives the event with this name in the chart one more value, unless it has it.
    pub fn add_to_payload(&mut self, event: &str, name: &str, ty: Type) {
        let payload = self.payloads.entry(event.to_owned()).or_default();
        if payload.iter().all(|(known, _)| known != name) {
            payload.push((name.to_owned(), ty));
        }
    }

    pub(super) fn payload(&self, event: &str) -> &[(String, Type)] {
        self.payloads.get(event).map_or(&[], Vec::as_slice)
    }

    pub fn warn_of_missing_unit(&mut self, delay: &str, origin: Span) {
        if delay.trim_end().ends_with(|c: char| c.is_ascii_digit() || c == '.') {
            let message = "this delay has no unit, so it is taken to be milliseconds";
            self.warn(origin, message, "write `ms` or `s` after it");
        }
    }
}

/// The values of those `events` that are `descriptor`, or go on from it after a dot.
pub fn matching<'e, T>(
    events: &'e BTreeMap<String, T>,
    descriptor: &str,
) -> impl Iterator<Item = &'e T> + use<'e, T> {
    // `/` is the character after `.`.
    let longer = events.range(format!("{descriptor}.")..format!("{descriptor}/"));
    events.get(descriptor).into_iter().chain(longer.map(|(_, value)| value))
}

/// A time as a chart writes it, and its ticks. A bare number counts milliseconds.
pub fn duration(written: &str) -> Option<(String, i32)> {
    let (amount, unit) = written
        .split_at(written.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(written.len()));
    let amount: f64 = amount.parse().ok()?;
    let literal = match unit.trim() {
        "" | "ms" | "msec" | "millisecond" | "milliseconds" => format!("{amount}ms"),
        "s" | "sec" | "secs" | "second" | "seconds" => format!("{amount}s"),
        "m" | "min" | "mins" | "minute" | "minutes" => format!("{}ms", (amount * 60_000.0).round()),
        "h" | "hour" | "hours" => format!("{}s", (amount * 3600.0).round()),
        "d" | "day" | "days" => format!("{}s", (amount * 86_400.0).round()),
        _ => return None,
    };
    let ticks =
        Literal::parse(&literal).ok()?.count(fsm_chart::Chart::DEFAULT_RATE)?.try_into().ok()?;
    Some((literal, ticks))
}
