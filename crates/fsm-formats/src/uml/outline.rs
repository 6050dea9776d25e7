//! The states of a diagram as a tree, with those that its dots and regions stand for.

use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_chart::{Span, limits};

use super::diagram::{Block, Diagram, Dialect, Id, Shape, Statement, StatementKind};
use super::label::Label;
use super::parents::{self, Placement};
use super::text::{label, shown};
use crate::draft::{Draft, Key, Kind, Tree};
use crate::{ImportFailure, past_limit, refusal};

#[derive(Default)]
pub struct Outline<'a> {
    pub states: HashMap<Id<'a>, Key>,
    pub shapes: HashMap<Key, Shape>,
    /// The same, before the states have their keys.
    declared_shapes: HashMap<Id<'a>, Shape>,
    whole_histories: HashSet<Id<'a>>,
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
        if let StatementKind::Arrow { to: Id::Dot, .. } = statement.kind {
            contents(&mut blocks, statement.block).end.get_or_insert(statement.source.span());
        }
    }
    if blocks.is_empty() {
        let help = "add one, such as `[*] --> Idle`";
        return Err(refusal(diagram.header, "the diagram has no states", help));
    }
    let mut tree = Tree::new(&diagram.title.map_or(name.to_owned(), label), diagram.header);
    let mut outline =
        Outline { whole_histories: diagram.whole_histories.clone(), ..Outline::default() };
    outline.states.insert(Id::Machine, Key::MACHINE);
    for statement in &diagram.statements {
        if let StatementKind::State { id, shape: Some(shape), .. } = statement.kind {
            outline.declared_shapes.insert(id, shape);
        }
    }
    let top = match has_regions(&blocks, None) {
        true => tree.add(Key::MACHINE, Kind::Parallel, "Regions", diagram.header)?,
        false => Key::MACHINE,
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

fn has_regions<'a>(blocks: &Blocks<'a>, owner: Option<&'a str>) -> bool {
    blocks.get(&owner).is_some_and(|regions| regions.len() > 1)
}

impl<'a> Outline<'a> {
    /// The state that `block` is the inside of.
    pub fn holder(&self, block: Block) -> Key {
        let owner = || self.states.get(&Id::Named(block.owner?));
        self.regions.get(&block).or_else(owner).copied().unwrap_or(Key::MACHINE)
    }

    fn shape(&self, id: Id) -> Option<Shape> {
        match id {
            Id::History { deep, .. } => Some(Shape::History { deep }),
            _ => self.declared_shapes.get(&id).copied(),
        }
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
            if has_regions(blocks, owner) {
                let title = format!("Region{}", count + 1);
                holder = tree.add(state, Kind::State, &title, tree[state].origin)?;
                self.regions.insert(Block { owner, region }, holder);
            }
            let can_remember = contents.end.is_some()
                || contents
                    .states
                    .iter()
                    .any(|it| !matches!(self.shape(it.id), Some(Shape::History { .. })));
            for &Placement { id, origin, .. } in &contents.states {
                let name = if let Id::Named(name) = id { Some(name) } else { None };
                let has_inside = name.is_some() && blocks.contains_key(&name);
                let kind = match self.shape(id) {
                    _ if name.is_some() && has_regions(blocks, name) => Kind::Parallel,
                    Some(Shape::Parallel) if has_inside => Kind::Parallel,
                    Some(Shape::History { deep }) if !has_inside && can_remember => {
                        Kind::History { deep }
                    }
                    Some(Shape::Final) if !has_inside && tree[holder].kind != Kind::Parallel => {
                        Kind::Final
                    }
                    _ => Kind::State,
                };
                let parent = if kind.is_history() && self.whole_histories.contains(&id) {
                    state
                } else {
                    holder
                };
                let child = tree.add(parent, kind, name.unwrap_or("History"), origin)?;
                self.states.insert(id, child);
                if has_inside {
                    self.visit(tree, blocks, name, child)?;
                }
            }
            if let Some(origin) = contents.end {
                let is_taken = contents.states.iter().any(|home| home.id == Id::Named("End"));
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
            if let Some((id, text)) = title(statement, diagram.dialect)
                && !label(text).is_empty()
                && tree[self.states[&id]].label.is_none()
            {
                tree.set_label(self.states[&id], &label(text));
            }
            match statement.kind {
                StatementKind::State { id, shape: Some(shape), .. } => {
                    _ = self.shapes.insert(self.states[&id], shape);
                }
                StatementKind::Arrow { from: Id::Dot, to, .. } => {
                    let holder = self.holder(statement.block);
                    if diagram.dialect != Dialect::Exported
                        && self.can_start(tree, holder, to)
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
        let has_end = |state| tree.substates(state).any(|it| tree[it].kind == Kind::Final);
        let ends = |&state: &Key| match tree[state].kind {
            Kind::Parallel => tree.substates(state).all(has_end),
            _ => has_end(state),
        };
        tree.keys().filter(ends).collect()
    }

    /// Whether `holder` can start in what an arrow of its block calls `id`.
    pub fn can_start(&self, tree: &Tree, holder: Key, id: Id) -> bool {
        (tree[holder].kind != Kind::Parallel || self.shapes.get(&holder) == Some(&Shape::Parallel))
            && (id == Id::Dot || tree.is_below(self.states[&id], holder))
    }

    /// Keeps all that is neither a state nor an arrow, as doc comments and comments.
    pub fn annotate(&self, diagram: &Diagram, draft: &mut Draft) {
        let mut comments = Vec::new();
        for statement @ Statement { kind, block, source } in &diagram.statements {
            let mut subject = self.holder(*block);
            match kind {
                StatementKind::Comment(text) => {
                    comments.push(shown(text));
                    continue;
                }
                StatementKind::State { id, .. } | StatementKind::Line { id, .. } => {
                    subject = self.states[id];
                    let is_label = |text: &&str| draft.tree()[subject].label == Some(label(text));
                    let text = title(statement, Dialect::Mermaid)
                        .filter(|_| !is_behaviour(statement, diagram.dialect));
                    let more = text.map(|it| it.1).filter(|text| !is_label(text)).map(shown);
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
                    subject = about.map_or(subject, |id| self.states[&id]);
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

fn is_behaviour(statement: &Statement, dialect: Dialect) -> bool {
    matches!(statement.kind, StatementKind::Line { text, .. } if !Label::of_line(text, dialect).is_empty())
}

/// The text that `statement` shows in place of a state's name, if no earlier one does.
fn title<'a>(statement: &Statement<'a>, dialect: Dialect) -> Option<(Id<'a>, &'a str)> {
    match statement.kind {
        StatementKind::State { id, description, .. } => Some((id, description?)),
        StatementKind::Line { id, text }
            if dialect == Dialect::Mermaid && !is_behaviour(statement, dialect) =>
        {
            Some((id, text))
        }
        _ => None,
    }
}
