//! How a chart's parts are named to people, and found from what people type.

use super::BlockId;
use super::{Block, Chart, Implied, Trigger};
use crate::syntax::{Literal, TokenKind, tokenize};
use crate::{
    EventId, FnId, Id, Occasion, RowId, Signal, Span, StateId, TimerId, Type, Value, VarId, VarKind,
};

/// `number` to four digits, or to the whole number if that has up to nine.
pub fn rounded(number: f64) -> f64 {
    match number.abs() {
        1e3..1e9 => number.round(),
        // Rounded up, it would be too large for an `f32`.
        3.402e38..3.403e38 => 3.402e38_f64.copysign(number),
        _ => format!("{number:.3e}").parse().unwrap_or(number),
    }
}

impl Chart {
    /// The dotted path of `state`, without the machine's name. Empty for the machine.
    pub fn path(&self, state: StateId) -> String {
        let mut names: Vec<&str> =
            self.lineage(state).map(|above| self[above].decl.name.as_str()).collect();
        names.pop();
        names.reverse();
        names.join(".")
    }

    /// The path of `state`, or the machine's name for the machine.
    pub fn path_or_name(&self, state: StateId) -> String {
        if state == StateId::ROOT { self.name().to_owned() } else { self.path(state) }
    }

    /// The path of `state` in the machine or the behaviour that it is written in.
    pub fn own_path(&self, state: StateId) -> String {
        let outer = self[state].owner.map_or(0, |owner| self.path(owner).len() + 1);
        self.path(state).split_off(outer)
    }

    /// What `state` has besides its name, blocks and transitions, a line for each: its arguments, its
    /// behaviour, its task, and any `choose`, `score` and `buffer`.
    pub fn show_header(&self, state: StateId) -> Vec<String> {
        let own = &self[state];
        let is_param = |&&var: &&VarId| {
            self.is_definition(state) && self[var].kind == VarKind::BehaviourArgument
        };
        let params = own.params.iter().chain(own.vars.iter().filter(is_param));
        let params =
            Vec::from_iter(params.map(|&var| {
                format!("{}: {}", self[var].decl.name, self.type_name(self[var].ty()))
            }));
        let params = (!params.is_empty()).then(|| format!("({})", params.join(", ")));
        let used = own.behaviour.iter().filter(|_| !self.is_definition(state));
        let used = used.map(|it| format!("= {}", self.excerpt(it.span)));
        let task = own.task.iter().map(|it| format!("run {}", self.excerpt(it.span)));
        params
            .into_iter()
            .chain(used)
            .chain(own.rules.iter().map(|&span| self.excerpt(span)))
            .chain(task)
            .chain(own.is_failure.then(|| "failed".to_owned()))
            .collect()
    }

    /// The state with exactly this dotted path.
    pub fn state_at(&self, path: &str) -> Option<StateId> {
        path.split('.').try_fold(StateId::ROOT, |parent, name| {
            self.substates(parent).find(|&child| self[child].decl.name == name)
        })
    }

    /// The name of a variable of the machine, or `Path.name` for one of a state.
    pub fn var_path(&self, var: VarId) -> String {
        match self[var].state {
            StateId::ROOT => self[var].decl.name.clone(),
            state => format!("{}.{}", self.path(state), self[var].decl.name),
        }
    }

    /// The name of `event`, or `_` if it is not declared.
    pub fn event_name(&self, event: EventId) -> &str {
        let built_in = if event == EventId::FAILED { "failed" } else { "_" };
        self.events.get(event.index()).map_or(built_in, |event| &event.decl.name)
    }

    /// An event with its payload, as in `hit(5)`.
    pub fn show_event(&self, event: EventId, payload: &[Value]) -> String {
        match payload {
            [] => self.event_name(event).to_owned(),
            _ => format!("{}({})", self.event_name(event), self.show_values(payload)),
        }
    }

    /// A call to the host, as in `walk_to(Door)`.
    pub fn show_call(&self, function: FnId, args: &[Value]) -> String {
        format!("{}({})", self[function].decl.name, self.show_values(args))
    }

