//! Guards: named ones, and those that `and`, `or`, `not` and `stateIn` build.

use super::Importer;
use super::value::Json;
use crate::ImportFailure;
use crate::draft::{Key, Type};

/// A condition, and whether it needs parentheses to be an operand.
struct Condition {
    text: String,
    is_compound: bool,
}

impl Condition {
    fn atom(text: String) -> Self {
        Self { text, is_compound: false }
    }

    fn operand(self) -> String {
        if self.is_compound { format!("({})", self.text) } else { self.text }
    }

    /// `parts` joined by `&&` if all must hold, or else by `||`.
    fn joined(mut parts: Vec<Self>, needs_all: bool) -> Self {
        if parts.len() < 2 {
            return parts.pop().unwrap_or_else(|| Self::atom(needs_all.to_string()));
        }
        let operands: Vec<String> = parts.into_iter().map(Self::operand).collect();
        Self { text: operands.join(if needs_all { " && " } else { " || " }), is_compound: true }
    }
}

impl Importer<'_> {
    /// All that must hold for `transition` to be taken, if anything.
    pub(super) fn guard(
        &mut self,
        source: Key,
        transition: &Json,
    ) -> Result<Option<String>, ImportFailure> {
        let mut parts = Vec::new();
        if let Some(value) = transition.get("in") {
            parts.push(self.state_in(source, source, value)?);
        }
        if let Some(guard) = transition.any(&["guard", "cond"]).filter(|guard| !guard.is_blank()) {
            parts.push(self.condition(source, guard)?);
        }
        Ok((!parts.is_empty()).then(|| Condition::joined(parts, true).text))
    }

    fn condition(&mut self, source: Key, guard: &Json) -> Result<Condition, ImportFailure> {
        if let Some(constant) = guard.flag() {
            return Ok(Condition::atom(constant.to_string()));
        }
        let name = guard.get("op").unwrap_or(guard).name().unwrap_or_default();
        let argument = |keys: &[&str]| {
            let params = guard.get("params");
            guard.any(keys).or_else(|| params?.any(keys)).or(params.filter(|it| !it.is_object()))
        };
        let operands = argument(&["guards", "children", "guard"]).map(Json::items);
        let state = argument(&["stateValue", "state", "stateId", "value"]);
        Ok(match (name.trim_start_matches("xstate."), operands, state) {
            (word @ ("and" | "or"), Some(operands), _) => {
                let parts = operands.iter().map(|operand| self.condition(source, operand));
                Condition::joined(parts.collect::<Result<_, _>>()?, word == "and")
            }
            ("not", Some([operand]), _) => {
                Condition::atom(format!("!{}", self.condition(source, operand)?.operand()))
            }
            ("stateIn", _, Some(value)) => self.state_in(source, self.outline.index.root, value)?,
            _ => Condition::atom(self.named(guard, Some(Type::Bool))),
        })
    }

    /// Whether the states that `value` describes are active: a path, an id, or an object of them.
    /// Version 4 reads a path from the grandparent of the `scope`, and version 5 from the root.
    fn state_in(
        &mut self,
        source: Key,
        scope: Key,
        value: &Json,
    ) -> Result<Condition, ImportFailure> {
        let mut paths = Vec::new();
        let mut tests = Vec::new();
        self.leaves("", value, &mut paths)?;
        for path in paths {
            let tree = self.draft.tree();
            let index = &self.outline.index;
            let start = tree.lineage(scope).nth(2).unwrap_or(index.root);
            let state = match path.strip_prefix('#') {
                Some(id) => index.by_id(id),
                None => index.below(start, &path),
            };
            let test = match state.or_else(|| index.guess(tree, source, &path)) {
                Some(Key::MACHINE) => "true".to_owned(),
                Some(state) => format!("in({})", self.draft.path(source, state)),
                None => {
                    let message =
                        format!("there is no state {path:?}, so the machine is never in it");
                    self.draft.warn(value.span, message, "correct the name");
                    "false".to_owned()
                }
            };
            tests.push(Condition::atom(self.draft.counted(test, value.span)?));
        }
        Ok(Condition::joined(tests, true))
    }

    /// Adds the path of each innermost state in `value`, which describes what is inside `above`.
    fn leaves(
        &mut self,
        above: &str,
        value: &Json,
        paths: &mut Vec<String>,
    ) -> Result<(), ImportFailure> {
        let inside =
            |key: &str| if above.is_empty() { key.to_owned() } else { format!("{above}.{key}") };
        if value.members().is_empty() {
            paths.push(value.word().map_or(above.to_owned(), inside));
        }
        value.members().iter().try_for_each(|member| {
            let path = self.draft.counted(inside(&member.key), member.key_span)?;
            self.leaves(&path, &member.value, paths)
        })
    }
}
