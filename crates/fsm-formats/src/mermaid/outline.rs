//! The states of a diagram as a tree, with those that its dots and regions stand for.

use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_chart::{Span, limits};

use super::diagram::{Block, DOT, Diagram, Shape, Statement, StatementKind};
use super::parents::{self, Placement};
use super::text::{label, shown};
use crate::draft::{Draft, Key, Kind, Tree};
use crate::{ImportFailure, past_limit, refusal};

#[derive(Default)]
pub struct Outline<'a> {
    pub states: HashMap<&'a str, Key>,
    pub shapes: HashMap<Key, Shape>,
    /// The state added for each `--` region that holds anything.
    regions: HashMap<Block<'a>, Key>,
    /// By the state that a block became: the final for its arrows to `[*]`.
    pub ends: HashMap<Key, Key>,
    /// Likewise, the choice among its start arrows, if they lead to several states.
    pub starts: HashMap<Key, Key>,
}

/// What one block holds.
#[derive(Default)]
struct Contents<'a> {
    states: Vec<Placement<'a>>,
    /// Its first arrow to `[*]`.
    end: Option<Span>,
}

/// By owner, then by region.
type Blocks<'a> = HashMap<Option<&'a str>, BTreeMap<usize, Contents<'a>>>;

pub fn read<'a>(diagram: &Diagram<'a>, name: &str) -> Result<(Tree, Outline<'a>), ImportFailure> {
    let mut blocks = Blocks::new();
    let homes = parents::find(diagram);
    let origins: Vec<_> = homes.iter().map(|home| (home.id, home.origin)).collect();
    for home in homes {
        contents(&mut blocks, home.block).states.push(home);
    }
    for statement in &diagram.statements {
        if let StatementKind::Arrow { to: DOT, .. } = statement.kind {
            contents(&mut blocks, statement.block).end.get_or_insert(statement.source.span());
        }
    }
    if blocks.is_empty() {
        let help = "add one, such as `[*] --> Idle`";
        return Err(refusal(diagram.header, "the diagram has no states", help));
    }
    let mut tree = Tree::new(&diagram.title.map_or(name.to_owned(), label), diagram.header);
    let mut outline = Outline::default();
    let top = match kind(&blocks, None) {
        Kind::Parallel => tree.add(Key::MACHINE, Kind::Parallel, "Regions", diagram.header)?,
        _ => Key::MACHINE,
    };
    outline.visit(&mut tree, &blocks, None, top)?;
    if let Some(&(_, origin)) = origins.iter().find(|(id, _)| !outline.states.contains_key(id)) {
        let message = format!("states are nested past the limit of {} levels", limits::NESTING);
        return Err(past_limit(origin, message, "move some of them up beside their parent"));
    }
    outline.declare(&mut tree, diagram)?;
    Ok((tree, outline))
}

fn contents<'b, 'a>(blocks: &'b mut Blocks<'a>, block: Block<'a>) -> &'b mut Contents<'a> {
    blocks.entry(block.owner).or_default().entry(block.region).or_default()
}

fn kind<'a>(blocks: &Blocks<'a>, owner: Option<&'a str>) -> Kind {
    let has_regions = blocks.get(&owner).is_some_and(|regions| regions.len() > 1);
    if has_regions { Kind::Parallel } else { Kind::State }
}

impl<'a> Outline<'a> {
    /// The state that `block` is the inside of.
    pub fn holder(&self, block: Block) -> Key {
        let owner = || self.states.get(block.owner?);
        self.regions.get(&block).or_else(owner).copied().unwrap_or(Key::MACHINE)
    }

    fn visit(
        &mut self,
        tree: &mut Tree,
        blocks: &Blocks<'a>,
        owner: Option<&'a str>,
        state: Key,
    ) -> Result<(), ImportFailure> {
        for (count, (&region, contents)) in blocks.get(&owner).into_iter().flatten().enumerate() {
            let mut holder = state;
            if tree[state].kind == Kind::Parallel {
                let title = format!("Region{}", count + 1);
                holder = tree.add(state, Kind::State, &title, tree[state].origin)?;
                self.regions.insert(Block { owner, region }, holder);
            }
            for &Placement { id, origin, .. } in &contents.states {
                let child = tree.add(holder, kind(blocks, Some(id)), id, origin)?;
                self.states.insert(id, child);
                self.visit(tree, blocks, Some(id), child)?;
            }
            if let Some(origin) = contents.end {
                let is_taken = contents.states.iter().any(|home| home.id == "End");
                let title = if is_taken { "Final" } else { "End" };
                self.ends.insert(holder, tree.add(holder, Kind::Final, title, origin)?);
            }
        }
        Ok(())
    }

