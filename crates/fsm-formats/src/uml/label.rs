//! UML's `event [guard] / action`, each part optional.

use super::diagram::Dialect;
use super::text::{label, shown};

#[derive(Clone, Default)]
pub struct Label {
    /// Its place among the transitions of its state, if that is written.
    pub order: Option<u32>,
    /// Any of them will do.
    pub events: Vec<String>,
    pub guard: Option<String>,
    pub actions: Vec<String>,
    /// It leads into its state without leaving that.
    pub stays_inside: bool,
    /// The names of its targets, where our export lists them.
    pub targets: Vec<String>,
}

impl Label {
    /// Of an arrow. Text of any other form is all the event.
    pub fn of_arrow(written: &str, dialect: Dialect) -> Self {
        let text = label(written);
        Self::parse(&text, dialect)
            .unwrap_or_else(|| Self { events: vec![text], ..Self::default() })
    }

    /// Those in a line of a state's box. Prose has none.
    pub fn of_line(written: &str, dialect: Dialect) -> Vec<Self> {
        let parse = |text: &str| {
            Self::outputs(text)
                .or_else(|| Self::parse(text, dialect))
                .filter(|it| it.is_behaviour(dialect))
        };
        let mut texts: Vec<String> = Vec::new();
        for line in shown(written).lines().map(str::trim) {
            match texts.last_mut() {
                Some(last) if dialect == Dialect::Exported || parse(line).is_none() => {
                    last.extend([" ", line]);
                }
                _ => texts.push(line.to_owned()),
            }
        }
        texts.iter().map(|text| parse(text)).collect::<Option<_>>().unwrap_or_default()
    }

    pub fn is_bare(&self) -> bool {
        self.events.is_empty() && self.guard.is_none()
    }

    pub fn is_else(&self) -> bool {
        let only = self.guard.as_ref().or(self.events.first());
        only.is_some_and(|it| {
            ["else", "otherwise"].iter().any(|word| word.eq_ignore_ascii_case(it))
        })
    }

    fn is_behaviour(&self, dialect: Dialect) -> bool {
        let is_word = |event: &String| !event.contains(' ') || event.starts_with("after");
        match dialect {
            Dialect::Exported | Dialect::StateSmith => !self.actions.is_empty(),
            _ => !self.actions.is_empty() && !self.is_bare() && self.events.iter().all(is_word),
        }
    }

    /// LogicBlocks writes `OnEnter → Jump, Grunt`.
    fn outputs(text: &str) -> Option<Self> {
        let (input, outputs) = text.strip_prefix("On")?.split_once(" → ")?;
        let actions = outputs.split(',').map(|it| it.trim().to_owned()).collect();
        Some(Self { events: vec![input.to_owned()], actions, ..Self::default() })
            .filter(|_| !input.is_empty())
    }

    fn parse(text: &str, dialect: Dialect) -> Option<Self> {
        let numbered = match dialect {
            Dialect::StateSmith => text.split_once('.'),
            Dialect::Exported => text.strip_prefix('(').and_then(|it| it.split_once(')')),
            _ => None,
        };
        let numbered =
            numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest.trim_start())));
        let order = numbered.map(|it| it.0);
        let text = numbered.map_or(text, |it| it.1);
        if dialect == Dialect::Exported {
            return Some(Self { order, ..Self::exported(text) });
        }
        let (cause, action) =
            outermost(text, '/').next().map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let (event, guard) = match outermost(cause, '[').next() {
            Some(at) => (&cause[..at], Some(cause[at + 1..].trim_end().strip_suffix(']')?.trim())),
            None => (cause, None),
        };
        if guard.is_some_and(|it| it.is_empty() || outermost(it, ']').next().is_some()) {
            return None;
        }
        let event = event.trim();
        let list = event
            .strip_prefix('(')
            .and_then(|it| it.strip_suffix(')'))
            .filter(|_| dialect == Dialect::StateSmith);
        let events =
            list.map_or_else(|| vec![event], |list| list.split(',').map(str::trim).collect());
        let events = events.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect();
        Some(Self {
            order,
            events,
            guard: guard.map(str::to_owned),
            actions: statements(action),
            ..Self::default()
        })
    }

    /// Our own export writes a transition as the chart has it.
    fn exported(text: &str) -> Self {
        let spaced = format!(" {text}");
        let (cause, action) = spaced.split_once(" / ").unwrap_or((&spaced, ""));
        let (cause, targets) = cause.split_once(" → ").unwrap_or((cause, ""));
        let (events, guard) =
            cause.split_once(" if ").or(cause.split_once(" when ")).unwrap_or((cause, ""));
        let events = events
            .trim()
            .trim_start_matches("priority")
            .split(" | ")
            .map(str::trim)
            .filter(|it| !it.is_empty());
        let without_payload = |event: &str| match event.split_once('(') {
            Some((name, _)) if !name.contains(' ') && !name.is_empty() => name.to_owned(),
            _ => event.to_owned(),
        };
        Self {
            order: None,
            events: events.map(without_payload).collect(),
            guard: Some(guard.to_owned()).filter(|it| !it.is_empty()),
            actions: statements(action),
            stays_inside: targets.starts_with('.'),
            targets: targets
                .split(',')
                .filter_map(|path| path.rsplit(['.', ' ']).next())
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect(),
        }
    }
}

/// Where `wanted` stands outside all brackets and quotes.
fn outermost(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    text.char_indices().filter_map(move |(at, c)| {
        let is_it = c == wanted && depth == 0 && !is_quoted;
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_it.then_some(at)
    })
}

fn statements(code: &str) -> Vec<String> {
    let code = code.trim();
    let code = code.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(code);
    // The statements of an `if` or a loop belong together.
    let ends = outermost(code, ';').filter(|_| !code.contains('{') && !code.contains("else"));
    let mut start = 0;
    let pieces = ends
        .chain([code.len()])
        .map(|end| code[std::mem::replace(&mut start, end + 1)..end].trim());
    pieces.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}
