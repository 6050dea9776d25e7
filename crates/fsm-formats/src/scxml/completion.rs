//! `done.state.X`. A chart's `done` reaches only X's own rows, so if any other row listens, it becomes
//! a declared event that X's final states raise.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::events::{ANY, descriptors, posted};
use super::outline::Outline;
use super::{Element, Importer};
use crate::ImportFailure;
use crate::draft::{Key, Kind, Tree, matching};

#[derive(Default)]
pub struct Completions {
    /// The event of each state that can be done.
    events: BTreeMap<Key, String>,
    states: BTreeMap<String, Key>,
    /// The states whose event is declared and raised.
    raised: BTreeSet<Key>,
}

impl Completions {
    pub fn find<'a>(tree: &Tree, outline: &Outline<'a>, elements: &[Element<'a>]) -> Self {
        let mut this = Self::default();
        for state in tree.keys().rev() {
            if this.can_be_done(tree, state) {
                let id = &tree[state].title;
                let event = match outline.state(id) == Some(state) {
                    true => format!("done.state.{id}"),
                    // No descriptor has a space in it, so only a prefix matches this.
                    false => format!("done.state.unnamed {}", this.events.len() + 1),
                };
                this.states.insert(event.clone(), state);
                this.events.insert(state, event);
            }
        }
        this.raised = this.heard_elsewhere(outline, elements);
        // The built-in `done` comes after a final's `enter`, which would put a region's after its parallel's.
        for state in tree.keys() {
            if tree[state].kind == Kind::Parallel && this.raised.contains(&state) {
                this.raised.extend(tree.substates(state));
            }
        }
        this
    }

    /// Its children must have been asked already.
    fn can_be_done(&self, tree: &Tree, state: Key) -> bool {
        let mut children = tree.substates(state).peekable();
        match tree[state].kind {
            Kind::State => children.any(|child| tree[child].kind == Kind::Final),
            Kind::Parallel => {
                children.peek().is_some()
                    && children.all(|region| self.events.contains_key(&region))
            }
            _ => false,
        }
    }

    fn heard_elsewhere<'a>(
        &self,
        outline: &Outline<'a>,
        elements: &[Element<'a>],
    ) -> BTreeSet<Key> {
        let mut heard = BTreeSet::new();
        let mut sole_listeners: HashMap<&str, Option<Key>> = HashMap::new();
        for &element in elements {
            heard.extend(posted(element).and_then(|event| self.states.get(event)));
            if element.tag() == "transition" {
                let source = outline.source(element);
                for descriptor in descriptors(element) {
                    sole_listeners
                        .entry(descriptor)
                        .or_insert(source)
                        .take_if(|other| Some(*other) != source);
                }
            }
        }
        if sole_listeners.contains_key(ANY) {
            return self.events.keys().copied().collect();
        }
        for (descriptor, listener) in sole_listeners {
            heard.extend(
                matching(&self.states, descriptor).filter(|&&state| Some(state) != listener),
            );
        }
        heard
    }

    pub fn raised_events(&self) -> impl Iterator<Item = &str> {
        self.raised.iter().filter_map(|&state| self.raised_event(state))
    }

    fn raised_event(&self, state: Key) -> Option<&str> {
        self.events.get(&state).filter(|_| self.raised.contains(&state)).map(String::as_str)
    }

    /// Whether the chart's own `done` stands for `event`.
    pub fn is_built_in(&self, event: &str) -> bool {
        self.states.get(event).is_some_and(|state| !self.raised.contains(state))
    }

    /// Whether `descriptor`, in a row of `source`, matches that state's `done`.
    pub fn hears_built_in(&self, source: Key, descriptor: &str) -> bool {
        let event = self.events.get(&source).filter(|_| !self.raised.contains(&source));
        event
            .and_then(|event| event.strip_prefix(descriptor))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl Importer<'_> {
    /// Makes the final state `last` raise the events of all that entering it completes.
    pub(super) fn announce_completions(&mut self, last: Key) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let event =
            |state| Some((state, self.events[self.completions.raised_event(state)?].clone()));
        let events = Vec::from_iter(tree.lineage(last).filter_map(event));
        let event_of = |state| events.iter().find(|it| it.0 == state).map(|it| it.1.clone());
        self.draft.announce_completions(last, &|_| false, event_of)
    }
}
