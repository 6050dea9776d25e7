//! What a format cannot say.

use fsm_chart::{Code, Diagnostic, Span};

use crate::Format;

/// One kind of thing that a format cannot say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Loss {
    /// Follows the format's title: "has no history states".
    pub lack: &'static str,
    /// What the export does about it.
    pub help: &'static str,
}

/// Gathers one warning of each kind, at the first place that has it.
pub struct Losses {
    format: Format,
    found: Vec<(Loss, Span, usize)>,
}

impl Losses {
    pub fn new(format: Format) -> Self {
        Self { format, found: Vec::new() }
    }

    pub fn add(&mut self, loss: Loss, span: Span) {
        match self.found.iter_mut().find(|(kind, ..)| *kind == loss) {
            Some((_, first, others)) => (*first, *others) = (span.min(*first), *others + 1),
            None => self.found.push((loss, span, 0)),
        }
    }

    pub fn into_warnings(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|&(_, span, _)| span);
        let warning = |(loss, span, others): (Loss, Span, usize)| {
            let places = match others {
                0 => String::new(),
                1 => " (here and in 1 other place)".to_owned(),
                _ => format!(" (here and in {others} other places)"),
            };
            let message = format!("{} {}{places}", self.format.title(), loss.lack);
            Diagnostic::warning(Code::Export, span, message).help(loss.help)
        };
        self.found.into_iter().map(warning).collect()
    }
}
