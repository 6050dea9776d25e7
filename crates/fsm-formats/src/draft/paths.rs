//! What each state is called, and how to refer to it from another.

use std::collections::HashMap;

use super::names::{Name, Names};
use super::{Key, Tree};

pub struct Paths {
    names: Vec<Name>,
    /// How many states bear each name.
    bearers: HashMap<String, usize>,
    children: HashMap<(Key, String), Key>,
}

impl Paths {
    pub fn new(tree: &Tree) -> Self {
        let names = vec![Name::default(); tree.keys().count()];
        let mut paths = Self { names, bearers: HashMap::new(), children: HashMap::new() };
        for parent in tree.keys() {
            let children = &tree[parent].children;
            let titles: Vec<&str> =
                children.iter().map(|&child| tree[child].title.as_str()).collect();
            for (&child, name) in
                children.iter().zip(Names::default().claim_all(&titles, "Unnamed"))
            {
                *paths.bearers.entry(name.word.clone()).or_default() += 1;
                paths.children.insert((parent, name.word.clone()), child);
                paths.names[child.0] = name;
            }
        }
        // The machine's name starts a full path, so no state may hide it.
        let mut free = Names::avoiding(paths.bearers.keys().map(String::as_str));
        paths.names[Key::MACHINE.0] = free.claim(&tree[Key::MACHINE].title, "Imported");
        paths
    }

    pub fn name(&self, state: Key) -> &Name {
        &self.names[state.0]
    }

    /// A path that means `state` when it is written in `scope`.
    pub fn path(&self, tree: &Tree, scope: Key, state: Key) -> String {
        let word = &self.name(state).word;
        let nearest =
            || tree.lineage(scope).find_map(|above| self.children.get(&(above, word.clone())));
        if nearest() == Some(&state) { word.clone() } else { self.absolute(tree, state) }
    }

    /// One that means `state` anywhere.
    pub fn absolute(&self, tree: &Tree, state: Key) -> String {
        let word = &self.name(state).word;
        if self.bearers.get(word) == Some(&1) {
            return word.clone();
        }
        let words: Vec<&str> =
            tree.descent(state).into_iter().map(|step| self.name(step).word.as_str()).collect();
        words.join(".")
    }
}
