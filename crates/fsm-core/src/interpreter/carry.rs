//! Takes a running machine over to an edited chart.

use std::collections::BTreeSet;
use std::vec::Vec;

use fsm_chart::model::Decl;

use super::{Chart, Snapshot, is_declared, is_of_type};
use crate::{Signal, StateId, StateKind, TimerId, Value};

impl Snapshot {
    /// The nearest that a machine of the chart `new` can come to this one, which is of `old`.
    ///
    /// Everything goes by name, or by `#[was]`. Where an active state is gone, the nearest parent
    /// that remains is in its initial state, with no `enter` run. A timer keeps the time that it has
    /// run. A new one starts now, or if its delay is no constant runs out on the next tick.
    #[must_use]
    pub fn carried(&self, old: &Chart, new: &Chart) -> Self {
        let carrier = Carrier::new(old, new);
        let active = match self.active.is_empty() {
            true => BTreeSet::new(),
            false => carrier.configuration(StateId::ROOT, self.active.iter().copied()),
        };
        let vars = self.vars.iter().filter_map(|&(var, value)| {
            let (was, value) = (old.vars.get(var.index())?, carrier.value(value)?);
            let mut own = new[carrier.state(was.state)?].vars.iter().copied();
            let var = own.find(|&it| is_called(&new[it].decl, &was.decl.name))?;
            is_of_type(new, value, new[var].ty()).then_some((var, value))
        });
        let held = self.held.iter().filter_map(|&(row, count)| {
            let mut rows =
                new[carrier.state(old.rows.get(row.index())?.source)?].rows.iter().copied();
            Some((rows.find(|&it| new.show_condition(it) == old.show_condition(row))?, count))
        });
        let elapsed =
            self.elapsed.iter().filter_map(|&(it, ticks)| Some((carrier.state(it)?, ticks)));
        Self {
            vars: vars.collect(),
            held: held.collect(),
            elapsed: elapsed.collect(),
            remembered: carrier.remembered(&self.remembered),
            waiting: carrier.waiting(self, &active),
            active: active.into_iter().collect(),
        }
    }
}

fn is_called(decl: &Decl, name: &str) -> bool {
    decl.name == name || decl.was.iter().any(|was| was == name)
}

struct Carrier<'a> {
    old: &'a Chart,
    new: &'a Chart,
    /// By old state.
    states: Vec<Option<StateId>>,
}

impl<'a> Carrier<'a> {
    fn new(old: &'a Chart, new: &'a Chart) -> Self {
        let moved: Vec<_> = new.state_ids().filter(|&it| !new[it].decl.was.is_empty()).collect();
        let mut states = std::vec![Some(StateId::ROOT)];
        for (id, state) in old.state_ids().zip(&old.states).skip(1) {
            let parent = state.parent.and_then(|parent| states[parent.index()]);
            let mut siblings = parent.into_iter().flat_map(|parent| &new[parent].children).copied();
            let named = siblings.clone().find(|&it| new[it].decl.name == state.decl.name);
            let renamed = || siblings.find(|&it| is_called(&new[it].decl, &state.decl.name));
            let elsewhere =
                || moved.iter().copied().find(|&it| new[it].decl.was.contains(&old.path(id)));
            states.push(named.or_else(renamed).or_else(elsewhere));
        }
        Self { old, new, states }
    }

    fn state(&self, old: StateId) -> Option<StateId> {
        *self.states.get(old.index())?
    }

    fn value(&self, value: Value) -> Option<Value> {
        let Value::Enum(of, variant) = value else { return Some(value) };
        let was = self.old.enums.get(of.index())?;
        let name = &was.variants.get(variant as usize)?.name;
        let of = self.new.enum_ids().find(|&it| self.new[it].decl.name == was.decl.name)?;
        Some(Value::Enum(of, self.new[of].variants.iter().position(|it| it.name == *name)? as u32))
    }

