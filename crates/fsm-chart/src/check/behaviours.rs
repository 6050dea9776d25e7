//! Finds the behaviours, and works out how large each use would be before any is expanded.

use super::{Linked, duplicate};
use crate::order::dependencies_first;
use crate::syntax::ast::{self, Item, ItemKind, Name};
use crate::{Chart, Code, Diagnostic, Span, limits};

/// To check each behaviour by itself, no more states than this are built.
const MAX_CHECKED_STATES: usize = 20 * limits::STATES;

pub(crate) struct Behaviour<'a> {
    pub item: &'a Item,
    pub written: &'a ast::State,
    /// The library's behaviour that it stands in for.
    pub replaces: Option<usize>,
    /// `None` if it cannot be expanded.
    size: Option<Size>,
}

/// Of a state and all below it, once expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    states: usize,
    depth: usize,
    /// The text that its uses copy.
    bytes: usize,
}

impl Size {
    fn excess(self) -> Option<&'static str> {
        if self.states > limits::STATES {
            Some("10,000 states")
        } else if self.depth > limits::NESTING {
            Some("64 levels of states")
        } else {
            (self.bytes > limits::TEXT_BYTES).then_some("16 MB of text")
        }
    }
}

impl<'a> Linked<'a> {
    pub(super) fn declare_behaviours(&mut self) {
        for item in Vec::from_iter(self.root_items()) {
            if let ItemKind::Behaviour(written) = &item.kind {
                self.declare_behaviour(item, written);
            }
        }
        self.by_place = Vec::from_iter(0..self.behaviours.len());
        self.by_place.sort_by_key(|&at| self.behaviours[at].item.span);
        self.measure_behaviours();
        self.make_batches();
        if let Some((_, machine)) = self.machine() {
            let size = self.size(machine);
            let size = Size { states: size.states - 1, depth: size.depth - 1, ..size };
            if let Some(limit) = size.excess() {
                self.refuse(&machine.name, limit);
                self.behaviours.iter_mut().for_each(|behaviour| behaviour.size = None);
                self.batches.clear();
            }
        }
    }

    fn declare_behaviour(&mut self, item: &'a Item, written: &'a ast::State) {
        let name = &written.name;
        let replaces = self.behaviour_names.get(name.text.as_str()).copied();
        if let Some(first) = replaces.map(|first| self.behaviours[first].written) {
            if !self.may_replace(name.span, first.name.span) {
                let error = duplicate("behaviours", name, first.name.span);
                return self.errors.extend((!self.is_muddled).then_some(error));
            }
            let signature =
                |it: &'a ast::State| it.params.iter().map(|it| (&it.name.text, &it.ty.text));
            if !signature(first).eq(signature(written)) {
                let message = format!("`{}` has other arguments in its library", name.text);
                let error = Diagnostic::error(Code::Type, name.span, message)
                    .related(first.name.span, "it is declared here");
                return self.errors.push(
                    error.help("to replace it, give the same names and types in the same order"),
                );
            }
        }
        self.behaviour_names.insert(&name.text, self.behaviours.len());
        self.behaviours.push(Behaviour { item, written, replaces, size: None });
    }

    /// The behaviour that `name` means where it is written.
    pub fn behaviour(&self, name: &Name) -> Option<usize> {
        let found = *self.behaviour_names.get(name.text.as_str())?;
        let first = self.behaviours[found].replaces.unwrap_or(found);
        [found, first]
            .iter()
            .any(|&it| self.sees(name.span, self.behaviours[it].item.span))
            .then_some(found)
    }

    pub fn can_expand(&self, behaviour: usize) -> bool {
        self.behaviours[behaviour].size.is_some()
    }

    /// The behaviour whose text holds `span`.
    pub fn behaviour_at(&self, span: Span) -> Option<usize> {
        let started =
            self.by_place.partition_point(|&it| self.behaviours[it].item.span.start <= span.start);
        self.by_place[..started]
            .last()
            .copied()
            .filter(|&it| self.behaviours[it].item.span.contains(span))
    }