    /// Gives the states their labels and shapes, and adds the choices among start arrows.
    fn declare(&mut self, tree: &mut Tree, diagram: &Diagram<'a>) -> Result<(), ImportFailure> {
        let mut first_starts = HashMap::new();
        for statement in &diagram.statements {
            match statement.kind {
                StatementKind::State { id, description, shape, .. } => {
                    let state = self.states[id];
                    self.shapes.extend(shape.map(|shape| (state, shape)));
                    let text = description.map(label).filter(|text| !text.is_empty());
                    if let Some(text) = text.filter(|_| tree[state].label.is_none()) {
                        tree.set_label(state, &text);
                    }
                }
                StatementKind::Arrow { from: DOT, to, .. } => {
                    let holder = self.holder(statement.block);
                    if self.can_start(tree, holder, to)
                        && *first_starts.entry(holder).or_insert(to) != to
                        && !self.starts.contains_key(&holder)
                    {
                        let choice =
                            tree.add(holder, Kind::State, "Start", statement.source.span())?;
                        self.starts.insert(holder, choice);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The states that can be done: blocks with an end, and those whose regions all have one.
    pub fn ending(&self, tree: &Tree) -> HashSet<Key> {
        let has_end = |state| self.ends.contains_key(&state);
        let ends = |&state: &Key| match tree[state].kind {
            Kind::Parallel => tree.substates(state).all(has_end),
            _ => has_end(state),
        };
        tree.keys().filter(ends).collect()
    }

    /// Whether `holder` can start in what an arrow of its block calls `id`.
    pub fn can_start(&self, tree: &Tree, holder: Key, id: &str) -> bool {
        tree[holder].kind != Kind::Parallel && (id == DOT || tree.is_below(self.states[id], holder))
    }

    /// Keeps all that is neither a state nor an arrow, as doc comments and comments.
    pub fn annotate(&self, diagram: &Diagram, draft: &mut Draft) {
        let mut comments = Vec::new();
        for Statement { kind, block, source } in &diagram.statements {
            let mut subject = self.holder(*block);
            match kind {
                StatementKind::Comment(text) => {
                    comments.push(shown(text));
                    continue;
                }
                StatementKind::State { id, description, .. } => {
                    subject = self.states[id];
                    let is_label = |text: &&str| draft.tree()[subject].label == Some(label(text));
                    let more = description.filter(|text| !is_label(text)).map(shown);
                    draft[subject].docs.extend(more);
                }
                StatementKind::Undrawn(id) if !self.states.contains_key(id) => {
                    let reason =
                        "Mermaid draws no state for this line alone, and nothing else names it";
                    draft.set_aside(subject, source.text, source.span(), reason);
                }
                StatementKind::Undrawn(id) => subject = self.states[id],
                StatementKind::Arrow { from, .. } => {
                    subject = *self.states.get(from).unwrap_or(&subject);
                }
                StatementKind::Note { about, text } => {
                    subject = about.map_or(subject, |id| self.states[id]);
                    let help =
                        "write as transitions and actions whatever a note says should happen";
                    draft.warn_once(source.span(), "each note becomes a comment", help);
                    comments.push(shown(text));
                }
                StatementKind::Description(text) => draft[Key::MACHINE].docs.push(shown(text)),
                StatementKind::Styling => {
                    let message = "each line that styles the picture becomes a comment";
                    draft.warn_once(
                        source.span(),
                        message,
                        "a chart has only `layout` for its looks",
                    );
                    comments.push(source.text.to_owned());
                }
            }
            draft[subject].comments.append(&mut comments);
        }
        draft[Key::MACHINE].comments.append(&mut comments);
    }
}
