//! Prints declarations, and what stands outside the machine.

use super::fragments::{comment, expression, label, name, names, optional_name, statement};
use super::print::{Printer, Printing};
use super::{Binding, Enum, File, Param, Preset, Problem, Signature};
use crate::syntax::{TokenKind, quote, tokenize};

impl<'a> Printer<'a> {
    pub fn file(&mut self, at: &str, file: &'a File) -> Printing {
        let list = |name: &str| format!("{at}/{name}");
        self.section(&list("uses"), &file.uses, |p, at, it| {
            p.notes(at, &it.notes)?;
            p.push(at, &format!("use {};\n", quote(&it.path)))
        })?;
        self.section(&list("enums"), &file.enums, Self::enumeration)?;
        self.bindings(at, &file.consts, &file.vars)?;
        self.signatures(at, [&file.events, &file.functions, &file.tasks])?;
        self.section(&list("behaviours"), &file.behaviours, Self::behaviour)?;
        file.comments.iter().try_for_each(|line| self.push(at, &comment("//", line)))
    }

    pub fn bindings(&mut self, at: &str, consts: &'a [Binding], vars: &'a [Binding]) -> Printing {
        for (keyword, list) in [("const ", consts), ("var ", vars)] {
            self.section(&format!("{at}/{}s", keyword.trim_end()), list, |p, at, it| {
                p.binding(at, keyword, it)
            })?;
        }
        Ok(())
    }

    /// The events, the functions and the tasks.
    pub fn signatures(&mut self, at: &str, lists: [&'a [Signature]; 3]) -> Printing {
        for ((field, keyword), list) in
            [("events", "event"), ("functions", "fn"), ("tasks", "task")].into_iter().zip(lists)
        {
            self.section(&format!("{at}/{field}"), list, |p, at, it| p.signature(at, keyword, it))?;
        }
        Ok(())
    }

    pub fn preset(&mut self, at: &str, it: &'a Preset) -> Printing {
        self.notes(at, &it.notes)?;
        self.push(at, &format!("preset {} {{\n", name(at, &it.name)?))?;
        self.section(&format!("{at}/values"), &it.values, |p, at, it| p.binding(at, "", it))?;
        self.push(at, "}\n")
    }

    pub fn enumeration(&mut self, at: &str, it: &Enum) -> Printing {
        self.notes(at, &it.notes)?;
        let variants = names(at, &it.variants, ", ")?;
        self.push(at, &format!("enum {} {{ {variants} }}\n", name(at, &it.name)?))
    }

    fn binding(&mut self, at: &str, keyword: &str, it: &Binding) -> Printing {
        self.notes(at, &it.notes)?;
        let ty = optional_name(at, ": ", it.r#type.as_deref())?;
        self.push(at, &format!("{keyword}{}{ty}", name(at, &it.name)?))?;
        self.expression(&format!("{at}/value"), "=", &it.value)?;
        self.push(at, ";\n")
    }

    fn signature(&mut self, at: &str, keyword: &str, it: &Signature) -> Printing {
        self.notes(at, &it.notes)?;
        let params = params(at, &it.params)?;
        let params = if params.is_empty() && keyword != "event" { "()" } else { &params };
        let label = label(it.label.as_deref());
        let result = optional_name(at, " -> ", it.result.as_deref())?;
        self.push(at, &format!("{keyword} {}{params}{label}{result}", name(at, &it.name)?))?;
        let Some(body) = &it.body else { return self.push(at, ";\n") };
        let is_code =
            |line: &String| tokenize(line).iter().any(|token| token.kind != TokenKind::Comment);
        let value = body.iter().rposition(is_code).filter(|_| it.result.is_some());
        self.push(at, " {\n")?;
        for (index, code) in body.iter().enumerate() {
            let at = &format!("{at}/body/{index}");
            let ended = statement(at, code)?;
            self.push(at, &if Some(index) == value { format!("{code}\n") } else { ended })?;
        }
        self.push(at, "}\n")
    }
}

pub fn params(at: &str, list: &[Param]) -> Result<String, Problem> {
    let param = |it: &Param| {
        let default = it.default.as_deref().map(|code| expression(at, code)).transpose()?;
        let default = default.map(|code| format!(" = {code}")).unwrap_or_default();
        Ok(format!("{}: {}{default}", name(at, &it.name)?, name(at, &it.r#type)?))
    };
    let list = list.iter().map(param).collect::<Result<Vec<_>, Problem>>()?;
    Ok(if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) })
}
