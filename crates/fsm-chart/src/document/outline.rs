//! How a document's states nest, and how one is named from another.

use std::collections::HashMap;

use super::{Problem, State};
use crate::limits;

/// The machine or the behaviour is 0, and the states follow in the document's order.
pub struct Outline<'a> {
    pub states: Vec<&'a State>,
    pub children: Vec<Vec<usize>>,
    parents: Vec<Option<usize>>,
    named: HashMap<(Option<usize>, &'a str), usize>,
    /// How many states bear each name.
    bearers: HashMap<&'a str, usize>,
    /// The pointer of the behaviour. Empty for the machine.
    base: String,
}

impl<'a> Outline<'a> {
    /// Where a state is in the document.
    pub fn pointer(&self, state: usize) -> String {
        match state.checked_sub(1) {
            Some(index) => format!("{}/states/{index}", self.base),
            None if self.is_of_machine() => "/machine".to_owned(),
            None => format!("{}/behaviour", self.base),
        }
    }

    pub fn is_of_machine(&self) -> bool {
        self.base.is_empty()
    }

    pub fn new(base: &str, top: &'a State, below: &'a [State]) -> Result<Self, Problem> {
        let states: Vec<&State> = [top].into_iter().chain(below).collect();
        let mut this = Self {
            children: vec![Vec::new(); states.len()],
            parents: Vec::new(),
            named: HashMap::new(),
            bearers: HashMap::new(),
            base: base.to_owned(),
            states,
        };
        for id in 0..this.states.len() {
            let state = this.states[id];
            let parent = if id == 0 { None } else { Some(this.parent_of(id)?) };
            parent.inspect(|&parent| this.children[parent].push(id));
            this.parents.push(parent);
            this.named.entry((parent, &state.name)).or_insert(id);
            *this.bearers.entry(&state.name).or_default() += 1;
        }
        Ok(this)
    }

    fn parent_of(&self, state: usize) -> Result<usize, Problem> {
        let path = &self.states[state].parent;
        let at = || self.pointer(state) + "/parent";
        let parent = if path.is_empty() { Some(0) } else { self.follow(Some(0), path.split('.')) };
        let parent = parent.ok_or_else(|| {
            let help = "give the parent's full path, and list it before its children";
            Problem::new(&at(), format!("there is no earlier state {path:?}"), help)
        })?;
        if self.lineage(parent).count() > limits::NESTING {
            let message = format!("states are nested past the limit of {} levels", limits::NESTING);
            return Err(Problem::new(&at(), message, "move some of them up beside their parent"));
        }
        Ok(parent)
    }

    fn follow(
        &self,
        from: Option<usize>,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Option<usize> {
        names
            .into_iter()
            .try_fold(from, |at, name| self.named.get(&(at, name)).map(|&it| Some(it)))?
    }

    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.parents[state])
    }

    /// The state with this full path, which stands at `pointer`.
    pub fn find(&self, path: &'a str, pointer: &str) -> Result<usize, Problem> {
        self.follow(Some(0), path.split('.')).ok_or_else(|| {
            let help = "a target is a full path without the machine's name, such as `Alive.Idle`";
            Problem::new(pointer, format!("there is no state {path:?}"), help)
        })
    }

    /// The shortest path that means `target` when it is written in `scope`, unless others hide it.
    pub fn path(&self, scope: usize, target: usize) -> Option<String> {
        let mut names: Vec<&str> = self.lineage(target).map(|it| &*self.states[it].name).collect();
        names.reverse();
        let mut unclaimed = None;
        for path in (0..names.len()).rev().map(|first| &names[first..]) {
            let mut outward = self.lineage(scope).map(Some).chain([None]);
            match outward.find_map(|from| self.follow(from, path.iter().copied())) {
                Some(nearest) if nearest == target => return Some(path.join(".")),
                None if self.bearers[path[0]] == 1 => return Some(path.join(".")),
                None => unclaimed = Some(path),
                Some(_) => {}
            }
        }
        unclaimed.map(|path| path.join("."))
    }

    /// Like [`Self::path`] for a default or a dotted target, which are sought below `scope` first.
    pub fn path_inside(&self, scope: usize, target: usize) -> String {
        let name = |state: usize| self.states[state].name.as_str();
        let steps = self.lineage(target).take_while(|&state| state != scope);
        let mut names: Vec<&str> = steps.map(name).collect();
        if names.is_empty() || self.bearers[name(target)] == 1 {
            return name(target).to_owned();
        }
        names.reverse();
        names.join(".")
    }
}
