//! Copy and paste. The clipboard holds states as a chart has them, and a `layout` for them.
//!
//! A path to a state that was not copied starts with the machine's name, so that it cannot be taken
//! for one that was. Pasting shortens it again.

use std::fmt::Write;
use std::sync::Arc;

use emath::{Pos2, Vec2};
use fsm_chart::model::Symbol;
use fsm_chart::syntax::{TokenKind, tokenize};
use fsm_chart::{Chart, Span, StateId};

use super::fragment::Fragment;
use super::lines::Section;
use super::paths::{PathGroup, PathKind, Respell};
use super::rewrite::Rewrite;
use super::{Document, Edited, Result, Selection, refuse, unused_name};

/// The machine that the clipboard's states stand in while they are read.
const HOLDER: &str = "__Clipboard";

/// The text for a copy of `roots`, in written order. `position` says where each state stands.
pub fn copy(
    document: &Arc<Document>,
    roots: &[StateId],
    position: impl Fn(StateId) -> Pos2,
) -> Result<String> {
    let chart = &document.chart;
    document.require_own_page()?;
    if roots.iter().any(|&root| chart.is_definition(root)) {
        return refuse("a whole behaviour is copied in the text");
    }
    let copied: Vec<StateId> = roots.iter().flat_map(|&root| chart.subtree(root)).collect();
    let twin = |state| copied.binary_search(&state).ok().map(|at| StateId::at(at + 1));
    let spans = roots.iter().map(|&root| document.with_comments(chart[root].decl.span));
    let text: Vec<String> = spans.clone().map(|it| Fragment::copied(document, it).text()).collect();
    let mut clip = Edited::of(&Arc::new(hold(&text.join("\n"))?));

    let mut originals = document.mentions();
    originals.retain(|it| spans.clone().any(|span| span.contains(Span::at(it.start()))));
    let held = clip.current();
    let mut rewrite = Rewrite::new(&held);
    for (original, copy) in originals.iter().zip(held.mentions()) {
        for (was, is) in original.paths.iter().zip(copy.paths) {
            if let Some(outside) = document.state_named(was).filter(|&it| twin(it).is_none()) {
                let full = chart.lineage(outside).map(|it| {
                    Some(&*chart[it].decl.name).filter(|it| !it.is_empty()).unwrap_or("Library")
                });
                let mut full: Vec<&str> = full.collect();
                full.reverse();
                rewrite.respell(is.span, &full.join("."));
            }
        }
    }
    clip.commit(rewrite)?;
    clip.point(Respell::Wrong, |mention, path| {
        twin(document.state_named(&originals[mention].paths[path])?)
    })?;

    let mut text = states_of(&clip.document).text() + "\n\nlayout {\n";
    for (&state, twin) in copied.iter().zip(clip.document.chart.state_ids().skip(1)) {
        let Pos2 { x, y } = position(state).round();
        let path = clip.document.chart.path(twin);
        _ = writeln!(text, "    {path}: {x}, {y}{};", chart[state].appearance);
    }
    Ok(text + "}\n")
}

/// Reads loose states, and any `layout` after them, as a chart.
fn hold(text: &str) -> Result<Document> {
    let tokens = tokenize(text);
    let code: Vec<Span> =
        tokens.iter().filter(|it| it.kind != TokenKind::Comment).map(|it| it.span).collect();
    let word = |span: Span| &text[span.range()];
    let layout = code
        .windows(3)
        .rfind(|it| matches!((word(it[0]), word(it[1]), word(it[2])), ("}" | ";", "layout", "{")));
    let (states, layout) = text.split_at(layout.map_or(text.len(), |it| it[1].start));
    let held = Document::new(&format!("machine {HOLDER} {{\n{states}\n}}\n{layout}"));
    if held.is_broken() || held.chart.states.len() == 1 {
        return refuse("the clipboard holds no states");
    }
    Ok(held)
}

fn states_of(clip: &Document) -> Fragment {
    let mut all = Fragment::default();
    for root in clip.all_children(StateId::ROOT) {
        all.extend(Fragment::copied(clip, clip.with_comments(clip.chart[root].decl.span)));
    }
    all
}

impl Edited {
    pub(super) fn paste(&mut self, text: &str, parent: StateId, at: Pos2) -> Result<()> {
        let old = self.current();
        old.require_body(parent)?;
        let clip = with_free_names(hold(text)?, &old, parent)?;
        let mut rewrite = Rewrite::new(&old);
        rewrite.add(parent, Section::States, &states_of(&clip));
        let id_map = self.restructure(rewrite)?;

        let new = self.current();
        let first = new.chart[parent].last.index() + 2 - clip.chart.states.len();
        let twin = |state: StateId| StateId::at(first + state.index() - 1);
        let is_copied =
            |it: &PathGroup<'_>| it.scope != StateId::ROOT || it.purpose == PathKind::Entry;
        let mut originals = clip.mentions();
        originals.retain(is_copied);
        let start = new.chart[StateId::at(first)].decl.span.start;
        let earlier = new.mentions().partition_point(|mention| mention.start() < start);
        self.point(Respell::All, |mention, path| {
            let path = originals.get(mention.checked_sub(earlier)?)?.paths.get(path)?;
            match clip.state_named(path) {
                Some(inside) => Some(inside).filter(|&it| it != StateId::ROOT).map(twin),
                None => id_map.state(old.chart.state_at(path.joined().split_once('.')?.1)?),
            }
        })?;

        let roots = clip.all_children(StateId::ROOT);
        self.selection = Some(Selection::states(roots.iter().copied().map(twin)));
        let places = positions(&clip.chart, &roots, at).map(|(state, at)| (twin(state), at));
        self.place(&places.collect::<Vec<_>>())?;
        let copies =
            clip.chart.state_ids().skip(1).map(|it| (twin(it), clip.chart[it].appearance.clone()));
        self.set_appearances(&Vec::from_iter(copies))
    }
}

/// Renames the clipboard's outermost states where `parent` has a child of that name already.
fn with_free_names(clip: Document, old: &Document, parent: StateId) -> Result<Arc<Document>> {
    let mut clip = Edited::of(&Arc::new(clip));
    let name = |document: &Document, state: StateId| document.chart[state].decl.name.clone();
    let mut siblings: Vec<String> =
        old.all_children(parent).iter().map(|&it| name(old, it)).collect();
    for root in clip.document.all_children(StateId::ROOT) {
        let held = clip.current();
        if siblings.contains(&name(&held, root)) {
            let states = || old.chart.states.iter().chain(&held.chart.states);
            let free =
                unused_name(&name(&held, root), |name| states().any(|it| it.decl.name == name));
            clip.rename(Symbol::State(root), &free)?;
        }
        siblings.push(name(&clip.document, root));
    }
    Ok(clip.document)
}

/// The clipboard's positions, with those of its `roots` shifted so that their corner is `at`.
fn positions<'a>(
    clip: &'a Chart,
    roots: &'a [StateId],
    at: Pos2,
) -> impl Iterator<Item = (StateId, Pos2)> + 'a {
    let written = |state: StateId| clip[state].position.map(Pos2::from);
    let corner = roots.iter().filter_map(|&root| written(root)).reduce(Pos2::min);
    let shift = corner.map_or(Vec2::ZERO, |corner| at - corner);
    clip.state_ids().skip(1).filter_map(move |state| match roots.contains(&state) {
        true => Some((state, written(state).map_or(at, |position| position + shift))),
        false => Some((state, written(state)?)),
    })
}
