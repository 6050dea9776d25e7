//! What each state does: its transitions, its default entry, and what runs on entry and exit.

use super::{Element, Importer};
use crate::ImportFailure;
use crate::draft::{Action, Entry, Key, Kind, Row, Trigger};

impl<'a> Importer<'a> {
    pub(super) fn fill_states(&mut self) -> Result<(), ImportFailure> {
        for &(state, element) in &self.outline.states {
            self.warn_of_changes(state, element);
            // scxmlgui, after early drafts of the standard, keeps a state's content in another file.
            if let Some(file) = element.attribute("src") {
                let reason = "what this state has in another file is not read";
                self.draft.set_aside(state, &format!("src=\"{file}\""), element.span(), reason);
            }
            match self.draft.tree()[state].parent {
                Some(parent) if self.draft.tree()[state].kind.is_history() => {
                    self.history(state, parent, element)?;
                }
                _ => self.state(state, element)?,
            }
        }
        for &(placeholder, transition) in &self.outline.placeholders {
            self.draft.warn_of_placeholder(placeholder, transition.span());
        }
        Ok(())
    }

    fn warn_of_changes(&mut self, state: Key, element: Element) {
        if element
            .attribute("id")
            .is_some_and(|id| state != Key::MACHINE && self.outline.state(id) != Some(state))
        {
            let message = "an earlier state has this id, and is the one that targets mean";
            self.draft.warn(element.span(), message, "give each state an id of its own");
        }
        if element.tag() == "final" && self.draft.tree()[state].kind != Kind::Final {
            let message =
                "a final state cannot be a region or hold states, so this becomes a plain state";
            self.draft.warn(
                element.span(),
                message,
                "put a `<final>` inside the state that it ends",
            );
        }
    }

    fn state(&mut self, state: Key, element: Element<'a>) -> Result<(), ImportFailure> {
        for child in element.children() {
            match child.tag() {
                "onentry" => {
                    let actions = self.block(state, child)?;
                    self.draft[state].enter.extend(actions);
                }
                "onexit" => {
                    let actions = self.block(state, child)?;
                    self.draft[state].exit.extend(actions);
                }
                "script" => {
                    let action = self.script(child);
                    self.draft[state].enter.push(action);
                }
                "transition" => {
                    let trigger = self.trigger(state, child)?;
                    let row = self.row(state, trigger, child)?;
                    self.draft[state].rows.push(row);
                }
                "history" if self.outline.key(child).is_none() => {
                    self.set_aside(
                        state,
                        child,
                        "this history has no states to remember, so its parent stands in for it",
                    );
                }
                "state" | "parallel" | "final" | "history" | "datamodel" | "initial" | "invoke" => {
                }
                _ if child.local_name() == "include" => {
                    self.set_aside(state, child, "an included file is not read");
                }
                _ if child.is_annotation() => self.set_aside(
                    state,
                    child,
                    "the document has changed since this chart was exported, so the SCXML is read instead",
                ),
                _ => self.set_aside(
                    state,
                    child,
                    &format!("`<{}>` has no form here in a chart", child.local_name()),
                ),
            }
        }
        element.children_tagged("invoke").for_each(|invoke| self.invoke(state, invoke));
        if self.draft.tree()[state].kind == Kind::Final {
            self.announce_completions(state)?;
        }
        self.initial(state, element)
    }

    fn invoke(&mut self, state: Key, invoke: Element) {
        let service = ["id", "src", "srcexpr"]
            .into_iter()
            .find_map(|name| invoke.attribute(name))
            .unwrap_or("service");
        let start = self.left_to_game(invoke, "Starts", &format!("start {service}"));
        let stop = self.left_to_game(invoke, "Stops", &format!("stop {service}"));
        self.draft[state].enter.push(start);
        self.draft[state].exit.push(stop);
    }

    fn row(
        &mut self,
        source: Key,
        trigger: Trigger,
        transition: Element<'a>,
    ) -> Result<Row, ImportFailure> {
        let guard = self.condition(source, transition)?;
        let mut entry = self.entry(transition, "target", |_, _| true)?;
        entry.actions.extend(self.block(source, transition)?);
        let tree = self.draft.tree();
        let stays_inside = transition.attribute("type") == Some("internal")
            && tree[source].kind == Kind::State
            && entry.targets.iter().all(|&target| tree.is_below(target, source));
        Ok(Row {
            reads: Vec::new(),
            is_blocking: false,
            trigger,
            guard,
            entry,
            stays_inside,
            comments: Vec::new(),
            origin: transition.span(),
        })
    }

