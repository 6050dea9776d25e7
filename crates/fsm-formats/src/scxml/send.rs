//! `<send>` and `<cancel>`.

use std::collections::{BTreeSet, HashMap};

use super::element::Setting;
use super::{Element, Importer};
use crate::ImportFailure;
use crate::draft::{Action, Function, Type, duration, summary};

const INNER_QUEUE: &str = "#_internal";
const OWN_PROCESSOR: &str = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

/// The event that a `<send>` posts to its own machine, if that is what it does.
pub fn own_event(send: Element<'_>) -> Option<&str> {
    let stays = matches!(send.setting("target"), Setting::Absent | Setting::Known(INNER_QUEUE))
        && matches!(
            send.setting("type"),
            Setting::Absent | Setting::Known(OWN_PROCESSOR | "scxml")
        );
    match send.setting("event") {
        Setting::Known(event) if stays => Some(event),
        _ => None,
    }
}

/// The delayed sends. SCXML cancels them by id, and a chart by event.
#[derive(Default)]
pub struct Delayed<'a> {
    events_by_id: HashMap<&'a str, BTreeSet<&'a str>>,
    ids_by_event: HashMap<&'a str, BTreeSet<Option<&'a str>>>,
}

impl<'a> Delayed<'a> {
    pub fn find(elements: &[Element<'a>]) -> Self {
        let mut delayed = Self::default();
        for &send in elements
            .iter()
            .filter(|it| it.tag() == "send" && it.setting("delay") != Setting::Absent)
        {
            let Some(event) = own_event(send) else { continue };
            let id = send.attribute("id");
            delayed.ids_by_event.entry(event).or_default().insert(id);
            if let Some(id) = id {
                delayed.events_by_id.entry(id).or_default().insert(event);
            }
        }
        delayed
    }
}

impl Importer<'_> {
    pub(super) fn send(&mut self, send: Element) -> Vec<Action> {
        let Some(event) = own_event(send) else {
            let words = format!("send {}", send.attribute("event").unwrap_or("event"));
            return vec![self.left_to_game(send, "Performs", &words)];
        };
        let mut actions = Vec::new();
        if send.content().is_some() || send.attribute("namelist").is_some() {
            actions.push(self.commented_out(send, "this event is sent without its data"));
        } else if send.attribute("idlocation").is_some() {
            actions.push(self.commented_out(send, "this event is sent, but no id is stored"));
        }
        let delay = self.delay(send);
        let event = &self.events[event];
        actions.push(Action::Statement(match delay {
            Some(delay) => format!("send {event} after {delay}"),
            None if send.setting("target") == Setting::Known(INNER_QUEUE) => {
                format!("raise {event}")
            }
            None => format!("send {event}"),
        }));
        actions
    }

    fn delay(&mut self, send: Element) -> Option<String> {
        let written = match send.setting("delay") {
            Setting::Absent => return None,
            Setting::Known(written) | Setting::Computed(written) => written,
        };
        if let Some((literal, ticks)) = duration(written) {
            if ticks > 0 {
                self.draft.warn_of_missing_unit(written, send.span());
            }
            return (ticks > 0).then_some(literal);
        }
        let function = Function {
            purpose: "The ticks in the delay",
            code: written.to_owned(),
            result: Some(Type::I32),
        };
        Some(self.draft.call(function, &format!("delay_{}", summary(written)), send.span()))
    }

    pub(super) fn cancel(&mut self, cancel: Element) -> Result<Vec<Action>, ImportFailure> {
        let events = match cancel.setting("sendid") {
            Setting::Known(id) => self.delayed.events_by_id.get(id),
            _ => None,
        };
        let Some(events) = events else {
            return Ok(vec![self.left_to_game(cancel, "Performs", "cancel send")]);
        };
        if events.iter().any(|event| self.delayed.ids_by_event[event].len() > 1) {
            let message =
                "this also cancels the same event where it is sent under another id, or none";
            self.draft.warn(cancel.span(), message, "give each of those sends an event of its own");
        }
        let statements = events.iter().map(|&event| format!("cancel {}", self.events[event]));
        statements
            .map(|statement| self.draft.counted(statement, cancel.span()).map(Action::Statement))
            .collect()
    }
}
