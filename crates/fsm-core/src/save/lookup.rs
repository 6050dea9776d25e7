//! From names to ids, in a chart that may have been edited since.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::outline::{Names, Outline, numbered_vars};
use super::{Posted, Save};
use crate::{EventId, StateId, Type, Value, VarId};

/// Something of a save's that has no place in the chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    pub cause: String,
    /// If it is an active state: the nearest state around it that remains.
    pub fallback: Option<StateId>,
}

impl From<String> for Loss {
    fn from(cause: String) -> Self {
        Self { cause, fallback: None }
    }
}

pub struct Lookup<'a, C> {
    pub chart: &'a C,
    /// If not, a name means what it means now, whatever `#[was]` says.
    pub is_edited: bool,
}

impl<'a, C: Outline> Lookup<'a, C> {
    pub fn new(chart: &'a C, save: &Save) -> Self {
        Self { chart, is_edited: save.shape != chart.shape() }
    }

    /// Each name on the path is looked for under its parent, and then as a `#[was(Full.Path)]`.
    pub fn state(&self, path: &str) -> Result<StateId, Loss> {
        let chart = self.chart;
        let named = |state| (state, chart.state(state).names);
        let is_real = |&state: &StateId| !chart.state(state).kind.is_history();
        let (mut found, mut nearest) = (Ok(Some(StateId::ROOT)), StateId::ROOT);
        let ends = path.match_indices('.').map(|(at, _)| at);
        for end in ends.chain((!path.is_empty()).then_some(path.len())) {
            let siblings = found.ok().flatten().into_iter().flat_map(|parent| chart.below(parent));
            let all = chart.all_states().skip(1).filter(is_real);
            found = self.choose(
                "state",
                &path[..end],
                siblings.filter(is_real).map(named),
                all.map(named),
            );
            match found {
                Ok(state) => nearest = state.unwrap_or(nearest),
                Err(_) => break,
            }
        }
        let found = found.and_then(|state| state.ok_or_else(|| missing("state", path)));
        found.map_err(|cause| Loss { cause, fallback: Some(nearest) })
    }

    pub fn var(&self, path: &str) -> Result<(VarId, Type), String> {
        let owner = self.state(path.rsplit_once('.').map_or("", |(owner, _)| owner)).ok();
        let named = |(var, (names, _, ty))| ((var, ty), names);
        let own = numbered_vars(self.chart).filter(|(_, var)| Some(var.1) == owner);
        self.choose("variable", path, own.map(named), numbered_vars(self.chart).map(named))?
            .ok_or_else(|| missing("variable", path))
    }

    pub fn event_called(&self, name: &str) -> Result<EventId, String> {
        let events = (0..).map(EventId).zip(self.chart.events());
        self.choose("event", name, events, core::iter::empty())?
            .ok_or_else(|| missing("event", name))
    }

    pub(super) fn event(
        &self,
        Posted(name, texts): &Posted,
    ) -> Result<(EventId, Vec<Value>), String> {
        let event = self.event_called(name)?;
        let types = self.chart.payload(event);
        if types.len() != texts.len() {
            let (saved, needed) = (texts.len(), types.len());
            return Err(format!("`{name}` has a payload of {saved}, and needs one of {needed}"));
        }
        let payload = types.into_iter().zip(texts);
        let payload = payload.map(|(ty, text)| self.chart.parse_value(ty, text, name));
        Ok((event, payload.collect::<Result<_, _>>()?))
    }

    fn choose<T>(
        &self,
        kind: &str,
        path: &str,
        siblings: impl Iterator<Item = (T, Names<'a>)>,
        all: impl Iterator<Item = (T, Names<'a>)>,
    ) -> Result<Option<T>, String> {
        let name = path.rsplit('.').next().unwrap_or(path);
        let is_it = |names: &Names| names.now == name || (self.is_edited && names.include(name));
        let mut fitting: Vec<_> = siblings.filter(|(_, names)| is_it(names)).collect();
        if fitting.is_empty() {
            fitting.extend(all.filter(|(_, names)| names.was.contains(&path)));
        }
        match &fitting[..] {
            [(_, one), (_, other), ..] => Err(format!(
                "by `#[was]`, the {kind} `{path}` could be `{}` or `{}`",
                one.now, other.now
            )),
            _ => Ok(fitting.pop().map(|(found, _)| found)),
        }
    }
}

fn missing(kind: &str, path: &str) -> String {
    format!("there is no {kind} `{path}`, and none is marked `#[was({path})]`")
}
