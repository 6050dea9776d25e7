//! The states of a config as a tree.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::config::{Config, is_wildcard};
use super::targets::Index;
use super::transition::Cause;
use super::value::Json;
use crate::draft::{Key, Kind, MAX_NAME_LENGTH, Tree};
use crate::{ImportFailure, refusal};

pub struct Outline<'a> {
    /// The root and each state with its config, in written order.
    pub states: Vec<(Key, &'a Config<'a>)>,
    pub index: Index<'a>,
    /// The states added for unknown targets, by the target.
    pub placeholders: HashMap<&'a str, Key>,
    pub configs: HashMap<Key, &'a Config<'a>>,
    /// Those that XState takes as final, though a region is not so in the tree.
    pub finals: BTreeSet<Key>,
    /// By parallel state: how many transitions in its regions wait for each cause, with `*` for any wildcard.
    pub heard_inside: HashMap<(Key, Cause<'a>), usize>,
    /// For each state with invocations, a name for each that no other has.
    pub services: HashMap<Key, Vec<String>>,
}

pub fn read<'a>(root: &'a Config<'a>, name: &str) -> Result<(Tree, Outline<'a>), ImportFailure> {
    let does_nothing =
        root.transitions.is_empty() && root.invokes.is_empty() && root.actions().next().is_none();
    if !has_substates(root) && does_nothing {
        let help = r#"add one, such as `"states": { "idle": {} }`"#;
        return Err(refusal(root.origin, "the machine has no states", help));
    }
    let id = root
        .json
        .any(&["id", "key"])
        .filter(|id| !id.is_blank())
        .and_then(Json::text)
        .unwrap_or("(machine)");
    let mut tree = Tree::new(if id == "(machine)" { name } else { id }, root.origin);
    let top = match root.kind {
        Kind::Parallel if has_substates(root) => {
            tree.add(Key::MACHINE, Kind::Parallel, "Regions", root.origin)?
        }
        _ => Key::MACHINE,
    };
    let mut outline = Outline {
        states: Vec::new(),
        index: Index::new(id, top),
        placeholders: HashMap::new(),
        configs: HashMap::new(),
        finals: BTreeSet::new(),
        heard_inside: HashMap::new(),
        services: HashMap::new(),
    };
    outline.visit(&mut tree, top, root)?;
    if !has_substates(root) {
        tree.add(Key::MACHINE, Kind::State, "Running", root.origin)?;
    }
    outline.add_unknown_targets(&mut tree)?;
    outline.name_services();
    Ok((tree, outline))
}

fn has_substates(config: &Config) -> bool {
    config.children.iter().any(|child| !child.kind.is_history())
}

/// Whether a service is named by `text`, which may also be code or an id that XState made up:
/// `0.door.open` or `door.open:invocation[0]`.
fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_LENGTH
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && !text.contains(['[', '(', '>'])
}

impl<'a> Outline<'a> {
    fn visit(
        &mut self,
        tree: &mut Tree,
        state: Key,
        config: &'a Config<'a>,
    ) -> Result<(), ImportFailure> {
        self.states.push((state, config));
        self.configs.insert(state, config);
        self.index.add_id(config, state);
        if tree[state].kind.is_history() {
            return Ok(());
        }
        if config.kind == Kind::Final && !has_substates(config) {
            self.finals.insert(state);
        }
        for parallel in tree.lineage(state).skip(1).filter(|&it| tree[it].kind == Kind::Parallel) {
            for transition in &config.transitions {
                let cause = match transition.cause {
                    Cause::Event(event) if is_wildcard(event) => Cause::Event("*"),
                    cause => cause,
                };
                *self.heard_inside.entry((parallel, cause)).or_default() += 1;
            }
        }
        let can_remember = has_substates(config);
        for child in &config.children {
            let kind = match child.kind {
                Kind::History { .. } if !can_remember => {
                    // It has nothing to remember, so its parent stands in for it.
                    self.index.add_child(state, child.key, state);
                    self.index.add_id(child, state);
                    continue;
                }
                Kind::Final if tree[state].kind == Kind::Parallel || has_substates(child) => {
                    Kind::State
                }
                kind => kind,
            };
            let key = tree.add(state, kind, child.key, child.origin)?;
            self.index.add_child(state, child.key, key);
            self.visit(tree, key, child)?;
        }
        Ok(())
    }

    fn add_unknown_targets(&mut self, tree: &mut Tree) -> Result<(), ImportFailure> {
        for &(state, config) in self.states.iter().filter(|(_, it)| !it.kind.is_history()) {
            for target in config.transitions.iter().flat_map(|it| &it.targets) {
                let index = &self.index;
                if index
                    .target(tree, state, target.path)
                    .or_else(|| index.guess(tree, state, target.path))
                    .is_none()
                    && !self.placeholders.contains_key(target.path)
                {
                    let title = target.path.trim_start_matches(['#', '.']);
                    let added = tree.add(Key::MACHINE, Kind::State, title, target.origin)?;
                    self.placeholders.insert(target.path, added);
                }
            }
        }
        Ok(())
    }

    /// Two invocations of one service may run at once, so each has events of its own.
    fn name_services(&mut self) {
        let mut taken = HashSet::new();
        for &(state, config) in &self.states {
            for invoke in &config.invokes {
                let source = invoke.get("src").unwrap_or(invoke);
                let source = source.name().or(source.alias.as_deref());
                let id = invoke.get("id").and_then(Json::text).filter(|id| is_name(id));
                let wanted = id.or(source).filter(|it| is_name(it)).unwrap_or(config.key);
                let candidates = [wanted.to_owned(), format!("{wanted}_{}", config.key)];
                let numbered = (taken.len()..).map(|number| format!("{wanted}_{number}"));
                let free =
                    candidates.into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
                self.services.entry(state).or_default().extend(free);
            }
        }
    }
}
