//! Imports a machine config of XState, in the JSON of any of its versions.

mod actions;
mod config;
mod context;
mod guards;
mod outline;
mod rows;
mod states;
mod targets;
mod transition;
mod value;

use std::collections::{BTreeSet, HashMap};

use serde_json::value::RawValue;

use crate::draft::{Draft, Events, Key};
use crate::{ImportFailure, Imported, json, within_limit};
use config::Config;
use outline::Outline;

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
pub fn import(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    within_limit(text)?;
    let document = value::parse(text)?;
    let root = Config::read(&document.root)?;
    let (tree, outline) = outline::read(&root, name)?;
    let mut draft = Draft::new(tree);
    for &key in &document.overridden {
        let message = "this key comes again in its object, and only the last counts";
        draft.warn(key, message, "give each a name of its own");
    }
    let mut importer = Importer {
        outline: &outline,
        draft: &mut draft,
        events: Events::default(),
        variables: HashMap::new(),
        delayed: HashMap::new(),
        reenters_by_default: outline.states.iter().any(|(_, config)| config.is_before_v5()),
    };
    importer.declare_events(&root);
    importer.declare_context(&root);
    importer.fill_states()?;
    draft.finish(text)
}

/// Fills a draft with what the config's states do.
struct Importer<'a> {
    outline: &'a Outline<'a>,
    draft: &'a mut Draft,
    events: Events,
    /// The members of `context` that the chart can hold, as places among the draft's variables.
    variables: HashMap<&'a str, usize>,
    /// The delayed events, by the id that cancels them.
    delayed: HashMap<&'a str, BTreeSet<&'a str>>,
    /// Whether a transition to its own state leaves it, as it did until version 5.
    reenters_by_default: bool,
}

impl Importer<'_> {
    /// Keeps `member` as a comment in `state`, and says why.
    fn set_aside(&mut self, state: Key, member: &value::Member, reason: &str) {
        self.draft.set_aside(state, &member.source(), member.key_span, reason);
    }
}