    /// How `ty` is written.
    pub fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Bool => "bool",
            Type::I32 => "i32",
            Type::F32 => "f32",
            Type::Id => "id",
            Type::Enum(id) => &self[id].decl.name,
        }
    }

    /// `value` as text. A variant goes by its bare name.
    pub fn show(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::I32(value) => value.to_string(),
            Value::F32(value) => format!("{value:?}"),
            Value::Id(id) => id.to_string(),
            Value::Enum(id, index) => {
                let variant =
                    self.enums.get(id.index()).and_then(|of| of.variants.get(index as usize));
                variant.map_or_else(|| index.to_string(), |variant| variant.name.clone())
            }
        }
    }

    /// As [`show`](Self::show), with an `f32` [`rounded`] for reading.
    pub fn show_rounded(&self, value: Value) -> String {
        match value {
            Value::F32(number) => self.show(Value::F32(rounded(number.into()) as f32)),
            _ => self.show(value),
        }
    }

    /// Its source with another value for a constant. `None` if it has none called `name`.
    pub fn with_constant(&self, name: &str, typed: &str) -> Option<Result<String, String>> {
        let constant = self.consts.iter().find(|it| it.decl.name == name && !it.is_argument)?;
        Some(self.read_value(constant.value.ty(), typed).map(|value| {
            let of = match value {
                Value::Enum(of, _) => format!("{}::", self[of].decl.name),
                _ => String::new(),
            };
            let mut source = self.source.clone();
            let definition = constant.decl.name_span.end..constant.decl.span.end;
            source.replace_range(definition, &format!(" = {of}{};", self.show(value)));
            source
        }))
    }

    /// Where `block` is written, in a few words: `` `on hit(damage)` of Alive ``.
    pub fn show_owner(&self, block: BlockId) -> String {
        let what = match block {
            BlockId::Row(row) => self.show_row(row),
            BlockId::Hook(_, hook, _) => hook.keyword().to_owned(),
            BlockId::Initial(_) => "initial".to_owned(),
        };
        format!("`{what}` of {}", self.path_or_name(self.owner(block).0))
    }

    /// `values` as text, with commas between them.
    pub fn show_values(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.show(value)).collect::<Vec<_>>().join(", ")
    }

    /// Reads what a person typed as a value of type `ty`, or says what was expected.
    pub fn read_value(&self, ty: Type, typed: &str) -> Result<Value, String> {
        let typed = typed.trim();
        let (value, expected) = match ty {
            Type::Bool => (typed.parse().ok().map(Value::Bool), "`true` or `false`".to_owned()),
            Type::I32 => (
                self.read_i32(typed).map(Value::I32),
                "a whole number that fits an `i32`".to_owned(),
            ),
            Type::F32 => (typed.parse().ok().map(Value::F32), "a number".to_owned()),
            Type::Id => {
                let id = if typed == "none" { Some(Id::NONE) } else { typed.parse().ok().map(Id) };
                (id.map(Value::Id), "a whole number or `none`".to_owned())
            }
            Type::Enum(id) => {
                let bare =
                    typed.strip_prefix(&format!("{}::", self[id].decl.name)).unwrap_or(typed);
                let names: Vec<&str> =
                    self[id].variants.iter().map(|variant| variant.name.as_str()).collect();
                let index = names.iter().position(|&name| name == bare);
                (
                    index.map(|index| Value::Enum(id, index as u32)),
                    format!("one of {}", names.join(", ")),
                )
            }
        };
        value.ok_or_else(|| format!("expected {expected}, found `{typed}`"))
    }

    fn read_i32(&self, typed: &str) -> Option<i32> {
        let (sign, digits) = typed.strip_prefix('-').map_or((1, typed), |digits| (-1, digits));
        let count = i64::try_from(Literal::parse(digits).ok()?.count(self.rate)?).ok()?;
        i32::try_from(sign * count).ok()
    }

    /// The text at `span` on one line, without comments.
    pub fn excerpt(&self, span: Span) -> String {
        let text = &self.source[span.range()];
        let mut line = String::new();
        let mut previous_end = 0;
        for token in tokenize(text).iter().filter(|token| token.kind != TokenKind::Comment) {
            if token.span.start > previous_end && !line.is_empty() {
                line.push(' ');
            }
            line.push_str(&text[token.span.range()]);
            previous_end = token.span.end;
        }
        line
    }

    /// The actions of `block` on one line, without its braces or last semicolon.
    pub fn show_block(&self, block: &Block) -> String {
        let text = block.span.map(|span| self.excerpt(span)).unwrap_or_default();
        let inside =
            text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or(&text);
        inside.trim().trim_end_matches(';').to_owned()
    }

    /// A timer's delay: its number of ticks, or as it is written if it is no constant. A save knows a timer by
    /// this, so the second in one state that reads `30` is `30 #2`.
    pub fn show_delay(&self, timer: TimerId) -> String {
        let written =
            |timer: TimerId| match (self.implied_by_timer(timer), self[timer].delay.constant()) {
                (Some(Implied::Buffer(event)), _) => format!("buffer {}", self.event_name(event)),
                (_, Some(ticks)) => self.show(ticks),
                (_, None) => self.excerpt(self[timer].delay_span),
            };
        let own = written(timer);
        let earlier = self[self[timer].state].timers.iter().filter(|&&other| other < timer);
        match earlier.filter(|&&other| written(other) == own).count() {
            0 => own,
            alike => format!("{own} #{}", alike + 1),
        }
    }

    /// A transition's trigger and guard as written: `on tick if hunger < MIN_HUNGER`.
    pub fn show_condition(&self, row: RowId) -> String {
        match self[row].implied {
            Some(Implied::Choice(Occasion::Start)) => "on done, choose again".to_owned(),
            Some(Implied::Choice(Occasion::Failure)) => "on failed, choose another".to_owned(),
            _ => self.excerpt(self[row].condition_span),
        }
    }

    /// A transition's trigger, guard and targets as written.
    pub fn show_row(&self, row: RowId) -> String {
        match self[row].targets_span {
            Some(targets) => format!("{} -> {}", self.show_condition(row), self.excerpt(targets)),
            None => self.show_condition(row),
        }
    }

    /// The shortest text that tells why a transition fires, for an arrow: `open`, `hunger < MIN_HUNGER`.
    pub fn arrow_label(&self, row: RowId) -> String {
        let condition = self.show_condition(row);
        let Trigger::On(signals) = &self[row].trigger else { return condition };
        match signals[..] {
            [Signal::Event(event)]
                if self[row].guard_span.is_none() && self[event].decl.label.is_some() =>
            {
                self[event].decl.title().to_owned()
            }
            _ => {
                let short = condition.strip_prefix("on tick if ").or(condition.strip_prefix("on "));
                short.unwrap_or(&condition).to_owned()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_largest_float_is_not_rounded_to_infinity() {
        let rounded = |number: f32| super::rounded(number.into()) as f32;
        assert_eq!(
            [f32::MAX, f32::MIN, f32::INFINITY].map(rounded),
            [3.402e38, -3.402e38, f32::INFINITY]
        );
    }
}
