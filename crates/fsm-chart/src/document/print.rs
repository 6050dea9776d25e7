//! The one printer of chart text. The chart's own checker finds what is wrong with the result.

use super::fragments::{comment, expression, label, name, names, optional_name, statement};
use super::outline::{Outline, pointer};
use super::{Binding, Document, Entry, Enum, Kind, Notes, Param, Problem, Row, Signature};
use crate::{Chart, Diagnostic, limits};

/// A document as chart text, before it is formatted.
#[derive(Debug)]
pub struct Printed {
    pub text: String,
    origins: Vec<(usize, String)>,
}

impl Printed {
    /// `error`, which is in the text, as a problem of the value that it was printed from.
    pub fn blame(&self, error: &Diagnostic) -> Problem {
        let after = self.origins.partition_point(|(start, _)| *start <= error.span.start);
        let pointer = self.origins[..after].last().map(|(_, pointer)| pointer.clone());
        Problem { pointer: pointer.unwrap_or_default(), error: error.clone().into() }
    }

    pub fn formatted(&self) -> Result<String, Problem> {
        crate::format(&self.text).map_err(|errors| self.blame(&errors.list()[0]))
    }
}

impl Document {
    pub fn print(&self) -> Result<Printed, Problem> {
        let outline = &Outline::new(self)?;
        let mut printer =
            Printer { document: self, outline, text: String::new(), origins: Vec::new() };
        printer.state(0)?;
        printer.layout()?;
        Ok(Printed { text: printer.text, origins: printer.origins })
    }
}

type Printing = Result<(), Problem>;

/// Each method takes `at`, the JSON pointer of what it prints.
struct Printer<'a> {
    document: &'a Document,
    outline: &'a Outline<'a>,
    text: String,
    /// Where each piece of the text starts, and the pointer of the value that it came from.
    origins: Vec<(usize, String)>,
}

impl<'a> Printer<'a> {
    fn push(&mut self, at: &str, text: &str) -> Printing {
        self.origins.push((self.text.len(), at.to_owned()));
        self.text += text;
        if self.text.len() > limits::TEXT_BYTES {
            let message = "the chart would be over the limit of 16 MB of text";
            return Err(Problem::new(at, message, "split it into several machines"));
        }
        Ok(())
    }

