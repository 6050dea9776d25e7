//! Declares the events, and turns SCXML's matching by prefix into lists of them.

use std::collections::{BTreeSet, HashSet};

use super::{Element, Importer, send};
use crate::ImportFailure;
use crate::draft::{Key, Kind, Trigger, matching};

/// The descriptor that matches every event.
pub const ANY: &str = "*";

const TICK: &str = "tick";

/// What a transition listens for, without the endings that make no difference.
pub fn descriptors(transition: Element<'_>) -> impl Iterator<Item = &str> {
    transition.attribute("event").unwrap_or_default().split_whitespace().map(|descriptor| {
        match descriptor.strip_suffix(".*").unwrap_or(descriptor).trim_end_matches('.') {
            "" => ANY,
            prefix => prefix,
        }
    })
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
        self.events = self.draft.declare_events(originals, keeps_tick);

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
    ) -> Result<Trigger, ImportFailure> {
        let mut distinct = BTreeSet::new();
        let mut listed = HashSet::new();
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
