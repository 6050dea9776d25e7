//! `Call`, the generated struct that lives for one call and runs it to completion.

mod buffers;
mod choices;
mod code;
mod ops;
mod rows;

use fsm_chart::model::{Implied, Trigger};
use fsm_chart::program::{Op, Routine};
use fsm_chart::{Signal, StateId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::interface::numbered;
use crate::{Generator, number, table};

/// States and transitions together.
const SMALL: usize = 40;

impl Generator<'_> {
    pub(crate) fn step(self) -> TokenStream {
        let machine = &self.names.machine;
        let capacity = number(self.chart.capacity);
        let queues = self.queues();
        let ready: Vec<_> = self.counts().map(|row| format_ident!("ready_{}", row.0)).collect();
        let (fields, (types, starts)): (Vec<_>, (Vec<_>, Vec<_>)) =
            self.step_fields().into_iter().unzip();
        let methods = [
            self.calls(),
            self.deferred_method(),
            self.tick(),
            self.settle(),
            self.offer(),
            self.row_methods(),
            self.state_methods(),
            self.choice_methods(),
            self.buffer_methods(),
            self.host_methods(),
        ];
        quote! {
            /// A signal that is waiting its turn.
            #[derive(Clone, Copy)]
            pub(super) enum Pending { Event(super::Event), Done(u16), Failed(u16), Timer(u32) }

            struct Call<'a, H: ?Sized, O: ?Sized> {
                m: &'a mut super::#machine,
                host: &'a mut H,
                observer: &'a mut O,
                steps: rt::StepCounter,
                #(#queues: rt::Ring<Pending, #capacity>,)*
                #(#ready: bool,)*
                #(#fields: #types,)*
            }

            impl<'a, H: super::Host + ?Sized, O: fsm::Observer + ?Sized> Call<'a, H, O> {
                #[inline]
                fn new(m: &'a mut super::#machine, host: &'a mut H, observer: &'a mut O) -> Self {
                    Self { m, host, observer, steps: Default::default(), #(#queues: Default::default(),)* #(#ready: false,)* #(#fields: #starts,)* }
                }

                #(#methods)*
            }
        }
    }

    /// What a call knows of its step, each with its type and first value.
    fn step_fields(self) -> Vec<(TokenStream, (TokenStream, TokenStream))> {
        let states = &self.chart.states;
        let mut fields = vec![
            (quote!(ticks), (quote!(i32), quote!(1))),
            (quote!(lag), (quote!(i32), quote!(0))),
        ];
        if states.iter().any(|state| state.keeps) {
            fields.push((quote!(is_resumed), (quote!(bool), quote!(false))));
        }
        if states.iter().any(|state| state.choice.is_some()) {
            fields.push((quote!(picked), (quote!(Option<usize>), quote!(None))));
        }
        if self.program.has_priority_when {
            fields.push((quote!(is_cut_short), (quote!(bool), quote!(false))));
        }
        if self.program.has_buffers {
            fields.push((quote!(reoffered), (quote!(Option<i32>), quote!(None))));
            fields.push((quote!(is_reoffering), (quote!(bool), quote!(false))));
        }
        fields
    }

    /// The fields of the queues that the chart uses, in the order they are served.
    fn queues(self) -> Vec<TokenStream> {
        let capacity = &self.program.capacity;
        let inner = (capacity.inner_queue > 0).then(|| quote!(inner));
        inner.into_iter().chain((capacity.outer_queue > 0).then(|| quote!(outer))).collect()
    }

    /// Ends the machine if it has just entered a top-level final state, which it then keeps showing.
    fn finish_if_final(self) -> Option<TokenStream> {
        let top_level = &self.chart[StateId::ROOT].children;
        top_level.iter().any(|&state| self.chart.ends_machine(state)).then(|| {
            quote! {
                if self.m.is_ended() {
                    let reached = self.m.slots[0];
                    self.finish();
                    self.m.slots[0] = reached;
                }
            }
        })
    }

    /// What a machine that was restored to an edited chart runs at the start of its next call.
    fn run_deferred(self) -> Option<TokenStream> {
        self.can_defer().then(|| {
            quote! {
                if !self.m.deferred.is_empty() {
                    // A call of its own, so that this one need not live in memory for the sake of a cold path.
                    let report = Call::new(self.m, self.host, self.observer).deferred();
                    self.steps.follow(report);
                }
            }
        })
    }

    fn deferred_method(self) -> TokenStream {
        if !self.can_defer() {
            return quote!();
        }
        let steps = self.program.deferred.iter().filter_map(|(work, op)| {
            let index = self.program.deferrable.binary_search(work).ok()?;
            let code = self.op(op);
            Some(quote!(if deferred.contains(#index) { #code }))
        });
        let finish_if_final = self.finish_if_final();
        // To start its tasks again is no step, so a restored machine goes on as the saved one would.
        let has_moved =
            self.first_deferred_task().map(|tasks| quote!(if deferred.has_any_before(#tasks)));
        quote! { #[cold]
            #[inline(never)]
            fn deferred(mut self) -> fsm::Report {
                let deferred = ::core::mem::take(&mut self.m.deferred);
                #(#steps)*
                #has_moved {
                    #finish_if_final
                    self.settle();
                }
                self.steps.report(false)
            }
        }
    }

    fn calls(self) -> TokenStream {
        let finish_if_final = self.finish_if_final();
        let inline = self.inline();
        let deferred = self.run_deferred();
        let priority = self.program.has_priority_when.then(|| quote! {
            if !self.m.is_ended() && !self.try_priority() && !self.m.is_ended() { return self.end(false); }
        });
        let start = self.op(&Op::Call(Routine::Start, StateId::ROOT));
        let leave = self.op(&Op::Call(Routine::Leave, StateId::ROOT));
        let clear_agenda =
            (self.program.capacity.agenda > 0).then(|| quote!(self.m.agenda = Default::default();));
        quote! {
            fn finish(&mut self) { #leave #clear_agenda }

            fn start(&mut self) {
                self.observer.begin(fsm::Call::Start, &*self.m);
                #start
                #finish_if_final
                self.settle();
                self.end(false);
            }

            #inline
            fn send(&mut self, event: super::Event) -> fsm::Report {
                fsm::ChartEvent::with_parts(event, |id, payload| self.observer.begin(fsm::Call::Send(id, payload), &*self.m));
                #deferred
                #priority
                if self.m.is_ended() {
                    fsm::ChartEvent::with_parts(event, |id, payload| self.observer.dropped(id, payload));
                    return self.end(false);
                }
                let taken = self.steps.step(self.observer) && self.offer_event(event);
                self.settle();
                self.end(taken)
            }

            fn stop(&mut self) -> fsm::Report {
                self.observer.begin(fsm::Call::Stop, &*self.m);
                #deferred
                if !self.m.is_ended() {
                    self.finish();
                }
                self.end(false)
            }

            #[inline]
            fn end(&mut self, taken: bool) -> fsm::Report {
                self.observer.end(&*self.m);
                self.steps.report(taken)
            }
        }
    }

    fn tick(self) -> TokenStream {
        let inline = self.inline();
        let clock = self.has_clock().then(|| quote!(self.m.now += self.ticks as u64;));
        let counters = self.ops(&self.program.counters);
        let updates = self.for_each_active(|state| self.ops(&self.program[state][Routine::Update]));
        let holds = self.for_each_active(|state| {
            self.program[state].counts.iter().map(|&row| self.count_hold(row)).collect()
        });
        let priority = self.program.has_priority_when.then(|| {
            quote!(if !self.try_priority() {
                return false;
            })
        });
        let before_updates = priority.clone().filter(|_| self.program.has_updates);
        let leaf = if priority.is_some() { quote!(self.m.slots[0]) } else { quote!(leaf) };
        let reoffer = self.program.has_buffers.then(|| self.op(&Op::ReofferHeld));
        let has_agenda = self.program.capacity.agenda > 0;
        let timers = |first: TokenStream| {
            quote! {
                while let Some(due) = self.m.agenda.due(self.m.now) {
                    if self.steps.is_spent() { break; }
                    #first
                    if !self.steps.step(self.observer) { break; }
                    self.m.agenda.pop();
                    self.offer(due);
                    self.settle();
                }
            }
        };
        let due_timers = has_agenda.then(|| timers(quote!()));
        let late_timers = has_agenda.then(|| {
            let timers = timers(quote! {
                if self.m.agenda.next_deadline() > deadline {
                    deadline = self.m.agenda.next_deadline();
                    self.steps.restart();
                }
                self.lag = (self.m.now - deadline) as i32;
            });
            quote!(let mut deadline = self.m.now + 1 - ticks as u64; #timers)
        });
        let deferred = self.run_deferred();
        let offer_tick = self.offer_tick();
        let offer_once = self.offer_tick_once();
        quote! {
            #inline
            fn tick_at(&mut self, leaf: Slot) -> bool {
                #clock
                #counters
                #before_updates
                #updates
                #holds
                #priority
                self.steps.step(self.observer);
                self.observer.offered(fsm::Signal::Tick, &[]);
                #reoffer
                self.on_tick(#leaf)
            }

            #inline
            fn tick(&mut self) -> fsm::Report {
                self.observer.begin(fsm::Call::Tick, &*self.m);
                #deferred
                #offer_tick
                #due_timers
                self.end(taken)
            }

            fn advance(&mut self, ticks: u32) -> fsm::Report {
                self.observer.begin(fsm::Call::Advance(ticks), &*self.m);
                #deferred
                self.ticks = ticks as i32;
                #offer_once
                #late_timers
                self.end(taken)
            }
        }
    }

    /// Defines `taken`, with no arm for each leaf.
    fn offer_tick_once(self) -> TokenStream {
        // A call that has run out of steps before its tick does no more.
        let goes_on = self.program.has_priority_when.then(|| quote!(if !self.is_cut_short));
        quote! {
            if self.m.is_ended() { return self.end(false); }
            let taken = self.tick_at(self.m.slots[0]);
            #goes_on { self.settle(); }
        }
    }

    /// Defines `taken`. A small chart has an arm for each leaf, in which the leaf is a constant, so
    /// a tick that stays put asks which state it is in only once.
    fn offer_tick(self) -> TokenStream {
        let chart = self.chart;
        let program = self.program;
        let is_polled =
            program.states.iter().any(|it| !it.on_tick.is_empty() || !it.when.is_empty());
        if !self.is_small()
            || !is_polled
            || program.has_regions
            || program.has_priority_when
            || program.has_buffers
        {
            return self.offer_tick_once();
        }
        let is_live = |&state: &StateId| chart[state].kind.is_leaf() && !chart.ends_machine(state);
        let leaves = chart.state_ids().filter(is_live).map(|leaf| number(leaf.index()));
        let is_settled = match self.queues().is_empty() {
            true => quote!(self.m.slots[0] == leaf && !self.on_when(leaf)),
            false => quote!(false),
        };
        let arms = leaves.map(|leaf| quote!(leaf @ #leaf => (self.tick_at(#leaf), #is_settled)));
        quote! {
            let (taken, is_settled): (bool, bool) = match self.m.slots[0] {
                #(#arms,)*
                _ => return self.end(false),
            };
            if !is_settled {
                self.settle();
            }
        }
    }

    /// Whether a call's code is little enough to copy to wherever the game makes one.
    fn is_small(self) -> bool {
        self.chart.states.len() + self.chart.rows.len() <= SMALL
    }

    /// The attribute for a method that every tick or event goes through.
    pub(crate) fn inline(self) -> TokenStream {
        match self.is_small() {
            true => quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
            false => quote!(#[inline]),
        }
    }

    /// Runs the `code` of each active state, in written order.
    fn for_each_active(self, code: impl Fn(StateId) -> TokenStream) -> TokenStream {
        let with_code: Vec<_> = self
            .chart
            .state_ids()
            .map(|state| (state, code(state)))
            .filter(|(_, code)| !code.is_empty())
            .collect();
        self.nest_active(&with_code)
    }

    fn nest_active(self, states: &[(StateId, TokenStream)]) -> TokenStream {
        let outermost = self.outermost(states);
        let by_region =
            outermost.chunk_by(|a, b| self.chart.region_of(a.0) == self.chart.region_of(b.0));
        by_region
            .map(|exclusive| {
                let slot = self.slots.of(exclusive[0].0);
                let arms = exclusive.iter().map(|&(state, code, below)| {
                    let pattern = self.subtree_pattern(state);
                    let below = self.nest_active(below);
                    quote!(#pattern => { #code #below })
                });
                quote!(match self.m.slots[#slot] { #(#arms)* _ => {} })
            })
            .collect()
    }

    /// Those of `states` that lie below no other, each with those below it. They are in written order.
    #[expect(
        clippy::type_complexity,
        reason = "a name for the triple would say less than its parts"
    )]
    fn outermost<T>(self, mut states: &[(StateId, T)]) -> Vec<(StateId, &T, &[(StateId, T)])> {
        let mut groups = Vec::new();
        while let [(state, item), rest @ ..] = states {
            let (below, later) =
                rest.split_at(rest.partition_point(|(other, _)| *other <= self.chart[*state].last));
            groups.push((*state, item, below));
            states = later;
        }
        groups
    }

    fn settle(self) -> TokenStream {
        let has_when = self.chart.rows.iter().any(|row| row.trigger == Trigger::When);
        let when = has_when.then(|| {
            quote!(if self.on_when(self.m.slots[0]) {
                continue;
            })
        });
        let queues = self.queues();
        let inline = self.inline();
        let reoffer = self.program.has_buffers.then(|| {
            quote!(if self.reoffer() {
                continue;
            })
        });
        let try_priority = self.program.has_priority_when.then(|| {
            quote! {
                #[inline]
                fn try_priority(&mut self) -> bool {
                    if self.priority_on_when(self.m.slots[0]) { self.settle(); }
                    self.is_cut_short = self.m.is_ended() || self.steps.is_spent();
                    !self.is_cut_short
                }
            }
        });
        let next = match queues.is_empty() {
            true => quote!(#reoffer return;),
            false => quote! {
                let Some(next) = None #(.or_else(|| self.#queues.pop()))* else { #reoffer return };
                if self.steps.is_spent() || !self.steps.step(self.observer) {
                    return;
                }
                self.offer(next);
            },
        };
        quote! {
            #try_priority

            #inline
            fn settle(&mut self) {
                while !self.m.is_ended() { #when #next }
            }
        }
    }

    fn offer(self) -> TokenStream {
        let chart = self.chart;
        let inline = self.inline();
        let events = chart.event_ids().map(|event| {
            let pattern = self.event_with_params(event);
            let params = numbered("p", chart[event].params.len());
            let method = rows::method_name("on", Some(Signal::Event(event)));
            quote!(#pattern => self.#method(#(#params),*))
        });
        let others = self.own_signals().map(|signal| {
            let pattern = self.pending(signal);
            let heard = table::signal(signal);
            let method = rows::method_name("on", Some(signal));
            let offer = match signal {
                Signal::Timer(timer)
                    if let Some(Implied::Buffer(event)) = chart.implied_by_timer(timer) =>
                {
                    buffers::method("drop", event)
                }
                _ => method,
            };
            quote!(#pattern => { self.observer.offered(#heard, &[]); self.#offer(); })
        });
        let on_failed = rows::method_name("on", Some(rows::ANY_FAILURE));
        let failed = self.can_fail().then(|| quote! {
            Pending::Failed(origin) => {
                self.observer.offered(fsm::Signal::Failed(fsm::StateId(origin)), &[]);
                if !self.#on_failed(origin as Slot) { self.observer.dropped(fsm::EventId::FAILED, &[]); }
            }
        });
        let can_post = !(self.queues().is_empty() && self.program.capacity.delayed.is_empty());
        let posted =
            can_post.then(|| quote!(Pending::Event(event) => { self.offer_event(event); }));
        quote! {
            #inline
            fn offer_event(&mut self, event: super::Event) -> bool {
                fsm::ChartEvent::with_parts(event, |id, payload| self.observer.offered(fsm::Signal::Event(id), payload));
                let taken: bool = match event { #(#events,)* };
                if !taken {
                    fsm::ChartEvent::with_parts(event, |id, payload| self.observer.dropped(id, payload));
                }
                taken
            }

            #inline
            fn offer(&mut self, pending: Pending) {
                match pending {
                    #posted #failed #(#others)*
                    _ => {}
                }
            }
        }
    }

    fn can_fail(self) -> bool {
        self.chart.state_ids().any(|state| self.chart.can_fail(state))
    }

    /// Each `done` and timer that has a transition.
    fn own_signals(self) -> impl Iterator<Item = Signal> {
        let dones = self
            .chart
            .state_ids()
            .filter(move |&state| self.chart.awaits_done(state))
            .map(Signal::Done);
        dones.chain(self.chart.timer_ids().map(Signal::Timer))
    }

    /// `signal` as a `Pending`, with `p0`, `p1` and so on for an event's payload.
    fn pending(self, signal: Signal) -> TokenStream {
        let (variant, inside) = match signal {
            Signal::Event(event) => (quote!(Event), self.event_with_params(event)),
            Signal::Failed(StateId(id)) => (quote!(Failed), quote!(#id)),
            Signal::Done(StateId(id)) => (quote!(Done), quote!(#id)),
            Signal::Timer(fsm_chart::TimerId(id)) => (quote!(Timer), quote!(#id)),
            Signal::Tick => unreachable!("a tick never waits"),
        };
        quote!(Pending::#variant(#inside))
    }
}
