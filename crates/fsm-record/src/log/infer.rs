//! Writes the chart that a log implies: the states that it names, and a row for each change seen.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use fsm_chart::document::{Document, Kind, Notes, Row, Signature, State};
use fsm_chart::syntax::is_name;
use fsm_chart::{StateId, limits};
use unicode_normalization::UnicodeNormalization;

use super::given::moves;
use super::plain::plain;
use super::table::Table;
use super::{Leaves, OpenError, Result, quoted};
use crate::cell::{IMPLIED, INFERRED, NOTHING};

const MAX_ROWS: usize = 20_000;
const MAX_LEAVES: usize = 256;
/// Two levels are kept free for implied states, and two for the machine and its rows.
const MAX_LEVELS: usize = limits::NESTING - 4;
const ROOT: usize = 0;

#[derive(Default)]
struct Node<'a> {
    /// What the log calls it. `None` for an implied state.
    text: Option<&'a str>,
    name: String,
    parent: usize,
    children: Vec<usize>,
    is_parallel: bool,
    targets: BTreeSet<usize>,
    id: u16,
}

struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    places: HashMap<(usize, Option<&'a str>), usize>,
}

/// The chart's source, and what each of the table's states is in it.
pub fn chart(table: &Table) -> Result<(String, Leaves)> {
    let mut tree = Tree { nodes: vec![Node::default()], places: HashMap::new() };
    let mut leaves = tree.add_states(table)?;
    if tree.nodes.len() == 1 {
        return Err(OpenError::Log("no row of the log has a `state`".into()));
    }
    // A parent that is also logged by itself needs a leaf to be in.
    for leaf in leaves.iter_mut().flatten() {
        if !tree.nodes[*leaf].children.is_empty() {
            *leaf = tree.child(*leaf, None);
        }
    }
    tree.add_rows(table, &leaves)?;
    tree.name_states();
    let source = tree.document().print().and_then(|printed| printed.formatted());
    let source = source
        .map_err(|it| OpenError::Log(format!("its states make no chart: {}", it.error.message)))?;
    let ids = |leaves: &Vec<usize>| leaves.iter().map(|&it| StateId(tree.nodes[it].id)).collect();
    Ok((source, leaves.iter().map(ids).collect()))
}

/// The path of each leaf that `text` names. `C++`, `Wait...` and `1.5` are single names.
fn paths(text: &str) -> Vec<Vec<&str>> {
    fn path(text: &str) -> Vec<&str> {
        let nests = plain(text).is_none() && text.split('.').all(|part| !part.trim().is_empty());
        if nests { text.split('.').collect() } else { vec![text] }
    }
    let parts = Vec::from_iter(text.split('+').map(|part| path(part.trim())));
    match text {
        NOTHING => Vec::new(),
        _ if parts.len() > 1 && parts.iter().all(|path| path.len() > 1) => parts,
        _ => vec![path(text)],
    }
}

impl<'a> Tree<'a> {
    fn child(&mut self, parent: usize, text: Option<&'a str>) -> usize {
        *self.places.entry((parent, text)).or_insert_with(|| {
            let place = self.nodes.len();
            self.nodes.push(Node { text, parent, ..Node::default() });
            self.nodes[parent].children.push(place);
            place
        })
    }

