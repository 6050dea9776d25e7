//! What may be typed next, in a field or in the text.

use std::collections::BTreeSet;

use fsm_chart::model::{Param, Symbol};
use fsm_chart::syntax::{
    BUILTIN_TYPES, FILE_KEYWORDS, ITEM_KEYWORDS, STEP_KEYWORDS, TokenKind, tokenize,
};
use fsm_chart::{Chart, FindingKind, Lint, PathWriter, StateId};

use crate::edit::{Document, Field, Rule};
use crate::slot::{Ending, Slot, ending};

/// Something to put in place of the word at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub text: String,
    /// What it is, in a word or two.
    pub detail: String,
}

/// What could stand in place of `word`, which is being typed into `field` after `earlier`. Those
/// that start with it come first.
pub fn complete(document: &Document, field: Field, earlier: &str, word: &str) -> Vec<Suggestion> {
    matching(
        Place::of(document, field)
            .map_or_else(Vec::new, |place| place.after(field.into(), earlier)),
        earlier,
        word,
    )
}

/// The same in a chart's text, where `earlier` is all before `word`. That need not parse, nor be the text of `document`.
pub fn complete_in_text(document: &Document, earlier: &str, word: &str) -> Vec<Suggestion> {
    matching(candidates_in_text(document, earlier), earlier, word)
}

/// All that could follow `earlier` in a chart's text, for an editor that does its own matching.
pub fn candidates_in_text(document: &Document, earlier: &str) -> Vec<Suggestion> {
    let Some(Ending { slot, start, states, payload }) = ending(earlier) else { return Vec::new() };
    let mut paths = (0..states.len())
        .rev()
        .flat_map(|last| [states[..=last][1..].join("."), states[..=last].join(".")]);
    let state = paths.find_map(|path| document.chart.state_at(&path)).unwrap_or(StateId::ROOT);
    // A test sees inside behaviours.
    let chart = if slot == Slot::Step { &document.expanded } else { &document.chart };
    Place {
        document,
        chart,
        state,
        payload,
        is_outside: states.is_empty(),
        is_in_test: slot == Slot::Step,
    }
    .after(slot, &earlier[start..])
}

fn words(text: &str) -> Vec<&str> {
    let tokens = tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Comment);
    tokens.map(|token| &text[token.span.range()]).collect()
}

fn matching(mut suggestions: Vec<Suggestion>, earlier: &str, word: &str) -> Vec<Suggestion> {
    // With nothing typed, a list is only welcome where a name must follow.
    let needs_a_name = || {
        matches!(
            words(earlier)[..],
            [.., "in", "("] | [.., "::" | "raise" | "send" | "cancel" | "on" | "|"]
        )
    };
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    if is_number
        || word.is_empty() && !needs_a_name()
        || suggestions.iter().any(|it| it.text.trim_end() == word)
    {
        return Vec::new();
    }
    let word = word.to_lowercase();
    suggestions.retain(|it| it.text.to_lowercase().contains(&word));
    suggestions.sort_by_key(|it| !it.text.to_lowercase().starts_with(&word));
    suggestions
}

/// Whole values for `field`, to pick from with the mouse.
pub fn choices(document: &Document, field: Field) -> Vec<Suggestion> {
    Place::of(document, field).map_or_else(Vec::new, |place| match field {
        Field::Trigger(_) => place.triggers(),
        Field::Targets(_) => place.states(false),
        Field::Entry(_) => place.states(true),
        Field::Guard(_) => place.conditions(),
        Field::Behaviour(_) => place.behaviours(),
        Field::Run(_) => place.tasks(),
        Field::Rule(_, Rule::Choose) => vec![
            suggest("best", "the highest score, on entry"),
            suggest("best every 1s", "the same, and again by the clock"),
        ],
        Field::Rule(_, Rule::Score) => {
            place.variables().chain(place.functions(true)).filter(|it| it.detail == "f32").collect()
        }
        Field::Rule(_, Rule::Buffer) => place
            .chart
            .events
            .iter()
            .map(|it| suggest(format!("{} for 150ms", it.decl.name), "event"))
            .collect(),
        Field::Hook(..) | Field::Actions(_) => place.functions(false).collect(),
        _ => Vec::new(),
    })
}

fn suggest(text: impl Into<String>, detail: impl Into<String>) -> Suggestion {
    Suggestion { text: text.into(), detail: detail.into() }
}

