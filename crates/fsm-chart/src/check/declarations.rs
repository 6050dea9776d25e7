//! What the game sees of a chart: its rate, enums, events and functions.

use super::{Checker, bare_decl, decl};
use crate::model::{Enum, Event, Function, OwnFunction, Param, Symbol};
use crate::syntax::ast::{self, Item, ItemKind, Name};
use crate::syntax::{BUILTIN_EVENTS, BUILTIN_FUNCTIONS, BUILTIN_TYPES, RESERVED};
use crate::{Code, Diagnostic, EnumId, EventId, FnId, Span, StateId, Type};

impl<'a> Checker<'a> {
    pub(super) fn declare_interface(&mut self) {
        let items = self.items();
        let mut rate = None;
        for &(state, item) in &items {
            self.current = state;
            let what = match &item.kind {
                ItemKind::Rate(ticks) => {
                    self.declare_rate(item, *ticks, rate.replace(item.span));
                    "`rate`"
                }
                ItemKind::Enum(written) => {
                    self.declare_enum(item, written);
                    "an enum"
                }
                ItemKind::Event(_) => "an event",
                ItemKind::Function(_) => "a function",
                ItemKind::Task(_) => "a task",
                ItemKind::Behaviour(_) => "a behaviour",
                ItemKind::Preset(_) => "a preset",
                _ => continue,
            };
            if state != StateId::ROOT {
                let error = Diagnostic::error(
                    Code::Misplaced,
                    item.keyword,
                    format!("{what} belongs to the whole machine"),
                );
                self.error(error.help(format!(
                        "move it out of `{}`",
                        self.chart()
                            .behaviour_name(state)
                            .map_or_else(|| self.chart().path(state), str::to_owned)
                    )));
            }
        }
        for (state, item) in items {
            self.current = state;
            match &item.kind {
                ItemKind::Event(written) => self.declare_event(item, written),
                ItemKind::Function(written) => self.declare_function(item, written),
                ItemKind::Task(written) => self.declare_task(item, written),
                _ => {}
            }
        }
    }

    /// Every item with the state that it stands in, a parent's before its children's.
    pub(super) fn items(&self) -> Vec<(StateId, &'a Item)> {
        let states = self.chart().state_ids().zip(&self.items);
        states.flat_map(|(id, items)| items.iter().map(move |&item| (id, item))).collect()
    }

    fn declare_rate(&mut self, item: &Item, ticks: u128, earlier: Option<Span>) {
        const MAX_RATE: u128 = 1_000_000;
        if let Some(earlier) = earlier {
            let error = Diagnostic::error(Code::Duplicate, item.span, "a machine has one `rate`");
            self.error(error.related(earlier, "the other is here").help("remove one of them"));
        } else if (1..=MAX_RATE).contains(&ticks) {
            self.out.chart.rate = ticks as u32;
        } else {
            let error = Diagnostic::error(
                Code::Limit,
                item.span,
                "the rate is outside the limit of 1 to 1,000,000",
            );
            self.error(error.help("it counts ticks a second, and is 60 if you leave it out"));
        }
    }

    fn declare_enum(&mut self, item: &Item, written: &'a ast::Enum) {
        let ast::Enum { name, variants } = written;
        if self.refuse_builtin("an enum", name, BUILTIN_TYPES) {
            return;
        }
        if let Some(&first) = self.enums.get(name.text.as_str()) {
            return self.duplicate("enums", name, self.chart()[first].decl.name_span);
        }
        if variants.is_empty() {
            let error = Diagnostic::error(
                Code::Type,
                name.span,
                format!("the enum `{}` has no variants", name.text),
            );
            self.error(error.help("list them between the braces"));
        }
        self.require_distinct("variants", variants);
        let id = EnumId::at(self.chart().enums.len());
        self.enums.insert(&name.text, id);
        self.variants
            .extend(variants.iter().zip(0..).map(|(variant, index)| ((id, &*variant.text), index)));
        let variants = variants.iter().map(|name| bare_decl(&name.text, name.span)).collect();
        self.out.chart.enums.push(Enum { decl: decl(item, name, None), variants });
    }

    fn declare_event(&mut self, item: &Item, written: &'a ast::Signature) {
        let name = &written.name;
        if self.refuse_builtin("an event", name, BUILTIN_EVENTS) {
            return;
        }
        if let Some(&first) = self.events.get(name.text.as_str()) {
            return self.duplicate("events", name, self.chart()[first].decl.name_span);
        }
        let id = EventId::at(self.chart().events.len());
        self.events.insert(&name.text, id);
        let params = self.params(Symbol::Event(id), &written.params);
        self.out.chart.events.push(Event {
            slot: None,
            decl: decl(item, name, written.label.as_ref()),
            params,
        });
    }

