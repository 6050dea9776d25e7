//! The one printer of chart text. The chart's own checker finds what is wrong with the result.

use super::declarations::params;
use super::fragments::{arguments, comment, expression, item, label, name, names, statement};
use super::outline::Outline;
use super::{Arguments, Behaviour, Document, Entry, Kind, Notes, Problem, Row, Test};
use crate::model::{Appearance, Colour, Route};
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
        let mut printer = Printer {
            document: self,
            text: String::new(),
            origins: Vec::new(),
            positions: Vec::new(),
        };
        printer.file("/file", &self.file)?;
        let is_library = self.machine == Default::default()
            && self.states.is_empty()
            && self.file != Default::default();
        if !is_library {
            printer.tree(&Outline::new("", &self.machine, &self.states)?)?;
        }
        printer.section("/tests", &self.tests, Printer::test)?;
        printer.layout()?;
        for (index, library) in self.libraries.iter().enumerate() {
            let at = &format!("/libraries/{index}");
            printer.push(at, &crate::bundle::library_header(&library.paths))?;
            printer.file(at, library)?;
            printer.layout()?;
        }
        Ok(Printed { text: printer.text, origins: printer.origins })
    }
}

pub type Printing = Result<(), Problem>;

/// Each method takes `at`, the JSON pointer of what it prints.
pub struct Printer<'a> {
    document: &'a Document,
    /// The lines of this file's `layout` so far, each with its pointer.
    positions: Vec<(String, String)>,
    text: String,
    /// Where each piece of the text starts, and the pointer of the value that it came from.
    origins: Vec<(usize, String)>,
}

impl<'a> Printer<'a> {
    pub fn push(&mut self, at: &str, text: &str) -> Printing {
        self.origins.push((self.text.len(), at.to_owned()));
        self.text += text;
        if self.text.len() > limits::TEXT_BYTES {
            let message = "the chart would be over the limit of 16 MB of text";
            return Err(Problem::new(at, message, "split it into several machines"));
        }
        Ok(())
    }