    /// Prints each of `items`, the list at `at`, and a blank line after them.
    fn section<T>(
        &mut self,
        at: &str,
        items: &'a [T],
        print: impl Fn(&mut Self, &str, &'a T) -> Printing,
    ) -> Printing {
        for (index, item) in items.iter().enumerate() {
            print(self, &format!("{at}/{index}"), item)?;
        }
        self.text += "\n";
        Ok(())
    }

    fn state(&mut self, id: usize) -> Printing {
        let state = self.outline.states[id];
        let at = &pointer(id);
        self.notes(at, &state.notes)?;
        let keyword = match state.kind {
            Kind::State if id == 0 && state.parent.is_empty() => "machine",
            _ if id == 0 => {
                let help = "give those to the entries of `states`";
                return Err(Problem::new(at, "the machine has no `kind` or `parent`", help));
            }
            Kind::State => "state",
            Kind::Parallel => "parallel",
            Kind::Final => "final",
            Kind::History => "history",
            Kind::DeepHistory => "history deep",
        };
        if let Some(capacity) = self.document.capacity.filter(|_| id == 0) {
            self.push("/capacity", &format!("#[capacity({capacity})]\n"))?;
        }
        let header =
            format!("{keyword} {}{}", name(at, &state.name)?, label(state.label.as_deref()));
        let is_history = matches!(state.kind, Kind::History | Kind::DeepHistory);
        let is_bare = id != 0
            && self.outline.children[id].is_empty()
            && (is_history || state.initial.is_none())
            && state.rows.is_empty()
            && state.remarks.is_empty()
            && [&state.consts, &state.vars].iter().all(|list| list.is_empty())
            && [&state.enter, &state.update, &state.exit].iter().all(|list| list.is_empty());
        match &state.initial {
            _ if is_history && !is_bare => {
                let help = "it has only a default, which goes in `initial`";
                Err(Problem::new(
                    at,
                    "a history state has no blocks, transitions or children",
                    help,
                ))
            }
            Some(default) if is_history => {
                let parent = self.outline.find(&state.parent, at).unwrap_or(0);
                self.entry(&format!("{at}/initial"), &(header + " ->"), parent, default)
            }
            _ if is_bare => self.push(at, &(header + ";\n")),
            _ => {
                self.push(at, &(header + " {\n"))?;
                self.body(at, id)?;
                self.push(at, "}\n")
            }
        }
    }

    fn body(&mut self, at: &str, id: usize) -> Printing {
        let document = self.document;
        let state = self.outline.states[id];
        if id == 0 {
            if let Some(rate) = document.rate.filter(|&rate| rate != Chart::DEFAULT_RATE) {
                self.push("/rate", &format!("rate {rate};\n\n"))?;
            }
            self.section("/enums", &document.enums, Self::enumeration)?;
        }
        for (keyword, list) in [("const", &state.consts), ("var", &state.vars)] {
            self.section(&format!("{at}/{keyword}s"), list, |p, at, it| {
                p.binding(at, keyword, it)
            })?;
        }
        if id == 0 {
            self.section("/events", &document.events, |p, at, it| p.signature(at, "event", it))?;
            self.section("/functions", &document.functions, |p, at, it| p.signature(at, "fn", it))?;
        }
        state.remarks.iter().try_for_each(|line| self.push(at, &comment("//", line)))?;
        if let Some(initial) = &state.initial {
            self.entry(&format!("{at}/initial"), "initial", id, initial)?;
        }
        let hooks = [("enter", &state.enter), ("update", &state.update), ("exit", &state.exit)];
        for (hook, actions) in hooks.into_iter().filter(|(_, actions)| !actions.is_empty()) {
            self.push(&format!("{at}/{hook}"), hook)?;
            self.block(&format!("{at}/{hook}"), actions)?;
        }
        self.section(&format!("{at}/rows"), &state.rows, |p, at, row| p.row(at, id, row))?;
        self.outline.children[id].iter().try_for_each(|&child| self.state(child))
    }

    fn enumeration(&mut self, at: &str, it: &Enum) -> Printing {
        self.notes(at, &it.notes)?;
        let variants = names(at, &it.variants, ", ")?;
        self.push(at, &format!("enum {} {{ {variants} }}\n", name(at, &it.name)?))
    }

    fn binding(&mut self, at: &str, keyword: &str, it: &Binding) -> Printing {
        self.notes(at, &it.notes)?;
        let ty = optional_name(at, ": ", it.r#type.as_deref())?;
        self.push(at, &format!("{keyword} {}{ty}", name(at, &it.name)?))?;
        self.expression(&format!("{at}/value"), "=", &it.value)?;
        self.push(at, ";\n")
    }

    fn signature(&mut self, at: &str, keyword: &str, it: &Signature) -> Printing {
        self.notes(at, &it.notes)?;
        let param = |it: &Param| Ok(format!("{}: {}", name(at, &it.name)?, name(at, &it.r#type)?));
        let params = it.params.iter().map(param).collect::<Result<Vec<_>, Problem>>()?.join(", ");
        let params =
            if params.is_empty() && keyword == "event" { params } else { format!("({params})") };
        let label = label(it.label.as_deref());
        let result = optional_name(at, " -> ", it.result.as_deref())?;
        self.push(at, &format!("{keyword} {}{params}{label}{result};\n", name(at, &it.name)?))
    }

    fn row(&mut self, at: &str, state: usize, row: &'a Row) -> Printing {
        self.notes(at, &row.notes)?;
        match (&row.on[..], &row.after, &row.when) {
            ([_, ..], None, None) => {
                self.push(&format!("{at}/on"), &format!("on {}", names(at, &row.on, " | ")?))?;
            }
            ([], Some(delay), None) if row.bind.is_empty() => {
                self.expression(&format!("{at}/after"), "after", delay)?;
            }
            ([], None, Some(guard)) if row.bind.is_empty() => {
                self.expression(&format!("{at}/when"), "when", guard)?;
            }
            _ => {
                let help = "give it one of `on`, `after` and `when`; only `on` goes with `bind`";
                return Err(Problem::new(at, "a transition has exactly one trigger", help));
            }
        }
        if !row.bind.is_empty() {
            self.push(&format!("{at}/bind"), &format!("({})", names(at, &row.bind, ", ")?))?;
        }
        for (keyword, code) in [("if", &row.r#if), ("for", &row.r#for)] {
            code.iter()
                .try_for_each(|it| self.expression(&format!("{at}/{keyword}"), keyword, it))?;
        }
        for (index, path) in row.to.iter().enumerate() {
            let at = &format!("{at}/to/{index}");
            let target = self.outline.find(path, at)?;
            let path = match row.local {
                true => format!(".{}", self.outline.path_inside(state, target)),
                false => self.path(at, state, target)?,
            };
            self.push(at, &format!("{} {path}", if index == 0 { " ->" } else { "," }))?;
        }
        self.block(&format!("{at}/actions"), &row.actions)
    }

    fn path(&self, at: &str, scope: usize, target: usize) -> Result<String, Problem> {
        self.outline.path(scope, target).ok_or_else(|| {
            Problem::new(at, "other states hide this one from here", "rename one of them")
        })
    }

    fn entry(&mut self, at: &str, lead: &str, scope: usize, entry: &'a Entry) -> Printing {
        self.notes(at, &entry.notes)?;
        self.push(at, lead)?;
        for (index, path) in entry.to.iter().enumerate() {
            let at = &format!("{at}/to/{index}");
            let path = self.outline.path_inside(scope, self.outline.find(path, at)?);
            self.push(at, &format!("{} {path}", if index == 0 { "" } else { "," }))?;
        }
        self.block(&format!("{at}/actions"), &entry.actions)
    }

    fn expression(&mut self, at: &str, keyword: &str, code: &str) -> Printing {
        self.push(at, &format!(" {keyword} {}", expression(at, code)?))
    }

    /// A block, or a `;` if there are no `actions`.
    fn block(&mut self, at: &str, actions: &[String]) -> Printing {
        if actions.is_empty() {
            self.text += ";\n";
            return Ok(());
        }
        self.push(at, " {\n")?;
        for (index, code) in actions.iter().enumerate() {
            let at = &format!("{at}/{index}");
            self.push(at, &statement(at, code)?)?;
        }
        self.push(at, "}\n")
    }

    fn notes(&mut self, at: &str, notes: &Notes) -> Printing {
        let at = &format!("{at}/notes");
        let docs = notes.docs.split('\n').filter(|_| !notes.docs.is_empty());
        let comments = notes.comments.iter().flat_map(|comment| comment.split('\n'));
        for (mark, line) in comments.map(|line| ("//", line)).chain(docs.map(|line| ("///", line)))
        {
            self.push(at, &comment(mark, line))?;
        }
        if !notes.allow.is_empty() {
            self.push(at, &format!("#[allow({})]\n", names(at, &notes.allow, ", ")?))?;
        }
        if !notes.was.is_empty() {
            notes
                .was
                .iter()
                .flat_map(|path| path.split('.'))
                .try_for_each(|it| name(at, it).map(drop))?;
            self.push(at, &format!("#[was({})]\n", notes.was.join(", ")))?;
        }
        Ok(())
    }

    fn layout(&mut self) -> Printing {
        let states = self.outline.states.iter().enumerate();
        let placed: Vec<_> = states.filter_map(|(id, it)| Some((id, it.position?))).collect();
        if placed.is_empty() {
            return Ok(());
        }
        self.text += "layout {\n";
        for (id, [x, y]) in placed {
            let at = &(pointer(id) + "/position");
            self.push(at, &format!("{}: {x}, {y};\n", self.path(at, 0, id)?))?;
        }
        self.push("", "}\n")
    }
}
