//! Matches a loaded chart to a compiled machine's host, events and variables, by name and type.

use std::collections::HashMap;
use std::format;
use std::marker::PhantomData;
use std::sync::Arc;
use std::vec::Vec;

use fsm_chart::model::{Decl, Param, TaskCall};
use fsm_chart::{Chart, Code, Diagnostic, Diagnostics, Diff, Severity};

use crate::save::Schema;
use crate::table::Signature;
use crate::{EnumId, EventId, FnId, Machine, StateId, Table, Type, Value, VarId, Variables};

/// A loaded chart that fits the game side of the compiled machine `M`. Clones share it.
///
/// Its states and transitions are free. Each of its functions must be one of `M`'s, and an event, variable
/// or enum that has the name of one of `M`'s, now or by `#[was]`, must have its types too.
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
        Self::bind(super::load(source)?)
    }

    /// As [`load`](Self::load), but it also refuses the lints that `machine!` makes errors of. Gives
    /// the other lints.
    pub fn load_strict(source: &str) -> Result<(Self, Diagnostics), Diagnostics> {
        let analysis = fsm_chart::analyze(source);
        let diagnostics = analysis.diagnostics.clone();
        let chart = analysis.into_chart()?;
        let (mut errors, lints): (Vec<_>, _) =
            diagnostics.into_iter().partition(Diagnostic::fails_the_build);
        if !errors.is_empty() {
            errors.iter_mut().for_each(|error| error.severity = Severity::Error);
            return Err(Diagnostics::new(chart.source, errors));
        }
        let lints = Diagnostics::new(&chart.source, lints);
        Ok((Self::bind(Arc::new(chart))?, lints))
    }

    fn bind(chart: Arc<Chart>) -> Result<Self, Diagnostics> {
        let binding = Binding {
            diff: Diff::new(M::TABLE, &*chart),
            functions: Vec::new(),
            events: Vec::new(),
            vars: Vec::new(),
            variants_to_game: HashMap::new(),
            variants_to_chart: HashMap::new(),
        };
        let mut binder = Binder { chart: &chart, game: M::TABLE, binding, errors: Vec::new() };
        binder.enums();
        binder.functions();
        binder.events();
        binder.vars();
        let Binder { mut binding, mut errors, .. } = binder;
        binding.variants_to_game.retain(|ours, theirs| ours != theirs);
        binding.variants_to_chart.retain(|theirs, ours| ours != theirs);
        // A task is three functions.
        errors.dedup_by_key(|error| error.span);
        if !errors.is_empty() {
            return Err(Diagnostics::new(&chart.source, errors));
        }
        Ok(Self { chart, binding: Arc::new(binding), machine: PhantomData })
    }

    /// The chart. An observer of its machines hears this chart's ids.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }
}

#[derive(Debug)]
pub(super) struct Binding {
    /// From the chart that the game was built with.
    pub diff: Diff,
    /// The game's function for each of the chart's.
    pub functions: Vec<FnId>,
    /// The chart's event for each of the game's.
    pub events: Vec<EventId>,
    /// The chart's variable for each of the game's.
    pub vars: Vec<Option<VarId>>,
    variants_to_game: HashMap<Value, Value>,
    variants_to_chart: HashMap<Value, Value>,
}

impl Binding {
    /// The variables that both have: the game's id, then the chart's.
    pub fn shared_vars(&self) -> impl Iterator<Item = (VarId, VarId)> {
        (0..).map(VarId).zip(&self.vars).filter_map(|(game, own)| Some((game, (*own)?)))
    }

    #[inline]
    pub fn renumbers_variants(&self) -> bool {
        !(self.variants_to_game.is_empty() && self.variants_to_chart.is_empty())
    }

    /// The game's `vars`, as the chart numbers them.
    pub fn written(&self, vars: &impl Variables) -> impl Iterator<Item = (VarId, Value)> {
        self.shared_vars().filter_map(|(game, own)| Some((own, self.to_chart(vars.get(game)?))))
    }

