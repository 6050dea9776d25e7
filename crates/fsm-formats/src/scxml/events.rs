//! Declares the events, and turns SCXML's matching by prefix into lists of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fsm_chart::syntax::{BUILTIN_EVENTS, RESERVED};

use super::{Element, Importer, send};
use crate::Refusal;
use crate::draft::{Key, Kind, Names, Trigger};

/// The descriptor that matches every event.
pub const ANY: &str = "*";

const TICK: &str = "tick";

/// Each event's name in the chart, by its name in the document.
pub type Events = BTreeMap<String, String>;

/// What a transition listens for, without the endings that make no difference.
pub fn descriptors(transition: Element<'_>) -> impl Iterator<Item = &str> {
    transition.attribute("event").unwrap_or_default().split_whitespace().map(|descriptor| {
        match descriptor.strip_suffix(".*").unwrap_or(descriptor).trim_end_matches('.') {
            "" => ANY,
            prefix => prefix,
        }
    })
}

/// The values of those `events` that `descriptor` matches.
pub fn matching<'e, T>(
    events: &'e BTreeMap<String, T>,
    descriptor: &str,
) -> impl Iterator<Item = &'e T> + use<'e, T> {
    // `/` is the character after `.`.
    let longer = events.range(format!("{descriptor}.")..format!("{descriptor}/"));
    events.get(descriptor).into_iter().chain(longer.map(|(_, value)| value))
}

/// The event that `element` puts in one of the machine's own queues.
pub fn posted(element: Element<'_>) -> Option<&str> {
    match element.tag() {
        "raise" => element.attribute("event"),
        "send" => send::own_event(element),
        _ => None,
    }
}

impl<'a> Importer<'a> {
    pub(super) fn declare_events(&mut self, elements: &[Element<'a>]) {
        let mut originals = Vec::new();
        for &element in elements {
            originals.extend(posted(element));
            if element.tag() == "transition"
                && element.parent().is_some_and(|parent| parent.tag() != "initial")
            {
                originals.extend(
                    descriptors(element)
                        .filter(|&name| name != ANY && !self.completions.is_built_in(name)),
                );
            }
        }
        originals.extend(self.completions.raised_events());
        let keeps_tick = self.was_exported && elements.iter().all(|&it| posted(it) != Some(TICK));
        let mut seen: HashSet<&str> = keeps_tick.then_some(TICK).into_iter().collect();
        originals.retain(|&name| seen.insert(name));
        let names = Names::avoiding(BUILTIN_EVENTS.iter().chain(RESERVED).copied())
            .claim_all(&originals, "event");
        self.events = originals
            .iter()
            .zip(&names)
            .map(|(&original, name)| (original.to_owned(), name.word.clone()))
            .collect();
        self.events.extend(keeps_tick.then(|| (TICK.to_owned(), TICK.to_owned())));
        self.draft.events = names;

        let tree = self.draft.tree();
        let completions = tree
            .keys()
            .filter(|&state| matches!(tree[state].kind, Kind::Final | Kind::Parallel))
            .count();
        self.draft.backlog =
            completions + elements.iter().filter_map(|&element| posted(element)).count();
    }

    pub(super) fn trigger(
        &mut self,
        source: Key,
        transition: Element<'a>,
    ) -> Result<Trigger, Refusal> {
        let (mut distinct, mut listed) = (BTreeSet::new(), HashSet::new());
        let mut names = Vec::new();
        for descriptor in descriptors(transition).filter(|&descriptor| distinct.insert(descriptor))
        {
            if descriptor == ANY {
                return Ok(Trigger::On("_".to_owned()));
            }
            let done = self.completions.hears_built_in(source, descriptor).then_some("done");
            let matches = matching(&self.events, descriptor).map(String::as_str).chain(done);
            names.extend(matches.filter(|&name| listed.insert(name)));
        }
        if names.is_empty() {
            return Ok(Trigger::When);
        }
        self.draft.counted(names.join(" | "), transition.span()).map(Trigger::On)
    }
}
