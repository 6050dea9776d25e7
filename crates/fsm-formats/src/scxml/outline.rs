//! Finds the states of a document, and which id means which.

use std::collections::HashMap;

use super::Element;
use crate::draft::{Key, Kind, Tree};
use crate::{ImportFailure, refusal};

#[derive(Default)]
pub struct Outline<'a> {
    /// The root and each state with its element, in written order.
    pub states: Vec<(Key, Element<'a>)>,
    /// The state that an element became. An `<initial>` with several transitions becomes one too.
    keys: HashMap<Element<'a>, Key>,
    ids: HashMap<&'a str, Key>,
    /// The parents of the history states that have nothing to remember, by the history's id.
    stand_ins: HashMap<&'a str, Key>,
    /// The states added for unknown targets, and the first transition to each.
    pub placeholders: Vec<(Key, Element<'a>)>,
}

pub fn read<'a>(
    root: Element<'a>,
    elements: &[Element<'a>],
    name: &str,
) -> Result<(Tree, Outline<'a>), ImportFailure> {
    if !root.children().any(Element::is_state) {
        let help = r#"add one, such as `<state id="Idle"/>`"#;
        return Err(refusal(root.span(), "the document has no states", help));
    }
    let mut tree = Tree::new(root.attribute("name").unwrap_or(name), root.span());
    let mut outline = Outline::default();
    outline.visit(&mut tree, Key::MACHINE, root)?;
    for &transition in elements.iter().filter(|element| element.tag() == "transition") {
        outline.add_unknown_targets(&mut tree, transition)?;
    }
    Ok((tree, outline))
}

impl<'a> Outline<'a> {
    pub fn key(&self, element: Element<'a>) -> Option<Key> {
        self.keys.get(&element).copied()
    }

    pub fn state(&self, id: &str) -> Option<Key> {
        self.ids.get(id).copied()
    }

    /// The state to enter for a transition to `id`.
    pub fn target(&self, id: &str) -> Option<Key> {
        self.state(id).or_else(|| self.stand_ins.get(id).copied())
    }

    /// The ids in a list of targets. Editors allow spaces in an id, so the whole list may be one.
    pub fn split(&self, list: &'a str) -> Vec<&'a str> {
        if self.target(list).is_some() { vec![list] } else { list.split_whitespace().collect() }
    }

    /// The state in which `transition` is a row, unless it is a default entry.
    pub fn source(&self, transition: Element<'a>) -> Option<Key> {
        self.key(transition.parent().filter(|parent| parent.tag() != "history")?)
    }

    fn visit(
        &mut self,
        tree: &mut Tree,
        state: Key,
        element: Element<'a>,
    ) -> Result<(), ImportFailure> {
        self.keys.insert(element, state);
        self.states.push((state, element));
        if let Some(id) = element.attribute("id").filter(|_| state != Key::MACHINE) {
            self.ids.entry(id).or_insert(state);
        }
        if tree[state].kind.is_history() {
            return Ok(());
        }
        let has_substates = element.children().any(Element::is_state);
        let is_parallel = tree[state].kind == Kind::Parallel;
        for child in element.children() {
            let id = child.attribute("id").unwrap_or_default();
            let kind = match child.tag() {
                "final" if !is_parallel && !child.children().any(Element::is_state) => Kind::Final,
                "state" | "final" => Kind::State,
                "parallel" => Kind::Parallel,
                "history" if has_substates => {
                    Kind::History { deep: child.attribute("type") == Some("deep") }
                }
                "history" => {
                    self.stand_ins.entry(id).or_insert(state);
                    continue;
                }
                _ => continue,
            };
            let key = tree.add(state, kind, id, child.span())?;
            self.visit(tree, key, child)?;
        }
        if let Some(initial) = element.children_tagged("initial").next()
            && initial.children_tagged("transition").count() > 1
            && has_substates
            && !is_parallel
        {
            let choice = tree.add(
                state,
                Kind::State,
                initial.attribute("id").unwrap_or("Start"),
                initial.span(),
            )?;
            self.keys.insert(initial, choice);
        }
        Ok(())
    }

    fn add_unknown_targets(
        &mut self,
        tree: &mut Tree,
        transition: Element<'a>,
    ) -> Result<(), ImportFailure> {
        let Some(list) =
            transition.attribute("target").filter(|_| self.source(transition).is_some())
        else {
            return Ok(());
        };
        for id in self.split(list) {
            if self.target(id).is_none() {
                let placeholder = tree.add(Key::MACHINE, Kind::State, id, transition.span())?;
                self.ids.insert(id, placeholder);
                self.placeholders.push((placeholder, transition));
            }
        }
        Ok(())
    }
}
