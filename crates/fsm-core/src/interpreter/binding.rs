//! Matches a loaded chart to a compiled machine's host, events and variables, by name and type.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::Arc;
use std::vec::Vec;
use std::{format, vec};

use fsm_chart::model::{Decl, Param};
use fsm_chart::{Chart, Code, Diagnostic, Diagnostics};

use crate::table::Signature;
use crate::{EnumId, EventId, FnId, Machine, StateId, Table, Type, Value, VarId};

/// A loaded chart that fits the game side of the compiled machine `M`. Clones share it.
///
/// Its states and rows are free. Each of its functions must be one of `M`'s, and an event, variable
/// or enum that has the name of one of `M`'s must have its types too.
#[derive(Debug)]
pub struct Program<M> {
    pub(super) chart: Arc<Chart>,
    pub(super) binding: Arc<Binding>,
    machine: PhantomData<fn() -> M>,
}

impl<M> Clone for Program<M> {
    fn clone(&self) -> Self {
        Self { chart: self.chart.clone(), binding: self.binding.clone(), machine: PhantomData }
    }
}

impl<M: Machine> Program<M> {
    /// Checks `source`, and that the game has all that it needs.
    pub fn load(source: &str) -> Result<Self, Diagnostics> {
        let chart = super::load(source)?;
        let mut binder = Binder {
            chart: &chart,
            game: M::TABLE,
            binding: Binding::default(),
            errors: Vec::new(),
        };
        binder.enums();
        binder.functions();
        binder.events();
        binder.vars();
        let Binder { binding, errors, .. } = binder;
        if !errors.is_empty() {
            return Err(Diagnostics::new(source, errors));
        }
        Ok(Self { chart, binding: Arc::new(binding), machine: PhantomData })
    }

    /// The chart. An observer of its machines hears this chart's ids.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }
}

#[derive(Debug, Default)]
pub(super) struct Binding {
    /// The game's function for each of the chart's.
    pub functions: Vec<FnId>,
    /// The chart's event for each of the game's.
    pub events: Vec<EventId>,
    /// The variables that both have: the game's id, then the chart's.
    pub vars: Vec<(VarId, VarId)>,
    enums: HashMap<EnumId, EnumId>,
    variants_to_game: HashMap<Value, Value>,
    variants_to_chart: HashMap<Value, Value>,
}

impl Binding {
    pub fn to_game(&self, value: Value) -> Value {
        translate(&self.variants_to_game, value)
    }

    pub fn to_chart(&self, value: Value) -> Value {
        translate(&self.variants_to_chart, value)
    }
}

fn translate(variants: &HashMap<Value, Value>, value: Value) -> Value {
    match value {
        Value::Enum(..) => variants.get(&value).copied().unwrap_or(value),
        _ => value,
    }
}

struct Binder<'a> {
    chart: &'a Chart,
    game: &'static Table,
    binding: Binding,
    errors: Vec<Diagnostic>,
}

impl Binder<'_> {
    fn misfit(&mut self, code: Code, decl: &Decl, problem: &str) {
        let error = Diagnostic::error(code, decl.name_span, format!("`{}` {problem}", decl.name));
        self.errors.push(
            error.help(format!("build the game again with this chart as its `{}`", self.game.name)),
        );
    }

    fn is_same_type(&self, ours: Type, theirs: Type) -> bool {
        match ours {
            Type::Enum(id) => {
                self.binding.enums.get(&id).is_some_and(|&bound| Type::Enum(bound) == theirs)
            }
            _ => ours == theirs,
        }
    }

    fn require_signature(
        &mut self,
        decl: &Decl,
        params: &[Param],
        result: Option<Type>,
        theirs: &Signature,
    ) {
        let ours = params.iter().map(|param| param.ty).chain(result);
        let fits = (params.len(), result.is_some())
            == (theirs.params.len(), theirs.result.is_some())
            && ours
                .zip(theirs.params.iter().copied().chain(theirs.result))
                .all(|(a, b)| self.is_same_type(a, b));
        if !fits {
            self.misfit(Code::Type, decl, "has other types in the game");
        }
    }

    fn enums(&mut self) {
        for (id, ours) in self.chart.enum_ids().zip(&self.chart.enums) {
            let Some(at) = self.game.enums.iter().position(|theirs| theirs.name == ours.decl.name)
            else {
                continue;
            };
            let (bound, names) = (EnumId::at(at), self.game.enums[at].variants);
            let places: Vec<_> = ours
                .variants
                .iter()
                .filter_map(|variant| names.iter().position(|&name| name == variant.name))
                .collect();
            if places.len() != names.len() || places.len() != ours.variants.len() {
                self.misfit(Code::Type, &ours.decl, "has other variants in the game");
            }
            self.binding.enums.insert(id, bound);
            for (index, place) in (0..).zip(places) {
                let (ours, theirs) = (Value::Enum(id, index), Value::Enum(bound, place as u32));
                self.binding.variants_to_game.insert(ours, theirs);
                self.binding.variants_to_chart.insert(theirs, ours);
            }
        }
    }

    fn functions(&mut self) {
        for ours in &self.chart.functions {
            let Some(at) =
                self.game.functions.iter().position(|theirs| theirs.name == ours.decl.name)
            else {
                self.misfit(Code::Unknown, &ours.decl, "is not a function that the game supplies");
                continue;
            };
            self.require_signature(&ours.decl, &ours.params, ours.result, &self.game.functions[at]);
            self.binding.functions.push(FnId::at(at));
        }
    }

    fn events(&mut self) {
        self.binding.events = vec![EventId::UNDECLARED; self.game.events.len()];
        for (id, ours) in self.chart.event_ids().zip(&self.chart.events) {
            if let Some(at) =
                self.game.events.iter().position(|theirs| theirs.name == ours.decl.name)
            {
                self.require_signature(&ours.decl, &ours.params, None, &self.game.events[at]);
                self.binding.events[at] = id;
            }
        }
    }

    fn vars(&mut self) {
        for &id in &self.chart[StateId::ROOT].vars {
            let ours = &self.chart[id];
            let mut of_machine =
                self.game.vars.iter().take_while(|theirs| theirs.state == StateId::ROOT);
            match of_machine.position(|theirs| theirs.name == ours.decl.name) {
                Some(at) if self.is_same_type(ours.ty(), self.game.vars[at].ty) => {
                    self.binding.vars.push((VarId::at(at), id));
                }
                Some(_) => self.misfit(Code::Type, &ours.decl, "has another type in the game"),
                None => {}
            }
        }
    }
}
