//! What each state does besides its transitions: its default entry, and what runs on entry and exit.

use super::Importer;
use super::config::Config;
use super::transition::targets;
use super::value::{Json, Member};
use crate::ImportFailure;
use crate::draft::{Action, Entry, Function, Key, Kind, POSITION_LIMIT};

/// The members that are read in any state, or that only instruct XState and its tools.
const KNOWN: &str = "id key type history parallel description order version $schema schema schemas \
    types tsTypes strict predictableActionArguments preserveActionOrder";

/// The members that are read in any state but a history.
const BEHAVIOUR: &str =
    "states initial on after always onDone entry exit onEntry onExit invoke activities";

const NOT_FOLLOWED: &str = "this is only known when the script runs, so it is left out";

impl<'a> Importer<'a> {
    pub(super) fn fill_states(&mut self) -> Result<(), ImportFailure> {
        for &(state, config) in &self.outline.states {
            self.annotate(state, config);
            match self.draft.tree()[state].parent {
                Some(parent) if self.draft.tree()[state].kind.is_history() => {
                    self.history(state, parent, config)?;
                }
                _ => self.state(state, config)?,
            }
        }
        for (parallel, row) in std::mem::take(&mut self.lifted).into_iter().rev() {
            self.draft[parallel].rows.insert(0, row);
        }
        for &placeholder in self.outline.placeholders.values() {
            self.draft.warn_of_placeholder(placeholder, self.draft.tree()[placeholder].origin);
        }
        Ok(())
    }

    /// Keeps all that has no bearing on what the state does.
    fn annotate(&mut self, state: Key, config: &Config) {
        let description = config.json.get("description").and_then(Json::text);
        self.draft[state].docs.extend(description.map(str::to_owned));
        let is_history = self.draft.tree()[state].kind.is_history();
        let is_root = state == self.outline.index.root;
        if config.json.is_code() {
            self.draft.set_aside(state, config.json.source, config.json.span, NOT_FOLLOWED);
        }
        for member in config.json.members().iter().filter(|member| !member.value.is_blank()) {
            let is_in = |keys: &str| keys.split(' ').any(|key| key == member.key);
            match &*member.key {
                "context" if is_root => {}
                "target" if is_history => {}
                "states" | "on" | "after" if member.value.is_code() => {
                    self.set_aside(state, member, NOT_FOLLOWED);
                }
                // A machine that is itself turned into JSON repeats `on` here.
                "transitions" if config.json.get("order").is_some() => {}
                "meta" => self.meta(state, member),
                "tags" => {
                    let help = "ask whether the machine is in the state instead";
                    self.draft.warn_once(member.key_span, "all `tags` become comments", help);
                    self.draft[state].comments.push(member.source());
                }
                _ if is_in(KNOWN) || !is_history && is_in(BEHAVIOUR) => {}
                key => {
                    self.set_aside(state, member, &format!("{key:?} has no form here in a chart"));
                }
            }
        }
    }

    /// `export` keeps a state's position here.
    fn meta(&mut self, state: Key, meta: &Member) {
        let coordinate =
            |it: &Json| it.word()?.parse().ok().filter(|it: &f32| it.abs() <= POSITION_LIMIT);
        let position = meta.value.get("position").and_then(|position| match position.items() {
            [x, y] => Some([coordinate(x)?, coordinate(y)?]),
            _ => Some([coordinate(position.get("x")?)?, coordinate(position.get("y")?)?]),
        });
        self.draft[state].position = position.filter(|_| state != Key::MACHINE);
        if self.draft[state].position.is_none() || meta.value.has_more_than(&["position"]) {
            let help = "a chart holds no data about its states; keep it in the game";
            self.draft.warn_once(meta.key_span, "each `meta` becomes a comment", help);
            self.draft[state].comments.push(meta.source());
        }
    }

