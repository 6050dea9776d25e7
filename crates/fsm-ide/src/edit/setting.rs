//! Writes what was typed into a field at that field's place in the text.

use fsm_chart::model::{Appearance, Symbol};
use fsm_chart::syntax::ast::Hook;
use fsm_chart::syntax::{Token, TokenKind, is_name, quote, tokenize};
use fsm_chart::{RowId, Span, StateId};

use super::fragment::Fragment;
use super::lines::Section;
use super::rewrite::Rewrite;
use super::{Document, Edited, Field, Result, refuse};

impl Edited {
    pub(super) fn set(&mut self, field: Field, typed: &str) -> Result<()> {
        let old = self.current();
        let is_prose = matches!(field, Field::Label(_) | Field::Docs(_) | Field::Note(_));
        let typed = if is_prose { typed } else { typed.trim() };
        if typed == old.get(field) {
            return Ok(());
        }
        let mut rewrite = Rewrite::new(&old);
        match field {
            Field::Name(Symbol::State(state)) if !is_name(typed) => {
                return self.entitle(state, typed);
            }
            Field::Name(symbol) => return self.rename(symbol, typed),
            Field::Definition(symbol) => rewrite.definition(symbol, phrase(typed, &[])?),
            Field::Rate => rewrite.rate(phrase(typed, &[])?),
            Field::Label(state) => {
                let name = old.chart[state].decl.name_span;
                let label =
                    if typed.is_empty() { String::new() } else { format!(" {}", quote(typed)) };
                rewrite.replace(
                    old.span_of(field).map_or(Span::at(name.end), |it| old.with_space_before(it)),
                    label,
                );
            }
            Field::Params(state) => rewrite.params(state, phrase(typed, &[])?),
            Field::Behaviour(state) => {
                rewrite.behaviour(state, phrase(typed.trim_start_matches('='), &[])?.trim());
            }
            Field::Run(state) => {
                old.require_body(state)?;
                rewrite.run(state, phrase(typed, &[])?);
            }
            Field::Rule(state, rule) => {
                old.require_body(state)?;
                rewrite.rule(state, rule, phrase(typed, &[])?);
            }
            Field::Docs(state) => rewrite.docs(state, typed),
            Field::Note(state) => {
                let note = (!typed.is_empty()).then(|| typed.to_owned());
                return self.set_appearances(&[(
                    state,
                    Appearance { note, ..old.chart[state].appearance.clone() },
                )]);
            }
            Field::Attributes(state) => rewrite.attributes(state, phrase(typed, &[])?),
            Field::Entry(state) => rewrite.entry(state, typed)?,
            Field::Hook(state, hook) => {
                old.require_body(state)?;
                rewrite.hook(state, hook, &actions(typed)?);
            }
            Field::Trigger(row) => rewrite.trigger(row, phrase(typed, &["->"])?),
            Field::Guard(row) => match (old.span_of(field), phrase(typed, &["->"])?) {
                (Some(span), guard) if !guard.is_empty() => rewrite.wrapped(span, guard),
                (_, guard) => rewrite.condition(row, old.slice(old.row(row).trigger_span), guard),
            },
            Field::Targets(row) => {
                let end = old.chart[row].condition_span.end;
                let targets = phrase(typed, &[])?;
                let arrow = if targets.is_empty() { "" } else { " -> " };
                rewrite.replace(Span::new(end, old.row_head_end(row)), [arrow, targets].concat());
            }
            Field::Actions(row) => {
                let tail = Span::new(old.row_head_end(row), old.chart[row].span.end);
                rewrite.block(tail, &actions(typed)?);
            }
        }
        self.commit(rewrite).map(drop)
    }
}

impl Document {
    fn with_space_before(&self, span: Span) -> Span {
        Span::new(self.text()[..span.start].trim_end_matches([' ', '\t']).len(), span.end)
    }

    /// Where the last of a transition's trigger, guard and targets ends.
    fn row_head_end(&self, row: RowId) -> usize {
        self.chart[row].targets_span.unwrap_or(self.chart[row].condition_span).end
    }
}