    /// `node` and all above it but the machine.
    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| Some(self.nodes[it].parent))
            .take_while(|&it| it != ROOT)
    }

    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        // A parent is always added before its children.
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.nodes[*later].parent;
        }
        a
    }

    /// In the order of time, so that the first state seen is the initial one.
    fn add_states(&mut self, table: &'a Table) -> Result<Vec<Vec<usize>>> {
        let mut all = vec![None; table.states.list.len()];
        for state in table.rows.iter().filter_map(|row| Some(row.state? as usize)) {
            if all[state].is_none() {
                let leaves = self.add_state(&table.states.list[state]);
                all[state] = Some(leaves.map_err(|cause| table.state_error(state, cause))?);
            }
        }
        Ok(all.into_iter().flatten().collect())
    }

    fn add_state(&mut self, text: &'a str) -> Result<Vec<usize>, String> {
        let paths = paths(text);
        if paths.len() > MAX_LEAVES || paths.iter().any(|path| path.len() > MAX_LEVELS) {
            return Err(format!("a state may have {MAX_LEVELS} levels and {MAX_LEAVES} leaves"));
        }
        // The machine itself cannot be parallel.
        let is_split_at_top = paths.iter().any(|path| path[0] != paths[0][0]);
        let top = if is_split_at_top { self.child(ROOT, None) } else { ROOT };
        let mut leaves = Vec::new();
        for path in paths {
            let leaf = path.into_iter().fold(top, |parent, name| self.child(parent, Some(name)));
            for &other in &leaves {
                let fork = self.common_ancestor(leaf, other);
                if fork == leaf || fork == other {
                    return Err(format!("{} names a state twice", quoted(text)));
                }
                self.nodes[fork].is_parallel = true;
            }
            leaves.push(leaf);
        }
        if self.nodes.len() > limits::STATES + 1 {
            return Err("a log may have 10,000 states; is a value part of `state`?".into());
        }
        Ok(leaves)
    }

    fn add_rows(&mut self, table: &Table, leaves: &[Vec<usize>]) -> Result<()> {
        let mut states = vec![None; table.agents.list.len()];
        let mut seen = HashSet::new();
        let mut count = 0;
        for row in &table.rows {
            let Some(new) = row.state else { continue };
            let old = states[row.agent as usize].replace(new);
            let Some(old) = old.filter(|&old| old != new && seen.insert((old, new))) else {
                continue;
            };
            let depth = |a, b| self.lineage(self.common_ancestor(a, b)).count();
            for (from, to) in moves(&leaves[old as usize], &leaves[new as usize], depth) {
                count += usize::from(self.nodes[from].targets.insert(to));
            }
            if count > MAX_ROWS {
                let cause = "a log may have 20,000 different transitions; is `agent` missing?";
                return Err(table.error(row.at as usize, cause));
            }
        }
        Ok(())
    }

    /// Texts that are names as they stand choose first.
    fn name_states(&mut self) {
        let stems = Vec::from_iter(self.nodes.iter().map(|node| match node.text {
            Some(text) => name_like(text),
            None if node.is_parallel => "All".to_owned(),
            None => "Itself".to_owned(),
        }));
        let mut order = Vec::from_iter(1..self.nodes.len());
        order.sort_by_key(|&node| self.nodes[node].text != Some(&stems[node]));
        let mut taken = HashSet::new();
        for place in order {
            let node = &mut self.nodes[place];
            node.name.clone_from(&stems[place]);
            while !taken.insert((node.parent, node.name.clone())) {
                write!(node.name, "_{place}").ok();
            }
        }
        // It starts each full path, so no state may share it.
        let names = HashSet::<&str>::from_iter(self.nodes.iter().map(|node| &*node.name));
        let mut choices = ["Log".to_owned()].into_iter().chain((2..).map(|it| format!("Log{it}")));
        self.nodes[ROOT].name = choices.find(|it| !names.contains(&**it)).unwrap_or_default();
    }

    fn path(&self, node: usize) -> String {
        let mut names = Vec::from_iter(self.lineage(node).map(|it| &*self.nodes[it].name));
        names.reverse();
        names.join(".")
    }

    /// Also gives each node its id.
    fn document(&mut self) -> Document {
        let mut states = Vec::new();
        let mut pending = vec![ROOT];
        while let Some(place) = pending.pop() {
            self.nodes[place].id = states.len() as u16;
            states.push(self.state(place));
            pending.extend(self.nodes[place].children.iter().rev());
        }
        let events =
            BTreeSet::from_iter(states.iter().flat_map(|it| &it.rows).flat_map(|row| &row.on));
        let event = |name: &String| Signature { name: name.clone(), ..Signature::default() };
        let events = events.into_iter().map(event).collect();
        Document { events, machine: states.remove(0), states, ..Document::default() }
    }

    fn state(&self, place: usize) -> State {
        let node = &self.nodes[place];
        let docs = match node.text {
            _ if place == ROOT => INFERRED,
            None => IMPLIED,
            Some(_) => "",
        };
        let row = |&target: &usize| Row {
            on: vec![format!("to_{}", self.nodes[target].name)],
            to: vec![self.path(target)],
            ..Row::default()
        };
        State {
            name: node.name.clone(),
            parent: self.path(node.parent),
            kind: if node.is_parallel { Kind::Parallel } else { Kind::State },
            label: node.text.filter(|&text| text != node.name).map(str::to_owned),
            notes: Notes { docs: docs.into(), ..Notes::default() },
            rows: node.targets.iter().map(row).collect(),
            ..State::default()
        }
    }
}

/// A name of the chart language that looks like `text`.
fn name_like(text: &str) -> String {
    let keep = |it: char| if is_name(&format!("a{it}")) { it } else { '_' };
    let name: String = text.nfc().take(100).map(keep).collect();
    if is_name(&name) && name != "_" { name } else { format!("_{name}") }
}