/// Where in the chart a field stands.
struct Place<'a> {
    document: &'a Document,
    chart: &'a Chart,
    state: StateId,
    payload: Vec<&'a str>,
    /// It is in no machine and no behaviour.
    is_outside: bool,
    is_in_test: bool,
}

impl<'a> Place<'a> {
    fn of(document: &'a Document, field: Field) -> Option<Self> {
        let chart = &*document.chart;
        let (state, row) = match field {
            Field::Name(_)
            | Field::Rate
            | Field::Label(_)
            | Field::Params(_)
            | Field::Docs(_)
            | Field::Note(_)
            | Field::Attributes(_) => return None,
            Field::Entry(state) => (document.entry_scope(state), None),
            _ => (document.owner(field), field.row()),
        };
        let payload = row.map(|row| document.payload(row)).unwrap_or_default();
        Some(Self { document, chart, state, payload, is_outside: false, is_in_test: false })
    }

    fn after(&self, slot: Slot, earlier: &str) -> Vec<Suggestion> {
        let is_in_prose = tokenize(earlier).last().is_some_and(|last| {
            let is_line_comment = earlier[last.span.start..].starts_with("//");
            last.kind == TokenKind::Unclosed
                || (is_line_comment && !earlier[last.span.end..].contains('\n'))
        });
        if is_in_prose { Vec::new() } else { self.candidates(slot, &words(earlier)) }
    }

    /// What may follow the tokens `before`.
    fn candidates(&self, slot: Slot, before: &[&str]) -> Vec<Suggestion> {
        let is_in_targets = slot == Slot::Targets || slot == Slot::Entry && !before.contains(&"{");
        if let Some(callee) = open_call(before)
            .filter(|_| is_in_targets || slot == Slot::Behaviour || before[0] == "start")
        {
            let names = self.document.params_of(callee).filter(|it| {
                matches!(before, [.., "(" | ","])
                    && !before.windows(2).any(|pair| pair == [&it.name.text, ":"])
            });
            let names = names.map(|it| suggest(format!("{}: ", it.name.text), &it.ty.text));
            return match before {
                [.., of, "::"] => self.variants(of),
                _ => names.chain(self.values(before)).collect(),
            };
        }
        match (slot, before) {
            (Slot::Keyword, _) => {
                keywords(if self.is_outside { FILE_KEYWORDS } else { ITEM_KEYWORDS })
            }
            (Slot::Choose, []) => keywords(&["best", "random"]),
            (Slot::Choose, ["best"]) => keywords(&["every", "margin"]),
            (Slot::Choose, [.., "random" | "every" | "margin"]) => self.values(before),
            (Slot::Attribute, []) => {
                ["allow(", "was(", "capacity("].map(|it| suggest(it, "attribute")).into()
            }
            (Slot::Attribute, ["allow", .., "(" | ","]) => {
                let findings = FindingKind::ALL.iter().map(|it| suggest(it.name(), "finding"));
                Lint::ALL.iter().map(|it| suggest(it.name(), "lint")).chain(findings).collect()
            }
            (Slot::Attribute, _) => Vec::new(),
            (Slot::Preset, []) => self.constants().collect(),
            (Slot::Step, []) => keywords(STEP_KEYWORDS),
            (Slot::Step, ["start"] | ["start", .., ","]) => self.states(false),
            (Slot::Step, ["set"]) => self.variables().chain(self.of_game(true)).collect(),
            (Slot::Step, ["set", name, .., "="])
                if self
                    .chart
                    .functions
                    .iter()
                    .any(|it| it.task.is_some() && it.decl.name == *name) =>
            {
                ["running", "done", "failed"].map(|it| suggest(it, "answer")).into()
            }
            (Slot::Step, [.., "calls", "("]) => self.of_game(false).collect(),
            (Slot::Step, ["expect"] | ["expect", .., "&&" | "||"]) => {
                [vec![suggest("calls(", "built in")], self.values(before)].concat()
            }
            (Slot::Step, ["wait" | "advance"]) => self.values(before),
            (Slot::TestHeader, ["as"]) | (_, [.., "become"]) => {
                self.chart.presets().iter().map(|it| suggest(&it.name, "preset")).collect()
            }
            (Slot::TestHeader, _) => Vec::new(),
            (Slot::Buffer, [] | [.., "|"]) => {
                self.chart.events.iter().map(|it| suggest(&it.decl.name, "event")).collect()
            }
            (Slot::Trigger, ["on", event, "(", given @ ..]) if !given.contains(&")") => {
                let params = self
                    .chart
                    .events
                    .iter()
                    .filter(|it| it.decl.name == *event)
                    .flat_map(|it| &it.params);
                params
                    .skip(given.len() / 2)
                    .take(1)
                    .map(|it| suggest(&it.name, self.chart.type_name(it.ty)))
                    .collect()
            }
            (_, [] | [.., ","] | ["."] | [.., ",", "."]) if is_in_targets => {
                self.states(slot == Slot::Entry || before.last() == Some(&"."))
            }
            (_, [.., parent, "."]) => self.children(parent, is_in_targets),
            _ if is_in_targets => Vec::new(),
            (_, [.., "in" | "since", "("]) => self.states(false),
            (_, [.., of, "::"]) => self.variants(of),
            (_, [.., ":" | "as" | "->"]) => self.types(),
            (_, [.., "raise" | "send" | "cancel"]) => self.events(false),
            (Slot::Trigger, []) => {
                let keywords = ["on", "after", "when"].map(|it| suggest(it, "trigger"));
                keywords.into_iter().chain(self.events(true)).collect()
            }
            (Slot::Trigger, ["on"] | [.., "|"]) => self.events(true),
            (Slot::Signature, _) | (_, [.., "let"]) => Vec::new(),
            (Slot::Definition, []) => Vec::new(),
            (Slot::Behaviour, []) => self.behaviours(),
            (Slot::Task, []) => self.tasks(),
            (Slot::Actions, []) | (_, [.., ";" | "{" | "}"]) => self.actions(),
            (_, [.., last]) if last.ends_with(|c: char| c.is_alphanumeric() || c == ')') => {
                let takes_value = matches!(*last, "if" | "after" | "when" | "for");
                if takes_value { self.values(before) } else { Vec::new() }
            }
            _ => self.values(before),
        }
    }

