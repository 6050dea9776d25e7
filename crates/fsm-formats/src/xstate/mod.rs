//! Imports a machine of XState, from its source or from the JSON of its config, in any version.

mod actions;
mod always;
mod config;
mod context;
mod domain;
mod guards;
mod hiding;
mod implementations;
mod outline;
mod own_events;
mod rows;
mod source;
mod states;
mod targets;
mod transition;
mod value;

use std::collections::{BTreeSet, HashMap};

use fsm_chart::syntax::RESERVED;
use serde_json::value::RawValue;

use crate::draft::{Draft, Events, Key, Names, Row, Type};
use crate::{ImportFailure, Imported, json, within_limit};
use config::Config;
use implementations::Implementations;
use outline::Outline;
use own_events::OwnEvents;
use value::Document;

/// Whether `text` is JSON with an object of `states`, and not the JSON that `export` writes.
pub fn is_config(text: &str) -> bool {
    let members =
        serde_json::from_str::<HashMap<String, &RawValue>>(text.trim_start_matches('\u{feff}'));
    members.is_ok_and(|members| {
        members.get("states").is_some_and(|states| states.get().starts_with('{'))
            && members.get("format").is_none_or(|it| it.get().trim_matches('"') != json::FORMAT)
    })
}

/// The chart that the config `text` describes. `name` names it if it has no `id`.
pub fn import_json(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    within_limit(text)?;
    import(&value::parse(text)?, text, name)
}

/// The same for the first machine in a script.
pub fn import_source(text: &str, name: &str, extension: &str) -> Result<Imported, ImportFailure> {
    import(&source::read(text, extension)?, text, name)
}

fn import(document: &Document, text: &str, name: &str) -> Result<Imported, ImportFailure> {
    let root = Config::read(&document.root)?;
    let (tree, outline) = outline::read(&root, name)?;
    let mut draft = Draft::new(tree);
    for &(origin, (message, help)) in &document.warnings {
        draft.warn(origin, message, help);
    }
    let mut importer = Importer {
        outline: &outline,
        draft: &mut draft,
        implementations: &Implementations::new(&document.implementations),
        events: Events::default(),
        own_events: OwnEvents::default(),
        names: Names::avoiding(RESERVED.iter().copied()),
        variables: HashMap::new(),
        field_types: HashMap::new(),
        field_names: HashMap::new(),
        payload: None,
        delayed: HashMap::new(),
        settled: None,
        lifted: Vec::new(),
        reenters_by_default: document.is_before_v5
            || outline.states.iter().any(|(_, config)| config.is_before_v5()),
    };
    importer.declare_context(&root);
    importer.declare_settled();
    importer.find_own_events();
    importer.declare_events(&root);
    importer.fill_states()?;
    importer.announce_completions()?;
    importer.keep_events_in_regions()?;
    importer.unsettle_on_any_event();
    draft.finish(text)
}

/// Fills a draft with what the config's states do.
struct Importer<'a> {
    outline: &'a Outline<'a>,
    draft: &'a mut Draft,
    implementations: &'a Implementations<'a>,
    events: Events,
    own_events: OwnEvents,
    /// Those of variables, of events' values and of `let`s.
    names: Names,
    /// The members of `context` that the chart can hold, as places among the draft's variables.
    variables: HashMap<&'a str, usize>,
    /// By the name of a member of an event.
    field_types: HashMap<String, Type>,
    field_names: HashMap<String, String>,
    /// While a transition for one event is read: that event, and the values of it that have been used.
    payload: Option<(String, Vec<String>)>,
    /// The delayed events, by the id that cancels them.
    delayed: HashMap<&'a str, BTreeSet<&'a str>>,
    settled: Option<always::Settled>,
    /// Transitions among regions, each with the parallel state that it has moved to.
    lifted: Vec<(Key, Row)>,
    /// Whether a transition to its own state leaves it, as it did until version 5.
    reenters_by_default: bool,
}

impl Importer<'_> {
    /// Keeps `member` as a comment in `state`, and says why.
    fn set_aside(&mut self, state: Key, member: &value::Member, reason: &str) {
        self.draft.set_aside(state, &member.source(), member.key_span, reason);
    }
}
