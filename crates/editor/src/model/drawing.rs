//! The picture of the last text that parsed, kept steady from one text to the next.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Pos2, Rect, pos2};
use fsm_chart::{Chart, Diff, StateId};
use fsm_layout::{ASPECT, Diagram, Hues, Node};
use fsm_ui::StateColours;

use fsm_ide::edit::Document;

/// More new states than this, with no positions, are arranged and not just put below the others.
const MAX_UNARRANGED_STATES: usize = 3;
const GAP: f32 = 60.0;

/// A chart and its layout.
#[derive(Debug)]
pub struct Drawing {
    document: Arc<Document>,
    /// The chart with a position for every state.
    placed: Chart,
    diagram: Diagram,
    colours: StateColours,
    hues: Hues,
    collapsed: Vec<StateId>,
    /// By path, where states were put that `layout` gives no position. Arranging them afresh after
    /// every edit would make them jump, and writing them all down would touch many lines.
    unwritten: HashMap<String, Pos2>,
}

impl Drawing {
    pub(super) fn new(document: Arc<Document>) -> Self {
        let mut unwritten = HashMap::new();
        let placed = place(&document.chart, &mut unwritten, |_| None);
        let diagram = Diagram::new(&placed, ASPECT);
        let mut hues = Hues::default();
        let colours = StateColours::new(&placed, &mut hues);
        let collapsed = fsm_layout::collapsed_in_layout(&placed);
        Self { document, placed, diagram, colours, hues, collapsed, unwritten }
    }

    /// Shows `document`, and says what became of each state.
    pub(super) fn update(&mut self, document: Arc<Document>) -> Vec<Option<StateId>> {
        let (old, new) = (&self.placed, &document.chart);
        let diff = Diff::guessing_renames(old, &**new);
        let became = Vec::from_iter(old.state_ids().map(|state| diff.state(state)));
        let mut was = vec![None; new.states.len()];
        for (before, after) in old.state_ids().zip(&became) {
            let Some(after) = *after else { continue };
            was[after.index()] = Some(before);
            let (from, to) = (old.path(before), new.path(after));
            self.hues.follow(&from, &to);
            // A name that is typed anew no longer has its line in `layout`.
            let shown = old[before]
                .position
                .map(Pos2::from)
                .filter(|_| from != to && new[after].position.is_none());
            if let Some(position) = shown.or(self.unwritten.get(&from).copied()) {
                self.unwritten.entry(to).or_insert(position);
            }
        }
        // What was opened to show a selection stays open, until its line in `layout` changes.
        let is_collapsed = |&state: &StateId| {
            let written = new[state].appearance.is_collapsed;
            let unchanged =
                was[state.index()].filter(|&was| old[was].appearance.is_collapsed == written);
            unchanged.map_or(written, |was| self.collapsed.contains(&was))
        };
        self.collapsed = new.state_ids().filter(is_collapsed).collect();
        let nodes = &self.diagram.nodes;
        self.placed = place(new, &mut self.unwritten, |state| {
            let Some(parent) = was[new[state].parent?.index()] else { return Some(Pos2::ZERO) };
            let siblings = old[parent].children.iter().map(|child| nodes[child.index()].rect);
            Some(siblings.reduce(Rect::union).map_or(Pos2::ZERO, |all| {
                pos2(all.left(), all.bottom() + GAP) - nodes[parent.index()].origin.to_vec2()
            }))
        });
        self.colours = StateColours::new(&self.placed, &mut self.hues);
        self.document = document;
        self.lay_out();
        became
    }

    fn lay_out(&mut self) {
        self.collapsed.retain(|&state| self.placed.has_substates(state));
        self.diagram = self.diagram.revised(&self.placed, &self.collapsed);
    }

    /// What it is a picture of.
    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    /// The chart, with every state at the position that it is shown at.
    pub fn chart(&self) -> &Chart {
        &self.placed
    }

    pub fn diagram(&self) -> &Diagram {
        &self.diagram
    }

    pub fn node(&self, state: StateId) -> &Node {
        &self.diagram.nodes[state.index()]
    }

    /// A state with no children that the chart starts in.
    pub(crate) fn first_leaf(&self) -> StateId {
        let starts_in = |&parent: &StateId| {
            let children = &self.placed[parent].children;
            children
                .iter()
                .find(|&&child| self.node(child).is_initial)
                .or(children.first())
                .copied()
        };
        std::iter::successors(Some(StateId::ROOT), starts_in).last().unwrap_or(StateId::ROOT)
    }

    pub(crate) fn colours(&self) -> &StateColours {
        &self.colours
    }

    /// The position that puts a child of `parent` at `point` of the picture.
    pub(crate) fn position_in(&self, parent: StateId, point: Pos2) -> Pos2 {
        let is_first = parent != StateId::ROOT && !self.placed.has_substates(parent);
        match () {
            () if is_first => Pos2::ZERO,
            () if self.is_collapsed(parent) => self.position_beside(parent),
            () => point - self.node(parent).origin.to_vec2(),
        }
    }

    /// A position for one more child of `parent`, clear of the others.
    pub(crate) fn position_beside(&self, parent: StateId) -> Pos2 {
        let children = self.placed[parent].children.iter().map(|&child| self.node(child));
        let beside = children.map(|it| pos2(it.position.x + it.rect.width() + GAP, it.position.y));
        beside.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default()
    }

    /// Whether the inside of `state` is hidden.
    pub(crate) fn is_collapsed(&self, state: StateId) -> bool {
        self.collapsed.contains(&state)
    }

    pub(super) fn set_collapsed(&mut self, states: &[StateId], is_collapsed: bool) {
        let before = self.collapsed.clone();
        self.collapsed.retain(|state| !states.contains(state));
        self.collapsed.extend(states.iter().filter(|&&it| is_collapsed && it != StateId::ROOT));
        if self.collapsed != before {
            self.lay_out();
        }
    }
}

/// `chart` with a position for every state. `beside` may give one for a state that is new.
fn place(
    chart: &Chart,
    unwritten: &mut HashMap<String, Pos2>,
    beside: impl Fn(StateId) -> Option<Pos2>,
) -> Chart {
    let free = chart.state_ids().skip(1).filter(|&state| chart[state].position.is_none());
    let free: Vec<(StateId, String)> = free.map(|state| (state, chart.path(state))).collect();
    let are_few = free.iter().filter(|(_, path)| !unwritten.contains_key(path)).count()
        <= MAX_UNARRANGED_STATES;
    let mut placed = chart.clone();
    let mut arranged = None;
    for (state, path) in free {
        let position = unwritten.entry(path).or_insert_with(|| {
            let near = are_few.then(|| beside(state)).flatten();
            near.unwrap_or_else(|| {
                arranged.get_or_insert_with(|| fsm_layout::arrange(chart))[state.index()]
            })
        });
        placed.states[state.index()].position = Some(position.round().into());
    }
    placed
}