    fn states(&self, inside: bool) -> Vec<Suggestion> {
        let chart = self.chart;
        let path_writer = PathWriter::new(self.chart);
        let states = chart.subtree(if inside { self.state } else { StateId::ROOT }).skip(1);
        let spelt = states.filter_map(|state| path_writer.spell(self.state, state, inside));
        spelt.map(|path| suggest(path, "state")).collect()
    }

    /// A question may go on into a behaviour, but a target may not.
    fn children(&self, parent: &str, is_target: bool) -> Vec<Suggestion> {
        let chart =
            if is_target || self.chart.is_library { self.chart } else { &self.document.expanded };
        let is_it = |state: StateId| chart[state].decl.name == parent;
        let children = chart.states.iter().filter(|state| state.parent.is_some_and(is_it));
        BTreeSet::from_iter(children.map(|child| &child.decl.name))
            .into_iter()
            .map(|name| suggest(name, "state"))
            .collect()
    }

    fn variants(&self, of: &str) -> Vec<Suggestion> {
        let named = self.chart.enums.iter().filter(|it| it.decl.name == of);
        named.flat_map(|it| &it.variants).map(|variant| suggest(&variant.name, of)).collect()
    }

    fn types(&self) -> Vec<Suggestion> {
        let enums = self.enums().map(|it| it.decl.name.as_str());
        BUILTIN_TYPES.iter().copied().chain(enums).map(|name| suggest(name, "type")).collect()
    }

    fn events(&self, with_builtins: bool) -> Vec<Suggestion> {
        let declared = self.chart.events.iter().map(|event| match &event.params[..] {
            [] => suggest(&event.decl.name, "event"),
            params => suggest(call(&event.decl.name, params), "event"),
        });
        let builtins = [
            ("tick", "every tick"),
            ("done", "a child is final"),
            ("failed", "a task or a child has failed"),
            ("_", "any event"),
        ];
        let builtins = builtins.into_iter().filter(|_| with_builtins);
        declared.chain(builtins.map(|(name, detail)| suggest(name, detail))).collect()
    }

    fn triggers(&self) -> Vec<Suggestion> {
        let mut all =
            vec![suggest("when", "as soon as the guard holds"), suggest("after 1s", "timer")];
        all.extend(
            self.events(true).into_iter().map(|it| suggest(format!("on {}", it.text), it.detail)),
        );
        all
    }

    fn enums(&self) -> impl Iterator<Item = &fsm_chart::model::Enum> {
        self.chart
            .enum_ids()
            .filter(|&it| self.chart.is_declared(Symbol::Enum(it)))
            .map(|it| &self.chart[it])
    }