impl Rewrite<'_> {
    fn definition(&mut self, symbol: Symbol, typed: &str) {
        let decl = self.old.chart.decl(symbol);
        let is_value = matches!(symbol, Symbol::Const(_) | Symbol::Var(_));
        let gap = match typed.chars().next() {
            None | Some(':') => "",
            Some('=') => " ",
            Some(_) if is_value => " = ",
            Some('(') => "",
            Some(_) => " ",
        };
        self.replace(Span::new(decl.name_span.end, decl.span.end), format!("{gap}{typed};"));
    }

    fn params(&mut self, state: StateId, typed: &str) {
        let place = self
            .old
            .parentheses(state)
            .unwrap_or(Span::at(self.old.chart[state].decl.name_span.end));
        self.replace(
            place,
            if typed.is_empty() || typed.starts_with('(') {
                typed.to_owned()
            } else {
                format!("({typed})")
            },
        );
    }

    fn behaviour(&mut self, state: StateId, typed: &str) {
        let old = self.old;
        let head = old.parentheses(state).map_or(0, |it| it.end).max(old.head(state).end);
        let end = old.span_of(Field::Behaviour(state)).map_or(head, |it| it.end);
        self.replace(
            Span::new(head, end),
            if typed.is_empty() { String::new() } else { format!(" = {typed}") },
        );
    }

    fn run(&mut self, state: StateId, typed: &str) {
        let call = if is_name(typed) { format!("{typed}()") } else { typed.to_owned() };
        match self.old.run(state) {
            Some((item, _)) if typed.is_empty() => self.remove(item.span),
            Some((_, written)) => self.replace(written.span, call),
            None => self.add(state, Section::Run, &Fragment::new(&format!("run {call};"))),
        }
    }

    fn rule(&mut self, state: StateId, rule: super::Rule, typed: &str) {
        match self.old.rule(state, rule) {
            Some((item, _)) if typed.is_empty() => self.remove(item.span),
            Some((_, written)) => self.replace(written, typed),
            None => self.add(
                state,
                Section::Run,
                &Fragment::new(&format!("{} {typed};", rule.keyword())),
            ),
        }
    }

    fn rate(&mut self, typed: &str) {
        let line = format!("rate {typed};");
        match self.old.rate() {
            Some(item) if typed.is_empty() => self.remove(item.span),
            Some(item) => self.replace(item.keyword.to(item.span), line),
            None => self.add(StateId::ROOT, Section::Rate, &Fragment::new(&line)),
        }
    }

    fn docs(&mut self, state: StateId, typed: &str) {
        let old = self.old;
        let item = self.old.item(self.old.chart[state].decl.span);
        let starts = item.attributes.iter().map(|it| it.span.start).chain([item.keyword.start]);
        let comments = starts.flat_map(|start| old.comments_before(start));
        comments.filter(|&comment| old.is_doc(comment)).for_each(|doc| self.erase(doc));
        let lines = typed.lines().map(|line| format!("/// {line}").trim_end().to_owned());
        if !typed.trim().is_empty() {
            let docs = Fragment::new(&lines.collect::<Vec<_>>().join("\n"));
            self.add_above(item.span.start, &docs, false);
        }
    }

    fn attributes(&mut self, state: StateId, typed: &str) {
        match self.old.span_of(Field::Attributes(state)) {
            Some(span) if typed.is_empty() => self.erase(span),
            Some(span) => self.replace(span, typed),
            None => {
                self.add_above(self.old.chart[state].decl.span.start, &Fragment::new(typed), false);
            }
        }
    }

    fn entry(&mut self, state: StateId, typed: &str) -> Result<()> {
        match typed.split_once('{') {
            _ if typed.is_empty() => self.remove_entry(state),
            None => self.write_entry(state, &format!("{};", phrase(typed, &[])?)),
            Some((targets, block)) => {
                let Some(block) = block.strip_suffix('}') else {
                    return refuse("a `}` is missing");
                };
                phrase(targets, &[]).and(actions(block))?;
                self.write_entry(state, typed);
            }
        }
        Ok(())
    }

    fn hook(&mut self, state: StateId, hook: Hook, actions: &str) {
        match self.old.hook(state, hook) {
            Some((item, _)) if actions.is_empty() => self.remove(item.span),
            Some((item, _)) => self.block(Span::new(item.keyword.end, item.span.end), actions),
            None if actions.is_empty() => {}
            None => {
                let text =
                    format!("{} {}", hook.keyword(), braced(actions, self.old.indent_unit()));
                self.add(state, Section::Hooks, &Fragment::new(&text));
            }
        }
    }

    /// Ends an item with `actions`, in place of `tail`.
    fn block(&mut self, tail: Span, actions: &str) {
        let old = self.old;
        let text = match actions {
            "" => ";".to_owned(),
            _ => format!(" {}", braced(actions, old.indent_unit())),
        };
        self.replace(tail, Fragment::new(&text).render(old.indent_at(tail.start), old.newline()));
    }

    /// The keyword `on` may be left out. A guard typed here takes the place of the transition's own.
    fn trigger(&mut self, row: RowId, typed: &str) {
        let tokens = tokenize(typed);
        let words: Vec<&str> = tokens.iter().map(|token| &typed[token.span.range()]).collect();
        let has_keyword = matches!(words.first(), Some(&("on" | "after" | "when")) | Some(&"priority") if words.len() > 1 || words[0] != "priority");
        let trigger = if has_keyword { typed.to_owned() } else { format!("on {typed}") };
        if words.iter().filter(|&&it| it == "if").count()
            > words.iter().filter(|&&it| it == "else").count()
            || matches!(words[..], ["when", _, ..] | ["priority", "when", _, ..])
        {
            return self.replace(self.old.chart[row].condition_span, trigger);
        }
        let guard = self.old.get(Field::Guard(row));
        self.condition(row, &trigger, if guard == "true" { "" } else { &guard });
    }

    fn condition(&mut self, row: RowId, trigger: &str, guard: &str) {
        let is_when = matches!(
            Vec::from_iter(trigger.split_whitespace())[..],
            ["when"] | ["priority", "when"]
        );
        let text = match (is_when, guard) {
            (true, "") => format!("{trigger} true"),
            (true, _) => format!("{trigger} {guard}"),
            (_, "") => trigger.to_owned(),
            _ => format!("{trigger} if {guard}"),
        };
        self.wrapped(self.old.chart[row].condition_span, &text);
    }

    /// Puts `text` in place of `span`, with any later lines of it indented.
    fn wrapped(&mut self, span: Span, text: &str) {
        let old = self.old;
        let hanging = [old.indent_at(span.start), old.indent_unit()].concat();
        self.replace(span, Fragment::new(text).render(&hanging, old.newline()));
    }
}

