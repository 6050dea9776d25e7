//! Follows each state, transition and declaration through every change of the text.
//!
//! Ids are places in one chart, so what must outlast a change holds a [`Key`] instead.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::atomic::{AtomicUsize, Ordering};

use fsm_chart::model::Symbol;
use fsm_chart::{Chart, StateId};

use fsm_ide::edit::Item;

/// Stands for one item in every version of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(usize);

impl Key {
    /// One that no page of any text has.
    fn new() -> Self {
        static ISSUED: AtomicUsize = AtomicUsize::new(0);
        Self(ISSUED.fetch_add(1, Ordering::Relaxed))
    }
}

/// The items of one kind in one state. A transition has no kind of symbol.
type Group = (Option<Key>, Option<Discriminant<Symbol>>);

/// Where an item stands and how it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    group: Group,
    text: String,
}

impl Fingerprint {
    pub fn has_same_owner(&self, other: &Self) -> bool {
        self.group == other.group
    }
}

/// The keys of one chart's items.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    by_item: HashMap<Item, Key>,
    by_key: HashMap<Key, Item>,
}

impl Keys {
    pub fn of(&self, item: Item) -> Key {
        self.by_item[&item]
    }

    pub fn item(&self, key: Key) -> Option<Item> {
        self.by_key.get(&key).copied()
    }

    /// Does nothing if either is taken.
    pub fn pair(&mut self, item: Item, key: Key) {
        if !self.by_item.contains_key(&item) && !self.by_key.contains_key(&key) {
            self.by_item.insert(item, key);
            self.by_key.insert(key, item);
        }
    }

    pub fn fingerprint(&self, chart: &Chart, item: Item) -> Fingerprint {
        let text = chart.source[item.span(chart).range()].split_whitespace().collect();
        Fingerprint { group: self.group(chart, item), text }
    }

    fn group(&self, chart: &Chart, item: Item) -> Group {
        let kind = if let Item::Symbol(symbol) = item { Some(discriminant(&symbol)) } else { None };
        (item.owner(chart).map(|owner| self.of(Item::state(owner))), kind)
    }
}

#[derive(Debug, Default)]
pub struct Identities {
    keys: Keys,
    /// What was last seen at each address. Undo and paste bring items back there.
    seen: HashMap<Fingerprint, Key>,
}

impl Identities {
    pub fn new(chart: &Chart) -> Self {
        let mut identities = Self::default();
        identities.follow(&Chart::default(), chart, Keys::default(), &[]);
        identities
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Goes on from `old` to `new`. An edit knows some `keys` for sure. For the other states,
    /// `became` says what each of `old` seems to be now.
    pub fn follow(&mut self, old: &Chart, new: &Chart, mut keys: Keys, became: &[Option<StateId>]) {
        for (was, is) in old.state_ids().zip(became).filter_map(|(was, is)| Some((was, (*is)?))) {
            keys.pair(Item::state(is), self.keys.of(Item::state(was)));
        }
        let mut addresses = Vec::new();
        let mut arrivals: HashMap<Group, Vec<Item>> = HashMap::new();
        for item in Item::all(new) {
            let fingerprint = keys.fingerprint(new, item);
            self.seen.get(&fingerprint).into_iter().for_each(|&key| keys.pair(item, key));
            match item {
                _ if keys.by_item.contains_key(&item) => {}
                Item::Symbol(Symbol::State(_)) => keys.pair(item, Key::new()),
                _ => arrivals.entry(fingerprint.group).or_default().push(item),
            }
            addresses.push((fingerprint, item));
        }
        // Where as many have come to a state as have gone from it, they were typed over.
        let mut departures: HashMap<Group, Vec<Key>> = HashMap::new();
        for item in Item::all(old).filter(|&item| keys.item(self.keys.of(item)).is_none()) {
            departures.entry(self.keys.group(old, item)).or_default().push(self.keys.of(item));
        }
        for (group, items) in arrivals {
            let gone = departures.get(&group).filter(|gone| gone.len() == items.len());
            for (rank, item) in items.into_iter().enumerate() {
                keys.pair(item, gone.map_or_else(Key::new, |gone| gone[rank]));
            }
        }
        self.seen.extend(addresses.into_iter().rev().map(|(at, item)| (at, keys.of(item))));
        self.keys = keys;
    }
}
