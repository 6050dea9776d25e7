//! What libraries, behaviours, tasks and presets were before the chart was flattened.

use super::{Chart, Decl, Hook, Param, Symbol};
use crate::model::BlockId;
use crate::{EnumId, FnId, SourceFile, Span, StateId, Status, Type, Value, VarId};

/// The chart's own file, or a library.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct File {
    pub source: SourceFile,
    /// The libraries that it names, by their place in [`Chart::files`], each with its `use` line.
    pub uses: Vec<(usize, Span)>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Behaviour {
    pub decl: Decl,
}

/// What makes a state the use of a behaviour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BehaviourUse {
    /// Its place in [`Chart::behaviours`].
    pub behaviour: usize,
    /// Where its name and values are written.
    pub span: Span,
    /// The arguments that need no variable, since their values are constants or other arguments.
    pub unstored: Vec<String>,
}

/// A function that belongs to the chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnFunction {
    pub decl: Decl,
    pub params: Vec<Param>,
    pub result: Option<Type>,
}

/// The three functions of the game that a `task` stands for. Their ids follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskCall {
    Poll,
    Start,
    Cancel,
}

/// A state's `run`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// The function that is polled.
    pub function: FnId,
    pub args: Vec<VarId>,
    pub status: VarId,
    /// Where `go(…)` is written.
    pub span: Span,
}

/// Whose `enter`, `update` or `exit` block one is. They run in this order, and in reverse on exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// It keeps the counts of `since(…)`.
    Since,
    /// It is written in the state's own braces.
    Own,
    Behaviour,
    /// It starts, polls or cancels the state's task.
    Task,
}

impl Layer {
    pub const ALL: [Self; 4] = [Self::Since, Self::Own, Self::Behaviour, Self::Task];
}

impl Chart {
    /// The task whose `start_…` or `cancel_…` this is. Any other function is declared itself.
    pub fn declared_function(&self, function: FnId) -> FnId {
        FnId(function.0 - self[function].task.map_or(0, |call| call as u32))
    }

    /// The blocks of `state` for `hook` that do something, in the order they run.
    pub fn hooks(&self, state: StateId, hook: Hook) -> impl Iterator<Item = BlockId> {
        let mut layers = Layer::ALL;
        if hook == Hook::Exit {
            layers.reverse();
        }
        let blocks = layers.map(|layer| BlockId::Hook(state, hook, layer));
        blocks.into_iter().filter(|&block| !self[block].actions.is_empty())
    }

    /// Those of [`hooks`](Self::hooks) that someone wrote.
    pub fn written_hooks(&self, state: StateId, hook: Hook) -> impl Iterator<Item = &super::Block> {
        self.hooks(state, hook).map(|block| &self[block]).filter(|block| block.span.is_some())
    }

