//! Which state a target means.

use std::collections::HashMap;

use super::config::Config;
use super::value::Json;
use crate::draft::{Key, Tree};

/// A dot parts the keys of a path, but people put dots in keys too. This many are allowed for.
const MAX_DOTS: usize = 8;

type Names<'a> = HashMap<&'a str, Key>;

pub struct Index<'a> {
    /// What the config's root became: the machine, or the parallel state in it.
    pub root: Key,
    ids: Names<'a>,
    children: HashMap<Key, Names<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(id: &'a str, root: Key) -> Self {
        Self { root, ids: Names::from([(id, root)]), children: HashMap::new() }
    }

    pub fn add_id(&mut self, config: &Config<'a>, state: Key) {
        self.ids.extend(config.json.get("id").and_then(Json::text).map(|id| (id, state)));
    }

    pub fn add_child(&mut self, parent: Key, key: &'a str, child: Key) {
        self.children.entry(parent).or_default().insert(key, child);
    }

    /// The state that `path` means in a transition of `source`.
    pub fn target(&self, tree: &Tree, source: Key, path: &str) -> Option<Key> {
        let parent = tree[source].parent.filter(|_| source != self.root).unwrap_or(source);
        let by_sign = match path.split_at_checked(1) {
            Some(("#", id)) => self.by_id(id),
            Some((".", path)) => self.below(source, path),
            _ => None,
        };
        by_sign.or_else(|| self.below(parent, path))
    }

    /// The state that a target most likely stands for, if by XState's rules it means none.
    /// Other engines that read these files look further than it does.
    pub fn guess(&self, tree: &Tree, source: Key, path: &str) -> Option<Key> {
        let path = path.trim_start_matches(['#', '.']);
        tree.lineage(source).find_map(|scope| self.below(scope, path)).or_else(|| self.by_id(path))
    }

    /// The state that an id, and any path after it, leads to.
    pub fn by_id(&self, path: &str) -> Option<Key> {
        self.follow(&self.ids, path)
    }

    /// The state that the keys in `path` lead to from `state`.
    pub fn below(&self, state: Key, path: &str) -> Option<Key> {
        self.follow(self.children.get(&state)?, path)
    }

    fn follow(&self, names: &Names, path: &str) -> Option<Key> {
        let (mut state, mut rest) = step(names, path)?;
        while let Some(path) = rest {
            (state, rest) = step(self.children.get(&state)?, path)?;
        }
        Some(state)
    }
}

/// The longest of `names` that `path` starts with, and what follows its dot. `\.` is a key's own dot.
fn step<'p>(names: &Names, path: &'p str) -> Option<(Key, Option<&'p str>)> {
    let dots = path.match_indices('.').map(|(at, _)| at).filter(|&at| !path[..at].ends_with('\\'));
    let named = |end: usize| {
        let state = names.get(&*path[..end].replace("\\.", "."))?;
        Some((*state, path.get(end + 1..)))
    };
    dots.chain([path.len()]).take(MAX_DOTS + 1).filter_map(named).last()
}
