use std::ops::RangeInclusive;

use fsm_chart::{Type, Value, VarId};

use crate::Tick;

/// One value of one agent over time: a variable, or something that the game shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) var: Option<VarId>,
    pub(crate) first: Tick,
    /// One per tick from `first`. The last stands for all later ticks too.
    pub(crate) bits: Vec<u64>,
}

impl Column {
    pub(crate) fn new(name: String, ty: Type, var: Option<VarId>, first: Tick) -> Self {
        Self { name, ty, var, first, bits: Vec::new() }
    }

    pub(crate) fn set(&mut self, tick: Tick, value: Value) {
        let index = (tick - self.first) as usize;
        let held = self.bits.last().copied().unwrap_or(value.to_bits());
        self.bits.resize(index + 1, held);
        self.bits[index] = value.to_bits();
    }

    /// Its name. A variable of a state goes by `Path.name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of its values.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The variable that it follows, or `None` for a shown value.
    pub fn var(&self) -> Option<VarId> {
        self.var
    }

    /// Its value at the end of `tick`. `None` before it was first shown.
    pub fn at(&self, tick: Tick) -> Option<Value> {
        let index = usize::try_from(tick.checked_sub(self.first)?).ok()?;
        self.bits.get(index).or(self.bits.last()).map(|&bits| Value::from_bits(self.ty, bits))
    }

    /// Its value at each of `ticks` that has one.
    pub fn over(&self, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = (Tick, Value)> + '_ {
        ticks.filter_map(|tick| Some((tick, self.at(tick)?)))
    }
}