    /// The place in [`files`](Self::files) of the one that holds `span`.
    pub fn file_at(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.source.span.start <= span.start).saturating_sub(1)
    }

    /// The text of its own file.
    pub fn own_source(&self) -> &str {
        self.files.first().map_or(&self.source, |own| &self.source[own.source.span.range()])
    }

    /// The `use` line in its own file that brings in the library which holds `span`.
    pub fn use_line_for(&self, span: Span) -> Option<Span> {
        let wanted = self.file_at(span);
        let lines = &self.files.first().filter(|_| wanted > 0)?.uses;
        let brings_it = |file: usize| file == wanted || self.libraries_of(file).contains(&wanted);
        lines.iter().find(|&&(file, _)| brings_it(file)).map(|&(_, line)| line)
    }

    /// The libraries that `file` uses, and those that they use, each after its own.
    pub fn libraries_of(&self, file: usize) -> Vec<usize> {
        let uses = |at: usize| self.files[at].uses.iter().map(|it| it.0).collect();
        let mut order = crate::order::dependencies_first(self.files.len(), [file], uses);
        order.pop();
        order
    }

    /// The state that uses the behaviour in which `span` is written, if it is in one. `state` is where
    /// that text has been put.
    pub fn use_around(&self, state: StateId, span: Span) -> Option<StateId> {
        self.behaviours.first()?;
        self.lineage(state).find(|&above| {
            let used = self[above].behaviour.as_ref();
            used.is_some_and(|it| self.behaviours[it.behaviour].decl.span.contains(span))
        })
    }

    /// Where each use is written that brings the text at `span` into `state`, innermost first.
    pub fn uses_around(&self, state: StateId, span: Span) -> Vec<Span> {
        let users = std::iter::successors(self.use_around(state, span), |&user| self[user].owner);
        let written = users.filter(|&user| !self.is_definition(user));
        written.filter_map(|user| Some(self[user].behaviour.as_ref()?.span)).collect()
    }

    /// Whether `state` stands for a behaviour itself, as the children of a library do.
    pub fn is_definition(&self, state: StateId) -> bool {
        self.is_library && self[state].parent == Some(StateId::ROOT)
    }

    /// The name of the behaviour that `state` uses.
    pub fn behaviour_name(&self, state: StateId) -> Option<&str> {
        Some(&self.behaviours[self[state].behaviour.as_ref()?.behaviour].decl.name)
    }

    /// Whether someone has declared `symbol`. The rest are arguments, and what tasks, presets and `since` add.
    pub fn is_declared(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Var(var) => self[var].kind == crate::VarKind::Declared,
            Symbol::Const(index) => !self.consts[index].is_argument,
            Symbol::Enum(of) | Symbol::Variant(of, _) => {
                ![self.status_enum, self.preset_enum()].contains(&Some(of))
            }
            Symbol::Function(id) => matches!(self[id].task, None | Some(TaskCall::Poll)),
            _ => true,
        }
    }

    /// All that is declared but states and behaviours, each with the state that has it, in written order.
    pub fn declarations(&self) -> Vec<(StateId, &Decl)> {
        let consts = self.consts.iter().filter(|it| !it.is_argument).map(|it| (it.state, &it.decl));
        let vars = self
            .vars
            .iter()
            .filter(|it| it.kind == crate::VarKind::Declared)
            .map(|it| (it.state, &it.decl));
        let enums = self.enum_ids().filter(|&it| self.is_declared(Symbol::Enum(it)));
        let functions =
            self.functions.iter().filter(|it| matches!(it.task, None | Some(TaskCall::Poll)));
        let of_machine = (enums.map(|it| &self[it].decl))
            .chain(self.events.iter().map(|it| &it.decl))
            .chain(functions.map(|it| &it.decl))
            .chain(self.own_functions.iter().map(|it| &it.decl))
            .chain(self.presets().iter().skip(1));
        let mut all =
            Vec::from_iter(consts.chain(vars).chain(of_machine.map(|it| (StateId::ROOT, it))));
        all.sort_by_key(|(_, decl)| decl.span);
        all
    }

    /// Whether `failed` can be raised for `state`.
    pub fn can_fail(&self, state: StateId) -> bool {
        let ends_in_failure = || self[state].children.iter().any(|&it| self[it].is_failure);
        state != StateId::ROOT && (self[state].task.is_some() || ends_in_failure())
    }

    /// `status` as a value, in a chart that has tasks.
    pub fn status(&self, status: Status) -> Value {
        Value::Enum(self.status_enum.unwrap_or(EnumId(0)), status as u32)
    }

    /// The status that `value` is, if any.
    pub fn status_of(&self, value: Value) -> Option<Status> {
        let Value::Enum(of, variant) = value else { return None };
        Status::ALL.get(variant as usize).copied().filter(|_| self.status_enum == Some(of))
    }

    /// The enum whose variants are `default` and then the presets, if it has any.
    pub fn preset_enum(&self) -> Option<EnumId> {
        let Type::Enum(id) = self[self.preset_var?].ty() else { return None };
        Some(id)
    }

    /// `default`, and then the presets. Empty if it has none.
    pub fn presets(&self) -> &[Decl] {
        self.preset_enum().map_or(&[], |id| &self[id].variants)
    }

    /// The start values of the machine's variables with one of [`presets`](Self::presets).
    pub fn start_values(&self, preset: usize) -> Vec<(VarId, Value)> {
        let vars = self[StateId::ROOT].vars.iter();
        vars.filter_map(|&var| Some((var, self[var].start.evaluate(preset)?))).collect()
    }
}