    /// States at and below `top` that can be active together, with as many of `olds` as can be.
    fn configuration(
        &self,
        top: StateId,
        olds: impl Iterator<Item = StateId>,
    ) -> BTreeSet<StateId> {
        let (old, new) = (self.old, self.new);
        let known = olds.filter(|state| state.index() < old.states.len());
        let kept = known.flat_map(|state| old.lineage(state)).filter_map(|state| self.state(state));
        let kept: BTreeSet<StateId> = kept.flat_map(|state| new.lineage(state)).collect();
        let (mut active, mut defaults, mut pending) =
            (BTreeSet::new(), BTreeSet::new(), std::vec![top]);
        while let Some(state) = pending.pop() {
            active.insert(state);
            let children = &new[state].children;
            let among = |set: &BTreeSet<StateId>| children.iter().find(|it| set.contains(it));
            if among(&kept).or(among(&defaults)).is_none() {
                defaults.extend(new[state].initial.targets.iter().flat_map(|&it| new.lineage(it)));
            }
            match new[state].kind {
                StateKind::Parallel => pending.extend(children),
                _ => pending.extend(among(&kept).or(among(&defaults)).or(children.first())),
            }
        }
        active
    }

    fn remembered(&self, pairs: &[(StateId, StateId)]) -> Vec<(StateId, StateId)> {
        let mut remembered = Vec::new();
        for was in pairs.iter().map(|pair| pair.0).collect::<BTreeSet<_>>() {
            let Some(parent) = self.state(was) else { continue };
            let olds = pairs.iter().filter(|pair| pair.0 == was).map(|pair| pair.1);
            let below = self.configuration(parent, olds).into_iter().skip(1);
            remembered.extend(below.map(|state| (parent, state)));
        }
        remembered
    }

    /// Timers go by their place among their state's, or by their delay if it has gained or lost one.
    fn timer(&self, was: TimerId) -> Option<TimerId> {
        let (old, new) = (self.old.timers.get(was.index())?, self.new);
        let (before, after) = (&self.old[old.state].timers, &new[self.state(old.state)?].timers);
        if before.len() == after.len() {
            return Some(after[before.iter().position(|&it| it == was)?]);
        }
        after.iter().copied().find(|&it| new[it].delay.constant() == old.delay.constant())
    }

    fn waiting(
        &self,
        snapshot: &Snapshot,
        active: &BTreeSet<StateId>,
    ) -> Vec<(i32, Signal, Vec<Value>)> {
        let (old, new) = (self.old, self.new);
        let delay = |chart: &Chart, timer: TimerId| match chart[timer].delay.constant() {
            Some(Value::I32(ticks)) => Some(ticks.max(1)),
            _ => None,
        };
        let kept = snapshot.waiting.iter().filter_map(|(ticks, signal, payload)| match *signal {
            Signal::Timer(was) => {
                let timer = self.timer(was).filter(|&it| active.contains(&new[it].state))?;
                let longer = delay(new, timer).zip(delay(old, was)).map_or(0, |(is, was)| is - was);
                Some((ticks.saturating_add(longer).max(1), Signal::Timer(timer), Vec::new()))
            }
            Signal::Event(was) => {
                let event =
                    new.event_ids().find(|&it| is_called(&new[it].decl, old.event_name(was)))?;
                let payload =
                    payload.iter().map(|&it| self.value(it)).collect::<Option<Vec<_>>>()?;
                is_declared(new, event, &payload).then_some((*ticks, Signal::Event(event), payload))
            }
            Signal::Tick | Signal::Done(_) => None,
        });
        let was_active = snapshot.active.iter().filter(|it| it.index() < old.states.len());
        let armed = was_active.flat_map(|&it| old.lineage(it)).flat_map(|it| &old[it].timers);
        let armed: BTreeSet<TimerId> = armed.filter_map(|&timer| self.timer(timer)).collect();
        let fresh = active.iter().flat_map(|&it| &new[it].timers).filter(|it| !armed.contains(it));
        let fresh = fresh.map(|&it| (delay(new, it).unwrap_or(1), Signal::Timer(it), Vec::new()));
        kept.chain(fresh).collect()
    }
}