/// `typed`, if it would stay within its place in a line.
fn phrase<'a>(typed: &'a str, also_banned: &[&str]) -> Result<&'a str> {
    let typed = typed.trim_end_matches(';');
    let tokens = whole_tokens(typed)?;
    let mut words = tokens.iter().map(|token| &typed[token.span.range()]);
    if words.clone().next_back().is_some_and(|last| last.starts_with("//")) {
        return refuse("a `//` comment would hide the rest of the line: write `/* … */`");
    }
    let has_if_value = words.clone().any(|word| word == "else");
    match words.find(|word| {
        *word == ";" || !has_if_value && ["{", "}"].contains(word) || also_banned.contains(word)
    }) {
        Some(word) => refuse(format!("`{word}` has no place in this field")),
        None => Ok(typed),
    }
}

/// `typed` with a last `;`, if it would stay within a pair of braces.
fn actions(typed: &str) -> Result<String> {
    let mut depth = 0_usize;
    let mut last = None;
    for token in whole_tokens(typed)?.iter().filter(|token| token.kind != TokenKind::Comment) {
        match &typed[token.span.range()] {
            "{" => depth += 1,
            "}" if depth == 0 => return refuse("this `}` closes nothing"),
            "}" => depth -= 1,
            _ => {}
        }
        last = Some(token.span);
    }
    if depth > 0 {
        return refuse("a `}` is missing");
    }
    let mut actions = typed.to_owned();
    if let Some(last) = last.filter(|last| !matches!(&typed[last.range()], ";" | "}")) {
        actions.insert(last.end, ';');
    }
    Ok(actions)
}

fn whole_tokens(typed: &str) -> Result<Vec<Token>> {
    let tokens = tokenize(typed);
    match tokens.last() {
        Some(last) if last.kind == TokenKind::Unclosed => {
            refuse("a string or comment is not closed")
        }
        _ => Ok(tokens),
    }
}

fn braced(actions: &str, indent: &str) -> String {
    if Fragment::new(actions).fits_inline() && !actions.contains('{') {
        return format!("{{ {actions} }}");
    }
    let lines = actions.lines().map(|line| format!("{indent}{line}").trim_end().to_owned());
    format!("{{\n{}\n}}", lines.collect::<Vec<_>>().join("\n"))
}