    #[inline]
    pub fn to_game(&self, value: Value) -> Value {
        translate(&self.variants_to_game, value)
    }

    #[inline]
    pub fn to_chart(&self, value: Value) -> Value {
        translate(&self.variants_to_chart, value)
    }
}

#[inline]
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
            Type::Enum(id) => self.binding.diff.old_enumeration(id).map(Type::Enum) == Some(theirs),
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
            let Some(bound) = self.binding.diff.old_enumeration(id) else { continue };
            if Some(id) == self.chart.preset_enum() {
                self.presets(id, bound);
                continue;
            }
            let names = self.game.enums[bound.index()].variants;
            let places: Vec<_> = ours
                .variants
                .iter()
                .filter_map(|variant| names.iter().position(|&name| name == variant.name))
                .collect();
            if places.len() != names.len() || places.len() != ours.variants.len() {
                self.misfit(Code::Type, &ours.decl, "has other variants in the game");
            }
            for (index, place) in (0..).zip(places) {
                let (ours, theirs) = (Value::Enum(id, index), Value::Enum(bound, place as u32));
                if ours != theirs {
                    self.binding.variants_to_game.insert(ours, theirs);
                    self.binding.variants_to_chart.insert(theirs, ours);
                }
            }
        }
    }

    /// The chart may have more presets than the game, to which they look like none.
    fn presets(&mut self, ours: EnumId, theirs: EnumId) {
        let chart = self.chart;
        let variants = (0..chart.presets().len() as u32).map(|at| Value::Enum(ours, at));
        self.binding.variants_to_game.extend(variants.map(|it| (it, Value::Enum(theirs, 0))));
        for (at, &name) in (0..).zip(self.game.enums[theirs.index()].variants) {
            let found = chart
                .presets()
                .iter()
                .position(|it| it.name == name)
                .or_else(|| chart.renamed_variant(ours, name));
            let Some(found) = found.map(|it| Value::Enum(ours, it as u32)) else {
                self.misfit(
                    Code::Type,
                    &chart[StateId::ROOT].decl,
                    &format!("has lost the game's preset `{name}`"),
                );
                continue;
            };
            self.binding.variants_to_game.insert(found, Value::Enum(theirs, at));
            self.binding.variants_to_chart.insert(Value::Enum(theirs, at), found);
        }
    }

    fn functions(&mut self) {
        for (id, ours) in self.chart.function_ids().zip(&self.chart.functions) {
            let Some(bound) = self.binding.diff.old_function(id) else {
                match ours.task {
                    None => self.misfit(
                        Code::Unknown,
                        &ours.decl,
                        "is not a function that the game supplies",
                    ),
                    Some(TaskCall::Poll) => {
                        self.misfit(Code::Unknown, &ours.decl, "is not a task that the game does");
                    }
                    Some(_) => {}
                }
                continue;
            };
            let theirs = &self.game.functions[bound.index()];
            self.require_signature(&ours.decl, &ours.params, ours.result, theirs);
            self.binding.functions.push(bound);
        }
    }

    fn events(&mut self) {
        for (game, theirs) in (0..).map(EventId).zip(self.game.events) {
            let id = self.binding.diff.event(game);
            if let Some(ours) = id.map(|id| &self.chart[id]) {
                self.require_signature(&ours.decl, &ours.params, None, theirs);
            }
            self.binding.events.push(id.unwrap_or(EventId::UNDECLARED));
        }
    }

    fn vars(&mut self) {
        let chart = self.chart;
        let of_machine = self
            .game
            .vars
            .iter()
            .take_while(|it| it.state == StateId::ROOT && it.kind.is_in_vars());
        for (game, theirs) in (0..).map(VarId).zip(of_machine) {
            let id = self.binding.diff.var(game).filter(|&id| chart[id].state == StateId::ROOT);
            if let Some(id) = id.filter(|&id| !self.is_same_type(chart[id].ty(), theirs.ty)) {
                self.misfit(Code::Type, &chart[id].decl, "has another type in the game");
            }
            self.binding.vars.push(id);
        }
    }
}
