//! The chart as constant data.

use fsm_chart::model::{Decl, ExprKind, Param, Trigger};
use fsm_chart::{Deferred, Signal, Span, StateId, StateKind, Type, VarKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::{Generator, number};

impl Generator<'_> {
    pub(crate) fn table(self) -> TokenStream {
        let chart = self.chart;
        let states = chart.state_ids().map(|id| {
            let state = &chart[id];
let name = &state.decl.name;
let path = chart.path(id);
let label = option(state.decl.label.as_ref());
let kind = kind(state.kind);
let parent = option(state.parent.map(state_id));
let last = state_id(state.last);
let initial = state.initial.targets.iter().copied().map(state_id);
let was = &state.decl.was; let keeps = state.keeps;
let unstored = state.behaviour.iter().flat_map(|it| &it.unstored);
            quote!(StateInfo { name: #name, path: #path, label: #label, kind: fsm::StateKind::#kind, parent: #parent, last: #last, initial: &[#(#initial),*], keeps: #keeps, unstored: &[#(#unstored),*], was: &[#(#was),*] })
        });
        let rows = chart.rows.iter().map(|row| {
let source = state_id(row.source);
let targets = row.targets.iter().copied().map(state_id);
let trigger = trigger(&row.trigger);
let guard = option(row.guard_span.map(|span| chart.excerpt(span)));
            let has_for = row.hold.is_some();
            let [condition_span, targets_span] = [row.condition_span, row.targets_span.unwrap_or_default()].map(|Span { start, end }| quote!((#start, #end)));
            quote!(RowInfo { source: #source, trigger: Trigger::#trigger, guard: #guard, has_for: #has_for, targets: &[#(#targets),*], condition_span: #condition_span, targets_span: #targets_span })
        });
        let timers = chart.timer_ids().map(|id| {
            let state = state_id(chart[id].state);
            let delay = chart.show_delay(id);
            quote!(TimerInfo { state: #state, delay: #delay })
        });
        let events = chart.events.iter().map(|event| signature(&event.decl, &event.params, None));
        let functions = chart
            .functions
            .iter()
            .map(|function| signature(&function.decl, &function.params, function.result));
        let vars = chart.vars.iter().map(|var| {
            let name = &var.decl.name;
            let ty = chart_type(var.ty());
            let state = state_id(var.state);
            let was = &var.decl.was;
            let kind = var_kind(var.kind);
let by_preset = if let ExprKind::ByPreset(values) = &var.start.kind { &values[..] } else { &[] };
let by_preset = by_preset.iter().map(|value| value.to_bits());
quote!(VarInfo { name: #name, ty: #ty, kind: fsm::VarKind::#kind, by_preset: &[#(fsm::Value::from_bits(#ty, #by_preset)),*], state: #state, was: &[#(#was),*] })
        });
        let enums = chart.enums.iter().map(|of| {
            let name = &of.decl.name;
            let variants = of.variants.iter().map(|variant| &variant.name);
            let was = of
                .variants
                .iter()
                .zip(0_u32..)
                .flat_map(|(it, at)| it.was.iter().map(move |was| quote!((#was, #at))));
            quote!(EnumInfo { name: #name, variants: &[#(#variants),*], was: &[#(#was),*] })
        });
        let name = chart.name();
        let source = &chart.source;
        let rate = chart.rate;
        let capacity = chart.capacity;
        let file = self.file.map_or_else(|| quote!(None), |path| quote!(fsm::__chart_file!(#path)));
        quote! {{
            use ::fsm_core::table::*;
            &Table {
                name: #name,
                source: #source,
                file: #file,
                rate: #rate,
                capacity: #capacity,
                states: &[#(#states),*],
                rows: &[#(#rows),*],
                timers: &[#(#timers),*],
                events: &[#(#events),*],
                functions: &[#(#functions),*],
                vars: &[#(#vars),*],
                enums: &[#(#enums),*],
            }
        }}
    }
}

pub fn state_id(state: StateId) -> TokenStream {
    let index = number(state.index());
    quote!(fsm::StateId(#index))
}

pub fn signal(signal: Signal) -> TokenStream {
    let (variant, id, index) = match signal {
        Signal::Tick => return quote!(fsm::Signal::Tick),
        Signal::Event(event) => (quote!(Event), quote!(EventId), event.index()),
        Signal::Done(state) => (quote!(Done), quote!(StateId), state.index()),
        Signal::Failed(state) => (quote!(Failed), quote!(StateId), state.index()),
        Signal::Timer(timer) => (quote!(Timer), quote!(TimerId), timer.index()),
    };
    let index = number(index);
    quote!(fsm::Signal::#variant(fsm::#id(#index)))
}

pub fn deferred(work: Deferred) -> TokenStream {
    let (variant, id, index) = match work {
        Deferred::Exit(state) => (quote!(Exit), quote!(StateId), state.index()),
        Deferred::Enter(state) => (quote!(Enter), quote!(StateId), state.index()),
        Deferred::Initial(state) => (quote!(Initial), quote!(StateId), state.index()),
        Deferred::Task(state) => (quote!(Task), quote!(StateId), state.index()),
        Deferred::Var(var) => (quote!(Var), quote!(VarId), var.index()),
        Deferred::Timer(timer) => (quote!(Timer), quote!(TimerId), timer.index()),
    };
    let index = number(index);
    quote!(fsm::Deferred::#variant(fsm::#id(#index)))
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

fn kind(kind: StateKind) -> TokenStream {
    match kind {
        StateKind::Leaf => quote!(Leaf),
        StateKind::Compound => quote!(Compound),
        StateKind::Parallel => quote!(Parallel),
        StateKind::Final => quote!(Final),
        StateKind::History { deep } => quote!(History { deep: #deep }),
    }
}

fn var_kind(kind: VarKind) -> TokenStream {
    match kind {
        VarKind::StateArgument { has_default } => {
            quote!(StateArgument { has_default: #has_default })
        }
        _ => quote::format_ident!("{kind:?}").into_token_stream(),
    }
}

fn trigger(trigger: &Trigger) -> TokenStream {
    match trigger {
        Trigger::On(signals) => {
            let signals = signals.iter().copied().map(signal);
            quote!(On(&[#(#signals),*]))
        }
        Trigger::AnyEvent => quote!(AnyEvent),
        Trigger::When => quote!(When),
    }
}

fn chart_type(ty: Type) -> TokenStream {
    match ty {
        Type::Bool => quote!(fsm::Type::Bool),
        Type::I32 => quote!(fsm::Type::I32),
        Type::F32 => quote!(fsm::Type::F32),
        Type::Id => quote!(fsm::Type::Id),
        Type::Enum(id) => {
            let index = number(id.index());
            quote!(fsm::Type::Enum(fsm::EnumId(#index)))
        }
    }
}

fn signature(decl: &Decl, params: &[Param], result: Option<Type>) -> TokenStream {
    let name = &decl.name;
    let params = params.iter().map(|param| chart_type(param.ty));
    let result = option(result.map(chart_type));
    let was = &decl.was;
    quote!(Signature { name: #name, params: &[#(#params),*], result: #result, was: &[#(#was),*] })
}