    /// For each time that `chart` has the behaviour which holds `span`, the uses that bring it in.
    pub fn uses_of_text(&self, chart: &Chart, span: Span) -> impl Iterator<Item = Vec<Span>> {
        let users = self.behaviour_at(span).into_iter().flat_map(move |behaviour| {
            chart.state_ids().filter(move |&it| {
                chart[it].behaviour.as_ref().is_some_and(|it| it.behaviour == behaviour)
            })
        });
        users.map(move |user| chart.uses_around(user, span))
    }

    fn measure_behaviours(&mut self) {
        let count = self.behaviours.len();
        let uses = Vec::from_iter(self.behaviours.iter().map(|it| self.uses_in(it.written)));
        let mut is_measured = vec![false; count];
        for at in dependencies_first(count, 0..count, |at| uses[at].iter().map(|it| it.0).collect())
        {
            let Behaviour { item, written, .. } = self.behaviours[at];
            if let Some(&(_, name)) = uses[at].iter().find(|it| !is_measured[it.0]) {
                let through = match name.text == written.name.text {
                    true => String::new(),
                    false => format!(", through `{}`", written.name.text),
                };
                let message = format!("the behaviour `{}` uses itself{through}", name.text);
                let error = Diagnostic::error(Code::Cycle, name.span, message);
                self.errors.push(
                    error.help_for_text(
                        "to repeat it, give its use a transition: `on done -> Again;`",
                    ),
                );
            } else if uses[at].iter().all(|it| self.can_expand(it.0)) {
                let mut size = self.size(written);
                size.bytes += item.span.range().len();
                match size.excess() {
                    Some(limit) => self.refuse(&written.name, limit),
                    None => self.behaviours[at].size = Some(size),
                }
            }
            is_measured[at] = true;
        }
    }

    fn refuse(&mut self, name: &Name, limit: &str) {
        let message =
            format!("with its behaviours expanded, `{}` is over the limit of {limit}", name.text);
        let error = Diagnostic::error(Code::Limit, name.span, message);
        self.errors.push(
            error.help("each use is a copy: use fewer, or split the chart into several machines"),
        );
    }

    fn uses_in(&self, state: &'a ast::State) -> Vec<(usize, &'a Name)> {
        let own =
            state.behaviour.iter().filter_map(|it| Some((self.behaviour(&it.name)?, &it.name)));
        own.chain(children(state).flat_map(|child| self.uses_in(child))).collect()
    }

    fn size(&self, state: &ast::State) -> Size {
        let used =
            state.behaviour.as_ref().and_then(|it| self.behaviours[self.behaviour(&it.name)?].size);
        let own = used.unwrap_or(Size { states: 1, depth: 1, bytes: 0 });
        children(state).map(|child| self.size(child)).fold(own, |all, child| Size {
            states: all.states.saturating_add(child.states),
            depth: all.depth.max(child.depth + 1),
            bytes: all.bytes.saturating_add(child.bytes),
        })
    }

    /// The first batch of a library has its own behaviours, and is its chart.
    fn make_batches(&mut self) {
        let mut batch = Vec::new();
        let mut in_batch = Size::default();
        let mut all = Size::default();
        let mut is_own = self.is_library();
        for at in self.by_place.clone() {
            let Behaviour { item, written, size, .. } = self.behaviours[at];
            let Some(size) = size else { continue };
            let plus_it = |sum: Size| Size {
                states: sum.states + size.states,
                depth: 0,
                bytes: sum.bytes + size.bytes,
            };
            all = plus_it(all);
            if all.states > MAX_CHECKED_STATES || all.bytes > 2 * limits::TEXT_BYTES {
                self.refuse(&written.name, "200,000 states or 32 MB for all behaviours together");
                break;
            }
            if plus_it(in_batch).excess().is_some() || is_own && self.file_at(item.span) > 0 {
                self.batches.push(std::mem::take(&mut batch));
                in_batch = Size::default();
                is_own = false;
            }
            in_batch = plus_it(in_batch);
            batch.push(at);
        }
        if is_own || !batch.is_empty() {
            self.batches.push(batch);
        }
    }
}

fn children(state: &ast::State) -> impl Iterator<Item = &ast::State> {
    state.items.iter().filter_map(|item| match &item.kind {
        ItemKind::State(child) => Some(child),
        _ => None,
    })
}
