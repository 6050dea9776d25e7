//! Two versions of a loaded chart, compared.

use std::ops::Deref;
use std::sync::Arc;

use crate::model::Decl;
use crate::outline::{Names, Outline};
use crate::{Chart, Diff, EnumId, RowId, StateId, Value};

/// A [`Diff`] with its two charts, which lets it follow transitions and values too.
#[derive(Clone, Debug)]
pub struct ChartDiff {
    pub old: Arc<Chart>,
    pub new: Arc<Chart>,
    diff: Diff,
    /// By the old chart's enum and variant.
    variants: Vec<Vec<Option<Value>>>,
}

impl ChartDiff {
    /// Compares the two, whatever their machines are called.
    pub fn new(old: &Arc<Chart>, new: &Arc<Chart>) -> Self {
        let diff = Diff::new(&**old, &**new);
        let variant = |of: EnumId, name: &String| {
            let of = diff.enumeration(of)?;
            let all = || new[of].variants.iter();
            let place = all()
                .position(|it| it.name == *name)
                .or_else(|| all().position(|it| it.was.contains(name)))?;
            Some(Value::Enum(of, place as u32))
        };
        let variants = old
            .enum_ids()
            .map(|of| old[of].variants.iter().map(|it| variant(of, &it.name)).collect())
            .collect();
        Self { diff, variants, old: old.clone(), new: new.clone() }
    }

    /// As [`new`](Self::new), if they are versions of one machine.
    pub fn of_versions(old: &Arc<Chart>, new: &Arc<Chart>) -> Option<Self> {
        let follows = |a: &Chart, b: &Chart| a.names(StateId::ROOT).include(b.name());
        (follows(new, old) || follows(old, new)).then(|| Self::new(old, new))
    }

    /// What the transition `row` has become: the one in its state that waits for the same, and leads
    /// to the same. Twins go by their order.
    pub fn row(&self, row: RowId) -> Option<RowId> {
        let Self { old, new, .. } = self;
        let condition = old.show_condition(row);
        let mut targets =
            old[row].targets.iter().map(|&it| self.state(it)).collect::<Option<Vec<_>>>()?;
        targets.sort_unstable();
        let twins = |chart: &Chart, source: StateId, targets: &[StateId]| {
            let is_twin =
                |&it: &RowId| chart[it].targets == targets && chart.show_condition(it) == condition;
            Vec::from_iter(chart[source].rows.iter().copied().filter(is_twin))
        };
        let source = old[row].source;
        let place = twins(old, source, &old[row].targets).iter().position(|&it| it == row)?;
        twins(new, self.state(source)?, &targets).get(place).copied()
    }

    /// A value of the old chart as one of the new. `None` for a variant that is gone.
    #[inline]
    pub fn value(&self, value: Value) -> Option<Value> {
        let Value::Enum(old, variant) = value else { return Some(value) };
        *self.variants.get(old.index())?.get(variant as usize)?
    }
}

impl Deref for ChartDiff {
    type Target = Diff;

    fn deref(&self) -> &Diff {
        &self.diff
    }
}

fn names(decl: &Decl) -> Names<'_> {
    Names { now: &decl.name, was: decl.was.iter().map(String::as_str).collect() }
}

impl Outline for Chart {
    fn names(&self, state: StateId) -> Names<'_> {
        names(&self[state].decl)
    }

    fn parent(&self, state: StateId) -> Option<StateId> {
        self[state].parent
    }

    fn last(&self, state: StateId) -> StateId {
        self[state].last
    }

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId)> {
        self.vars.iter().map(|var| (names(&var.decl), var.state))
    }

    fn events(&self) -> impl Iterator<Item = Names<'_>> {
        self.events.iter().map(|event| names(&event.decl))
    }

    fn functions(&self) -> impl Iterator<Item = Names<'_>> {
        self.functions.iter().map(|function| names(&function.decl))
    }

    fn enums(&self) -> impl Iterator<Item = Names<'_>> {
        self.enums.iter().map(|of| names(&of.decl))
    }
}
