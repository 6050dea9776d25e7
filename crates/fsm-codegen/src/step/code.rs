//! Guards and actions. Code that can fault stands in a block labelled `'code`, and breaks out of it.

use fsm_chart::model::{Action, Arithmetic, BlockId, Body, Expr, ExprKind, Queue, StepValue};
use fsm_chart::{Chart, FnId, RowId, Signal, StateId, Type, Value, VarId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::ops::moment;
use super::{buffers, choices};
use crate::interface::numbered;
use crate::table::{option, state_id};
use crate::{Generator, Module};

/// Where some code is written, for reporting its faults.
#[derive(Clone, Copy)]
pub struct Origin {
    state: StateId,
    row: Option<RowId>,
    /// What the code comes to if it is abandoned. `None` for code with no value.
    fallback: Option<Value>,
}

impl Origin {
    pub fn new(state: StateId, row: Option<RowId>) -> Self {
        Self { state, row, fallback: None }
    }

    pub fn of(chart: &Chart, block: BlockId) -> Self {
        let (state, row) = chart.owner(block);
        Self::new(state, row)
    }

    /// Reports a fault of the kind named.
    pub fn fault(self, kind: &TokenStream) -> TokenStream {
        let state = state_id(self.state);
        let row = option(self.row.map(|RowId(row)| quote!(fsm::RowId(#row))));
        quote!(self.steps.fault(fsm::FaultKind::#kind, #state, #row, self.observer);)
    }
}

impl Generator<'_> {
    /// For each function, a method that calls the host and tells the observer.
    pub(super) fn host_methods(self) -> TokenStream {
        let methods = self.chart.function_ids().map(|id| {
            let function = &self.chart[id];
            let name = self.host_function(id);
            let method = format_ident!("ask_{}", id.0);
            let args = numbered("a", function.params.len());
            let types = function.params.iter().map(|param| self.rust_type(param.ty, Module::Child));
            let result = function.result.map(|ty| self.rust_type(ty, Module::Child)).into_iter();
            let id = id.0;
            let heard = option(function.result.map(|ty| self.wrapped(ty, quote!(answer))));
            let values =
                function.params.iter().zip(&args).map(|(param, arg)| self.wrapped(param.ty, arg));
            quote! {
                #[inline]
                fn #method(&mut self #(, #args: #types)*) #(-> #result)* {
                    let answer = #name(self.host #(, #args)*);
                    self.observer.asked(fsm::FnId(#id), &[#(#values),*], #heard);
                    answer
                }
            }
        });
        methods.collect()
    }

    pub(super) fn guard(self, guard: Option<&Expr>, origin: Origin) -> TokenStream {
        guard.map_or(quote!(true), |guard| self.value_or(guard, Value::Bool(false), origin))
    }

    /// The value of `expr`, or `fallback` after a fault.
    pub(super) fn value_or(self, expr: &Expr, fallback: Value, origin: Origin) -> TokenStream {
        let value = self.expr(expr, Origin { fallback: Some(fallback), ..origin });
        if expr.can_fault() { quote!(('code: { #value })) } else { value }
    }

    /// Runs `then` with `expr` as `value`, unless `expr` faults.
    pub(super) fn with_value(self, expr: &Expr, origin: Origin, then: &TokenStream) -> TokenStream {
        let label = expr.can_fault().then(|| quote!('code:));
        let value = self.expr(expr, origin);
        quote!(#label { let value = #value; #then })
    }

    pub(super) fn block(self, id: BlockId) -> TokenStream {
        let block = &self.chart[id];
        let origin = Origin::of(self.chart, id);
        if block.actions.is_empty() {
            return quote!();
        }
        let label = block.can_fault().then(|| quote!('code:));
        let actions = self.actions(&block.actions, origin);
        quote!(#label { #actions })
    }

    /// Computes the `arguments` of states, runs `between`, and stores them.
    pub(super) fn passing(
        self,
        arguments: &[(VarId, Expr)],
        origin: Origin,
        between: &TokenStream,
    ) -> TokenStream {
        let names = numbered("given", arguments.len());
        let values =
            arguments.iter().map(|(_, value)| self.value_or(value, value.ty.zero(), origin));
        let fields = arguments.iter().map(|&(var, _)| self.var_field(var));
        quote!(#(let #names = #values;)* #between #(self.m.#fields = #names;)*)
    }

    /// A transition's block, with the arguments that it gives.
    pub(super) fn row_block(self, row: RowId) -> TokenStream {
        let block = BlockId::Row(row);
        self.passing(&self.chart[row].arguments, Origin::of(self.chart, block), &self.block(block))
    }

    fn inlined(self, body: &Body, args: &[Expr], origin: Origin) -> TokenStream {
        let params = (body.first_local..).take(args.len()).map(|local| format_ident!("l{local}"));
        let args = args.iter().map(|arg| self.expr(arg, origin));
        let actions = self.actions(&body.actions, origin);
        let result = body.result.as_ref().map(|result| self.expr(result, origin));
        quote!(({ let (#(mut #params,)*) = (#(#args,)*); #actions #result }))
    }

    fn abandon(self, kind: &TokenStream, origin: Origin) -> TokenStream {
        let fault = origin.fault(kind);
        let fallback = origin.fallback.map(|value| self.rust_value(value));
        quote!({ #fault break 'code #fallback; })
    }

    fn actions(self, actions: &[Action], origin: Origin) -> TokenStream {
        actions.iter().map(|action| self.action(action, origin)).collect()
    }

    fn action(self, action: &Action, origin: Origin) -> TokenStream {
        let expr = |expr| self.expr(expr, origin);
        let full = || self.abandon(&quote!(QueueFull), origin);
        let pending = |event, payload: &[Expr]| {
            self.after_operands(payload, "p", origin, &self.pending(Signal::Event(event)))
        };
        match action {
            Action::Let(local, value) | Action::SetLocal(local, value) => {
                let declare = matches!(action, Action::Let(..)).then(|| quote!(let mut));
                let local = format_ident!("l{local}");
                let value = expr(value);
                quote!(#declare #local = #value;)
            }
            Action::SetVar(var, value) => {
                let field = self.var_field(*var);
                let value = self.stored(*var, expr(value));
                quote!(self.m.#field = #value;)
            }
            Action::Call(function, args) => {
                let call = self.ask(*function, args, origin);
                quote!(#call;)
            }
            Action::If(branches, otherwise) => {
                let conditions = branches.iter().map(|(condition, _)| expr(condition));
                let bodies = branches.iter().map(|(_, body)| self.actions(body, origin));
                let otherwise = self.actions(otherwise, origin);
                quote!(#(if #conditions { #bodies } else)* { #otherwise })
            }
            Action::Post(queue, event, payload) => {
                let pending = pending(*event, payload);
                let full = full();
                let queue = if *queue == Queue::Inner { quote!(inner) } else { quote!(outer) };
                quote!({ let pending = #pending; if !self.#queue.push(pending) #full })
            }
            Action::Delay(event, payload, delay) => {
                let pending = pending(*event, payload);
                let delay = expr(delay);
                let full = full();
                let capacity = self.chart.capacity;
                let moment = moment();
                quote! {{
                let pending = #pending;
                let delay = #delay;
                                    if self.m.agenda.count(|waiting| ::core::matches!(waiting, Pending::Event(_))) == #capacity #full
                                    self.m.agenda.arm(#moment, delay, pending);
                                }}
            }
            Action::Inline(body, args) => {
                let call = self.inlined(body, args, origin);
                quote!(#call;)
            }
            Action::Cancel(event) => {
                let pattern = (self.program.capacity.agenda > 0)
                    .then(|| self.pending(Signal::Event(*event)))
                    .into_iter();
                let release =
                    self.chart[*event].slot.iter().map(|_| buffers::method("release", *event));
                quote!(#(self.m.agenda.cancel(|waiting| ::core::matches!(waiting, #pattern));)* #(self.#release();)*)
            }
            Action::Hold(event, ticks) => {
                let hold = buffers::method("hold", *event);
                let params = numbered("p", self.chart[*event].params.len());
                let timer = self.chart[*event].slot.as_ref().and_then(|slot| slot.timer);
                let expire = ticks.as_ref().zip(timer).map(|(ticks, timer)| {
                    let [ticks, timer, moment] =
                        [expr(ticks), self.pending(Signal::Timer(timer)), moment()];
                    quote!(let ticks = #ticks; self.m.agenda.arm(#moment, ticks, #timer);)
                });
                quote!(if self.#hold(#(#params),*) { #expire })
            }
        }
    }

    /// Evaluates `operands` into names such as `a0` and `a1`, which only `result` can see.
    fn after_operands(
        self,
        operands: &[Expr],
        prefix: &str,
        origin: Origin,
        result: &TokenStream,
    ) -> TokenStream {
        if operands.is_empty() {
            return result.clone();
        }
        let names = numbered(prefix, operands.len());
        let values = operands.iter().map(|operand| self.expr(operand, origin));
        quote!(({ let (#(#names,)*) = (#(#values,)*); #result }))
    }

    fn ask(self, function: FnId, args: &[Expr], origin: Origin) -> TokenStream {
        let method = format_ident!("ask_{}", function.0);
        let names = numbered("a", args.len());
        self.after_operands(args, "a", origin, &quote!(self.#method(#(#names),*)))
    }

    /// Rust for `expr` that needs no parentheses around it.
    fn expr(self, expr: &Expr, origin: Origin) -> TokenStream {
        let part = |expr: &Expr| self.expr(expr, origin);
        let parts = |exprs: &[Expr]| exprs.iter().map(part).collect::<Vec<_>>();
        let named = |name| quote!(#name);
        match &expr.kind {
            ExprKind::Value(value) => self.rust_value(*value),
            ExprKind::Var(var) => [quote!(self.m.), self.var_field(*var)].into_iter().collect(),
            ExprKind::Local(index) => named(format_ident!("l{index}")),
            ExprKind::Param(index) => named(format_ident!("p{index}")),
            ExprKind::Call(function, args) => self.ask(*function, args, origin),
            ExprKind::In(state) => self.is_active(&quote!(self.m), *state),
            ExprKind::Elapsed(state) => {
                let entered = format_ident!("entered_{}", state.0);
                quote!(rt::elapsed(self.m.now, self.m.#entered))
            }
            ExprKind::Step(StepValue::Ticks) => quote!(self.ticks),
            ExprKind::Step(StepValue::Lag) => quote!(self.lag),
            ExprKind::Step(StepValue::IsResumed) if self.chart.states.iter().any(|it| it.keeps) => {
                quote!(self.is_resumed)
            }
            ExprKind::Step(StepValue::IsResumed) => quote!(false),
            ExprKind::Choose(state, occasion) => choices::call(*state, *occasion),
            ExprKind::Not(operand) => [quote!(!), part(operand)].into_iter().collect(),
            ExprKind::Negate(operand) => arithmetic_call("neg", &[part(operand)]),
            ExprKind::Cast(operand, types) => {
                let operand = part(operand);
                let types = types.iter().map(|&ty| self.rust_type(ty, Module::Child));
                quote!((#operand #(as #types)*))
            }
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, origin),
            ExprKind::Compare(op, left, right) => {
                let op: TokenStream = op.symbol().parse().expect("an operator is a token");
                let (left, right) = (part(left), part(right));
                quote!((#left #op #right))
            }
            ExprKind::All(operands) => {
                let operands = parts(operands);
                quote!((#(#operands)&&*))
            }
            ExprKind::Any(operands) => {
                let operands = parts(operands);
                quote!((#(#operands)||*))
            }
            ExprKind::ByPreset(values) => {
                let values = values.iter().map(|&value| self.rust_value(value));
                let preset = self.chart.preset_var.map(|var| self.var_field(var));
                quote!(([#(#values),*][self.m.#preset.get() as usize]))
            }
            ExprKind::If(branches, otherwise) => {
                let conditions = branches.iter().map(|it| part(&it.0));
                let values = branches.iter().map(|it| part(&it.1));
                let otherwise = part(otherwise);
                quote!((#(if #conditions { #values } else)* { #otherwise }))
            }
            ExprKind::Inline(body, args) => self.inlined(body, args, origin),
            ExprKind::Builtin(builtin, args) if builtin.is_of_floats() => {
                let name = format_ident!("{}", builtin.symbol());
                let args = parts(args);
                quote!(rt::#name(#(#args),*))
            }
            ExprKind::Builtin(builtin, args) => arithmetic_call(builtin.symbol(), &parts(args)),
        }
    }

    /// One statement per operator, so that a long sum is not a deep expression for rustc.
    fn arithmetic(self, first: &Expr, rest: &[(Arithmetic, Expr)], origin: Origin) -> TokenStream {
        let apply = |left: TokenStream, (op, right): &(Arithmetic, Expr)| {
            let name = format!("{op:?}").to_lowercase();
            let symbol = op.symbol().parse::<TokenStream>().expect("an operator is a token");
            let right_value = self.expr(right, origin);
            let call = arithmetic_call(&name, &[left.clone(), right_value.clone()]);
            match op {
                _ if right.ty == Type::F32 => quote!((#left #symbol #right_value)),
                _ if op.can_fault(right) => {
                    let abandon = self.abandon(&quote!(DivisionByZero), origin);
                    quote!((match #call { Some(result) => result, None => #abandon }))
                }
                Arithmetic::Div | Arithmetic::Rem => quote!(#call.unwrap_or(0)),
                _ => call,
            }
        };
        let first = self.expr(first, origin);
        if let [only] = rest {
            return apply(first, only);
        }
        let steps = rest.iter().map(|step| apply(quote!(total), step));
        quote!(({ let mut total = #first; #(total = #steps;)* total }))
    }
}

fn arithmetic_call(name: &str, operands: &[TokenStream]) -> TokenStream {
    let name = format_ident!("{name}");
    quote!(rt::Number::#name(#(#operands),*))
}