    /// An entry to the states that `attribute` lists. Those that cannot be entered leave a comment in it.
    fn entry(
        &mut self,
        element: Element<'a>,
        attribute: &str,
        is_allowed: impl Fn(&Self, Key) -> bool,
    ) -> Result<Entry, ImportFailure> {
        let Some(list) = element.attribute(attribute) else { return Ok(Entry::default()) };
        let mut ids = self.outline.split(list);
        ids.sort_unstable();
        ids.dedup();
        let known = ids.iter().filter_map(|id| self.outline.target(id));
        let allowed: Vec<Key> = known.filter(|&target| is_allowed(self, target)).collect();
        let mut entry = Entry::to(self.draft.tree().enterable(&allowed));
        for &target in &entry.targets {
            self.draft.count_target(target, element.span())?;
        }
        if entry.targets.len() < ids.len() {
            let help = "targets lie in different regions of a `<parallel>`, and a default's inside its own state";
            self.draft.warn(
                element.span(),
                format!("what cannot be entered is left out of `{attribute}`"),
                help,
            );
            entry.actions.push(Action::Comment(format!("{attribute}=\"{list}\"")));
        }
        Ok(entry)
    }

    fn initial(&mut self, state: Key, element: Element<'a>) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let is_compound = tree[state].kind != Kind::Parallel && !tree[state].children.is_empty();
        let is_inside =
            |this: &Self, target| is_compound && this.draft.tree().is_below(target, state);
        let mut initials = element.children_tagged("initial");
        let first = if is_compound { initials.next() } else { None };
        initials.for_each(|extra| {
            self.set_aside(state, extra, "this `<initial>` has nothing to choose");
        });

        if let Some((initial, choice)) =
            first.and_then(|initial| Some((initial, self.outline.key(initial)?)))
        {
            self.draft[state].initial = Some(Entry::to(vec![choice]));
            return self.choice(choice, initial);
        }
        let entry = match first.and_then(|initial| initial.children_tagged("transition").next()) {
            Some(transition) => self.default_entry(state, transition, is_inside)?,
            None => self.entry(element, "initial", is_inside)?,
        };
        let first_child = self.draft.tree().substates(state).next().filter(|_| is_compound);
        self.set_default(state, entry, first_child.into_iter().collect());
        Ok(())
    }

    /// Some editors draw several start arrows. They leave a state of their own, the unguarded ones last.
    fn choice(&mut self, choice: Key, initial: Element<'a>) -> Result<(), ImportFailure> {
        let message =
            "this `<initial>` has several transitions, so a state is added to choose among them";
        self.draft.warn(
            initial.span(),
            message,
            "their conditions decide; any events stay as comments",
        );
        for transition in initial.children_tagged("transition") {
            let mut row = self.row(choice, Trigger::When, transition)?;
            row.entry.actions.extend(
                transition
                    .attribute("event")
                    .map(|event| Action::Comment(format!("event=\"{event}\""))),
            );
            self.draft[choice].rows.push(row);
        }
        self.draft[choice].rows.sort_by_key(|row| row.guard.is_none());
        Ok(())
    }

    fn history(
        &mut self,
        history: Key,
        parent: Key,
        element: Element<'a>,
    ) -> Result<(), ImportFailure> {
        let transition = element.children_tagged("transition").next();
        for extra in element.children().filter(|&child| Some(child) != transition) {
            self.set_aside(history, extra, "a history state holds only its default transition");
        }
        let Some(transition) = transition else { return Ok(()) };
        let is_allowed = |this: &Self, target| {
            this.draft.tree().is_below(target, parent) && !this.may_lead_back(history, target)
        };
        let entry = self.default_entry(parent, transition, is_allowed)?;
        let tree = self.draft.tree();
        let width = if tree[parent].kind == Kind::Parallel { usize::MAX } else { 1 };
        let fallback = if entry.targets.is_empty() {
            tree.substates(parent).take(width).collect()
        } else {
            Vec::new()
        };
        self.set_default(history, entry, fallback);
        Ok(())
    }

    /// A circle of defaults has a step back to an earlier history, whose own default is a history.
    fn may_lead_back(&self, history: Key, target: Key) -> bool {
        let tree = self.draft.tree();
        let is_peer = |state: Key| {
            tree[state].kind.is_history() && tree[state].parent == tree[history].parent
        };
        let mut onward = self.draft[target].initial.iter().flat_map(|default| &default.targets);
        target == history || is_peer(target) && onward.any(|&next| is_peer(next))
    }

    fn default_entry(
        &mut self,
        parent: Key,
        transition: Element<'a>,
        is_allowed: impl Fn(&Self, Key) -> bool,
    ) -> Result<Entry, ImportFailure> {
        let mut entry = self.entry(transition, "target", is_allowed)?;
        for name in ["event", "cond"] {
            if let Some(value) = transition.attribute(name) {
                let message =
                    format!("a default transition is always taken, so its `{name}` has no effect");
                self.draft.warn(transition.span(), message, "it stays in the chart as a comment");
                entry.actions.push(Action::Comment(format!("{name}=\"{value}\"")));
            }
        }
        entry.actions.extend(self.block(parent, transition)?);
        Ok(entry)
    }

    /// A block needs a target, so an entry that has lost all of its own goes to `fallback`.
    fn set_default(&mut self, state: Key, mut entry: Entry, fallback: Vec<Key>) {
        if entry.targets.is_empty() && !entry.actions.is_empty() {
            entry.targets = fallback;
        }
        if !entry.targets.is_empty() {
            self.draft[state].initial = Some(entry);
            return;
        }
        for action in entry.actions {
            if let Action::Comment(text) = action {
                self.draft[state].comments.push(text);
            }
        }
    }
}