    fn state(&mut self, state: Key, config: &'a Config<'a>) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let has_substates = tree.substates(state).next().is_some();
        if config.kind == Kind::Final && has_substates {
            let message = "a final state cannot hold states, so this becomes a plain state";
            self.draft.warn(
                config.origin,
                message,
                "put a final state inside the one that it ends",
            );
        }
        if state == self.outline.index.root
            && state != Key::MACHINE
            && self.done_test(state).is_some()
        {
            let message =
                "XState ends this machine when all its regions are done, and a chart goes on";
            self.draft.warn(
                config.origin,
                message,
                "add `on done -> End;` here, and a `final End;` beside it",
            );
        }
        for history in config.children.iter().filter(|_| !has_substates) {
            let reason = "this history has no states to remember, so its parent stands in for it";
            let text = format!("{}: {}", history.key, history.json.compact());
            self.draft.set_aside(state, &text, history.origin, reason);
        }
        self.draft[state].enter = self.block(config.entry())?;
        self.draft[state].exit = self.block(config.exit())?;
        self.arm_timers(state, config);
        for (invoke, service) in
            config.invokes.iter().zip(self.outline.services.get(&state).into_iter().flatten())
        {
            self.invoke(state, invoke, service);
        }
        for activity in config.activities() {
            self.invoke(state, activity, activity.name().unwrap_or("activity"));
        }
        self.initial(state, config)?;
        for (at, transition) in config.transitions.iter().enumerate() {
            self.add_rows(state, &config.transitions[..at], transition)?;
        }
        Ok(())
    }

    fn invoke(&mut self, state: Key, invoke: &Json, service: &str) {
        let says_more = |it: &&Member| {
            !matches!(&*it.key, "onDone" | "onError")
                && !it.value.is_blank()
                && it.value.text() != Some(service)
        };
        let details = invoke.members().iter().filter(says_more).map(Member::source);
        let code = details.fold(service.to_owned(), |code, detail| code + ", " + &detail);
        let [start, stop] = [("Starts", "start"), ("Stops", "stop")].map(|(purpose, verb)| {
            let function = Function { purpose, code: code.clone(), result: None };
            Action::Statement(self.draft.supplied(function, &format!("{verb}_{service}")))
        });
        if invoke.has_more_than(&["id", "src", "type", "onDone", "onError"])
            || invoke.get("src").is_some_and(|source| source.has_more_than(&["type"]))
        {
            let message = "only the name of this service is carried over";
            self.draft.warn(invoke.span, message, "the rest is in the doc comment of its `fn`s");
        }
        self.draft[state].enter.push(start);
        self.draft[state].exit.push(stop);
    }

    fn initial(&mut self, state: Key, config: &'a Config<'a>) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let first = tree.substates(state).next().filter(|_| tree[state].kind != Kind::Parallel);
        let initial = config.json.get("initial");
        let written =
            initial.and_then(|it| if it.is_object() { it.get("target") } else { Some(it) });
        let (Some(first), Some(written)) = (first, written.filter(|it| !it.is_blank())) else {
            if first.is_some() && config.children.len() > 1 {
                let message = "this has no `initial`, so it starts in its first state";
                self.draft.warn(config.origin, message, "name the state that it starts in");
            }
            return Ok(());
        };
        let mut entry = self.default_entry(state, written, |_| true)?;
        entry.actions.extend(self.block(config.initial_actions())?);
        if entry.targets.is_empty() {
            entry.targets.push(first);
        }
        self.draft[state].initial = Some(entry);
        Ok(())
    }

    fn history(&mut self, history: Key, parent: Key, config: &Config) -> Result<(), ImportFailure> {
        let Some(written) = config.json.get("target") else { return Ok(()) };
        let entry = self.default_entry(parent, written, |kind| !kind.is_history())?;
        if entry.targets.is_empty() {
            self.draft[history].comments.push(format!("target: {}", written.compact()));
        } else {
            self.draft[history].initial = Some(entry);
        }
        Ok(())
    }

    /// An entry to those of the states `written` that lie in `parent`, and are of a kind that is allowed.
    fn default_entry(
        &mut self,
        parent: Key,
        written: &Json,
        is_allowed: impl Fn(Kind) -> bool,
    ) -> Result<Entry, ImportFailure> {
        let tree = self.draft.tree();
        let index = &self.outline.index;
        let targets = targets(written)?;
        let found = targets.iter().filter_map(|it| {
            index.below(parent, it.path).or_else(|| index.guess(tree, parent, it.path))
        });
        let inside: Vec<Key> =
            found.filter(|&it| tree.is_below(it, parent) && is_allowed(tree[it].kind)).collect();
        let mut entry = Entry::to(tree.enterable(&inside));
        if entry.targets.len() < targets.len() {
            let reason = "this default names no state that can be entered here";
            let text = format!("default: {}", written.compact());
            entry.actions.push(Action::Comment(self.draft.lost(&text, written.span, reason)));
        }
        Ok(entry)
    }
}