    fn behaviours(&self) -> Vec<Suggestion> {
        let names = BTreeSet::from_iter(self.chart.behaviours.iter().map(|it| &it.decl.name));
        names.into_iter().map(|name| suggest(name, "behaviour")).collect()
    }

    fn tasks(&self) -> Vec<Suggestion> {
        let tasks = self
            .chart
            .functions
            .iter()
            .filter(|it| it.task == Some(fsm_chart::model::TaskCall::Poll));
        tasks.map(|task| suggest(call(&task.decl.name, &task.params), "task")).collect()
    }

    /// To give an answer for, or else to count the calls of.
    fn of_game(&self, for_answer: bool) -> impl Iterator<Item = Suggestion> {
        let functions =
            self.chart.functions.iter().filter(move |it| it.result.is_some() || !for_answer);
        functions.map(move |it| {
            suggest(format!("{}{}", it.decl.name, if for_answer { "()" } else { "" }), "fn")
        })
    }

    fn conditions(&self) -> Vec<Suggestion> {
        self.variables().chain(self.functions(true)).filter(|it| it.detail == "bool").collect()
    }

    fn actions(&self) -> Vec<Suggestion> {
        let keywords =
            ["if ", "let ", "raise ", "send ", "cancel "].map(|it| suggest(it, "action"));
        self.variables().chain(self.functions(false)).chain(keywords).collect()
    }

    fn constants(&self) -> impl Iterator<Item = Suggestion> {
        let in_view =
            self.chart.consts.iter().filter(|it| self.chart.is_within(self.state, it.state));
        in_view.map(|it| suggest(&it.decl.name, self.chart.show(it.value)))
    }

    fn values(&self, before: &[&str]) -> Vec<Suggestion> {
        let lets =
            before.windows(2).filter(|pair| pair[0] == "let").map(|it| suggest(it[1], "let"));

        let variants = self.enums().flat_map(|of| {
            of.variants
                .iter()
                .map(|it| suggest(format!("{}::{}", of.decl.name, it.name), "variant"))
        });
        let builtins =
            ["true", "false", "in(", "elapsed()", "min(", "max(", "abs(", "clamp(", "none"];
        lets.chain(self.payload.iter().map(|&name| suggest(name, "payload")))
            .chain(self.variables())
            .chain(self.constants())
            .chain(self.functions(true))
            .chain(variants)
            .chain(
                builtins
                    .into_iter()
                    .filter(|&it| !self.is_in_test || it != "elapsed()")
                    .map(|name| suggest(name, "built in")),
            )
            .collect()
    }

    fn variables(&self) -> impl Iterator<Item = Suggestion> {
        let chart = self.chart;
        let in_view = chart
            .lineage(self.state)
            .flat_map(|state| chart[state].params.iter().chain(&chart[state].vars));
        // The braces of a use do not see inside its behaviour.
        let is_seen = |&&var: &&fsm_chart::VarId| match chart[var].kind {
            fsm_chart::VarKind::BehaviourArgument => chart.is_definition(chart[var].state),
            kind => kind.is_written(),
        };
        in_view
            .filter(is_seen)
            .map(|&var| suggest(&chart[var].decl.name, chart.type_name(chart[var].ty())))
    }

    fn functions(&self, needs_result: bool) -> impl Iterator<Item = Suggestion> {
        let chart = self.chart;
        let of_game = chart
            .functions
            .iter()
            .filter(|it| it.task.is_none() && !self.is_in_test)
            .map(|it| (&it.decl, &it.params, it.result));
        let own = chart.own_functions.iter().map(|it| (&it.decl, &it.params, it.result));
        let fitting = of_game.chain(own).filter(move |it| it.2.is_some() || !needs_result);
        fitting.map(|(decl, params, result)| {
            suggest(call(&decl.name, params), result.map_or("fn", |ty| chart.type_name(ty)))
        })
    }
}

fn call(name: &str, params: &[Param]) -> String {
    format!("{name}({})", params.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "))
}

fn keywords(words: &[&str]) -> Vec<Suggestion> {
    words.iter().map(|word| suggest(format!("{word} "), "keyword")).collect()
}

/// The name before the one bracket that is open.
fn open_call<'a>(before: &[&'a str]) -> Option<&'a str> {
    let mut callees = Vec::new();
    for pair in before.windows(2) {
        match pair[1] {
            "(" => callees.push(pair[0]),
            ")" => _ = callees.pop(),
            _ => {}
        }
    }
    if let [only] = callees[..] { Some(only) } else { None }
}