    fn declare_function(&mut self, item: &Item, written: &'a ast::Signature) {
        let symbol = match written.body {
            Some(_) => Symbol::OwnFunction(self.chart().own_functions.len()),
            None => Symbol::Function(FnId::at(self.chart().functions.len())),
        };
        if !self.claim_function_name(&written.name, symbol) {
            return;
        }
        let decl = decl(item, &written.name, None);
        let params = self.params(symbol, &written.params);
        let result = written.result.as_ref().map(|ty| self.type_in(symbol, ty));
        match symbol {
            Symbol::Function(_) => {
                self.out.chart.functions.push(Function { decl, params, result, task: None });
            }
            _ => self.out.chart.own_functions.push(OwnFunction { decl, params, result }),
        }
    }

    /// Says whether `name` was free for a function or a task.
    pub(super) fn claim_function_name(&mut self, name: &'a Name, symbol: Symbol) -> bool {
        if self.refuse_builtin("a function", name, BUILTIN_FUNCTIONS)
            || self.refuse_builtin("a function", name, RESERVED)
        {
            return false;
        }
        let first = *self.functions.entry(&name.text).or_insert(symbol);
        if first != symbol {
            self.duplicate("functions", name, self.chart().decl(first).name_span);
        }
        first == symbol
    }

    pub(super) fn params(&mut self, owner: Symbol, written: &[ast::Param]) -> Vec<Param> {
        self.require_distinct("parameters", written.iter().map(|param| &param.name));
        written
            .iter()
            .map(|param| Param {
                name: param.name.text.clone(),
                ty: self.type_in(owner, &param.ty),
            })
            .collect()
    }

    fn type_in(&mut self, owner: Symbol, name: &Name) -> Type {
        self.named_type(name).unwrap_or_else(|| {
            self.untyped.insert(owner);
            Type::I32
        })
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Option<Type> {
        Some(match name.text.as_str() {
            "bool" => Type::Bool,
            "i32" => Type::I32,
            "f32" => Type::F32,
            "id" => Type::Id,
            other
                if !self.enums.contains_key(other)
                    && let Some(advice) = stand_in_for(other) =>
            {
                return self.unknown("type", name, |_| Vec::new(), advice, None);
            }
            _ => Type::Enum(self.named_enum("type", name)?),
        })
    }

    pub(super) fn named_enum(&mut self, what: &str, name: &Name) -> Option<EnumId> {
        let Some(&id) = self.enums.get(name.text.as_str()) else {
            let advice = "a chart has `bool`, `i32`, `f32`, `id` and its own enums; richer data stays in the game";
            return self.unknown(
                what,
                name,
                |this| this.enums.keys().chain(BUILTIN_TYPES).copied().collect(),
                advice,
                None,
            );
        };
        self.in_view("enum", name, Symbol::Enum(id)).map(|_| id)
    }

    pub(super) fn named_event(&mut self, name: &Name) -> Option<EventId> {
        let Some(&id) = self.events.get(name.text.as_str()) else {
            if BUILTIN_EVENTS.contains(&name.text.as_str()) {
                let message = format!("only the machine raises `{}`", name.text);
                let error = Diagnostic::error(Code::Misplaced, name.span, message);
                let is_tick_of_test = self.site == super::steps::Site::Test && name.text == "tick";
                return self.report(error.help(if is_tick_of_test {
                    "write `wait 1;`"
                } else {
                    "declare an event of your own"
                }));
            }
            let advice = format!("declare it in the machine: `event {};`", name.text);
            return self.unknown(
                "event",
                name,
                |this| this.events.keys().chain(BUILTIN_EVENTS).copied().collect(),
                &advice,
                Some(crate::Undeclared::Event),
            );
        };
        self.in_view("event", name, Symbol::Event(id)).map(|_| id)
    }
}

/// What to write for a type of Rust's or another language's. The nearest spelling would mislead:
/// `u32` is as near to `f32` as to `i32`.
fn stand_in_for(foreign: &str) -> Option<&'static str> {
    Some(match foreign.to_lowercase().as_str() {
        "i8" | "i16" | "i128" | "isize" | "u8" | "u16" | "u32" | "u128" | "usize" | "int"
        | "uint" | "integer" | "byte" | "short" | "long" => {
            "write `i32`, a chart's only type of whole number"
        }
        "i64" | "u64" => "write `i32` for a whole number, or `id` for a 64-bit handle",
        "f16" | "f64" | "f128" | "float" | "double" => {
            "write `f32`, a chart's only floating-point type"
        }
        "number" => "write `i32` for a whole number, or else `f32`",
        "boolean" => "write `bool`",
        "entity" | "handle" => "write `id`, which holds any 64-bit handle of the game's",
        "duration" => "write `i32`: a time such as `1.5s` is a count of ticks",
        "string" | "str" | "char" => "a chart has no text: declare an `enum` of the cases",
        _ => return None,
    })
}