    /// Prints each of `items`, the list at `at`, and a blank line after them.
    pub fn section<T>(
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

    pub fn behaviour(&mut self, at: &str, it: &'a Behaviour) -> Printing {
        self.tree(&Outline::new(at, &it.behaviour, &it.states)?)
    }

    fn test(&mut self, at: &str, test: &'a Test) -> Printing {
        self.notes(at, &test.notes)?;
        self.push(at, &format!("test {}", crate::syntax::quote(&test.name)))?;
        if let Some(preset) = &test.preset {
            self.push(&format!("{at}/preset"), &format!(" as {}", name(at, preset)?))?;
        }
        match test.steps.is_empty() {
            true => self.push(at, " {}\n"),
            false => self.block(&format!("{at}/steps"), &test.steps),
        }
    }

    /// The machine or a behaviour.
    fn tree(&mut self, outline: &Outline<'a>) -> Printing {
        self.state(outline, 0)?;
        (0..outline.states.len()).try_for_each(|id| self.note_layout(outline, id))
    }

    fn note_layout(&mut self, outline: &Outline<'a>, id: usize) -> Printing {
        let state = outline.states[id];
        let at = outline.pointer(id);
        let colour = state.colour.as_ref().map(|name| {
            let help = format!("the colours are {}", Colour::NAMES.join(", "));
            Colour::named(name).ok_or_else(|| {
                Problem::new(&format!("{at}/colour"), format!("{name:?} is not a colour"), help)
            })
        });
        let appearance = Appearance {
            is_collapsed: state.collapsed,
            colour: colour.transpose()?,
            note: state.note.clone(),
        };
        let position = state.position.map(|[x, y]| format!(" {x}, {y}")).unwrap_or_default();
        let values = format!("{position}{appearance}");
        if values.is_empty() && state.arrows.is_empty() {
            return Ok(());
        }
        let mut lineage = Vec::from_iter(outline.lineage(id).map(|it| &*outline.states[it].name));
        lineage.reverse();
        let pointer = format!("{at}/position");
        let source = if outline.is_of_machine() && id != 0 {
            path(outline, &pointer, 0, id)?
        } else {
            lineage.join(".")
        };
        if !values.is_empty() {
            self.positions.push((pointer, format!("{source}:{values};\n")));
        }
        for (index, arrow) in state.arrows.iter().enumerate() {
            let at = format!("{at}/arrows/{index}");
            let behaviour = (!outline.is_of_machine()).then_some(lineage[0]);
            let segments = behaviour.into_iter().chain(arrow.to.split('.')).map(|it| name(&at, it));
            let target = segments.collect::<Result<Vec<_>, _>>()?.join(".");
            let number = arrow.number.map(|number| format!(" {number}")).unwrap_or_default();
            let route = Route { via: arrow.via, label: arrow.label };
            self.positions.push((at, format!("{source} -> {target}{number}:{route};\n")));
        }
        Ok(())
    }

    fn state(&mut self, outline: &Outline<'a>, id: usize) -> Printing {
        let state = outline.states[id];
        let at = &outline.pointer(id);
        let is_machine = id == 0 && outline.is_of_machine();
        self.notes(at, &state.notes)?;
        let keyword = match state.kind {
            Kind::State if id == 0 && state.parent.is_empty() => {
                if is_machine {
                    "machine"
                } else {
                    "behaviour"
                }
            }
            _ if id == 0 => {
                let help = "give those to the entries of `states`";
                return Err(Problem::new(at, "the machine has no `kind` or `parent`", help));
            }
            Kind::State => "state",
            Kind::Parallel => "parallel",
            Kind::Final => "final",
            Kind::FailedFinal => "final failed",
            Kind::History => "history",
            Kind::DeepHistory => "history deep",
            Kind::KeepHistory => "history keep",
        };
        if let Some(capacity) = self.document.capacity.filter(|_| is_machine) {
            self.push("/capacity", &format!("#[capacity({capacity})]\n"))?;
        }
        let mut header = format!(
            "{keyword} {}{}{}",
            name(at, &state.name)?,
            params(at, &state.params)?,
            label(state.label.as_deref())
        );
        if let Some(behaviour) = &state.behaviour {
            header += &format!(" = {}{}", name(at, behaviour)?, arguments(at, &state.arguments)?);
        }
        let is_history =
            matches!(state.kind, Kind::History | Kind::DeepHistory | Kind::KeepHistory);
        let is_bare = id != 0
            && outline.children[id].is_empty()
            && (is_history || state.initial.is_none())
            && state.rows.is_empty()
            && [&state.run, &state.choose, &state.score].iter().all(|it| it.is_none())
            && state.buffers.is_empty()
            && state.always.is_empty()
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
                let parent = outline.find(&state.parent, at).unwrap_or(0);
                self.entry(&format!("{at}/initial"), &(header + " ->"), (outline, parent), default)
            }
            _ if is_bare => self.push(at, &(header + ";\n")),
            _ => {
                self.push(at, &(header + " {\n"))?;
                self.body(outline, at, id)?;
                self.push(at, "}\n")
            }
        }
    }

    fn body(&mut self, outline: &Outline<'a>, at: &str, id: usize) -> Printing {
        let document = self.document;
        let state = outline.states[id];
        let is_machine = id == 0 && outline.is_of_machine();
        if is_machine {
            if let Some(rate) = document.rate.filter(|&rate| rate != Chart::DEFAULT_RATE) {
                self.push("/rate", &format!("rate {rate};\n\n"))?;
            }
            self.section("/enums", &document.enums, Self::enumeration)?;
        }
        self.bindings(at, &state.consts, &state.vars)?;
        if is_machine {
            self.section("/presets", &document.presets, Self::preset)?;
            self.signatures("", [&document.events, &document.functions, &document.tasks])?;
            self.section("/behaviours", &document.behaviours, Self::behaviour)?;
        }
        state.remarks.iter().try_for_each(|line| self.push(at, &comment("//", line)))?;
        if let Some(initial) = &state.initial {
            self.entry(&format!("{at}/initial"), "initial", (outline, id), initial)?;
        }
        let hooks = [("enter", &state.enter), ("update", &state.update), ("exit", &state.exit)];
        for (hook, actions) in hooks.into_iter().filter(|(_, actions)| !actions.is_empty()) {
            self.push(&format!("{at}/{hook}"), hook)?;
            self.block(&format!("{at}/{hook}"), actions)?;
        }
        for (keyword, code) in
            [("run", &state.run), ("score", &state.score), ("choose", &state.choose)]
        {
            code.iter()
                .try_for_each(|code| self.line(&format!("{at}/{keyword}"), keyword, code))?;
        }
        for (field, keyword, lines) in
            [("buffers", "buffer", &state.buffers), ("always", "always", &state.always)]
        {
            for (index, code) in lines.iter().enumerate() {
                self.line(&format!("{at}/{field}/{index}"), keyword, code)?;
            }
        }
        self.section(&format!("{at}/rows"), &state.rows, |p, at, row| {
            p.row(at, (outline, id), row)
        })?;
        outline.children[id].iter().try_for_each(|&child| self.state(outline, child))
    }

    fn row(&mut self, at: &str, (outline, state): (&Outline<'a>, usize), row: &'a Row) -> Printing {
        self.notes(at, &row.notes)?;
        if row.priority {
            self.push(at, "priority ")?;
        }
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
            let path = target(outline, at, path, &row.arguments, |target| match row.local {
                true => Ok(format!(".{}", outline.path_inside(state, target))),
                false => self::path(outline, at, state, target),
            })?;
            self.push(at, &format!("{} {path}", if index == 0 { " ->" } else { "," }))?;
        }
        self.block(&format!("{at}/actions"), &row.actions)
    }

    fn entry(
        &mut self,
        at: &str,
        lead: &str,
        (outline, scope): (&Outline<'a>, usize),
        entry: &'a Entry,
    ) -> Printing {
        self.notes(at, &entry.notes)?;
        self.push(at, lead)?;
        for (index, path) in entry.to.iter().enumerate() {
            let at = &format!("{at}/to/{index}");
            let path = target(outline, at, path, &entry.arguments, |it| {
                Ok(outline.path_inside(scope, it))
            })?;
            self.push(at, &format!("{} {path}", if index == 0 { "" } else { "," }))?;
        }
        self.block(&format!("{at}/actions"), &entry.actions)
    }

    pub fn expression(&mut self, at: &str, keyword: &str, code: &str) -> Printing {
        self.push(at, &format!(" {keyword} {}", expression(at, code)?))
    }

    fn line(&mut self, at: &str, keyword: &str, code: &str) -> Printing {
        self.push(at, &item(at, keyword, code)?)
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

    pub fn notes(&mut self, at: &str, notes: &Notes) -> Printing {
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
        if self.positions.is_empty() {
            return Ok(());
        }
        self.text += "layout {\n";
        for (at, line) in std::mem::take(&mut self.positions) {
            self.push(&at, &line)?;
        }
        self.push("", "}\n")
    }
}

fn path(outline: &Outline, at: &str, scope: usize, target: usize) -> Result<String, Problem> {
    outline.path(scope, target).ok_or_else(|| {
        Problem::new(at, "other states hide this one from here", "rename one of them")
    })
}

/// The target with the full path `full`. `spell` writes the way as far as the first state that is given values.
fn target<'a>(
    outline: &Outline<'a>,
    at: &str,
    full: &'a str,
    values: &Arguments,
    spell: impl Fn(usize) -> Result<String, Problem>,
) -> Result<String, Problem> {
    outline.find(full, at)?;
    let ends = full.match_indices('.').map(|(dot, _)| dot).chain([full.len()]);
    let mut text = String::new();
    for path in
        ends.map(|end| &full[..end]).skip_while(|&path| path != full && !values.contains_key(path))
    {
        text = match text.is_empty() {
            true => spell(outline.find(path, at)?)?,
            false => format!("{text}.{}", path.rsplit('.').next().unwrap_or(path)),
        };
        text += &arguments(at, values.get(path).map_or(&[], Vec::as_slice))?;
    }
    Ok(text)
}
