//! Guards: named ones, and those that `and`, `or`, `not` and `stateIn` build.

use super::Importer;
use super::transition::Transition;
use super::value::{Json, Value};
use crate::ImportFailure;
use crate::draft::{Function, Key, Type};

const MAX_DEPTH: usize = 16;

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

impl<'a> Importer<'a> {
    /// All that must hold for `transition` to be taken, if anything.
    pub(super) fn guard(
        &mut self,
        source: Key,
        transition: &Transition<'a>,
    ) -> Result<Option<String>, ImportFailure> {
        let Transition { json, targets, .. } = transition;
        if let Some(target) = targets.first().filter(|_| transition.is_computed()) {
            let code = format!("{}\ngives the target {:?}", json.source, target.path);
            let function = Function { purpose: "Whether", code, result: Some(Type::Bool) };
            return Ok(Some(self.draft.call(
                function,
                &format!("goes_to_{}", target.path),
                json.span,
            )));
        }
        let mut parts = Vec::new();
        if let Some(value) = json.get("in") {
            parts.push(self.state_in(source, source, value)?);
        }
        if let Some(guard) = json.any(&["guard", "cond"]).filter(|guard| !guard.is_blank()) {
            parts.push(self.condition(source, guard, 0)?);
        }
        Ok((!parts.is_empty()).then(|| Condition::joined(parts, true).text))
    }

    /// `depth` counts the guards around it, since a named one may be made of itself.
    fn condition(
        &mut self,
        source: Key,
        written: &'a Json<'a>,
        depth: usize,
    ) -> Result<Condition, ImportFailure> {
        let used = self.implementations.guard(written);
        let guard = used.body;
        let formula = used.formula(guard);
        if let Some(text) = formula.as_ref().and_then(|it| self.translate(it, None)) {
            let is_compound = text.contains("||");
            return Ok(Condition { text: self.draft.counted(text, written.span)?, is_compound });
        }
        if guard.is_code() || depth > MAX_DEPTH {
            let call = self.named(used, Some(Type::Bool));
            return self.draft.counted(call, written.span).map(Condition::atom);
        }
        let name = guard.get("op").unwrap_or(guard).name().unwrap_or_default();
        let argument = |keys: &[&str]| {
            let params = guard.get("params");
            guard.any(keys).or_else(|| params?.any(keys)).or(params.filter(|it| !it.is_object()))
        };
        let operands = argument(&["guards", "children", "guard"]).map(Json::items);
        let state = argument(&["stateValue", "state", "stateId", "value"]);
        let name = self.draft.counted(name.to_owned(), written.span)?;
        Ok(match (name.trim_start_matches("xstate."), operands, state) {
            (word @ ("and" | "or"), Some(operands), _) => {
                let parts =
                    operands.iter().map(|operand| self.condition(source, operand, depth + 1));
                Condition::joined(parts.collect::<Result<_, _>>()?, word == "and")
            }
            ("not", Some([operand]), _) => {
                let text = self.condition(source, operand, depth + 1)?.text;
                Condition::atom(if text.contains(' ') {
                    format!("!({text})")
                } else {
                    format!("!{text}")
                })
            }
            ("stateIn", _, Some(value)) if !matches!(value.value, Value::Code) => {
                self.state_in(source, self.outline.index.root, value)?
            }
            _ => Condition::atom(self.named(used, Some(Type::Bool))),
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
                Some(state) => self.draft.is_in(state),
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
